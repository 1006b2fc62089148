"""PDF files. A page is read by OCR only where its text layer is missing or garbage."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from tieout.core import extras
from tieout.read.assembly import left_out
from tieout.read.document import LONG, Document
from tieout.read.limits import PAGES
from tieout.read.ocr.pictures import Pictures
from tieout.read.options import Options, Skim
from tieout.read.paged import Flaw, document_of
from tieout.read.pdf.ahead import File, read_ahead
from tieout.read.pdf.annotations import page_as_shown
from tieout.read.pdf.engine import Pdf, draw, opened
from tieout.read.pdf.scanned import is_garbled, is_surely_typed, layered, scanned_pages, without_text
from tieout.read.pdf.typed import typed_pages

if TYPE_CHECKING:
    from PIL.Image import Image

_NONE = frozenset[int]()
_WORTH_A_PROCESS = 120  # pages of bare text, which take about twice as long to read as it does to start


def read_pdf(data: bytes, source: str, options: Options) -> Document:
    file = File(data, source, options.password)
    with opened(*file) as pdf:
        PAGES.check(len(pdf), source)
        unwanted, plain = _skimmed(pdf, file, options.skim) if options.skim and len(pdf) >= LONG else (_NONE, _NONE)
        pages, flaws, gone = typed_pages(pdf, unwanted & plain, file)
        causes = {number: cause for number, cause in without_text(pdf, pages, unwanted & plain) if number not in flaws}
        skipped = unwanted.difference(causes, flaws)  # a scan may be a statement, whatever its bare text says
        try:
            scanned, slants, unread = scanned_pages(pdf, list(causes), data, options) if causes else ({}, {}, {})
        except ImportError as error:
            remedy = f"OCR cannot start ({error}); {extras.remedy('ocr')}"
            flaws |= {number: Flaw(f"not read: {cause}", remedy) for number, cause in causes.items()}
            scanned, slants = {number: [] for number in causes if is_garbled(pages[number - 1])}, {}
        else:
            flaws |= unread
    pages = [[] if number in skipped else scanned.get(number, lines) for number, lines in enumerate(pages, 1)]
    document = document_of(source, data, options, pages, flaws, layered(pages) | slants, skipped)
    unseen = left_out([f"“{text}” (page {n})" for n, text in gone.items()], "Struck-out, clipped or covered text")
    return replace(document, doubts=(*document.doubts, *unseen), unseen=frozenset(gone))


def draw_pages(document: Document, numbers: Iterable[int], scale: float) -> Iterator[tuple[int, "Image", float]]:
    """Each page's number, its picture, and the picture's pixels per point. The document may be an image file."""
    if not document.original.startswith(b"%PDF-"):
        frames = Pictures(document.original, document.source)
        yield from ((number, *frames.draw(number, scale)) for number in numbers)
        return
    with opened(document.original, document.source, document.options.password) as pdf:
        pictures = [(number, *draw(page_as_shown(pdf, number), scale)) for number in numbers]
    yield from pictures


def _skimmed(pdf: Pdf, file: File, skim: Skim) -> tuple[frozenset[int], frozenset[int]]:
    """Return the pages that a skim does not choose, and those that need no test of whether they are scans.

    A scan behind all chosen pages is an exhibit. It is passed over, unless a whole reading would report it as unread.
    """
    wanted, typed, sound = set[int](), set[int](), set[int]()

    def read() -> Iterator[str]:
        for number in numbers:
            yield (text := ready(number) or pdf.bare_text(number)) or ""
            sound.update(() if text is None else [number])
            typed.update([number] if text and is_surely_typed(text) else ())
            pdf.let_go(number, is_wanted=number in wanted or number not in typed)  # or it would be loaded again

    with read_ahead(file, _bare_text, numbers := range(1, len(pdf) + 1), _WORTH_A_PROCESS) as ready:
        for number in skim.pages(read()):
            wanted.add(number)
    exhibits = sound.intersection(numbers[max(wanted, default=0) :]) if extras.is_installed("ocr") else ()
    return frozenset(numbers).difference(wanted), frozenset(typed.union(exhibits))


def _bare_text(pdf: Pdf, number: int) -> str | None:
    text = pdf.bare_text(number)
    pdf.let_go(number)
    return text
