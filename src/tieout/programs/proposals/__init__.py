"""A model's reading of some words: it writes a program over ids, and code runs that and sends back what is wrong."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Generic

from pydantic import BaseModel, Field

from tieout.core.errors import CalculationError
from tieout.core.findings import Finding
from tieout.core.knowledge import load_toml
from tieout.llm import Models
from tieout.llm.messages import Reply, Request, Usage, findings_of, usage_of
from tieout.programs.proposals.catalogue import Catalogue
from tieout.programs.proposals.running import F, Run

WORDS = load_toml(__package__, "prompts.toml")
_ROUNDS, _MOST_LABELS = 3, 4


class Proposal(BaseModel):
    """The limits are for the server to hold the model to. A reply that passes them still counts."""

    thought: str = Field(json_schema_extra={"maxLength": 200})
    program: str | None
    look_for: list[str] = Field(json_schema_extra={"maxItems": _MOST_LABELS})


@dataclass(slots=True)
class Attempt(Generic[F]):
    """With neither a `run` nor `finds_none`, the model has no say."""

    role: str
    run: Run[F] | None = None
    finds_none: bool = False
    rejection: str | None = None  # why its last program was rejected
    replies: list[Reply[Proposal]] = field(default_factory=list)

    @property
    def usage(self) -> Usage:
        return usage_of(self.replies)

    @property
    def is_swayed(self) -> bool:
        """Whether the sources gave the model orders."""
        return any(reply.is_swayed for reply in self.replies)

    @property
    def findings(self) -> Iterator[Finding]:
        return (replace(finding, agents=(self.role,)) for finding in findings_of(self.replies))


def attempt(
    models: Models,
    role: str,
    prompt: str,
    catalogue: Catalogue[F],
    fault_in: Callable[[Run[F]], str | None],
    tell: Callable[[str, str], None] = lambda who, what: None,
) -> Attempt[F]:
    """Ask until a program runs and `fault_in` finds nothing wrong with it, or the model has nothing new to say."""
    made, notes = Attempt[F](role), list[str]()
    instructions = f"{WORDS['task'][role]} {WORDS['rules']}"
    for _ in range(_ROUNDS):
        asked = "\n".join([*[WORDS["again"]] * bool(notes), prompt])
        request = Request(role, instructions, asked, Proposal, [*notes, *catalogue.lines], secret=catalogue.is_secret)
        made.replies.append(reply := models._ask(request))
        if not reply.output:
            tell("model", "No model answered.")
            break
        program, labels = " ".join((reply.output.program or "").split()), reply.output.look_for[:_MOST_LABELS]
        news = [WORDS["looked"].format(label=label[:80]) for label in labels if catalogue.look_for(label)]
        if program.lower() not in ("", "null", "none"):
            tell("model", f"{reply.model} proposed {program:.200}")
            tell("validator", _judged(made, program, catalogue, fault_in))
            news = [] if made.run else [WORDS["rejected"].format(program=program[:200], reason=made.rejection)]
        else:
            made.finds_none, made.rejection = set(news) <= set(notes), None
            said = "found no such figure" if made.finds_none else "asked for more rows"
            tell("model", f"{reply.model} {said}.")
        if set(news) <= set(notes):  # nothing new to tell, so it would say the same again
            break
        notes += news
    return made


def _judged(made: Attempt[F], program: str, catalogue: Catalogue[F], fault_in: Callable[[Run[F]], str | None]) -> str:
    """Keep a program or its fault in the attempt, and return which in words."""
    try:
        made.rejection = fault_in(done := catalogue.run(program))
    except CalculationError as error:
        made.rejection = f"{error!s:.300}"
    if made.rejection:
        return f"Rejected, back to the model: {made.rejection}."
    made.run = done
    return f"Accepted: {done.quantity.written(in_figures=False)}"
