"""What is decided about a statement, before it is put as claims."""

from dataclasses import dataclass, field

from tieout.core.amounts import Amount
from tieout.core.facts import Fact
from tieout.facts.prose.mentions import Mention
from tieout.jobs.check.corrections import Edit
from tieout.jobs.check.judge import Error, Judgement, Verdict


@dataclass(frozen=True, slots=True)
class Ruling:
    """The verdict on a stretch of a statement that is not judged by its words alone."""

    start: int
    end: int
    verdict: Verdict
    reason: str
    facts: tuple[Fact, ...] = ()
    amount: Amount | None = None
    error: Error | None = None
    correction: str | None = None
    fixes: tuple[Edit, ...] = ()
    program: str | None = None
    confidence: float = 1
    follows_from: int | None = None
    wants_citation: bool = False


@dataclass(frozen=True, slots=True)
class Outcome:
    judged: dict[Mention, Judgement]
    rulings: list[Ruling]
    is_cited: bool = False  # the whole statement is a working or a quotation with its citations
    follows: dict[Mention, int] = field(default_factory=dict)  # where the wrong figure starts that one repeats
