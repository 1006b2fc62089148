"""Scans and photographs. The engine is the `ocr` extra, and is imported only when a page needs it."""

from tieout.core import extras
from tieout.core.errors import UnreadableError
from tieout.read.document import Document
from tieout.read.layout.lines import lines_of
from tieout.read.ocr.bends import is_bent
from tieout.read.ocr.pages import RESOLUTION, sights_of
from tieout.read.ocr.pictures import Pictures
from tieout.read.ocr.words import words_of
from tieout.read.options import Options
from tieout.read.paged import BENT, document_of, flaw_in


def read_image(data: bytes, source: str, options: Options) -> Document:
    """A PNG, a JPEG, or a TIFF of one or more pages."""
    pictures = Pictures(data, source)
    numbers = range(1, pictures.count + 1)
    try:
        sights = sights_of(data, numbers, lambda n: pictures.draw(n, 1.5 * RESOLUTION, enlarge=False)[0], options)
    except ImportError as error:
        cause = f"a picture needs OCR, which cannot start ({error})"
        raise UnreadableError(f"{source}: {cause}; {extras.remedy('ocr')}") from error
    bent = {number: BENT for number in numbers if is_bent(sights[number])}
    pages = [[] if number in bent else lines_of(words_of(sights[number]), number) for number in numbers]
    unread = {number: flaw for number in numbers if (flaw := flaw_in(pages[number - 1]))}
    return document_of(source, data, options, pages, unread | bent, {n: sight.angle for n, sight in sights.items()})
