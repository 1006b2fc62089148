"""Reading many pages at once: from the cache, or else on all cores."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from importlib.metadata import version
from typing import TYPE_CHECKING

from tieout.core.cache import Cache
from tieout.core.machine import cores
from tieout.read.ocr.sight import Sight
from tieout.read.options import Options

if TYPE_CHECKING:
    from PIL.Image import Image

RESOLUTION = 200 / 72  # pixels per point of an A4 page
_REVISION = 3  # raise it when the engine would see the same picture differently
_MOST_THREADS = 16  # each holds about 300 MB


def engine_version() -> str:
    return f"rapidocr {version('rapidocr')} {_REVISION}"


def sights_of(
    content: bytes, numbers: Sequence[int], draw: Callable[[int], "Image"], options: Options
) -> dict[int, Sight]:
    """What OCR sees on these pages of a file. Raises ImportError if the `ocr` extra is missing or broken."""
    cache = Cache("ocr", Sight, content, engine_version(), secret=bool(options.password))
    sights = {number: sight for number in numbers if (sight := cache.get(f"page {number}"))}
    if len(sights) == len(numbers):
        return sights

    from tieout.read.ocr.engine import look_at

    report = options.progress or (lambda done, total: None)
    running = deque[tuple[int, Future[Sight]]]()

    def finish_one() -> None:
        number, future = running.popleft()
        sights[number] = future.result()
        cache.put(f"page {number}", sights[number])
        report(len(sights), len(numbers))

    report(len(sights), len(numbers))
    with ThreadPoolExecutor(threads := min(cores(), _MOST_THREADS)) as pool:
        for number in [number for number in numbers if number not in sights]:
            # Drawing stays on this thread, for PDFium's sake, and only a little ahead, for memory's.
            running.append((number, pool.submit(look_at, draw(number).convert("L"))))
            if len(running) > threads + 1:
                finish_one()
        while running:
            finish_one()
    cache.trim()
    return sights
