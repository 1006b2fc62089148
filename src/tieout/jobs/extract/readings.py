"""What one agent saw of one field."""

from dataclasses import dataclass
from typing import Any

from tieout.core.evidence import Evidence
from tieout.core.periods import Period
from tieout.facts.tables import Footing
from tieout.jobs.extract.schema import Role
from tieout.jobs.extract.values import Value, native, to_json

MODEL = "model:"  # before the name of an agent whose reading a model made
_SENTENCE = 45  # characters


@dataclass(frozen=True, slots=True)
class Reading:
    """One that `proposes` can contradict another, a `backup` is a second choice, and one that `confirms` only adds."""

    field: str
    value: Value
    agent: str
    confidence: float
    evidence: tuple[Evidence, ...]
    role: Role = "proposes"
    program: str | None = None  # how the value was computed, if it is not printed
    period: Period | None = None
    footings: tuple[Footing, ...] = ()  # the subtotals that its figures are part of
    about: str = ""  # its figure's part and period in plain words, if it is from a dated row
    is_calibrated: bool = False  # its agent weighed the whole source for this confidence, and tells of conflicts itself

    @property
    def by_model(self) -> bool:
        return self.agent.startswith(MODEL)

    @property
    def place(self) -> str:
        if not self.evidence:
            return f"the {self.agent} agent, with no evidence"
        first = self.evidence[0]
        return f"{first.place}, “{first.row}”" if first.row else first.place

    @property
    def is_scanned(self) -> bool:
        return any(evidence.certainty is not None for evidence in self.evidence)

    @property
    def certainty(self) -> float:
        """How sure OCR is of its least sure character. One letter does not change what a sentence says."""
        short = (evidence.certainty for evidence in self.evidence if len(evidence.text) < _SENTENCE)
        return min((certainty for certainty in short if certainty is not None), default=1)

    def to_dict(self) -> dict[str, Any]:
        return {
            "agent": self.agent,
            "value": to_json(native(self.value)),
            "confidence": round(self.confidence, 2),
            "program": self.program,
            "about": self.about or None,
            "evidence": [evidence.to_dict() for evidence in self.evidence],
        }
