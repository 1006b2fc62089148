"""Sharing the files of a batch between processes."""

from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from pathlib import Path

from tieout.api.batch import Job, Outcome
from tieout.core.machine import cores, limit_cores
from tieout.core.paths import STDIN, as_typed
from tieout.core.pool import Pool, serve
from tieout.core.processes import CrashError

Progress = Callable[[int, int], None]
_MOST = 8  # processes, unless more are asked for. One that runs OCR holds over half a gigabyte
_PAGED = (".pdf", ".png", ".jpg", ".jpeg", ".tif", ".tiff")
_SECONDS_TO_START, _SECONDS_FOR_PAGES, _SECONDS_FOR_TEXT, _BYTES_A_SECOND = 0.5, 0.15, 0.02, 5e6  # roughly
_TRIES = 2  # the first process may have been killed for another's use of memory


def processes_for(job: Job, names: Sequence[str], asked: int | None) -> int:
    """As many as would each have more to do than to start. With 1, the command does the work itself."""
    only_ours = any(name == STDIN or name.startswith(("/dev/", "/proc/")) for name in (*names, job.schema or ""))
    if only_ours or job.models:  # the models' budget and count of tokens are one process's
        return 1
    paying = min(cores(), _MOST, int(sum(map(_seconds, names)) / _SECONDS_TO_START))
    return max(1, min(asked or paying, len(names)))


def _seconds(name: str) -> float:
    try:
        size = Path(name).stat().st_size
    except (OSError, ValueError):
        return 0
    return (_SECONDS_FOR_PAGES if name.lower().endswith(_PAGED) else _SECONDS_FOR_TEXT) + size / _BYTES_A_SECOND


def outcomes_of(
    job: Job, names: Sequence[str], size: int, watched: Callable[[str], AbstractContextManager[Progress]]
) -> Generator[Outcome, None, None]:
    """Yield each file's outcome, in order. With a `size` over 1 no file is opened here, so no crash ends the batch."""
    cores_each = max(2, cores() // size)  # so that the last long scan is not left with one core
    pool, threads = Pool(__name__, (job, cores_each)), ThreadPoolExecutor(size)

    def work(name: str) -> Outcome:
        with watched(name) as progress:
            return job(name, progress) if size == 1 else _tried(pool, job, name, progress)

    try:
        with pool:
            yield from map(work, names) if size == 1 else threads.map(work, names)
    finally:
        threads.shutdown(cancel_futures=True)


def _tried(pool: Pool, job: Job, name: str, progress: Progress) -> Outcome:
    for _ in range(_TRIES):
        try:
            outcome: Outcome = pool.ask(name, progress)
            return outcome
        except CrashError as error:
            cause = error
    return job.failed(name, f"{as_typed(name)}: the process that read it ended ({cause}); try another copy of the file")


def main() -> None:
    """One process of a batch. It gets the job, and then one file's name after another."""

    def prepare(setup: tuple[Job, int], tell: Progress) -> Callable[[str], Outcome]:
        job, most_cores = setup
        limit_cores(most_cores)
        return lambda name: job(name, tell)

    serve(prepare)
