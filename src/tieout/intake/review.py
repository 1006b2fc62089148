"""The review queue: what enters it, and who holds an item."""

from collections.abc import Collection, Iterable, Mapping, Set
from datetime import datetime, timedelta
from math import ceil
from typing import Any, get_args

from sqlalchemy import ColumnElement, Connection, Select, or_, select, tuple_

from tieout.core.errors import ConflictError
from tieout.intake import ledger, search
from tieout.intake.items import BY_PEOPLE, ITEMS, AnyRow, Item, as_read, item_of, own_result, row_of
from tieout.intake.results import ReviewReason
from tieout.store.database import Database
from tieout.store.tables import decisions, items

UNHELD = {"holder": None, "leased_until": None, "tabs": None}
_PRIORITY = {reason: rank for rank, reason in enumerate(get_args(ReviewReason))}
_WAITING = (items.c.review == "open") & (items.c.status != "pending")
_MOST_TABS = 20

QUEUE = ITEMS.where(_WAITING).order_by(items.c.priority, items.c.id)


def settle(connection: Connection, id: int, now: datetime, touched: Set[int] = frozenset()) -> None:
    """Bring the debts, the search and the queue in line with an item's result and with what people have said of it."""
    row = row_of(connection, id)
    result = own_result(connection, row, read := as_read(connection, row))
    connection.execute(items.update().where(items.c.id == id).values(words=search.words_of(row.source, read, result)))
    entry = ledger.entry_of(id, result, row.received_at, passed=row.vouched is not None, placed=row.placed)
    refiled = ledger.file(connection, None if row.review == "rejected" else entry, ledger.take_out(connection, [id]))
    reassess(connection, {id, *touched, *refiled}, now)


def reassess(connection: Connection, ids: Iterable[int], now: datetime) -> None:
    """Put items into the queue or take them out of it, by whether they need a person now."""
    for row in (row_of(connection, id, locked=True) for id in sorted(ids)):
        if row.review == "rejected" or not (result := item_of(connection, row).result):
            continue
        reason = result.review_reason
        if not reason and row.review in ("open", "auto_closed"):
            change = dict.fromkeys(_enqueued("conflict", now)) | last_verdict(connection, row.id, row.corrections)
        elif reason and row.review == "open":
            change = {"reason": reason, "priority": _PRIORITY[reason]} if reason != row.reason else {}
        else:
            change = _enqueued(reason, now) if reason and (row.review, row.reason) != ("auto_closed", reason) else {}
        if change:
            connection.execute(items.update().where(items.c.id == row.id).values(**change, revision=row.revision + 1))


def _enqueued(reason: str, now: datetime) -> dict[str, Any]:
    """Return the columns of an item that enters the queue."""
    opened = {"review": "open", "queued_at": now, "closed_at": None, "waited": None, **UNHELD}
    return opened | {"reason": reason, "priority": _PRIORITY[reason]}


def standing(id: int) -> Select[*tuple[Any, ...]]:
    """Select an item's decisions that have not been undone, the last first."""
    its = select(decisions).where(decisions.c.item_id == id, decisions.c.undone_at.is_(None))
    return its.order_by(decisions.c.id.desc())


def last_verdict(connection: Connection, id: int, corrections: Mapping[str, Any] | None) -> dict[str, Any]:
    """Return an item's columns as its last standing approval, correction or rejection left them."""
    if not (last := connection.execute(standing(id).where(decisions.c.outcome.in_(BY_PEOPLE))).first()):
        return {"review": None, "reviewer": None, "closed_at": None}
    review = "rejected" if last.outcome == "rejected" else "corrected" if corrections else "approved"
    return {"review": review, "reviewer": last.reviewer, "closed_at": last.decided_at}


def close_overdue(db: Database, days: float) -> None:
    """Close what has waited for so many days, unless somebody holds it. Its figure stays provisional."""
    now = db.now()
    is_old = items.c.status.in_(("done", "failed")) & (items.c.queued_at < now - timedelta(days=days))
    overdue = (items.c.review == "open") & is_old & is_free(now)
    if db.read(lambda connection: connection.scalar(select(items.c.id).where(overdue).limit(1))):
        closed = items.update().where(overdue).values(review="auto_closed", closed_at=now, **UNHELD)
        db.write(lambda connection: connection.execute(closed))


def place_of(item: Item) -> tuple[int, int]:
    """In the queue. It still marks a page's end when the item has been decided."""
    return _PRIORITY[item.review_reason], item.id


def queue_after(place: tuple[int, int]) -> Select[*tuple[Any, ...]]:
    return QUEUE.where(tuple_(items.c.priority, items.c.id) > place)


def take(
    connection: Connection,
    reviewer: str,
    lease: float,
    now: datetime,
    id: int | None,
    skip: Collection[int] = (),
    tab: str | None = None,
) -> Item | None:
    """Lease the most urgent item that nobody holds, or the one that is named. `tab` is the page that shows it."""
    if id is None:
        free = select(items.c.id).where(_WAITING, is_free(now), items.c.id.not_in(skip))
        urgent = free.order_by(items.c.priority, items.c.id).limit(1)
        if not (id := connection.scalar(urgent.with_for_update(skip_locked=True, key_share=True))):
            return None
    verify_free(row := row_of(connection, id, locked=True), reviewer, now)
    tabs = [*((row.tabs or ()) if row.holder == reviewer else ()), *([tab] if tab else ())][-_MOST_TABS:]
    held = {"holder": reviewer, "leased_until": now + timedelta(seconds=lease), "tabs": tabs or None}
    connection.execute(items.update().where(items.c.id == id, _WAITING).values(held))
    return item_of(connection, row_of(connection, id), now)


def release(connection: Connection, id: int | None, reviewer: str) -> None:
    """Free an item that a reviewer holds, or all of theirs."""
    theirs = items.update().where(items.c.review == "open", items.c.holder == reviewer).values(UNHELD)
    connection.execute(theirs if id is None else theirs.where(items.c.id == id))


def leave(connection: Connection, id: int, reviewer: str, tab: str) -> None:
    """Note that a page of an item is closed, and free the item if that was its holder's last."""
    row = row_of(connection, id, locked=True)
    if row.holder == reviewer:
        tabs = [other for other in row.tabs or () if other != tab]
        connection.execute(items.update().where(items.c.id == id).values({"tabs": tabs} if tabs else UNHELD))


def is_free(now: datetime) -> ColumnElement[bool]:
    return or_(items.c.leased_until.is_(None), items.c.leased_until <= now)


def verify_free(row: AnyRow, reviewer: str | None, now: datetime) -> None:
    if row.status == "pending":
        raise ConflictError(f"item {row.id} is still being processed; wait for it, or run `tieout worker`")
    verify_unheld(row, reviewer, now)


def verify_unheld(row: AnyRow, reviewer: str | None, now: datetime) -> None:
    if row.leased_until and row.leased_until > now and row.holder != reviewer:
        minutes = ceil((row.leased_until - now).total_seconds() / 60)
        raise ConflictError(f"item {row.id} is held by {row.holder} for up to {minutes} min more; try again later")
