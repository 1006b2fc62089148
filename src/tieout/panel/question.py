"""What kind of question it is, and whether it is one for the panel."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tieout.core.dates import find_years
from tieout.core.knowledge import load_toml
from tieout.core.text import words
from tieout.facts.grammar import Phrasebook
from tieout.facts.groups import group_at
from tieout.facts.terms import places, terms

_DATA = load_toml("tieout.panel", "question.toml")
FRAME = frozenset(words(_DATA["frame"]))
_POINTS_BACK = frozenset(("that", "it", "this", "these", "those", "they", "det", "das"))


class Theme(NamedTuple):
    measures: tuple[str, ...]
    of_reports: bool


THEMES = Phrasebook(
    {
        name: Theme(tuple(theme["measures"]), theme.get("of_reports", False))
        for theme in _DATA["theme"]
        for name in theme["names"]
    }
)
EVENTS = Phrasebook({name: tuple[int, ...](event["years"]) for event in _DATA["event"] for name in event["names"]})


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    words: tuple[str, ...]
    intent: str
    is_time_sensitive: bool
    wants_peers: bool
    since: int | None
    until: int | None
    event: range = range(0)  # which of its words name one, such as "Covid"
    is_dated_by_event: bool = False

    @property
    def is_factual(self) -> bool:
        return self.intent != "conversation"

    @property
    def cue(self) -> str:
        """A pattern for the prose that may answer it."""
        return str(_DATA["gives_a_cause"]) if self.intent == "explanation" else ""


def classify(text: str) -> Question:
    said = " ".join(words(text))
    years = sorted({year for year, _, _ in find_years(said)})
    opens_span = len(years) > 1 or bool(years and re.search(rf"{_DATA['since']} (?:fy ?)?{years[0]}", said))
    event, its_years = _event_in(said.split())
    if is_dated_by_event := bool(event and not years):
        is_open_ended = re.search(rf"{_DATA['since']}(?: the| der)?$", " ".join(said.split()[: event.start]))
        years, opens_span = list(its_years[: 1 if is_open_ended else None]), True
    intent = next(name for name, pattern in _DATA["intents"].items() if re.search(pattern, said))
    return Question(
        text,
        tuple(said.split()),
        intent,
        is_time_sensitive=bool(re.search(_DATA["time_sensitive"], said)),
        wants_peers=intent == "comparison" or bool(re.search(_DATA["peers"], said)),
        since=years[0] if opens_span else None,
        until=years[-1] if len(years) > opens_span else None,
        event=event,
        is_dated_by_event=is_dated_by_event,
    )


def _event_in(said: Sequence[str]) -> tuple[range, tuple[int, ...]]:
    """Return which words name an event, and the years that it stands for."""
    for at in range(len(said)):
        if found := EVENTS.at(said, at):
            return range(at, at + found[1]), found[0]
    return range(0), ()


def is_open(text: str) -> bool:
    """Return whether a question wants a briefing. In doubt it does not, since one number is the cheaper mistake."""
    question = classify(text)

    def has(kind: str) -> bool:
        return any(re.search(pattern, " ".join(question.words)) for pattern in _DATA[kind])

    if has("closed"):
        return False
    return (
        has("open") or bool(question.event and has("open_if_event")) or (has("open_if_broad") and _is_broad(question))
    )


def turned_to(text: str) -> str:
    """Return whom a follow-up turns to: the "oman" of "And what about Oman?"."""
    found = re.fullmatch(_DATA["turns_to"], " ".join(words(text)))
    return found[1] if found else ""


def _is_broad(question: Question) -> bool:
    from tieout.panel.roster import shipped  # late, since it is slow to import and most questions are plainly closed

    said, starts = question.words, range(len(question.words))
    if any(THEMES.at(said, at) for at in starts) or any(panel.is_cued_by(said) for panel in shipped().values()):
        return True
    if question.intent != "comparison" or not _POINTS_BACK.isdisjoint(said[:3]):
        return False
    named = sum(term.idea in places() for term in terms(question.text))
    has_peers = any(group_at(said, at) for at in starts) or re.search(_DATA["peers"], " ".join(said))
    return bool(has_peers and (named or not question.until)) or (named > 1 and not question.until)
