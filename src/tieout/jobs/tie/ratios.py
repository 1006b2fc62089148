"""Printed percentages and amounts per share against the figures that they are computed from."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import permutations
from math import log2

import numpy as np

from tieout.core.facts import Fact
from tieout.facts.sum_search import DOUBT
from tieout.jobs.tie.relation import Certainty, Operation, Relation
from tieout.jobs.tie.sums import Cells, TableSums, column_name, is_rate

_REACH = 24  # lines before a percentage, and a few after it, in which its operands are sought
_FEWEST_TO_FAIL = 2  # other places in which a ratio must hold, for each in which it is said to fail


def quotient(operation: Operation, figure: Fact, top: Fact, bottom: Fact) -> Relation | None:
    """Return a figure against a ratio, or against the growth from `bottom` to `top`. Its sign is not compared."""
    over, under = top.amount, bottom.amount
    if abs(under.value) <= under.slack:
        return None
    ratio = over.value / under.value
    slack = (over.slack + abs(ratio) * under.slack) / (abs(under.value) - under.slack)
    factor = 1 if "/" in (figure.amount.unit or "") else 100
    value = abs(ratio - (operation == "growth")).copy_sign(figure.amount.value) * factor
    expected = replace(figure.amount, value=value * figure.amount.scale, slack=slack * factor * figure.amount.scale)
    return Relation("cross-foot", operation, figure, (top, bottom), expected)


def ratios_in(sums: TableSums) -> Iterator[Relation]:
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


_Operands = tuple[Operation, Sequence[Fact | None], Sequence[Fact | None]]


def _pairs(lines: Cells, operations: Sequence[Operation] = ("growth", "ratio")) -> list[_Operands]:
    return [(operation, top, bottom) for operation in operations for top, bottom in permutations(lines, 2)]


def _shares(printed: Sequence[Fact | None], lines: Cells) -> Iterator[_Operands]:
    """Yield each column as shares of its figure beside a 100%, or of its first or its last."""
    wholes = [at for at, fact in enumerate(printed) if fact and fact.amount.value == 100][:3]
    for line in lines:
        filled = [at for at, fact in enumerate(line) if fact]
        yield from (("ratio", line, [line[at]] * len(line)) for at in dict.fromkeys(wholes + filled[:1] + filled[-1:]))


def _best(printed: Sequence[Fact | None], candidates: list[_Operands]) -> Iterator[Relation]:
    """Yield the relations of the operands that explain a line best, if chance does not."""
    if not candidates or not any(printed):
        return
    arrays: dict[int, np.ndarray] = {}

    def array(line: Sequence[Fact | None]) -> np.ndarray:
        if id(line) not in arrays:
            arrays[id(line)] = np.array(
                [(f.amount.value, f.amount.slack) if f else (np.nan,) * 2 for f in line], float
            ).T
        return arrays[id(line)]

    factors = np.array(
        [fact.amount.scale * (1 if "/" in (fact.amount.unit or "") else 100) if fact else 1 for fact in printed]
    )
    (value, slack) = array(printed) / factors
    (top, top_slack), (bottom, bottom_slack) = (
        np.stack([array(one[side]) for one in candidates], 1) for side in (1, 2)
    )  # type: ignore[arg-type]
    with np.errstate(all="ignore"):
        ratio = top / bottom
        allowed = slack + (top_slack + np.abs(ratio) * bottom_slack) / np.abs(bottom)
        holds = np.abs(np.abs(ratio - [[one[0] == "growth"] for one in candidates]) - np.abs(value)) <= allowed
        bits = np.where(holds & (top != bottom), np.log2(np.maximum(1, np.abs(value) / allowed)), 0).sum(axis=1)
    if bits.max() < log2(len(candidates)) + DOUBT["result"] / 2:
        return
    operation, tops, bottoms = candidates[int(bits.argmax())]
    cells = zip(printed, tops, bottoms, strict=True)
    found = [one for a, b, c in cells if a and b and c and b is not c and (one := quotient(operation, a, b, c))]
    failing = [one for one in found if not one.holds]
    yield from (one for one in found if one.holds)
    is_proven = bits.max() >= log2(len(candidates)) + DOUBT["item"]
    is_rare = len(failing) * (1 + _FEWEST_TO_FAIL) <= len(found)
    columns = {column_name(one.figure.headers or ()) for one in found if one.holds}
    for one in failing:
        is_like = Decimal("0.1") < abs(one.figure.amount.value) / (abs(one.expected.value) or 1) < 10
        is_alike_in_sign = one.operands[0].amount.value * one.operands[1].amount.value > 0
        is_sure = (
            is_proven
            and is_rare
            and is_like
            and is_alike_in_sign
            and abs(one.gap) > 3 * one.tolerance
            and column_name(one.figure.headers or ()) in columns
        )
        yield replace(one, certainty=Certainty.SURE if is_sure else Certainty.GUESS)
