"""Tables laid out for a spreadsheet: one report's, or one entity's over several reports with their periods joined."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from tieout.core.facts import Fact
from tieout.core.text import words
from tieout.facts.duplicates import agree, when_of
from tieout.facts.parts import STATEMENTS
from tieout.facts.source import Source
from tieout.jobs.tie.line_items import line_items, name_of
from tieout.jobs.tie.prior import continued
from tieout.jobs.tie.relation import Relation
from tieout.jobs.tie.report import relations_in, tables_of
from tieout.jobs.tie.sums import TableSums, column_name
from tieout.read.document import HeaderPath

_FEWEST_SAME = 4  # comparatives
STATEMENT_NAMES = {
    "income_statement": "Income statement",
    "comprehensive_income": "Comprehensive income",
    "balance_sheet": "Balance sheet",
    "cash_flow": "Cash flow",
    "equity_changes": "Changes in equity",
}


@dataclass(eq=False)
class SpreadRow:
    label: str
    depth: int
    is_heading: bool
    cells: dict[int, Fact | str] = field(default_factory=dict)  # by column; text where a cell is no number


class Column(NamedTuple):
    headers: HeaderPath
    source: str


class Spread:
    """One table, and the periods that earlier reports add to it."""

    def __init__(self, sums: TableSums, relations: Sequence[Relation]) -> None:
        self.table, self.source = sums.table, sums.table.setting.source
        self.columns: list[Column] = []
        self.rows = [_row(sums, at) for at in range(len(sums.rows))]
        self.sums: dict[int, Relation] = {}  # by the id of their totals
        self.restated: dict[int, Fact] = {}  # by a figure's id, what an earlier report printed instead
        self._periods: set[Hashable] = set()
        self._row_of = {
            id(fact): row for row, facts in zip(self.rows, sums.rows, strict=True) for fact in facts if fact
        }
        self._latest = [sums]
        self._add(sums, self.rows, range(len(sums.columns)), relations)

    @cached_property
    def title(self) -> str:
        setting = self.table.setting
        first = next(self.table.facts).label
        return (
            setting.section[0] if self.is_statement and any(setting.section) else " › ".join(setting.section) or first
        )

    @property
    def name(self) -> str:
        """A short title."""
        setting = self.table.setting
        return STATEMENT_NAMES.get(setting.kind) or setting.title or self.title

    @property
    def is_statement(self) -> bool:
        return self.table.setting.kind in STATEMENT_NAMES

    @property
    def facts(self) -> Iterator[Fact]:
        return (cell for row in self.rows for cell in row.cells.values() if isinstance(cell, Fact))

    def is_titled(self, wanted: str) -> bool:
        """Return whether its title, or a heading over it, has words that start with each of those wanted."""
        said = words(" ".join((self.title, self.name, *self.table.setting.outline)))
        return all(any(word.startswith(one) for word in said) for one in words(wanted))

    def join(self, earlier: Sequence[TableSums], relations: Sequence[Relation]) -> None:
        """Add the periods that only an earlier report has. A row that only that one has goes after its neighbour."""
        items = [item for sums in self._latest for item in line_items(sums.table)]
        sums, pairs = continued(items, earlier)
        if not sums:
            return
        for item, old in pairs:
            self._row_of |= dict.fromkeys(map(id, old.figures.values()), self._row_of[id(item.first)])
            for when, before in old.figures.items():
                if (fact := item.figures.get(when)) and not agree(fact, before):
                    self.restated[id(fact)] = before
        new = [at for at, facts in enumerate(sums.columns) if (key := _period(sums, at)) and key not in self._periods]
        rows: list[SpreadRow] = []
        last = -1
        for at, facts in enumerate(sums.rows):
            known = next((self._row_of[id(fact)] for fact in facts if id(fact) in self._row_of), None)
            row = known if known and known not in rows else _row(sums, at)
            if row is known:
                last = self.rows.index(row)
            elif row.is_heading:
                named = (at for at, one in enumerate(self.rows) if one.is_heading and one.label == row.label)
                last = next((at for at in named if at > last), last)
            elif any(facts[column] for column in new):
                self.rows.insert(last := last + 1, row)
            self._row_of |= {id(fact): row for fact in facts if fact}
            rows.append(row)
        self._latest = [sums]
        self._add(sums, rows, new, relations)

    def _add(
        self, sums: TableSums, rows: list[SpreadRow], columns: Iterable[int], relations: Sequence[Relation]
    ) -> None:
        table = sums.table.table
        for at in columns:
            cells = [
                (row, facts[at] or "".join(text.text for text in printed.cells[at : at + 1] if text))
                for row, printed, facts in zip(rows, table.rows, sums.rows, strict=True)
            ]
            if any(cell for _, cell in cells):
                for row, cell in cells:
                    row.cells.update({len(self.columns): cell} if cell else {})
                self.columns.append(Column(table.header_paths[at], sums.table.setting.source))
                self._periods.add(_period(sums, at))
        own = set(map(id, sums.table.facts))
        for relation in relations:
            is_sum = relation.operation == "sum" and (relation.holds or relation.fails)
            if is_sum and id(relation.figure) in own:
                self.sums.setdefault(id(relation.figure), relation)


def _row(sums: TableSums, at: int) -> SpreadRow:
    row, meaning = sums.table.table.rows[at], sums.table.meanings[at]
    if row.cells:
        return SpreadRow(row.name or meaning.label, len(meaning.headings), False)
    below = next((one.headings for one in sums.table.meanings[at:] if row.name in one.headings), (row.name,))
    return SpreadRow(row.name, below.index(row.name), True)


def _period(sums: TableSums, at: int) -> Hashable:
    """Return what tells a column from those of other periods, or None if it is for no period of its own."""
    period = sums.table.periods[at]
    return period and (when_of(period), column_name(sums.table.table.header_paths[at]))


def by_entity(sources: Sequence[Source]) -> list[list[Source]]:
    """Return each entity's reports, the latest first. Reports are of one entity if its name or their figures say so."""
    groups: list[list[Source]] = []
    for source in sorted(sources, key=lambda one: (one.period.order if one.period else (), one.name), reverse=True):
        if group := next((group for group in groups if _are_of_one(group[-1], source)), None):
            group.append(source)
        else:
            groups.append([source])
    return sorted(groups, key=lambda group: group[0].entity.name if group[0].entity else group[0].name)


