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


@contextmanager
def opened(data: bytes, source: str, password: str | None) -> Iterator[pdfium.PdfDocument]:
    with _LOCK:
        try:
            pdf = pdfium.PdfDocument(data, password=password)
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


def bare_text(pdf: pdfium.PdfDocument, number: int) -> str | None:
    """A page's text with no places, hidden or not. None if the page cannot be opened."""
    try:
        with closing(pdf[number - 1]) as page, closing(page.get_textpage()) as text_page:
            return str(text_page.get_text_range(errors="replace"))
    except pdfium.PdfiumError:
        return None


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
