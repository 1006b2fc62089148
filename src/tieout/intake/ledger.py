"""Filing each item's figure under its debt. The newest trusted figure counts, in whatever order mails come."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any

from sqlalchemy import Connection, bindparam, select

from tieout.core.amounts import Amount
from tieout.intake import identity
from tieout.intake.identity import UNNAMED, Creditor, Debt, Entry, commonest
from tieout.intake.results import CLAIM, NOISE, TOTAL, Triage, are_far_apart
from tieout.jobs.extract.results import Field
from tieout.store.database import exclude, storable
from tieout.store.tables import claims, items

_CLOCKS_DIFFER = timedelta(days=1)  # a wrong time zone, at most
_MOST_SHARING = 5  # clients with one file number. With more it is the creditor's own, such as its post box

_ENTRIES = select(*claims.c[Entry.__match_args__])
_NEAR = _ENTRIES.where(
    claims.c.client_key.in_(bindparam("clients", expanding=True))
    | claims.c.debt.in_(bindparam("debts", expanding=True))
)
_SHARING = select(*claims.c["reference_key", "creditor", "domain", "client_key"]).where(
    claims.c.reference_key.in_(bindparam("numbers", expanding=True))
)
_ADD, _CHANGE = claims.insert(), claims.update().where(claims.c.item_id == bindparam("item"))


def lock(connection: Connection) -> None:
    """Let one transaction at a time change the debts. It comes before every other function here."""
    exclude(connection, "claims")


def entry_of(
    id: int, result: Triage, received_at: datetime, *, passed: bool = False, placed: str | None = None
) -> Entry | None:
    """Return what an item says is owed, or None if it states no debt."""
    total = result.fields.get(TOTAL, Field())
    if result.schema != CLAIM or result.intent in NOISE or not isinstance(total.value, Decimal):
        return None
    named = (result.fields.get(name, Field()).value for name in ("creditor", "client_name", "reference"))
    creditor, client, reference = (name and storable(str(name)) for name in named)
    sent, doubted = result.sent or received_at, bool(result.review_reason)
    return Entry(
        *(id, creditor, client, reference),
        born=result.fields.get("client_born", Field()).value,
        domain=identity.domain_of(result.sender),
        creditor_key=identity.creditor_key(creditor) or f"{UNNAMED}{id}",
        client_key=identity.client_key(client) or f"{UNNAMED}{id}",
        reference_key=identity.reference_key(reference),
        dated=min(sent, received_at),
        amount=total.value,
        currency=total.unit,
        placed=placed,
        doubted=doubted,
        passed=passed and not doubted,
        misdated=sent > received_at + _CLOCKS_DIFFER,
        debt=id,
    )


def file(connection: Connection, new: Entry | None, gone: Sequence[Entry] = ()) -> set[int]:
    """Add a statement, and close the gaps of those that were taken out. Return the items whose doubts that changes."""
    return _regroup(connection, [*gone, new] if new else gone, new)


def take_out(connection: Connection, ids: Collection[int]) -> list[Entry]:
    """Remove items' statements, and return them for `file`."""
    removed = claims.delete().where(claims.c.item_id.in_(ids)).returning(*claims.c[Entry.__match_args__])
    return [Entry(*row) for row in connection.execute(removed)]


def place(connection: Connection, labels: Mapping[int, str | None]) -> set[int]:
    """Give items the labels by which people group them. Return the items whose doubts that changes."""
    for id, label in labels.items():
        connection.execute(items.update().where(items.c.id == id).values(placed=label))
        connection.execute(_CHANGE, {"item": id, "placed": label})
    return _regroup(connection, _loaded(connection, _ENTRIES.where(claims.c.item_id.in_(labels))), None)


def statements_with(connection: Connection, id: int) -> list[Entry]:
    """Return every statement of the debt that an item states."""
    debt = select(claims.c.debt).where(claims.c.item_id == id).scalar_subquery()
    return _loaded(connection, _ENTRIES.where(claims.c.debt == debt).order_by(claims.c.dated, claims.c.item_id))


