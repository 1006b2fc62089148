"""OpenDocument spreadsheets."""

from collections.abc import Iterator
from datetime import date
from itertools import product
from xml.etree.ElementTree import Element

from tieout.core.errors import UnreadableError
from tieout.read.archives import Archive
from tieout.read.limits import CELLS
from tieout.read.sheets import Sheet
from tieout.read.sheets.figures import Figure, day_written

_CODES = {"year": "y", "month": "m", "day": "d"}


def ods_sheets(archive: Archive) -> Iterator[Sheet]:
    if next(archive.xml("META-INF/manifest.xml").iter("encryption-data"), None) is not None:
        raise UnreadableError(f"{archive.source}: the workbook is password-protected; save a copy without one")
    content = archive.xml("content.xml")
    styles = {
        style.get("name"): style
        for part in (archive.xml("styles.xml"), content)
        for group in part
        if group.tag.endswith("styles")
        for style in group
    }
    codes = {name: _code(styles.get(style.get("data-style-name", "")), styles) for name, style in styles.items()}
    for table in content.iterfind("body/spreadsheet/table"):
        shown = styles.get(table.get("style-name"), table).find("table-properties[@display='false']") is None
        sheet = Sheet(table.get("name", ""), hidden=not shown)
        defaults = [
            (at, one.get("default-cell-style-name")) for at, one in _counted(table.iter("table-column"), "columns")
        ]
        for rows, row in _counted(table.iter("table-row"), "rows"):
            for columns, cell in _counted(iter(row), "columns"):
                style = cell.get("style-name") or next((name for at, name in defaults if columns[0] in at), None)
                if value := cell.tag == "table-cell" and _value(cell, codes.get(style, "")):
                    CELLS.check(len(sheet.values) + len(rows) * len(columns), archive.source)
                    sheet.values.update(dict.fromkeys(product(rows, columns), value))
                    down, across = (int(cell.get(f"number-{way}-spanned", 1)) for way in ("rows", "columns"))
                    sheet.merged[rows[0], columns[0]] = rows[0] + down, columns[0] + across
                elif cell.get("formula") and not len(cell):
                    sheet.uncalculated.append((rows[0], columns[0]))
        yield sheet


def _counted(elements: Iterator[Element], way: str) -> Iterator[tuple[range, Element]]:
    """One element stands for a run of rows or columns that are alike."""
    start = 0
    for element in elements:
        run = range(start, start + max(1, int(element.get(f"number-{way}-repeated", 1))))
        yield run, element
        start = run.stop


def _value(cell: Element, code: str) -> str | Figure:
    kind, shown = cell.get("value-type"), " ".join(_text(paragraph) for paragraph in cell.iterfind("p"))
    if kind in ("float", "percentage", "currency") and not shown.startswith(("#", "Err:")):
        plain = {"percentage": "0%", "currency": f'0"{cell.get("currency", "")}"'}.get(kind, "")
        return Figure.of(float(cell.get("value", "")), code or plain)
    return day_written(date.fromisoformat(cell.get("date-value", "")[:10]), code) if kind == "date" else shown


def _text(element: Element) -> str:
    inner = "".join(_text(child) + (child.tail or "") for child in element)
    return " " if element.tag in ("s", "tab", "line-break") else (element.text or "") + inner


def _code(style: Element | None, styles: dict[str | None, Element]) -> str:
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
        else:
            code += _CODES.get(part.tag) or f'"{part.text or ""}"'
    return code
