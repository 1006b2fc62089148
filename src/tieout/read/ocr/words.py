"""Strips into words that the layout can take for typed ones: with true edges, even spaces, a size and a weight."""

import re
import unicodedata
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from tieout.core.evidence import Box
from tieout.read.document import Word
from tieout.read.ocr.mending import Habits, mended, nil_dashes
from tieout.read.ocr.page import OcrPage, Strip
from tieout.read.ocr.strays import printed

_TALL = frozenset("ABCDEFGHIKLMNOPRSTUVWXYZbdhkl0123456789")
_SHORT = frozenset("acemnorsuvwxz")
_HEIGHT = 1.6  # of a line of type, in heights of its capitals
_SPACE = 0.25  # in heights of the line


class _Type(NamedTuple):
    """How a strip is set."""

    baseline: float
    height: float
    bold: bool = False


def words_of(sight: OcrPage, scale: float = 1) -> list[Word]:
    """`scale` is the size of the page as displayed, compared with how `sight` measures it."""
    strips = [strip._replace(blots=_letter_blots(strip)) for strip in printed(sight)]
    if not strips:
        return []
    across, down = -min(strip.box.left for strip in strips), -min(strip.box.top for strip in strips)
    across, down = max(across, min(sight.width, sight.height) / 2), max(down, sight.height / 2)
    habits = Habits.of([strip.text for strip in strips])
    words = [
        word
        for strip, setting in zip(strips, _types(strips), strict=True)
        for word in _evenly_spaced(mended(_words(strip, setting), habits, _dashes_of(strip, strips, sight.dashes)))
    ]
    return [
        _moved(word._replace(shown=sight.displayed(word.box, scale)), across, down)
        for word in (*words, *nil_dashes(words, sight.dashes))
    ]


def _moved(word: Word, across: float, down: float) -> Word:
    return word._replace(
        left=word.left + across, top=word.top + down, right=word.right + across, bottom=word.bottom + down
    )


def _dashes_of(strip: Strip, strips: list[Strip], dashes: list[Box]) -> list[Box]:
    """Those on a strip's line that do not follow other text, as in "Total - 12" or a range."""
    top, bottom = strip.box.top, strip.box.bottom
    level = [dash for dash in dashes if top < dash.top < bottom]
    before = [s.box for s in strips if s.box.left < strip.box.left and top < (s.box.top + s.box.bottom) / 2 < bottom]
    return [dash for dash in level if all(dash.left - box.right > 0.5 * (bottom - top) for box in before)]


def _letter_blots(strip: Strip) -> list[Box]:
    """The ink, less table rules and what reaches in from the lines above and below."""
    _, top, _, bottom = strip.box
    height = bottom - top
    return [
        blot
        for blot in strip.blots
        if blot.bottom > top + 0.25 * height
        and blot.top < bottom - (0.3 if blot.bottom > bottom - 0.05 * height else 0.1) * height
        and not (blot.right - blot.left > 1.5 * height and blot.bottom - blot.top < 0.2 * height)
    ]


