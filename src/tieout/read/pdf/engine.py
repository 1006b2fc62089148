"""Opening and drawing PDFs. PDFium is not thread-safe, so all use of it goes through one lock."""

import math
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from tieout.core.errors import UnreadableError

if TYPE_CHECKING:
    from PIL.Image import Image

Pixels = tuple[int, int, int, int]  # left, top, right, bottom

_LOCK = threading.RLock()
_LONGEST_SIDE = 5000  # pixels; a poster-sized page is drawn smaller rather than filling the memory
_MOST_HELD = 32  # pages, of a megabyte or two each


class Pdf(pdfium.PdfDocument):  # type: ignore[misc]
    """A document that can hold some pages open with their text, since loading those is most of reading them."""

    def __init__(self, data: bytes, password: str | None) -> None:
        super().__init__(data, password=password)
        self._pages: dict[int, pdfium.PdfPage] = {}
        self._texts: dict[pdfium.PdfPage, pdfium.PdfTextPage] = {}

    def get_page(self, index: int) -> pdfium.PdfPage:
        return self._pages.pop(index, None) or super().get_page(index)

    def text_of(self, page: pdfium.PdfPage) -> pdfium.PdfTextPage:
        return self._texts.pop(page, None) or page.get_textpage()

    def bare_text(self, number: int) -> str | None:
        """Return a page's text with no places, hidden or not, and hold the page. None if it cannot be opened."""
        try:
            page = self._pages[number - 1] = self[number - 1]
            text_page = self._texts[page] = page.get_textpage()
            return str(text_page.get_text_range(errors="replace"))
        except pdfium.PdfiumError:
            return None

    def let_go(self, number: int, is_wanted: bool = False) -> None:
        """Close a page that is held, unless it is wanted again and few others are."""
        if (not is_wanted or len(self._pages) > _MOST_HELD) and (page := self._pages.pop(number - 1, None)):
            self._texts.pop(page, None)
            page.close()


@contextmanager
def opened(data: bytes, source: str, password: str | None) -> Iterator[Pdf]:
    with _LOCK:
        try:
            pdf = Pdf(data, password)
        except pdfium.PdfiumError as error:
            raise UnreadableError(f"{source}: {_cause(error, data, password)}") from error
        try:
            if pdf.get_formtype() == raw.FORMTYPE_ACRO_FORM:
                pdf.init_forms()  # which draws the values of fields that ask for it
            yield pdf
        finally:
            pdf.close()


def _cause(error: pdfium.PdfiumError, data: bytes, password: str | None) -> str:
    if error.err_code == raw.FPDF_ERR_PASSWORD:
        if password:
            return "the password does not open this PDF; check --password"
        return "the PDF is password-protected; open it with --password"
    if error.err_code == raw.FPDF_ERR_SECURITY:
        return "the PDF has a kind of encryption that cannot be opened; save an unprotected copy"
    if b"%%EOF" not in data[-2048:]:
        return "the PDF is cut off before its end; download or save it again"
    return "the PDF is damaged or has no pages; download or save it again"


def fitting_scale(page: pdfium.PdfPage, scale: float) -> float:
    return float(min(scale, _LONGEST_SIDE / max(page.get_size())))


def size_at(page: pdfium.PdfPage, scale: float) -> tuple[int, int]:
    return math.ceil(page.get_width() * scale), math.ceil(page.get_height() * scale)


def draw(page: pdfium.PdfPage, scale: float, mode: str = "RGB", part: Pixels | None = None) -> tuple["Image", float]:
    """A picture of the page or of a part of it, and the pixels per point that it really has."""
    scale = fitting_scale(page, scale)
    width, height = size_at(page, scale)
    left, top, right, bottom = part or (0, 0, width, height)
    crop = [max(cut - 0.5, 0) / scale for cut in (left, height - bottom, width - right, top)]  # which is rounded up
    with closing(page.render(scale=scale, crop=crop)) as bitmap:
        return bitmap.to_pil().convert(mode), scale
