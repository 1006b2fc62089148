"""A model as extractor and calculator: it writes a program over ids, and the validator sends back what is wrong."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from pydantic import BaseModel, Field

from tieout.core.errors import CalculationError
from tieout.core.findings import Finding
from tieout.core.knowledge import load_toml
from tieout.jobs.ask.calculator import Plan
from tieout.jobs.ask.chain import Chain
from tieout.jobs.ask.extractor import Search
from tieout.jobs.ask.offer import Offer
from tieout.jobs.ask.validator import criticise
from tieout.llm import Models
from tieout.llm.messages import Reply, Request, Usage, findings_of, usage_of

ROLE = "ask"
_WORDS = load_toml(__package__, "model.toml")
_ROUNDS, _MOST_LABELS = 3, 4


class Proposal(BaseModel):
    """The limits are for the server to hold the model to. A reply that passes them still counts."""

    thought: str = Field(json_schema_extra={"maxLength": 200})
    program: str | None
    look_for: list[str] = Field(json_schema_extra={"maxItems": _MOST_LABELS})


@dataclass(slots=True)
class Attempt:
    """With neither a `plan` nor `finds_none`, the model has no say."""

    plan: Plan | None = None
    finds_none: bool = False
    rejection: str | None = None  # why its last program was rejected
    replies: list[Reply[Proposal]] = field(default_factory=list)

    @property
    def usage(self) -> Usage:
        return usage_of(self.replies)

    @property
    def findings(self) -> Iterator[Finding]:
        yield from (replace(finding, agents=(ROLE,)) for finding in findings_of(self.replies))
        if self.rejection:
            message = "The validator accepted no program of the model's, so this is the offline answer."
            yield Finding("model_rejected", "low", message, agents=(ROLE,), suggestion="--explain gives its reasons.")


def attempt(models: Models, offer: Offer, search: Search, message: str, secret: bool, chain: Chain) -> Attempt:
    """The model sees the likeliest rows first, but not the planner's answer."""
    made, prompt, notes = Attempt(), _prompt(offer, search, message), list[str]()
    for _ in range(_ROUNDS):
        asked = "\n".join([*[_WORDS["again"]] * bool(notes), prompt])
        material = [*notes, *(f"{heading}: {figures}" for heading, figures in offer.rows.items())]
        request = Request(ROLE, _WORDS["instructions"], asked, Proposal, material, secret=secret)
        made.replies.append(reply := models._ask(request))
        if not reply.output:
            chain.add("model", "No model answered.")
            break
        program = " ".join((reply.output.program or "").split())
        news = _looked_up(reply.output.look_for[:_MOST_LABELS], offer)
        if program.lower() not in ("", "null", "none"):
            chain.add("model", f"{reply.model} proposed {program:.200}")
            made.plan, made.rejection = _judged(program, offer, search, chain)
            news = [] if made.plan else [_WORDS["rejected"].format(program=program[:200], reason=made.rejection)]
        else:
            made.finds_none, made.rejection = set(news) <= set(notes), None
            chain.add("model", f"{reply.model} {'found no such figure' if made.finds_none else 'asked for more rows'}.")
        if set(news) <= set(notes):  # nothing new to tell, so it would say the same again
            break
        notes += news
    return made


def _judged(program: str, offer: Offer, search: Search, chain: Chain) -> tuple[Plan | None, str | None]:
    try:
        plan = offer.plan(program)
    except CalculationError as error:
        reason = f"{error!s:.300}"
    else:
        if not (objection := criticise(plan, search)):
            chain.add("validator", f"Accepted: {plan.quantity.written(in_figures=False)}")
            return plan, None
        reason = objection.reason
    chain.add("validator", f"Rejected, back to the model: {reason}.")
    return None, reason


def _looked_up(labels: Sequence[str], offer: Offer) -> list[str]:
    return [_WORDS["looked"].format(label=label[:80]) for label in labels if offer.look_for(label)]


def _prompt(offer: Offer, search: Search, message: str) -> str:
    question, lines = search.request.question.text, []
    for turn in reversed(search.request.history):
        answer = offer.answer_of(turn) or _WORDS["unanswered"]
        lines.append(_WORDS["earlier"].format(question=turn.question.text, answer=answer))
    if offer.numbers:
        lines.append(_WORDS["numbers"].format(numbers="; ".join(offer.numbers)))
    if message != question:
        lines.append(_WORDS["message"].format(message=message))
    return "\n".join([*lines, _WORDS["question"].format(question=question)])
