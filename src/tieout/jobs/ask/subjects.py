"""A subject's words by aspect, so that a follow-up can replace only those that it names."""

from collections.abc import Set
from typing import NamedTuple

from tieout.core.text import words
from tieout.facts.prose.phrase import Words
from tieout.facts.terms import WEAK, country_names, is_listed, places, terms_of
from tieout.match import Index, TimeSeries
from tieout.match.items import STATISTICS, ideas_in
from tieout.taxonomy import concepts

# Words of which one takes the place of another.
_RIVALS = (
    {"male", "female", "total"},
    {"urban", "rural"},
    {"current", "long"},
    {"basic", "diluted"},
    {"adjusted", "organic", "gaap"},
    {"budg", "forecast"},
)
_PEOPLE = {"male", "female", "youth"}
_NARROWING = WEAK.union(*_RIVALS, {"youth"})


class Subject(NamedTuple):
    measure: Words = ()
    owner: Words = ()  # a segment, a product or a country

    @classmethod
    def of(cls, said: Words, answer: TimeSeries | None, index: Index) -> "Subject":
        """Return what some words were about. A row's concept says it more plainly than they did."""
        item, rest = answer.item if answer else None, without_companies(_without_places(said), index)
        owned = frozenset().union(*map(ideas_in, item.owners)) if item else frozenset()
        owned |= {idea for idea in _ideas(rest) if idea in index.owners and not is_listed(idea)}
        if item and not item.concept and item.table_rows and not any(map(is_listed, item.names[0])):
            owned |= item.names[0].keys() if _ideas(rest) > item.names[0].keys() else set()  # "Optics" under "Sales"
        measure = tuple(word for word in rest if not _ideas((word,)) or not _ideas((word,)) <= owned - WEAK)
        owner = tuple(word for word in without_companies(said, index) if word not in measure)
        if item and answer and item.concept and not answer.formula and item.group != STATISTICS:
            basis, scenario = item.facts[0].dimensions[1:]
            named = (basis if basis != "restated" else None, scenario, concepts()[item.concept].name)
            measure = tuple(words(" ".join(filter(None, named))))
        return cls(measure, owner)

    @property
    def is_owner_only(self) -> bool:
        return not _ideas(self.measure)

    def narrowed(self, said: Words, is_elsewhere: bool) -> Words:
        """Return it with a follow-up's words in place of their rivals, and with no owner if those name another."""
        new = _ideas(said)
        replaced = set[str]().union(*(kind for kind in _RIVALS if kind & new))
        kept = [word for word in self.measure if word not in said and replaced.isdisjoint(_ideas((word,)))]
        measure = (*kept, *said) if said[:1] in (("per",), ("pro",)) else (*said, *kept)
        return measure if is_elsewhere else (*self.owner, *measure)


def only_narrows(said: Words, is_whole_question: bool) -> bool:
    """Return whether some words name only a place or a form of a figure. "The current ratio" is a figure itself."""
    ideas = _ideas(_without_places(said))
    return (
        ideas <= _NARROWING
        and not ideas >= {"total", "cost"}
        and not (is_whole_question and ideas & WEAK and ideas - WEAK - _PEOPLE)
    )


def names_place(said: Words) -> bool:
    return _without_places(said) != said


def owner_ideas(said: Words, index: Index) -> Set[str]:
    """Return those of some words' ideas that name a segment, a product or a country of the sources."""
    ideas = _ideas(said) - WEAK
    return {
        idea for idea in ideas if any(owner <= ideas or not is_listed(idea) for owner in index.owners.get(idea, ()))
    }


def without_companies(said: Words, index: Index) -> Words:
    names = {
        word for entity in index.rival_entities for word in words(entity.short_name) if _has(said, entity.short_name)
    }
    return tuple(word for word in said if word not in names and not (names and word == "s"))


def _has(said: Words, name: str) -> bool:
    return f" {' '.join(words(name))} " in f" {' '.join(said)} "


def _ideas(said: Words) -> frozenset[str]:
    return frozenset(term.idea for term in terms_of(said))


def _without_places(subject: Words) -> Words:
    """A country's name may have three words."""
    kept, at = list[str](), 0
    while at < len(subject):
        length = next((n for n in (3, 2, 1) if _is_place(subject[at : at + n])), 0)
        kept += subject[at : at + 1] if not length else ()
        at += length or 1
    return tuple(kept)


def _is_place(said: Words) -> bool:
    """Statistics have a row for the world too."""
    ideas = tuple(term.idea for term in terms_of(said))
    return ideas in country_names() or (len(said) == len(ideas) == 1 and ideas[0] in places() | {"world"})
