"""Printed percentages and amounts per share against the figures that they are computed from."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import permutations
from math import log2

import numpy as np

from tieout.core.facts import Fact
from tieout.core.text import words
from tieout.facts.sum_search import DOUBT, Array
from tieout.jobs.tie.relation import Certainty, Operation, Relation
from tieout.jobs.tie.slips import may_be_for, slip_between
from tieout.jobs.tie.sums import Cells, TableSums, column_name, is_rate
from tieout.jobs.tie.words import QUALIFIERS

_REACH = 24  # lines before a percentage, and a few after it, in which its operands are sought
_Line = Sequence[Fact | None]
_Operands = tuple[Operation, _Line, _Line]


def quotient(operation: Operation, figure: Fact, top: Fact, bottom: Fact) -> Relation | None:
    """Return a figure against a ratio, or against the growth from `bottom` to `top`. Its sign is not compared."""
    over, under = top.amount, bottom.amount
    if abs(under.value) <= under.slack:
        return None
    ratio = over.value / under.value
    slack = (over.slack + abs(ratio) * under.slack) / (abs(under.value) - under.slack)
    value = abs(ratio - (operation == "growth")).copy_sign(figure.amount.value)
    expected = replace(figure.amount, value=value * _factor(figure), slack=slack * _factor(figure))
    return Relation("cross-foot", operation, figure, (top, bottom), expected)


def ratios_in(sums: TableSums) -> Iterator[Relation]:
    if sums.is_list:
        return
    columns = sums.percent_columns | {at for at, facts in enumerate(sums.columns) if is_rate(facts)}
    in_rows = [[None if at in columns else fact for at, fact in enumerate(row)] for row in sums.rows]
    rows = {at for at, facts in enumerate(in_rows) if is_rate(facts)}
    in_columns = [[None if at in rows else fact for at, fact in enumerate(column)] for column in sums.columns]
    for at in sorted(columns):
        amounts = [line for near, line in enumerate(in_columns) if near not in columns and -_REACH < near - at < 3]
        yield from _best(in_columns[at], [*_pairs(amounts), *_shares(in_columns[at], amounts[-3:])])
    for at in sorted(rows):
        amounts = [line for near, line in enumerate(in_rows) if near not in rows and -_REACH < near - at < 8]
        yield from _best(in_rows[at], _pairs([line for line in amounts if any(line)], ("ratio",)))


def _pairs(lines: Cells, operations: Sequence[Operation] = ("growth", "ratio")) -> list[_Operands]:
    return [(operation, top, bottom) for operation in operations for top, bottom in permutations(lines, 2)]


def _shares(printed: _Line, lines: Cells) -> Iterator[_Operands]:
    """Yield each column as shares of its figure beside a 100%, or of its first or its last."""
    wholes = [at for at, fact in enumerate(printed) if fact and fact.amount.value == 100][:3]
    for line in lines:
        filled = [at for at, fact in enumerate(line) if fact]
        yield from (("ratio", line, [line[at]] * len(line)) for at in dict.fromkeys(wholes + filled[:1] + filled[-1:]))


def _best(printed: _Line, candidates: list[_Operands]) -> Iterator[Relation]:
    """Yield the relations of the operands that explain a line best, if chance does not."""
    if not candidates or not any(printed):
        return
    bits = _bits(printed, candidates) - log2(len(candidates))
    if bits.max() < DOUBT["result"] / 2:
        return
    operation, tops, bottoms = candidates[int(bits.argmax())]
    cells = zip(printed, tops, bottoms, strict=True)
    found = [one for a, b, c in cells if a and b and c and b is not c and (one := quotient(operation, a, b, c))]
    held = [one for one in found if one.holds]
    yield from held
    is_proven = bits.max() >= DOUBT["result" if len(held) > 2 else "item"] and 3 * len(held) >= 2 * len(found)
    columns = {column_name(one.figure.headers or ()) for one in held}
    for one in (one for one in found if not one.holds):
        is_meant = is_proven and column_name(one.figure.headers or ()) in columns and not _is_adjusted(one)
        yield replace(one, certainty=_certainty(one) if is_meant else Certainty.GUESS)


def _bits(printed: _Line, candidates: list[_Operands]) -> Array:
    """Return for each candidate how unlikely it is to give as many of the printed figures by chance."""
    lines = {id(line): line for _, top, bottom in candidates for line in (top, bottom)}
    arrays = {key: _array(line) for key, line in lines.items()}
    top, top_slack = np.stack([arrays[id(line)] for _, line, _ in candidates], axis=1)
    bottom, bottom_slack = np.stack([arrays[id(line)] for _, _, line in candidates], axis=1)
    value, slack = np.abs(_array(printed)) / [_factor(fact) if fact else 1 for fact in printed]
    with np.errstate(all="ignore"):
        ratio = top / bottom
        allowed = slack + (top_slack + np.abs(ratio) * bottom_slack) / np.abs(bottom)
        computed = np.abs(ratio - np.array([[operation == "growth"] for operation, *_ in candidates]))
        holds = (np.abs(computed - value) <= allowed) & (top != bottom)
        return np.asarray(np.where(holds, np.log2(np.maximum(1, value / allowed)), 0).sum(axis=1))


def _array(line: _Line) -> Array:
    """Return a line's values and their slacks."""
    return np.array([(fact.amount.value, fact.amount.slack) if fact else (np.nan, np.nan) for fact in line], float).T


def _factor(figure: Fact) -> int:
    return figure.amount.scale * (100 if _is_percentage(figure) else 1)


def _is_percentage(figure: Fact) -> bool:
    return "/" not in (figure.amount.unit or "")


def _is_adjusted(relation: Relation) -> bool:
    """Return whether a percentage has another basis than its operands, such as constant currency."""
    figure, said = relation.figure, words(relation.figure.column or "")
    return figure.dimensions.basis != relation.operands[0].dimensions.basis or not QUALIFIERS.isdisjoint(said)


def _certainty(relation: Relation) -> Certainty:
    """Return how sure a failure is. Growth across nil is told in many ways, and earnings per share get adjusted."""
    figure, (top, bottom) = relation.figure, relation.operands
    crosses_nil = relation.operation == "growth" and top.amount.value * bottom.amount.value <= 0
    if crosses_nil or abs(relation.gap) <= 3 * relation.tolerance or not may_be_for(figure.amount, relation.expected):
        return Certainty.GUESS
    is_sure = _is_percentage(figure) or slip_between(figure.amount, relation.expected)
    return Certainty.SURE if is_sure else Certainty.QUERY
