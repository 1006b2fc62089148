"""Looking at a page: find the text, see which way it runs, and read each stretch of it level."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import cv2
import numpy as np
from PIL.Image import Image

from tieout.core.evidence import Box
from tieout.read.ocr.leftovers import Leftovers
from tieout.read.ocr.models import LINE_HEIGHT, Letter, Pixels, models
from tieout.read.ocr.page import OcrPage, Strip, pixels_per_point

_DETECTION = 1.6  # pixels per point at which text is looked for; it is read at the picture's own resolution
_LONG = 5  # a stretch this many times as long as it is high has a slope that can be trusted
_BLANK = 8  # grey levels; a picture with no more between its darkest and its palest holds no print
_FAINTEST, _AROUND_PRINT = 20, 20  # grey levels, and pixels
_TELLING = 12  # letters; fewer, like digits, may read as well upside down
_INK_SAMPLE = 40_000  # pixels
_MOST_SQUEEZED = 6400  # pixels of one line's picture


class _Place(NamedTuple):
    box: Box  # in pixels from the middle of the levelled page
    slope: float  # what remains after levelling, as on a bent or photographed page


def look_at(picture: Image) -> OcrPage:
    grey, unit = np.asarray(picture), pixels_per_point(*picture.size)
    outlines = _outlines(grey, min(_DETECTION / unit, 2)) if np.ptp(grey) > _BLANK else []
    angle = _upright(grey, outlines, _sharpened(grey, outlines, _slope(outlines))) if outlines else 0.0
    places, leftovers = _places(outlines, angle), Leftovers(grey, angle, unit)
    missed = [_Place(box, 0.0) for box in leftovers.patches([place.box for place in places])]

    def read(places: list[_Place]) -> list[Strip]:
        strips = (_strip(_line_at(grey, place, angle), place.box, unit)._replace(slope=place.slope) for place in places)
        return [strip for strip in strips if strip.text.strip()]

    dashes = [_rounded(*(edge / unit for edge in box)) for box in leftovers.dashes()]
    return OcrPage(picture.width / unit, picture.height / unit, angle, read(places), read(missed), dashes)


def _outlines(grey: Pixels, scale: float) -> list[Pixels]:
    """Corners of the stretches of text, measured from the middle of the page."""
    size = np.array(grey.shape[::-1])
    width, height = (int(side) for side in np.clip(np.round(size * scale / 32), 2, 256) * 32)
    small = cv2.resize(grey, (width, height), interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    rows, columns = _near_print(small), _near_print(small.T)
    columns = np.arange(columns[0], columns[-1] + 1)  # the gaps within a line tell where its cells end
    # The detector's time goes by area, and much of a page is blank. It takes sides that are multiples of 32.
    rows, columns = (np.pad(kept, (0, -len(kept) % 32), mode="edge") for kept in (rows, columns))
    outlines = (corners.round().astype(int) for corners in models().outlines(small[np.ix_(rows, columns)]))
    unfolded = (np.stack([columns.take(c[:, 0], mode="clip"), rows.take(c[:, 1], mode="clip")], 1) for c in outlines)
    return [corners * size / (width, height) - size / 2 for corners in unfolded]


def _near_print(grey: Pixels) -> Pixels:
    """The rows near one that differs from those above it. A rule or a shadow down the page does not count."""
    differs = cv2.absdiff(grey[2:], grey[:-2]).max(axis=1) > _FAINTEST
    near = np.convolve(np.pad(differs, 1), np.ones(2 * _AROUND_PRINT + 1), mode="same") > 0
    return np.flatnonzero(near) if near.any() else np.arange(len(grey))


def _long_side(corners: Pixels) -> tuple[float, float, float]:
    """An outline's length, its thickness, and its direction between -45 and 135 degrees."""
    across, along = sorted((corners[1] - corners[0], corners[2] - corners[1]), key=lambda side: math.hypot(*side))
    direction = (math.atan2(along[1], along[0]) + math.pi / 4) % math.pi - math.pi / 4
    return math.hypot(*along), math.hypot(*across), direction


def _slope(outlines: list[Pixels]) -> float:
    """The direction that most of the text's length runs in."""
    sides = [side for side in map(_long_side, outlines) if side[0] > 1.5 * side[1]]
    if not sides:
        return 0.0
    lengths, _, directions = np.array(sides).T
    order = np.argsort(directions)
    median = directions[order][np.searchsorted(np.cumsum(lengths[order]), lengths.sum() / 2)]
    near = np.abs(directions - median) < 0.03
    return float(np.average(directions[near], weights=lengths[near] ** 2))


def _sharpened(grey: Pixels, outlines: list[Pixels], slope: float) -> float:
    """The slope near this one at which the ink falls into the sharpest rows.

    Short outlines hide a degree or two, which is enough to put an amount beside the next row's label.
    """
    mask, middle = np.zeros_like(grey), np.array(grey.shape[::-1]) / 2
    cv2.fillPoly(mask, [np.round(corners + middle).astype(np.int32) for corners in outlines], (1,))
    ys, xs = np.nonzero(mask & (grey <= cv2.threshold(grey[mask > 0], 0, 1, cv2.THRESH_OTSU)[0]))
    if not len(xs):
        return slope
    every = len(xs) // _INK_SAMPLE + 1
    jitter = np.random.default_rng(0).random((2, len(xs[::every])))  # or the pixels' own rows would be the sharpest
    xs, ys = xs[::every] + jitter[0], ys[::every] + jitter[1]

    def sharpness(angle: float) -> float:
        levels = ys * math.cos(angle) - xs * math.sin(angle)
        return float(np.square(np.bincount((levels - levels.min()).astype(np.int64))).sum())

    for step in (0.002, 0.0002):
        slope = max((slope + step * count for count in range(-25, 26)), key=sharpness)
    return slope


