"""What a page draws beside its text, and in which order: rules, boxes, pictures, and the clips around text."""

import ctypes
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, repeat
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from tieout.read.pdf.characters import Colour, Rect, unchecked, written

_ADDRESS, _INT = ctypes.c_void_p, ctypes.c_int
_get_object = unchecked(raw.FPDFPage_GetObject, _ADDRESS)
_get_inner = unchecked(raw.FPDFFormObj_GetObject, _ADDRESS, _ADDRESS, ctypes.c_ulong)
_get_kind = unchecked(raw.FPDFPageObj_GetType, _INT, _ADDRESS)
_get_bounds = unchecked(raw.FPDFPageObj_GetBounds, _INT)
_get_fill = unchecked(raw.FPDFPageObj_GetFillColor, _INT)
_get_clip = unchecked(raw.FPDFPageObj_GetClipPath, _ADDRESS, _ADDRESS)
_count_paths = unchecked(raw.FPDFClipPath_CountPaths, _INT, _ADDRESS)
_count_points = unchecked(raw.FPDFClipPath_CountPathSegments, _INT, _ADDRESS, _INT)
_get_point = unchecked(raw.FPDFClipPath_GetPathSegment, _ADDRESS, _ADDRESS, _INT, _INT)
_get_place = unchecked(raw.FPDFPathSegment_GetPoint, _INT)
_SHAPES = frozenset((raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE))


class Shape(NamedTuple):
    """A path or a picture."""

    address: int
    rect: Rect
    is_picture: bool


@dataclass(frozen=True, eq=False)
class _Space:
    """Where a form, which is a group of objects, puts them on the page."""

    matrix: pdfium.PdfMatrix | None = None
    clip: Rect | None = None

    def placed(self, rect: Rect) -> Rect:
        return rect if self.matrix is None else self.matrix.on_rect(*rect)


_PAGE = _Space()


class Drawing:
    """The objects of an open page, by their addresses."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self.shapes: list[Shape] = []
        self._objects: list[int | None] = []
        self._spaces: dict[int | None, _Space] = {}  # of the objects in forms
        self._outlines: dict[int, Rect] = {}  # of each clipping path, by its first point; objects share them
        self._clips: dict[tuple[object, ...], Rect | None] = {}  # by space and paths
        count, handle = raw.FPDFPage_CountObjects(page.raw), ctypes.byref(page.raw.contents)
        self._add(list(map(_get_object, repeat(handle), range(count))), _PAGE)

    @cached_property
    def order(self) -> dict[int | None, int]:
        """The place of each object in the order of drawing."""
        return dict(zip(self._objects, range(len(self._objects)), strict=True))

    def clips(self, objects: Iterable[int | None]) -> dict[int | None, Rect]:
        """Return the clips of those of some objects that have one."""
        asked = list(filter(None, set(objects)))
        paths, clips = list(map(_get_clip, asked)), dict[int | None, Rect]()
        for address, path, count in zip(asked, paths, map(_count_paths, paths), strict=True):
            if (count > 0 or address in self._spaces) and (rect := self._clip(path, self._spaces.get(address, _PAGE))):
                clips[address] = rect
        return clips

    def _add(self, objects: list[int], space: _Space) -> None:
        kinds, done = bytes(map(_get_kind, objects)), 0
        while (at := kinds.find(raw.FPDF_PAGEOBJ_FORM, done)) >= 0:
            self._add_plain(objects[done:at], kinds[done:at], space)
            form, matrix, done = handle_of(objects[at]), raw.FS_MATRIX(), at + 1
            raw.FPDFPageObj_GetMatrix(form, matrix)
            own = pdfium.PdfMatrix.from_raw(matrix)
            inner = _Space(
                own.multiply(space.matrix) if space.matrix else own, self._clip(_get_clip(objects[at]), space)
            )
            self._add(list(map(_get_inner, repeat(objects[at]), range(raw.FPDFFormObj_CountObjects(form)))), inner)
        self._add_plain(objects[done:], kinds[done:], space)

    def _add_plain(self, objects: list[int], kinds: bytes, space: _Space) -> None:
        self._objects += objects
        if space is not _PAGE:
            self._spaces.update(zip(objects, repeat(space)))
        if places := list(compress(range(len(kinds)), map(_SHAPES.__contains__, kinds))):
            shapes = [objects[at] for at in places]
            rects = zip(*written(_get_bounds, list(map(_ADDRESS, shapes)), "f", 4, pointers=4), strict=True)
            pictures = [kinds[at] == raw.FPDF_PAGEOBJ_IMAGE for at in places]
            self.shapes += map(Shape, shapes, map(space.placed, rects) if space.matrix else rects, pictures)

    def _clip(self, clip: int, space: _Space) -> Rect | None:
        """Return the rectangle outside which nothing of an object shows."""
        firsts = [_get_point(clip, path, 0) for path in range(_count_paths(clip))]
        if (key := (space, *firsts)) not in self._clips:
            rects = [space.placed(self._outline(clip, path, first)) for path, first in enumerate(firsts) if first]
            self._clips[key] = _shared([*rects, space.clip] if space.clip else rects)
        return self._clips[key]

    def _outline(self, clip: int, path: int, first: int) -> Rect:
        if first not in self._outlines:
            points = [_ADDRESS(_get_point(clip, path, at)) for at in range(_count_points(clip, path))]
            xs, ys = written(_get_place, points, "f", 2, pointers=2)
            self._outlines[first] = min(xs), min(ys), max(xs), max(ys)
        return self._outlines[first]


def _shared(rects: list[Rect]) -> Rect | None:
    if not rects:
        return None
    lefts, bottoms, rights, tops = zip(*rects, strict=True)
    return max(lefts), max(bottoms), min(rights), min(tops)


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


def fills(shapes: Sequence[Shape]) -> list[Colour | None]:
    """Return the colour that each shape is filled with, if that is opaque."""
    channels = written(_get_fill, [_ADDRESS(shape.address) for shape in shapes], "I", 4, pointers=4)
    return [(red, green, blue) if alpha == 255 else None for red, green, blue, alpha in zip(*channels, strict=True)]
