"""A printed figure, and what other figures say that it should be."""

from dataclasses import dataclass, replace
from decimal import Decimal
from enum import IntEnum
from functools import cached_property
from math import log2
from typing import Literal, get_args

from tieout.core.amounts import Amount
from tieout.core.evidence import Evidence
from tieout.core.facts import Fact

Kind = Literal["foot", "cross-foot", "agree", "prior"]
KINDS: tuple[Kind, ...] = get_args(Kind)
Operation = Literal["sum", "same", "ratio", "growth"]


class Certainty(IntEnum):
    """How sure it is that a relation which does not hold is meant to."""

    GUESS = 0  # it counts only if another relation points to the same figure
    QUERY = 1  # a person should look, but the figures may differ for a good reason
    SURE = 2


@dataclass(frozen=True, eq=False)
class Relation:
    """A figure, the operands that it follows from, and what they make it."""

    kind: Kind
    operation: Operation
    figure: Fact
    operands: tuple[Fact, ...]
    expected: Amount  # in the figure's unit and scale
    weights: tuple[Decimal, ...] = ()  # what each operand is multiplied by, in a sum or a repeated figure
    certainty: Certainty = Certainty.SURE
    change: str | None = None  # "restated" or "reclassified"
    is_turned: bool = False  # it fails by its sign or its direction alone

    @classmethod
    def of_sum(cls, kind: Kind, total: Fact, terms: list[tuple[Fact, int]], operation: Operation = "sum") -> "Relation":
        """Add the terms as they are printed: a row's label may have misled about its scale."""
        weights = tuple(Decimal(sign * total.amount.scale) / fact.amount.scale for fact, sign in terms)
        amounts = [(fact.amount, weight) for (fact, _), weight in zip(terms, weights, strict=True)]
        value = sum((amount.value * weight for amount, weight in amounts), Decimal(0))
        slack = sum((amount.slack * abs(weight) for amount, weight in amounts), Decimal(0))
        expected = replace(total.amount, value=value, slack=slack)
        return cls(kind, operation, total, tuple(fact for fact, _ in terms), expected, weights)

    @classmethod
    def of_same(cls, kind: Kind, figure: Fact, other: Fact) -> "Relation":
        """Compare two places that print one fact. Tables print a cost with either sign."""
        weight = Decimal(-1 if figure.amount.value * other.amount.value < 0 else 1)
        expected = replace(figure.amount, value=other.amount.value * weight, slack=other.amount.slack)
        return cls(kind, "same", figure, (other,), expected, (weight,))

    @cached_property
    def holds(self) -> bool:
        amount = self.figure.amount
        is_at_edge = len(self.operands) > 1 and abs(amount.value - self.expected.value) == self.tolerance
        return amount.agrees(self.expected) or is_at_edge

    @property
    def fails(self) -> bool:
        return not self.holds and self.certainty == Certainty.SURE

    @property
    def is_telling(self) -> bool:
        """Whether some of its figures are large for their rounding. Small ones add up by chance."""
        return sum(abs(fact.amount.value) > 20 * fact.amount.slack for fact in self.figures) > 1

    @property
    def is_far(self) -> bool:
        """Whether it is off by more than a last digit that was adjusted to make something else add up."""
        return abs(self.gap) > 2 * self.tolerance

    @property
    def tolerance(self) -> Decimal:
        return self.figure.amount.slack + self.expected.slack

    @property
    def gap(self) -> Decimal:
        return self.figure.amount.value - self.expected.value

    @property
    def figures(self) -> tuple[Fact, ...]:
        return self.figure, *self.operands

    @property
    def evidence(self) -> tuple[Evidence, ...]:
        return tuple(fact.evidence for fact in self.figures)

    def mends(self) -> list[tuple[Fact, Amount]]:
        """Return each figure with the value that it would need for the relation to hold, were the others right."""
        mended = [(self.figure, self.expected)]
        for fact, weight in zip(self.operands, self.weights if self.kind != "prior" else (), strict=False):
            others = self.tolerance / abs(weight) - fact.amount.slack
            mended.append((fact, replace(fact.amount, value=fact.amount.value + self.gap / weight, slack=others)))
        return mended


def bits_of(amount: Amount) -> float:
    """Return how unlikely another figure is to agree with this one by chance: about 10 bits for 1,024."""
    return log2(max(1.0, float(abs(amount.value) / (2 * amount.slack)))) if amount.slack else 0
