"""The processes that open documents for requests. One that crashes or hangs costs its own request and no other."""

from collections.abc import Callable, Hashable
from threading import Lock, Timer
from typing import Self, TypeVar

from anyio import CapacityLimiter, to_thread

from tieout.core import processes
from tieout.core.errors import TieoutError, UnreadableError
from tieout.store.logs import fault, log, log_to_stderr
from tieout.web.jobs import Jobs, Setup, Tell

T = TypeVar("T")
_MOST = 4  # processes. Each starts only when the others are busy


class FaultError(TieoutError):
    """A mistake of tieout's own."""


class _Reader:
    def __init__(self, setup: Setup) -> None:
        self.process = processes.started(__name__, replies=True)
        self.topic: Hashable = None  # of its last job, whose documents it still has
        self._unsent, self._fate = [setup], "crashed"

    def run(self, job: Callable[[Jobs], T], tell: Tell, time_limit: float) -> T:
        timer = Timer(time_limit, self.stop, [f"at the time limit of {time_limit:g} s"])
        timer.daemon = True
        try:
            if self._unsent:  # its own start does not count towards the time limit
                processes.ask(self.process, self._unsent.pop(), tell)
            timer.start()
            result: T = processes.ask(self.process, job, tell)
        except processes.CrashError as error:
            log.warning("a reader ended", cause=self._fate, status=self.process.returncode)
            raise UnreadableError(f"the process that read the documents {self._fate}; try other copies") from error
        finally:
            timer.cancel()
        return result

    def stop(self, why: str) -> None:
        self._fate = f"was stopped {why}"
        self.process.kill()


class Readers:
    def __init__(self, setup: Setup, time_limit: float) -> None:
        self._setup, self._time_limit, self._lock = setup, time_limit, Lock()
        self._idle, self._busy = [_Reader(setup)], set[_Reader]()
        self._places = CapacityLimiter(_MOST)  # jobs that wait take no thread from the other routes

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            for reader in (*self._idle, *self._busy):
                reader.stop("with the server")

    async def run(self, job: Callable[[Jobs], T], topic: Hashable = None, tell: Tell | None = None) -> T:
        """`job` is pickled. Jobs with one `topic` go to the same process if it is free. `tell` runs in a thread."""
        return await to_thread.run_sync(self._run, job, topic, tell or (lambda event: None), limiter=self._places)

    def _run(self, job: Callable[[Jobs], T], topic: Hashable, tell: Tell) -> T:
        with self._lock:
            self._idle = [reader for reader in self._idle if reader.process.poll() is None] or [_Reader(self._setup)]
            reader = max(self._idle, key=lambda reader: reader.topic == topic)
            self._idle.remove(reader)
            self._busy.add(reader)
        try:
            return reader.run(job, tell, self._time_limit)
        finally:
            with self._lock:
                reader.topic = topic
                self._busy.remove(reader)
                self._idle.append(reader)


def main() -> None:
    """One reader. It gets its setup, and then its jobs."""
    parent = processes.Parent()
    log_to_stderr("WARNING")
    jobs = Jobs(parent.order(), parent.tell)
    parent.answer("ready")
    while job := parent.order():
        try:
            parent.answer(job(jobs))
        except TieoutError as error:
            parent.refuse(error)
        except Exception as error:
            log.error("a job failed", cause=fault(error))
            parent.refuse(FaultError(f"tieout failed on this request ({fault(error)}); please report it"))
