"""Reading many pages at once: from the cache, or else on all cores."""

from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from importlib.metadata import version
from typing import TYPE_CHECKING

from tieout.core.cache import Cache
from tieout.core.machine import cores
from tieout.read.ocr.page import OcrPage
from tieout.read.options import Options

if TYPE_CHECKING:
    from PIL.Image import Image

RESOLUTION = 200 / 72  # pixels per point of an A4 page
_REVISION = 5  # raise it when the engine would see the same picture differently
_MOST_THREADS = 16  # each holds about 300 MB


def engine_version() -> str:
    return f"rapidocr {version('rapidocr')} {_REVISION}"


def sights_of(
    content: bytes, numbers: Sequence[int], draw: Callable[[int], "Image"], options: Options
) -> dict[int, OcrPage]:
    """What OCR sees on these pages of a file. Raises ImportError if the `ocr` extra is missing or broken."""
    cache = Cache("ocr", OcrPage, content, engine_version(), secret=bool(options.password))
    sights = {number: sight for number in numbers if (sight := cache.get(f"page {number}"))}
    if len(sights) == len(numbers):
        return sights

    from tieout.read.ocr.engine import look_at

    report = options.progress or (lambda done, total: None)
    running: dict[Future[OcrPage], int] = {}

    def finish_some() -> None:
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            number = running.pop(future)
            sights[number] = future.result()
            cache.put(f"page {number}", sights[number])
            report(len(sights), len(numbers))

    report(len(sights), len(numbers))
    with ThreadPoolExecutor(threads := min(cores(), _MOST_THREADS)) as pool:
        # From the back, where the small print is: a slow page that came last would leave the other cores idle.
        for number in [number for number in reversed(numbers) if number not in sights]:
            # Drawing stays on this thread, for PDFium's sake, and only a little ahead, for memory's.
            running[pool.submit(look_at, draw(number).convert("L"))] = number
            if len(running) > threads:
                finish_some()
        while running:
            finish_some()
    cache.trim()
    return sights
