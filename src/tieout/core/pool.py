"""Processes that each do one job at a time, for a batch and for the server. A crash or a hang costs only its job."""

from collections.abc import Callable, Hashable
from threading import Lock, Timer
from typing import Any, Self

from tieout.core import processes
from tieout.core.errors import TieoutError

_AT_THE_END = "with the program"


class StoppedError(processes.CrashError):
    """A process was ended on purpose. The message says when: "at the time limit of 5 s"."""


class _Member:
    def __init__(self, module: str, setup: object) -> None:
        self.process = processes.started(module, replies=True)
        self.topic: Hashable = None  # of its last job, whose documents it still has
        self._unsent, self._stopped = [setup], ""

    def run(self, job: object, hear: Callable[..., object], time_limit: float | None) -> Any:
        timer = Timer(time_limit or 0, self.stop, [f"at the time limit of {time_limit or 0:g} s"])
        timer.daemon = True
        try:
            if self._unsent:  # its own start does not count towards the time limit
                processes.ask(self.process, self._unsent.pop(), hear)
            if time_limit is not None:
                timer.start()
            return processes.ask(self.process, job, hear)
        except processes.CrashError as error:
            raise StoppedError(self._stopped) if self._stopped else error from None
        finally:
            timer.cancel()

    def stop(self, when: str) -> None:
        self._stopped = when
        self.process.kill()


class Pool:
    """Has as many processes as there are threads in `ask`. Each runs the `main` of a module, which calls `serve`."""

    def __init__(self, module: str, setup: object, *, ready: int = 0, time_limit: float | None = None) -> None:
        self._module, self._setup, self._time_limit = module, setup, time_limit
        self._idle, self._busy = [_Member(module, setup) for _ in range(ready)], set[_Member]()
        self._lock, self._is_open = Lock(), True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._is_open = False
            for member in self._busy:
                member.stop(_AT_THE_END)
            for member in self._idle:
                processes.end(member.process)

    def ask(self, job: object, hear: Callable[..., object], topic: Hashable = None) -> Any:
        """Return a job's result, or raise CrashError. Jobs with one `topic` go to the same process if it is free."""
        with self._lock:
            if not self._is_open:
                raise StoppedError(_AT_THE_END)
            alive = [member for member in self._idle if member.process.poll() is None]
            self._idle = alive or [_Member(self._module, self._setup)]
            member = max(self._idle, key=lambda member: member.topic == topic)
            self._idle.remove(member)
            self._busy.add(member)
        try:
            return member.run(job, hear, self._time_limit)
        finally:
            with self._lock:
                member.topic = topic
                self._busy.remove(member)
                self._idle.append(member)


def serve(prepare: Callable[[Any, Callable[..., None]], Callable[[Any], object]]) -> None:
    """Be one process of a pool. `prepare` gets the setup and a way to tell news, and returns what does a job."""
    parent = processes.Parent()
    work = prepare(parent.order(), parent.tell)
    parent.answer("ready")
    while True:
        try:
            parent.answer(work(parent.order()))
        except TieoutError as error:
            parent.refuse(error)
