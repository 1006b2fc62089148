"""Tables as statistical agencies export them: SDMX-CSV 1 and 2 with or without labels, and Eurostat's TSV."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from tieout.read.limits import OBSERVATIONS
from tieout.read.sheets.figures import Figure
from tieout.read.sheets.observations import DATA, Code, Observation, key_of, role_of, sheet_of
from tieout.read.sheets.sheet import Sheet

TOP = 8  # rows, among which the headers are
_BY_TIME = re.compile(r"(?P<keys>\w[\w, ]{,500})\\ ?(?P<across>time(?:[_ ]period)?|geo)", re.IGNORECASE)
_FLAGGED = re.compile(r"\s*(?P<number>-?\d*\.?\d+(?:[eE][-+]?\d\d?)?)\s*(?P<flags>[a-z]{0,4})(?:@\w)?\s*")
_MISSING = re.compile(r"\s*(?::.{0,6}|NaN|#N/A|)\s*")
_CODE_AND_LABEL = re.compile(r"([\w.@$-]+): ?(.+)", re.DOTALL)
_GROUPED = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


class _Column(NamedTuple):
    key: str
    at: int
    label_at: int | None = None  # of the column beside it, which has the labels of its codes
    has_both: bool = False  # whether its own cells are a code and a label: "SE: Sweden"


def heads_observations(row: Sequence[str]) -> bool:
    """Return whether these are the headers of an agency's export."""
    keys = {_key(header) for header in row}
    roles = set(map(role_of, keys))
    is_long = {"value", "time"} <= roles and not keys.isdisjoint(DATA["codes"]["telling"])
    return is_long or any(_BY_TIME.fullmatch(header.strip()) for header in row)


def as_observations(sheet: Sheet) -> Sheet | None:
    """Return an agency's export as a plain table, or None if the sheet is none."""
    rows = _rows(sheet)
    for _, cells in islice(rows, TOP):
        if heads_observations(headers := _texts(cells)):
            read = _across if any("\\" in header for header in headers) else _down
            found = list(islice(read(headers, rows, sheet), OBSERVATIONS.most + 1))
            OBSERVATIONS.check(len(found), "a table")
            return replace(sheet_of(found), uncalculated=sheet.uncalculated) if found else None
    return None


_Cells = dict[int, str | Figure]
_Rows = Iterator[tuple[int, _Cells]]


def _rows(sheet: Sheet) -> _Rows:
    """Yield each row's number and cells. A file stores them row by row."""
    number, cells = 0, _Cells()
    for (row, column), value in sheet.values.items():
        if row != number and cells:
            yield number, cells
            cells = {}
        number, cells[column] = row, value
    yield number, cells


def _texts(cells: _Cells) -> list[str]:
    return [_text(cells.get(at, "")) for at in range(max(cells, default=-1) + 1)]


def _text(value: str | Figure) -> str:
    return value.strip() if isinstance(value, str) else str(value.value)


def _key(header: str) -> str:
    return key_of(re.split(r":|\[|\.label$", header)[0])


def _down(headers: list[str], rows: _Rows, sheet: Sheet) -> Iterator[Observation]:
    """Yield one observation for each row. Columns after the value are attributes, and most of those are remarks."""
    columns = _columns(headers)
    value = next(column for column in columns if role_of(column.key) == "value")
    is_last = all(role_of(column.key) != "time" for column in columns if column.at > value.at)
    columns = [c for c in columns if c is not value and (role_of(c.key) or c.at < value.at or not is_last)]
    rest = list(rows)
    has_comma = any("," in text for _, cells in rest if isinstance(text := cells.get(value.at), str))
    for row, cells in rest:
        codes = {c.key: _code(_text(cells.get(c.at, "")), _label(cells, c), c.has_both) for c in columns}
        figure, _ = _figure(cells.get(value.at, ""), has_comma)
        if figure and codes.get("ACTION", Code()).id != "D":  # a row that deletes an earlier figure
            yield Observation(codes, figure, sheet.address((row, value.at)))


def _columns(headers: list[str]) -> list[_Column]:
    """Return the columns of codes. In an export with labels each is followed by one with its labels."""

    def is_code(header: str) -> bool:
        return header.isupper() or (header.islower() and " " not in header) or header.endswith((" Code", " Codes"))

    labels = {
        at
        for at in range(1, len(headers))
        if is_code(headers[at - 1]) and not is_code(headers[at]) and role_of(_key(headers[at])) != "value"
        if ":" not in headers[at]
    }
    labels = labels if len(labels) > 1 else set()
    has_both = any(_CODE_AND_LABEL.fullmatch(header) or header.upper() == "DATAFLOW" for header in headers)
    return [
        _Column(_key(header), at, at + 1 if at + 1 in labels else None, has_both)
        for at, header in enumerate(headers)
        if header and at not in labels
    ]


def _label(cells: _Cells, column: _Column) -> str:
    return "" if column.label_at is None else _text(cells.get(column.label_at, ""))


@lru_cache(maxsize=4096)
def _code(text: str, label: str = "", has_both: bool = False) -> Code:
    both = _CODE_AND_LABEL.fullmatch(text) if has_both else None
    return Code(*both.groups()) if both else Code(text, label)


def _across(headers: list[str], rows: _Rows, sheet: Sheet) -> Iterator[Observation]:
    """Yield the observations of Eurostat's layout. Its first column may have been cut at the commas."""
    corner, found = next((at, found) for at, one in enumerate(headers) if (found := _BY_TIME.fullmatch(one)))
    first = corner if "," in found["keys"] else 0
    keys, across = [key_of(key) for key in (*headers[first:corner], *found["keys"].split(","))], key_of(found["across"])
    for row, cells in rows:
        ids = ",".join(_text(cells.get(at, "")) for at in range(first, corner + 1)).split(",")
        codes = dict(zip(keys, map(_code, ids), strict=False))
        for at in (at for at in cells if at < len(headers) and not first <= at <= corner):
            figure, flags = _figure(cells[at], has_comma=False)
            if figure:
                own = {across: _code(headers[at]), "OBS_FLAG": _code(flags)}
                yield Observation(codes | own, figure, sheet.address((row, at)))


def _figure(value: str | Figure, has_comma: bool) -> tuple[str | Figure, str]:
    """Return a value and its flags. Agencies write a decimal point; a file with commas was saved again elsewhere."""
    if isinstance(value, Figure):
        return value, ""
    if (found := _FLAGGED.fullmatch(value)) and not (has_comma and _GROUPED.fullmatch(found["number"])):
        return Figure(Decimal(found["number"])), found["flags"]
    text, *flags = re.split(r"(?<=\d) (?=[a-z]{1,4}$)", value.strip())
    return "" if _MISSING.fullmatch(value) else text, "".join(flags)
