"""What ask returns."""

from dataclasses import dataclass, field
from typing import Any, Literal

from tieout.core.evidence import Evidence
from tieout.core.findings import Finding
from tieout.jobs.ask.chain import Step
from tieout.jobs.extract.values import to_json
from tieout.llm.messages import Usage

Status = Literal["answered", "unsure", "not_in_data"]


@dataclass(frozen=True, slots=True)
class Answer:
    """`value` is a Decimal in base units, "yes" or "no", a field's value, or None.

    A compound question has an answer for each part in `parts`. The whole has the last part's value, and all their text.
    """

    question: str
    status: Status
    text: str
    value: Any = None
    unit: str | None = None
    confidence: float = 0.0
    program: str | None = None
    evidence: tuple[Evidence, ...] = ()
    reasoning_chain: tuple[Step, ...] = ()
    findings: tuple[Finding, ...] = ()
    alternative: "Answer | None" = None  # the other reading, if it is unsure
    parts: tuple["Answer", ...] = ()
    usage: Usage | None = field(default=None, kw_only=True)  # if a model was given
    _headline: str = field(default="", repr=False)  # the value as the question wants it written
    _working: str = field(default="", repr=False)  # the program in figures

    def to_dict(self) -> dict[str, Any]:
        return {
            "question": self.question,
            "value": to_json(self.value),
            "unit": self.unit,
            "status": self.status,
            "confidence": self.confidence,
            "text": self.text,
            "program": self.program,
            "evidence": [evidence.to_dict() for evidence in self.evidence],
            "alternative": self.alternative.to_dict() if self.alternative else None,
            "parts": [part.to_dict() for part in self.parts],
            "findings": [finding.to_dict() for finding in self.findings],
            "reasoning_chain": [step.to_dict() for step in self.reasoning_chain],
        } | ({"usage": self.usage.to_dict()} if self.usage else {})
