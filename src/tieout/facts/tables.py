"""A table's cells into facts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from tieout.core.amounts import PERCENT, Amount
from tieout.core.dates import Period
from tieout.core.facts import Fact
from tieout.core.machine import collector_paused
from tieout.facts.footing import Structure, structure_of
from tieout.facts.measuring import Setting, amounts_of
from tieout.facts.periods import column_periods, is_only_period, period_named
from tieout.facts.records import COLUMNS, Keys, Record
from tieout.facts.vocabulary import ROWS
from tieout.language.labels import Labels, has_subject, is_total
from tieout.read.document import Row, Table
from tieout.read.layout.kinds import NOTE_HEADING

_NUMBERING = re.compile(rf"^(?:{NOTE_HEADING.pattern}|\d{{1,2}}[.)]? )", re.IGNORECASE)
_HEADS_PERIOD = re.compile(r"\b(?:ended|ending|as of|as at)\b|^(?:at|fiscal) ", re.IGNORECASE)
_DIGIT = re.compile(r"\d")
_LONGEST_STATEMENT = 500  # rows; a longer table is a list of records, and is not searched for subtotals


@dataclass(frozen=True, slots=True)
class Footing:
    """A printed subtotal, and what the rows that it stands for add up to."""

    total: Fact
    terms: tuple[Fact, ...]
    computed: Amount

    @property
    def holds(self) -> bool:
        return self.total.amount.agrees(self.computed)


class FactTable:
    """A table's facts, which are made when they are first asked for."""

    def __init__(self, table: Table, setting: Setting) -> None:
        # A heading that comes again further down the table is one of its groups, and stands over none of the others.
        groups = [row.name for row in table.rows if not row.cells][1:]
        self.table = table
        self.setting = setting._replace(section=tuple(name for name in setting.section if name not in groups))

    @cached_property
    def periods(self) -> tuple[Period | None, ...]:
        """Each column's."""
        headers, setting = self.table.headers, self.setting
        named = zip(column_periods(headers, setting.caption, setting.convention), headers, strict=True)
        return tuple(period or _period(header, setting) for period, header in named)

    @cached_property
    def grid(self) -> tuple[tuple[Fact | None, ...], ...]:
        """A fact, or None, for each cell of each row."""
        with collector_paused():
            records, figures, structure = self._read
            rows = zip(_labels(self.table.rows, structure, self.setting), records, figures, strict=True)
            return tuple([tuple(self._row_facts(index, *row, structure)) for index, row in enumerate(rows)])

    @property
    def facts(self) -> Iterator[Fact]:
        return (fact for row in self.grid for fact in row if fact)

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
    def _read(self) -> tuple[list[Record], list[list[Amount | None]], Structure]:
        rows, setting = self.table.rows, self.setting
        keys = Keys(self.table, setting.origin)
        records = list(keys.records(rows))
        figures = amounts_of(self.table, keys, records, setting)
        adds_up = not keys.is_statistics and len(rows) <= _LONGEST_STATEMENT
        return records, figures, structure_of(rows, [list(map(_summable, row)) if adds_up else [] for row in figures])

    def _row_facts(
        self, index: int, label: str, record: Record, amounts: list[Amount | None], structure: Structure
    ) -> Iterator[Fact | None]:
        row, setting = self.table.rows[index], self.setting
        if not row.cells:
            return
        total = index in structure.sums or is_total(row.name)
        label, headings = record.label or label, structure.headings[index]
        section = (*setting.section, *headings, *record.section)
        row_period = None if all(self.periods) else _row_period(record.when, row.name, headings, setting)
        across = is_only_period(label)  # periods run down the side, so the columns say what is measured
        for cell, amount, header, period in zip(row.cells, amounts, self.table.headers, self.periods, strict=True):
            if cell is None or amount is None:
                yield None
                continue
            evidence = cell.evidence(setting.source, 0, None, label or None, header or None)
            measured = header if not period and (across or record.series) and header not in COLUMNS["value"] else ""
            series = record.series
            if series and series.entity and not series.indicator:
                series = replace(series, indicator=measured or setting.title or None)
            name = measured if across and measured else label
            yield Fact(amount, name, section, period or row_period, evidence, header, None, total, series)


def _period(text: str, setting: Setting) -> Period | None:
    period = period_named(text, setting.caption, setting.convention) if _DIGIT.search(text) else None
    if not period and setting.year:
        period = Period(setting.year.year - 1) if text in ROWS["opening"] else None
        period = period or (setting.year if text in ROWS["closing"] else None)
    return None if period and text in ROWS["not_actual"] else period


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


def _row_period(when: str, label: str, headings: tuple[str, ...], setting: Setting) -> Period | None:
    """From the row's own cells, or from a heading that is a period: "2023:" over "First quarter"."""
    if own := _period(when or label, setting):
        return own
    dated = (text for text in reversed(headings) if _HEADS_PERIOD.search(text) or is_only_period(text.rstrip(":")))
    heading = next(dated, None)
    return _period(f"{heading} {label}", setting) if heading else None
