"""A table's cells into amounts, each in the unit and scale that its row, heading, column and caption give it."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import replace
from decimal import Decimal

from tieout.core.amounts import PERCENT, Amount
from tieout.core.currencies import may_mean
from tieout.core.numbers import MINUS, Convention
from tieout.core.units import (
    CURRENCIES,
    UNSAID,
    Measure,
    find_currencies,
    hundredths_in,
    measure_declared,
    parse_cell,
    share_scale_declared,
)
from tieout.facts.contents import page_columns
from tieout.facts.quantities import Quantities
from tieout.facts.records import Keys, Record, measure_named
from tieout.facts.setting import Setting
from tieout.facts.shares import prints_currency, with_unsigned_shares
from tieout.facts.vocabulary import ROWS
from tieout.read.document import Row, Table, Text
from tieout.read.layout.kinds import is_period

_PER_SOMETHING = re.compile(r"^[^\d(]+ per (?!cent|annum|balans|boksl|books?|den |the )[a-z]{3}[^\d]*$", re.IGNORECASE)
_MOST_SHARES = 10**11  # more than any company has issued, so a count that large is not in the table's scale
_MOST_IN_A_SCALE = 10**7
_CENTS = Decimal("0.01")
_OF_EACH_SHARE = re.compile(r"(?i)(?:per |/)(?:\w+ )?(?:share|aktie)|\b[ed]ps\b")
_UNDER_PER_SHARE = re.compile(
    r"(?i)basic|dilut|per |\b[ed]ps\b|dividend|interim|final|special|continu|adjust|underl|total"
)
_NAMES_UNIT = re.compile(r"[a-z]{2}|\d[pc¢]")
_BARE_SIGN = re.compile(r"(?:.*\d )?\(?(?:[$€£¥]|Dollars)\)?")
_PER_SHARE = re.compile(r"^[^\d(]+ per \w+ (?:common |ordinary )?share\b", re.IGNORECASE)  # a name may stand between


def amounts_of(table: Table, keys: Keys, records: list[Record], setting: Setting) -> list[list[Amount | None]]:
    wider = Measure(None, setting.measure.scale) if keys.is_statistics else setting.measure
    no_figures = {*keys.roles, *page_columns(table, setting.title, setting.caption)}
    headers = enumerate(table.headers)
    columns = [None if at in no_figures else _column_measure(text, setting).within(wider) for at, text in headers]
    for at, column in enumerate(columns):  # a header such as "% of sales" may stand over the amounts too
        if column and column.unit == PERCENT and prints_currency(table, at):
            columns[at] = wider
    converted = {at for at, header in enumerate(table.headers) if measure_named(header).unit in CURRENCIES}
    figures = _in_context(table.rows, records, columns, converted, setting)
    if "period" in keys.roles.values() and table.lines[0].cells[0].cell:
        figures = _without_dashes(table.rows, figures)
    figures = _with_shares(table, _with_percentages(table.rows, figures, setting.convention), setting)
    return with_unsigned_shares(table, _with_hundredths(table, figures, setting))


def _without_dashes(rows: Sequence[Row], figures: Iterable[list[Amount | None]]) -> Iterator[list[Amount | None]]:
    """In accounts a dash is nil. In a file of dated records it is as often a figure that is missing."""
    for row, amounts in zip(rows, figures, strict=True):
        yield [None if cell and cell.text in MINUS else one for cell, one in zip(row.cells, amounts, strict=True)]


def _with_hundredths(
    table: Table, figures: Iterable[list[Amount | None]], setting: Setting
) -> Iterator[list[Amount | None]]:
    """Turn pence and cents into their currency, where a row, its heading or a column says that it is in them."""
    columns, heading, each = (
        [hundredths_in(header) or hundredths_in(table.stub) for header in table.headers],
        None,
        False,
    )
    for row, amounts in zip(table.rows, figures, strict=True):
        own = hundredths_in(row.name)
        if not row.cells:
            heading, each = own, bool(_OF_EACH_SHARE.search(row.name))
        elif heading and not _UNDER_PER_SHARE.search(row.name):
            heading = None
        applies = own or ((heading or any(columns)) and not _names_other_unit(row.name))
        for at, cell in enumerate(row.cells if applies else ()):
            minor, parsed = own or heading or columns[at], cell and parse_cell(cell.text, setting.convention)
            if minor and amounts[at] and parsed and parsed[1] == UNSAID:
                is_each = (heading and each) or _OF_EACH_SHARE.search(f"{row.name} {table.headers[at]}")
                unit = (minor.unit or setting.measure.unit or "") + ("/share" if is_each else "")
                amounts[at] = Amount.printed(parsed[0].scaleb(-2), unit or None)
        yield amounts


def _names_other_unit(label: str) -> bool:
    """Return whether a row in a column of pence is in something else, as "Profit (£m)" and "Shares (million)" are."""
    unit, scale = measure_named(label)
    return (scale or 1) > 1 or not (unit or "/").startswith("/") or label in ROWS["shares"]


def _with_shares(
    table: Table, figures: Iterable[list[Amount | None]], setting: Setting
) -> Iterator[list[Amount | None]]:
    """Take the table's scale and currency from what is no money, and give counts of shares their own scale."""
    quantities, rows = Quantities(table, setting), list(figures)
    for index, (row, amounts) in enumerate(zip(table.rows, rows, strict=True) if quantities.applies else ()):
        for at, (cell, amount) in enumerate(zip(row.cells, amounts, strict=True)):
            if cell and amount and amount.unit != PERCENT and not _NAMES_UNIT.search(cell.text):
                amounts[at] = _as_kind(amount, quantities.kind(index, at, cell.text), setting)
    largest = max((abs(a.value) for row in rows for a in row if a and a.unit == "shares"), default=0)
    scale = next((a.scale for row in rows for a in row if a and a.unit == "shares"), 1)
    if scale > 1 and largest > min(_MOST_SHARES, _MOST_IN_A_SCALE * scale) and not setting.share_scale:
        rows = [[_rescaled(a, 1, a.unit) if a and a.unit == "shares" else a for a in row] for row in rows]
    return iter(rows)


