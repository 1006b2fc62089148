"""Running stored items through the stages. A stage's checkpoint and the item's next step are one commit."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import Any

from sqlalchemy import Connection, bindparam, func, select

from tieout.core import cache
from tieout.core.errors import TieoutError
from tieout.intake import leases, ledger, review, search
from tieout.intake.items import STAGES, AnyRow, schema_named
from tieout.intake.results import Classification, Extracted, Triage
from tieout.intake.stages import Original, classify, consolidate, extract
from tieout.llm import Models
from tieout.read.options import Options
from tieout.store.database import Database, storable
from tieout.store.logs import fault, log
from tieout.store.tables import checkpoints, items, originals

BROKEN_OFF = "Its work was broken off"


@dataclass
class _Job:
    row: AnyRow
    original: Original
    done: dict[str, Any] = field(default_factory=dict)  # the checkpoints, by stage
    result: Classification | Extracted | Triage | None = None
    milliseconds: int = 0

    def run(self, stage: str) -> None:
        """Always from the checkpoints, so that a retry gives what an unbroken run would."""
        started, original = time.monotonic(), self.original
        if stage == "classify":
            self.result = classify(original)
        elif stage == "extract":
            self.result = extract(original, Classification.from_dict(self.done["classify"]))
        else:
            extracted = Extracted.from_dict(self.done["extract"], original.schema)
            self.result = consolidate(original, Classification.from_dict(self.done["classify"]), extracted)
        self.done[stage], self.milliseconds = self.result.to_dict(), round(1000 * (time.monotonic() - started))


@dataclass(frozen=True)
class Runner:
    """One process's part in the work. `name` is what it holds items under."""

    db: Database
    name: str
    password: str | None = field(default=None, repr=False)
    models: Models | None = None

    def run(self, wanted: leases.Parcel | None = None) -> list[int]:
        """Work on wanted items up to the next message, or else finish the oldest free ones. Gives those it took.

        Whoever classifies a document also extracts from it, so that a scan is not read again on another machine.
        """
        most = 1 if self.models else leases.PARCEL  # a model's reply is too dear to wait for a shared commit
        rows = self.db.write(lambda connection: leases.take(connection, self.name, self.db.now(), wanted, most))
        if rows and (first := rows[0]).attempts > leases.ATTEMPTS:
            reason = f"{first.error or BROKEN_OFF}, {leases.ATTEMPTS} times in the {first.stage} stage."
            fail(self.db, self.name, first.id, first.stage, reason, "crashed")
        elif rows:
            end = -1 if wanted and wanted.stage != STAGES[-1] else None
            self._work(rows, STAGES[STAGES.index(first.stage) : end])
        return [row.id for row in rows]

    def _work(self, rows: Sequence[AnyRow], stages: Sequence[str]) -> None:
        stage = stages[0]
        try:
            jobs = self.db.read(partial(self._jobs, rows))
            for stage in stages:
                for job in jobs:
                    job.run(stage)
                jobs = self.db.write(partial(self._commit, jobs, stage, stage != stages[-1]))
                if len(jobs) < len(rows):
                    self._forget_erased(rows)
                for job in jobs:
                    log.info("checkpoint", item=job.row.id, stage=stage, ms=job.milliseconds)
                if not jobs:  # taken over, or the answer to the commit was lost and they are still held
                    return self._release(None)
        except Exception as error:  # a fault on one item must not cost the rest
            self._forget_erased(rows)
            if len(rows) > 1:
                self._release(BROKEN_OFF)
            elif isinstance(error, TieoutError):
                fail(self.db, self.name, rows[0].id, stage, str(error), type(error).__name__)
            else:
                reason = f"tieout failed on this file ({fault(error)}: {error!s:.200}); please report it"
                fail(self.db, self.name, rows[0].id, stage, reason, fault(error))

    def _forget_erased(self, rows: Sequence[AnyRow]) -> None:
        """Empty the cache if an item was erased while it was being read, since reading has filled it again."""
        left = select(func.count()).where(items.c.id.in_([row.id for row in rows]))
        if self.db.read(lambda connection: connection.scalar(left)) != len(rows):
            with suppress(TieoutError):
                cache.clear()

    def _release(self, trouble: str | None) -> None:
        self.db.write(lambda connection: leases.release(connection, [self.name], trouble))

    def _jobs(self, rows: Sequence[AnyRow], connection: Connection) -> list[_Job]:
        ids, stage, jobs = [row.id for row in rows], rows[0].stage, {}
        stored = (
            connection.execute(select(originals).where(originals.c.item_id.in_(ids))) if stage != STAGES[-1] else ()
        )
        data = {one.item_id: one.data for one in stored}
        for row in rows:
            schema, options = schema_named(connection, row.schema), Options(self.password, row.locale)
            jobs[row.id] = _Job(row, Original(row.source, data.get(row.id, b""), schema, options, self.models))
        for one in connection.execute(select(checkpoints).where(checkpoints.c.item_id.in_(ids))):
            jobs[one.item_id].done[one.stage] = one.data
        return list(jobs.values())

    def _commit(self, jobs: list[_Job], stage: str, goes_on: bool, connection: Connection) -> list[_Job]:
        """Gives the jobs that were still this process's."""
        now, following = self.db.now(), STAGES[STAGES.index(stage) + 1 :]
        change: dict[str, Any] = {"attempts": int(goes_on), "error": None, **({} if goes_on else leases.FREE)}
        change |= {"stage": following[0], "sent_at": now} if following else {"stage": None, "status": "done"}
        held = leases.advance(connection, self.name, leases.Parcel(stage, [job.row.id for job in jobs]), change)
        if not (jobs := [job for job in jobs if job.row.id in held]):
            return []
        records = [
            _checkpoint(job.row.id, stage, "skipped" if job.result == Extracted() else "done", job.done[stage], now)
            for job in jobs
        ]
        connection.execute(checkpoints.insert(), records)
        if not following:
            _finish(connection, jobs, now)
        return jobs


def _finish(connection: Connection, jobs: list[_Job], now: datetime) -> None:
    """File the claims, and queue what needs a person."""
    doubtful, words = set[int](), []
    ledger.lock(connection)
    for job in jobs:
        if job.row.revision or not isinstance(job.result, Triage):
            review.settle(connection, job.row.id, now)
        else:  # the short way, for an item that is not on file yet and that nobody has seen
            words.append({"item": job.row.id, "words": search.words_of(job.row.source, job.result)})
            doubtful |= ledger.file(connection, ledger.entry_of(job.row.id, job.result, job.row.received_at))
            doubtful |= {job.row.id} if job.result.review_reason else set()
    if words:
        connection.execute(items.update().where(items.c.id == bindparam("item")), words)
    review.reassess(connection, doubtful, now)


def fail(db: Database, worker: str, id: int, stage: str, reason: str, cause: str) -> None:
    """`reason` is stored for the reviewer. Only `cause` is logged, since it quotes nothing."""

    def record(connection: Connection) -> bool:
        ledger.lock(connection)
        change = {"status": "failed", "error": storable(reason), **leases.FREE}
        if is_mine := bool(leases.advance(connection, worker, leases.Parcel(stage, [id]), change)):
            connection.execute(checkpoints.insert(), _checkpoint(id, stage, "failed", {"error": reason}, db.now()))
            review.settle(connection, id, db.now())
        return is_mine

    if db.write(record):
        log.error("failed", item=id, stage=stage, cause=cause)


def _checkpoint(id: int, stage: str, status: str, data: Any, now: datetime) -> dict[str, Any]:
    return {"item_id": id, "stage": stage, "status": status, "finished_at": now, "data": data}
