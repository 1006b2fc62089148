"""A table's cells into facts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from tieout.core.amounts import PERCENT, Amount
from tieout.core.facts import Fact
from tieout.core.machine import collector_paused
from tieout.core.periods import CALENDAR_YEARS, Period
from tieout.facts.balances import Balances
from tieout.facts.concepts import Grid, concept_in, has_stated_figures, without_namesakes
from tieout.facts.dimensions import dimensions_in, dimensions_under
from tieout.facts.entities import entity_named
from tieout.facts.footing import Structure, structure_of
from tieout.facts.gaps import gaps_in
from tieout.facts.measuring import amounts_of
from tieout.facts.part_names import name_in
from tieout.facts.parts import STATEMENTS
from tieout.facts.periods import FLOW, TablePeriods
from tieout.facts.records import COLUMNS, Keys, Record
from tieout.facts.segments import TableParts, part_of
from tieout.facts.setting import Setting
from tieout.facts.tagged import as_tagged
from tieout.language.labels import Labels, has_subject, is_total, subject
from tieout.language.periods import is_only_period
from tieout.language.periods.words import PeriodWords
from tieout.read.document import Row, Table
from tieout.read.layout.kinds import NOTE_HEADING
from tieout.taxonomy import Concept, concept_of

_NUMBERING = re.compile(rf"^(?:{NOTE_HEADING.pattern}|\d{{1,2}}[.)]? )", re.IGNORECASE)
LONGEST_STATEMENT = 500  # rows; a longer table is a list of records, and is not searched for subtotals


@dataclass(frozen=True, slots=True)
class Footing:
    """A printed subtotal, and what the rows that it stands for add up to."""

    total: Fact
    terms: tuple[Fact, ...]
    computed: Amount

    @property
    def holds(self) -> bool:
        return self.total.amount.agrees(self.computed)

    @property
    def is_exact(self) -> bool:
        """Whether it holds to the last digit, with nothing put down to rounding."""
        return self.total.amount.value == self.computed.value


class FactTable:
    """A table's facts, which are made when they are first asked for."""

    def __init__(self, table: Table, setting: Setting) -> None:
        # A heading that comes again further down the table is one of its groups, and stands over none of the others.
        groups = [row.name for row in table.rows if not row.cells][1:]
        self.table = table
        self.setting = setting._replace(section=tuple(name for name in setting.section if name not in groups))

    @property
    def periods(self) -> tuple[Period | None, ...]:
        """Each column's, as its headers give it."""
        return self.timing.columns

    @cached_property
    def timing(self) -> TablePeriods:
        calendar = CALENDAR_YEARS if self._keys.is_statistics else self.setting.report.calendar
        return TablePeriods(self.table, self.setting, calendar)

    @cached_property
    def balances(self) -> Balances:
        return Balances(self.table, self.setting, self.timing.words)

    @cached_property
    def parts(self) -> TableParts:
        is_list = self._keys.is_statistics or len(self.table.rows) > LONGEST_STATEMENT
        records, _, structure = self._read
        groups = [record.section for record in records]
        for index, row in enumerate(self.table.rows):  # a segment's name stands only beside the first of its years
            if index and not row.name and records[index].when:
                groups[index] = (*groups[index - 1], self.table.rows[index - 1].name)
        return TableParts(self.table, self.setting, Structure() if is_list else structure, groups)

    @cached_property
    def grid(self) -> tuple[tuple[Fact | None, ...], ...]:
        """A fact, or None, for each cell of each row."""
        with collector_paused():
            report, grid = self.setting.report, self._facts(self.parts.of_table())
            if report.has_statements and self.setting.kind not in STATEMENTS:
                if self.parts.of_table() and has_stated_figures(untitled := self._facts(()), report.stated()):
                    grid = untitled  # the heading of the last segment stands over it, but it is about the whole
                grid = without_namesakes(grid, report.stated(), self.parts.own_title)
            if report.tags.numbers:
                grid = [[fact and as_tagged(fact, report) for fact in row] for row in grid]
            return tuple(map(tuple, grid))

    @cached_property
    def meanings(self) -> list["RowMeaning"]:
        records, _, structure = self._read
        labels = _labels(self.table.rows, structure, self.setting)
        periods = self.timing.of_rows([record.when for record in records])
        statement = self.setting.kind if self.setting.kind in (*STATEMENTS, "equity_changes") else ""
        found = []
        for index, (label, record, period) in enumerate(zip(labels, records, periods, strict=True)):
            label, headings = record.label or label, structure.headings.get(index, ())
            named = record.series.indicator if record.series and record.series.indicator else label
            figures = [amount for amount in self._read[1][index] if amount and amount.value]
            in_percent = bool(figures) and all(amount.unit == PERCENT for amount in figures)
            concept = concept_of(named, statement, (self.setting.title, *headings), in_percent=in_percent)
            found.append(RowMeaning(label, headings, period, concept))
        return found

    @property
    def facts(self) -> Iterator[Fact]:
        return (fact for row in self.grid for fact in row if fact)

    @property
    def yearly_values(self) -> Iterator[tuple[str, int, Decimal]]:
        """What each figure under a year is about, with that year and its value. Asking makes no facts."""
        for row, amounts in zip(self.table.rows, self._read[1], strict=True):
            dated = zip(self.periods, amounts, strict=False)
            yield from ((subject(row.name), period.year, amount.value) for period, amount in dated if period and amount)

    @cached_property
    def footings(self) -> tuple[Footing, ...]:
        return tuple(
            Footing(fact, tuple(filter(None, terms)), total.of([term.amount if term else None for term in terms]))
            for index, total in self._read[2].sums.items()
            for column, fact in enumerate(self.grid[index])
            if fact
            and total.proven
            and _summable(fact.amount)
            and any(terms := [self.grid[term][column] for term in total.terms])
        )

    def may_name(self, labels: Labels) -> bool:
        """Whether a fact's label or column may be one of these. Asking makes no facts."""
        return self._names is None or any(map(labels.match, self._names))

    @cached_property
    def _names(self) -> set[str] | None:
        """What labels are made of, in a table on a page. Elsewhere any column may hold them."""
        if not self.table.lines[0].cells[0].words:
            return None
        headings = [self.setting.title, *(row.name for row in self.table.rows if not row.cells)]
        totals = (f"Total {_NUMBERING.sub('', heading)}" for heading in headings if _NUMBERING.match(heading))
        return {self.setting.title, *totals, *self.table.headers, *(row.name for row in self.table.rows)}

    @cached_property
    def _keys(self) -> Keys:
        return Keys(self.table, self.setting.report.origin)

    @cached_property
    def _read(self) -> tuple[list[Record], list[list[Amount | None]], Structure]:
        rows, keys = self.table.rows, self._keys
        records = list(keys.records(rows))
        figures = amounts_of(self.table, keys, records, self.setting)
        adds_up = not keys.is_statistics and len(rows) <= LONGEST_STATEMENT
        return records, figures, structure_of(rows, [list(map(_summable, row)) if adds_up else [] for row in figures])

    @cached_property
    def _column_parts(self) -> list[tuple[str, ...]]:
        return [self.parts.of_column(at) for at in range(len(self.table.headers))]

    @cached_property
    def _gaps(self) -> list[frozenset[int | None]]:
        return gaps_in(self.table, self._read[1], [meaning.period.year for meaning in self.meanings])

    def _facts(self, titled: tuple[str, ...]) -> Grid:
        """Return the table's facts, where `titled` are the parts that its headings name."""
        return [list(self._row_facts(index, titled)) for index in range(len(self.table.rows))]

    @cached_property
    def _column_names(self) -> list[list[str]]:
        """Each column's headers, less those that name a part."""
        paths = zip(self.table.header_paths, self._column_parts, strict=True)
        return [[header for header in path if name_in(header) not in parts] for path, parts in paths]

    @cached_property
    def _reconciles(self) -> bool:
        """Whether its rows lead up to an adjusted figure, as their sum or their title. Then they are as reported."""
        rows, sums = self.table.rows, self._read[2].sums
        titles = {subject(text) for text in (*self.setting.outline[-1:], *(row.name for row in rows if not row.cells))}
        adjusted = (at for at, row in enumerate(rows) if row.cells and dimensions_in(row.name).basis)
        return any(at in sums or subject(rows[at].name) in titles for at in adjusted)

    def _total_below(self, index: int) -> str:
        """Return the label of the total that a row is a term of: "Europe" above "Total sales" is sales."""
        totals = (total for total, terms in self._read[2].sums.items() if index in terms.terms and not terms.subtracts)
        return next((self.meanings[total].label for total in totals), "")

    def _row_facts(self, index: int, titled: tuple[str, ...]) -> Iterator[Fact | None]:
        label, headings, when, concept = self.meanings[index]
        row, setting, (records, figures, structure) = self.table.rows[index], self.setting, self._read
        if not row.cells:
            return
        record, report = records[index], setting.report
        total = index in structure.sums or is_total(row.name)
        section = (*setting.section, *headings, *record.section)
        across = is_only_period(label)  # periods run down the side, so the columns say what is measured
        kinds: list[str | None] = [FLOW] * len(row.cells) if self._keys.is_statistics else []
        row_parts = self.parts.of_row(index)
        names_no_measure = across or bool(row_parts and name_in(row.name) in row_parts)
        around = (*reversed(headings), self._total_below(index), setting.title) if names_no_measure else ()
        entity = entity_named(record.series.entity) if record.series and record.series.entity else report.entity
        above = [
            text for text in (*setting.outline[-2:], *headings) if not (dimensions_in(text).basis and self._reconciles)
        ]
        for at, (cell, amount) in enumerate(zip(row.cells, figures[index], strict=True)):
            if cell is None or amount is None:
                yield None
                continue
            header, path = self.table.headers[at], self.table.header_paths[at]
            evidence = cell.evidence(setting.source, 0, None, label or None, header or None)
            names_measure = not self.periods[at] and (across or record.series) and header not in COLUMNS["value"]
            measured, series = header if names_measure else "", record.series
            if series and series.entity and not series.indicator:
                series = replace(series, indicator=measured or setting.title or None)
            dimensions = dimensions_under(above, (*path, label, *record.section))
            part = part_of(titled, self._column_parts[at], row_parts)
            named = concept_in(concept, around, self._column_names[at], amount)
            if not kinds and (named or not report.tags.within(evidence.span)):  # else only its tag's period counts
                kinds = self.balances.kinds(index, when, headings, concept)
            period, is_dated, due = self.timing.of_cell(when, at, kinds[at] if kinds else FLOW)
            yield Fact(
                amount,
                measured if across and measured else label,
                section,
                period,
                evidence,
                path,
                is_total=total,
                series=series,
                concept=named.id if named else None,
                entity=entity,
                dimensions=dimensions._replace(part=part) if part else dimensions,
                is_dated=is_dated,
                due=due,
                gaps=self._gaps[at],
            )


