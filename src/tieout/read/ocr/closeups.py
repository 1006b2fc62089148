"""Reading single amounts again: enlarged, cut out tightly and in several ways."""

import math
from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image

from tieout.core.evidence import Box
from tieout.read.ocr import tesseract
from tieout.read.ocr.engine import as_line, cut_out
from tieout.read.ocr.models import Pixels, models

_SURE = 0.6  # a closer look that is less sure than this of any character saw nothing


def look_closer(picture: Image.Image, boxes: Sequence[Box], angle: float) -> list[list[str]]:
    """For each box, in pixels of the picture as displayed, what each look saw."""
    grey = np.asarray(picture.convert("L"))
    seen, wide = [], []
    for box in boxes:
        tight, with_sign = (_closeup(grey, box, angle, lead) for lead in (0.2, 0.8))
        stark = cv2.threshold(cv2.GaussianBlur(tight, (3, 3), 0), 0, 255, cv2.THRESH_BINARY | cv2.THRESH_OTSU)[1]
        seen.append([_read(line) for line in (as_line(tight, 1.4), as_line(with_sign), as_line(stark, 1.15))])
        paper = (int(np.percentile(with_sign, 80)),)
        wide.append(Image.fromarray(cv2.copyMakeBorder(with_sign, 12, 12, 12, 12, cv2.BORDER_CONSTANT, value=paper)))
    return [list(filter(None, (*ours, other))) for ours, other in zip(seen, tesseract.read_amounts(wide), strict=True)]


def _closeup(grey: Pixels, box: Box, angle: float, lead: float) -> Pixels:
    """`box` is the upright box around slanted text, and `lead` how many heights to take in before the text."""
    cos, sin = abs(math.cos(angle)), abs(math.sin(angle))
    across, down, determinant = box.right - box.left, box.bottom - box.top, cos * cos - sin * sin
    if abs(determinant) < 0.2:  # near 45 degrees the upright box says nothing of the text's shape
        width, height = across, down
    else:
        width, height = (max((a * cos - b * sin) / determinant, 4) for a, b in ((across, down), (down, across)))
    shift = (0.2 - lead) * height / 2
    x, y = (box.left + box.right) / 2 + shift * math.cos(angle), (box.top + box.bottom) / 2 + shift * math.sin(angle)
    return cut_out(grey, (x, y), (width + (lead + 0.2) * height, 1.05 * height), angle)


def _read(line: Pixels) -> str:
    letters = models().letters(line)
    sure = all(letter.certainty > _SURE for letter in letters if letter.text != " ")
    return "".join(letter.text for letter in letters).strip() if sure else ""
