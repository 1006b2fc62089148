"""Telling print from what else a scanner sees: initials, stamps, punch holes and drawings."""

import re
from statistics import fmean, median

from tieout.read.ocr.page import OcrPage, Strip

_LEGIBLE = 0.5  # strips that the engine is less sure of are signatures, stamps and specks
_SHORT = 3  # characters
_IDEOGRAPH = re.compile("[\u2e80-\u3006\u3008-\u9fff]")
_EDGE = 0.42  # of the page's width, from its middle


def printed(sight: OcrPage) -> list[Strip]:
    """The strips that are print. A short one has to look like its neighbours, since any mark reads as something."""
    strips = [strip for strip in sight.strips if _is_legible(strip)]
    strips += [strip for strip in sight.gleaned if len(strip.text) > _SHORT and fmean(strip.certainties) > 0.95]
    long = [strip for strip in strips if len(strip.text.strip()) > _SHORT]
    if len(long) < 4:
        return strips
    usual = median(_height(strip) for strip in long)
    left, right = min(strip.box.left for strip in long), max(strip.box.right for strip in long)
    is_sheet = 0.65 < min(sight.width, sight.height) / max(sight.width, sight.height) < 0.8  # not cropped to its text
    edge = _EDGE * min(sight.width, sight.height)
    ideographic = any(_IDEOGRAPH.search(strip.text) and min(strip.certainties) > 0.9 for strip in long)
    ends = [strip.box.right for strip in strips if re.search(r"\d ?\d{3}$", strip.text)]

    def is_stray(strip: Strip) -> bool:
        outside = strip.box.left > max(right, edge) or strip.box.right < min(left, -edge)
        scrawled = _height(strip) > 1.3 * usual and (min(strip.certainties) < 0.95 or len(strip.text) == 1)
        scrawled = scrawled and not (strip.text.isdigit() and min(strip.certainties) > 0.98)
        return (is_sheet and outside) or scrawled or (not ideographic and bool(_IDEOGRAPH.search(strip.text)))

    def ends_column(strip: Strip) -> bool:
        return sum(abs(strip.box.right - end) < 3 for end in ends) > 1

    digits = [s for s in sight.gleaned if re.fullmatch(r"\d{1,3}|[Oo]", s.text) and min(s.certainties) > 0.95]
    short = [strip for strip in strips if len(strip.text.strip()) <= _SHORT] + list(filter(ends_column, digits))
    return long + [strip for strip in short if not is_stray(strip)]


def _height(strip: Strip) -> float:
    return strip.box.bottom - strip.box.top


def _is_legible(strip: Strip) -> bool:
    upright = len(strip.text) < 3 or strip.box.right - strip.box.left > 0.7 * _height(strip)
    return upright and fmean(strip.certainties) > _LEGIBLE
