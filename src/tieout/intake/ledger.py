"""The claim on file for each creditor and client. The newest mail's figure counts, in whatever order mails come."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from itertools import groupby
from operator import itemgetter
from typing import Any

from sqlalchemy import Connection, Row, bindparam, select

from tieout.core.amounts import Amount, plain
from tieout.core.findings import Finding
from tieout.core.text import words
from tieout.intake.results import CLAIM, NOISE, TOTAL, Triage, are_far_apart
from tieout.jobs.extract.loading import built_in
from tieout.jobs.extract.results import Field
from tieout.store.database import exclude, storable
from tieout.store.tables import claims, items

_WRONG_CLOCK = timedelta(days=365)  # a mail dated further ahead would stay the newest for years
_LONGEST_KEY = 200  # an index entry has a limit

_OF_CREDITOR = claims.c.creditor_key == bindparam("creditor")
_HISTORY = select(claims).where(_OF_CREDITOR, claims.c.client_key.in_([bindparam("client"), bindparam("unnamed")]))
_REFERRED_TO = select(claims.c.client_key).where(_OF_CREDITOR, claims.c.reference_key == bindparam("reference"))
_ADD, _RELINK = claims.insert(), claims.update().where(claims.c.item_id == bindparam("item"))

Entry = dict[str, Any]  # a row of `claims`


@dataclass(frozen=True, slots=True)
class Statement:
    """What one item says is owed. It is `flagged` if that is over 10% from the statement before it."""

    item: int
    dated: datetime
    amount: Decimal
    currency: str | None
    reference: str | None
    flagged: bool
    review: str | None

    def to_dict(self) -> dict[str, Any]:
        written = {"dated": self.dated.isoformat(), "amount": plain(self.amount)}
        return {name: getattr(self, name) for name in self.__match_args__} | written


@dataclass(frozen=True, slots=True)
class StoredClaim:
    """`history` runs from the oldest statement to the current one."""

    creditor: str | None
    client: str | None
    history: tuple[Statement, ...]

    @property
    def current(self) -> Statement:
        return self.history[-1]

    def to_dict(self) -> dict[str, Any]:
        history = [statement.to_dict() for statement in self.history]
        return {"creditor": self.creditor, "client": self.client, **history[-1], "history": history}


def stored_claims(connection: Connection) -> list[StoredClaim]:
    order = claims.c["creditor_key", "client_key", "dated", "item_id"]
    rows = connection.execute(select(claims, items.c.review).join(items).order_by(*order))
    return [_claim(list(history)) for _, history in groupby(rows, lambda row: (row.creditor_key, row.client_key))]


def _claim(rows: list[Row[*tuple[Any, ...]]]) -> StoredClaim:
    history = (Statement(r.item_id, r.dated, r.amount, r.currency, r.reference, r.flagged, r.review) for r in rows)
    client = next((row.client for row in reversed(rows) if row.client), None)
    return StoredClaim(rows[-1].creditor, client, tuple(history))


def lock(connection: Connection) -> None:
    """Comes before `file` and `unfile`: one transaction at a time changes the claims on file."""
    exclude(connection, "claims")


def file(connection: Connection, id: int, result: Triage, received_at: datetime) -> set[int]:
    """Put an item's figure in its place in the history. Gives the items whose flag that raises or lowers."""
    total, creditor, client, reference = (
        result.fields.get(name, Field()) for name in (TOTAL, "creditor", "client_name", "reference")
    )
    if result.schema != CLAIM or result.intent in NOISE or not isinstance(total.value, Decimal):
        return set()
    names = {"creditor": creditor.value, "client": client.value, "reference": reference.value}
    entry: Entry = {key: name and storable(str(name)) for key, name in names.items()}
    dated = result.sent if result.sent and result.sent < received_at + _WRONG_CLOCK else received_at
    entry |= {"item_id": id, "dated": dated, "amount": total.value, "currency": total.unit}
    entry |= _keys(connection, entry) | {"flagged": False, "previous_id": None}
    history = _history(connection, entry)
    connection.execute(_ADD, entry)
    return _link(connection, [*history, entry], entry["client_key"])


def unfile(connection: Connection, id: int) -> set[int]:
    """Take an item's figure out, and close the gap."""
    if not (row := connection.execute(claims.delete().where(claims.c.item_id == id).returning(claims)).first()):
        return set()
    return _link(connection, _history(connection, row._asdict()), row.client_key)


def change_finding(now: Amount, before: Amount, item: int) -> Finding:
    comparable = before.value and now.unit == (before.unit or now.unit)
    change = f", {(now.value - before.value) / abs(before.value):+.1%}" if comparable else ""
    message = f"The claim on file was {before} (item {item}), and this makes it {now}{change}."
    return Finding("claim_changed", "high", message, (TOTAL,))


def _history(connection: Connection, entry: Entry) -> list[Entry]:
    """With the entries that have its reference, and came before any mail had named the client."""
    keys = {"creditor": entry["creditor_key"], "client": entry["client_key"]}
    rows = connection.execute(_HISTORY, keys | {"unnamed": _unnamed(entry["reference_key"])})
    return [row._asdict() for row in rows]


def _link(connection: Connection, history: list[Entry], client: str) -> set[int]:
    """Compare each entry with the one before it. Gives the items whose flag has changed."""
    changed, entries = set[int](), sorted(history, key=itemgetter("dated", "item_id"))
    for before, entry in zip([None, *entries], entries, strict=False):
        link = {"client_key": client, "previous_id": before and before["item_id"], "flagged": _differs(entry, before)}
        if entry | link != entry:
            connection.execute(_RELINK, link | {"item": entry["item_id"]})
        if link["flagged"] != entry["flagged"]:
            changed.add(entry["item_id"])
    return changed


def _differs(entry: Entry, before: Entry | None) -> bool:
    return before is not None and are_far_apart(*(Amount(one["amount"], one["currency"]) for one in (before, entry)))


def _keys(connection: Connection, entry: Entry) -> Entry:
    """A mail that names no client joins the claim with its reference. With no creditor it stands alone."""
    specs, alone = built_in()[CLAIM].fields, f"#{entry['item_id']}"
    creditor = "".join(_folded(entry["creditor"], specs["creditor"].ignore))[:_LONGEST_KEY] or alone
    client = " ".join(sorted(_folded(entry["client"], specs["client_name"].ignore)))[:_LONGEST_KEY]
    reference = "".join(words(entry["reference"] or ""))[:_LONGEST_KEY] or None
    if reference and not client:
        known = set(connection.scalars(_REFERRED_TO, {"creditor": creditor, "reference": reference}))
        client = known.pop() if len(known) == 1 else _unnamed(reference)
    return {"creditor_key": creditor, "client_key": client or alone, "reference_key": reference}


def _unnamed(reference: str | None) -> str:
    return f"#ref {reference or ''}"


def _folded(name: str | None, ignore: Iterable[str]) -> list[str]:
    """ "Müller" and "MUELLER" are one word."""
    ignored = {word for phrase in ignore for word in words(phrase)}
    return [re.sub("(?<=[aou])e", "", word) for word in words(name or "") if word not in ignored]
