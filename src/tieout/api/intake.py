"""Durable intake: store what arrives, work it through the stages, review what is doubtful, and export."""

import io
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import date
from functools import partial
from itertools import filterfalse
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from tieout.api.sources import StrPath
from tieout.core import extras
from tieout.core.cldr import habits_of
from tieout.core.errors import NotFoundError, UnreadableError, UsageError
from tieout.core.machine import cores
from tieout.llm import Models, as_models

try:
    from sqlalchemy import Connection, select, true

    from tieout.intake import debts, erasing, inbox, leases, review
    from tieout.intake.admission import Receipt, admit, stored_schema
    from tieout.intake.decisions import Decider
    from tieout.intake.events import Event, events_of
    from tieout.intake.items import STAGES, Item, ItemStatus, ReviewState, State, item_of, items_in, listing, row_of
    from tieout.intake.status import Status, status_of
    from tieout.intake.supervisor import WorkerSupervisor
    from tieout.intake.upkeep import finish_migration, keep_up
    from tieout.intake.worker import Orders
    from tieout.render.export import export
    from tieout.store.database import Database, change_setting, storable
    from tieout.store.logs import LOGGER
    from tieout.store.tables import items, originals
except ModuleNotFoundError as error:
    raise extras.missing("server", "the store") from error

if TYPE_CHECKING:
    from tieout.intake.imap import Mailbox

TIME_LIMIT, LEASE = 900, 900  # seconds
_PAGE, _MOST = 200, 2**62


