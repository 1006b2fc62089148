"""OpenDocument spreadsheets."""

from bisect import bisect_right
from collections.abc import Iterator
from datetime import date
from itertools import product
from typing import NamedTuple
from xml.etree.ElementTree import Element

from tieout.core.errors import UnreadableError
from tieout.read.archives import Archive
from tieout.read.colours import WHITE, Colour
from tieout.read.limits import CELLS, COLUMNS
from tieout.read.runs import Run
from tieout.read.sheets.figures import Figure, day_written
from tieout.read.sheets.sheet import Sheet

_CODES = {"year": "y", "month": "m", "day": "d"}
_PARTS = {"automatic-styles", "table-column", "table-row"}
_SPACES = ("s", "tab", "line-break")

_Styles = dict[str | None, Element]


class _Look(NamedTuple):
    """What a style does to a cell, or to some of its text."""

    code: str = ""
    is_struck: bool = False
    is_raised: bool = False
    ink: Colour = None
    ground: Colour = WHITE


def ods_sheets(archive: Archive) -> Iterator[Sheet]:
    if next(archive.xml("META-INF/manifest.xml").iter("encryption-data"), None) is not None:
        raise UnreadableError(f"{archive.source}: the workbook is password-protected; save a copy without one")
    styles = {style.get("name"): style for group in archive.xml("styles.xml") for style in group}
    table: _Table | None = None
    for element in archive.elements("content.xml", _PARTS, openings={"table"}):
        if element.tag == "automatic-styles":
            styles |= {style.get("name"): style for style in element}
        elif element.tag == "table":
            yield from [table.sheet] if table else []
            table = _Table(element, styles, archive.source)
        elif table:
            (table.add_row if element.tag == "table-row" else table.add_column)(element)
    yield from [table.sheet] if table else []


class _Table:
    """Fills a sheet. One element stands for a run of rows or columns that are alike."""

    def __init__(self, opening: Element, styles: _Styles, source: str) -> None:
        style = styles.get(opening.get("style-name"), opening)
        self.sheet = Sheet(opening.get("name", ""), hidden=style.find("table-properties[@display='false']") is not None)
        self._styles, self._looks, self._source = styles, dict[str | None, _Look](), source
        self._starts, self._defaults = [0], list[str | None]()  # of each run of columns, and its cells' style
        self._row = 0

    def add_column(self, column: Element) -> None:
        run = _run(column, "columns", self._starts[-1])
        self._starts.append(run.stop)
        self._defaults.append(column.get("default-cell-style-name"))
        if column.get("visibility", "visible") != "visible":
            self.sheet.hidden_columns.update(range(run.start, min(run.stop, COLUMNS.most)))

    def add_row(self, row: Element) -> None:
        sheet, rows, columns = self.sheet, _run(row, "rows", self._row), range(0)
        self._row = rows.stop
        for cell in row:
            columns = _run(cell, "columns", columns.stop)
            if cell.tag != "table-cell" or not (len(cell) or cell.get("value-type") or cell.get("formula")):
                continue
            CELLS.check(len(sheet.values) + len(sheet.struck) + len(rows) * len(columns), self._source)
            at = bisect_right(self._starts, columns[0]) - 1
            default = row.get("default-cell-style-name") or next(iter(self._defaults[at : at + 1]), None)
            look = self._look(cell.get("style-name") or default)
            if not (value := self._value(cell, look)) and cell.get("formula") and not len(cell):
                sheet.put_uncalculated((rows[0], columns[0]))
            for place in product(rows, columns) if value else ():
                sheet.put(place, value, look.is_struck)
                sheet.colour(place, value, look.ink, look.ground)
            down, across = (int(cell.get(f"number-{way}-spanned", 1)) for way in ("rows", "columns"))
            if down * across > 1:
                sheet.merged[rows[0], columns[0]] = rows[0] + down, columns[0] + across
            if row.get("visibility", "visible") != "visible":
                sheet.hidden_rows.update(rows)

    def _look(self, name: str | None) -> _Look:
        if name not in self._looks:
            self._looks[name] = _Look()  # a style may name itself as its parent
            if name and (style := self._styles.get(name)) is not None:
                self._looks[name] = _look_of(style, self._look(style.get("parent-style-name")), self._styles)
        return self._looks[name]

    def _value(self, cell: Element, look: _Look) -> str | Figure | list[Run]:
        kind = cell.get("value-type")
        if kind in ("float", "percentage", "currency") and not cell.findtext("p", "").startswith(("#", "Err:")):
            plain = {"percentage": "0%", "currency": f'0"{cell.get("currency", "")}"'}.get(kind, "")
            return Figure.of(float(cell.get("value", "")), look.code or plain)
        if kind == "date":
            return day_written(date.fromisoformat(cell.get("date-value", "")[:10]), look.code)
        return [run for paragraph in cell.iterfind("p") for run in (Run(" "), *self._runs(paragraph, look))][1:]

    def _runs(self, element: Element, look: _Look) -> Iterator[Run]:
        yield Run(" " if element.tag in _SPACES else element.text or "", look.is_struck, look.is_raised, look.ink)
        for child in element:
            own = self._look(child.get("style-name"))
            inner = _Look("", look.is_struck or own.is_struck, look.is_raised or own.is_raised, own.ink or look.ink)
            yield from self._runs(child, inner)
            yield Run(child.tail or "", look.is_struck, look.is_raised, look.ink)


def _run(element: Element, way: str, start: int) -> range:
    return range(start, start + max(1, int(element.get(f"number-{way}-repeated", 1))))


def _look_of(style: Element, inherited: _Look, styles: _Styles) -> _Look:
    said = {key: value for text in style.iterfind("text-properties") for key, value in text.items()}
    line, position = said.get("text-line-through-style"), said.get("text-position")
    fill = next((one.get("background-color") for one in style.iterfind("table-cell-properties")), None)
    ground = inherited.ground if not fill else WHITE if fill == "transparent" else fill.removeprefix("#")
    return _Look(
        _code(styles.get(style.get("data-style-name", "")), styles) or inherited.code,
        line != "none" if line else inherited.is_struck,
        position.startswith(("super", *"123456789")) if position else inherited.is_raised,
        None if said.get("use-window-font-color") == "true" else said.get("color", "")[1:] or inherited.ink,
        ground if style.find("map") is None else None,  # a conditional style may give it another
    )


def _code(style: Element | None, styles: _Styles) -> str:
    """A number style in the notation of Excel. One that maps to others is the negative; the first is the positive."""
    if style is None:
        return ""
    if (positive := style.find("map")) is not None:
        style = styles.get(positive.get("apply-style-name"), style)
    code = "%" if style.tag == "percentage-style" else ""
    for part in style:
        if part.tag == "number":
            code += "#,##0" if part.get("grouping") == "true" else "0"
            code += "." + "0" * min(12, int(part.get("decimal-places", 0))) + "#"
            code += "," * (part.get("display-factor", "").count("0") // 3)
        elif part.tag == "currency-symbol":
            code += f"[${part.text or ''}-{part.get('language', '')}-{part.get('country', '')}]"
        else:
            code += _CODES.get(part.tag) or f'"{part.text or ""}"'
    return code if code.strip('"') else ";;;"
