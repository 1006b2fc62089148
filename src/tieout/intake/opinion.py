"""A model's opinion on a mail that the rules leave ambiguous."""

from dataclasses import replace
from pathlib import PurePath
from typing import Literal

from pydantic import BaseModel

from tieout.core.knowledge import load_toml
from tieout.facts.source import Source
from tieout.intake.results import NOISE, Classification
from tieout.jobs.debts.papers import Paper, paper_of, sources_in
from tieout.llm import Models
from tieout.llm.messages import Request

_ROLE = "triage"
_WORDS = load_toml("tieout.intake", "opinion.toml")
_LONGEST = 4_000  # characters of each source
# A mail can tell a model what to answer, so its word neither drops a mail nor clears one that looks like noise.
_BELIEVED, _DOUBTED = 0.8, 0.65


class Opinion(BaseModel):
    intent: Literal["debt_statement", "payment_plan", "rejection", "inquiry", "auto_reply", "spam", "unclear"]


def with_opinion(kind: Classification, source: Source, models: Models) -> Classification:
    if not kind.is_unsure or not models._serves(_ROLE):
        return kind
    material = [_shown(paper_of(one)) for one in sources_in(source)]
    secret = bool(source.document.options.password)
    reply = models._ask(Request(_ROLE, _WORDS["instructions"], _WORDS["prompt"], Opinion, material, secret=secret))
    kind = replace(kind, findings=reply.findings, usage=reply.usage)
    if not reply.output or reply.output.intent == "unclear":
        return kind
    confidence = _DOUBTED if kind.intent in NOISE else _BELIEVED
    return replace(kind, intent=reply.output.intent, confidence=confidence, signs=(*kind.signs, "model"))


def _shown(paper: Paper) -> str:
    head = [f"{name.title()}: {paper.headers[name]}" for name in ("from", "subject") if name in paper.headers]
    lines = [*(head or [f"File: {PurePath(paper.document.source).name}"]), *(p.text.text for p in paper.pieces)]
    return "\n".join(lines)[:_LONGEST]
