"""What a panel returns."""

from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from tieout.core.amounts import Amount, plain
from tieout.core.evidence import Evidence
from tieout.core.facts import Fact
from tieout.core.findings import Finding
from tieout.jobs.check.results import Check
from tieout.llm.messages import Usage
from tieout.match.quantities import Quantity
from tieout.panel.events import Event
from tieout.panel.library import Entity

if TYPE_CHECKING:
    from tieout.panel.dossier import Indicator


@dataclass(frozen=True, slots=True)
class Metric:
    """A figure that an agent or the verifier stands by."""

    name: str
    period: str
    amount: Amount
    evidence: tuple[Evidence, ...] = ()
    program: str | None = None
    _statement: str = field(default="", repr=False)  # as a model wrote it, to be checked

    @classmethod
    def of(cls, name: str, period: str, figure: Quantity) -> "Metric":
        program = None if figure.fact else figure.written(in_figures=True)
        return cls(name, period, figure.amount, tuple(fact.evidence for fact in figure.facts), program)

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "period": self.period,
            "value": plain(self.amount.value),
            "unit": self.amount.unit,
            "program": self.program,
            "evidence": [evidence.to_dict() for evidence in self.evidence],
        }


@dataclass(frozen=True, slots=True)
class Report:
    """One agent's report. `adjustments` has the check's confidence adjustment for each version that it wrote."""

    agent: str
    title: str
    summary: str = ""
    metrics: tuple[Metric, ...] = ()
    analysis: str = ""
    recommendations: tuple[str, ...] = ()
    confidence: float = 0
    adjustments: tuple[float, ...] = ()
    model: str | None = None
    skipped: bool = False

    @property
    def adjusted_confidence(self) -> float:
        return round(self.confidence * (self.adjustments[-1] if self.adjustments else 1), 4)

    @property
    def _text(self) -> str:
        stated = (metric._statement for metric in self.metrics)
        return "\n\n".join(filter(None, (self.title, self.summary, *stated, self.analysis, *self.recommendations)))

    def to_dict(self) -> dict[str, Any]:
        return {
            "agent": self.agent,
            "model": self.model,
            "skipped": self.skipped,
            "title": self.title,
            "summary": self.summary,
            "metrics": [metric.to_dict() for metric in self.metrics],
            "analysis": self.analysis,
            "recommendations": list(self.recommendations),
            "confidence": self.confidence,
            "adjustments": list(self.adjustments),
            "adjusted_confidence": self.adjusted_confidence,
        }


@dataclass(frozen=True, slots=True)
class Lookup:
    """What the verifier found. One with a `url` is from the web, so its figure is tied to nothing that was read."""

    metric: Metric
    url: str | None = None
    outcome: Literal["confirms", "disputes", "adds"] = "adds"
    _cited: str = field(default="", repr=False)  # a source's figure with its citation

    def to_dict(self) -> dict[str, Any]:
        return self.metric.to_dict() | {"web": bool(self.url), "url": self.url, "outcome": self.outcome}


@dataclass(frozen=True, slots=True)
class Message:
    agent: str
    step: str
    text: str


@dataclass(frozen=True, slots=True)
class Briefing:
    """The answer to an open question. It has the attributes of an `Answer`, with no value."""

    question: str
    panel: str
    text: str
    status: Literal["answered", "unsure", "not_in_data"]
    trust: float
    contradiction: float
    evidence: tuple[Evidence, ...]
    reports: tuple[Report, ...]
    lookups: tuple[Lookup, ...]
    passages: tuple[Evidence, ...]
    team_chat: tuple[Message, ...]
    reasoning_chain: tuple[Event, ...]
    findings: tuple[Finding, ...]
    usage: Usage | None
    _check: Check = field(repr=False)
    _charted: "tuple[Indicator, ...]" = field(repr=False)
    _subject: Entity | None = field(repr=False)
    value: None = None
    unit: None = None
    program: None = None

    @property
    def confidence(self) -> float:
        return self.trust

    @property
    def _facts(self) -> list[Fact]:
        return list({id(fact): fact for one in self._charted for fact in one.facts}.values())

    def to_dict(self) -> dict[str, Any]:
        return {
            "question": self.question,
            "value": None,
            "unit": None,
            "status": self.status,
            "confidence": self.confidence,
            "text": self.text,
            "program": None,
            "evidence": [evidence.to_dict() for evidence in self.evidence],
            "reasoning_chain": [event.to_dict() for event in self.reasoning_chain],
            "panel": self.panel,
            "trust": self.trust,
            "contradiction": self.contradiction,
            "team_chat": [asdict(message) for message in self.team_chat],
            "reports": [report.to_dict() for report in self.reports],
            "facts": [fact.to_dict() for fact in self._facts],
            "lookups": [lookup.to_dict() for lookup in self.lookups],
            "passages": [passage.to_dict() for passage in self.passages],
            "findings": [finding.to_dict() for finding in self.findings],
        } | ({"usage": self.usage.to_dict()} if self.usage else {})
