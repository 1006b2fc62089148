"""Each figure's own stretch of a sentence, and what that says of the step of a change and of a rate."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from tieout.core.amounts import PERCENT
from tieout.core.periods import MONTH, QUARTER
from tieout.facts.grammar import CLASSES, PER_YEAR
from tieout.facts.prose.clauses import Clause
from tieout.facts.prose.roles import Role
from tieout.facts.prose.token import Token


class Stretch(NamedTuple):
    """A figure's clause with its asides, and with all that follows it up to the next clause."""

    head: Sequence[Token]
    figure: Token
    tail: Sequence[Token]
    topic: int
    role: Role

    @property
    def tokens(self) -> list[Token]:
        return [*self.head, self.figure, *self.tail]

    @property
    def near_tail(self) -> list[Token]:
        """What follows the figure, until the sentence turns to a cause or to something else."""
        return list(takewhile(lambda token: token.kind not in ("cause", "break", "and"), self.tail))


def stretches_of(
    clauses: Sequence[Clause], topics: Sequence[tuple[int, Role]], tokens: Sequence[Token]
) -> list[Stretch]:
    starts = [(*clause.lead, *clause.before, clause.figure)[0].start for clause in clauses[1:]]
    runs: list[list[Token]] = [[] for _ in clauses]
    for token in tokens:
        runs[bisect_right(starts, token.start)].append(token)
    places = (next((at for at, token in enumerate(run) if token.figure), len(run)) for run in runs)
    return [
        Stretch(run[:at], clause.figure, run[at + 1 :], *topic)
        for run, at, clause, topic in zip(runs, places, clauses, topics, strict=True)
    ]


def steps_of(stretches: Sequence[Stretch]) -> Iterator[int]:
    """Yield for each figure how many months it looks back, where that is to the quarter or month before, or else 0."""
    own = [_step_in([*stretch.head, *stretch.near_tail]) for stretch in stretches]
    if not any(own):
        yield from [0] * len(own)
        return
    opening = _step_in(stretches[0].head)
    for at, stretch in enumerate(stretches):
        peers = (i for i, other in enumerate(stretches) if other.topic == stretch.topic)
        said = (own[i] for i in sorted(peers, key=lambda i: (abs(i - at), -i)))
        yield next((step for step in (*said, opening) if step is not None), 0)


def _step_in(tokens: Sequence[Token]) -> int | None:
    """Return 0 for "y/y" and "the year before", and None where nothing is said."""
    for token in tokens:
        if token.kind == "sequential":
            return QUARTER if CLASSES["month"].isdisjoint(token.words) else MONTH
    is_yearly = (t.words and (t.kind == "earlier" or (t.kind == "change" and t.words[0][0] == "y")) for t in tokens)
    return 0 if any(is_yearly) else None


def per_of(stretches: Sequence[Stretch], at: int) -> int | None:
    """Return how many times a year a figure falls: 12 for "a month". Its like on the same topic may say so for it."""
    stretch = stretches[at]
    if stretch.role.unit in (PERCENT, "points"):
        return None
    alike = (
        other
        for other in stretches
        if (other.topic, other.role.unit) == (stretch.topic, stretch.role.unit)
        and (other.role.side or stretch.role.side or other.figure.hedge)
    )
    for one in (stretch, *alike):
        near = takewhile(lambda token: token.kind != "comma", one.near_tail)
        for token in (*near, *(token for token in one.head if token.words[:1] not in (("each",), ("every",)))):
            if token.kind == "per" and (found := PER_YEAR.at(token.words, 0)):
                return found[0]
    return None
