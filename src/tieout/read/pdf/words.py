"""The words that a reader sees on a PDF page, with their boxes."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from tieout.core.evidence import Box
from tieout.read.document import Word
from tieout.read.pdf.covers import Rect, painted_over
from tieout.read.pdf.glyphs import Glyphs
from tieout.read.pdf.ink import Ink

_TOKEN = re.compile(r"[^ \t\r\n\xa0\u2000-\u200b\u202f\ufeff]+")
_BOLD = re.compile(rb"bold|black|heavy|demi", re.IGNORECASE)
_LINE_END_HYPHEN = str.maketrans("\x02\ufffe\xad", "---")
_SCANNERS_OWN = 0.92  # how sure we are of the text layer that some other OCR laid over a scan


class _Style(NamedTuple):
    turns: int | None  # quarter turns clockwise; None for slanted text such as a watermark
    bold: bool
    pale: bool
    unpainted: bool
    drawn_by: bytes  # the text object

    @property
    def hidden(self) -> bool:
        return self.pale or self.unpainted


def page_words(page: pdfium.PdfPage, glyphs: Glyphs) -> list[Word]:
    """Visible words in the page's main direction. Stamps in the margin and hidden text are left out."""
    text_page = page.get_textpage()
    try:
        found = list(_tokens(text_page, glyphs.mark(text_page, _characters(text_page))))
    finally:
        text_page.close()
    directions = Counter[int]()
    for text, _, style in found:
        if style.turns is not None:
            directions[style.turns] += len(text)
    if not directions:
        return []

    main, displayed = directions.most_common(1)[0][0], page.get_rotation() // 90
    bounds = page.get_bbox()
    level, show = _placer(bounds, -main % 4), _placer(bounds, displayed)
    turned, ink, words = -main % 4 != displayed, Ink(page), []
    inked = [box for _, box, style in found if not style.hidden]
    covered = painted_over(page, [(box, style.drawn_by) for _, box, style in found])
    for index, (text, box, style) in enumerate(found):
        on_page = box[2] > bounds[0] and box[0] < bounds[2] and box[3] > bounds[1] and box[1] < bounds[3]
        if style.turns != main or not on_page:
            continue
        if (style.pale and not ink.is_dark(show(box))) or (style.unpainted and not ink.has_marks(show(box))):
            continue
        if style.hidden and any(_overlap(box, other) for other in inked):
            continue  # the ink there is another word's
        if index in covered and (covered[index] or not ink.has_marks(show(box))):
            continue
        certainty = _SCANNERS_OWN if style.unpainted else None
        words.append(Word(text, *level(box), style.bold, show(box) if turned else None, certainty))
    return words


def _placer(bounds: Rect, turns: int) -> Callable[[Rect], Box]:
    """From PDF space to the page as seen after `turns` quarter turns clockwise."""
    left, bottom, right, top = bounds
    return (
        lambda r: Box(r[0] - left, top - r[3], r[2] - left, top - r[1]),
        lambda r: Box(r[1] - bottom, r[0] - left, r[3] - bottom, r[2] - left),
        lambda r: Box(right - r[2], r[1] - bottom, right - r[0], r[3] - bottom),
        lambda r: Box(top - r[3], right - r[2], top - r[1], right - r[0]),
    )[turns]


def _characters(text_page: pdfium.PdfTextPage) -> str:
    """The page's text, with one character for each of PDFium's character indices."""
    count = text_page.count_chars()
    text: str = text_page.get_text_range(errors="replace") if count else ""
    if len(text) == count:  # the bulk call gives one code to line-end hyphens and to unnamed glyphs
        text = re.sub("\ufffe", lambda found: "-" if raw.FPDFText_IsHyphen(text_page, found.start()) else "\0", text)
    else:  # and it drops control characters
        codes = (raw.FPDFText_GetUnicode(text_page, index) for index in range(count))
        text = "".join(chr(code) if code < 0xD800 or 0xDFFF < code < 0x110000 else "\ufffd" for code in codes)
    return text.translate(_LINE_END_HYPHEN)


