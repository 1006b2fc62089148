"""A PDF's text layer as lines, with the letters mended that its fonts fail to name."""

import pypdfium2 as pdfium

from tieout.core.machine import collector_paused
from tieout.read.document import Line, Text
from tieout.read.layout import lines_of
from tieout.read.paged import Flaw
from tieout.read.pdf.glyphs import Glyphs
from tieout.read.pdf.words import page_words


@collector_paused()
def typed_pages(pdf: pdfium.PdfDocument, skipped: frozenset[int]) -> tuple[list[list[Line]], dict[int, Flaw]]:
    glyphs, pages, flaws = Glyphs(), list[list[Line]](), dict[int, Flaw]()
    for number in range(1, len(pdf) + 1):
        if number in skipped:
            pages.append([])
            continue
        try:
            page = pdf[number - 1]
            pages.append(lines_of(page_words(page, glyphs), number))
            page.close()
        except pdfium.PdfiumError:
            pages.append([])
            flaws[number] = Flaw("not read: could not be opened")
    spellings = glyphs.spellings({word for lines in pages for line in lines for word in line.text.split(" ")})
    return [_respelt_page(lines, spellings) for lines in pages] if spellings else pages, flaws


def _respelt_page(lines: list[Line], spellings: dict[str, str]) -> list[Line]:
    """Return the lines with their words mended. A currency sign that is now known changes where cells begin."""
    signs = {word for word, spelt in spellings.items() if spelt in ("$", "€", "£")}
    has_sign = bool(signs) and any(word.text in signs for line in lines for word in line.words)
    lines = [_respelt(line, spellings) for line in lines]
    return lines_of([word for line in lines for word in line.words], lines[0].page or 0) if has_sign else lines


def _respelt(line: Line, spellings: dict[str, str]) -> Line:
    if spellings.keys().isdisjoint(line.text.split(" ")):
        return line
    cells = ([word._replace(text=spellings.get(word.text, word.text)) for word in cell.words] for cell in line.cells)
    return Line(tuple(Text.of(words, line.page) for words in cells), line.top, line.bottom, line.bold)
