"""A PDF's text layer as lines, with the letters mended that its fonts fail to name."""

from contextlib import closing
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

import pypdfium2 as pdfium

from tieout.core.machine import collector_paused
from tieout.read.document import Line, Text
from tieout.read.layout.lines import is_body, lines_of
from tieout.read.limits import CHARACTERS
from tieout.read.paged import Flaw
from tieout.read.pdf.ahead import File, read_ahead
from tieout.read.pdf.annotations import page_as_shown
from tieout.read.pdf.glyphs import Glyphs
from tieout.read.pdf.words import page_words

_WORTH_A_PROCESS = 40  # pages, which take about twice as long to read as it does to start


class _Page(NamedTuple):
    ways: list[list[Line]]  # the lines that run each way
    characters: int
    left_out: str


class TypedPages(NamedTuple):
    lines: list[list[Line]]
    flaws: dict[int, Flaw]
    left_out: dict[int, str]  # the start of what is struck out, clipped or covered on a page


@collector_paused()
def typed_pages(pdf: pdfium.PdfDocument, skipped: frozenset[int], file: File) -> TypedPages:
    """Text that runs another way than the rest of its page is read last, unless it is only a stamp or a label."""
    glyphs, flaws, left_out = Glyphs(), dict[int, Flaw](), dict[int, str]()
    numbers, characters = [number for number in range(1, len(pdf) + 1) if number not in skipped], 0
    pages: list[list[list[Line]]] = [[] for _ in range(len(pdf))]
    with read_ahead(file, _page_alone, numbers, _WORTH_A_PROCESS) as ready:
        for number in numbers:
            if not (page := (None if glyphs.signs_lie else ready(number)) or _page(pdf, number, glyphs)):
                flaws[number] = Flaw("not read: could not be opened")
                continue
            CHARACTERS.check(characters := characters + page.characters, file.source)
            pages[number - 1] = page.ways
            if any(map(str.isalnum, page.left_out)):
                left_out[number] = "".join(letter if letter.isprintable() else "?" for letter in page.left_out[:40])
    cells = (cell for ways in pages for lines in ways for line in lines for cell in line.cells)
    spellings = glyphs.spellings({word for cell in cells if not cell.text.isascii() for word in cell.text.split(" ")})
    return TypedPages(
        [[one for lines in page for one in _respelt_lines(lines, spellings)] for page in pages], flaws, left_out
    )


def _page(pdf: pdfium.PdfDocument, number: int, glyphs: Glyphs) -> _Page | None:
    try:
        with closing(page_as_shown(pdf, number)) as page:
            directions, gone = page_words(page, glyphs)
    except pdfium.PdfiumError:
        return None
    characters = sum(map(len, directions)) + sum(map(len, map(attrgetter("text"), chain(*directions))))
    laid_out = [lines_of(words, number) for words in directions if characters <= CHARACTERS.most]
    return _Page([*laid_out[:1], *filter(is_body, laid_out[1:])], characters, gone)


def _page_alone(pdf: pdfium.PdfDocument, number: int) -> _Page | None:
    """Return a page unless it has doubtful glyphs, whose stand-ins depend on the pages before it."""
    page = _page(pdf, number, glyphs := Glyphs())
    return page if glyphs.is_empty else None


def _respelt_lines(lines: list[Line], spellings: dict[str, str]) -> list[Line]:
    """Return the lines with their words mended. A currency sign that is now known changes where cells begin."""
    if not spellings:
        return lines
    signs = {word for word, spelt in spellings.items() if spelt in ("$", "€", "£")}
    has_sign = bool(signs) and any(word.text in signs for line in lines for word in line.words)
    lines = [_respelt(line, spellings) for line in lines]
    return lines_of([word for line in lines for word in line.words], lines[0].page or 0) if has_sign else lines


def _respelt(line: Line, spellings: dict[str, str]) -> Line:
    if (text := line.text).isascii() or spellings.keys().isdisjoint(text.split(" ")):
        return line
    cells = ([word._replace(text=spellings.get(word.text, word.text)) for word in cell.words] for cell in line.cells)
    return Line(tuple(Text.of(words, line.page) for words in cells), line.top, line.bottom, line.bold)
