"""Which of a paper's amounts add up to another, and what they come to where no total is printed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from tieout.core.amounts import Amount
from tieout.jobs.debts.pieces import Entry
from tieout.jobs.debts.weights import Chances
from tieout.jobs.debts.wording import COMPONENTS

_MOST_TRIED, _MOST_TURNED = 8, 4  # amounts that are tried in every combination, and with both signs
_NO_ITEMS = ("total", "subtotal")


@dataclass(frozen=True, eq=False)
class Item:
    """An entry, with the probability of each role."""

    entry: Entry
    chances: Chances

    @cached_property
    def role(self) -> str:
        return max(self.chances, key=self.chances.__getitem__)

    @property
    def value(self) -> Decimal:
        return self.entry.amount.value

    @property
    def is_taken_off(self) -> bool:
        return self.role in ("payments", "paid_since")

    def fit(self, sign: int) -> float:
        """Return the probability that it is added to a debt, or with a sign of -1 that it is taken off."""
        paid = 1.0 if self.value < 0 else self.chances["payments"] + self.chances["paid_since"]
        return paid if sign < 0 else 1 - paid

    @property
    def term(self) -> "Term":
        return self, -1 if self.is_taken_off or self.value < 0 else 1


Term = tuple[Item, int]  # an item and its sign


def amount_of(terms: Sequence[Term]) -> Amount:
    unit = next((item.entry.amount.unit for item, _ in terms if item.entry.amount.unit), None)
    slack = sum((item.entry.amount.slack for item, _ in terms), Decimal(0))
    return Amount(sum((sign * abs(item.value) for item, sign in terms), Decimal(0)), unit, 1, slack)


def components_in(items: Sequence[Item]) -> list[Term]:
    """Return the items of a debt. Running text may repeat one, and a table may sum up its rows and columns."""
    sum_rows = {item.entry.sentence for item in items if item.role == "total" and "last row" in item.entry.marks}
    named = [item for item in items if item.role in COMPONENTS and item.entry.sentence not in sum_rows]
    named = [item for item in named if "outdated" not in item.entry.marks]
    bills = {item.entry.sentence for item in named if "row's result" not in item.entry.marks}
    named = [item for item in named if "row's result" not in item.entry.marks or item.entry.sentence not in bills]
    listed = {abs(item.value) for item in named if item.entry.is_listed}
    said = {abs(item.value): item for item in reversed(named) if abs(item.value) not in listed}
    return [item.term for item in named if item.entry.is_listed or said.get(abs(item.value)) is item]


def terms_of(total: Item, items: Sequence[Item]) -> list[Term]:
    """Return two or more of a paper's items that add up to one of them exactly, or none."""
    trials = (terms for terms in _trials(total, items) if len(terms) > 1)
    return next((terms for terms in trials if amount_of(terms).value == total.value), [])


def _trials(total: Item, items: Sequence[Item]) -> Iterator[list[Term]]:
    others = [item for item in items if item is not total]
    components = [term for term in components_in(items) if term[0] is not total]
    yield components
    yield [term for term in components if term[0].entry.is_listed]
    column = [item for item in items if item.entry.column == total.entry.column]
    at = column.index(total)
    for run, way in ((column[:at][::-1], -1), (column[at + 1 :], 1)):
        yield _leading(total.value, [item.term for item in run if item.role not in _NO_ITEMS])[::way]
        yield _leading(total.value, [item.term for item in run])[::way]
    free = list({item.value: item for item in others if item.value and item.value != total.value}.values())
    if len(free) <= _MOST_TRIED:
        yield _likeliest(total.value, free)


def _leading(value: Decimal, terms: list[Term]) -> list[Term]:
    """Return the longest run of the first terms that adds up to a value."""
    running, longest = Decimal(0), 0
    for count, (item, sign) in enumerate(terms, 1):
        running += sign * abs(item.value)
        longest = count if running == value else longest
    return terms[:longest]


def _likeliest(value: Decimal, items: Sequence[Item]) -> list[Term]:
    """Return the items and signs that give a value: if the words allow their signs, as many as possible."""
    sums: list[tuple[Decimal, float, list[Term]]] = [(Decimal(0), 1, [])]
    for item in items:
        sums += [
            (so_far + sign * abs(item.value), fit * item.fit(sign), [*terms, (item, sign)])
            for so_far, fit, terms in sums
            for sign in ((1, -1) if len(items) <= _MOST_TURNED else item.term[1:])
        ]
    closing = (one for one in sums if one[0] == value)
    return max(closing, key=lambda one: (one[1] > 0.5, len(one[2]), one[1]), default=(0, 0, []))[2]
