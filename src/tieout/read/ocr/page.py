"""What the OCR engine saw on a page, before any interpretation. This is what the cache holds."""

import math
from typing import NamedTuple

from tieout.core.evidence import Box

A4_AREA = 595 * 842  # every scan is measured as if it had this many square points, whatever its resolution


class Strip(NamedTuple):
    """One stretch of text, placed on the levelled page."""

    box: Box
    text: str
    centres: list[float]  # of each character, from the left
    certainties: list[float]  # of each character
    blots: list[Box]  # connected pieces of ink
    stroke: float  # how thick the ink is
    slope: float = 0  # by which it was turned to be read, beyond the page's own angle


class OcrPage(NamedTuple):
    """Strips are measured from the middle of the page, so that levelling is a plain turn."""

    width: float  # of the page as displayed
    height: float
    angle: float  # of the text on it, in radians clockwise
    strips: list[Strip]
    gleaned: list[Strip]  # from ink that the detector passed over, much of which is not text
    dashes: list[Box]

    def displayed(self, box: Box, scale: float) -> Box:
        """Where a levelled box lies on the page as displayed, if that is `scale` times as large as measured here."""
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        corners = [(x, y) for x in (box.left, box.right) for y in (box.top, box.bottom)]
        xs = [min(max(self.width / 2 + x * cos - y * sin, 0), self.width) * scale for x, y in corners]
        ys = [min(max(self.height / 2 + x * sin + y * cos, 0), self.height) * scale for x, y in corners]
        return Box(min(xs), min(ys), max(xs), max(ys))


def pixels_per_point(width: float, height: float) -> float:
    return math.sqrt(width * height / A4_AREA)
