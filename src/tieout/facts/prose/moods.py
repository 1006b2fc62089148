"""Whether each figure of a sentence is an actual one, or a budget, a forecast, guidance or a hypothesis."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tieout.facts.dimensions import MOODS
from tieout.facts.prose.clauses import words_in
from tieout.facts.prose.stretches import Stretch
from tieout.facts.prose.token import Token

_HYPOTHETICAL = "hypothetical"
_COMPARES = ("versus", "up", "down")
_CONDITIONS = (("assuming",), ("if",), ("wenn",))
_NOUNS = ("target", "goal")  # after a figure they need no article: "the $5m target"


class Marker(NamedTuple):
    """Words that give a scenario, and the tokens that they span."""

    scenario: str
    start: int
    end: int


def scenarios_of(stretches: Sequence[Stretch]) -> Iterator[str | None]:
    """Yield each figure's scenario. One holds for the following figures too, until a clause states a fact."""
    standing = None
    for stretch in stretches:
        head = stretch.head
        markers = [marker for marker in _markers(head) if _governs(marker, head)]
        if markers:
            named = [marker for marker in markers if marker.scenario != "forecast"]  # "will" says the least
            marker = (named or markers)[-1]
            standing = None if _is_compared(marker, head) else marker.scenario
            yield marker.scenario
            continue
        if standing and any(map(_states_fact, head)) and not (standing == _HYPOTHETICAL and not any(map(_turns, head))):
            standing = None
        is_dated = standing and any(token.period or token.kind == "earlier" for token in stretch.tokens)
        is_start = stretch.role.side == "from" and (is_dated or standing != "guidance")  # "6, up from 5"
        yield _scenario_after(stretch) or (None if is_start else standing)


def _markers(tokens: Sequence[Token]) -> Iterator[Marker]:
    said = [word for token in tokens for word in token.words]
    if MOODS.first_words.isdisjoint(said):
        return
    owners = [at for at, token in enumerate(tokens) for _ in token.words]
    at = 0
    while at < len(said):
        scenario, length = MOODS.at(said, at) or ("", 1)
        if scenario:
            yield Marker(scenario, owners[at], owners[at + length - 1] + 1)
        at += length


def _governs(marker: Marker, head: Sequence[Token]) -> bool:
    """Return whether words before a figure are about it. In "beat the forecast at 5" they are not."""
    before, after = head[: marker.start], head[marker.end :]
    if any(map(_turns, after)):
        return False
    if _is_compared(marker, head):
        return not any(token.kind in ("is", "by", "to", "comma", "break", *_COMPARES) for token in after)
    if any(token.is_in("relative") for token in before[-5:]) and any(token.kind == "is" for token in after):
        return False  # "benefits that would affect the rate were 5"
    start = max((at + 1 for at, token in enumerate(before) if token.kind == "comma"), default=0)
    is_aside = head[start].is_in("subordinating") or head[start].kind == "cause"
    is_closed = any(token.kind == "comma" for token in after)
    return not (is_aside and is_closed) or head[marker.start].words in _CONDITIONS


def _is_compared(marker: Marker, head: Sequence[Token]) -> bool:
    """Return whether it names what something else is set against: "above the forecast", "against a budget"."""
    before = head[max(0, marker.start - 4) : marker.start]
    is_noun = not words_in(head[marker.end :]) and not head[marker.start].is_in("auxiliary")
    is_noun = is_noun and head[marker.start].words not in (("might",), ("should",))
    return is_noun and any(token.kind == "versus" or token.is_in("comparing") for token in before)


def _turns(token: Token) -> bool:
    return token.kind == "break" and (not token.words or token.is_in("contrasting"))


def _states_fact(token: Token) -> bool:
    is_past = token.kind in ("up", "down") and token.words[-1].endswith("ed") if token.words else False
    return (
        is_past
        or token.is_in("past")
        or token.is_in("stating")
        or _turns(token)
        or (token.kind == "is" and token.words != ("at",))
    )


def _scenario_after(stretch: Stretch) -> str | None:
    """Return the scenario that directly follows a figure: "the $4m budget", "5 is expected", "5, assuming that"."""
    tail = stretch.tail
    if tail and tail[0].words[:1] in [(noun,) for noun in _NOUNS]:
        return "forecast"
    for marker in _markers(tail):
        between = tail[: marker.start]
        if tail[marker.start].words in _CONDITIONS:
            return _HYPOTHETICAL if not words_in(between) else None
        is_joined = all(
            token.kind in ("word", "is", "period", "of") and not token.is_in("relative") for token in between
        )
        is_verb = tail[marker.start].kind != "is" and tail[marker.start].is_in("auxiliary")
        is_verb = is_verb or tail[marker.end - 1].kind == "to"
        has_own_subject = is_verb and words_in(stretch.head)  # "A cost of 5 will be paid" is a cost today
        return marker.scenario if is_joined and not words_in(between) and not has_own_subject else None
    return None
