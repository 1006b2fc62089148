"""The rows that a model is shown, with an id for each figure."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import PurePath
from typing import Generic

from tieout.match import Index, Query, TimeSeries
from tieout.match.filters import allowed
from tieout.match.items import Item, ideas_in
from tieout.match.quantities import Quantity
from tieout.programs.proposals.running import F, Run, run

_ROWS, _ROWS_FOR_A_LABEL, _IN_A_ROW = 80, 8, 16
_WHOLE, _LOOKED_AT = 130, 1000  # items; sources with no more than the first are shown whole
_LONGEST_NAME = 400  # characters
_BESIDE_LABEL = 0.2  # what a query's words count, where a label is looked for


class Catalogue(Generic[F]):
    """`make` gives the figure for a series' quantity. Of a long series, those nearest to `years` are shown."""

    def __init__(
        self, query: Query, index: Index, years: Sequence[int], make: Callable[[Quantity, TimeSeries], F]
    ) -> None:
        self._query, self._index, self._years, self._make = query, index, years, make
        self.is_secret = any(source.document.options.password for source in index.sources)
        self.known: dict[str, F] = {}
        self._ids: dict[object, str] = {}
        self._counts = Counter[str]()
        self._rows: dict[str, dict[str, F]] = {}

    @property
    def lines(self) -> list[str]:
        return [f"{heading}: {self._cells(row)}" for heading, row in self._rows.items()]

    def fill(self, likeliest: Iterable[F]) -> None:
        """List some figures, and then the rows that share most words with the query, until the list is full."""
        items, query = self._index.items, self._query
        ideas = dict.fromkeys(query.background, _BESIDE_LABEL) | dict.fromkeys(query.own, 1.0)
        near = (one for one in islice(self._index.nearest(ideas), _LOOKED_AT) if not one.ideas.isdisjoint(query.own))
        rest = items if len(items) <= _WHOLE else islice(allowed(query, near, self._index), _ROWS)
        self._add((*likeliest, *self.figures_of(map(TimeSeries.of, rest))), _WHOLE if rest is items else _ROWS)

    def look_for(self, label: str) -> bool:
        """Put the rows first that fit a label best, and return whether there are any."""
        said = ideas_in(label[:_LONGEST_NAME])
        ideas = dict.fromkeys(self._query.background, _BESIDE_LABEL) | dict.fromkeys(said, 1.0)
        near = (one for one in islice(self._index.nearest(ideas), _LOOKED_AT) if not one.ideas.isdisjoint(said))
        found: list[Item] = sorted(near, key=lambda one: one.names[0].keys() != said)[:_ROWS_FOR_A_LABEL]
        first = self._add(self.figures_of(map(TimeSeries.of, found)), len(self._rows) + len(found))
        self._rows = {heading: self._rows[heading] for heading in (*first, *self._rows)}
        return bool(first)

    def figures_of(self, found: Iterable[TimeSeries]) -> Iterator[F]:
        return (self._make(quantity, series) for series in found for quantity in series.throughout())

    def name(self, letter: str, figure: F, key: object) -> str:
        """Return a figure's id, which is the same for the same key."""
        if key not in self._ids:
            self._counts[letter] += 1
            self._ids[key] = f"{letter}{self._counts[letter]}"
            self.known[self._ids[key]] = figure
        return self._ids[key]

    def run(self, program: str) -> Run[F]:
        return run(program, self.known)

    def _add(self, figures: Iterable[F], most: int) -> list[str]:
        """Add figures to their rows, as long as there is room for those, and return the rows' headings."""
        rows: dict[str, dict[object, F]] = {}
        for one in figures:
            assert one.series
            key = one.series.key, *map(id, one.quantity.facts)
            rows.setdefault(self._heading(one.series, one.quantity), {}).setdefault(key, one)
        for heading, row in rows.items():
            if heading in self._rows or len(self._rows) < most:
                near = sorted(row, key=lambda key: self._distance(row[key]))[:_IN_A_ROW]
                latest = sorted(near, key=lambda key: -row[key].quantity.year)
                self._rows.setdefault(heading, {}).update({self.name("f", row[key], key): row[key] for key in latest})
        return [heading for heading in rows if heading in self._rows]

    def _distance(self, figure: F) -> int:
        own = figure.quantity.year
        return min((abs(year - own) for year in self._years), default=-own)

    def _heading(self, series: TimeSeries, quantity: Quantity) -> str:
        fact = quantity.facts[0]
        if series.formula:
            name = f"{series.name} (computed from {', '.join(dict.fromkeys(one.label for one in quantity.facts))})"
        else:
            path = (*(one for one in fact.section[-2:] if one not in series.name), series.name)
            name = fact.sentence or " › ".join(path)
        whose = fact.entity.short_name if fact.entity and self._index.rival_entities else None
        page = fact.evidence.page and f"page {fact.evidence.page}"
        about = (whose, not fact.sentence and str(fact.dimensions), PurePath(fact.evidence.source).name, page)
        return f"{' '.join(name.split()):.{_LONGEST_NAME}} ({', '.join(map(str, filter(None, about)))})"

    def _cells(self, row: dict[str, F]) -> str:
        def cell(name: str, quantity: Quantity) -> str:
            printed = f" (“{fact.evidence.text}”)" if (fact := quantity.fact) and fact.sentence else ""
            when = f"payment in {fact.due}" if fact and fact.due else quantity.period or (fact and fact.column)
            return f"{name}{printed}{f' for {when}' if when else ''} = {shown(quantity)}"

        return "; ".join(cell(name, figure.quantity) for name, figure in row.items())


def shown(quantity: Quantity) -> str:
    """Return a figure as a model sees it. A quotient has no end, and is rounded."""
    amount = quantity.amount
    is_long = quantity.formula and abs(amount.value) < 1e15
    return str(replace(amount, value=round(amount.value, 6)) if is_long else amount)
