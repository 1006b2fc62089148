"""A table's cells into amounts, each in the unit and scale that its row, heading, column and caption give it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tieout.core.amounts import PERCENT, Amount
from tieout.core.dates import Period
from tieout.core.facts import Series
from tieout.core.numbers import Convention
from tieout.core.units import UNSAID, Measure, find_currencies, measure_declared, parse_cell
from tieout.facts.contents import page_columns
from tieout.facts.records import Keys, Record, measure_named
from tieout.facts.vocabulary import ROWS
from tieout.read.document import Row, Table, Text
from tieout.read.layout.kinds import is_period

_PER_SOMETHING = re.compile(r"^[^\d(]+ per (?!cent|annum|balans|boksl|books?|den |the )[a-z]{3}[^\d]*$", re.IGNORECASE)
_BARE_SIGN = re.compile(r"(?:.*\d )?\(?[$€£¥]\)?")
_PER_SHARE = re.compile(r"^[^\d(]+ per \w+ (?:common |ordinary )?share\b", re.IGNORECASE)  # a name may stand between


class Setting(NamedTuple):
    """What the text around a table or paragraph says about it."""

    source: str
    convention: Convention
    section: tuple[str, ...]
    measure: Measure
    caption: str = ""
    year: Period | None = None  # the report's own period
    title: str = ""  # what names a bare total: the last heading that is not the header of a table's labels
    origin: Series | None = None


def amounts_of(table: Table, keys: Keys, records: list[Record], setting: Setting) -> list[list[Amount | None]]:
    wider = Measure(None, setting.measure.scale) if keys.is_statistics else setting.measure
    no_figures = {*keys.roles, *page_columns(table, setting.title, setting.caption)}
    headers = enumerate(table.headers)
    columns = [None if at in no_figures else _column_measure(text, setting).within(wider) for at, text in headers]
    return list(_with_percentages(table.rows, _in_context(table.rows, records, columns, setting), setting.convention))


def _in_context(
    rows: Sequence[Row], records: list[Record], columns: list[Measure | None], setting: Setting
) -> Iterator[list[Amount | None]]:
    heading = UNSAID
    known: dict[tuple[Measure, Measure], list[Measure | None]] = {}  # few rows differ in what they say
    for row, record in zip(rows, records, strict=True):
        stated = _measure(row.name, setting) if record.measure == UNSAID else record.measure
        if not row.cells:  # "Earnings per share:" speaks for its rows; "Shares outstanding: 576,575" does not
            heading = UNSAID if len(row.name) > 90 or re.search(r"(?i)\d|except", row.name) else stated
        if (stated, heading) not in known:
            known[stated, heading] = [
                stated.within(heading.within(column)) if column and column.unit != PERCENT else column
                for column in columns
            ]
        contexts = zip(row.cells, known[stated, heading], strict=False)
        yield [_amount(cell, context, setting) if cell and context else None for cell, context in contexts]


def _with_percentages(
    rows: Sequence[Row], figures: Iterable[list[Amount | None]], convention: Convention
) -> Iterator[list[Amount | None]]:
    """Under a heading such as "Percent of sales", only the first row may print the sign."""
    announced, signed = False, list[int]()
    for row, amounts in zip(rows, figures, strict=True):
        if not row.cells:
            announced, signed = row.name in ROWS["percentages"], []
        elif announced:
            announced, signed = False, [at for at, amount in enumerate(amounts) if amount and amount.unit == PERCENT]
        elif signed and any(find_currencies(" ".join(cell.text for cell in row.cells if cell))):
            signed = []
        elif signed:
            for at in signed:
                if (cell := row.cells[at]) and (parsed := parse_cell(cell.text, convention)) and parsed[1] == UNSAID:
                    amounts[at] = Amount.printed(parsed[0], PERCENT)
        yield amounts


def _column_measure(header: str, setting: Setting) -> Measure:
    """A bare "$" means whole dollars, unless the table's own caption gives a scale."""
    stated = _measure(header, setting)
    if stated.scale == 1 and _BARE_SIGN.fullmatch(header):
        return Measure(stated.unit, measure_declared(setting.caption).scale or 1)
    return stated


def _measure(label: str, setting: Setting) -> Measure:
    stated = measure_named(label)
    if stated.unit == "/share" and label in ROWS["shares_used"]:
        return Measure("shares", setting.measure.scale)
    if stated.unit:
        return stated
    if " per " in label.lower() and _PER_SOMETHING.search(label):
        return Measure(None, stated.scale or 1)
    if _PER_SHARE.search(label):
        return Measure("/share", 1)
    if label in ROWS["shares"]:
        return Measure("shares", stated.scale or setting.measure.scale)
    return Measure(PERCENT, 1) if label in ROWS["ratio"] else Measure("items", 1) if label in ROWS["count"] else stated


def _amount(cell: Text, context: Measure, setting: Setting) -> Amount | None:
    parsed = parse_cell(cell.text, setting.convention)
    if not parsed or (cell.words and not setting.convention.spaces and context.scale != 1 and is_period(cell.text)):
        return None
    unit, scale = context if parsed[1] is UNSAID else parsed[1].within(context)
    return Amount.printed(parsed[0], unit, scale or 1)