def _types(strips: list[Strip]) -> list[_Type]:
    """Sizes near the page's usual one are that size: the differences are noise."""
    measured = [_measure(strip) for strip in strips]
    letters = [(setting, strip) for setting, strip in zip(measured, strips, strict=True) for _ in strip.text]
    usual = median(setting.height for setting, _ in letters)
    strokes = sorted(strip.stroke / setting.height for setting, strip in letters)
    thin = strokes[len(strokes) // 3]
    types = []
    for (baseline, height, _), strip in zip(measured, strips, strict=True):
        unmeasurable = not (_TALL | _SHORT) & set(strip.text)
        height = usual if unmeasurable or 0.85 < height / usual < 1.15 else height
        baseline = (strip.box.top + strip.box.bottom) / 2 + 0.3 * height if unmeasurable else baseline
        types.append(_Type(baseline, height, strip.stroke / min(height, 1.2 * usual) > 1.25 * thin))
    return types


def _measure(strip: Strip) -> _Type:
    capitals, feet = [], []
    for letter, centre in zip(strip.text, strip.centres, strict=True):
        if strip.blots and (letter in _TALL or letter in _SHORT):
            blot = min(strip.blots, key=lambda blot: abs(blot.left + blot.right - 2 * centre))
            capitals.append((blot.bottom - blot.top) * (1 if letter in _TALL else 1.36))
            feet.append(blot.bottom)
    _, top, _, bottom = strip.box
    if not capitals or median(capitals) < 0.3 * (bottom - top):  # letters broken into dots, as from a till
        return _Type(bottom - 0.22 * (bottom - top), max(0.9 * (bottom - top), 1))
    return _Type(median(feet), _HEIGHT * median(capitals))


def _gaps(blots: list[Box]) -> list[tuple[float, float]]:
    gaps, reached = [], blots[0].right if blots else 0
    for blot in blots[1:]:
        if blot.left > reached:
            gaps.append((reached, blot.left))
        reached = max(reached, blot.right)
    return gaps


def _words(strip: Strip, setting: _Type) -> list[Word]:
    """Words end where the engine read a space, or where it overlooked a wide gap in the ink."""
    height, gaps = setting.height, _gaps(strip.blots)
    inked = [index for index, letter in enumerate(strip.text) if not letter.isspace()]
    first, last = strip.centres[inked[0]], strip.centres[inked[-1]]
    near = [blot for blot in strip.blots if blot.right > first - 0.4 * height and blot.left < last + 0.4 * height]
    lefts, rights, starts = [min((blot.left for blot in near), default=strip.box.left)], [], [inked[0]]
    for before, after in pairwise(inked):
        low, high = strip.centres[before], strip.centres[after]
        between = [gap for gap in gaps if low < (gap[0] + gap[1]) / 2 <= high]
        gap = max(between, key=lambda gap: gap[1] - gap[0], default=((low + high) / 2, (low + high) / 2))
        if after > before + 1 or gap[1] - gap[0] > _widest_gap(strip.text[before], strip.text[after]) * height:
            rights.append(gap[0])
            lefts.append(gap[1])
            starts.append(after)
    rights.append(max((blot.right for blot in near), default=strip.box.right))

    top, words = setting.baseline - 0.8 * height, []
    for start, end, left, right in zip(starts, [*starts[1:], len(strip.text)], lefts, rights, strict=True):
        read = strip.text[start:end].rstrip()
        left, right = left - _bearing(read[0]) * height, max(right, left + 1) + _bearing(read[-1]) * height
        certainty = min(strip.certainties[start : start + len(read)])
        text = unicodedata.normalize("NFKC", read).replace(" ", "")  # the engine also knows full-width forms
        words.append(Word(text, left, top, right, top + height, setting.bold, certainty=certainty))
    return words


def _widest_gap(before: str, after: str) -> float:
    """Inside a word, in heights of the line. Narrow characters leave room, above all in a typewriter font."""
    return 0.33 + 0.2 * sum(letter in "1iIlj.,:;-/()'" for letter in (before, after))


def _bearing(letter: str) -> float:
    """The blank that belongs to a character, beside its ink."""
    return 0.1 if letter == "1" else 0.03


def _evenly_spaced(words: list[Word]) -> list[Word]:
    """The layout parts amounts by the widths of their spaces, which in a scan differ by chance."""
    spaced = words[:1]
    for word in words[1:]:
        before, space = spaced[-1], _SPACE * word.height
        grouped = before.text[-1].isdigit() and re.match(r"\d{3}(?!\d)", word.text)  # a "1" leaves much room
        if word.left - before.right < (3 if grouped else 2) * space:
            middle = (before.right + word.left) / 2
            spaced[-1] = before._replace(right=max(middle - space / 2, before.left + 0.1))
            word = word._replace(left=min(middle + space / 2, word.right - 0.1))
        spaced.append(word)
    return spaced
