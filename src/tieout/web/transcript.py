"""A stored turn as the evidence pages show it. Nothing is asked again for that, so it is what was said at the time."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import TypeAdapter

from tieout.facts.source import Source
from tieout.intake.checkpoints import evidence_from, findings_from
from tieout.jobs.ask.chain import Step
from tieout.jobs.ask.results import Answer
from tieout.jobs.check.results import Check, Claim
from tieout.panel.events import Event
from tieout.panel.results import Briefing, Message, Report
from tieout.render import html
from tieout.render.briefings import Exhibits, exhibits_of
from tieout.store.conversations import Turn
from tieout.web.advice import for_page

Record = Mapping[str, Any]
_EXHIBITS = TypeAdapter(Exhibits)


def display_of(answer: Answer | Briefing) -> dict[str, Any]:
    """What a page needs beyond `to_dict`. It is stored, so every later release must read it."""
    if isinstance(answer, Briefing):
        exhibits = _EXHIBITS.dump_python(exhibits_of(answer), mode="json")
        return {"claims": [claim.to_dict() for claim in answer._check.claims], "exhibits": exhibits}
    return {
        "headline": answer._headline,
        "working": answer._working,
        "alternative": answer.alternative and display_of(answer.alternative),
        "parts": [display_of(part) for part in answer.parts],
    }


def panel(turn: Turn, sources: Sequence[Source]) -> str:
    if "team_chat" not in turn.answer:
        return str(html.answers_panel([_answer(turn.answer, turn.display)], sources))
    exhibits = _EXHIBITS.validate_python(turn.display["exhibits"])
    return str(html.briefing_panel(_briefing(turn.answer, turn.display), sources, exhibits))


def _answer(record: Record, display: Record) -> Answer:
    return Answer(
        **_some(record, "question", "status", "text", "value", "unit", "confidence", "program"),
        evidence=evidence_from(record),
        reasoning_chain=tuple(Step(**step) for step in record["reasoning_chain"]),
        findings=for_page(findings_from(record)),
        alternative=record["alternative"] and _answer(record["alternative"], display["alternative"]),
        parts=tuple(map(_answer, record["parts"], display["parts"])),
        _headline=display["headline"],
        _working=display["working"],
    )


def _briefing(record: Record, display: Record) -> Briefing:
    claims = (
        Claim(**_some(claim, "text", "start", "end", "verdict", "reason"), evidence=evidence_from(claim))
        for claim in display["claims"]
    )
    return Briefing(
        **_some(record, "question", "panel", "text", "status", "trust", "contradiction"),
        evidence=evidence_from(record),
        reports=tuple(Report(**_some(report, "agent", "title", "skipped")) for report in record["reports"]),
        lookups=(),
        passages=evidence_from({"evidence": record["passages"]}),
        team_chat=tuple(Message(**message) for message in record["team_chat"]),
        reasoning_chain=tuple(Event(**event) for event in record["reasoning_chain"]),
        findings=for_page(findings_from(record)),
        usage=None,
        _check=Check(record["text"], tuple(claims)),
        _charted=(),
        _subject=None,
    )


def _some(record: Record, *keys: str) -> dict[str, Any]:
    return {key: record[key] for key in keys}
