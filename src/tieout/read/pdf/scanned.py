"""Which pages of a PDF are pictures or garbage, and reading those by OCR."""

import re
from collections.abc import Iterator
from contextlib import closing
from itertools import filterfalse
from typing import TYPE_CHECKING

import pypdfium2 as pdfium

from tieout.read.document import Line
from tieout.read.layout.lines import lines_of
from tieout.read.layout.margins import without_margins
from tieout.read.ocr.bends import is_bent
from tieout.read.ocr.page import pixels_per_point
from tieout.read.ocr.pages import RESOLUTION, sights_of
from tieout.read.ocr.words import words_of
from tieout.read.options import Options
from tieout.read.paged import BENT, Flaw, flaw_in
from tieout.read.pdf.annotations import page_as_shown
from tieout.read.pdf.engine import draw
from tieout.read.pdf.ink import Ink

if TYPE_CHECKING:
    from PIL.Image import Image

_LEGIBLE = re.compile(r"[^\W_]{2}|\d|^[-–—$%•.]+$")
_ILLEGIBLE = re.compile("[\ufffd\U000f0000-\U000ffffd@^~|\\\\]")
_FEW_WORDS = 8
_STAMP_WORDS = 60  # as many as a signing service or a mail room prints over a scan


def without_text(
    pdf: pdfium.PdfDocument, pages: list[list[Line]], skipped: frozenset[int]
) -> Iterator[tuple[int, str]]:
    """The pages that show something which their text does not hold, and why."""
    bodies, _ = without_margins(pages, len(skipped))
    counts = [sum(len(cell.words) for line in body for cell in line.cells) for body in bodies]
    is_typed = len(skipped) + sum(count > _STAMP_WORDS for count in counts) >= max(3, len(pages) / 2)
    for number, (body, count) in enumerate(zip(bodies, counts, strict=True), 1):
        if number in skipped:
            continue
        if is_garbled(body):
            yield number, "garbled text"
        elif count <= _STAMP_WORDS and _is_picture(pdf, number, count, pages[number - 1], is_typed):
            yield number, "a picture with no text layer"


def _is_picture(pdf: pdfium.PdfDocument, number: int, count: int, printed: list[Line], is_typed: bool) -> bool:
    """A typed document's cover is read well enough if it has a title, and not worth OCR if it is a photograph."""
    try:
        ink = Ink(page_as_shown(pdf, number))
    except pdfium.PdfiumError:
        return False  # already reported
    is_cover = is_typed and number in (1, len(pdf))
    if (count and is_cover and number == 1) or (count > _FEW_WORDS and not ink.is_one_image()):
        return False
    share = ink.share_outside(word.box for line in printed for word in line.words)
    least = 0.03 if count and not ink.is_one_image() else 0.004 if is_typed or count else 0.0003
    return share > least and not (is_cover and ink.is_photograph())


def scanned_pages(
    pdf: pdfium.PdfDocument, numbers: list[int], data: bytes, options: Options
) -> tuple[dict[int, list[Line]], dict[int, float], dict[int, Flaw]]:
    """Return their lines, how their text slants, and why some were not read in full."""
    sizes = {number: pixels_per_point(*pdf.get_page_size(number - 1)) for number in numbers}  # 1 for A4

    def picture(number: int) -> "Image":
        with closing(page_as_shown(pdf, number)) as page:  # an open page keeps its decoded images
            return draw(page, RESOLUTION / sizes[number])[0]

    sights = sights_of(data, numbers, picture, options)
    bent = {number: BENT for number in numbers if is_bent(sights[number])}
    lines = {n: [] if n in bent else lines_of(words_of(sights[n], sizes[n]), n) for n in numbers}
    flaws = {number: flaw for number in numbers if (flaw := flaw_in(lines[number]))}
    return lines, {number: sights[number].angle for number in numbers}, flaws | bent


def layered(pages: list[list[Line]]) -> dict[int, float]:
    """Upright scans that came with a text layer. It has OCR's slips too, so their amounts may be read again."""
    middles = {number: lines[len(lines) // 2].words[0] for number, lines in enumerate(pages, 1) if lines}
    return {number: 0.0 for number, word in middles.items() if word.certainty and not word.shown}


def is_garbled(body: list[Line]) -> bool:
    return _are_garbled(" ".join([line.text for line in body[:: max(1, len(body) // 12)]]).split())


def _are_garbled(sample: list[str]) -> bool:
    legible = len(list(filterfalse(_ILLEGIBLE.search, filter(_LEGIBLE.search, sample))))
    return len(sample) > _FEW_WORDS and legible < len(sample) / 2


def is_surely_typed(text: str) -> bool:
    """Whether a page with this bare text needs no OCR, whatever else it shows."""
    return len(words := text.split()) > 2 * _STAMP_WORDS and not _are_garbled(words[::8])
