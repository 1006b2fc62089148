"""Ink that the detector passes over: lone dashes, lone noughts and stray lines of small print."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from tieout.core.evidence import Box
from tieout.read.ocr.models import Pixels

_MOST_PATCHES = 60  # more than this is a photograph or a drawing


class Leftovers:
    """Boxes are in pixels from the middle of the levelled page, and `unit` is the pixels in a point."""

    def __init__(self, grey: Pixels, angle: float, unit: float) -> None:
        height, width = grey.shape
        size = (height, width) if abs(math.sin(angle)) > 0.7 else (width, height)
        turn = cv2.getRotationMatrix2D((width / 2, height / 2), math.degrees(angle), 1)
        turn[:, 2] += ((size[0] - width) / 2, (size[1] - height) / 2)
        level = cv2.warpAffine(grey, turn, size, borderMode=cv2.BORDER_REPLICATE)
        window = 2 * max(round(6 * unit), 1) + 1
        self._ink = cv2.adaptiveThreshold(level, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, window, 40)
        self._unit, self._middle = unit, (size[0] / 2, size[1] / 2)

    def dashes(self) -> list[Box]:
        """Short level strokes with blank paper above, below and before them."""
        unit, found = self._unit, []
        for x, y, width, height, area in _blots(self._ink):
            if 1.7 * unit < width < 11 * unit and height < min(2.2 * unit, 0.7 * width) and area > 0.6 * width * height:
                top, left = max(y - round(2 * unit), 0), max(x - round(3.5 * unit), 0)
                if self._ink[top : y + height + round(1.8 * unit), left : x + width].sum() < 1.3 * area:
                    found.append(self._box(x, y, width, height, 0))
        return found if len(found) < 5 * _MOST_PATCHES else []

    def patches(self, taken: Sequence[Box]) -> list[Box]:
        """Stretches of ink as high as print, outside those that were taken."""
        unit, (across, down) = self._unit, self._middle
        rules = cv2.morphologyEx(self._ink, cv2.MORPH_OPEN, np.ones((1, max(round(20 * unit), 1)), np.uint8))
        ink = cv2.subtract(self._ink, cv2.dilate(rules, np.ones((3, 3), np.uint8)))
        joined = cv2.morphologyEx(ink, cv2.MORPH_CLOSE, np.ones((1, max(round(5 * unit), 1)), np.uint8))
        covered = np.zeros_like(ink)
        for left, top, right, bottom in taken:
            corners = (round(left + across), round(top + down)), (round(right + across), round(bottom + down))
            cv2.rectangle(covered, *corners, (1,), cv2.FILLED)
        found = [
            self._box(x, y, width, height, 0.35 * height)
            for x, y, width, height, _ in _blots(joined)
            if 4 * unit < height < 14 * unit and width > 2.5 * unit
            if covered[y : y + height, x : x + width].mean() < 0.05
        ]
        return found if len(found) <= _MOST_PATCHES else []

    def _box(self, x: int, y: int, width: int, height: int, margin: float) -> Box:
        left, top = x - self._middle[0], y - self._middle[1]
        return Box(left - margin, top - margin, left + width + margin, top + height + margin)


def _blots(ink: Pixels) -> list[list[int]]:
    return list(cv2.connectedComponentsWithStats(ink)[2][1:].tolist())
