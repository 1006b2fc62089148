"""What check returns."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from tieout.core.amounts import plain
from tieout.core.evidence import Evidence
from tieout.core.findings import Finding
from tieout.jobs.check.corrections import Edit, applied
from tieout.jobs.check.judge import Error, Verdict

_PER_UNCITED, _PER_FALSE, _LOWEST = 0.05, 0.30, 0.30
FAILING = ("contradicted", "unsupported")


@dataclass(frozen=True, slots=True)
class Claim:
    """A number in the text, which is `text[start:end]`. `value` is what it says, in base units."""

    text: str
    start: int
    end: int
    verdict: Verdict
    reason: str
    evidence: tuple[Evidence, ...] = ()
    value: Decimal | None = None
    unit: str | None = None
    error: Error | None = None
    correction: str | None = None  # what the sources give, written the way that the claim is
    program: str | None = None
    cited: bool = False
    confidence: float = 1.0  # the probability that the verdict is right
    _fixes: tuple[Edit, ...] = field(default=(), repr=False)
    _citation: str = field(default="", repr=False)
    _scale_assumed: bool = field(default=False, repr=False)

    def to_dict(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "start": self.start,
            "end": self.end,
            "verdict": self.verdict,
            "confidence": self.confidence,
            "reason": self.reason,
            "value": None if self.value is None else plain(self.value),
            "unit": self.unit,
            "error": self.error,
            "correction": self.correction,
            "program": self.program,
            "cited": self.cited,
            "evidence": [evidence.to_dict() for evidence in self.evidence],
        }


@dataclass(frozen=True, slots=True)
class Check:
    text: str
    claims: tuple[Claim, ...]
    findings: tuple[Finding, ...] = ()  # about the reading of the text and the sources
    _requires_citations: bool = field(default=False, repr=False)

    @property
    def ok(self) -> bool:
        return not self.missing_citations and not any(claim.verdict in FAILING for claim in self.claims)

    @property
    def missing_citations(self) -> tuple[Claim, ...]:
        """Empty unless citations were required."""
        uncited = (claim for claim in self.claims if not claim.cited and claim.verdict != "skipped")
        return tuple(uncited) if self._requires_citations else ()

    @property
    def confidence_adjustment(self) -> float:
        false = sum(claim.verdict in FAILING for claim in self.claims)
        return round(max(_LOWEST, 1 - _PER_UNCITED * len(self.missing_citations) - _PER_FALSE * false), 2)

    @property
    def summary(self) -> str:
        verdicts = [claim.verdict for claim in self.claims]
        if set(verdicts) <= {"skipped"}:
            return "The text has no numeric claims" + (f"; {len(verdicts)} skipped." if verdicts else ".")
        counts = [f"{verdicts.count(v)} {v}" for v in ("supported", "derived", *FAILING, "skipped") if v in verdicts]
        return ", ".join(counts) + (f"; {len(self.missing_citations)} not cited." if self.missing_citations else ".")

    def rewritten(self, *, fix: bool = False, cite: bool = False) -> str:
        """The text with contradicted numbers put right, or with citations added to those that hold, or both."""
        changes = [edit for claim in self.claims for edit in claim._fixes] if fix else []
        for claim in self.claims if cite else ():
            if claim._citation and not claim.cited and (claim.verdict not in FAILING or (fix and claim._fixes)):
                changes.append(Edit(claim.end, claim.end, f" {claim._citation}"))
        return applied(self.text, changes)

    def to_dict(self) -> dict[str, Any]:
        return {
            "ok": self.ok,
            "confidence_adjustment": self.confidence_adjustment,
            "summary": self.summary,
            "missing_citations": len(self.missing_citations),
            "claims": [claim.to_dict() for claim in self.claims],
            "findings": [finding.to_dict() for finding in self.findings],
        }