def _upright(grey: Pixels, outlines: list[Pixels], slope: float) -> float:
    """The slope or its opposite, whichever a few lines read better in. Words that read well settle it."""

    def lines(angle: float) -> Iterator[list[Letter]]:
        for place in sorted(_places(outlines, angle), key=lambda place: abs(_proportion(place.box) - 9))[:4]:
            yield [letter for letter in models().letters(_line_at(grey, place, angle)) if letter.text != " "]

    def legibility(letters: Iterable[Letter]) -> float:
        return sum(letter.certainty**4 for letter in letters)

    level: list[Letter] = []
    for line in lines(slope):
        if sum(letter.text.isalpha() for letter in line) >= _TELLING and legibility(line) > 0.98 * len(line):
            return slope
        level += line
    return slope + math.pi if legibility(chain(*lines(slope + math.pi))) > 1.15 * legibility(level) else slope


def _proportion(box: Box) -> float:
    return (box.right - box.left) / max(box.bottom - box.top, 1)


def _places(outlines: list[Pixels], angle: float) -> list[_Place]:
    """Stretches that overlap on a line are made one, or a digit at the seam would be read twice."""
    cos, sin = math.cos(angle), math.sin(angle)
    places: list[_Place] = []
    for place in sorted(_place(corners @ np.array([[cos, -sin], [sin, cos]])) for corners in outlines):
        before = next((other for other in reversed(places) if _run_together(other.box, place.box)), None)
        if before:
            places[places.index(before)] = _Place(Box.around([before.box, place.box]), before.slope)
        else:
            places.append(place)
    return places


def _place(corners: Pixels) -> _Place:
    (left, top), (right, bottom) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
    length, thickness, slope = _long_side(corners)
    if length < _LONG * thickness or abs(slope) > 0.3:
        return _Place(Box(left, top, right, bottom), 0.0)
    return _Place(Box(left, (top + bottom - thickness) / 2, right, (top + bottom + thickness) / 2), slope)


def _run_together(first: Box, second: Box) -> bool:
    shared = min(first.bottom, second.bottom) - max(first.top, second.top)
    return second.left < first.right and shared > 0.6 * max(first.bottom - first.top, second.bottom - second.top)


def _line_at(grey: Pixels, place: _Place, angle: float) -> Pixels:
    """A level picture of one stretch, as high as the recogniser wants it."""
    left, top, right, bottom = place.box
    x, y = (left + right) / 2, (top + bottom) / 2
    middle = (
        grey.shape[1] / 2 + x * math.cos(angle) - y * math.sin(angle),
        grey.shape[0] / 2 + x * math.sin(angle) + y * math.cos(angle),
    )
    return as_line(cut_out(grey, middle, (right - left, bottom - top), angle + place.slope))


def cut_out(grey: Pixels, middle: tuple[float, float], size: tuple[float, float], angle: float) -> Pixels:
    width, height = (max(round(side), 1) for side in size)
    turn = cv2.getRotationMatrix2D(middle, math.degrees(angle), 1)
    turn[:, 2] += np.array([width, height]) / 2 - middle
    return cv2.warpAffine(grey, turn, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)


def as_line(grey: Pixels, stretch: float = 1) -> Pixels:
    height, width = grey.shape
    size = (min(max(round(stretch * width * LINE_HEIGHT / height), 16), _MOST_SQUEEZED), LINE_HEIGHT)
    return cv2.resize(grey, size, interpolation=cv2.INTER_AREA if height > LINE_HEIGHT else cv2.INTER_CUBIC)


def _strip(line: Pixels, box: Box, unit: float) -> Strip:
    left, top, right, bottom = (edge / unit for edge in box)
    across, down = (right - left) / line.shape[1], (bottom - top) / line.shape[0]
    letters = [letter for letter in models().letters(line) if len(letter.text) == 1]
    _, ink = cv2.threshold(line, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)
    if ink.mean() > 0.55:  # pale letters on a dark ground
        ink = 1 - ink
    blots = [
        _rounded(left + x * across, top + y * down, left + (x + width) * across, top + (y + height) * down)
        for x, y, width, height, _ in cv2.connectedComponentsWithStats(ink)[2][1:].tolist()
    ]
    edges = np.count_nonzero(np.diff(ink, axis=0)) + np.count_nonzero(np.diff(ink, axis=1))
    return Strip(
        _rounded(left, top, right, bottom),
        "".join(letter.text for letter in letters),
        [round(left + letter.place * (right - left), 1) for letter in letters],
        [round(letter.certainty, 2) for letter in letters],
        sorted(blots),
        round(2 * float(ink.sum()) / max(int(edges), 1) * down, 2),
    )


def _rounded(*edges: float) -> Box:
    return Box(*(round(edge, 1) for edge in edges))