class RowMeaning(NamedTuple):
    label: str
    headings: tuple[str, ...]
    period: PeriodWords
    concept: Concept | None


def _summable(amount: Amount | None) -> Amount | None:
    return None if amount is None or amount.unit == PERCENT or "/" in (amount.unit or "") else amount


def _labels(rows: Sequence[Row], structure: Structure, setting: Setting) -> list[str]:
    """A bare "Summa", or a total with no label, is named by what it adds up. Another blank label means "ditto"."""
    labels: list[str] = []
    for index, row in enumerate(rows):
        total = structure.sums.get(index)
        if not row.cells or has_subject(row.name):
            labels.append(row.name)
        elif total or row.name:
            terms = {labels[term] for term in total.terms} if total and not rows[total.terms[-1]].name else set()
            named = structure.totals_heading.get(index) or (terms.pop() if len(terms) == 1 else setting.title)
            labels.append(f"{row.name or 'Total'} {_NUMBERING.sub('', named)}".strip())
        else:
            labels.append(labels[-1] if index and _is_ditto(rows, index) else "")
    return labels


def _is_ditto(rows: Sequence[Row], index: int) -> bool:
    """The last of a run of blank labels may be a total that does not add up, so only those before it count."""
    following = rows[index + 1] if index + 1 < len(rows) else None
    return bool(rows[index - 1].cells and following and following.cells and not has_subject(following.name))
