"""Sharing the files of a batch between processes."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from threading import Lock, local
from typing import Self

from tieout.api.batch import Job, Outcome
from tieout.core import processes
from tieout.core.errors import TieoutError
from tieout.core.machine import cores, limit_cores
from tieout.core.paths import STDIN, as_typed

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


class Pool:
    """Each thread here minds one process. No file is opened in the command's own, so no crash can end it."""

    def __init__(self, job: Job, size: int) -> None:
        self._job, self._threads, self._minded = job, ThreadPoolExecutor(size), local()
        self._cores_each = max(2, cores() // size)  # so that the last long scan is not left with one core
        self._processes: list[processes.Process] = []
        self._lock, self._is_open = Lock(), True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._is_open = False
        for process in self._processes:
            process.kill()
        self._threads.shutdown(cancel_futures=True)
        for process in self._processes:
            processes.end(process)

    def map(self, work: Callable[[str], Outcome], names: Sequence[str]) -> Iterator[Outcome]:
        """In the order of the names. `work` calls `run`."""
        return self._threads.map(work, names)

    def run(self, name: str, progress: Callable[[int, int], None]) -> Outcome:
        for _ in range(_TRIES):
            try:
                outcome: Outcome = processes.ask(self._process(), name, progress)
                return outcome
            except processes.CrashError as error:
                self._minded.process, cause = None, error
        message = f"{as_typed(name)}: the process that read it ended ({cause}); try another copy of the file"
        return self._job.failed(name, message)

    def _process(self) -> processes.Process:
        with self._lock:
            if not self._is_open:
                raise InterruptedError
            if not (process := getattr(self._minded, "process", None)):
                process = self._minded.process = processes.started(__name__, replies=True)
                self._processes.append(process)
                with suppress(BrokenPipeError):  # it is found dead when it is asked
                    processes.send(process, (self._job, self._cores_each))
        return process


def main() -> None:
    """One process of a pool. It gets the job, and then one file's name after another."""
    parent = processes.Parent()
    job, most_cores = parent.order()
    limit_cores(most_cores)
    while True:
        try:
            parent.answer(job(parent.order(), parent.tell))
        except TieoutError as error:
            parent.refuse(error)
