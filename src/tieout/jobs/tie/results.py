"""What tie returns."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from tieout.core.amounts import plain
from tieout.core.evidence import Evidence
from tieout.core.findings import Finding
from tieout.jobs.tie.relation import KINDS, Kind, Relation


@dataclass(frozen=True, slots=True)
class Tie:
    """A printed figure against what others make it, in base units. Its own place comes first in `evidence`."""

    kind: Kind
    holds: bool
    label: str
    printed: Decimal
    expected: Decimal
    unit: str | None
    message: str
    working: str  # the operands as they are printed: "1,200 + 300 − 45"
    evidence: tuple[Evidence, ...]
    change: str | None  # "restated" or "reclassified", where a comparative differs
    _relation: Relation = field(repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "holds": self.holds,
            "label": self.label,
            "printed": plain(self.printed),
            "expected": plain(self.expected),
            "unit": self.unit,
            "change": self.change,
            "message": self.message,
            "working": self.working,
            "evidence": [evidence.to_dict() for evidence in self.evidence],
        }


@dataclass(frozen=True, slots=True)
class Untied:
    """A table in which nothing could be tied, or a total whose terms were not found."""

    title: str
    figures: int
    evidence: Evidence  # its first figure

    def to_dict(self) -> dict[str, Any]:
        return {"title": self.title, "figures": self.figures, "evidence": self.evidence.to_dict()}


@dataclass(frozen=True, slots=True)
class Coverage:
    """How many figures are in some tie, whether or not it holds. Nils are not counted."""

    figures: int  # in tables
    tied: int
    figures_in_text: int
    tied_in_text: int
    untied_tables: tuple[Untied, ...]
    untied_totals: tuple[Untied, ...]

    def __str__(self) -> str:
        in_text = f", and {self.tied_in_text} of {self.figures_in_text} in the text" if self.figures_in_text else ""
        return f"Tied {self.tied} of {self.figures} figures in tables{in_text}."

    def to_dict(self) -> dict[str, Any]:
        counts = {name: getattr(self, name) for name in ("figures", "tied", "figures_in_text", "tied_in_text")}
        return counts | {
            "untied_tables": [one.to_dict() for one in self.untied_tables],
            "untied_totals": [one.to_dict() for one in self.untied_totals],
        }


@dataclass(frozen=True, slots=True)
class TieOut:
    """A report's ties, in the order in which their figures are printed."""

    source: str
    prior: str | None
    ties: tuple[Tie, ...]
    findings: tuple[Finding, ...]
    coverage: Coverage

    @property
    def ok(self) -> bool:
        return all(tie.holds for tie in self.ties)

    @property
    def failed(self) -> tuple[Tie, ...]:
        return tuple(tie for tie in self.ties if not tie.holds)

    @property
    def counts(self) -> dict[Kind, tuple[int, int]]:
        """For each kind of tie that was sought, how many hold and how many fail."""
        held = {kind: [tie.holds for tie in self.ties if tie.kind == kind] for kind in KINDS}
        return {kind: (sum(one), one.count(False)) for kind, one in held.items() if kind != "prior" or self.prior}

    @property
    def summary(self) -> str:
        return f"{len(self.ties) - len(self.failed)} of {len(self.ties)} ties hold. {self.coverage}"

    def to_dict(self) -> dict[str, Any]:
        return {
            "ok": self.ok,
            "source": self.source,
            "prior": self.prior,
            "summary": self.summary,
            "findings": [finding.to_dict() for finding in self.findings],
            "coverage": self.coverage.to_dict(),
            "ties": [tie.to_dict() for tie in self.ties],
        }
