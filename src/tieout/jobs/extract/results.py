"""What extract and audit return."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from tieout.core.evidence import Evidence
from tieout.core.findings import Finding
from tieout.jobs.extract.checks import Outcome
from tieout.jobs.extract.consensus import Decision
from tieout.jobs.extract.readings import Reading
from tieout.jobs.extract.values import to_json

if TYPE_CHECKING:  # the models are slow to import, and most runs have none
    from tieout.llm.messages import Usage

REVIEW_BELOW = 0.7
PENALTY = {"high": 0.10, "medium": 0.05, "low": 0.02}


@dataclass(frozen=True, slots=True)
class Field:
    """`value` is a Decimal in base units, a str, a date, a tuple of names or of dicts, or None."""

    value: Any = None
    status: Literal["accepted", "review", "missing"] = "missing"
    confidence: float = 0.0
    derived: bool = False
    evidence: tuple[Evidence, ...] = ()
    unit: str | None = None
    program: str | None = None
    units: tuple[Mapping[str, str], ...] = ()  # for each item of a list, the unit of each cell that has one
    _readings: tuple[Reading, ...] = field(default=(), repr=False)
    _decision: Decision | None = field(default=None, repr=False)

    def to_dict(self) -> dict[str, Any]:
        return {
            "value": to_json(self.value),
            "unit": self.unit,
            "units": [dict(item) for item in self.units],
            "status": self.status,
            "confidence": self.confidence,
            "derived": self.derived,
            "program": self.program,
            "evidence": [evidence.to_dict() for evidence in self.evidence],
            "readings": [reading.to_dict() for reading in self._readings],
            "decision": self._decision.to_dict() if self._decision else None,
        }


@dataclass(frozen=True, slots=True)
class Extraction:
    source: str
    schema: str
    fields: Mapping[str, Field]
    findings: tuple[Finding, ...]
    needs_review: bool
    _checks: tuple[Outcome, ...] = field(default=(), repr=False)
    usage: "Usage | None" = field(default=None, kw_only=True)  # if a model was given

    def to_dict(self) -> dict[str, Any]:
        return {
            "source": self.source,
            "schema": self.schema,
            "fields": {name: result.to_dict() for name, result in self.fields.items()},
            "findings": [finding.to_dict() for finding in self.findings],
            "checks": [outcome.to_dict() for outcome in self._checks],
            "needs_review": self.needs_review,
        } | ({"usage": self.usage.to_dict()} if self.usage else {})


def judged(name: str, confidence: float, findings: list[Finding]) -> tuple[Literal["accepted", "review"], float]:
    """A field's status and confidence, after the findings that name it."""
    naming = [finding for finding in findings if name in finding.fields]
    confidence = round(max(0.0, confidence - sum(PENALTY[finding.severity] for finding in naming)), 2)
    doubted = any(finding.severity == "high" and not finding.resolved for finding in naming)
    return "review" if doubted or confidence < REVIEW_BELOW else "accepted", confidence


def by_severity(findings: list[Finding]) -> tuple[Finding, ...]:
    return tuple(sorted(dict.fromkeys(findings), key=lambda finding: -PENALTY[finding.severity]))
