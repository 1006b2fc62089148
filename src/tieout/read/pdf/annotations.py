"""Filled form fields, typed notes, stamps and strike-outs, which a viewer shows as a part of the page."""

import ctypes
import re
import textwrap
from collections.abc import Iterator

import pypdfium2 as pdfium
import pypdfium2.raw as raw

_NEVER_SHOWN = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_TEXT)  # the last is a closed sticky note
_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_USUAL_SIZE, _LETTER, _LEADING = 10, 0.56, 1.2  # points, and shares of the size


def page_as_shown(pdf: pdfium.PdfDocument, number: int) -> pdfium.PdfPage:
    """Return a page whose annotations have become its own content. Only the document in memory is changed."""
    page = pdf[number - 1]
    shown = drawn = 0
    for at in reversed(range(raw.FPDFPage_GetAnnotCount(page))):
        annotation = raw.FPDFPage_GetAnnot(page, at)
        if annotation and raw.FPDFAnnot_GetSubtype(annotation) not in _NEVER_SHOWN:
            unseen = raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN
            shown += not unseen
            drawn += not (unseen or raw.FPDFAnnot_HasKey(annotation, b"AP") or _typeset(annotation))
            if unseen:
                raw.FPDFPage_RemoveAnnot(page, at)
        raw.FPDFPage_CloseAnnot(annotation)
    if not shown:
        return page
    if drawn:  # PDFium makes the appearance of a strike-out or a box only when it draws the page
        page.render(scale=8 / max(page.get_size())).close()
    bounds = page.get_bbox()  # flattening takes a page that inherits its size for a US letter
    page.set_mediabox(*bounds)
    page.set_cropbox(*bounds)
    raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
    page.close()
    return pdf[number - 1]


def _typeset(annotation: raw.FPDF_ANNOTATION) -> bool:
    """Give a typed note or a text field that has no appearance one, as viewers do. Return whether it was one."""
    kind, rect = raw.FPDFAnnot_GetSubtype(annotation), raw.FS_RECTF()
    is_field = kind == raw.FPDF_ANNOT_WIDGET and _string(annotation, b"FT") in ("Tx", "Ch")
    text = _string(annotation, b"V" if is_field else b"Contents") if is_field or kind == raw.FPDF_ANNOT_FREETEXT else ""
    if not text.strip() or not raw.FPDFAnnot_GetRect(annotation, rect):
        return False
    left, top = min(rect.left, rect.right), max(rect.top, rect.bottom)
    width, height = abs(rect.right - rect.left), abs(rect.top - rect.bottom)
    stated = re.search(r"(\d{1,3}(?:\.\d+)?)\s+Tf", _string(annotation, b"DA"))
    size = (float(stated[1]) if stated else 0) or _USUAL_SIZE
    lines = list(_wrapped(text, max(1, int(width / (size * _LETTER)))))
    size = min(size, height / (_LEADING * len(lines)), width / (_LETTER * max(map(len, lines))))
    shown = " ".join(f"<{line.encode('cp1252', 'replace').hex()}> '" for line in lines)
    stream = (
        f"BT /Helvetica {size:f} Tf {size * _LEADING:f} TL {left:f} {top + size * (_LEADING - 1):f} Td {shown} ET\0"
    )
    wide = ctypes.cast(ctypes.create_string_buffer(stream.encode("utf-16-le")), raw.FPDF_WIDESTRING)
    return bool(raw.FPDFAnnot_SetAP(annotation, raw.FPDF_ANNOT_APPEARANCEMODE_NORMAL, wide))


def _wrapped(text: str, letters: int) -> Iterator[str]:
    for line in text.replace("−", "-").splitlines():
        is_value = len(line.split()) < 5  # "1 250,00 EUR" must stay in one piece
        yield from [line] if is_value else textwrap.wrap(line, letters, break_long_words=False, break_on_hyphens=False)


def _string(annotation: raw.FPDF_ANNOTATION, key: bytes) -> str:
    buffer = ctypes.create_string_buffer(size := raw.FPDFAnnot_GetStringValue(annotation, key, None, 0))
    raw.FPDFAnnot_GetStringValue(annotation, key, ctypes.cast(buffer, raw.FPDF_WIDESTRING), size)
    return buffer.raw.decode("utf-16-le", "replace").rstrip("\0")
