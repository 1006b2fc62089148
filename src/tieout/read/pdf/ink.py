"""Questions that only a picture of the page can answer. It is drawn when the first one is asked."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from tieout.core.evidence import Box
from tieout.read.pdf.drawing import without_objects
from tieout.read.pdf.engine import Pixels, draw, fitting_scale, size_at

if TYPE_CHECKING:
    from PIL.Image import Image

_PAPER = 240  # grey levels from here up count as blank paper
FAINT = 12  # grey levels; a smaller difference cannot be read


class Ink:
    def __init__(self, page: pdfium.PdfPage) -> None:
        self._page, self._scale = page, fitting_scale(page, 1)

    @cached_property
    def _picture(self) -> "Image":
        return draw(self._page, 1, "L")[0]

    def _pixels(self, box: Box) -> Pixels:
        left, top, right, bottom = (round(edge * self._scale) for edge in box)
        return left, top, max(right, left + 1), max(bottom, top + 1)

    def is_dark(self, box: Box) -> bool:
        """Whether white letters would show here, as they do in a coloured table header."""
        levels = self._picture.crop(self._pixels(box)).histogram()
        return sum(levels[:_PAPER]) > 0.55 * sum(levels)

    def has_marks(self, box: Box) -> bool:
        """Whether anything is drawn here. Unpainted text over a scan is that scan's text layer."""
        levels = [level for level, count in enumerate(self._picture.crop(self._pixels(box)).histogram()) if count]
        return levels[-1] - levels[0] > 40

    def look_same_without(self, objects: Collection[int | None], boxes: Sequence[Box]) -> list[bool]:
        """Return whether each word's box looks the same without some objects. Its edges may hold a neighbour's ink."""
        from PIL.ImageChops import difference

        inner = [self._pixels(_inset(box)) for box in boxes]
        lefts, tops, rights, bottoms = zip(*inner, strict=True)
        width, height = size_at(self._page, self._scale)
        x, y = min(max(min(lefts), 0), width - 1), min(max(min(tops), 0), height - 1)
        part = x, y, max(x + 1, min(max(rights), width)), max(y + 1, min(max(bottoms), height))
        whole, _ = draw(self._page, 1, "L", part)
        with without_objects(objects):
            change = difference(whole, draw(self._page, 1, "L", part)[0])
        crops = (change.crop((left - x, top - y, right - x, bottom - y)) for left, top, right, bottom in inner)
        return [not any(crop.histogram()[FAINT:]) for crop in crops]

    def share_outside(self, boxes: Iterable[Box]) -> float:
        """How much of the page is inked apart from these boxes."""
        picture = self._picture.copy()
        for box in boxes:
            picture.paste(255, self._pixels(Box(box.left - 2, box.top - 2, box.right + 2, box.bottom + 2)))
        levels = picture.histogram()
        return sum(levels[:200]) / sum(levels)

    def is_one_image(self) -> bool:
        """Whether an image fills the page, as a scan does."""
        width, height = self._page.get_size()
        bounds = (image.get_bounds() for image in self._page.get_objects([raw.FPDF_PAGEOBJ_IMAGE], max_depth=2))
        return any((right - left) * (top - bottom) > 0.8 * width * height for left, bottom, right, top in bounds)

    def is_photograph(self) -> bool:
        """Print leaves most of the paper its own shade, whichever that is."""
        levels = self._picture.histogram()
        return max(sum(levels[start : start + 48]) for start in range(209)) < 0.75 * sum(levels)


def _inset(box: Box) -> Box:
    margin = min(box.bottom - box.top, box.right - box.left) / 5
    return Box(box.left + margin, box.top + margin, box.right - margin, box.bottom - margin)
