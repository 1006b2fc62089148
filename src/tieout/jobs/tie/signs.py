"""Figures whose digits tie, but whose sign or direction does not.

Other steps compare sizes, since reports print a cost either way. A result's sign and a change's direction are facts.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from tieout.core.facts import Fact
from tieout.core.text import words
from tieout.facts.grammar import SIGNS
from tieout.facts.prose.mentions import Mention
from tieout.facts.prose.roles import MOVES
from tieout.jobs.tie.line_items import name_of
from tieout.jobs.tie.narrative import Said
from tieout.jobs.tie.relation import Certainty, Relation, bits_of
from tieout.jobs.tie.words import HEADLINES, SIGNED

_TELLING = 7  # the bits of agreeing figures that show which line a sentence is about
_FEWEST_PEERS = 3  # changes that show how a column signs its figures


def with_signs(relations: Sequence[Relation], said: Sequence[Said]) -> Iterator[Relation]:
    """Yield the relations. One that holds only in size is made to expect the other sign."""
    mentions = {id(fact): mention for fact, mention in said}
    columns: dict[object, list[Relation]] = {}
    bits: dict[str | None, float] = defaultdict(float)
    for one in relations:
        bits[one.figure.sentence] += bits_of(one.figure.amount) * one.holds
        if one.operation == "growth" and one.holds and not one.figure.sentence and _direction(one):
            columns.setdefault(_column_of(one), []).append(one)
    for one in relations:
        certainty = _wrong_sign(one, mentions, columns) if one.holds and _has_sign(one.figure) else None
        if certainty is None:
            yield one
        else:
            is_by_chance = one.figure.sentence and bits[one.figure.sentence] < _TELLING
            certainty = Certainty.GUESS if is_by_chance else certainty
            weights = tuple(-weight for weight in one.weights)
            yield replace(one, expected=-one.expected, weights=weights, certainty=certainty, is_turned=True)


def _wrong_sign(
    relation: Relation, mentions: Mapping[int, Mention], columns: Mapping[object, list[Relation]]
) -> Certainty | None:
    """Return how sure it is that a figure has the wrong sign, or None if it may have the right one."""
    if mention := mentions.get(id(relation.figure)):
        return _in_sentence(relation, mention)
    if relation.operation == "growth":
        return _in_column(relation, columns.get(_column_of(relation), []))
    figure, other = relation.figure, relation.operands[0]
    if relation.operation == "ratio":  # a margin, or earnings per share
        is_profit = other.concept in SIGNED and relation.operands[1].amount.value > 0 and _sides(figure.label) != {-1}
        return Certainty.QUERY if is_profit and _side(figure) != _side(other) else None
    if relation.operation != "same" or figure.concept not in SIGNED or figure.concept != other.concept:
        return None
    if _side(figure) == _side(other) or figure.dimensions != other.dimensions:
        return None
    is_one_row = name_of(figure.label) == name_of(other.label)
    return Certainty.SURE if is_one_row and relation.kind == "prior" else Certainty.QUERY if is_one_row else None


def _in_sentence(relation: Relation, mention: Mention) -> Certainty | None:
    """Judge "rose 5%" of a line that fell, and "a profit of 5" of a loss."""
    line = relation.operands[0]
    is_named = name_of(mention.label) == name_of(line.label) or (
        line.concept and line.concept == relation.figure.concept
    )
    if mention.is_change:
        told = MOVES[mention.role.move.kind] if mention.role.move and not mention.figure.signed else 0
        is_wrong = is_named and told * _direction(relation) < 0 and _sides(line.label) != {-1}
    else:
        told = -1 if relation.figure.amount.value < 0 else mention.phrase.sign
        is_wrong = is_named and line.concept in SIGNED and told * _side(line) < 0
    return (Certainty.SURE if line.concept in HEADLINES else Certainty.QUERY) if is_wrong else None


def _in_column(relation: Relation, column: Sequence[Relation]) -> Certainty | None:
    """Judge a printed change. Some columns sign a rise in a cost as a change for the worse, and some sign nothing."""
    turned = [one for one in column if one.figure.amount.value * _direction(one) < 0]
    if relation not in turned or not any(one.figure.amount.value < 0 for one in column):
        return None
    if relation.operands[0].concept in HEADLINES and 2 * len(turned) < len(column):
        return Certainty.SURE
    return Certainty.QUERY if len(turned) == 1 and len(column) > _FEWEST_PEERS else None


def _column_of(relation: Relation) -> object:
    figure = relation.figure
    return figure.evidence.page, figure.section[:1], figure.headers


def _direction(relation: Relation) -> int:
    """Return 1 if a line rose and -1 if it fell, or 0 unless it has two positive figures for two periods."""
    first, second = relation.operands[0], relation.operands[-1]
    if not first.period or not second.period or min(first.amount.value, second.amount.value) <= 0:
        return 0
    is_later = (first.period.order > second.period.order) - (first.period.order < second.period.order)
    return is_later * int(first.amount.value.compare(second.amount.value))


def _has_sign(fact: Fact) -> bool:
    return abs(fact.amount.value) > fact.amount.slack


def _side(fact: Fact) -> int:
    """Return the side of zero that a row's figure is on. A row that is called a loss may print it as positive."""
    return -1 if fact.amount.value < 0 or _sides(fact.label) == {-1} else 1


def _sides(label: str) -> set[int]:
    """Return the sides of zero that a label names. "Net income (loss)" allows both."""
    said = words(label)
    found = {hit[0] for at in range(len(said)) if (hit := SIGNS.at(said, at))}
    return {1, -1} if "(" in label or "/" in label else found