def _regroup(connection: Connection, changed: Sequence[Entry], new: Entry | None) -> set[int]:
    stored, touched = _around(connection, changed), set[int]()
    debts = identity.debts_among([*stored.values(), new] if new else stored.values())
    for debt, debtor in zip(debts, _debtors(debts), strict=True):
        for entry in _linked(debt, debtor):
            if entry == (was := stored.get(entry.item_id)):
                continue
            row = {name: getattr(entry, name) for name in Entry.__match_args__}
            connection.execute(*((_CHANGE, row | {"item": entry.item_id}) if was else (_ADD, row)))
            if _doubts(entry) != (_doubts(was) if was else (None, False, False)):
                touched.add(entry.item_id)
    return touched


def _doubts(entry: Entry) -> tuple[object, ...]:
    return entry.rivals, entry.flagged, entry.unordered


def _around(connection: Connection, changed: Sequence[Entry]) -> dict[int, Entry]:
    """Load the statements that a change can reach: through a client, a debt, a file number or a person's label."""
    found, clients, debts, numbers = dict[int, Entry](), set[str](), set[int](), set[tuple[str, Creditor]]()
    fresh = [*changed]
    if labels := {entry.placed for entry in changed} - {None}:
        fresh += _loaded(connection, _ENTRIES.where(claims.c.placed.in_(labels)))
    while True:
        cited = {(one.reference_key, Creditor(one.creditor, one.domain)) for one in fresh if one.reference_key}
        more_clients = ({one.client_key for one in fresh} | _sharing(connection, cited - numbers)) - clients
        more_debts = {one.debt for one in fresh} - debts
        if not (more_clients or more_debts):
            return found
        clients, debts, numbers = clients | more_clients, debts | more_debts, numbers | cited
        fresh = _loaded(connection, _NEAR, {"clients": [*more_clients], "debts": [*more_debts]})
        found |= {entry.item_id: entry for entry in fresh}


def _sharing(connection: Connection, numbers: Collection[tuple[str, Creditor]]) -> set[str]:
    """Return the clients who have one of these file numbers at what may be the same creditor."""
    if not numbers:
        return set()
    holders = defaultdict[str, defaultdict[Creditor, set[str]]](lambda: defaultdict(set))
    for row in connection.execute(_SHARING, {"numbers": [number for number, _ in numbers]}):
        holders[row.reference_key][Creditor(row.creditor, row.domain)].add(row.client_key)
    found = set[str]()
    for number, creditor in numbers:
        keys = {key for other, some in holders[number].items() if identity.are_akin(creditor, other) for key in some}
        found |= keys if sum(not key.startswith(UNNAMED) for key in keys) <= _MOST_SHARING else set()
    return found


def _debtors(debts: Sequence[Debt]) -> list[str]:
    """Return the key of each debt's client. People of one name are told apart where they were born on other days."""
    people = [
        (
            commonest(one.client_key for one in history if not one.client_key.startswith(UNNAMED)) or "",
            commonest(one.born for one in history),
        )
        for history in map(_history, debts)
    ]
    births = Counter(name for name, born in set(people) if name and born)
    return [identity.debtor_key(name, born, births[name] > 1) for name, born in people]


def _history(debt: Debt) -> list[Entry]:
    return sorted(debt.entries, key=lambda entry: (entry.dated, entry.item_id))


def _linked(debt: Debt, debtor: str) -> Iterable[Entry]:
    """Yield a debt's statements from the oldest on, each compared with the last trusted one before it."""
    history, number = _history(debt), debt.number
    rivals = sorted(rival.number for rival in debt.rivals) or None
    last_dated = max((at for at, entry in enumerate(history) if not entry.misdated), default=0)
    previous: Entry | None = None
    for at, entry in enumerate(history):
        flagged = bool(previous and are_far_apart(*(Amount(one.amount, one.currency) for one in (previous, entry))))
        unordered, previous_id = at > last_dated, previous.item_id if previous else None
        trusted = not rivals and (entry.passed or not (entry.doubted or flagged or unordered))
        entry = replace(entry, debt=number, debtor_key=debtor, rivals=rivals, previous_id=previous_id)
        yield replace(entry, flagged=flagged, unordered=unordered, trusted=trusted)
        previous = entry if trusted else previous


def _loaded(connection: Connection, query: Any, parameters: Mapping[str, Any] | None = None) -> list[Entry]:
    return [Entry(*row) for row in connection.execute(query, parameters)]
