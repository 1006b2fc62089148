"""PDF files with a text layer."""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import pypdfium2 as pdfium

from tieout.core.findings import Finding
from tieout.core.numbers import Convention
from tieout.read.document import Document, Line, Passage, Text, Word
from tieout.read.layout import blocks_of, lines_of, without_margins
from tieout.read.options import Options
from tieout.read.pdf.engine import draw, opened
from tieout.read.pdf.glyphs import Glyphs
from tieout.read.pdf.ink import Ink
from tieout.read.pdf.words import page_words

if TYPE_CHECKING:
    from PIL.Image import Image

_LEGIBLE = re.compile(r"[^\W_]{2}|\d|^[-–—$%•.]+$")
_ILLEGIBLE = re.compile("[\ufffd\U000f0000-\U000ffffd@^~|\\\\]")
_FEW_WORDS = 8


def read_pdf(data: bytes, source: str, options: Options) -> Document:
    glyphs, pages, unread = Glyphs(), list[list[Line]](), dict[int, str]()
    with opened(data, source, options.password) as pdf:
        for number in range(1, len(pdf) + 1):
            try:
                page = pdf[number - 1]
                pages.append(lines_of(page_words(page, glyphs), number))
                page.close()
            except pdfium.PdfiumError:
                pages.append([])
                unread[number] = "could not be opened"
        spellings = glyphs.spellings(word.text for lines in pages for word in _words(lines))
        pages = [[_respelt(line, spellings) for line in lines] for lines in pages] if spellings else pages
        bodies, margins = without_margins(pages)
        for number, body in enumerate(bodies, 1):
            if _is_garbled(body):
                unread[number], bodies[number - 1] = "garbled text", []
            elif number not in unread and _is_picture(pdf, number, body, pages[number - 1]):
                unread[number] = "a picture with no text layer"
    return Document(
        source,
        blocks_of(bodies),
        Convention.of("\n".join(cell.text for body in bodies for line in body for cell in line.cells), options.locale),
        tuple(Passage.of([line]) for line in margins),
        len(pages),
        tuple(_unread(unread)),
        data,
        options,
    )


def draw_pages(document: Document, numbers: Iterable[int], scale: float) -> Iterator[tuple[int, "Image", float]]:
    """Each page's number, its picture, and the picture's pixels per point."""
    with opened(document.original, document.source, document.options.password) as pdf:
        pictures = [(number, *draw(pdf[number - 1], scale)) for number in numbers]
    yield from pictures


def _words(lines: list[Line]) -> Iterator[Word]:
    return (word for line in lines for word in line.words)


def _respelt(line: Line, spellings: dict[str, str]) -> Line:
    if line.text.isascii():
        return line
    cells = ([word._replace(text=spellings.get(word.text, word.text)) for word in cell.words] for cell in line.cells)
    return Line(tuple(Text.of(words, line.page) for words in cells), line.top, line.bottom, line.bold)


def _is_garbled(body: list[Line]) -> bool:
    sample = [word.text for word in _words(body[:: max(1, len(body) // 12)])]
    legible = sum(bool(_LEGIBLE.search(text)) and not _ILLEGIBLE.search(text) for text in sample)
    return len(sample) > _FEW_WORDS and legible < len(sample) / 2


def _is_picture(pdf: pdfium.PdfDocument, number: int, body: list[Line], printed: list[Line]) -> bool:
    """Whether the page shows something that its text does not hold. A cover with a title is read well enough."""
    count = sum(1 for _ in _words(body[: _FEW_WORDS + 1]))
    if count > _FEW_WORDS or (count and number == 1):
        return False
    return Ink(pdf[number - 1]).share_outside(word.box for word in _words(printed)) > (0.03 if count else 0.004)


def _unread(causes: dict[int, str]) -> Iterator[Finding]:
    for cause in dict.fromkeys(causes.values()):
        numbers = sorted(number for number in causes if causes[number] == cause)
        yield Finding(
            "unread_page",
            "medium",
            f"{'Pages' if len(numbers) > 1 else 'Page'} {_ranges(numbers)} not read: {cause}.",
            suggestion="Look at what is there, or get a copy with a text layer.",
        )


def _ranges(numbers: list[int]) -> str:
    starts = [number for number in numbers if number - 1 not in numbers]
    ends = [number for number in numbers if number + 1 not in numbers]
    return ", ".join(str(a) if a == b else f"{a}-{b}" for a, b in zip(starts, ends, strict=True))