class Intake:
    """A store of documents. `db` is a SQLite file or a postgresql:// address, and `broker` a redis:// address.

    `close_after` is for how many days an item waits for review, at first 7. `erase_after` is for how many days one is
    kept, at first 0, which is for ever. The store remembers both.
    """

    def __init__(
        self,
        db: StrPath = "tieout.db",
        *,
        broker: str | None = None,
        close_after: float | None = None,
        erase_after: float | None = None,
    ) -> None:
        if close_after is not None:
            _verify_positive("close_after", close_after, 36_500)
        if erase_after:
            _verify_positive("erase_after", erase_after, 36_500)
        self._db, self._broker_url, self._broker = Database(os.fspath(db)), broker, None
        finish_migration(self._db)
        for name, days in (("close_after", close_after), ("erase_after", erase_after)):
            if days is not None:
                self._remember(name, days)
        if broker:
            from tieout.intake.broker import Broker

            self._broker = Broker(broker, self._db)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._db.close()
        if self._broker:
            self._broker.close()

    def ingest(
        self, paths: StrPath | Iterable[StrPath], schema: StrPath | None = None, *, locale: str | None = None
    ) -> list[Receipt]:
        """Store files, folders, Maildirs, mboxes and imaps:// folders. They are then pending, for `work` or workers."""
        given = [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
        return list(self._ingest(given, self._asked(schema, locale)))

    def submit(
        self, data: bytes, name: str, schema: StrPath | None = None, *, locale: str | None = None
    ) -> list[Receipt]:
        """Like `ingest`, for a document or an mbox that is in memory."""
        if not isinstance(data, bytes):
            raise UsageError(f"{name}: a {type(data).__name__} is not a document; give its bytes, or use ingest")
        arrivals = (replace(one, is_chosen=one.source == name) for one in inbox.unpacked(name, io.BytesIO(data)))
        return list(self._admit(arrivals, self._asked(schema, locale)))

    def work(
        self,
        *,
        processes: int | None = None,
        time_limit: float = TIME_LIMIT,
        password: str | None = None,
        model: Models | str | None = None,
    ) -> None:
        """Run the stages in other processes until nothing is pending. `time_limit` is for one stage of one item."""
        self._work(processes, time_limit, password, as_models(model))

    def replay(
        self,
        stage: str,
        ids: Iterable[int] | None = None,
        *,
        failed: bool = False,
        schema: StrPath | None = None,
        by: str | None = None,
    ) -> int:
        """Make items pending again from a stage on: those named, the failed ones, or all. Return their number.

        One that somebody other than `by` holds for review is passed over, or refused if it is named.
        """
        if stage not in STAGES:
            raise UsageError(f"{stage!r:.40} is not a stage; give {', '.join(STAGES)}")
        if schema and stage != STAGES[0]:
            raise UsageError(f"another schema changes every stage; replay from {STAGES[0]}")
        named = None if ids is None else list(ids)
        which = true() if named is None else items.c.id.in_(named)
        chosen = which & (items.c.status == "failed") if failed else which
        change = {"schema": self._asked(schema, None)[0]} if schema else {}

        def work(connection: Connection) -> int:
            for id in named or ():
                review.verify_unheld(row_of(connection, id, locked=True), by, self._db.now())
            free = review.is_free(self._db.now()) if named is None else true()
            return leases.replay(connection, stage, chosen & free, change | review.UNHELD)

        return self._db.write(work)

    def status(self) -> Status:
        keep_up(self._db)
        return self._db.read(status_of)

    def item(self, id: int) -> Item:
        keep_up(self._db)
        return self._db.read(lambda connection: item_of(connection, row_of(connection, id), self._db.now()))

    def items(
        self,
        *,
        status: ItemStatus | None = None,
        review: ReviewState | None = None,
        state: State | None = None,
        named: str | None = None,
        about: str | None = None,
        newest_first: bool = False,
        after: int | None = None,
        limit: int | None = None,
    ) -> Iterator[Item]:
        """In the order of their numbers. For the next page, give the last item's number as `after`."""
        query = listing(status, review, state, named, about).order_by(items.c.id.desc() if newest_first else items.c.id)
        _verify_positive("limit", left := _MOST if limit is None else limit, _MOST)
        _verify_positive("after", after or 1, _MOST)
        keep_up(self._db)
        while left:
            beyond = true() if not after else items.c.id < after if newest_first else items.c.id > after
            if not (page := self._page(query.where(beyond).limit(min(left, _PAGE)))):
                return
            yield from page
            after, left = page[-1].id, left - len(page)

    def events(self, id: int) -> list[Event]:
        """When it was stored, each stage's checkpoint, and every decision with its corrections and note."""
        return self._db.read(lambda connection: events_of(connection, id))

    def original(self, id: int) -> bytes:
        keep_up(self._db)
        query = select(originals.c.data).where(originals.c.item_id.in_(self._existing([id])))
        return bytes(self._db.read(lambda connection: connection.execute(query).scalar_one()))

    def claims(self) -> list[debts.StoredClaim]:
        """Return each debt on file, with its history."""
        keep_up(self._db)
        return self._db.read(debts.claims_where)

    def clients(self, about: str | None = None) -> list[debts.Client]:
        """Return each client's debts and their sum. With `about`, only those whose statements have its words."""
        keep_up(self._db)
        return self._db.read(lambda connection: debts.clients(connection, about, 0, None))

    def export(self, path: StrPath, *, claims: bool = False) -> None:
        """Write the items, or the claims on file, as .jsonl, .csv or .xlsx."""
        if Path(path).resolve() in self._db.files:
            raise UsageError(f"{path}: that is the store itself; give another name")
        export(Path(path), self.claims() if claims else self.items(), claims)

    def queue(self, limit: int = 100) -> list[Item]:
        """The most urgent items that wait for a person, held or not."""
        _verify_positive("limit", limit, 2**31)
        keep_up(self._db)
        return self._page(review.QUEUE.limit(limit))

    def take(self, by: str, id: int | None = None, *, lease: float = LEASE, skip: Iterable[int] = ()) -> Item | None:
        """Hold the most urgent free item, or the one named, for `lease` seconds. None if nothing waits."""
        _verify_positive("lease", lease, 10**7)
        keep_up(self._db)
        passed = list(skip)
        return self._db.write(lambda connection: review.take(connection, _named(by), lease, self._db.now(), id, passed))

    def release(self, item: Item | int, by: str) -> None:
        """Put a held item back undecided."""
        id = item.id if isinstance(item, Item) else item
        self._db.write(lambda connection: review.release(connection, id, _named(by)))

    def approve(self, item: Item | int, by: str, note: str | None = None) -> Item:
        return self._decide(by, lambda person: person.decide(item, "approved", {}, note and storable(note), False))

    def correct(
        self, item: Item | int, values: Mapping[str, Any], by: str, note: str | None = None, *, confirm: bool = False
    ) -> Item:
        """Set some fields, the `intent`, the `currency` or the `debt`, and pass the rest. None empties a field.

        A correction that breaks a check or looks like a slip is refused, unless you `confirm` it.
        """
        if not isinstance(values, Mapping) or not values:
            raise UsageError('a correction needs values; give some, such as {"total_claim": "1234.50"}')
        return self._decide(by, lambda one: one.decide(item, "corrected", values, note and storable(note), confirm))

    def reject(self, item: Item | int, by: str, note: str | None = None) -> Item:
        """Keep the item, but take its figure out of the debts on file."""
        return self._decide(by, lambda person: person.decide(item, "rejected", {}, note and storable(note), False))

    def merge(self, item: Item | int, into: int, by: str) -> Item:
        """Make one debt of the two that these items state."""
        return self._decide(by, lambda person: person.merge(item, into))

    def split(self, item: Item | int, by: str) -> Item:
        """Make an item's statement a debt of its own."""
        return self._decide(by, lambda person: person.split(item))

    def undo(self, item: Item | int, by: str) -> Item:
        """Take back the last decision on an item, a merge or a split included."""
        return self._decide(by, lambda person: person.undo(item))

    def erase(self, ids: int | Iterable[int], by: str) -> list[erasing.Erasure]:
        """Delete items for good, with their results, the conversations about them and this machine's cache."""
        return erasing.erase(self._db, self._existing(list(ids) if isinstance(ids, Iterable) else [ids]), _named(by))

    def items_of(self, client: str, *, born: date | None = None) -> list[Item]:
        """Return a client's items, which are what `erase_client` would delete."""
        return self._db.read(lambda connection: erasing.items_of_client(connection, client, born, self._db.now()))

    def erase_client(self, client: str, by: str, *, born: date | None = None) -> list[erasing.Erasure]:
        """Erase all of a client's items. Where several have the name, `born` must say who is meant."""
        if not (theirs := self.items_of(client, born=born)):
            raise NotFoundError(f"no item names the client {client!r:.60}; `tieout debts` lists the clients")
        return erasing.erase(self._db, [item.id for item in theirs], _named(by))

    def erasures(self) -> list[erasing.Erasure]:
        """Return who erased which item and when, the newest first."""
        keep_up(self._db)
        return self._db.read(erasing.log_of)

    def _spelt_otherwise(self, theirs: Iterable[Item]) -> tuple[debts.Client, ...]:
        """Return the other clients who may be the one whose items these are."""
        id = next((item.id for item in theirs if item.debt), None)
        client = id and self._db.read(lambda connection: debts.client_of(connection, id))
        return client.may_be if client else ()

    def _decide(self, by: str, decision: Callable[[Decider], Item]) -> Item:
        return self._db.write(lambda connection: decision(Decider(connection, _named(by), self._db.now())))

    def _existing(self, ids: list[int]) -> list[int]:
        return self._db.read(lambda connection: [row_of(connection, id).id for id in ids])

    def _page(self, query: Any) -> list[Item]:
        return self._db.read(lambda connection: items_in(connection, query, self._db.now()))

    def _asked(self, schema: StrPath | None, locale: str | None) -> tuple[str | None, str | None]:
        """Mistakes in these are found now, and not once for each item. A schema's file is stored."""
        if locale:
            habits_of(locale)
        return None if schema is None else stored_schema(self._db, schema), locale

    def _remember(self, setting: str, days: float) -> None:
        self._db.write(partial(change_setting, name=setting, value=str(float(days))))

    def _mailboxes(self, paths: list[str]) -> "list[Mailbox]":
        if not (addresses := list(filter(inbox.is_mailbox, paths))):
            return []
        try:
            from tieout.intake.imap import Mailbox
        except ModuleNotFoundError as error:
            raise extras.missing("server", "an IMAP mailbox") from error
        return [Mailbox(address, self._db) for address in addresses]

    def _ingest(self, paths: list[str], asked: tuple[str | None, str | None]) -> Iterator[Receipt]:
        mailboxes = self._mailboxes(paths)
        yield from self._admit(inbox.arrivals([*filterfalse(inbox.is_mailbox, paths)], self._db.files), asked)
        for mailbox in mailboxes:
            try:
                with mailbox:
                    yield from mailbox.receipts(partial(self._admit, asked=asked))
            except UnreadableError as error:
                yield Receipt(mailbox.name, error=str(error))

    def _admit(self, arrivals: Iterable[inbox.Arrival], asked: tuple[str | None, str | None]) -> Iterator[Receipt]:
        yield from admit(self._db, arrivals, *asked)
        if self._broker:
            self._broker.feed()

    def _work(
        self,
        processes: int | None,
        time_limit: float,
        password: str | None,
        models: Models | None,
        progress: Callable[[int], object] = lambda pending: None,
    ) -> None:
        if pending := self._db.read(leases.pending):
            with self._workers(processes, time_limit, password, models, pending) as workers:
                while pending := self._db.read(leases.pending):
                    progress(pending)
                    workers.wait(0.2)

    def _workers(
        self, processes: int | None, time_limit: float, password: str | None, models: Models | None, most: int = 0
    ) -> WorkerSupervisor:
        size = cores() if processes is None else processes
        _verify_positive("processes", size, 1000)
        _verify_positive("time_limit", time_limit, 10**7)
        orders = Orders(self._db.address, self._broker_url, password, models, LOGGER.getEffectiveLevel())
        return WorkerSupervisor(self._db, self._broker, orders, min(size, most or size), time_limit)


def _verify_positive(name: str, value: object, most: int) -> None:
    if not isinstance(value, int | float) or not 0 < value <= most:
        raise UsageError(f"{name} is {value!r:.40}; give a number above 0 and at most {most:,}")


def _named(reviewer: str) -> str:
    if not isinstance(reviewer, str) or not reviewer.strip():
        raise UsageError("a review records who did it; give the reviewer's name")
    return storable(reviewer.strip())
