"""Data frames and records, known by their methods so that none of their libraries need be installed."""

import json
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

from tieout.core.errors import UsageError
from tieout.language.periods import is_only_period
from tieout.read.document import Document
from tieout.read.grid.cells import column_name
from tieout.read.limits import CELLS
from tieout.read.options import Options
from tieout.read.sheets import Sheet, document_of_sheets
from tieout.read.sheets.figures import Figure, day_written
from tieout.read.sheets.records import read_json

_MISSING = ("None", "nan", "NaN", "NaT", "<NA>", "")


def read_frame(frame: Any, source: str, options: Options) -> Document:
    """Read a frame or a series of pandas or polars as a sheet, whose cells are named as in its CSV file."""
    frame = frame.to_frame() if hasattr(type(frame), "to_frame") else frame
    CELLS.check(len(frame) * len(frame.columns), source)
    rows = [frame.columns, *frame.iter_rows()] if hasattr(type(frame), "iter_rows") else _pandas_rows(frame)
    sheet = Sheet("")
    for row, values in enumerate(rows):
        for column, value in enumerate(values):
            if str(value) not in _MISSING:
                sheet.values[row, column], sheet.paths[row, column] = _cell(value), f"{column_name(column)}{row + 1}"
    return document_of_sheets([sheet], source, options)


def _pandas_rows(frame: Any) -> Iterable[Sequence[Any]]:
    """An index is kept unless it only numbers the rows."""
    index = frame.index
    is_count = index.names == [None] and all(
        isinstance(one, Integral) and not is_only_period(str(one)) for one in index
    )
    corner = [] if is_count else index.names
    levels = [frame.columns.get_level_values(level) for level in range(frame.columns.nlevels)]
    for level in levels if list(frame.columns) != list(range(len(frame.columns))) else ():
        yield [*(corner if level is levels[-1] else [None] * len(corner)), *level]
    for label, values in zip(index, frame.itertuples(index=False, name=None), strict=True):
        yield [*([] if is_count else label if index.nlevels > 1 else [label]), *values]


def _cell(value: Any) -> str | Figure:
    if isinstance(value, Decimal):
        return Figure(value)
    if isinstance(value, Real) and not isinstance(value, bool):
        return Figure(Decimal(f"{float(str(value)):.15g}"))  # by its text, which has no more digits than a float32
    if isinstance(value, date):
        return day_written(value)
    return str(value).replace("_", " ")


def read_records(records: Mapping[str, Any] | Sequence[Any], source: str, options: Options) -> Document:
    """Read dictionaries and lists as their JSON is read."""
    try:
        return read_json(json.dumps(records, default=_plain), source, options)
    except (TypeError, ValueError, RecursionError) as error:
        raise UsageError(
            f"{source}: the records cannot be read ({error}); give dictionaries of plain values"
        ) from error


def _plain(value: Any) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, bytes):
        raise TypeError("a value is bytes")
    cell = None if str(value) in _MISSING else _cell(value)
    if isinstance(cell, Figure):
        return int(cell.value) if cell.value.as_tuple().exponent == 0 else float(cell.value)
    return cell
