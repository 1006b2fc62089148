"""Tables with a record on each row, where columns of words say what the figures beside them are."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from functools import lru_cache
from typing import NamedTuple

from tieout.core.dates import parse_date
from tieout.core.facts import Series
from tieout.core.knowledge import load_toml
from tieout.core.units import CURRENCIES, UNSAID, Measure, is_amount, main_currency, measure_in_label
from tieout.language.labels import Labels, is_total
from tieout.language.periods import is_only_period
from tieout.read.document import Document, Passage, Row, Table

COLUMNS: dict[str, Labels] = {
    role: Labels(headers) for role, headers in load_toml("tieout.facts", "records.toml")["columns"].items()
}
_LABEL = -1  # the labels' column
_HEADINGS = ("owner", "indicator", "place", "detail")
_DAY_ZERO = date(1899, 12, 30)
_SERIAL_DAY = re.compile("[3-5][0-9]{4}")
_YEAR_AS_NUMBER = re.compile(r"(1(?=.?9)|2(?=.?0))[,.'\s]?(\d{3})(?:[.,]0+)?")  # "2024.0", "2,024"
_PARTS_OF_YEAR = {"month": re.compile(r"0?[1-9]|1[0-2]|[^\W\d]{3,9}\.?"), "quarter": re.compile(r"[QK]?[1-4]")}
_SAMPLE = 300  # rows
_AFTER_YEAR = re.compile(r".*\b20\d\d +(\S{1,12})")  # "2019 €m"
_NOTE = re.compile(r"([^:]{4,24}):\s+(.{2,120})")


class Record(NamedTuple):
    """What a row's columns of words say."""

    label: str = ""
    section: tuple[str, ...] = ()
    when: str = ""
    measure: Measure = Measure()
    series: Series | None = None
    currency: str | None = None  # where a column gives it


_NOTHING = Record()


class Keys:
    """The roles of a table's columns. Those that have one hold no facts. Tables on pages have none."""

    def __init__(self, table: Table, origin: Series | None) -> None:
        self._origin = origin
        self.roles: dict[int, str] = {}
        rows = [row for row in table.rows[:_SAMPLE] if row.cells]
        rows = rows[:-1] if len(rows) > 2 and is_total(rows[-1].name) else rows  # which may have added up the years
        if not table.lines[0].cells[0].words:
            for at, header in [(_LABEL, table.stub), *enumerate(table.headers)]:
                if at != _LABEL and is_only_period(header) and any(is_amount(_cell(row, at)) for row in rows):
                    continue
                if role := _role(header, [text for row in rows if (text := _cell(row, at))]):
                    self.roles[at] = role
        named = set(self.roles.values())
        self.is_statistics = {"place", "indicator"} <= named or {"place", "period"} <= named

    def records(self, rows: Sequence[Row]) -> Iterator[Record]:
        """A group that is named left of the labels holds until the next is named."""
        groups: dict[int, str] = {}
        says_nothing = not (self._origin or self.roles.keys() - {_LABEL})
        for row in rows:
            if says_nothing or not row.cells:
                yield _NOTHING
                continue
            edge = row.label.columns[0] if row.label else 0
            outer = {at: cell.text for at, cell in enumerate(row.cells) if cell and cell.columns[0] < edge}
            groups = groups | outer if edge and not is_total(row.name) else {}
            yield self._record(row, groups)

    def _record(self, row: Row, groups: dict[int, str]) -> Record:
        said: dict[str, tuple[str, ...]] = {}
        first: dict[str, str] = {}
        for at, role in self.roles.items():
            if text := _cell(row, at) or groups.get(at):
                said[role] = (*said.get(role, ()), text)
                first.setdefault(role, text)
        label = first.get("place" if self.is_statistics else "indicator", "")
        section = [text for role in _HEADINGS if role in said for text in said[role] if text != (label or row.name)]
        measure = _measure(said.get("unit", ()), first.get("indicator", ""))
        currency = _measure(said["unit"], "").unit if "unit" in said else None
        series, currency = self._series(first), currency if currency in CURRENCIES else None
        return Record(label, tuple(section), _when(said), measure, series, currency)

    def _series(self, said: dict[str, str]) -> Series | None:
        if not (self.is_statistics or self._origin or "source" in said):
            return None
        origin = self._origin or Series()
        as_of = parse_date(said["as_of"]) if "as_of" in said else origin.as_of
        entity = said.get("place") or said.get("owner")
        return Series(said.get("indicator"), entity, said.get("code"), said.get("source", origin.source), as_of)


