"""A PDF's text layer as lines, with the letters mended that its fonts fail to name."""

from contextlib import closing
from itertools import chain
from typing import NamedTuple

import pypdfium2 as pdfium

from tieout.core.machine import collector_paused
from tieout.read.document import Line, Text
from tieout.read.layout import lines_of
from tieout.read.layout.lines import is_body
from tieout.read.limits import CHARACTERS
from tieout.read.paged import Flaw
from tieout.read.pdf.annotations import page_as_shown
from tieout.read.pdf.glyphs import Glyphs
from tieout.read.pdf.words import page_words


class TypedPages(NamedTuple):
    lines: list[list[Line]]
    flaws: dict[int, Flaw]
    left_out: list[str]  # the start of what is struck out, clipped or covered on each page, with its number


@collector_paused()
def typed_pages(pdf: pdfium.PdfDocument, skipped: frozenset[int], source: str) -> TypedPages:
    """Text that runs another way than the rest of its page is read last, unless it is only a stamp or a label."""
    glyphs, flaws, left_out = Glyphs(), dict[int, Flaw](), list[str]()
    characters = 0
    pages: list[list[list[Line]]] = [[] for _ in range(len(pdf))]  # the lines that run each way
    for number in (number for number in range(1, len(pdf) + 1) if number not in skipped):
        try:
            with closing(page_as_shown(pdf, number)) as page:
                directions, gone = page_words(page, glyphs)
        except pdfium.PdfiumError:
            flaws[number] = Flaw("not read: could not be opened")
            continue
        CHARACTERS.check(characters := characters + sum(len(word.text) + 1 for word in chain(*directions)), source)
        laid_out = [lines_of(words, number) for words in directions]
        pages[number - 1] = [*laid_out[:1], *filter(is_body, laid_out[1:])]
        legible = "".join(letter if letter.isprintable() else "?" for letter in gone[:40])
        left_out += [f"“{legible}” (page {number})"] * any(map(str.isalnum, gone))
    spellings = glyphs.spellings(
        {w for page in pages for lines in page for line in lines for w in line.text.split(" ")}
    )
    return TypedPages(
        [[one for lines in page for one in _respelt_lines(lines, spellings)] for page in pages], flaws, left_out
    )


def _respelt_lines(lines: list[Line], spellings: dict[str, str]) -> list[Line]:
    """Return the lines with their words mended. A currency sign that is now known changes where cells begin."""
    if not spellings:
        return lines
    signs = {word for word, spelt in spellings.items() if spelt in ("$", "€", "£")}
    has_sign = bool(signs) and any(word.text in signs for line in lines for word in line.words)
    lines = [_respelt(line, spellings) for line in lines]
    return lines_of([word for line in lines for word in line.words], lines[0].page or 0) if has_sign else lines


def _respelt(line: Line, spellings: dict[str, str]) -> Line:
    if spellings.keys().isdisjoint(line.text.split(" ")):
        return line
    cells = ([word._replace(text=spellings.get(word.text, word.text)) for word in cell.words] for cell in line.cells)
    return Line(tuple(Text.of(words, line.page) for words in cells), line.top, line.bottom, line.bold)
