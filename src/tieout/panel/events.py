"""Each step's start and end, for a callback or an async stream."""

import logging
import time
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal

_log = logging.getLogger("tieout.panel")
Status = Literal["running", "complete", "error"]


@dataclass(frozen=True, slots=True)
class Event:
    """The start or end of a step. A stream's last event is the step "answer", and only it has a `result`."""

    step: str
    status: Status
    agent: str | None = None
    detail: str = ""
    latency_ms: float | None = None
    result: Any = field(default=None, repr=False)

    def to_dict(self) -> dict[str, Any]:
        known = {name: getattr(self, name) for name in ("step", "status", "agent", "detail", "latency_ms")}
        return known | ({"result": self.result.to_dict()} if self.result else {})


Listener = Callable[[Event], object]


class Step:
    def __init__(self, name: str, agent: str | None, emit: Listener) -> None:
        self._name, self._agent, self._emit, self.is_open = name, agent, emit, True
        emit(Event(name, "running", agent))
        self._start = time.perf_counter()

    def end(self, detail: str, status: Status = "complete") -> None:
        self.is_open = False
        self._emit(Event(self._name, status, self._agent, detail, _since(self._start)))


class Timeline:
    """Times the steps and tells the listeners. `overhear` also gets what agents say along the way."""

    def __init__(self, listeners: Sequence[Listener], overhear: Listener | None = None) -> None:
        self._listeners, self._overhear, self.ended = listeners, overhear, list[Event]()

    def said(self, step: str, agent: str, text: str) -> None:
        if self._overhear:
            self._overhear(Event(step, "complete", agent, text))

    def start(self, name: str, agent: str | None = None) -> Step:
        return Step(name, agent, self._emit)

    @contextmanager
    def step(self, name: str, agent: str | None = None) -> Iterator[Step]:
        step = self.start(name, agent)
        try:
            yield step
        except Exception as error:
            if step.is_open:
                step.end(str(error), "error")
            raise

    def _emit(self, event: Event) -> None:
        self.ended += [event] if event.status != "running" else []
        for listener in self._listeners:
            try:
                listener(event)
            except Exception:  # a broken progress display must not cost the answer
                _log.exception("the callback failed on %s", event)


async def streamed(job: Callable[[Listener], object]) -> AsyncIterator[Event]:
    """Yield a job's events and then its result. It runs in a thread, so the caller's loop stays free."""
    import asyncio  # slow to import, and only streams need it

    loop, queue, start = asyncio.get_running_loop(), asyncio.Queue[Event | None](), time.perf_counter()

    def put(event: Event | None) -> None:
        if not loop.is_closed():
            loop.call_soon_threadsafe(queue.put_nowait, event)

    running = loop.run_in_executor(None, job, put)
    running.add_done_callback(lambda _: put(None))
    while event := await queue.get():
        yield event
    yield Event("answer", "complete", latency_ms=_since(start), result=await running)


def _since(start: float) -> float:
    return round(1000 * (time.perf_counter() - start), 1)
