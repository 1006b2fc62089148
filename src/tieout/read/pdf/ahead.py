"""Reading a long PDF's pages on the spare cores. PDFium is not thread-safe, so that takes processes.

The caller goes through the pages from the front, while the others read from the back. It never waits for them, and
reads whatever they have not, so one that is slow, crashes or cannot start changes nothing.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import NamedTuple, TypeVar

from tieout.core import pickling
from tieout.core.machine import spare_cores
from tieout.core.pool import Pool, serve
from tieout.read.limits import MEGABYTE
from tieout.read.pdf.engine import Pdf, opened

Result = TypeVar("Result")
Work = Callable[[Pdf, int], Result]  # for a page's number

_MOST_PROCESSES = 5  # with more, the steps that need all the pages take most of the time
_MOST_COPIED = 200 * MEGABYTE  # each process holds the file


class File(NamedTuple):
    data: bytes
    source: str
    password: str | None


@contextmanager
def read_ahead(
    file: File, work: Work[Result], numbers: Sequence[int], worthwhile: int
) -> Iterator[Callable[[int], Result | None]]:
    """Give a way to ask for a page's result, None until it is ready. A process starts per `worthwhile` pages."""
    count = min(len(numbers) // worthwhile, _MOST_PROCESSES, _MOST_COPIED // len(file.data))
    count, done = count and min(count, spare_cores()), dict[int, bytes]()

    def result_of(number: int) -> Result | None:
        return pickling.loads(done.pop(number)) if number in done else None

    with ThreadPoolExecutor(_MOST_PROCESSES) as threads, Pool(__name__, (file, work)) as pool:
        with suppress(RuntimeError):  # no thread can start, as when the main one has ended
            for turn in range(count):
                threads.submit(pool.ask, numbers[::-1][turn::count], done.__setitem__)
        yield result_of


def main() -> None:
    """One process that reads ahead. It tells each page's result as soon as it has it."""

    def prepare(setup: tuple[File, Work[object]], tell: Callable[[int, bytes], None]) -> Callable[..., None]:
        file, work = setup

        def read(numbers: Sequence[int]) -> None:
            with opened(*file) as pdf:
                for number in numbers:
                    tell(number, pickling.dumps(work(pdf, number)))

        return read

    serve(prepare)
