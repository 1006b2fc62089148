"""Deleting items for good, with all that was made of them. What remains is who erased which number, and when."""

import hashlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any
from uuid import uuid4

from sqlalchemy import Connection, func, or_, select

from tieout.core import cache
from tieout.core.errors import UsageError
from tieout.intake import identity, ledger, review, search
from tieout.intake.debts import StoredClaim, claims_where
from tieout.intake.items import ITEMS, Item, items_in
from tieout.store import conversations
from tieout.store.database import Database, all_settings, change_setting, insert_new, setting
from tieout.store.logs import log
from tieout.store.tables import claims, erased_contents, erasures, items

_BATCH = 500


@dataclass(frozen=True, slots=True)
class Erasure:
    """`by` is None where the retention period had run out."""

    item: int
    by: str | None
    at: datetime

    def to_dict(self) -> dict[str, Any]:
        return {"item": self.item, "by": self.by, "at": self.at.isoformat()}


def erase(db: Database, ids: Sequence[int], by: str | None) -> list[Erasure]:
    """Erase items in one transaction, and then what the database's journal and this machine's cache have of them."""

    def work(connection: Connection) -> list[Erasure]:
        ledger.lock(connection)
        batches = (ids[at : at + _BATCH] for at in range(0, len(ids), _BATCH))
        return [erasure for batch in batches for erasure in _erase(connection, batch, by, db.now())]

    if erased := db.write(work):
        for erasure in erased:
            log.info("erased", item=erasure.item, by=by)
        try:
            db.empty_journal()
        finally:
            clear_cache(db.read(all_settings))
    return erased


def erase_older(db: Database, days: float) -> None:
    """Erase what arrived more than so many days ago. Numbers rise with time, so only the lowest are looked at."""
    oldest, limit = select(items.c.id, items.c.received_at).order_by(items.c.id), db.now() - timedelta(days=days)
    while rows := db.read(lambda connection: connection.execute(oldest.limit(_BATCH)).all()):
        if not erase(db, [row.id for row in rows if row.received_at < limit], None):
            return


def count_older(db: Database, days: float) -> int:
    older = select(func.count()).where(items.c.received_at < db.now() - timedelta(days=days))
    return db.read(lambda connection: connection.execute(older).scalar_one())


def clear_cache(settings: Mapping[str, str]) -> None:
    """Empty this machine's cache, unless that was done since the store's last erasure.

    All of it goes, since an entry's name does not tell which document, attachment or prompt it came from.
    """
    note, last_erasure = cache.folder() / f"erased-{settings['store']}", settings["last_erasure"]
    if last_erasure and not (note.is_file() and note.read_text("ascii") == last_erasure):
        cache.clear()
        with suppress(OSError):  # there is no cache, or none that can be written
            note.write_text(last_erasure, "ascii")


def items_of_client(connection: Connection, name: str, born: date | None, now: datetime) -> list[Item]:
    """Return the items that name a client or state their debts, and those that name nobody else but cite them.

    Where several people have the name, `born` must say who is meant, and an item that may be another's is left out.
    """
    if not isinstance(name, str) or not (key := identity.client_key(name)):
        raise UsageError(f"{name!r:.40} is no client's name; see `tieout debts`")
    if born is not None and type(born) is not date:
        raise UsageError(f"born is {born!r:.40}; give a date")
    debts = claims_where(connection, (claims.c.debtor_key == key) | claims.c.debtor_key.startswith(key + identity.BORN))
    filed = {one.item: debt for debt in debts for one in debt.history}
    numbers = {one.reference: debt for debt in debts for one in debt.history if one.reference}

    def cited(item: Item) -> list[StoredClaim]:
        subject, number = f" {search.folded(item.result and item.result.subject)} ", _value(item, "reference")
        return [debt for one, debt in numbers.items() if number == one or f" {search.folded(one)} " in subject]

    def is_theirs(item: Item) -> bool:
        if item.id in filed or not item.result:
            return item.id in filed
        if (named := _value(item, "client_name")) or item.debt:
            return identity.client_key(named) == key
        return bool(cited(item)) or (" " in key and set(key.split()) <= set(search.folded(item.result.subject).split()))

    def birth_in(item: Item) -> date | None:
        if item.id in filed:
            return filed[item.id].born
        return _value(item, "client_born") or identity.commonest(debt.born for debt in cited(item))

    likely = or_(items.c.id.in_(filed), *map(search.having, (key, *numbers)))
    found = list(filter(is_theirs, items_in(connection, ITEMS.where(likely).order_by(items.c.id), now)))
    births = sorted(set(filter(None, map(birth_in, found))))
    if len(births) > 1 and not born:
        days = " and ".join(map(str, births))
        raise UsageError(f"{len(births)} clients are called {name!r:.60}, born {days}; give the date of birth too")
    return found if not born or births == [born] else [item for item in found if birth_in(item) == born]


def _value(item: Item, field: str) -> Any:
    return item.result and getattr(item.result.fields.get(field), "value", None)


def log_of(connection: Connection, skip: int = 0, limit: int | None = None) -> list[Erasure]:
    """Return the erasures, the newest first."""
    newest = select(*erasures.c["item", "erased_by", "erased_at"]).order_by(erasures.c.id.desc())
    return [Erasure(*row) for row in connection.execute(newest.offset(skip).limit(limit))]


def erased_among(connection: Connection, digests: Collection[str]) -> set[str]:
    """Return the digests whose contents were once erased."""
    marks = dict(zip(_marks(connection, digests), digests, strict=True))
    return {
        marks[mark] for mark in connection.scalars(select(erased_contents).where(erased_contents.c.mark.in_(marks)))
    }


def _erase(connection: Connection, ids: Sequence[int], by: str | None, now: datetime) -> list[Erasure]:
    statements = ledger.take_out(connection, ids)
    gone = sorted(connection.execute(items.delete().where(items.c.id.in_(ids)).returning(items.c.id, items.c.digest)))
    if not gone:
        return []
    conversations.delete_about(connection, set(ids))
    connection.execute(erasures.insert(), [{"item": row.id, "erased_by": by, "erased_at": now} for row in gone])
    marks = sorted(_marks(connection, (row.digest for row in gone)))
    connection.execute(insert_new(connection, erased_contents), [{"mark": mark} for mark in marks])
    change_setting(connection, "last_erasure", uuid4().hex)
    review.reassess(connection, ledger.file(connection, None, statements), now)
    return [Erasure(row.id, by, now) for row in gone]


def _marks(connection: Connection, digests: Iterable[str]) -> list[str]:
    """Return what erased contents are recognised by. A mark means nothing outside its store."""
    store = setting(connection, "store")
    return [hashlib.sha256(f"{store} {digest}".encode()).hexdigest() for digest in digests]
