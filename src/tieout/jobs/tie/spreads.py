"""Tables laid out for a spreadsheet: one report's, or one entity's over several reports with their periods joined."""

from collections.abc import Collection, Hashable, Mapping, Sequence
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
from tieout.jobs.tie.sums import TableSums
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
        self._columns: dict[Hashable, int] = {}
        self._row_of = {
            id(fact): row for row, facts in zip(self.rows, sums.rows, strict=True) for fact in facts if fact
        }
        self._latest = [sums]
        self._add(sums, self.rows, {at: key or at for at, key in enumerate(_periods(sums))}, relations)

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

    def is_titled(self, wanted: str) -> bool:
        """Return whether its title, or a heading over it, has words that start with each of those wanted."""
        said = words(" ".join((self.title, self.name, *self.table.setting.outline)))
        return all(any(word.startswith(one) for word in said) for one in words(wanted))

    def join(self, earlier: Sequence[TableSums], relations: Sequence[Relation]) -> None:
        """Add the periods that only an earlier report has."""
        items, known = [item for sums in self._latest for item in line_items(sums.table)], set(self._columns)
        found = list(continued(items, earlier))
        for sums, pairs in found:
            for item, old in pairs:
                self._row_of |= dict.fromkeys(map(id, old.figures.values()), self._row_of[id(item.first)])
                shared = ((item.figures[when], before) for when, before in old.figures.items() if when in item.figures)
                self.restated |= {id(fact): before for fact, before in shared if not agree(fact, before)}
            new = {at: key for at, key in enumerate(_periods(sums)) if key and key not in known}
            self._add(sums, self._merged(sums, new), new, relations)
        self._latest = [sums for sums, _ in found] or self._latest

    def _merged(self, sums: TableSums, columns: Collection[int]) -> list[SpreadRow]:
        """Return the row for each of an earlier table's. One that only that table has goes after its neighbour."""
        rows, last = list[SpreadRow](), -1
        for at, facts in enumerate(sums.rows):
            known = next((self._row_of[id(fact)] for fact in facts if id(fact) in self._row_of), None)
            row = known if known and known not in rows else _row(sums, at)
            if row is known:
                last = self.rows.index(row)
            elif row.is_heading:
                named = (at for at, one in enumerate(self.rows) if one.is_heading and one.label == row.label)
                last = next((at for at in named if at > last), last)
            elif any(facts[column] for column in columns):
                self.rows.insert(last := last + 1, row)
            self._row_of |= {id(fact): row for fact in facts if fact}
            rows.append(row)
        return rows

    def _add(
        self, sums: TableSums, rows: list[SpreadRow], columns: Mapping[int, Hashable], relations: Sequence[Relation]
    ) -> None:
        """Add some of a table's columns, each under its key, and the sums in them."""
        table = sums.table.table
        for at, key in columns.items():
            texts = ("".join(text.text for text in printed.cells[at : at + 1] if text) for printed in table.rows)
            cells = [(row, fact or text) for row, fact, text in zip(rows, sums.columns[at], texts, strict=True) if text]
            if cells and key not in self._columns:
                self._columns[key] = len(self.columns)
                self.columns.append(Column(table.header_paths[at], sums.table.setting.source))
            for row, cell in cells:
                row.cells.setdefault(self._columns[key], cell)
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


def _periods(sums: TableSums) -> list[Hashable]:
    """Return what tells each column from those of other periods, or None for one with no period of its own."""
    named = [period and (when_of(period), name) for period, name in zip(sums.table.periods, sums.names, strict=True)]
    return [key and (key, named[:at].count(key)) for at, key in enumerate(named)]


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