def _as_kind(amount: Amount, kind: str | None, setting: Setting) -> Amount:
    unit, scale = setting.measure.unit, setting.measure.scale or 1
    if kind == "shares":
        return _rescaled(amount, amount.scale if amount.scale not in (1, scale) else setting.share_scale or scale, kind)
    if not kind and (amount.unit or "").endswith("/share") and amount.slack > _CENTS and abs(amount.value) >= 100:
        return _rescaled(amount, scale, unit)  # the earnings in a table of earnings per share
    if amount.scale == 1 or not kind or amount.unit not in CURRENCIES:
        return amount
    return _rescaled(amount, 1, f"{amount.unit}/share" if kind == "per share" else None)


def _rescaled(amount: Amount, scale: int, unit: str | None) -> Amount:
    return Amount(amount.value / amount.scale * scale, unit, scale, amount.slack / amount.scale * scale)


def _in_context(
    rows: Sequence[Row], records: list[Record], columns: list[Measure | None], converted: Set[int], setting: Setting
) -> Iterator[list[Amount | None]]:
    heading = UNSAID
    known: dict[object, list[Measure | None]] = {}  # few rows differ in what they say
    for row, record in zip(rows, records, strict=True):
        stated = _measure(row.name, setting) if record.measure == UNSAID else record.measure
        if not row.cells:  # "Earnings per share:" speaks for its rows; "Shares outstanding: 576,575" does not
            heading = UNSAID if len(row.name) > 90 or re.search(r"(?i)\d|except", row.name) else stated
        elif stated.unit == heading.unit == "shares":
            stated = heading  # it may give their scale
        currency = record.currency
        if (key := (stated, heading, currency)) not in known:
            known[key] = [
                column
                if not column or column.unit == PERCENT or (currency and at in converted)
                else stated.within(heading.within(column))
                for at, column in enumerate(columns)
            ]
        contexts = zip(row.cells, known[key], strict=False)
        amounts = [_amount(cell, context, setting) if cell and context else None for cell, context in contexts]
        yield _in_currency(amounts, currency, converted) if currency else amounts


def _in_currency(amounts: list[Amount | None], currency: str, converted: Set[int]) -> list[Amount | None]:
    """Give a record's amounts the currency of its column, unless some have it: then the others are conversions."""
    money = [at for at, one in enumerate(amounts) if one and one.unit in CURRENCIES and at not in converted]
    if any(one and one.unit == currency for one in amounts):
        return amounts
    return [replace(one, unit=currency) if one and at in money else one for at, one in enumerate(amounts)]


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
        return Measure(stated.unit, measure_declared(" ".join((*setting.intro, setting.caption))).scale or 1)
    return stated


def _measure(label: str, setting: Setting) -> Measure:
    stated = measure_named(label)
    if of_shares := share_scale_declared(label) if "hares" in label and "except" not in label else None:
        return measure_declared(label) if measure_declared(label).scale else Measure("shares", of_shares)
    if stated.unit == "/share" and label in ROWS["shares_used"]:
        return Measure("shares", setting.share_scale or setting.measure.scale)
    if stated.unit:
        return stated
    if " per " in label.lower() and _PER_SOMETHING.search(label) and label not in ROWS["breakdown"]:
        return Measure(None, stated.scale or 1)
    if _PER_SHARE.search(label):
        return Measure("/share", 1)
    if label in ROWS["shares"]:
        return Measure("shares", stated.scale or setting.share_scale or setting.measure.scale)
    if label in ROWS["ratio"]:
        return Measure(PERCENT, 1)
    return Measure("items", stated.scale or 1) if label in ROWS["count"] else stated


def _amount(cell: Text, context: Measure, setting: Setting) -> Amount | None:
    parsed = parse_cell(cell.text, setting.convention)
    if not parsed or (cell.words and not setting.convention.spaces and context.scale != 1 and is_period(cell.text)):
        return None
    unit, scale = context if parsed[1] is UNSAID else parsed[1].within(context)
    if unit != context.unit and context.unit and may_mean(cell.text, context.unit.partition("/")[0]):
        unit = context.unit  # "$" in a table of Canadian dollars
    return Amount.printed(parsed[0], unit, scale or 1)
