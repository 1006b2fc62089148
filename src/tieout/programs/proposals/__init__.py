"""A model's reading of some words: it writes a program over ids, and code runs that and sends back what is wrong."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from typing import Generic, TypeVar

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
_VARIED = 1.0  # the temperature of a second sample
Reading = TypeVar("Reading")
Result = TypeVar("Result")


class Proposal(BaseModel):
    """The limits are for the server to hold the model to. A reply that passes them still counts."""

    thought: str = Field(json_schema_extra={"maxLength": 200})
    program: str | None
    look_for: list[str] = Field(json_schema_extra={"maxItems": _MOST_LABELS})


# Work that needs a model: it yields each request and is sent the reply, so that much of it can wait at once.
Exchange = Generator[Request[Proposal], Reply[Proposal], Result]


@dataclass(slots=True)
class Sample(Generic[Reading]):
    """What a model came to. With neither a `reading` nor `finds_none`, it has no say."""

    reading: Reading | None = None
    finds_none: bool = False
    rejection: str | None = None  # why its last program was rejected


@dataclass(slots=True)
class Interview(Generic[F, Reading]):
    """The calls about one question or claim. `verify` gives a program's reading, or in words why it has none."""

    role: str
    prompt: str
    catalogue: Catalogue[F]
    verify: Callable[[Run[F]], Reading | str]
    tell: Callable[[str, str], None] = lambda who, what: None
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

    def repeats(self, is_same: Callable[[Reading | None], bool]) -> Exchange[bool | None]:
        """Return whether a second sample comes to the same, or None if no model gave one."""
        self.tell("supervisor", "The model is asked once more, since the outcome turns on whether it says the same.")
        second = yield from self.sample(is_second=True)
        if not second.reading and not second.finds_none:
            return False if second.rejection else None
        return is_same(second.reading)

    def sample(self, is_second: bool = False) -> Exchange[Sample[Reading]]:
        """Ask until a program runs and is verified, or the model has nothing new to say.

        A second sample's prompt differs too, since the user may have fixed the temperature and replies are cached.
        """
        made, notes, catalogue = Sample[Reading](), list[str](), self.catalogue
        instructions, temperature = f"{WORDS['task'][self.role]} {WORDS['rules']}", _VARIED if is_second else None
        for _ in range(_ROUNDS):
            asked = "\n".join([*[WORDS["again"]] * bool(notes), *[WORDS["afresh"]] * is_second, self.prompt])
            material = [*notes, *catalogue.lines]
            reply = yield Request(self.role, instructions, asked, Proposal, material, temperature, catalogue.is_secret)
            self.replies.append(reply)
            if not reply.output:
                self.tell("model", "No model answered.")
                break
            program, labels = " ".join((reply.output.program or "").split()), reply.output.look_for[:_MOST_LABELS]
            news = [WORDS["looked"].format(label=label[:80]) for label in labels if catalogue.look_for(label)]
            if program.lower() not in ("", "null", "none"):
                self.tell("model", f"{reply.model} proposed {program:.200}")
                made = self._judged(program)
                news = [] if made.reading else [WORDS["rejected"].format(program=program[:200], reason=made.rejection)]
            else:
                made = Sample(finds_none=set(news) <= set(notes))
                said = "found no such figure" if made.finds_none else "asked for more rows"
                self.tell("model", f"{reply.model} {said}.")
            if set(news) <= set(notes):  # nothing new to tell, so it would say the same again
                break
            notes += news
        return made

    def _judged(self, program: str) -> Sample[Reading]:
        try:
            reading = self.verify(done := self.catalogue.run(program))
        except CalculationError as error:
            reading = f"{error!s:.300}"
        if isinstance(reading, str):
            self.tell("validator", f"Rejected, back to the model: {reading}.")
            return Sample(rejection=reading)
        self.tell("validator", f"Accepted: {done.quantity.written(in_figures=False)}")
        return Sample(reading)


def together(models: Models, exchanges: Iterable[Exchange[Result]]) -> list[Result]:
    """Return each exchange's result. Their calls run at once, and their own code in this thread, in a fixed order."""
    results: dict[int, Result] = {}
    waiting = deque[tuple[int, Exchange[Result], Future[Reply[Proposal]]]]()

    def resume(at: int, exchange: Exchange[Result], reply: Reply[Proposal] | None) -> None:
        try:
            waiting.append((at, exchange, models._start(exchange.send(reply) if reply else next(exchange))))
        except StopIteration as end:
            results[at] = end.value

    try:
        for at, exchange in enumerate(exchanges):
            resume(at, exchange, None)
        while waiting:
            at, exchange, call = waiting.popleft()
            resume(at, exchange, call.result())
    finally:
        for *_, call in waiting:  # after an interrupt, nobody should pay for them
            call.cancel()
    return [results[at] for at in sorted(results)]