def _are_of_one(one: Source, other: Source) -> bool:
    if one.entity and other.entity and one.entity.key == other.entity.key:
        return True
    ours, theirs = (
        {
            (when_of(fact.period), name_of(fact.label)): abs(fact.amount.value)
            for section in source.sections
            if section.kind in STATEMENTS
            for table in section.tables
            for fact in table.facts
            if fact.period and fact.amount.value
        }
        for source in (one, other)
    )
    same = [value == theirs[key] for key, value in ours.items() if key in theirs]
    return one.period != other.period and sum(same) > max(_FEWEST_SAME, len(same) / 2)


def spreads_of(reports: Sequence[Source], titles: Sequence[str] = (), every: bool = False) -> list[Spread]:
    """Return the latest report's statements, or its tables with these titles, with the periods of the others."""
    (tables, relations), *earlier = (_read(report) for report in reports)
    spreads = [Spread(sums, relations) for sums in tables]
    if titles:
        spreads = [spread for spread in spreads if any(map(spread.is_titled, titles))]
    elif not every and any(spread.table.setting.kind in STATEMENTS for spread in spreads):
        spreads = [spread for spread in spreads if spread.is_statement]
    for spread in spreads:
        for older in earlier:
            spread.join(*older)
    return spreads


def _read(report: Source) -> tuple[list[TableSums], list[Relation]]:
    tables = tables_of(report)
    return tables, relations_in(tables, (), report.period)
