"""A second look at amounts on scanned pages. It only reports what it saw: the callers' arithmetic chooses."""

import logging
import math
from collections.abc import Sequence
from itertools import groupby

from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

from tieout.core.cache import Cache
from tieout.core.evidence import Box, Evidence
from tieout.read.document import Document
from tieout.read.ocr import tesseract
from tieout.read.ocr.mending import tidied_amount
from tieout.read.ocr.pages import engine_version
from tieout.read.ocr.pictures import Pictures
from tieout.read.pdf import draw_pages
from tieout.read.pdf.engine import opened

_RESOLUTION = 320 / 72
_Spot = tuple[int, Box]  # a page, and a box on it
_log = logging.getLogger(__name__)


def read_again(document: Document, places: Sequence[Evidence]) -> dict[Evidence, list[str]]:
    """What each of several looks sees at each scanned place."""
    scanned = {
        place: (page, place.box) for place in places if place.box and (page := place.page or 0) in document.slants
    }
    try:
        seen = _seen(document, set(scanned.values())) if scanned else {}
    except ImportError as error:  # a scanner's own text layer is read without the `ocr` extra
        _log.info("unsure amounts cannot be read again: %s", error)
        return {}
    return {place: list(map(tidied_amount, seen[spot])) for place, spot in scanned.items()}


def _seen(document: Document, spots: set[_Spot]) -> dict[_Spot, list[str]]:
    readers = f"{engine_version()} {bool(tesseract.program())}"
    cache = Cache("ocr", list[str], document.original, readers, secret=bool(document.options.password))
    seen = {spot: texts for spot in spots if (texts := cache.get(str(spot))) is not None}
    for page, unseen in groupby(sorted(spots - seen.keys()), key=lambda spot: spot[0]):
        from tieout.read.ocr.closeups import look_closer

        boxes = [box for _, box in unseen]
        _, picture, scale = next(draw_pages(document, [page], _RESOLUTION))
        in_pixels = [Box(*(edge * scale for edge in box)) for box in boxes]
        for box, texts in zip(boxes, look_closer(picture, in_pixels, document.slants[page]), strict=True):
            seen[page, box] = texts
            cache.put(str((page, box)), texts)
    return seen


def resolution(document: Document, page: int) -> float:
    """Return the pixels per point that a scanned page really has, or infinity if it is drawn and not a picture."""
    if not document.original.startswith(b"%PDF-"):
        return Pictures(document.original, document.source).draw(page, math.inf, enlarge=False)[1]
    with opened(document.original, document.source, document.options.password) as pdf:
        images = [
            (one.get_px_size(), one.get_bounds())
            for one in pdf[page - 1].get_objects([FPDF_PAGEOBJ_IMAGE], max_depth=1)
        ]
    areas = [
        (width * height, (right - left) * (top - bottom)) for (width, height), (left, bottom, right, top) in images
    ]
    pixels, points = max(areas, default=(0, 0))  # a scanner may lay sharp text over a coarse picture
    return math.sqrt(pixels / points) if points else math.inf
