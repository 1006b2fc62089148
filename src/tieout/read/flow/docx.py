"""Word documents since 2007, as they read with every tracked change accepted."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple, cast
from xml.etree.ElementTree import Element

from tieout.core.findings import Finding
from tieout.read.archives import Archive
from tieout.read.assembly import document_of
from tieout.read.document import Document, Passage
from tieout.read.flow import Cell, Flow, Grid, Item, Mark, Paragraph, raised
from tieout.read.options import Options

AUTHOR = "tieout"  # of the comments in a checked draft
_GONE = ("del", "moveFrom", "Fallback", "pPr", "sdtPr")  # a fallback repeats its choice for older programs
SIGNS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_HEADING_STYLE = re.compile(r"heading \d|title", re.IGNORECASE)
_PAGE_FIELD = re.compile(r"\s*(?:PAGE|PAGEREF|NUMPAGES|SECTIONPAGES)\b", re.IGNORECASE)
_NAME = "tieout-run"  # an attribute that tells a run's part and number


class Run(NamedTuple):
    """Where a run of the file stands in the document's text."""

    start: int
    end: int
    part: str
    number: int  # among all its part's elements that are named "r", from 0


def main_part(archive: Archive) -> str | None:
    """Return the name of the part with the body, or None if the archive is no Word file."""
    return next((name for name in archive.names if re.fullmatch(r"word/document\d?\.xml", name)), None)


def read_docx(archive: Archive, main: str, options: Options) -> Document:
    return _read(archive, main, options, Flow(), is_marked=False)


def runs_of(archive: Archive, main: str) -> list[Run]:
    """Return the runs that the text was read from, in its order."""
    _read(archive, main, Options(), flow := Flow(), is_marked=True)
    runs = []
    for (start, _), meaning in flow.marked.items():
        indent, pieces = cast("tuple[int, list[tuple[str, int]]]", meaning)
        start -= indent
        for name, length in pieces:
            part, _, number = name.rpartition(" ")
            runs.append(Run(start, start := start + length, part, int(number)))
    return sorted(run for run in runs if run.end > run.start)


def _read(archive: Archive, main: str, options: Options, flow: Flow, is_marked: bool) -> Document:
    """The text has the body, then the notes, and last the headers and footers."""
    headings = {
        style.get("styleId")
        for style in archive.xml("word/styles.xml").iter("style")
        if _HEADING_STYLE.fullmatch(_setting(style, "name") or "") or _is_outlined(style)
    }

    def part(name: str) -> Element:
        root = archive.xml(name)
        for number, run in enumerate(root.iter("r") if is_marked else ()):
            run.set(_NAME, f"{name} {number}")
        return root

    parts = [body := part(main), part("word/footnotes.xml"), part("word/endnotes.xml")]
    blocks = tuple(flow.blocks([item for one in parts for item in _items(one, headings)]))
    running = [part(name) for name in archive.names if re.fullmatch(r"word/(?:head|foot)er\d*\.xml", name)]
    around = flow.blocks([item for one in running for item in _items(one, headings)])
    margins = [Passage.of([line]) for block in around for line in block.lines]
    once_each = margins if options.as_prose else {margin.text: margin for margin in margins}.values()
    document = replace(document_of(archive.source, blocks, options, flow.text), margins=tuple(once_each))
    doubts = list(document.doubts)
    if count := sum(1 for tag in ("blip", "chart", "OLEObject", "altChunk") for _ in body.iter(tag)):
        message = f"Pictures, charts and embedded files were not read: the document has {count}."
        doubts.append(Finding("unread_picture", "low", message, suggestion="If they hold figures, save it as a PDF."))
    if any(comment.get("author") == AUTHOR for comment in archive.xml("word/comments.xml")):
        doubts.append(Finding("checked_draft", "low", "It has comments from an earlier check."))
    return replace(document, doubts=tuple(doubts))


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
        text, bold, pieces = "", True, []
        for run in _shown_runs(element):
            piece = "".join((child.text or "") if child.tag == "t" else SIGNS.get(child.tag, "") for child in run)
            added = raised(piece, text) if _is_raised(run) else piece
            text, bold = text + added, bold and (_is_on(run, "b") or not piece.strip())
            pieces += [(name, len(added))] if (name := run.get(_NAME)) else []
        if text.strip():
            is_heading = (_setting(element, "pPr/pStyle") or "") in headings or _is_outlined(element)
            marks = (Mark(0, len("".join(text.split())), (len(text) - len(text.lstrip()), pieces)),) if pieces else ()
            yield Paragraph(text, is_heading, bold, marks=marks)
        for box in _found(element, "txbxContent"):
            yield from _items(box, headings)


def _shown_runs(paragraph: Element) -> Iterator[Element]:
    """Yield the runs that are neither hidden nor a page's number."""
    simple = (field for field in paragraph.iter("fldSimple") if _PAGE_FIELD.match(field.get("instr", "")))
    numbers, codes = {run for field in simple for run in field.iter("r")}, list[str]()  # of the fields that are open
    for run in _found(paragraph, "r"):
        kinds = [mark.get("fldCharType") for mark in run.findall("fldChar")]
        codes += [""] * kinds.count("begin")
        if codes:
            codes[-1] += "".join(code.text or "" for code in run.findall("instrText"))
        if not (_is_on(run, "vanish") or run in numbers or (codes and _PAGE_FIELD.match(codes[-1]))):
            yield run
        del codes[max(0, len(codes) - kinds.count("end")) :]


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
