"""A stored item as people see it: the stages' result, with corrections and the stored claim laid over it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import lru_cache
from types import MappingProxyType
from typing import Any, Literal, get_args

from sqlalchemy import Connection, Row, Select, or_, select

from tieout.core.amounts import Amount
from tieout.core.errors import NotFoundError, UsageError
from tieout.core.findings import Finding
from tieout.intake.ledger import change_finding
from tieout.intake.results import CLAIM, TOTAL, Triage, rivals_of
from tieout.jobs.extract.audit import typed_value
from tieout.jobs.extract.loading import built_in, from_toml
from tieout.jobs.extract.ratios import ratios_after
from tieout.jobs.extract.results import Field
from tieout.jobs.extract.schema import Schema
from tieout.jobs.extract.values import native, to_json
from tieout.store.database import storable
from tieout.store.tables import checkpoints, claims, decisions, items, schemas

STAGES = ("classify", "extract", "consolidate")
INTENT = "intent"  # corrected like a field
ItemStatus = Literal["pending", "done", "failed"]
ReviewState = Literal["open", "approved", "corrected", "rejected", "auto_closed"]
Corrections = Mapping[str, Mapping[str, Any]]  # by field, its `value` and `unit` as JSON has them
AnyRow = Row[*tuple[Any, ...]]

_previous = claims.alias("previous")
_NOTES = select(decisions.c.note).where(decisions.c.item_id == items.c.id).order_by(decisions.c.id.desc())
ITEMS = select(
    items,
    _NOTES.limit(1).scalar_subquery().label("note"),
    checkpoints.c.data,
    *(column.label(f"previous_{column.name}") for column in _previous.c["item_id", "amount", "currency"]),
).select_from(
    items.outerjoin(checkpoints, (checkpoints.c.item_id == items.c.id) & (checkpoints.c.stage == STAGES[-1]))
    .outerjoin(claims, (claims.c.item_id == items.c.id) & claims.c.flagged)
    .outerjoin(_previous, _previous.c.item_id == claims.c.previous_id)
)
_NAMES = ("creditor", "client_name", "reference")
_TELLING = [
    items.c.source,
    checkpoints.c.data["subject"].as_string(),
    checkpoints.c.data["caption"].as_string(),
    *(checkpoints.c.data["fields", name, "value"].as_string() for name in _NAMES),
    *(items.c.corrections[name, "value"].as_string() for name in _NAMES),
]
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
    reviewer: str | None
    closed_at: datetime | None
    note: str | None  # of the last decision
    corrected: tuple[str, ...]
    _revision: int = field(repr=False)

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
        }


def row_of(connection: Connection, id: int, *, locked: bool = False) -> AnyRow:
    """With `locked`, nobody else changes the item until the transaction ends."""
    is_number = isinstance(id, int) and 0 < id < 2**63
    if locked and is_number:  # first and alone, so that what is joined to it is read as it is after the wait
        connection.execute(select(items.c.id).where(items.c.id == id).with_for_update(key_share=True))
    if not is_number or not (row := connection.execute(ITEMS.where(items.c.id == id)).first()):
        raise NotFoundError(f"there is no item {id!r:.40}; `tieout export` lists the items")
    return row


def listing(status: str | None, review: str | None, named: str | None, about: str | None) -> Select[*tuple[Any, ...]]:
    query = ITEMS
    for name, wanted, kind in (("status", status, ItemStatus), ("review", review, ReviewState)):
        if wanted and wanted not in get_args(kind):
            raise UsageError(f"{wanted!r:.40} is no {name}; give {', '.join(get_args(kind))}")
        query = query.where(items.c[name] == wanted) if wanted else query
    for part, columns in ((named, [items.c.source]), *((word, _TELLING) for word in (about or "").split())):
        if part:
            query = query.where(or_(*(column.icontains(storable(part), autoescape=True) for column in columns)))
    return query


def items_in(connection: Connection, query: Select[*tuple[Any, ...]]) -> list[Item]:
    return [item_of(connection, row) for row in connection.execute(query).all()]


def item_of(connection: Connection, row: AnyRow) -> Item:
    result = None if row.status == "pending" else result_of(connection, row)
    return Item(
        *(row.id, row.source, row.received_at, row.status, row.stage, row.error, result),
        *(row.review, row.reason, row.reviewer, row.closed_at, row.note),
        *(tuple(sorted(row.corrections or ())), row.revision),
    )


def schema_named(connection: Connection, name: str | None) -> Schema | None:
    if not name or name in built_in():
        return built_in().get(name or "")
    stored = connection.execute(select(schemas).where(schemas.c.digest == name)).one()
    return _parsed(stored.toml, stored.name)


def schema_of(connection: Connection, row: AnyRow) -> Schema:
    """What was not read at all is taken for a claim, so that a person can type one in."""
    return schema_named(connection, row.schema or (row.data or {}).get("schema")) or built_in()[CLAIM]


def result_of(connection: Connection, row: AnyRow) -> Triage:
    """Its `review_reason` is why a person is needed now, whatever the queue has made of that so far."""
    schema = schema_of(connection, row)
    if row.status == "done":
        result = Triage.from_dict(row.data, schema)
    else:
        failure = (Finding("failed", "high", row.error),)
        result = Triage(row.source, "", {}, failure, True, intent="document", intent_confidence=0.0)
        result = replace(result, review_reason="validation_failure")
    result = corrected(result, row.corrections or {}, schema)
    reason, findings, fields = result.review_reason, result.findings, result.fields
    if row.previous_item_id and (total := fields.get(TOTAL, Field())).value is not None:
        before = Amount(row.previous_amount, row.previous_currency)
        reason = "conflict"
        findings = (change_finding(Amount(total.value, total.unit), before, row.previous_item_id), *findings)
    if row.vouched is not None:
        values = values_of(result)
        if changed := tuple(sorted(name for name in values | row.vouched if values.get(name) != row.vouched.get(name))):
            was = "; ".join(f"{name} was {row.vouched.get(name) or 'empty'}" for name in changed)
            message = f"A replay has changed what a person had passed: {was}."
            reason, findings = "conflict", (Finding("changed_by_replay", "high", message, changed), *findings)
        else:
            reason, findings = None, tuple(replace(finding, resolved=True) for finding in findings)
            fields = {name: replace(f, status="accepted") if f.status == "review" else f for name, f in fields.items()}
    return replace(
        result,
        fields=MappingProxyType(dict(fields)),
        findings=findings,
        needs_review=bool(reason),
        review_reason=reason,
    )


def corrected(result: Triage, corrections: Corrections, schema: Schema) -> Triage:
    if not corrections:
        return result
    fields = dict(result.fields)
    for name, spec in schema.fields.items():
        if correction := corrections.get(name):
            found, value = fields.get(name, Field()), native(typed_value(correction["value"], spec))
            picked = next((r.evidence for r in (*found._readings, *rivals_of(found)) if native(r.value) == value), ())
            unit = correction["unit"] or found.unit
            fields[name] = Field() if value is None else Field(value, "accepted", 1.0, evidence=picked, unit=unit)
    fields |= ratios_after(corrections.keys(), fields, schema)
    ordered = {name: fields[name] for name in schema.fields if name in fields}
    result = replace(result, schema=schema.name, fields=ordered)
    if INTENT in corrections and INTENT not in schema.fields:
        return replace(result, intent=corrections[INTENT]["value"], intent_confidence=1.0)
    return result


def values_of(result: Triage) -> dict[str, Any]:
    values = {name: to_json(found.value) for name, found in result.fields.items() if found.value is not None}
    return {INTENT: result.intent} | values
