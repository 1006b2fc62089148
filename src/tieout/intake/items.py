"""A stored item as people see it: the stages' result, with corrections and the doubts about its debt laid over it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import lru_cache
from types import MappingProxyType
from typing import Any, Literal, get_args

from sqlalchemy import Connection, Row, Select, select, tuple_

from tieout.core.amounts import Amount
from tieout.core.errors import NotFoundError, UsageError
from tieout.core.findings import Finding
from tieout.intake import search
from tieout.intake.corrections import INTENT, corrected
from tieout.intake.debts import StoredClaim, claims_where
from tieout.intake.results import CLAIM, TOTAL, Triage
from tieout.jobs.extract.loading import built_in, from_toml
from tieout.jobs.extract.results import Field
from tieout.jobs.extract.schema import Schema
from tieout.jobs.extract.values import to_json
from tieout.store.database import storable
from tieout.store.tables import checkpoints, claims, decisions, erasures, items, schemas

STAGES = ("classify", "extract", "consolidate")
ItemStatus = Literal["pending", "done", "failed"]
ReviewState = Literal["open", "approved", "corrected", "rejected", "auto_closed"]
State = Literal["pending", "failed", "done", ReviewState]  # the one word that a list shows for an item
BY_PEOPLE = ("approved", "corrected", "rejected")
AnyRow = Row[*tuple[Any, ...]]

_previous, _later = claims.alias("previous"), claims.alias("later")
_NOTES = select(decisions.c.note).where(
    decisions.c.item_id == items.c.id, decisions.c.outcome.in_(BY_PEOPLE), decisions.c.undone_at.is_(None)
)
_LATER = select(_later.c.item_id).where(
    _later.c.debt == claims.c.debt,
    _later.c.trusted,
    tuple_(_later.c.dated, _later.c.item_id) > tuple_(claims.c.dated, claims.c.item_id),
)
ITEMS = select(
    *(column for column in items.c if column is not items.c.words),
    _NOTES.order_by(decisions.c.id.desc()).limit(1).scalar_subquery().label("note"),
    _LATER.order_by(_later.c.dated.desc(), _later.c.item_id.desc()).limit(1).scalar_subquery().label("superseded_by"),
    checkpoints.c.data,
    *claims.c["debt", "amount", "rivals", "previous_id", "flagged", "unordered", "trusted"],
    *(column.label(f"previous_{column.name}") for column in _previous.c["amount", "currency"]),
).select_from(
    items.outerjoin(checkpoints, (checkpoints.c.item_id == items.c.id) & (checkpoints.c.stage == STAGES[-1]))
    .outerjoin(claims, claims.c.item_id == items.c.id)
    .outerjoin(_previous, _previous.c.item_id == claims.c.previous_id)
)
_IS_READ, _IS_UNDECIDED = items.c.status != "pending", items.c.review.in_(("open", "auto_closed"))
_STATES = {name: _IS_READ & (items.c.review == name) for name in get_args(ReviewState)} | {
    "pending": items.c.status == "pending",
    "failed": (items.c.status == "failed") & _IS_UNDECIDED,
    "done": (items.c.status == "done") & items.c.review.is_(None),
}
_parsed = lru_cache(maxsize=32)(from_toml)


@dataclass(frozen=True, slots=True)
class Item:
    """`result` is None while it is pending. `review` is None if no person was needed or has looked."""

    id: int
    source: str
    received_at: datetime
    status: ItemStatus
    stage: str | None  # the next one, or the one that failed
    error: str | None
    result: Triage | None
    review: ReviewState | None
    review_reason: str | None
    reviewer: str | None  # who decided
    closed_at: datetime | None
    note: str | None  # of the last decision
    corrected: tuple[str, ...]
    held_by: str | None
    debt: int | None  # the id of the debt on file that it states
    provisional: bool  # that statement is in doubt
    superseded_by: int | None  # the item whose newer figure counts
    _revision: int = field(repr=False)
    _read: Triage | None = field(repr=False)  # the result without corrections
    _rivals: tuple[StoredClaim, ...] = field(repr=False)  # the debts that its own may be the same as

    @property
    def as_read(self) -> dict[str, Any]:
        """The value that was read for each corrected field."""
        read = values_of(self._read) if self._read else {}
        return {name: read.get(name) for name in self.corrected}

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "source": self.source,
            "received_at": self.received_at.isoformat(),
            "status": self.status,
            "stage": self.stage,
            "error": self.error,
            **(self.result.to_dict() if self.result else {"fields": {}, "findings": []}),
            "needs_review": self.review == "open",
            "review": self.review,
            "review_reason": self.review_reason,
            "reviewer": self.reviewer,
            "closed_at": self.closed_at and self.closed_at.isoformat(),
            "note": self.note,
            "corrected": list(self.corrected),
            **{name: getattr(self, name) for name in ("as_read", "held_by", "debt", "provisional", "superseded_by")},
        }


def row_of(connection: Connection, id: int, *, locked: bool = False) -> AnyRow:
    """With `locked`, nobody else changes the item until the transaction ends."""
    is_number = isinstance(id, int) and 0 < id < 2**63
    if locked and is_number:  # first and alone, so that what is joined to it is read as it is after the wait
        connection.execute(select(items.c.id).where(items.c.id == id).with_for_update(key_share=True))
    if not is_number or not (row := connection.execute(ITEMS.where(items.c.id == id)).first()):
        if is_number and (gone := connection.execute(select(erasures).where(erasures.c.item == id)).first()):
            raise NotFoundError(
                f"item {id} was erased by {gone.erased_by or 'the retention period'}; it is gone for good"
            )
        raise NotFoundError(f"there is no item {id!r:.40}; `tieout export` lists the items")
    return row


def listing(
    status: str | None, review: str | None, state: str | None, named: str | None, about: str | None
) -> Select[*tuple[Any, ...]]:
    query = ITEMS
    for name, wanted, kind in (
        ("status", status, ItemStatus),
        ("review", review, ReviewState),
        ("state", state, State),
    ):
        if wanted and wanted not in get_args(kind):
            raise UsageError(f"{wanted!r:.40} is no {name}; give {', '.join(get_args(kind))}")
        query = query.where(_STATES[wanted] if name == "state" else items.c[name] == wanted) if wanted else query
    query = query.where(items.c.source.icontains(storable(named), autoescape=True)) if named else query
    return query.where(search.having(about)) if about and about.strip() else query


def items_in(connection: Connection, query: Select[*tuple[Any, ...]], now: datetime) -> list[Item]:
    return [item_of(connection, row, now) for row in connection.execute(query).all()]


def item_of(connection: Connection, row: AnyRow, now: datetime | None = None) -> Item:
    """Return the item of a row of `ITEMS`. `now` tells whether its hold has lapsed."""
    read, result, rivals = (
        None,
        None,
        tuple(claims_where(connection, claims.c.debt.in_(row.rivals)) if row.rivals else ()),
    )
    if row.status != "pending":
        read = as_read(connection, row)
        result = _with_doubts(row, own_result(connection, row, read), rivals)
    return Item(
        *(row.id, row.source, row.received_at, row.status, row.stage, row.error, result, row.review, row.reason),
        reviewer=row.reviewer if row.review in BY_PEOPLE else None,
        closed_at=row.closed_at,
        note=row.note,
        corrected=tuple(sorted(row.corrections or ())),
        held_by=row.holder if now and row.leased_until and row.leased_until > now else None,
        debt=row.debt,
        provisional=bool(row.debt and not row.trusted),
        superseded_by=row.superseded_by,
        _revision=row.revision,
        _read=read,
        _rivals=rivals,
    )


def schema_named(connection: Connection, name: str | None) -> Schema | None:
    if not name or name in built_in():
        return built_in().get(name or "")
    stored = connection.execute(select(schemas).where(schemas.c.digest == name)).one()
    return _parsed(stored.toml, stored.name)


def schema_of(connection: Connection, row: AnyRow) -> Schema:
    """What was not read at all is taken for a claim, so that a person can type one in."""
    return schema_named(connection, row.schema or (row.data or {}).get("schema")) or built_in()[CLAIM]


def as_read(connection: Connection, row: AnyRow) -> Triage:
    """Return what the stages made of an item that is done or has failed."""
    if row.status == "done":
        return Triage.from_dict(row.data, schema_of(connection, row))
    result = Triage(
        row.source, "", {}, (Finding("failed", "high", row.error),), True, intent="document", intent_confidence=0.0
    )
    return replace(result, review_reason="validation_failure")


def own_result(connection: Connection, row: AnyRow, read: Triage) -> Triage:
    """Return the result as people have left it. Its `review_reason` takes no account of other items."""
    result = corrected(read, row.corrections or {}, schema_of(connection, row))
    reason, findings, fields = result.review_reason, result.findings, result.fields
    if row.vouched is not None:
        values = values_of(result)
        if changed := tuple(sorted(name for name in values | row.vouched if values.get(name) != row.vouched.get(name))):
            was = "; ".join(f"{name} was {row.vouched.get(name) or 'empty'}" for name in changed)
            message = f"Reading it again has changed what {row.reviewer} had passed: {was}."
            reason, findings = "conflict", (Finding("changed_by_replay", "high", message, changed), *findings)
        else:
            reason, findings = None, tuple(replace(finding, resolved=True) for finding in findings)
            fields = {name: replace(f, status="accepted") if f.status == "review" else f for name, f in fields.items()}
    fields = MappingProxyType(dict(fields))
    return replace(result, fields=fields, findings=findings, needs_review=bool(reason), review_reason=reason)


def _with_doubts(row: AnyRow, result: Triage, rivals: tuple[StoredClaim, ...]) -> Triage:
    """Add what the other statements on file say against an item. A person's word settles all but its debt."""
    is_passed = row.vouched is not None and not result.review_reason
    doubts = [replace(one, resolved=is_passed) for one in _against_history(row, result.fields)]
    if rivals:
        message = (
            f"It may state a debt that is on file: {'; '.join(f'{debt} (item {debt.id})' for debt in rivals[:5])}."
        )
        advice = f"If so, correct it with debt={rivals[0].id}. To approve it makes it a debt of its own."
        doubts.insert(0, Finding("unsure_debt", "high", message, suggestion=advice))
    reason = "conflict" if any(not one.resolved for one in doubts) else result.review_reason
    return replace(result, findings=(*doubts, *result.findings), needs_review=bool(reason), review_reason=reason)


def _against_history(row: AnyRow, fields: Mapping[str, Field]) -> Iterator[Finding]:
    if row.flagged and (total := fields.get(TOTAL, Field())).value is not None:
        now, before = Amount(total.value, total.unit), Amount(row.previous_amount, row.previous_currency)
        comparable = before.value and now.unit == (before.unit or now.unit)
        change = f", {(now.value - before.value) / abs(before.value):+.1%}" if comparable else ""
        message = f"The debt on file was {before} (item {row.previous_id}), and this makes it {now}{change}."
        yield Finding("claim_changed", "high", message, (TOTAL,))
    if row.unordered:
        message = "The mail is dated in the future, so it is unclear whether its figure is newer than the one on file."
        yield Finding("future_date", "high", message, suggestion="If it is approved, it counts from its arrival.")


def values_of(result: Triage) -> dict[str, Any]:
    values = {name: to_json(found.value) for name, found in result.fields.items() if found.value is not None}
    return {INTENT: result.intent} | values
