"""The review queue: what enters it, who holds an item, and what they decide."""

from collections.abc import Collection, Iterable, Mapping
from datetime import datetime, timedelta
from functools import partial
from typing import Any, Literal, get_args

from sqlalchemy import Connection, Select, or_, select, tuple_

from tieout.core.ambiguity import guesses
from tieout.core.amounts import Amount
from tieout.core.errors import ConflictError, UsageError
from tieout.core.numbers import Convention
from tieout.intake import ledger
from tieout.intake.items import INTENT, ITEMS, AnyRow, Item, corrected, item_of, result_of, row_of, schema_of, values_of
from tieout.intake.results import Intent, ReviewReason
from tieout.jobs.extract.audit import typed_value
from tieout.jobs.extract.schema import NUMERIC, Schema, suggestion
from tieout.jobs.extract.values import native, to_json
from tieout.store.database import Database, setting
from tieout.store.tables import decisions, items, settings

Outcome = Literal["approved", "corrected", "rejected"]
_PRIORITY = {reason: rank for rank, reason in enumerate(get_args(ReviewReason))}
_UNKNOWN = Convention(spaces=True, decimal_guessed=True, order_guessed=True)
_WAITING = (items.c.review == "open") & (items.c.status != "pending")
_UNHELD = {"reviewer": None, "leased_until": None}

QUEUE = ITEMS.where(_WAITING).order_by(items.c.priority, items.c.id)


def enqueue(reason: str, now: datetime) -> dict[str, Any]:
    """The columns of an item that enters the queue."""
    opened = {"review": "open", "queued_at": now, "closed_at": None, "waited": None, **_UNHELD}
    return opened | {"reason": reason, "priority": _PRIORITY[reason]}


def settle(connection: Connection, id: int, now: datetime) -> None:
    """Bring the stored claim and the queue in line with an item's result and with what people have said of it."""
    row, touched = row_of(connection, id), ledger.unfile(connection, id)
    if row.review != "rejected":
        touched |= ledger.file(connection, id, result_of(connection, row), row.received_at)
    reassess(connection, touched | {id}, now)


def reassess(connection: Connection, ids: Iterable[int], now: datetime) -> None:
    for row in (row_of(connection, id, locked=True) for id in sorted(ids)):
        if row.status == "pending" or row.review == "rejected":
            continue
        reason = result_of(connection, row).review_reason
        if not reason and row.review in ("open", "auto_closed"):
            change = dict.fromkeys(enqueue("conflict", now))
        elif reason and row.review == "open":
            change = {"reason": reason, "priority": _PRIORITY[reason]} if reason != row.reason else {}
        else:
            change = enqueue(reason, now) if reason and (row.review, row.reason) != ("auto_closed", reason) else {}
        if change:
            connection.execute(items.update().where(items.c.id == row.id).values(**change, revision=row.revision + 1))


def close_after(db: Database, days: float) -> None:
    change = settings.update().where(settings.c.name == "close_after").values(value=str(days))
    db.write(lambda connection: connection.execute(change))


def close_overdue(db: Database) -> None:
    """Nobody is named as reviewer, and what somebody holds stays open. Mostly there is nothing to write."""
    now, days = db.now(), float(db.read(partial(setting, name="close_after")))
    is_old = items.c.status.in_(("done", "failed")) & (items.c.queued_at < now - timedelta(days=days))
    overdue = (items.c.review == "open") & is_old & _is_free(now)
    if db.read(lambda connection: connection.scalar(select(items.c.id).where(overdue).limit(1))):
        closed = items.update().where(overdue).values(review="auto_closed", closed_at=now, **_UNHELD)
        db.write(lambda connection: connection.execute(closed))


def place_of(item: Item) -> tuple[int, int]:
    """In the queue. It still marks a page's end when the item has been decided."""
    return _PRIORITY[item.review_reason], item.id


def queue_after(place: tuple[int, int]) -> Select[*tuple[Any, ...]]:
    return QUEUE.where(tuple_(items.c.priority, items.c.id) > place)


def take(
    connection: Connection, reviewer: str, lease: float, now: datetime, id: int | None, skip: Collection[int]
) -> Item | None:
    """Lease the most urgent item that nobody holds, or the one that is named."""
    if id is None:
        free = select(items.c.id).where(_WAITING, _is_free(now), items.c.id.not_in(skip))
        urgent = free.order_by(items.c.priority, items.c.id).limit(1)
        if not (id := connection.scalar(urgent.with_for_update(skip_locked=True, key_share=True))):
            return None
    else:
        _verify_free(row_of(connection, id, locked=True), reviewer, now)
    held = {"reviewer": reviewer, "leased_until": now + timedelta(seconds=lease)}
    connection.execute(items.update().where(items.c.id == id, _WAITING).values(held))
    return item_of(connection, row_of(connection, id))


