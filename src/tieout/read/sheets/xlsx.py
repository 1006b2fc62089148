"""Excel workbooks since 2007, in the transitional and the strict form of ECMA-376."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import cache
from itertools import product
from typing import NamedTuple
from xml.etree.ElementTree import Element

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format, is_timedelta_format
from openpyxl.utils.cell import column_index_from_string, range_boundaries
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel, from_ISO8601

from tieout.core.errors import UnreadableError
from tieout.read.archives import Archive
from tieout.read.colours import Colour
from tieout.read.limits import CELLS, COLUMNS
from tieout.read.runs import Run
from tieout.read.sheets.figures import LAST_DAY, Figure, day_written
from tieout.read.sheets.sheet import Place, Sheet
from tieout.read.sheets.xlsx_colours import Palette, styled_ranges

_ON = ("1", "true")
_ROWS = 2**20  # of a sheet
_ESCAPE = re.compile(r"_x(00[0-7][0-9A-Fa-f])_")  # of a character that XML cannot hold
_COLOURED = re.compile(r"\[(?:black|blue|cyan|green|magenta|red|yellow|color ?\d+)\]", re.IGNORECASE)  # by its format
_LOCAL_CURRENCY = range(5, 9)  # built-in formats whose sign is that of whoever opens the file

_Text = str | tuple[Run, ...]


class _Style(NamedTuple):
    code: str = ""
    is_date: bool = False
    is_struck: bool = False
    ink: Colour = None
    ground: Colour = None


class _Book(NamedTuple):
    """What all sheets share."""

    strings: list[_Text]
    styles: dict[str, _Style]
    palette: Palette
    epoch: datetime
    to_calculate: bool  # whether it asks to be calculated when it is opened


def xlsx_sheets(archive: Archive) -> Iterator[Sheet]:
    links = list(archive.xml("xl/_rels/workbook.xml.rels"))
    paths = {link.get("Id"): _path(link) for link in links}
    parts = {link.get("Type", "").rpartition("/")[2]: _path(link) for link in links}
    index = archive.xml("xl/workbook.xml")
    entries = [(entry, paths.get(entry.get("id"), "")) for entry in index.iterfind("sheets/sheet")]
    CELLS.check(sum(archive.count(path, b"</c>", b":c>") for _, path in entries), archive.source)
    palette = Palette(styles := archive.xml(parts.get("styles", "xl/styles.xml")))
    strings = archive.elements(parts.get("sharedStrings", "xl/sharedStrings.xml"), {"si"})
    book = _Book(
        [_text(item, palette) for item in strings],
        _styles(styles, palette),
        palette,
        MAC_EPOCH if any(one.get("date1904") in _ON for one in index.iterfind("workbookPr")) else WINDOWS_EPOCH,
        any(one.get("fullCalcOnLoad") in _ON for one in index.iterfind("calcPr")),
    )
    for entry, path in entries:
        sheet = Sheet(entry.get("name", ""), hidden=entry.get("state", "visible") != "visible")
        if path and path not in archive.names:  # a sheet of macros has no part
            raise UnreadableError(f"{archive.source}: the sheet “{sheet.name}” is damaged; save the file again")
        _fill(sheet, archive.elements(path, {"col", "row", "mergeCell", "conditionalFormatting"}), book)
        _recolour(sheet, styled_ranges(archive, path) if sheet.blended else ())
        yield sheet


def _path(link: Element) -> str:
    return posixpath.normpath(posixpath.join("/xl", link.get("Target", ""))).lstrip("/")


def _styles(root: Element, palette: Palette) -> dict[str, _Style]:
    """Return each cell style by its number, as cells give it."""
    codes = {
        str(at): code.replace('"$"', "") if at in _LOCAL_CURRENCY else code for at, code in BUILTIN_FORMATS.items()
    }
    codes |= {one.get("numFmtId", ""): one.get("formatCode", "") for one in root.iterfind("numFmts/numFmt")}
    struck = {str(at) for at, font in enumerate(root.iterfind("fonts/font")) if _is_struck(font)}
    inks = {str(at): palette.ink(font) for at, font in enumerate(root.iterfind("fonts/font"))}
    grounds = {str(at): palette.ground(fill) for at, fill in enumerate(root.iterfind("fills/fill"))}
    styles = {}
    for at, style in enumerate(root.iterfind("cellXfs/xf")):
        code, font = codes.get(style.get("numFmtId", "0"), ""), style.get("fontId", "0")
        ink = None if _COLOURED.search(code) else inks.get(font)
        styles[str(at)] = _Style(code, is_date_format(code), font in struck, ink, grounds.get(style.get("fillId", "0")))
    return styles


def _is_struck(font: Element) -> bool:
    return any(one.get("val", "1") in _ON for one in font.iterfind("strike"))


def _text(item: Element, palette: Palette) -> _Text:
    """Return a text, or its runs if it has several styles. A guide to its pronunciation is no part of it."""
    if item.find("r") is None:
        return _unescaped(item.findtext("t", ""))
    runs = [Run(_unescaped(item.findtext("t", "")))]
    for run in item.iterfind("r"):
        is_raised = run.find("rPr/vertAlign[@val='superscript']") is not None
        is_struck, ink = any(map(_is_struck, run.iterfind("rPr"))), palette.ink(run.find("rPr"))
        runs.append(Run(_unescaped(run.findtext("t", "")), is_struck, is_raised, ink))
    return tuple(runs)


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text) if "_x" in text else text


def _fill(sheet: Sheet, elements: Iterator[Element], book: _Book) -> None:
    row, formulas, zeros = -1, 0, list[Place]()
    for element in elements:
        if element.tag == "mergeCell":
            left, top, beyond, below = (edge or 1 for edge in range_boundaries(element.get("ref", "")))
            sheet.merged[top - 1, left - 1] = below, beyond
        elif element.tag == "conditionalFormatting":
            _recolour(sheet, (element.get("sqref") or element.findtext("sqref", "")).split())
        elif element.tag == "col":
            first, last = int(element.get("min", 1)), min(int(element.get("max", 1)), COLUMNS.most)
            sheet.hidden_columns.update(range(max(first - 1, 0), last) if _is_hidden(element, "width") else ())
        else:
            row = int(element.get("r", row + 2)) - 1
            sheet.hidden_rows.update([row] * _is_hidden(element, "ht"))
            for column, cell in _cells(element):
                stored, has_formula = cell.findtext("v"), cell.find("f") is not None
                formulas += has_formula
                zeros += [(row, column)] * (has_formula and stored == "0")
                if has_formula and not stored and cell.get("t") not in ("str", "inlineStr"):
                    sheet.put_uncalculated((row, column))
                else:
                    style = book.styles.get(cell.get("s", "0"), _Style())
                    sheet.put((row, column), value := _value(cell, stored or "", style, book), style.is_struck)
                    sheet.colour((row, column), value, style.ink, style.ground)
    for place in zeros if book.to_calculate and len(zeros) == formulas else ():
        sheet.put_uncalculated(place)  # some libraries make every formula 0 and ask for a calculation


def _recolour(sheet: Sheet, ranges: Iterable[str]) -> None:
    """Count the cells in some ranges as shown, since their colours are not all their own."""
    for left, top, right, bottom in map(range_boundaries, ranges if sheet.blended else ()):
        rows, columns = range((top or 1) - 1, bottom or _ROWS), range((left or 1) - 1, right or COLUMNS.most)
        is_small = len(rows) * len(columns) < len(sheet.blended)
        for row, column in product(rows, columns) if is_small else list(sheet.blended):
            if row in rows and column in columns:
                sheet.blended.pop((row, column), None)


def _is_hidden(line: Element, size: str) -> bool:
    return line.get("hidden") in _ON or not float(line.get(size) or 1)


def _cells(row: Element) -> Iterator[tuple[int, Element]]:
    """Yield the cells that hold something, with their columns. One without a name follows the one before."""
    column = -1
    for cell in row.iterfind("c"):
        column = _column(name.rstrip("0123456789")) if (name := cell.get("r")) else column + 1
        if len(cell):
            yield column, cell


@cache
def _column(letters: str) -> int:
    return column_index_from_string(letters) - 1


def _value(cell: Element, stored: str, style: _Style, book: _Book) -> _Text | Figure:
    kind = cell.get("t", "n")
    if not stored.strip():
        return "" if (inline := cell.find("is")) is None else _text(inline, book.palette)
    if kind == "s":
        return book.strings[int(stored)]
    if kind == "d" and (moment := from_ISO8601(stored)):
        return day_written(moment, style.code)
    if kind != "n":
        return str(stored in _ON) if kind == "b" else _unescaped(stored)
    number = int(stored) if stored.isdecimal() else float(stored)
    if style.is_date and 0 <= number <= LAST_DAY:
        return day_written(from_excel(number, book.epoch, is_timedelta_format(style.code)), style.code)
    return Figure.of(number, style.code)
