"""Questions that only a picture of the page can answer. It is drawn when the first one is asked."""

from collections.abc import Collection, Iterable
from functools import cached_property
from typing import TYPE_CHECKING

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from tieout.core.evidence import Box
from tieout.read.pdf.drawing import without_objects
from tieout.read.pdf.engine import draw

if TYPE_CHECKING:
    from PIL.Image import Image

_PAPER = 240  # grey levels from here up count as blank paper
_FAINT = 12  # grey levels; a smaller difference cannot be read


class Ink:
    def __init__(self, page: pdfium.PdfPage) -> None:
        self._page = page

    @cached_property
    def _drawn(self) -> tuple["Image", float]:
        picture, scale = draw(self._page, 1)
        return picture.convert("L"), scale

    def _pixels(self, box: Box) -> tuple[int, int, int, int]:
        left, top, right, bottom = (round(edge * self._drawn[1]) for edge in box)
        return left, top, max(right, left + 1), max(bottom, top + 1)

    def is_dark(self, box: Box) -> bool:
        """Whether white letters would show here, as they do in a coloured table header."""
        levels = self._drawn[0].crop(self._pixels(box)).histogram()
        return sum(levels[:_PAPER]) > 0.55 * sum(levels)

    def has_marks(self, box: Box) -> bool:
        """Whether anything is drawn here. Unpainted text over a scan is that scan's text layer."""
        levels = [level for level, count in enumerate(self._drawn[0].crop(self._pixels(box)).histogram()) if count]
        return levels[-1] - levels[0] > 40

    def without(self, objects: Collection[int | None]) -> "Ink":
        """Return the page's ink as it would be without some of its objects."""
        rest = Ink(self._page)
        with without_objects(objects):
            _ = rest._drawn
        return rest

    def differs(self, other: "Ink", box: Box) -> bool:
        """Whether two pictures of the page differ in a word's box. Its edges may hold a neighbour's ink."""
        from PIL.ImageChops import difference

        margin = min(box.bottom - box.top, box.right - box.left) / 5
        pixels = self._pixels(Box(box.left + margin, box.top + margin, box.right - margin, box.bottom - margin))
        return any(difference(self._drawn[0].crop(pixels), other._drawn[0].crop(pixels)).histogram()[_FAINT:])

    def share_outside(self, boxes: Iterable[Box]) -> float:
        """How much of the page is inked apart from these boxes."""
        picture = self._drawn[0].copy()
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
        levels = self._drawn[0].histogram()
        return max(sum(levels[start : start + 48]) for start in range(209)) < 0.75 * sum(levels)