def _tokens(text_page: pdfium.PdfTextPage, text: str) -> Iterator[tuple[str, Rect, _Style]]:
    """Asking only for each word's first and last box is what makes reading fast."""
    handle, rect, style_at = text_page.raw, raw.FS_RECTF(), _Styles(text_page.raw).at

    def box(index: int) -> Rect:
        raw.FPDFText_GetLooseCharBox(handle, index, rect)
        return rect.left, rect.bottom, rect.right, rect.top

    held: tuple[str, Rect, _Style] | None = None
    for start, end, style in _spans(text, style_at):
        first = box(start)
        last = box(end - 1) if end - start > 1 else first
        whole = style.turns != 0 or _in_one_piece(first, last, end - start)
        token = text[start:end]
        for piece, around in [(token, _union(first, last))] if whole else _pieces(token, map(box, range(start, end))):
            alike = held and held[2].hidden == style.hidden
            if held and alike and _touches(held[1], around) and raw.FPDFText_IsGenerated(handle, start - 1):
                held = held[0] + piece, _union(held[1], around), held[2]  # PDFium guessed a break inside a word
                continue
            if held:
                yield held
            held = piece, around, style
    if held:
        yield held


def _spans(text: str, style_at: Callable[[int], _Style]) -> Iterator[tuple[int, int, _Style]]:
    """Each token, with a number cut where hidden digits touch visible ones."""
    for match in _TOKEN.finditer(text):
        start, end = match.span()
        style = style_at(start)
        if end - start > 1 and text[end - 1].isdigit() and style_at(end - 1).hidden != style.hidden:
            cut = next(index for index in range(start, end) if style_at(index).hidden != style.hidden)
            yield start, cut, style
            start, style = cut, style_at(cut)
        yield start, end, style


def _touches(before: Rect, after: Rect) -> bool:
    height = after[3] - after[1]
    return -0.15 * height < after[0] - before[2] < 0.06 * height and abs(after[1] - before[1]) < 0.15 * height


def _in_one_piece(first: Rect, last: Rect, length: int) -> bool:
    height = first[3] - first[1]
    level = abs(first[1] - last[1]) < 0.2 * height and abs(first[3] - last[3]) < 0.3 * height
    return level and 0 <= last[0] - first[0] <= 0.8 * height * (length - 1)


def _pieces(text: str, boxes: Iterator[Rect]) -> Iterator[tuple[str, Rect]]:
    """Split a token that runs over a line break, across a gap or into a footnote mark."""
    piece, around = text[0], next(boxes)
    previous = around
    for character, box in zip(text[1:], boxes, strict=True):
        if _in_one_piece(previous, box, 2) or abs(box[0] - previous[2]) + abs(box[1] - previous[1]) < 0.5:
            piece, around = piece + character, _union(around, box)
        else:
            yield piece, around
            piece, around = character, box
        previous = box
    yield piece, around


def _overlap(a: Rect, b: Rect) -> bool:
    return a[0] < b[2] + 0.5 and b[0] < a[2] + 0.5 and b[1] < (a[1] + a[3]) / 2 < b[3]


def _union(a: Rect, b: Rect) -> Rect:
    return min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])


class _Styles:
    """The styles of a page's text objects. Many pages have an object for each word, so buffers are used again."""

    def __init__(self, handle: Any) -> None:
        self._handle, self._known = handle, dict[bytes, _Style]()
        self._matrix, self._name = raw.FS_MATRIX(), ctypes.create_string_buffer(128)
        self._colour = [ctypes.c_uint() for _ in "RGBA"]

    def at(self, index: int) -> _Style:
        text_object = raw.FPDFText_GetTextObject(self._handle, index)
        key = bytes(text_object)
        return self._known.get(key) or self._known.setdefault(key, self._read(index, text_object, key))

    def _read(self, index: int, text_object: Any, key: bytes) -> _Style:
        matrix, (red, green, blue, alpha) = self._matrix, self._colour
        self._name.value, red.value, alpha.value = b"", 0, 0  # as a call that fails leaves them
        raw.FPDFText_GetMatrix(self._handle, index, matrix)
        raw.FPDFText_GetFontInfo(self._handle, index, self._name, 128, None)
        raw.FPDFText_GetFillColor(self._handle, index, red, green, blue, alpha)
        mode = raw.FPDFTextObj_GetTextRenderMode(text_object)
        turns = -math.atan2(matrix.b, matrix.a) / (math.pi / 2)
        unpainted = mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE or alpha.value == 0
        return _Style(
            round(turns) % 4 if abs(turns - round(turns)) < 0.08 else None,
            _is_bold(self._name.value) or mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE,
            not unpainted and red.value > 245 and min(green.value, blue.value) > 245,
            unpainted,
            key,
        )


@lru_cache(maxsize=256)
def _is_bold(font: bytes) -> bool:
    return bool(_BOLD.search(font))
