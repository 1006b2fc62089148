"""Worker processes and their keeper, which renews their holds, replaces the dead and kills the hung."""

import subprocess
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from threading import Event, Thread
from typing import TYPE_CHECKING, Self
from uuid import uuid4

from tieout.core import processes
from tieout.core.errors import TieoutError
from tieout.intake import leases
from tieout.intake.items import AnyRow
from tieout.intake.pipeline import BROKEN_OFF, fail
from tieout.intake.upkeep import keep_up
from tieout.intake.worker import CANNOT_WORK, Orders
from tieout.store.database import Database
from tieout.store.logs import log

if TYPE_CHECKING:
    from tieout.intake.broker import Broker

_TICK, _RENEW_EVERY, _CLOSE_EVERY = 0.1, 1, 60  # seconds
_PARCEL_LIMIT = 30  # seconds, after which its items go one by one


class WorkerSupervisor:
    """Works in the background while it is entered. No document is ever opened in this process."""

    def __init__(self, db: Database, broker: "Broker | None", orders: Orders, size: int, time_limit: float) -> None:
        self._db, self._broker, self._orders, self._size, self._time_limit = db, broker, orders, size, time_limit
        self._processes: dict[str, subprocess.Popen[bytes]] = {}
        self._since: dict[tuple[str, int, str], float] = {}  # when a process was first seen at an item's stage
        self._stopping, self._stopped = Event(), Event()  # after Ctrl-C in a `join`, the next one would not wait
        self._error: Exception | None = None

    def __enter__(self) -> Self:
        Thread(target=self._keep, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._stopped.wait(leases.HOLD.seconds)  # if the database is away, the holds lapse by themselves

    def wait(self, seconds: float) -> None:
        """Raises what has stopped the work, if anything has."""
        self._stopped.wait(seconds)
        if self._error:
            raise self._error

    def _keep(self) -> None:
        renew_at = close_at = 0.0
        try:
            while not self._stopping.is_set():
                self._replace_dead()
                if (now := time.monotonic()) >= renew_at:
                    renew_at = now + _RENEW_EVERY
                    self._renew_or_kill()
                if now >= close_at:
                    close_at = now + _CLOSE_EVERY
                    keep_up(self._db)
                if self._broker:
                    self._broker.feed()
                self._stopping.wait(_TICK)
        except Exception as error:
            self._error = error
        finally:
            names = [*self._processes]
            for name in names:
                self._end(name)
            with suppress(TieoutError):
                self._release(names, None)
            self._stopped.set()

    def _replace_dead(self) -> None:
        for name, process in [*self._processes.items()]:
            if process.poll() is not None and not self._stopping.is_set():
                self._bury(name, process.returncode)
        while len(self._processes) < self._size:
            name, process = uuid4().hex, processes.started("tieout.intake.worker", replies=False)
            self._processes[name] = process
            with suppress(OSError):  # it is found dead at the next tick
                processes.send(process, (name, self._orders))
            log.info("process started", pid=process.pid)

    def _bury(self, name: str, code: int) -> None:
        if code != CANNOT_WORK:
            cause = processes.cause_of(code)
            self._end(name)
            held = self._release([name], f"Its worker died ({cause})")
            for id, stage in held:
                log.warning("process died", item=id, stage=stage, cause=cause)
            if held or code < 0:
                return
        raise TieoutError("a worker process cannot work, and the log says why; nothing is lost, so start again")

    def _renew_or_kill(self) -> None:
        """A wait for the database is no document's fault, so it does not count towards the time limit."""
        asked = time.monotonic()
        held = self._db.write(lambda connection: leases.renew(connection, [*self._processes], self._db.now()))
        now = time.monotonic()
        self._since = {(w, id, stage): self._since.get((w, id, stage), asked) + now - asked for w, id, stage in held}
        sizes = Counter(row.worker for row in held)
        for (name, id, stage), since in self._since.items():
            limit = self._time_limit if sizes[name] == 1 else min(self._time_limit, _PARCEL_LIMIT)
            if now - since <= limit or name not in self._processes:
                continue
            self._end(name)
            if sizes[name] == 1:
                reason = f"The {stage} stage was stopped at the time limit of {limit:g} s."
                fail(self._db, name, id, stage, f"{reason} Replay it with a higher --time-limit.", "time limit")
            for row in self._release([name], BROKEN_OFF):
                log.warning("process stopped", item=row.id, stage=row.stage, cause="time limit")

    def _release(self, names: list[str], trouble: str | None) -> Sequence[AnyRow]:
        return self._db.write(lambda connection: leases.release(connection, names, trouble))

    def _end(self, name: str) -> None:
        processes.end(self._processes.pop(name))
