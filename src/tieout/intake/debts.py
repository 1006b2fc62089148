"""The debts on file as people see them: each with its history, and each client's with their sum."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from decimal import Decimal
from itertools import groupby
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, select, true

from tieout.core.amounts import Amount, plain
from tieout.intake import identity, namesakes, search
from tieout.intake.identity import commonest
from tieout.store.tables import claims, items


@dataclass(frozen=True, slots=True)
class Statement:
    """What one item says is owed. It is `flagged` if that is over 10% from the last trusted figure before it."""

    item: int
    dated: datetime
    amount: Decimal
    currency: str | None
    reference: str | None
    flagged: bool
    review: str | None
    provisional: bool  # it is in doubt, and no person has passed it

    def __str__(self) -> str:
        return str(Amount(self.amount, self.currency))

    def to_dict(self) -> dict[str, Any]:
        written = {"dated": self.dated.isoformat(), "amount": plain(self.amount)}
        return {name: getattr(self, name) for name in self.__match_args__} | written


@dataclass(frozen=True, slots=True)
class StoredClaim:
    """One debt. `id` is its lowest item's number, and `may_be` has the ids of debts that it may be the same as."""

    id: int
    creditor: str | None
    client: str | None
    born: date | None  # the client's date of birth
    reference: str | None
    may_be: tuple[int, ...]
    history: tuple[Statement, ...]  # the oldest first

    @property
    def current(self) -> Statement:
        """The newest trusted statement. If there is none, the newest, which is then `provisional`."""
        return next((one for one in reversed(self.history) if not one.provisional), self.history[-1])

    @property
    def newer(self) -> Statement | None:
        """The newest statement, if it is in doubt and has therefore not replaced the current one."""
        return None if self.history[-1] is self.current else self.history[-1]

    def __str__(self) -> str:
        parties = (self.creditor, self.client, self.reference)
        return f"{', '.join(filter(None, parties))}: {self.current}".removeprefix(": ")

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "creditor": self.creditor,
            "client": self.client,
            "born": self.born and self.born.isoformat(),
            **self.current.to_dict(),
            "reference": self.reference,
            "may_be": list(self.may_be),
            "newer": self.newer and self.newer.to_dict(),
            "history": [statement.to_dict() for statement in self.history],
        }


@dataclass(frozen=True, slots=True)
class Client:
    """One client's debts. Those that name no client stand together, under the name None.

    `may_be` has the other clients who may be the same person. Their debts are not in this one's sum.
    """

    name: str | None
    born: date | None
    debts: tuple[StoredClaim, ...]
    may_be: tuple["Client", ...] = ()

    def __str__(self) -> str:
        return (self.name or "No client named") + (f", born {self.born}" if self.born else "")

    @property
    def total(self) -> dict[str | None, Decimal]:
        """The sum of the trusted figures, by currency."""
        return _sums(debt.current for debt in self.debts if not debt.current.provisional)

    @property
    def provisional(self) -> dict[str | None, Decimal]:
        """The sum of the debts that have no trusted figure, by currency. It is not in `total`."""
        return _sums(debt.current for debt in self.debts if debt.current.provisional)

    @property
    def in_doubt(self) -> int:
        """The number of debts whose newest figure is provisional."""
        return sum(debt.history[-1].provisional for debt in self.debts)

    def to_dict(self) -> dict[str, Any]:
        sums = {
            name: [{"amount": plain(amount), "currency": currency} for currency, amount in getattr(self, name).items()]
            for name in ("total", "provisional")
        }
        return {
            **self._who(),
            **sums,
            "debts": [debt.to_dict() for debt in self.debts],
            "may_be": [other._who() for other in self.may_be],
        }

    def _who(self) -> dict[str, Any]:
        return {"name": self.name, "born": self.born and self.born.isoformat()}


def claims_where(connection: Connection, which: ColumnElement[bool] = true()) -> list[StoredClaim]:  # noqa: B008
    """Return debts by client, and then the oldest first."""
    return [debt for client in _clients(connection, which).values() for debt in client.debts]


def clients(connection: Connection, about: str | None, skip: int, limit: int | None) -> list[Client]:
    """Return clients by name. With `about`, those who have a statement with these words."""
    keys = select(claims.c.debtor_key).distinct().order_by(claims.c.debtor_key).offset(skip).limit(limit)
    keys = keys.join(items).where(search.having(about)) if about else keys
    return _with_namesakes(connection, _clients(connection, claims.c.debtor_key.in_(keys.correlate(None))))


def client_of(connection: Connection, id: int) -> Client | None:
    """Return the client of whom an item states a debt."""
    key = connection.scalar(select(claims.c.debtor_key).where(claims.c.item_id == id))
    return None if key is None else _with_namesakes(connection, _clients(connection, claims.c.debtor_key == key))[0]


def _with_namesakes(connection: Connection, shown: dict[str, Client]) -> list[Client]:
    """Return clients, each with the others who may be the same person."""
    alike = namesakes.alike(shown, connection.scalars(select(claims.c.debtor_key).distinct()))
    missing = {key for keys in alike.values() for key in keys} - shown.keys()
    known = shown | (_clients(connection, claims.c.debtor_key.in_(missing)) if missing else {})

    def others(key: str) -> tuple[Client, ...]:
        found = (known[other] for other in alike[key] if other in known)  # one may have been erased meanwhile
        return tuple(other for other in found if len({shown[key].born, other.born} - {None}) < 2)

    return [replace(client, may_be=others(key)) for key, client in shown.items()]


def _clients(connection: Connection, which: ColumnElement[bool]) -> dict[str, Client]:
    order = claims.c["debtor_key", "debt", "dated", "item_id"]
    rows = connection.execute(select(claims, items.c.review).join(items).where(which).order_by(*order))
    found = {}
    for key, theirs in groupby(rows, lambda row: row.debtor_key):
        debts = tuple(_claim(list(history)) for _, history in groupby(theirs, lambda row: row.debt))
        born = commonest(debt.born for debt in debts) if key else None
        found[key] = Client(commonest(debt.client for debt in debts), born, debts)
    return found


def _claim(rows: Sequence[Row[*tuple[Any, ...]]]) -> StoredClaim:
    """A firm's name goes before a clerk's."""
    firm = commonest(row.creditor for row in rows if identity.has_legal_form(row.creditor))
    return StoredClaim(
        rows[0].debt,
        firm or commonest(row.creditor for row in rows),
        commonest(row.client for row in rows if row.client_key == identity.name_in(row.debtor_key)),
        commonest(row.born for row in rows),
        commonest(row.reference for row in reversed(rows)),
        tuple(rows[0].rivals or ()),
        tuple(
            Statement(r.item_id, r.dated, r.amount, r.currency, r.reference, r.flagged, r.review, not r.trusted)
            for r in rows
        ),
    )


def _sums(statements: Iterable[Statement]) -> dict[str | None, Decimal]:
    sums = defaultdict[str | None, Decimal](Decimal)
    for statement in statements:
        sums[statement.currency] += statement.amount
    return dict(sums)
