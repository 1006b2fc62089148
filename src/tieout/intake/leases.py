"""Which process works on which items. A hold lapses unless it is renewed, so a dead process keeps nothing.

Small items travel in parcels, which share their messages and commits. After any trouble each of them goes alone, so
that the one at fault is found.
"""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, bindparam, case, func, or_, select

from tieout.intake.items import STAGES, AnyRow
from tieout.store.tables import checkpoints, items

HOLD = timedelta(seconds=10)
ATTEMPTS = 3  # at one stage. Fewer would blame a document for a worker that somebody killed
PARCEL, _SMALL = 20, 30_000  # items; bytes
FREE = {"worker": None, "held_until": None}
PENDING = items.c.status == "pending"

_UNHELD = PENDING & or_(items.c.held_until.is_(None), items.c.held_until < bindparam("now"))
_OLDEST = select(*items.c["id", "stage", "size", "attempts"]).where(_UNHELD).order_by(items.c.id)
_TAKEN = items.c["id", "source", "received_at", "schema", "locale", "revision", "stage", "attempts", "error"]


class Parcel(NamedTuple):
    stage: str
    ids: list[int]


def take(connection: Connection, worker: str, now: datetime, wanted: Parcel | None, most: int) -> Sequence[AnyRow]:
    """The oldest parcel that is free, or one of the wanted items that are free and at that stage."""
    release(connection, [worker], None)  # it holds something only if the answer to this take was lost before
    free = _OLDEST.where(items.c.id.in_(wanted.ids), items.c.stage == wanted.stage) if wanted else _OLDEST
    if not (parcels := _packed(connection.execute(_unlocked(free.limit(most)), {"now": now}))):
        return ()
    held = {"worker": worker, "held_until": now + HOLD, "attempts": items.c.attempts + 1}
    taken = items.update().where(items.c.id.in_(parcels[0].ids)).values(held)
    return sorted(connection.execute(taken.returning(*_TAKEN)))


def advance(connection: Connection, worker: str, parcel: Parcel, change: dict[str, Any]) -> set[int]:
    """Gives the items that it still holds. Work on one that has passed to another process or a replay is dropped."""
    mine = items.update().where(items.c.id.in_(parcel.ids), items.c.stage == parcel.stage, items.c.worker == worker)
    return set(connection.scalars(mine.values(change).returning(items.c.id)))


def renew(connection: Connection, workers: Collection[str], now: datetime) -> Sequence[AnyRow]:
    held = items.update().where(items.c.id.in_(_unlocked(select(items.c.id).where(items.c.worker.in_(workers)))))
    return connection.execute(held.values(held_until=now + HOLD).returning(*items.c["worker", "id", "stage"])).all()


def release(connection: Connection, workers: Collection[str], trouble: str | None) -> Sequence[AnyRow]:
    """Free what processes hold. Without trouble the attempt does not count."""
    change = {"error": trouble} if trouble else {"attempts": items.c.attempts - 1}
    held = items.update().where(items.c.worker.in_(workers)).values(**FREE, **change, sent_at=None)
    return connection.execute(held.returning(*items.c["id", "stage"])).all()


def due(connection: Connection, most: int, now: datetime) -> list[Parcel]:
    """The oldest parcels that nobody holds, and that the broker has never had or has had for too long."""
    unsent = _OLDEST.where(or_(items.c.sent_at.is_(None), items.c.sent_at < now - HOLD)).limit(most * PARCEL)
    parcels = _packed(connection.execute(_unlocked(unsent), {"now": now}))[:most]
    if ids := [id for parcel in parcels for id in parcel.ids]:
        connection.execute(items.update().where(items.c.id.in_(ids)).values(sent_at=now))
    return parcels


def _unlocked(query: Select[*tuple[Any, ...]]) -> Select[*tuple[Any, ...]]:
    return query.with_for_update(skip_locked=True, key_share=True)


def _packed(rows: Iterable[AnyRow]) -> list[Parcel]:
    parcels, filling = list[Parcel](), dict[str, Parcel]()
    for row in rows:
        if row.attempts or row.size > _SMALL:
            parcels.append(Parcel(row.stage, [row.id]))
            continue
        if row.stage not in filling or len(filling[row.stage].ids) == PARCEL:
            filling[row.stage] = Parcel(row.stage, [])
            parcels.append(filling[row.stage])
        filling[row.stage].ids.append(row.id)
    return parcels


def pending(connection: Connection) -> int:
    return connection.execute(select(func.count()).where(PENDING)).scalar_one()


def replay(connection: Connection, stage: str, which: Any, change: dict[str, Any]) -> int:
    """Drop the checkpoints from a stage on. An item that has not come that far goes on from where it is."""
    earlier = STAGES[: STAGES.index(stage)]
    start = case((items.c.stage.in_(earlier), items.c.stage), else_=stage)
    again = {"status": "pending", "stage": start, "attempts": 0, "error": None, "sent_at": None, **FREE, **change}
    chosen = items.update().where(which).values(**again, revision=items.c.revision + 1)
    ids = connection.scalars(chosen.returning(items.c.id)).all()
    stale = checkpoints.c.stage.not_in(earlier) | (checkpoints.c.status == "failed")
    for at in range(0, len(ids), 1000):
        connection.execute(checkpoints.delete().where(checkpoints.c.item_id.in_(ids[at : at + 1000]), stale))
    return len(ids)
