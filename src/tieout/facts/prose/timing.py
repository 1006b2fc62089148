"""Which of a sentence's periods go with which of its figures."""

from collections.abc import Iterator, Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple

from tieout.core.periods import Period
from tieout.facts.prose.clauses import Clause, words_in
from tieout.facts.prose.roles import Role
from tieout.facts.prose.token import Token

_REACH = 12  # figures


class Timing(NamedTuple):
    """The periods in a stretch of a sentence: the one that it is about, and the one that it looks back to."""

    period: Period | None = None
    base: Period | None = None
    earlier: bool = False  # "the year before"

    def stepped(self, months: int, role: Role) -> "Timing":
        """Return it with the quarter or month before in place of the year before, where the period is known."""
        before = self.period and self.period.before(months)
        if not before:
            return self
        if self.earlier:
            return Timing(before)
        return self if self.base or role.side == "from" else Timing(self.period, before)


def timings_of(
    clauses: Sequence[Clause],
    topics: Sequence[tuple[int, Role]],
    tokens: Sequence[Token],
    listed: Mapping[int, Period],
    carried: Period | None,
) -> Iterator[Timing]:
    """For each figure its own period, or else that of another on its topic, of the one before, or of the sentence."""
    opening = timing_of([token for token in tokens if token.end <= clauses[0].figure.start])
    starts = [role.side == "from" for _, role in topics]
    own = [
        Timing(listed[at]) if at in listed else _own(clause, starts[at], is_first=not at)
        for at, clause in enumerate(clauses)
    ]
    ends = [None if is_start else when.period for when, is_start in zip(own, starts, strict=True)]
    at_once = (end for at, end in enumerate(ends) if not _is_another_time(0, at, clauses, topics))
    standing = opening.period or next(filter(None, at_once), None) or carried
    for at, (topic, role) in enumerate(topics):
        nearby = range(max(0, at - _REACH), min(len(topics), at + _REACH))
        peers = sorted((i for i in nearby if topics[i][0] == topic), key=lambda i: abs(i - at))
        period = (
            next((ends[i] for i in peers if ends[i] and not _is_another_time(at, i, clauses, topics)), None) or standing
        )
        bases = (
            own[i].period if starts[i] else own[i].base for i in peers if not (starts[i] and topics[i][1].is_change)
        )
        base = next(filter(None, bases), None) or opening.base
        base = base if base != period and not (at in listed and not starts[at] and base in listed.values()) else None
        if starts[at] and (len(peers) > 1 or own[at].period or own[at].earlier or not at):
            start = own[at].period or base
            yield Timing(start or period, earlier=not start)
        else:
            standing = period
            yield Timing(period, base, own[at].earlier and not own[at].period and not role.is_change)


def _is_another_time(at: int, later: int, clauses: Sequence[Clause], topics: Sequence[tuple[int, Role]]) -> bool:
    """One thing has one figure at a time, so in "rose to 7 after falling to 5 in 2023" the 7 is not for 2023."""
    (topic, role), (other_topic, other) = topics[at], topics[later]
    is_same_thing = (topic, role.unit, role.is_change) == (other_topic, other.unit, other.is_change)
    between = clauses[at + 1 : later + 1]
    looks_back = any(token.kind == "cause" and token.words == ("as",) for clause in between for token in clause.tokens)
    return looks_back or (is_same_thing and any(clause.opener == "break" for clause in between))


def _own(clause: Clause, is_start: bool, is_first: bool) -> Timing:
    before, after = timing_of([*clause.lead, *clause.before]), timing_of(clause.after)
    if is_start:  # in "In 2024 sales rose from 5", the year is the other end's
        period = after.period or after.base or before.base or (None if is_first else before.period)
        return Timing(period, earlier=after.earlier or before.earlier)
    looks_back = any(token.kind in ("versus", "from") for token in clause.after)
    is_compared = any(token.kind in ("versus", "from") for token in (*clause.lead, *clause.before))
    earlier = (before.earlier and not is_compared) or (after.earlier and not looks_back)
    return Timing(after.period or before.period, after.base or before.base, earlier)


def timing_of(tokens: Sequence[Token]) -> Timing:
    is_earlier = "earlier" in map(attrgetter("kind"), tokens)
    if not any(map(attrgetter("period"), tokens)):
        return Timing(None, None, is_earlier)
    dated = list(_dated(tokens))
    plain, bases = ([period for period, is_base in dated if is_base == wanted] for wanted in (False, True))
    if len(plain) > 1 and not bases and len(listed_periods(tokens)) > 1:  # "in 2023 and 2024", "2021-2024"
        plain = sorted(plain, key=lambda one: one.order, reverse=True)
        bases = plain[-1:]
    if plain and bases and bases[0].order > plain[0].order:
        plain, bases = bases, plain
    return Timing(next(iter(plain), None), next(iter(bases), None), is_earlier)


def listed_periods(tokens: Sequence[Token]) -> list[Period]:
    """The longest run of periods with nothing but commas and "and" between them."""
    runs: list[list[Period]] = [[]]
    for token in tokens:
        if token.period:
            runs[-1].append(token.period)
        elif token.kind not in ("comma", "and", "dash", "to") and (token.kind != "word" or words_in([token])):
            runs.append([])
    return max(runs, key=len)


def _dated(tokens: Sequence[Token]) -> Iterator[tuple[Period, bool]]:
    """Each period, and whether it follows "from" or "compared with"."""
    looks_back = 0
    for at, token in enumerate(tokens):
        if token.period:
            yield token.period, looks_back > 0
        if token.kind in ("from", "versus"):
            looks_back = 2  # one word may come between, as in "than the same period in 2023"
            following = next((one for one in tokens[at + 1 :] if one.kind != "word" or words_in([one])), token)
            names_origin = token.kind == "from" and following.kind == "word" and not following.is_in("time")
            looks_back *= not names_origin  # "sales from Europe in 2023"
        elif token.kind not in ("of", "word"):
            looks_back = 0
        elif words_in([token]):
            looks_back -= 1
