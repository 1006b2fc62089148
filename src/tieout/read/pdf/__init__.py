"""PDF files. A page is read by OCR only where its text layer is missing or garbage."""

import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import filterfalse
from typing import TYPE_CHECKING

import pypdfium2 as pdfium

from tieout.core import extras
from tieout.core.machine import collector_paused
from tieout.read.document import LONG, Document, Line, Text, Word
from tieout.read.layout import lines_of, without_margins
from tieout.read.limits import PAGES
from tieout.read.ocr.pages import RESOLUTION, sights_of
from tieout.read.ocr.pictures import Pictures
from tieout.read.ocr.sight import pixels_per_point
from tieout.read.ocr.words import words_of
from tieout.read.options import Options, Skim
from tieout.read.paged import Flaw, document_of, flaw_in
from tieout.read.pdf.engine import bare_text, draw, opened
from tieout.read.pdf.glyphs import Glyphs
from tieout.read.pdf.ink import Ink
from tieout.read.pdf.words import page_words

if TYPE_CHECKING:
    from PIL.Image import Image

_LEGIBLE = re.compile(r"[^\W_]{2}|\d|^[-–—$%•.]+$")
_ILLEGIBLE = re.compile("[\ufffd\U000f0000-\U000ffffd@^~|\\\\]")
_FEW_WORDS = 8
_STAMP_WORDS = 60  # as many as a signing service or a mail room prints over a scan


def read_pdf(data: bytes, source: str, options: Options) -> Document:
    with opened(data, source, options.password) as pdf:
        PAGES.check(len(pdf), source)
        skipped = _skipped(pdf, options.skim) if options.skim and len(pdf) >= LONG else frozenset()
        pages, flaws = _typed_pages(pdf, skipped)
        causes = {number: cause for number, cause in _without_text(pdf, pages, skipped) if number not in flaws}
        try:
            scanned, slants = _scanned_pages(pdf, list(causes), data, options) if causes else ({}, {})
        except ImportError as error:
            remedy = f"OCR cannot start ({error}); {extras.remedy('ocr')}"
            flaws |= {number: Flaw(f"not read: {cause}", remedy) for number, cause in causes.items()}
            scanned, slants = {number: [] for number in causes if _is_garbled(pages[number - 1])}, {}
        else:
            flaws |= {number: flaw for number, lines in scanned.items() if (flaw := flaw_in(lines))}
    pages = [scanned.get(number, lines) for number, lines in enumerate(pages, 1)]
    return document_of(source, data, options, pages, flaws, _layered(pages) | slants, skipped)


def draw_pages(document: Document, numbers: Iterable[int], scale: float) -> Iterator[tuple[int, "Image", float]]:
    """Each page's number, its picture, and the picture's pixels per point. The document may be an image file."""
    if not document.original.startswith(b"%PDF-"):
        frames = Pictures(document.original, document.source)
        yield from ((number, *frames.draw(number, scale)) for number in numbers)
        return
    with opened(document.original, document.source, document.options.password) as pdf:
        pictures = [(number, *draw(pdf[number - 1], scale)) for number in numbers]
    yield from pictures


def _skipped(pdf: pdfium.PdfDocument, skim: Skim) -> frozenset[int]:
    """A page that a whole reading would report as unread is never left out: a damaged one, or a scan without OCR."""
    texts = {number: bare_text(pdf, number) for number in range(1, len(pdf) + 1)}
    wanted, has_ocr = skim([text or "" for text in texts.values()]), extras.is_installed("ocr")

    def is_readable(text: str | None) -> bool:
        if text is None or has_ocr:
            return text is not None
        return len(words := text.split()) > 2 * _STAMP_WORDS and not _are_garbled(words[::8])

    return frozenset(number for number, text in texts.items() if number not in wanted and is_readable(text))


@collector_paused()
def _typed_pages(pdf: pdfium.PdfDocument, skipped: frozenset[int]) -> tuple[list[list[Line]], dict[int, Flaw]]:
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
    return [[_respelt(line, spellings) for line in lines] for lines in pages] if spellings else pages, flaws


def _without_text(
    pdf: pdfium.PdfDocument, pages: list[list[Line]], skipped: frozenset[int]
) -> Iterator[tuple[int, str]]:
    """The pages that show something which their text does not hold, and why."""
    bodies, _ = without_margins(pages, len(skipped))
    counts = [sum(len(cell.words) for line in body for cell in line.cells) for body in bodies]
    is_typed = len(skipped) + sum(count > _STAMP_WORDS for count in counts) >= max(3, len(pages) / 2)
    for number, (body, count) in enumerate(zip(bodies, counts, strict=True), 1):
        if number in skipped:
            continue
        if _is_garbled(body):
            yield number, "garbled text"
        elif count <= _STAMP_WORDS and _is_picture(pdf, number, count, pages[number - 1], is_typed):
            yield number, "a picture with no text layer"


def _is_picture(pdf: pdfium.PdfDocument, number: int, count: int, printed: list[Line], is_typed: bool) -> bool:
    """A typed document's cover is read well enough if it has a title, and not worth OCR if it is a photograph."""
    try:
        ink = Ink(pdf[number - 1])
    except pdfium.PdfiumError:
        return False  # already reported
    is_cover = is_typed and number in (1, len(pdf))
    if (count and is_cover and number == 1) or (count > _FEW_WORDS and not ink.is_one_image()):
        return False
    share = ink.share_outside(word.box for word in _words(printed))
    least = 0.03 if count and not ink.is_one_image() else 0.004 if is_typed or count else 0.0003
    return share > least and not (is_cover and ink.is_photograph())


def _scanned_pages(
    pdf: pdfium.PdfDocument, numbers: list[int], data: bytes, options: Options
) -> tuple[dict[int, list[Line]], dict[int, float]]:
    """Their lines, and how their text slants."""
    sizes = {number: pixels_per_point(*pdf.get_page_size(number - 1)) for number in numbers}  # 1 for A4

    def picture(number: int) -> "Image":
        with closing(pdf[number - 1]) as page:  # an open page keeps its decoded images
            return draw(page, RESOLUTION / sizes[number])[0]

    sights = sights_of(data, numbers, picture, options)
    lines = {number: lines_of(words_of(sights[number], sizes[number]), number) for number in numbers}
    return lines, {number: sights[number].angle for number in numbers}


def _layered(pages: list[list[Line]]) -> dict[int, float]:
    """Upright scans that came with a text layer. It has OCR's slips too, so their amounts may be read again."""
    middles = {number: lines[len(lines) // 2].words[0] for number, lines in enumerate(pages, 1) if lines}
    return {number: 0.0 for number, word in middles.items() if word.certainty and not word.shown}


def _words(lines: list[Line]) -> Iterator[Word]:
    return (word for line in lines for word in line.words)


def _respelt(line: Line, spellings: dict[str, str]) -> Line:
    if spellings.keys().isdisjoint(line.text.split(" ")):
        return line
    cells = ([word._replace(text=spellings.get(word.text, word.text)) for word in cell.words] for cell in line.cells)
    return Line(tuple(Text.of(words, line.page) for words in cells), line.top, line.bottom, line.bold)


def _is_garbled(body: list[Line]) -> bool:
    return _are_garbled(" ".join([line.text for line in body[:: max(1, len(body) // 12)]]).split())


def _are_garbled(sample: list[str]) -> bool:
    legible = len(list(filterfalse(_ILLEGIBLE.search, filter(_LEGIBLE.search, sample))))
    return len(sample) > _FEW_WORDS and legible < len(sample) / 2
