"""Text that a later opaque shape paints over, as when a figure is whited out and typed again."""

import ctypes
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

Rect = tuple[float, float, float, float]  # PDF space: left, bottom, right, top

_LAST = 120  # objects of a page. Editors add theirs at the end, and to look at all would double the time to read
_SMALLEST = 4  # points; anything thinner is a rule


def painted_over(page: pdfium.PdfPage, words: Sequence[tuple[Rect, bytes]]) -> dict[int, bool]:
    """Of words given with their text objects, those under a later shape, and whether other text took their place."""
    count, texts = raw.FPDFPage_CountObjects(page.raw), {key for _, key in words}
    objects = {index: raw.FPDFPage_GetObject(page.raw, index) for index in range(max(count - _LAST, 0), count)}
    order = {bytes(item): index for index, item in objects.items()}
    kinds = {index: raw.FPDFPageObj_GetType(objects[index]) for key, index in order.items() if key not in texts}
    nested = max((index for index, kind in kinds.items() if kind == raw.FPDF_PAGEOBJ_FORM), default=-1)
    shapes = list(_shapes([(index, objects[index]) for index, kind in kinds.items() if kind == raw.FPDF_PAGEOBJ_PATH]))
    middles = sorted(((box[1] + box[3]) / 2, at) for at, (box, _) in enumerate(words)) if shapes else []
    found = dict[int, bool]()
    for index, (left, bottom, right, top) in shapes:
        level = (at for _, at in middles[bisect_left(middles, (bottom + 2,)) : bisect_left(middles, (top - 2,))])
        inside = [at for at in level if left - 1 < words[at][0][0] and words[at][0][2] < right + 1]
        under = [at for at in inside if order.get(words[at][1], nested) < index]
        if under and _is_opaque(objects[index]):
            later = [words[at][0] for at in inside if at not in under]
            found |= {at: any(_overlap(words[at][0], box) for box in later) for at in under}
    return found


def _shapes(objects: Sequence[tuple[int, Any]]) -> Iterator[tuple[int, Rect]]:
    left, bottom, right, top = edges = [ctypes.c_float() for _ in range(4)]
    for index, item in objects:
        raw.FPDFPageObj_GetBounds(item, *edges)
        if top.value - bottom.value > _SMALLEST and right.value - left.value > _SMALLEST:
            yield index, (left.value, bottom.value, right.value, top.value)


def _is_opaque(path: Any) -> bool:
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, fill, stroke)
    is_box = raw.FPDFPath_CountSegments(path) <= 6
    return is_box and fill.value != raw.FPDF_FILLMODE_NONE and not raw.FPDFPageObj_HasTransparency(path)


def _overlap(a: Rect, b: Rect) -> bool:
    return a[0] < b[2] - 0.5 and b[0] < a[2] - 0.5 and abs(a[1] - b[1]) < (a[3] - a[1]) / 2
