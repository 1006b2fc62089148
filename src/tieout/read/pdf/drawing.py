"""What a page draws beside its text, and in which order: rules, boxes, pictures, and the clips around text."""

import ctypes
from collections import deque
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import compress, repeat
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from tieout.read.pdf.characters import Rect, unchecked

_ADDRESS, _INT = ctypes.c_void_p, ctypes.c_int
_get_object = unchecked(raw.FPDFPage_GetObject, _ADDRESS)
_get_inner = unchecked(raw.FPDFFormObj_GetObject, _ADDRESS, _ADDRESS, ctypes.c_ulong)
_get_kind = unchecked(raw.FPDFPageObj_GetType, _INT, _ADDRESS)
_get_bounds = unchecked(raw.FPDFPageObj_GetBounds, _INT)
_get_clip = unchecked(raw.FPDFPageObj_GetClipPath, _ADDRESS, _ADDRESS)
_count_paths = unchecked(raw.FPDFClipPath_CountPaths, _INT, _ADDRESS)
_count_points = unchecked(raw.FPDFClipPath_CountPathSegments, _INT, _ADDRESS, _INT)
_get_point = unchecked(raw.FPDFClipPath_GetPathSegment, _ADDRESS, _ADDRESS, _INT, _INT)
_SHAPES = (raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE)


class Shape(NamedTuple):
    """A path or a picture."""

    address: int
    rect: Rect
    is_picture: bool


class _Space(NamedTuple):
    """Where a form, which is a group of objects, puts them on the page."""

    matrix: pdfium.PdfMatrix | None = None
    clip: Rect | None = None

    def placed(self, rect: Rect) -> Rect:
        return rect if self.matrix is None else self.matrix.on_rect(*rect)


class Drawing:
    """The objects of an open page, by their addresses."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self.order: dict[int | None, int] = {}
        self.shapes: list[Shape] = []
        self.clips: dict[int | None, Rect] = {}  # of the text objects that have one
        self._outlines: dict[int, Rect] = {}  # of each clipping path, by its first point; objects share them
        count, handle = raw.FPDFPage_CountObjects(page.raw), ctypes.byref(page.raw.contents)
        self._add(list(map(_get_object, repeat(handle), range(count))), _Space())

    def _add(self, objects: list[int], space: _Space) -> None:
        kinds, done = list(map(_get_kind, objects)), 0
        for at in (at for at, kind in enumerate(kinds) if kind == raw.FPDF_PAGEOBJ_FORM):
            self._add_plain(objects[done:at], kinds[done:at], space)
            form, matrix, done = handle_of(objects[at]), raw.FS_MATRIX(), at + 1
            raw.FPDFPageObj_GetMatrix(form, matrix)
            own = pdfium.PdfMatrix.from_raw(matrix)
            inner = _Space(
                own.multiply(space.matrix) if space.matrix else own, self._clip(_get_clip(objects[at]), space)
            )
            self._add(list(map(_get_inner, repeat(objects[at]), range(raw.FPDFFormObj_CountObjects(form)))), inner)
        self._add_plain(objects[done:], kinds[done:], space)

    def _add_plain(self, objects: list[int], kinds: list[int], space: _Space) -> None:
        self.order.update(zip(objects, range(len(self.order), len(self.order) + len(objects)), strict=True))
        is_shape = [kind in _SHAPES for kind in kinds]
        shapes, pictures = (
            list(compress(objects, is_shape)),
            map(raw.FPDF_PAGEOBJ_IMAGE.__eq__, compress(kinds, is_shape)),
        )
        rects = map(space.placed, _bounds(shapes)) if space.matrix else _bounds(shapes)
        self.shapes += map(Shape, shapes, rects, pictures)
        texts = list(compress(objects, map(raw.FPDF_PAGEOBJ_TEXT.__eq__, kinds)))
        clips = list(map(_get_clip, texts))
        for text, clip, count in zip(texts, clips, map(_count_paths, clips), strict=True):
            if (count > 0 or space.clip) and (rect := self._clip(clip, space)):
                self.clips[text] = rect

    def _clip(self, clip: int, space: _Space) -> Rect | None:
        """Return the rectangle outside which nothing of an object shows."""
        rect = space.clip
        for path in range(_count_paths(clip)):
            if not (first := _get_point(clip, path, 0)):
                continue
            if first not in self._outlines:
                xs, ys = zip(
                    *(_point(_get_point(clip, path, at)) for at in range(_count_points(clip, path))), strict=True
                )
                self._outlines[first] = min(xs), min(ys), max(xs), max(ys)
            own = space.placed(self._outlines[first])
            rect = own if rect is None else (*map(max, rect[:2], own[:2]), *map(min, rect[2:], own[2:]))  # type: ignore[assignment]
        return rect


@contextmanager
def without_objects(objects: Collection[int | None]) -> Iterator[None]:
    """Meanwhile the page is drawn and read as if it did not have these objects."""
    try:
        for address in objects:
            raw.FPDFPageObj_SetIsActive(handle_of(address), False)
        yield
    finally:
        for address in objects:
            raw.FPDFPageObj_SetIsActive(handle_of(address), True)


def move_away(objects: Collection[int | None]) -> None:
    """Put objects far off the page, for as long as it is open."""
    for address in objects:
        raw.FPDFPageObj_Transform(handle_of(address), 1, 0, 0, 1, 0, 1e5)


def handle_of(address: int | None) -> Any:
    return ctypes.cast(address or 0, raw.FPDF_PAGEOBJECT)


def _point(address: int) -> tuple[float, float]:
    x, y = ctypes.c_float(), ctypes.c_float()
    raw.FPDFPathSegment_GetPoint(ctypes.cast(address, raw.FPDF_PATHSEGMENT), x, y)
    return x.value, y.value


def _bounds(objects: Sequence[int]) -> list[Rect]:
    array = (ctypes.c_float * (4 * len(objects)))()
    edges = (map(ctypes.byref, repeat(array), range(4 * at, 4 * len(array), 16)) for at in range(4))
    deque(map(_get_bounds, map(_ADDRESS, objects), *edges), maxlen=0)
    values: list[float] = array[:]
    return list(zip(values[0::4], values[1::4], values[2::4], values[3::4], strict=True))
