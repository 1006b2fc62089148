"""A report's tables as line items, each with one figure for a period, and an index of them by value."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property, lru_cache

from tieout.core.amounts import PERCENT, Amount
from tieout.core.facts import Fact
from tieout.facts.duplicates import when_of
from tieout.facts.parts import STATEMENTS
from tieout.facts.tables import LONGEST_STATEMENT, FactTable
from tieout.jobs.tie.relation import bits_of
from tieout.jobs.tie.sums import column_name
from tieout.language.labels import subject
from tieout.language.periods import without_periods

_FEWEST_BITS, _MOST_ALIKE = 3, 60  # smaller figures, and ones printed more often than that, identify nothing


@dataclass(eq=False)
class LineItem:
    """A row under columns that differ only in period, or a column beside rows that do."""

    table: FactTable
    name: str
    headings: tuple[str, ...]
    column: tuple[str, ...]
    figures: dict[Hashable, Fact] = field(default_factory=dict)  # by `when_of` their periods

    @property
    def first(self) -> Fact:
        return next(iter(self.figures.values()))

    @property
    def is_stated(self) -> bool:
        return self.table.setting.kind in STATEMENTS

    @cached_property
    def words(self) -> set[str]:
        """The stems of its label's and its column's longer words."""
        return stems([*self.name.split(), *self.column])


def stems(words: Iterable[str]) -> set[str]:
    return {word.removesuffix("s")[:6] for word in words if len(word) > 3 and word not in ("total", "other", "from")}


@lru_cache(maxsize=8192)
def name_of(label: str) -> str:
    return subject(without_periods(label))


def line_items(table: FactTable) -> list[LineItem]:
    """Return a table's line items. A label that comes again for one period starts another. A long list has none."""
    columns = [column_name(path) for path in table.table.header_paths]
    found: dict[Hashable, list[LineItem]] = {}
    for row in table.grid if len(table.grid) <= LONGEST_STATEMENT else ():
        for column, fact in zip(columns, row, strict=False):
            if fact and fact.period and not fact.due:
                headings = tuple(filter(None, map(name_of, fact.section[len(table.setting.section) :])))
                key, when = (name_of(fact.label), headings, column), when_of(fact.period)
                alike = found.setdefault((key, fact.amount.unit == PERCENT), [])
                if not (item := next((one for one in alike[-_MOST_ALIKE:] if when not in one.figures), None)):
                    alike.append(item := LineItem(table, *key))
                item.figures[when] = fact
    return [item for alike in found.values() for item in alike]


class ByValue:
    """Finds the figures that an amount may be a rounding of, whatever their sign."""

    def __init__(self, items: Iterable[LineItem]) -> None:
        self._figures = [(item, fact) for item in items for fact in item.figures.values() if fact.amount.value]
        self._rounded: dict[Decimal, dict[int, list[tuple[LineItem, Fact]]]] = {}

    def like(self, amount: Amount) -> Iterator[tuple[LineItem, Fact]]:
        if bits_of(amount) < _FEWEST_BITS:
            return
        step = 2 * amount.slack
        if step not in self._rounded:
            self._rounded[step] = {}
            for item, fact in self._figures:
                if fact.amount.slack <= amount.slack:
                    self._rounded[step].setdefault(_steps(fact.amount, step), []).append((item, fact))
        alike = self._rounded[step].get(_steps(amount, step), [])
        is_percent = amount.unit == PERCENT
        yield from (pair for pair in alike[:_MOST_ALIKE] if (pair[1].amount.unit == PERCENT) == is_percent)


def _steps(amount: Amount, step: Decimal) -> int:
    return int(abs(amount.value) / step + Decimal("0.5"))
