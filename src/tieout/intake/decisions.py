"""What people decide about an item or its debt. Each decision is recorded with what stood before, to be undone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal
from uuid import uuid4

from sqlalchemy import Connection, select

from tieout.core.amounts import Amount
from tieout.core.errors import ConflictError, UsageError
from tieout.intake import corrections, identity, ledger, review
from tieout.intake.corrections import CURRENCY, DEBT, Corrections, DoubtError
from tieout.intake.identity import Entry
from tieout.intake.items import BY_PEOPLE, AnyRow, Item, as_read, item_of, row_of, schema_of, values_of
from tieout.intake.results import CLAIM, TOTAL, Triage
from tieout.jobs.extract.results import Field
from tieout.jobs.extract.schema import Schema
from tieout.store.tables import claims, decisions, items

Outcome = Literal["approved", "corrected", "rejected"]
Labels = dict[int, str | None]
_OF_THE_CASE = ("creditor", "client_name", "client_born", "reference")


@dataclass(frozen=True)
class Decider:
    """One person at one moment, inside a transaction.

    An `Item` is decided only if it is still as they saw it. A number stands for the item as it is now.
    """

    connection: Connection
    name: str
    now: datetime

    def decide(
        self, item: Item | int, outcome: Outcome, values: Mapping[str, Any], note: str | None, confirm: bool
    ) -> Item:
        """Approve, correct or reject an item."""
        row = self._row(item)
        if outcome == "approved" and row.status == "failed" and not row.corrections:
            raise UsageError(f"item {row.id} failed, so it has no values to approve; correct, reject or replay it")
        schema, read = schema_of(self.connection, row), as_read(self.connection, row)
        typed = {name: value for name, value in values.items() if name != DEBT or schema.name != CLAIM}
        new = {name: corrections.parsed(name, value, schema) for name, value in typed.items()}
        kept = self._combined(row.corrections or {}, new, read, schema)
        before, after = (corrections.corrected(read, some, schema) for some in (row.corrections or {}, kept))
        debt = _number(values[DEBT]) if typed.keys() != values.keys() else None
        labels = {} if outcome == "rejected" else self._labels_for(row, before, after, debt)
        closed = {
            "review": "rejected" if outcome == "rejected" else "corrected" if kept else "approved",
            "reviewer": self.name,
            "closed_at": self.now,
            "waited": row.waited or (row.queued_at and (self.now - row.queued_at).total_seconds()),
            "corrections": kept or None,
            "vouched": None if outcome == "rejected" else values_of(after),
        }
        told = new | ({DEBT: {"value": debt, "unit": None}} if debt else {})
        decided = self._recorded(row, outcome, closed | review.UNHELD, labels, corrections=told or None, note=note)
        if not confirm and (doubts := self._doubts(row, read, before, after, schema)):
            raise DoubtError(". ".join(doubts))  # and nothing is committed
        return decided

    def merge(self, item: Item | int, into: int) -> Item:
        """Make one debt of the two that these items state."""
        row = self._row(item)
        own, other = self._debt_of(row.id), self._debt_of(into)
        if own[0].debt == other[0].debt:
            raise UsageError(f"items {row.id} and {into} state the same debt already; see `tieout debts`")
        labels = self._apart(row) | _together([*other, *own])
        return self._recorded(row, "merged", {}, labels, corrections={DEBT: {"value": into}})

    def split(self, item: Item | int) -> Item:
        """Make an item's statement a debt of its own."""
        row = self._row(item)
        if len(self._debt_of(row.id)) == 1 and not row.rivals:
            raise UsageError(f"item {row.id} is a debt of its own already; see `tieout debts`")
        return self._recorded(row, "split", {}, self._apart(row))

    def undo(self, item: Item | int) -> Item:
        """Take back an item's last decision. If the item needed a person before it, it waits again."""
        row, connection = self._row(item), self.connection
        if not (last := connection.execute(review.standing(row.id)).first()):
            raise UsageError(f"item {row.id} has no decision to undo; see its history")
        connection.execute(
            decisions.update().where(decisions.c.id == last.id).values(undone_by=self.name, undone_at=self.now)
        )
        change: dict[str, Any] = {}
        if last.outcome not in ("merged", "split"):
            change = {name: last.before[name] for name in ("corrections", "vouched")} | review.UNHELD
            change |= review.last_verdict(connection, row.id, change["corrections"])
            change |= {} if change["review"] else {"queued_at": None, "waited": None, "reason": None, "priority": None}
        return self._changed(row, change, {int(id): label for id, label in last.before["placed"].items()})

    def _row(self, item: Item | int) -> AnyRow:
        ledger.lock(self.connection)
        row = row_of(self.connection, item.id if isinstance(item, Item) else item, locked=True)
        review.verify_free(row, self.name, self.now)
        if isinstance(item, Item) and item._revision != row.revision:
            what = f"was {row.review} by {row.reviewer}" if row.review in BY_PEOPLE else "has changed"
            raise ConflictError(f"item {row.id} {what} in the meantime; look at it again")
        return row

    def _recorded(self, row: AnyRow, outcome: str, change: dict[str, Any], labels: Labels, **told: Any) -> Item:
        placed = self.connection.execute(select(items.c.id, items.c.placed).where(items.c.id.in_(labels)))
        before = {
            "corrections": row.corrections,
            "vouched": row.vouched,
            "placed": {str(id): was for id, was in placed},
        }
        decision = {"item_id": row.id, "outcome": outcome, "reviewer": self.name, "decided_at": self.now}
        self.connection.execute(decisions.insert(), decision | told | {"before": before})
        return self._changed(row, change, labels)

    def _changed(self, row: AnyRow, change: dict[str, Any], labels: Labels) -> Item:
        connection = self.connection
        connection.execute(items.update().where(items.c.id == row.id).values(**change, revision=row.revision + 1))
        review.settle(connection, row.id, self.now, ledger.place(connection, labels) if labels else set())
        return item_of(connection, row_of(connection, row.id), self.now)

    def _labels_for(self, row: AnyRow, before: Triage, after: Triage, debt: int | None) -> Labels:
        """Return how a decision groups statements. To pass one whose debt is in doubt makes that a debt of its own."""
        if debt is None and any(_value(before, name) != _value(after, name) for name in _OF_THE_CASE):
            return {row.id: None}
        if debt is None or debt == row.id:
            return self._apart(row) if debt or row.rivals else {}
        other = _together(self._debt_of(debt))
        # Statements in the same doubt go along, since they name the same case.
        moved = self._debt_of(row.id) if row.rivals else []
        return self._apart(row) | other | dict.fromkeys([row.id, *(one.item_id for one in moved)], other[debt])

    def _apart(self, row: AnyRow) -> Labels:
        """Return labels that keep an item from the debts that it may be of, or else from the rest of its own."""
        labels: Labels = {}
        for id in (row.id, *(row.rivals or ())):
            labels |= _together(ledger.statements_with(self.connection, id))
        return labels if row.rivals else labels | {row.id: uuid4().hex}

    def _debt_of(self, id: int) -> list[Entry]:
        if not (found := ledger.statements_with(self.connection, row_of(self.connection, id).id)):
            raise UsageError(f"item {id} states no debt on file; see `tieout debts`")
        return found

    def _combined(self, old: Corrections, new: Corrections, read: Triage, schema: Schema) -> Corrections:
        """Return all of an item's corrections. A debt's total always has a currency, and its parts have the same."""
        total, usual = new.get(TOTAL) if schema.name == CLAIM else None, corrections.currency_of(read, schema)
        usual = old.get(CURRENCY, {}).get("value") or usual
        if total and total["unit"] and usual not in (None, total["unit"]):
            new = {CURRENCY: {"value": total["unit"], "unit": None}, **new}
        if new.get(corrections.currency_field(schema), {}).get("value"):
            amounts = {name for name, spec in schema.fields.items() if spec.type == "amount"}
            old = {name: {**one, "unit": None} if name in amounts else one for name, one in old.items()}
        kept = {**old, **new}
        if total and total["value"] and not (result := corrections.corrected(read, kept, schema)).fields[TOTAL].unit:
            kept[TOTAL] = {**total, "unit": old.get(TOTAL, {}).get("unit") or self._currency_on_file(result)}
        return kept

    def _currency_on_file(self, result: Triage) -> str | None:
        """Return the only currency of the client's debts, or else of all debts."""
        known = select(claims.c.currency).where(claims.c.currency.is_not(None)).distinct().limit(2)
        theirs = known.where(claims.c.client_key == identity.client_key(_value(result, "client_name")))
        found = self.connection.scalars(theirs).all() or self.connection.scalars(known).all()
        if len(found) > 1:
            raise UsageError(f"{TOTAL}: the document names no currency; type it with one, like 1234.50 {found[0]}")
        return next(iter(found), None)

    def _doubts(self, was: AnyRow, read: Triage, before: Triage, after: Triage, schema: Schema) -> list[str]:
        """Return what speaks against a correction that has just been filed. A total has the debt on file to go by."""
        row = row_of(self.connection, was.id)
        fitting = {TOTAL} if row.previous_id and not row.flagged else set()
        doubts = list(corrections.objections(read, before, after, schema, fitting))
        if row.flagged and row.amount != was.amount and not corrections.was_read(read, TOTAL, row.amount):
            on_file = Amount(row.previous_amount, row.previous_currency)
            doubts.append(f"The debt on file is {on_file} (item {row.previous_id}), which is over 10% from that")
        return doubts


def _together(entries: Sequence[Entry]) -> Labels:
    """Return one label for all these statements."""
    label = next((entry.placed for entry in entries if entry.placed), None) or uuid4().hex
    return {entry.item_id: label for entry in entries}


def _value(result: Triage, name: str) -> Any:
    return result.fields.get(name, Field()).value


def _number(given: Any) -> int:
    if isinstance(given, bool) or not (str(given).isdecimal() and len(str(given)) < 19 and int(given)):
        raise UsageError(f"debt: {given!r:.40} is no item's number; give one of that debt's, or its own for a new debt")
    return int(given)
