"""Word documents since 2007, as they read with every tracked change accepted."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count
from typing import NamedTuple, cast
from xml.etree.ElementTree import Element

from tieout.core.findings import Finding
from tieout.read.archives import Archive
from tieout.read.assembly import document_of, left_out_text
from tieout.read.colours import WHITE, Colour
from tieout.read.document import Document, Passage
from tieout.read.flow import Cell, Flow, Grid, Item, Mark, Paragraph, check_size
from tieout.read.flow.styles import Styles, setting
from tieout.read.limits import CHARACTERS, TEXT_CELLS
from tieout.read.options import Options
from tieout.read.runs import raised

AUTHOR = "tieout"  # of the comments in a checked draft
_GONE = ("del", "moveFrom", "Fallback", "pPr", "sdtPr")  # a fallback repeats its choice for older programs
SIGNS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "sym": " "}
_SYMBOLS = dict(
    zip("%()+,./<=>-\xa0\xa3\xb1\xb3\xb4\xbb", "%()+,./<=>−€≤±≥×≈", strict=True)
)  # by their codes in Symbol
_NOTES, _PICTURES = ("word/footnotes.xml", "word/endnotes.xml"), ("blip", "chart", "OLEObject", "altChunk")
_PAGE_FIELD = re.compile(r"\s*(?:PAGE|PAGEREF|NUMPAGES|SECTIONPAGES)\b", re.IGNORECASE)
_RUNNING = re.compile(r"word/(?:head|foot)er\d*\.xml")
_BEHIND_TEXT = (b'behindDoc="1"', b'behindDoc="true"', b"z-index:-", b":background ")  # a picture, a shape or a colour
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
    running = list(filter(_RUNNING.fullmatch, archive.names))
    paper = None if any(archive.count(name, *_BEHIND_TEXT) for name in (main, *running)) else WHITE
    reader = _Reader(archive, is_marked, paper)
    TEXT_CELLS.check(archive.count(main, b"</w:tc>"), archive.source)
    check_size(items := [item for name in (main, *_NOTES) for item in reader.items_of(name)], archive.source)
    blocks = tuple(flow.blocks(items))
    pictures = reader.pictures
    around = flow.blocks([item for name in running for item in reader.items_of(name)])
    margins = [Passage.of([line]) for block in around for line in block.lines]
    once_each = margins if options.as_prose else {margin.text: margin for margin in margins}.values()
    document = replace(document_of(archive.source, blocks, options, flow.text), margins=tuple(once_each))
    doubts = [*document.doubts, *left_out_text(reader.left_out)]
    if pictures:
        message = f"Pictures, charts and embedded files were not read: the document has {pictures}."
        doubts.append(Finding("unread_picture", "low", message, suggestion="If they hold figures, save it as a PDF."))
    if any(comment.get("author") == AUTHOR for comment in archive.elements("word/comments.xml", {"comment"})):
        doubts.append(Finding("checked_draft", "low", "It has comments from an earlier check."))
    return replace(document, doubts=tuple(doubts))


class _Reader:
    """Reads a file's parts a paragraph or a table at a time, and counts what it passes over."""

    def __init__(self, archive: Archive, is_marked: bool, paper: Colour) -> None:
        self._paper = paper
        self._archive, self._is_marked, self._styles = archive, is_marked, Styles(archive.xml("word/styles.xml"))
        self.pictures, self.left_out, self._characters = 0, list[str](), 0

    def items_of(self, name: str) -> Iterator[Item]:
        numbers = count()
        for element in self._archive.elements(name, {"p", "tbl", "altChunk", *_GONE}):
            for run in element.iter("r") if self._is_marked else ():
                run.set(_NAME, f"{name} {next(numbers)}")
            self.pictures += sum(inner.tag in _PICTURES for inner in element.iter())
            yield from self._items([element], self._paper)

    def _items(self, elements: Iterable[Element], ground: Colour) -> Iterator[Item]:
        for element in _found(elements, "p", "tbl"):
            if element.tag == "tbl":
                yield self._grid(element, self._styles.ground_of(element, ground))
                continue
            yield from self._paragraph(element, self._styles.ground_of(element, ground))
            for box in _found(element, "txbxContent") if element.find(".//txbxContent") is not None else ():
                yield from self._items(box, None)  # it may have a fill, or float over anything

    def _paragraph(self, element: Element, ground: Colour) -> Iterator[Paragraph]:
        texts, bold, pieces, style = list[str](), True, [], setting(element, "pPr/pStyle")
        for run in _runs_but_page_numbers(element):
            look, piece = self._styles.look_of(run, style, ground), "".join(map(_characters, run))
            if look.is_hidden or look.is_struck:
                self.left_out.append(piece)
                continue
            texts.append(raised(piece, "".join(texts[-2:])) if look.is_raised else piece)
            bold = bold and (look.is_bold or not piece.strip())
            pieces += [(name, len(texts[-1]))] if (name := run.get(_NAME)) else []
        if (text := "".join(texts)).strip():
            self._characters += len(text)
            CHARACTERS.check(self._characters, self._archive.source)
            marks = (Mark(0, len("".join(text.split())), (len(text) - len(text.lstrip()), pieces)),) if pieces else ()
            yield Paragraph(text, self._styles.is_heading(element), bold, marks=marks)

    def _grid(self, table: Element, ground: Colour) -> Grid:
        grid: Grid = []
        above: dict[int, Cell] = {}
        for row in (row for row in _found(table, "tr") if row.find("trPr/del") is None):
            column = int(setting(row, "trPr/gridBefore") or 0)
            grid.append([Cell(across=column)] if column else [])
            for cell in _found(row, "tc"):
                across = int(setting(cell, "tcPr/gridSpan") or 1)
                if setting(cell, "tcPr/vMerge") in ("true", "continue") and column in above:
                    above[column].down += 1
                else:
                    above[column] = Cell(list(self._items(cell, self._styles.ground_of(cell, ground))), across)
                    grid[-1].append(above[column])
                column += across
        return grid


def _characters(child: Element) -> str:
    """Return what a child of a run shows. Each of SIGNS is one character."""
    if child.tag == "sym" and child.get("font", "").lower() == "symbol":
        return _SYMBOLS.get(code := chr(int(child.get("char", "20"), 16) & 0xFF), code if code.isdecimal() else " ")
    return (child.text or "") if child.tag == "t" else SIGNS.get(child.tag, "")


def _found(elements: Iterable[Element], *tags: str) -> Iterator[Element]:
    """The outermost elements with these tags, through whatever wraps them: links, fields, insertions."""
    for child in elements:
        if child.tag in tags:
            yield child
        elif child.tag not in _GONE:
            yield from _found(child, *tags)


def _runs_but_page_numbers(paragraph: Element) -> Iterator[Element]:
    """Yield the runs that are no page's number."""
    if paragraph.find(".//fldChar") is None and paragraph.find(".//fldSimple") is None:
        yield from _found(paragraph, "r")
        return
    simple = (field for field in paragraph.iter("fldSimple") if _PAGE_FIELD.match(field.get("instr", "")))
    numbers, codes = {run for field in simple for run in field.iter("r")}, list[str]()  # of the fields that are open
    for run in _found(paragraph, "r"):
        kinds = [mark.get("fldCharType") for mark in run.findall("fldChar")]
        codes += [""] * kinds.count("begin")
        if codes:
            codes[-1] += "".join(code.text or "" for code in run.findall("instrText"))
        if not (run in numbers or (codes and _PAGE_FIELD.match(codes[-1]))):
            yield run
        del codes[max(0, len(codes) - kinds.count("end")) :]
