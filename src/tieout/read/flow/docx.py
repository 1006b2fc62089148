"""Word documents since 2007, as they read with every tracked change accepted."""

import re
from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

from tieout.core.findings import Finding
from tieout.read.archives import Archive
from tieout.read.assembly import document_of
from tieout.read.document import Document, Passage
from tieout.read.flow import Cell, Flow, Grid, Item, Paragraph, raised
from tieout.read.options import Options

_GONE = ("del", "moveFrom", "Fallback", "pPr", "sdtPr")  # a fallback repeats its choice for older programs
_SIGNS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_HEADING_STYLE = re.compile(r"heading \d|title", re.IGNORECASE)


def read_docx(archive: Archive, main: str, options: Options) -> Document:
    headings = {
        style.get("styleId")
        for style in archive.xml("word/styles.xml").iter("style")
        if _HEADING_STYLE.fullmatch(_setting(style, "name") or "") or _is_outlined(style)
    }
    flow, body = Flow(), archive.xml(main)
    parts = [body, archive.xml("word/footnotes.xml"), archive.xml("word/endnotes.xml")]
    blocks = tuple(flow.blocks([item for part in parts for item in _items(part, headings)]))
    running = [archive.xml(name) for name in archive.names if re.fullmatch(r"word/(?:head|foot)er\d*\.xml", name)]
    around = flow.blocks([item for part in running for item in _items(part, headings)])
    margins = {line.text: Passage.of([line]) for block in around for line in block.lines}
    document = replace(document_of(archive.source, blocks, options, flow.text), margins=tuple(margins.values()))
    if count := sum(1 for tag in ("blip", "chart", "OLEObject", "altChunk") for _ in body.iter(tag)):
        message = f"Pictures, charts and embedded files were not read: the document has {count}."
        finding = Finding("unread_picture", "low", message, suggestion="If they hold figures, save it as a PDF.")
        return replace(document, doubts=(*document.doubts, finding))
    return document


def _found(element: Element, *tags: str) -> Iterator[Element]:
    """The outermost elements with these tags, through whatever wraps them: links, fields, insertions."""
    for child in element:
        if child.tag in tags:
            yield child
        elif child.tag not in _GONE:
            yield from _found(child, *tags)


def _setting(element: Element, path: str) -> str | None:
    found = element.find(path)
    return None if found is None else found.get("val", "true")


def _is_on(run: Element, name: str) -> bool:
    return _setting(run, f"rPr/{name}") not in (None, "0", "false")


def _is_raised(run: Element) -> bool:
    lift = _setting(run, "rPr/position") or ""  # in half points
    return _setting(run, "rPr/vertAlign") == "superscript" or (lift.isdecimal() and int(lift) > 4)


def _is_outlined(element: Element) -> bool:
    return _setting(element, "pPr/outlineLvl") not in (None, "9")


def _items(container: Element, headings: set[str | None]) -> Iterator[Item]:
    for element in _found(container, "p", "tbl"):
        if element.tag == "tbl":
            yield _grid(element, headings)
            continue
        text, bold = "", True
        for run in (run for run in _found(element, "r") if not _is_on(run, "vanish")):
            piece = "".join((child.text or "") if child.tag == "t" else _SIGNS.get(child.tag, "") for child in run)
            text += raised(piece, text) if _is_raised(run) else piece
            bold = bold and (_is_on(run, "b") or not piece.strip())
        if text.strip():
            yield Paragraph(text, (_setting(element, "pPr/pStyle") or "") in headings or _is_outlined(element), bold)
        for box in _found(element, "txbxContent"):
            yield from _items(box, headings)


def _grid(table: Element, headings: set[str | None]) -> Grid:
    grid: Grid = []
    above: dict[int, Cell] = {}
    for row in (row for row in _found(table, "tr") if row.find("trPr/del") is None):
        column = int(_setting(row, "trPr/gridBefore") or 0)
        grid.append([Cell(across=column)] if column else [])
        for cell in _found(row, "tc"):
            across = int(_setting(cell, "tcPr/gridSpan") or 1)
            if _setting(cell, "tcPr/vMerge") in ("true", "continue") and column in above:
                above[column].down += 1
            else:
                above[column] = Cell(list(_items(cell, headings)), across)
                grid[-1].append(above[column])
            column += across
    return grid
