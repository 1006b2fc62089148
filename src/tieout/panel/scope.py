"""Whom a question is about, whom to compare with, and which of its words name something to measure."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from tieout.core.text import words
from tieout.facts.grammar import FILLER
from tieout.facts.groups import Group, group_at, groups
from tieout.facts.terms import is_listed, terms_of
from tieout.match.items import ideas_in, whose
from tieout.panel.library import Entity, Ideas, Library, countries, telling
from tieout.panel.question import FRAME, THEMES, Question, Theme
from tieout.panel.roster import Panel

_LONGEST_NAME = 6  # words
_MOST_UNNAMED = 12  # a question that names nobody is about everybody, if they are this few
_ANY = "those compared"
_JOINING = ("of", "on", "per")


@dataclass(frozen=True, slots=True)
class Scope:
    """Whom and what a question is about. With no `subject`, it is about all of `entities` alike."""

    subject: Entity | None
    entities: tuple[Entity, ...]  # the subject first
    group: str  # what they are called together
    topics: tuple[str, ...]  # in the question's own words
    themes: tuple[str, ...]  # the measures that its themes stand for
    is_broad: bool  # it asks for all that the panel has
    strangers: tuple[str, ...] = ()  # whom it names, if the sources have never heard of them

    @property
    def is_of_reports(self) -> bool:
        return any(entity.report for entity in self.entities)

    @property
    def complexity(self) -> str:
        parts = (self.is_broad or bool(self.themes)) + (len(self.entities) > 1) + (len(self.topics) > 1)
        return ("simple", "moderate", "complex")[min(parts, 2)]


def scope_of(question: Question, library: Library, panels: Sequence[Panel]) -> Scope:
    said, used = question.words, set(question.event)

    def take(at: int, length: int) -> None:
        used.update(range(at, at + length))

    named, themes, group, is_broad = list[Entity](), list[Theme](), None, False
    known = _nameable(library, question)
    for at in (at for at in range(len(said)) if at not in used):
        if library.places and (found := group_at(said, at)):
            group = found[0]
            take(at, found[1])
        elif entity := _entity_at(said, at, known):
            named.append(entity[0])
            take(at, entity[1])
        elif cue := next(filter(None, (panel.cues.at(said, at) for panel in panels)), None):
            is_broad = True
            take(at, cue[1])
        elif (theme := THEMES.at(said, at)) and not _goes_on(said, at, theme[1]):
            themes.append(theme[0])
            take(at, theme[1])
    subject, entities, label = _cast(list(dict.fromkeys(named)), group, question, library)
    own = frozenset().union(*(whose(entity.report) for entity in entities if entity.report))
    topics = tuple(topic for topic in _topics(question, used) if not telling(topic) <= own)
    has_owners = library.places or any(source.document.page_count for source in library.sources)
    if (
        has_owners
        and not (named or group)
        and (strangers := tuple(t for t in topics if _is_stranger(t, question, library)))
    ):
        return Scope(None, (), label, (), (), False, strangers)  # nobody else's figures may stand in for theirs
    is_of_reports = any(entity.report for entity in entities)
    apt = [theme for theme in themes if theme.of_reports or not is_of_reports]  # a company's "economy" is all of it
    is_broad = is_broad or len(apt) < len(themes) or not (topics or themes)
    return Scope(subject, entities, label, topics, tuple(m for theme in apt for m in theme.measures), is_broad)


def _is_stranger(topic: str, question: Question, library: Library) -> bool:
    """Return whether a topic is a name that no source has."""
    is_name = topic[0].isupper() and topic[1:2].islower() and not question.text.lstrip().startswith(topic)
    return is_name and not any(map(is_listed, ideas_in(topic))) and not library.mentions(topic)


def _nameable(library: Library, question: Question) -> dict[Ideas, Entity]:
    """Return whom a question may name: any country, even if the statistics lack it, and each owner's latest report."""
    absent = {ideas: Entity(name) for ideas, name in countries().items()} if library.places else {}
    owners = {ideas_in(name): report for report in _latest(library.reports, question) for name in report.names}
    return absent | library.places | owners


def _latest(reports: Sequence[Entity], question: Question) -> list[Entity]:
    def order(entity: Entity) -> tuple[bool, int]:
        year = entity.report.period.year if entity.report and entity.report.period else 0
        return year == question.until, year

    return list({entity.name: entity for entity in sorted(reports, key=order)}.values())


def _entity_at(said: Sequence[str], at: int, known: Mapping[Ideas, Entity]) -> tuple[Entity, int] | None:
    for length in range(min(_LONGEST_NAME, len(said) - at), 0, -1):
        run = tuple(said[at : at + length])
        for ideas in (frozenset(term.idea for term in terms_of(run)), ideas_in("".join(run))):  # "northstar.pdf"
            if (
                ideas
                and ideas in known
                and run[0] not in FILLER
                and (length == 1 or terms_of(run) != terms_of(run[:-1]))
            ):
                return known[ideas], length
    return None


def _goes_on(said: Sequence[str], at: int, length: int) -> bool:
    """Return whether a theme's word is only part of a measure's name, as in "education spending"."""
    after = said[at + length : at + length + 1]
    return (at > 0 and said[at - 1] == "on" and _names(said[at - 2])) or any(map(_names, after))


def _names(word: str) -> bool:
    return word not in FRAME and word not in FILLER and not word.isdigit() and bool(terms_of((word,)))


def _cast(
    named: list[Entity], group: Group | None, question: Question, library: Library
) -> tuple[Entity | None, tuple[Entity, ...], str]:
    reports = _latest(library.reports, question)
    if not named and not group:
        world = library.places.get(ideas_in("World"))
        everybody = reports or list(library.places.values())
        everybody = everybody if reports or len(everybody) <= _MOST_UNNAMED else [world] if world else []
        return everybody[0] if len(everybody) == 1 else None, tuple(everybody), _ANY
    peers: list[Entity] = []
    if len(named) == 1 and not group and question.wants_peers:
        group = next((group for group in groups().values() if named[0].name in group.members), None)
        peers = (
            reports if named[0].report else [] if len(library.places) > _MOST_UNNAMED else [*library.places.values()]
        )
    if group:
        peers = [library.places[ideas] for ideas in map(ideas_in, group.members) if ideas in library.places]
    entities = tuple(dict.fromkeys((*named, *peers)))
    is_within = group and all(entity.name in group.members for entity in named)
    label = _called(group) + " in the data" * (len(peers) < len(group.members)) if group and is_within else _ANY
    return next(iter(named), None), entities, label


def _called(group: Group) -> str:
    return f"the {group.name}" if group.name.endswith("s") else f"the {group.name} countries"


def _topics(question: Question, used: set[int]) -> Iterator[str]:
    """Yield the runs of words that are not used yet, as they were typed."""
    said, typed = question.words, list(re.finditer(r"[^\W_]+", question.text))
    if len(typed) != len(said):
        typed = list(re.finditer(r"\S+", " ".join(said)))
    kept = [at not in used and _names(word) for at, word in enumerate(said)]
    for at in range(1, len(said) - 1):
        kept[at] |= said[at] in _JOINING and kept[at - 1] and kept[at + 1]
    for is_kept, run in groupby(range(len(said)), kept.__getitem__):
        first, *rest = run
        stretch = typed[first].string[typed[first].start() : typed[max([first, *rest])].end()]
        yield from (part.strip() for part in re.split(r"[,;?.]", stretch) if is_kept and words(part))