def release(connection: Connection, id: int, reviewer: str) -> None:
    connection.execute(items.update().where(items.c.id == id, _WAITING, items.c.reviewer == reviewer).values(_UNHELD))


def decide(
    connection: Connection,
    item: Item | int,
    outcome: Outcome,
    values: Mapping[str, Any],
    reviewer: str,
    note: str | None,
    now: datetime,
) -> Item:
    """An `Item` is decided only if it is still as the reviewer saw it. A number stands for the item as it is now."""
    ledger.lock(connection)
    row = row_of(connection, item.id if isinstance(item, Item) else item, locked=True)
    _verify_free(row, reviewer, now)
    if isinstance(item, Item) and item._revision != row.revision:
        what = f"was {row.review} by {row.reviewer}" if row.closed_at and row.reviewer else "has changed"
        raise ConflictError(f"item {row.id} {what} in the meantime; look at it again")
    if outcome == "approved" and row.status == "failed" and not row.corrections:
        raise UsageError(f"item {row.id} failed, so it has no values to approve; correct, reject or replay it")
    schema = schema_of(connection, row)
    new = {name: _correction(name, value, schema) for name, value in values.items()}
    result = corrected(result_of(connection, row), new, schema)
    kept = (row.corrections or {}) | new
    closed = {
        "review": "corrected" if kept and outcome == "approved" else outcome,
        "reviewer": reviewer,
        "leased_until": None,
        "closed_at": now,
        "waited": row.waited or (row.queued_at and (now - row.queued_at).total_seconds()),
        "corrections": kept or None,
        "vouched": None if outcome == "rejected" else values_of(result),
        "revision": row.revision + 1,
    }
    connection.execute(items.update().where(items.c.id == row.id).values(closed))
    decision = {"item_id": row.id, "outcome": outcome, "reviewer": reviewer, "decided_at": now, "note": note}
    connection.execute(decisions.insert(), decision | {"corrections": new or None})
    settle(connection, row.id, now)
    return item_of(connection, row_of(connection, row.id))


def _is_free(now: datetime) -> Any:
    return or_(items.c.leased_until.is_(None), items.c.leased_until <= now)


def _verify_free(row: AnyRow, reviewer: str, now: datetime) -> None:
    if row.status == "pending":
        raise ConflictError(f"item {row.id} is still being processed; wait for it, or run `tieout worker`")
    if row.leased_until and row.leased_until > now and row.reviewer != reviewer:
        until = f"{row.leased_until:%H:%M} UTC"
        raise ConflictError(f"item {row.id} is held by {row.reviewer} until {until}; take another one")


def _correction(name: str, given: Any, schema: Schema) -> dict[str, Any]:
    """None, or an empty text, says that the document does not state the field."""
    if name == INTENT and name not in schema.fields:
        if given not in get_args(Intent):
            raise UsageError(f"{given!r:.60} is not an intent; {suggestion(str(given), [*get_args(Intent)])}")
        return {"value": given, "unit": None}
    if not (spec := schema.fields.get(name)):
        raise UsageError(f"{name!r:.60} is not a field of {schema.name}; {suggestion(name, [*schema.fields, INTENT])}")
    if given is None or (isinstance(given, str) and not given.strip()):
        return {"value": None, "unit": None}
    if isinstance(given, str) and spec.type == "names":
        given = [part.strip() for part in given.split(";") if part.strip()]
    if isinstance(given, str) and spec.type in (*NUMERIC, "date") and (guess := next(guesses(given, _UNKNOWN), None)):
        raise UsageError(
            f"{name}: {guess.printed} may be {guess.taken} or {guess.other}; write it like 1234.50 or 2025-12-31"
        )
    if (value := typed_value(given, spec)) is None:
        remedy = f"give one of {', '.join(spec.choices)}" if spec.choices else "write it another way"
        raise UsageError(f"{name}: {given!r:.60} is not of the field's type, {spec.type}; {remedy}")
    return {"value": to_json(native(value)), "unit": value.unit if isinstance(value, Amount) else None}
