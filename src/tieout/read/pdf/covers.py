"""Text that a later opaque shape paints over, as when a figure is whited out and typed again."""

import ctypes
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import repeat

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from tieout.read.pdf.characters import Rect, unchecked

_LAST = 120  # objects of a page. Editors add theirs at the end, and to look at all would double the time to read
_SMALLEST = 4  # points; anything thinner is a rule

_get_object = unchecked(raw.FPDFPage_GetObject, ctypes.c_void_p)
_get_kind = unchecked(raw.FPDFPageObj_GetType, ctypes.c_int, ctypes.c_void_p)
_get_bounds = unchecked(raw.FPDFPageObj_GetBounds, ctypes.c_int)


def painted_over(page: pdfium.PdfPage, words: Sequence[Rect], drawn_by: Callable[[int], int | None]) -> dict[int, bool]:
    """The positions of the words under a later shape, and whether other text took their place."""
    count = raw.FPDFPage_CountObjects(page.raw)
    objects = list(map(_get_object, repeat(ctypes.byref(page.raw.contents)), range(max(count - _LAST, 0), count)))
    kinds = list(map(_get_kind, objects))
    shapes = list(_shapes((index, objects[index]) for index, kind in enumerate(kinds) if kind == raw.FPDF_PAGEOBJ_PATH))
    if not shapes:
        return {}
    order = {item: index for index, item in enumerate(objects)}
    nested = max((index for index, kind in enumerate(kinds) if kind == raw.FPDF_PAGEOBJ_FORM), default=-1)
    middles = sorted([((box[1] + box[3]) / 2, at) for at, box in enumerate(words)])
    found = dict[int, bool]()
    for index, (left, bottom, right, top) in shapes:
        level = middles[bisect_left(middles, (bottom + 2,)) : bisect_left(middles, (top - 2,))]
        inside = [at for _, at in level if left - 1 < words[at][0] and words[at][2] < right + 1]
        under = [at for at in inside if order.get(drawn_by(at), nested) < index]
        if under and _is_opaque(objects[index]):
            later = [words[at] for at in inside if at not in under]
            found |= {at: any(_overlap(words[at], box) for box in later) for at in under}
    return found


def _shapes(paths: Iterable[tuple[int, int]]) -> Iterator[tuple[int, Rect]]:
    left, bottom, right, top = edges = [ctypes.c_float() for _ in range(4)]
    targets = [ctypes.byref(edge) for edge in edges]
    for index, address in paths:
        _get_bounds(ctypes.c_void_p(address), *targets)
        if top.value - bottom.value > _SMALLEST and right.value - left.value > _SMALLEST:
            yield index, (left.value, bottom.value, right.value, top.value)


def _is_opaque(address: int) -> bool:
    path, fill, stroke = ctypes.cast(address, raw.FPDF_PAGEOBJECT), ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, fill, stroke)
    is_box = raw.FPDFPath_CountSegments(path) <= 6
    return is_box and fill.value != raw.FPDF_FILLMODE_NONE and not raw.FPDFPageObj_HasTransparency(path)


def _overlap(a: Rect, b: Rect) -> bool:
    return a[0] < b[2] - 0.5 and b[0] < a[2] - 0.5 and abs(a[1] - b[1]) < (a[3] - a[1]) / 2
