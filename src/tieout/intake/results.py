"""What the stages of intake return."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from datetime import datetime
from decimal import Decimal
from pathlib import PurePath
from typing import Any, Literal, Self

from tieout.core.amounts import Amount
from tieout.core.evidence import Evidence
from tieout.core.findings import Finding
from tieout.intake.checkpoints import extraction_from, findings_from, usage_from
from tieout.jobs.extract.readings import Reading
from tieout.jobs.extract.results import REVIEW_BELOW, Extraction, Field
from tieout.jobs.extract.schema import Schema
from tieout.llm.messages import Usage

CLAIM, TOTAL = "creditor-claim", "total_claim"
Intent = Literal["debt_statement", "payment_plan", "rejection", "inquiry", "auto_reply", "spam", "document"]
ReviewReason = Literal["conflict", "validation_failure", "low_confidence"]
NOISE: tuple[Intent, ...] = ("auto_reply", "spam")
SKIP_ABOVE = 0.9
_FAR_APART = Decimal("0.1")


@dataclass(frozen=True, slots=True)
class Classification:
    """What an input is, and the signs that say so. `schema` is None where its kind is unknown."""

    intent: Intent
    confidence: float
    schema: str | None
    signs: tuple[str, ...] = ()
    sent: datetime | None = None
    findings: tuple[Finding, ...] = ()
    usage: Usage | None = None
    subject: str | None = None
    caption: str | None = None  # whose report it is and for when, or a statistic's indicators
    sender: str | None = None  # a mail's From header

    @property
    def skips_extraction(self) -> bool:
        return self.intent in NOISE and self.confidence > SKIP_ABOVE

    @property
    def is_unsure(self) -> bool:
        return not self.skips_extraction if self.intent in NOISE else self.confidence < REVIEW_BELOW

    def to_dict(self) -> dict[str, Any]:
        return {
            "intent": self.intent,
            "intent_confidence": self.confidence,
            "signs": list(self.signs),
            "sent": self.sent and self.sent.isoformat(),
            "subject": self.subject,
            "caption": self.caption,
            "sender": self.sender,
            "schema": self.schema,
            "findings": [finding.to_dict() for finding in self.findings],
        } | ({"usage": self.usage.to_dict()} if self.usage else {})

    @classmethod
    def from_dict(cls, record: Mapping[str, Any]) -> Self:
        return cls(
            record["intent"],
            record["intent_confidence"],
            record["schema"],
            tuple(record["signs"]),
            record["sent"] and datetime.fromisoformat(record["sent"]),
            findings_from(record),
            usage_from(record),
            record.get("subject"),  # older checkpoints lack these three
            record.get("caption"),
            record.get("sender"),
        )


@dataclass(frozen=True, slots=True)
class Extracted:
    """What each source of one input says by itself."""

    sources: tuple[Extraction, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {"sources": [source.to_dict() for source in self.sources]}

    @classmethod
    def from_dict(cls, record: Mapping[str, Any], schema: Schema | None = None) -> Self:
        return cls(tuple(extraction_from(source, schema) for source in record["sources"]))


@dataclass(frozen=True, slots=True, kw_only=True)
class Triage(Extraction):
    """What a mail is and what it claims. `review_reason` is the most urgent reason for which it needs review."""

    intent: Intent
    intent_confidence: float
    signs: tuple[str, ...] = ()
    review_reason: ReviewReason | None = None
    sent: datetime | None = None
    subject: str | None = None
    caption: str | None = None
    sender: str | None = None

    def to_dict(self) -> dict[str, Any]:
        kind = Classification(self.intent, self.intent_confidence, self.schema, self.signs, self.sent)
        kind = replace(kind, subject=self.subject, caption=self.caption, sender=self.sender)
        return {
            "source": self.source,
            **kind.to_dict(),
            **Extraction.to_dict(self),
            "review_reason": self.review_reason,
        }

    @classmethod
    def from_dict(cls, record: Mapping[str, Any], schema: Schema | None = None) -> Self:
        return cls.of(extraction_from(record, schema), Classification.from_dict(record), record["review_reason"])

    @classmethod
    def of(cls, found: Extraction, kind: Classification, reason: ReviewReason | None) -> Self:
        extracted = {field.name: getattr(found, field.name) for field in fields(Extraction)}
        extracted["needs_review"] = bool(reason)
        return cls(
            **extracted,
            intent=kind.intent,
            intent_confidence=kind.confidence,
            signs=kind.signs,
            review_reason=reason,
            sent=kind.sent,
            subject=kind.subject,
            caption=kind.caption,
            sender=kind.sender,
        )


def rivals_of(field: Field) -> list[Reading]:
    """The readings that lost to its value."""
    return [reading for loser in field._decision.losers for reading in loser.readings] if field._decision else []


def place_in_file(evidence: Evidence) -> str:
    return ", ".join(dict.fromkeys((PurePath(evidence.source).name, evidence.place)))


def are_far_apart(base: Amount, other: Amount) -> bool:
    """By over a tenth of `base`, or in their currencies."""
    return abs(other.value - base.value) > _FAR_APART * abs(base.value) or len({base.unit, other.unit} - {None}) > 1
