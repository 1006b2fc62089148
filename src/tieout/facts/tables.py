"""A table's cells into facts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from tieout.core.amounts import PERCENT, Amount
from tieout.core.dates import Period, parse_period
from tieout.core.facts import Fact
from tieout.core.numbers import Convention
from tieout.core.units import Measure, measure_in_label, parse_cell
from tieout.facts.footing import Structure, structure_of
from tieout.facts.labels import is_total, subject
from tieout.facts.vocabulary import ROWS
from tieout.read.document import Row, Table, Text
from tieout.read.layout.kinds import is_period


class Setting(NamedTuple):
    """What the text around a table or paragraph says about it."""

    source: str
    convention: Convention
    section: tuple[str, ...]
    measure: Measure
    caption: str = ""
    year: Period | None = None  # the report's own period


@dataclass(frozen=True, slots=True)
class Footing:
    """A printed subtotal, and what the rows that it stands for add up to."""

    total: Fact
    terms: tuple[Fact, ...]
    computed: Amount

    @property
    def holds(self) -> bool:
        return self.total.amount.agrees(self.computed)


@dataclass(frozen=True, slots=True)
class FactTable:
    """`grid` has a fact, or None, for each cell of each of the table's rows."""

    table: Table
    setting: Setting
    periods: tuple[Period | None, ...]
    grid: tuple[tuple[Fact | None, ...], ...]
    footings: tuple[Footing, ...]

    @property
    def facts(self) -> Iterator[Fact]:
        return (fact for row in self.grid for fact in row if fact)


def read_table(table: Table, setting: Setting) -> FactTable:
    periods = tuple(_period(header, setting) for header in table.headers)
    columns = [measure_in_label(header).within(setting.measure) for header in table.headers]
    figures = list(_figures(table.rows, columns, setting))
    structure = structure_of(table.rows, [[_summable(amount) for amount in row] for row in figures])
    grid = tuple(
        tuple(_row_facts(index, row, figures[index], table, periods, structure, setting))
        for index, row in enumerate(table.rows)
    )
    footings = tuple(
        Footing(fact, tuple(filter(None, terms)), total.of([term and term.amount for term in terms]))
        for index, total in structure.sums.items()
        for column, fact in enumerate(grid[index])
        if fact and _summable(fact.amount) and any(terms := [grid[term][column] for term in total.terms])
    )
    return FactTable(table, setting, periods, grid, footings)


def _period(text: str, setting: Setting) -> Period | None:
    if text in ROWS["not_actual"]:
        return None
    period = parse_period(text, setting.caption)
    if not period and setting.year and text in ROWS["opening"]:
        return Period(setting.year.year - 1)
    return period or (setting.year if text in ROWS["closing"] else None)


def _summable(amount: Amount | None) -> Amount | None:
    return None if amount is None or amount.unit == PERCENT or "/" in (amount.unit or "") else amount


def _figures(rows: Sequence[Row], columns: list[Measure], setting: Setting) -> Iterator[list[Amount | None]]:
    heading = Measure()
    for row in rows:
        stated = _row_measure(row.name, setting)
        if not row.cells:
            heading = stated if len(row.name) < 90 and "except" not in row.name.lower() else Measure()
        yield [
            _amount(cell, stated.within(heading.within(column)) if column.unit != PERCENT else column, setting)
            for cell, column in zip(row.cells, columns, strict=False)
        ]


def _row_measure(label: str, setting: Setting) -> Measure:
    stated = measure_in_label(label)
    if stated.unit:
        return stated
    if label in ROWS["shares"]:
        return Measure("shares", stated.scale or setting.measure.scale)
    return Measure(PERCENT, 1) if label in ROWS["ratio"] else Measure("items", 1) if label in ROWS["count"] else stated


def _amount(cell: Text | None, context: Measure, setting: Setting) -> Amount | None:
    parsed = parse_cell(cell.text, setting.convention) if cell else None
    if not cell or not parsed or (is_period(cell.text) and setting.convention.spaces is False and context.scale != 1):
        return None
    unit, scale = parsed[1].within(context)
    return Amount.printed(parsed[0], unit, scale or 1)


def _row_facts(
    index: int,
    row: Row,
    amounts: list[Amount | None],
    table: Table,
    periods: tuple[Period | None, ...],
    structure: Structure,
    setting: Setting,
) -> Iterator[Fact | None]:
    if not row.cells:
        return
    total = index in structure.sums or is_total(row.name)
    label = row.name
    if total and not subject(label):  # a bare "Summa", or no label at all, is named by what it adds up
        named = structure.totals_heading.get(index) or next(iter(setting.section[-1:]), "")
        label = f"{label or 'Total'} {named}".strip()
    section = (*setting.section, *structure.headings[index])
    row_period = None if all(periods) else _period(row.name, setting)
    for cell, amount, header, period in zip(row.cells, amounts, table.headers, periods, strict=True):
        if cell is None or amount is None:
            yield None
            continue
        evidence = replace(cell.evidence(setting.source), row=label or None, column=header or None)
        yield Fact(amount, label, section, period or row_period, evidence, header, is_total=total)
