"""Something that a reader of the result should know. Findings never stop a job."""

from dataclasses import dataclass
from typing import Any, Literal, get_args

from tieout.core.errors import UsageError
from tieout.core.evidence import Evidence

Severity = Literal["low", "medium", "high"]


@dataclass(frozen=True, slots=True)
class Finding:
    """What a rule noticed. It lowers the confidence of the fields that it names."""

    rule: str
    severity: Severity
    message: str
    fields: tuple[str, ...] = ()
    agents: tuple[str, ...] = ()
    suggestion: str | None = None
    evidence: tuple[Evidence, ...] = ()
    resolved: bool = False

    def __post_init__(self) -> None:
        if self.severity not in get_args(Severity):
            raise UsageError(f"a finding's severity is low, medium or high, not {self.severity!r}")
        object.__setattr__(self, "fields", (self.fields,) if isinstance(self.fields, str) else tuple(self.fields))

    def to_dict(self) -> dict[str, Any]:
        return {
            "rule": self.rule,
            "severity": self.severity,
            "message": self.message,
            "fields": list(self.fields),
            "agents": list(self.agents),
            "suggestion": self.suggestion,
            "evidence": [evidence.to_dict() for evidence in self.evidence],
            "resolved": self.resolved,
        }
