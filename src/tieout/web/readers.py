"""The processes that open documents for requests. One that crashes or hangs costs its own request and no other."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import TypeVar

from anyio import CapacityLimiter, to_thread

from tieout.core.errors import TieoutError, UnreadableError
from tieout.core.pool import Pool, StoppedError, serve
from tieout.core.processes import CrashError
from tieout.store.logs import fault, log, log_to_stderr
from tieout.web.jobs import Jobs, Setup, Tell

T = TypeVar("T")
_MOST = 4  # processes. Each starts only when the others are busy


class FaultError(TieoutError):
    """A mistake of tieout's own."""


class Readers(Pool):
    def __init__(self, setup: Setup, time_limit: float) -> None:
        super().__init__(__name__, setup, ready=1, time_limit=time_limit)
        self._places = CapacityLimiter(_MOST)  # jobs that wait take no thread from the other routes

    async def run(self, job: Callable[[Jobs], T], topic: Hashable = None, tell: Tell | None = None) -> T:
        """`job` is pickled. Jobs with one `topic` go to the same process if it is free. `tell` runs in a thread."""
        try:
            result: T = await to_thread.run_sync(
                self.ask, job, tell or (lambda event: None), topic, limiter=self._places
            )
        except CrashError as error:
            log.warning("a reader ended", cause=str(error))
            fate = f"was stopped {error}" if isinstance(error, StoppedError) else "crashed"
            raise UnreadableError(f"the process that read the documents {fate}; try other copies") from error
        return result


def main() -> None:
    """One reader. It gets its setup, and then its jobs."""
    log_to_stderr("WARNING")
    serve(lambda setup, tell: partial(_done, Jobs(setup, tell)))


def _done(jobs: Jobs, job: Callable[[Jobs], object]) -> object:
    try:
        return job(jobs)
    except TieoutError:
        raise
    except Exception as error:
        log.error("a job failed", cause=fault(error))
        raise FaultError(f"tieout failed on this request ({fault(error)}); please report it") from None