def holds_series(table: Table, origin: Series | None) -> bool:
    """Return whether a table's rows are statistics of named places or owners."""
    keys = Keys(table, origin)
    return keys.is_statistics or any(record.series and record.series.entity for record in keys.records(table.rows))


def _cell(row: Row, at: int) -> str:
    cell = row.label if at == _LABEL else row.cells[at]
    return cell.text if cell else ""


def _dated(text: str) -> str:
    """A date that lost its format is a count of days, as spreadsheets keep it. A year may have got a number's."""
    if year := _YEAR_AS_NUMBER.fullmatch(text):
        return year[1] + year[2]
    return str(_DAY_ZERO + timedelta(int(text))) if _SERIAL_DAY.fullmatch(text) else text


def _when(said: dict[str, tuple[str, ...]]) -> str:
    """A year may have its quarter or month in a column of their own, by name or by number."""
    when = " ".join(map(_dated, said.get("period", ())))
    if month := said.get("month"):
        return f"{when}-M{month[0]:0>2}" if month[0].isdecimal() else f"{month[0]} {when}"
    return f"{when} Q{said['quarter'][0][-1]}" if "quarter" in said else when


def _role(header: str, texts: Sequence[str]) -> str | None:
    role = next((role for role, headers in COLUMNS.items() if header in headers), None)
    if role in _PARTS_OF_YEAR:
        if texts and all(_PARTS_OF_YEAR[role].fullmatch(text) for text in texts if not is_total(text)):
            return role
        role = "period"
    figures = sum(is_amount(text) for text in texts)
    if texts and role == "period" and not any(is_amount(text) and not is_only_period(_dated(text)) for text in texts):
        return role
    if role in ("identifier", "code") or (role and role not in ("period", "value") and 2 * figures < len(texts)):
        return role
    if len(texts) > 1 and all(map(is_only_period, texts)) and not is_only_period(header):
        return "identifier" if header else "period"  # such as the years in which loans mature
    is_words = texts and not figures and all(any(map(str.isalpha, text)) and len(text) > 3 for text in texts)
    return "detail" if is_words and not re.search(r"\d", texts[0]) else None


@lru_cache(maxsize=1024)
def _measure(units: tuple[str, ...], indicator: str) -> Measure:
    """From columns of units, such as "EUR" beside "Millions", or else from the indicator's name."""
    stated = [*(measure_named(f"({unit})") for unit in units), measure_named(indicator)]
    scale = max((measure.scale for measure in stated if measure.scale), default=None)
    return Measure(next((measure.unit for measure in stated if measure.unit), None), scale)


@lru_cache(maxsize=4096)
def measure_named(name: str) -> Measure:
    """Statistics hedge their currencies with other words: "GDP (constant 2015 US$)"."""
    stated = measure_in_label(name)
    if stated == UNSAID and (dated := _AFTER_YEAR.fullmatch(name)):
        stated = measure_in_label(f"({dated[1]})")
    if stated.unit or "(" not in name:
        return stated
    return Measure(main_currency(" ".join(re.findall(r"\([^()\d]*(?:\d{4}[^()\d]*)?\)", name))), stated.scale)


def origin_of(document: Document) -> Series | None:
    """The publisher and the date that a download gives above or below its table."""
    origin = Series()
    for block in () if document.page_count else (*document.blocks[:8], *document.blocks[-4:]):
        if not isinstance(block, Passage):
            continue
        cells, note = block.lines[0].cells, _NOTE.fullmatch(block.text)
        key, value = (cells[0].text, cells[1].text) if len(cells) == 2 else note.groups() if note else ("", "")
        if key in COLUMNS["source"]:
            origin = replace(origin, source=origin.source or value)
        elif key in COLUMNS["as_of"]:
            origin = replace(origin, as_of=origin.as_of or parse_date(value, document.convention))
    return None if origin == Series() else origin
