"""What PDFium knows of a page's characters, asked for many at a time.

A page takes thousands of calls, and pypdfium2's checking of each one's arguments costs more than the call. So these
go straight to the same functions, and write into one array.
"""

import ctypes
import math
import re
from collections import deque
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import repeat
from typing import Any, Literal, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

Rect = tuple[float, float, float, float]  # PDF space: left, bottom, right, top
Colour = tuple[int, int, int]  # red, green and blue, up to 255

_BOLD = re.compile(rb"bold|black|heavy|demi", re.IGNORECASE)
_LINE_END_HYPHEN = re.compile("[\x02\ufffe\xad]")
_BATCH = 512  # calls
_NUMBERS = (ctypes.c_uint * (6 * _BATCH))()  # where PDFium writes, as floats too. Its lock guards this as well
_SLOTS = [ctypes.byref(_NUMBERS, at) for at in range(0, ctypes.sizeof(_NUMBERS), ctypes.sizeof(ctypes.c_uint))]


def unchecked(function: Any, result: Any, *arguments: Any) -> Any:
    """A function of PDFium's that takes whatever it is given, unless the types of its `arguments` are named."""
    direct = ctypes.PYFUNCTYPE(result)(ctypes.cast(function, ctypes.c_void_p).value or 0)
    direct.argtypes = arguments or None  # type: ignore[assignment]
    return direct


def written(
    getter: Any, subjects: Sequence[Any], kind: Literal["f", "I"], width: int, pointers: int = 1, owner: Any = None
) -> list[list[Any]]:
    """Return a column for each of the `width` numbers that a getter writes of a subject. A failure leaves zeros."""
    values: list[Any] = []
    for start in range(0, len(subjects), _BATCH):
        batch = subjects[start : start + _BATCH]
        ctypes.memset(_NUMBERS, 0, ctypes.sizeof(_NUMBERS))
        targets = [_SLOTS[at : width * len(batch) : width] for at in range(pointers)]
        deque(map(getter, repeat(owner), batch, *targets) if owner else map(getter, batch, *targets), maxlen=0)
        values += memoryview(_NUMBERS).cast("B").cast(kind)[: width * len(batch)].tolist()
    return [values[at::width] for at in range(width)]


_get_box = unchecked(raw.FPDFText_GetLooseCharBox, ctypes.c_int)
_get_matrix = unchecked(raw.FPDFText_GetMatrix, ctypes.c_int)
_get_colour = unchecked(raw.FPDFText_GetFillColor, ctypes.c_int)
_get_object = unchecked(raw.FPDFText_GetTextObject, ctypes.c_void_p)
_get_mode = unchecked(raw.FPDFTextObj_GetTextRenderMode, ctypes.c_int, ctypes.c_void_p)
_get_font = unchecked(raw.FPDFTextObj_GetFont, ctypes.c_void_p, ctypes.c_void_p)


class Style(NamedTuple):
    turns: int | None  # quarter turns clockwise; None for slanted text such as a watermark
    bold: bool
    pale: bool
    unpainted: bool
    hidden: bool  # either of those two
    colour: Colour


class Characters:
    """The characters of an open text page, by their indices."""

    def __init__(self, text_page: pdfium.PdfTextPage) -> None:
        self._page, self._handle = text_page, ctypes.byref(text_page.raw.contents)

    def text(self) -> str:
        """With one character for each index."""
        page, count = self._page, self._page.count_chars()
        text: str = page.get_text_range(errors="replace") if count else ""
        if len(text) == count:  # the bulk call gives one code to line-end hyphens and to unnamed glyphs
            text = re.sub("\ufffe", lambda found: "-" if raw.FPDFText_IsHyphen(page, found.start()) else "\0", text)
        else:  # and it drops control characters
            codes = (raw.FPDFText_GetUnicode(page, index) for index in range(count))
            text = "".join(chr(code) if code < 0xD800 or 0xDFFF < code < 0x110000 else "\ufffd" for code in codes)
        return _LINE_END_HYPHEN.sub("-", text)

    def is_guessed(self, index: int) -> bool:
        """Whether PDFium put in a space or a line break that the page does not have."""
        return bool(raw.FPDFText_IsGenerated(self._page, index))

    def boxes(self, indices: Sequence[int]) -> list[Rect]:
        return list(zip(*self.edges(indices), strict=True))

    def edges(self, indices: Sequence[int]) -> list[list[float]]:
        """Return the lefts, bottoms, rights and tops of the boxes."""
        lefts, tops, rights, bottoms = written(_get_box, indices, "f", 4, owner=self._handle)
        return [lefts, bottoms, rights, tops]

    def ink(self, index: int) -> Rect:
        """Return the box of a character's own outline, where `boxes` gives that of its line."""
        box: Rect = self._page.get_charbox(index)
        return box

    def objects(self, indices: Iterable[int]) -> list[int | None]:
        """The address of the text object that draws each."""
        return list(map(_get_object, repeat(self._handle), indices))

    def styles(self, indices: Sequence[int], objects: Sequence[int | None] = ()) -> list[Style]:
        """Return the style of each. Their `objects` may be given, if they are at hand."""
        objects = objects or self.objects(indices)
        each = dict(zip(objects, indices, strict=True))  # one character tells for its whole text object
        styles = dict(zip(each, self._read_styles(list(each), list(each.values())), strict=True))
        return list(map(styles.__getitem__, objects))

    def _read_styles(self, objects: list[int | None], indices: list[int]) -> Iterable[Style]:
        a, b, *_ = written(_get_matrix, indices, "f", 6, owner=self._handle)
        channels = written(_get_colour, indices, "I", 4, pointers=4, owner=self._handle)
        fonts = list(map(_get_font, objects))
        bold = {font: self._is_bold(index) for font, index in dict(zip(fonts, indices, strict=True)).items()}
        return map(_style, a, b, map(bold.get, fonts), map(_get_mode, objects), *channels)

    def _is_bold(self, index: int) -> bool:
        name = ctypes.create_string_buffer(128)
        raw.FPDFText_GetFontInfo(self._page, index, name, len(name), None)
        return bool(_BOLD.search(name.value))


@lru_cache(maxsize=1024)
def _style(a: float, b: float, bold: bool, mode: int, red: int, green: int, blue: int, alpha: int) -> Style:
    turns = -math.atan2(b, a) / (math.pi / 2)
    unpainted = mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE or alpha == 0
    pale = not unpainted and min(red, green, blue) > 245
    return Style(
        round(turns) % 4 if abs(turns - round(turns)) < 0.08 else None,
        bold or mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE,
        pale,
        unpainted,
        pale or unpainted,
        (red, green, blue),
    )
