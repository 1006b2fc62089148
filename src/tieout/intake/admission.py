"""Storing what has arrived. The same content is stored once, and nothing is acknowledged before its commit."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import PurePath
from typing import Any

from sqlalchemy import Connection, select

from tieout.core.errors import UsageError
from tieout.core.paths import as_typed
from tieout.intake.erasing import erased_among
from tieout.intake.inbox import Arrival
from tieout.intake.items import STAGES
from tieout.intake.search import words_of
from tieout.jobs.extract.loading import built_in, from_toml, toml_in
from tieout.read.kinds import is_mail
from tieout.store.database import Database, insert_new, storable
from tieout.store.logs import log
from tieout.store.tables import items, originals, schemas

_BATCH, _BATCH_BYTES = 100, 16_000_000
# What servers and mailboxes add on the way. Changing this list would change every stored mail's digest.
_ADDED = re.compile(
    rb"(?im)^(?:(?:X-)?Received|Return-Path|Delivered-To|Delivery-Date|(?:X-)?Status|X-Keywords|X-UIDL?|X-IMAP(?:base)?"
    rb"|X-Mozilla-\w+|X-Account-Key|X-Gmail-Labels|X-GM-THRID|X-Evolution(?:-Source)?|Content-Length|Lines)"
    rb":.*\n(?:[ \t].*\n)*"
)


@dataclass(frozen=True, slots=True)
class Receipt:
    """The item that an input is stored as, or the `error` that kept it out, or that it was once `erased`."""

    source: str
    item: int | None = None
    new: bool = False
    error: str | None = None
    erased: bool = False

    def to_dict(self) -> dict[str, Any]:
        stored = {"item": self.item, "new": self.new} | ({"erased": True} if self.erased else {})
        return {"source": self.source} | ({"error": self.error} if self.error else stored)


def admit(db: Database, arrivals: Iterable[Arrival], schema: str | None, locale: str | None) -> Iterator[Receipt]:
    for batch in _batches(arrivals):
        fresh = {"received_at": db.now(), "schema": schema, "locale": locale}
        digests = [None if arrival.error else digest_of(arrival.data) for arrival in batch]
        firsts = {digest: arrival for digest, arrival in reversed([*zip(digests, batch, strict=True)]) if digest}
        ids, new = db.write(partial(_store, {digest: firsts[digest] for digest in digests if digest}, fresh))
        for digest, arrival in zip(digests, batch, strict=True):
            if not digest or digest not in ids:
                yield Receipt(arrival.source, error=arrival.error, erased=bool(digest))
                continue
            is_new = digest in new and arrival is firsts[digest]
            log.info("stored" if is_new else "already stored", item=ids[digest], stage="ingest")
            yield Receipt(arrival.source, ids[digest], is_new)


def stored_schema(db: Database, schema: str | os.PathLike[str]) -> str:
    """What items know a schema by: a shipped one's name, or the digest under which its file is now stored."""
    if isinstance(schema, str) and schema in built_in():
        return schema
    if not isinstance(schema, str | os.PathLike):
        raise UsageError(f"{schema!r:.60} cannot be stored for workers; give a schema's name or a TOML file")
    name, toml = storable(PurePath(schema).name), toml_in(schema)
    from_toml(toml, os.fspath(schema))
    record = {"digest": hashlib.sha256(f"{name}\n{toml}".encode()).hexdigest(), "name": name, "toml": toml}
    db.write(lambda connection: connection.execute(insert_new(connection, schemas), record))
    return record["digest"]


def is_saved_mail(data: bytes) -> bool:
    """The digests of stored mail depend on this."""
    return is_mail(data[:65_536].decode("latin-1"))


def digest_of(data: bytes) -> str:
    """A mail is the same mail whether it comes as a file, from a Maildir or from an mbox, read or unread."""
    text = data.removeprefix(b"\xef\xbb\xbf")
    if is_saved_mail(text):
        head, _, body = text.replace(b"\r\n", b"\n").partition(b"\n\n")
        data = _ADDED.sub(b"", head + b"\n") + b"\n" + re.sub(rb"(?m)^>+From ", b"From ", body).rstrip(b"\n")
    return hashlib.sha256(data).hexdigest()


def _batches(arrivals: Iterable[Arrival]) -> Iterator[list[Arrival]]:
    batch, size = list[Arrival](), 0
    for arrival in arrivals:
        batch.append(arrival)
        size += len(arrival.data)
        if len(batch) == _BATCH or size > _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _store(
    arrivals: dict[str, Arrival], fresh: dict[str, Any], connection: Connection
) -> tuple[dict[str, int], set[str]]:
    """Each digest's item, and the digests that were new. What was erased comes back only if it is chosen."""

    def known() -> dict[str, int]:
        rows = connection.execute(select(items.c.digest, items.c.id).where(items.c.digest.in_(arrivals)))
        return {row.digest: row.id for row in rows}

    ids, start = known(), {"status": "pending", "stage": STAGES[0], "attempts": 0, "revision": 0}
    erased = erased_among(connection, arrivals.keys() - ids.keys())
    rows = [
        {"digest": digest, "source": source, "words": words_of(source), "size": len(arrival.data), **fresh, **start}
        for digest, arrival in arrivals.items()
        if digest not in ids and (arrival.is_chosen or digest not in erased)
        for source in [storable(as_typed(arrival.source))]
    ]
    if not rows:
        return ids, set()
    added = connection.execute(insert_new(connection, items).returning(items.c.digest, items.c.id), rows).all()
    if added:  # another process may have come first
        connection.execute(originals.insert(), [{"item_id": id, "data": arrivals[digest].data} for digest, id in added])
    return known(), {row.digest for row in added}
