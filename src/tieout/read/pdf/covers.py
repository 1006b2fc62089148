"""Text that the page's drawing takes away: struck out, clipped, or under a box or a picture."""

import ctypes
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import repeat

import pypdfium2.raw as raw

from tieout.read.pdf.characters import Characters, Colour, Rect, Style
from tieout.read.pdf.drawing import Drawing, Shape, fills, handle_of
from tieout.read.pdf.ink import FAINT

_THICKEST_RULE = 4  # points
_MOST_SEGMENTS = 20  # of a box with round corners
_DARK = 60  # the level below which black letters do not show
_MIDDLE = 0.2  # of a word's height, on either side of its centre: where a line strikes it out
_OVERHANG = 0.7  # of the height: how far such a line may reach past the text. A grid's line goes further
_SLIVER = 0.3  # of the height: a word of which less shows cannot be read
_WORTH_STRIKING = re.compile(r"\d|\w\w")  # a line through one letter is a part of it


Token = tuple[str, Rect, Style, int, int | None]  # a word's text, box, style, first character and text object


class Words:
    """A page's words as columns, to be found by where they stand."""

    def __init__(self, tokens: Sequence[Token], characters: Characters) -> None:
        self.tokens, self.characters = tokens, characters
        _, self.boxes, self.styles, self.starts, self.objects = list(zip(*tokens, strict=True)) or [()] * 5

    @cached_property
    def _upward(self) -> tuple[list[int], list[float]]:
        middles = [(bottom + top) / 2 for _, bottom, _, top in self.boxes]
        return sorted(range(len(middles)), key=middles.__getitem__), sorted(middles)

    def between(self, bottom: float, top: float) -> list[int]:
        """Return the words whose middles are between two heights."""
        places, middles = self._upward
        return places[bisect_left(middles, bottom) : bisect_left(middles, top)]


def clipped(words: Words, drawing: Drawing) -> Iterator[int]:
    """Yield the words that lie outside their clip, as the rest of a cropped table does."""
    clips = drawing.clips(words.objects)
    for at, clip in enumerate(map(clips.get, words.objects) if clips else ()):
        if clip:
            left, bottom, right, top = words.boxes[at]
            if clip[0] <= left <= right <= clip[2] and clip[1] <= bottom <= top <= clip[3]:
                continue
            across, down = min(right, clip[2]) - max(left, clip[0]), min(top, clip[3]) - max(bottom, clip[1])
            if min(across, down) < _SLIVER * min(top - bottom, right - left):
                yield at


def maybe_covered(words: Words, drawing: Drawing) -> Iterator[tuple[Shape, list[int]]]:
    """Yield each box or picture with the words that it is drawn over, or that may not show on its colour."""
    boxes = words.boxes
    shapes = [one for one in drawing.shapes if one.rect[3] - one.rect[1] > _THICKEST_RULE < one.rect[2] - one.rect[0]]
    if not shapes:
        return
    order, colours = drawing.order, {style.colour for style in set(words.styles)}
    first = min(map(order.get, words.objects, repeat(0)))
    for shape, painted in zip(shapes, fills(shapes), strict=True):
        (left, bottom, right, top), fill = shape.rect, None if shape.is_picture else painted
        if order[shape.address] <= first and not (fill and any(map(_hides, repeat(fill), colours))):
            continue  # the shading of a table's cell, drawn before all text
        level = words.between(bottom + 2, top - 2)
        if not (inside := [at for at in level if left - 2 < boxes[at][0] and boxes[at][2] < right + 2]):
            continue
        suspects = [
            at
            for at in inside
            if order.get(words.objects[at], 0) < order[shape.address]
            or (fill and _hides(fill, words.styles[at].colour))
        ]
        if suspects and (shape.is_picture or _is_filled_box(shape)):
            yield shape, suspects


def struck(words: Words, drawing: Drawing, text: str, is_turned: bool) -> Iterator[int]:
    """Yield the characters that a line strikes out: it runs through their middle, and ends where they do."""
    if is_turned:
        words = Words([(token[0], _transposed(token[1]), *token[2:]) for token in words.tokens], words.characters)
    rects = (_transposed(shape.rect) if is_turned else shape.rect for shape in drawing.shapes)
    for left, bottom, right, top in (rect for rect in rects if rect[3] - rect[1] <= _THICKEST_RULE < rect[2] - rect[0]):
        height, crossed = (bottom + top) / 2, list[int]()
        for at in words.between(height - _THICKEST_RULE, height + _THICKEST_RULE):
            x0, y0, x1, y1 = words.boxes[at]
            if x0 < right and left < x1 and abs(height - (y0 + y1) / 2) < _MIDDLE * (y1 - y0):
                crossed.append(at)
        if not crossed:
            continue
        size = words.boxes[crossed[0]][3] - words.boxes[crossed[0]][1]
        inks = {at: words.characters.ink(at) for at in _characters_of(words, crossed, text)}
        inks = {at: _transposed(ink) if is_turned else ink for at, ink in inks.items()}
        under = {at: ink for at, ink in inks.items() if left < (ink[0] + ink[2]) / 2 < right}
        crossed_text = "".join([text[at] for at in under])
        if _WORTH_STRIKING.search(crossed_text) and top - bottom < _SLIVER * size:
            x0s, y0s, x1s, y1s = zip(*under.values(), strict=True)
            is_through = min(y0s) + 0.1 * size < height < max(y1s) - 0.05 * size
            if is_through and max(min(x0s) - left, right - max(x1s)) < _OVERHANG * size:
                yield from under


def _characters_of(words: Words, places: list[int], text: str) -> Iterator[int]:
    for start in {words.starts[at] for at in places}:
        following = bisect_left(words.starts, start + 1)
        end = words.starts[following] if following < len(words.starts) else len(text)
        yield from (at for at in range(start, end) if not text[at].isspace())


def _transposed(rect: Rect) -> Rect:
    return rect[1], rect[0], rect[3], rect[2]


@lru_cache(maxsize=256)
def _hides(fill: Colour, letters: Colour) -> bool:
    return max(fill) < _DARK or all(abs(one - other) < FAINT for one, other in zip(fill, letters, strict=True))


def _is_filled_box(shape: Shape) -> bool:
    """A frame is filled too, but has a second outline inside the first."""
    path, fill, stroke = handle_of(shape.address), ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, fill, stroke)
    if fill.value == raw.FPDF_FILLMODE_NONE or (count := raw.FPDFPath_CountSegments(path)) > _MOST_SEGMENTS:
        return False
    kinds = (raw.FPDFPathSegment_GetType(raw.FPDFPath_GetPathSegment(path, at)) for at in range(1, count - 1))
    return raw.FPDF_SEGMENT_MOVETO not in kinds
