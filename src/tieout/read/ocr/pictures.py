"""Opening PNG, JPEG and TIFF files. Each frame is a page, turned as a viewer would show it."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO

from PIL import Image, ImageOps

from tieout.core.errors import UnreadableError
from tieout.read.limits import PAGES, PIXELS
from tieout.read.ocr.page import pixels_per_point

_FORMATS = ("PNG", "JPEG", "TIFF")


class Pictures:
    def __init__(self, data: bytes, source: str) -> None:
        self._source = source
        with self._decoding():
            self._file = Image.open(BytesIO(data), formats=_FORMATS)
            # Only a TIFF has pages. Other frames are an animation, or a camera's previews.
            self.count: int = getattr(self._file, "n_frames", 1) if self._file.format == "TIFF" else 1
            PAGES.check(self.count, source)
            for frame in range(self.count):
                self._file.seek(frame)
                PIXELS.check(self._file.width * self._file.height, source)

    def draw(self, number: int, scale: float, enlarge: bool = True) -> tuple[Image.Image, float]:
        """A picture of the page, and the pixels per point that it really has."""
        with self._decoding():
            self._file.seek(number - 1)
            picture = _on_white(ImageOps.exif_transpose(_with_square_pixels(self._file)))
        own = pixels_per_point(*picture.size)
        if scale > own and not enlarge:
            return picture, own
        size = (max(round(picture.width * scale / own), 1), max(round(picture.height * scale / own), 1))
        return picture.resize(size, Image.Resampling.LANCZOS), scale

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        try:
            with warnings.catch_warnings(action="ignore"):  # of damaged tags, and of sizes that we limit ourselves
                yield
        except Image.DecompressionBombError as error:
            raise PIXELS.passed(self._source) from error
        except (OSError, ValueError, SyntaxError, EOFError, TypeError, KeyError) as error:  # Pillow raises them all
            raise UnreadableError(f"{self._source}: the picture is damaged or cut off; save it again") from error


def _with_square_pixels(picture: Image.Image) -> Image.Image:
    """A fax has half as many lines to the inch as it has dots."""
    across, down = (float(dots) for dots in picture.info.get("dpi", (1, 1)))
    if not down or not 1.2 < across / down < 4.5:
        return picture
    return picture.convert("L").resize((picture.width, round(picture.height * across / down)))


def _on_white(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith(("I", "F")):  # more than 8 bits, which a plain conversion would clip to white
        wide = picture.convert("F")
        brightest = max(wide.getextrema()[1], 1)
        return wide.point(lambda level: level * (255 / brightest)).convert("RGB")  # type: ignore[operator]
    if picture.has_transparency_data:
        return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA")).convert("RGB")
    return picture.convert("RGB")
