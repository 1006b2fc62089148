"""Telling a page that is too curved or too tilted for its rows to be followed across it."""

from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from tieout.read.ocr.page import OcrPage, Strip

_LEAST_LETTERS, _NEIGHBOURS = 5, 5
_ACROSS = 3  # a bend changes that much faster along a line than down the page
_DRIFT = 0.5  # of a line's height: from there on a figure is nearer to the next row's label than to its own
_LEAST_SLOPES, _LEAST_SHARE = 8, 0.25


class _Slope(NamedTuple):
    x: float
    y: float
    rise: float


def is_bent(sight: OcrPage) -> bool:
    """Return whether, by the slopes of its words, many of a page's rows end in another line than they start in."""
    slopes = [slope for strip in sight.strips if (slope := _slope_of(strip))]
    rows = _rows(sight.strips) if len(slopes) >= _LEAST_SLOPES else ()
    strays = [abs(_drift(row, slopes)) > _DRIFT * _height(row[0]) for row in rows]
    return sum(strays) > _LEAST_SHARE * len(strays)


def _slope_of(strip: Strip) -> _Slope | None:
    """Return how its letters' feet rise. The median passes over those that hang below the line."""
    letters = [blot for blot in strip.blots if blot.bottom - blot.top > 0.3 * _height(strip)]
    pairs = zip(letters, letters[len(letters) // 2 :], strict=False)
    rises = [(b.bottom - a.bottom) / (b.left - a.left) for a, b in pairs if b.left > a.left]
    return _Slope(*_middle(strip), strip.slope + median(rises)) if rises and len(letters) >= _LEAST_LETTERS else None


def _rows(strips: list[Strip]) -> Iterator[list[Strip]]:
    """Yield the strips that stand level with one another, where the last has a digit."""
    rows: list[list[Strip]] = []
    for strip in sorted(strips, key=lambda strip: _middle(strip)[1]):
        if rows and _middle(strip)[1] < rows[-1][0].box.bottom:
            rows[-1].append(strip)
        else:
            rows.append([strip])
    return (row for row in map(sorted, rows) if len(row) > 1 and any(map(str.isdigit, row[-1].text)))


def _drift(row: list[Strip], slopes: list[_Slope]) -> float:
    """Return how far a printed line sinks from a row's first strip to its last."""

    def slope_at(x: float, y: float) -> _Slope:
        nearest = sorted(slopes, key=lambda one: _ACROSS * abs(one.x - x) + abs(one.y - y))[:_NEIGHBOURS]
        return _Slope(x, y, median(one.rise for one in nearest))

    along = [slope_at(*_middle(strip)) for strip in row]
    return sum((b.x - a.x) * (a.rise + b.rise) / 2 for a, b in pairwise(along))


def _middle(strip: Strip) -> tuple[float, float]:
    return (strip.box.left + strip.box.right) / 2, (strip.box.top + strip.box.bottom) / 2


def _height(strip: Strip) -> float:
    return strip.box.bottom - strip.box.top
