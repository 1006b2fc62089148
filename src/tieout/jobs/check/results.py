"""What check returns."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import TYPE_CHECKING, Any, Literal

from tieout.core.amounts import plain
from tieout.core.evidence import Evidence
from tieout.core.findings import Finding
from tieout.jobs.check.corrections import Edit, applied
from tieout.jobs.check.judge import Error, Verdict

if TYPE_CHECKING:
    from tieout.llm.messages import Usage

_PER_UNCITED, _PER_FALSE, _LOWEST = 0.05, 0.30, 0.30
FAILING = ("contradicted", "unsupported")
Grade = Literal["supported", "contradicted", "unsupported", "missing"]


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
    follows_from: int | None = None  # the `start` of the wrong claim that it only repeats or builds on
    _fixes: tuple[Edit, ...] = field(default=(), repr=False)
    _citation: str = field(default="", repr=False)
    _scale_assumed: bool = field(default=False, repr=False)
    _is_trend: bool = field(default=False, repr=False)  # it is in words alone, and so needs no citation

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
            "follows_from": self.follows_from,
            "evidence": [evidence.to_dict() for evidence in self.evidence],
        }


@dataclass(frozen=True, slots=True)
class AnswerVerdict:
    """Whether a text answers a question. `text`, `start` and `end` are those of its final value, if it has one."""

    question: str
    verdict: Grade
    reason: str
    text: str | None = None
    start: int | None = None
    end: int | None = None
    expected: str | None = None  # the sources' own answer, if that is sure
    program: str | None = None
    evidence: tuple[Evidence, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        keys = ("question", "verdict", "reason", "text", "start", "end", "expected", "program")
        return {key: getattr(self, key) for key in keys} | {"evidence": [one.to_dict() for one in self.evidence]}


@dataclass(frozen=True, slots=True)
class Check:
    text: str
    claims: tuple[Claim, ...]
    findings: tuple[Finding, ...] = ()  # about the reading of the text and the sources
    _requires_citations: bool = field(default=False, repr=False)
    answer: AnswerVerdict | None = None  # if a question was given
    usage: "Usage | None" = field(default=None, kw_only=True)  # if a model was given

    @property
    def ok(self) -> bool:
        return not (self.missing_citations or self._unanswered or any(one.verdict in FAILING for one in self.claims))

    @property
    def _unanswered(self) -> AnswerVerdict | None:
        return self.answer if self.answer and self.answer.verdict != "supported" else None

    @property
    def _faults(self) -> list[Claim]:
        """The claims that fail by themselves, and not because an earlier one does."""
        return [claim for claim in self.claims if claim.verdict in FAILING and claim.follows_from is None]

    @property
    def missing_citations(self) -> tuple[Claim, ...]:
        """Empty unless citations were required."""
        uncited = (claim for claim in self.claims if not claim.cited and claim.verdict != "skipped")
        return tuple(claim for claim in uncited if not claim._is_trend) if self._requires_citations else ()

    @property
    def confidence_adjustment(self) -> float:
        false = sum(claim.verdict in FAILING for claim in self.claims) or bool(self._unanswered)
        return round(max(_LOWEST, 1 - _PER_UNCITED * len(self.missing_citations) - _PER_FALSE * false), 2)

    @property
    def summary(self) -> str:
        verdicts = [claim.verdict for claim in self.claims]
        answer = f" The answer is {self.answer.verdict}." if self.answer else ""
        if set(verdicts) <= {"skipped"}:
            return "The text has no numeric claims" + (f"; {len(verdicts)} skipped." if verdicts else ".") + answer
        counts = [f"{verdicts.count(v)} {v}" for v in ("supported", "derived", *FAILING, "skipped") if v in verdicts]
        uncited = f"; {len(self.missing_citations)} not cited" if self.missing_citations else ""
        return f"{', '.join(counts)}{uncited}.{answer}"

    @property
    def feedback(self) -> str:
        """What to tell the model that wrote the text, so that it can mend it. Empty if the text is ok."""
        uncited = (claim for claim in self.missing_citations if claim.verdict not in FAILING)
        reasons = (*((one, one.reason) for one in self._faults), *((one, "It cites no source.") for one in uncited))
        faults = [f"- “{claim.text}” in “{self._around(claim)}”: {reason}" for claim, reason in reasons]
        faults += [f"- {self._unanswered.reason}"] if self._unanswered else []
        opening = "These parts of your answer do not hold against the sources:"
        request = "Write the answer again. Correct these, leave out what the sources do not give, and keep the rest."
        return "\n".join([opening, *faults, request]) if faults else ""

    def _around(self, claim: Claim) -> str:
        """Return a claim with the few words before and after it on its line."""
        before = self.text[max(0, claim.start - 200) : claim.start].rpartition("\n")[2].split(" ")[-7:]
        after = self.text[claim.end : claim.end + 200].partition("\n")[0].split(" ")[:4]
        return f"{' '.join(before)}{claim.text}{' '.join(after)}".strip()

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
            "feedback": self.feedback,
            "answer": self.answer and self.answer.to_dict(),
            "missing_citations": len(self.missing_citations),
            "claims": [claim.to_dict() for claim in self.claims],
            "findings": [finding.to_dict() for finding in self.findings],
        } | ({"usage": self.usage.to_dict()} if self.usage else {})
