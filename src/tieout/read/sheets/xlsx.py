"""Excel workbooks since 2007."""

import io
import posixpath
import re
import warnings
from collections.abc import Iterator
from datetime import date, time, timedelta

from openpyxl import load_workbook
from openpyxl.utils.cell import coordinate_to_tuple

from tieout.read.archives import Archive
from tieout.read.limits import CELLS
from tieout.read.sheets import Place, Sheet
from tieout.read.sheets.figures import Figure, day_written

# openpyxl tells neither of these while it streams a sheet.
_MERGED = re.compile(rb'mergeCell ref="([A-Z]+\d+):([A-Z]+\d+)"')
_UNCALCULATED = re.compile(
    rb'<c r="([A-Z]+\d+)"(?![^>]*t="str")[^>]*><f(?:[^>]*/>|[^>]*>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)
_PLACEHOLDER = re.compile(rb'<c r="([A-Z]+\d+)"[^>]*><f[^>]*>[^<]*</f><v>0</v></c>')
_FORMULA = re.compile(rb"<f[ >]")


def xlsx_sheets(data: bytes, archive: Archive) -> Iterator[Sheet]:
    parts = {name: archive.read(name) for name in archive.names if name.endswith((".xml", ".rels"))}
    if any(b"<!ENTITY" in part[:65_536].replace(b"\0", b"") for part in parts.values()):
        raise archive.entities()
    CELLS.check(sum(part.count(b"</c>") for part in parts.values()), archive.source)
    targets = {link.get("Id"): link.get("Target", "") for link in archive.xml("xl/_rels/workbook.xml.rels")}
    index = archive.xml("xl/workbook.xml")
    paths = {one.get("name"): posixpath.join("/xl", targets.get(one.get("id"), "")) for one in index.iter("sheet")}
    to_calculate = any(setting.get("fullCalcOnLoad") in ("1", "true") for setting in index.iter("calcPr"))
    with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which hold no figures
        for worksheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False).worksheets:
            xml = parts.get(paths[worksheet.title][1:], b"")
            sheet = Sheet(worksheet.title, hidden=worksheet.sheet_state != "visible")
            sheet.merged = {_place(first): _place(last, beyond=1) for first, last in _MERGED.findall(xml)}
            sheet.uncalculated = [_place(name) for name in _uncalculated(xml, to_calculate)]
            worksheet.reset_dimensions()  # some programs state them wrongly
            for cell in (cell for row in worksheet.iter_rows() for cell in row if cell.value is not None):
                sheet.values[(cell.row or 1) - 1, (cell.column or 1) - 1] = _value(cell.value, cell.number_format or "")
            for place in sheet.uncalculated:
                sheet.values.pop(place, None)
            yield sheet


def _uncalculated(xml: bytes, to_calculate: bool) -> list[bytes]:
    """Libraries that write formulas leave their values out, or make every one 0 and ask for a calculation."""
    zeros = _PLACEHOLDER.findall(xml) if to_calculate else []
    return zeros if zeros and len(zeros) == len(_FORMULA.findall(xml)) else _UNCALCULATED.findall(xml)


def _place(name: bytes, beyond: int = 0) -> Place:
    row, column = coordinate_to_tuple(name.decode())
    return row - 1 + beyond, column - 1 + beyond


def _value(value: object, code: str) -> str | Figure:
    if isinstance(value, date | time | timedelta):
        return day_written(value, code)
    return Figure.of(value, code) if isinstance(value, int | float) and not isinstance(value, bool) else str(value)
