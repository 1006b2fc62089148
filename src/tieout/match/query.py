"""What some words ask for: their ideas, and the aspects that they name."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import pairwise

from tieout.core.amounts import PERCENT
from tieout.core.entities import Entity
from tieout.core.text import words
from tieout.core.units import CURRENCIES
from tieout.facts.dimensions import SCOPES, dimensions_of
from tieout.facts.grammar import CLASSES, Phrasebook
from tieout.facts.prose.phrase import Phrase, Words
from tieout.facts.terms import is_listed, terms_of
from tieout.match.index import Index
from tieout.match.items import ideas_in
from tieout.match.metrics import SHIPPED, Metric
from tieout.match.series import TimeSeries
from tieout.taxonomy import concepts

MONEY, COUNT = "money", "items"  # the units of a question's phrase that asks "how much" or "how many"
_GERMAN = frozenset(words("der die das und ist im wie betrug lag"))
_LONG_AND_SHORT = {"current", "long"}


@dataclass(frozen=True, eq=False)
class Query:
    """Words that are silent about a part, a basis or a scenario mean the whole, as reported, actual.

    A claim's value is no part of its query, so a wrong figure cannot choose the row that bears it out.
    """

    phrase: Phrase
    anchors: Sequence[TimeSeries] = ()  # what the same subject was found to be, for another figure or turn
    beside: Sequence[TimeSeries] = ()  # what the rest of the sentence or the last answer was found to be
    metrics: Sequence[Metric] = SHIPPED
    is_question: bool = False
    names: frozenset[str] = frozenset()  # the ideas of the words that it writes with a capital
    is_computed: bool = False  # a named formula is meant, even where its result is printed

    @cached_property
    def subject(self) -> Mapping[str, str]:
        """The subject's ideas, each with its spelling. "Short and long-term loans" are all loans."""
        said = dict(term for run in self.phrase.subject for term in terms_of(_without_company(run)))
        idle = _LONG_AND_SHORT if said.keys() >= _LONG_AND_SHORT else ()
        return {idea: spelling for idea, spelling in said.items() if idea not in idle}

    @cached_property
    def own(self) -> frozenset[str]:
        """The ideas of its subject and of the words next to it."""
        return _ideas((*self.phrase.near, self.phrase.other)).union(self.subject)

    @cached_property
    def sentence(self) -> frozenset[str]:
        return self.own | _ideas((*self.phrase.subject, *self.phrase.context))

    @cached_property
    def background(self) -> frozenset[str]:
        """The ideas of its sentence, and of the headings and the sentence before."""
        return self.sentence | _ideas(self.phrase.background)

    @cached_property
    def wording(self) -> Words:
        return self.phrase.wording or tuple(word for run in (*self.phrase.near, *self.phrase.subject) for word in run)

    @cached_property
    def concepts(self) -> frozenset[str]:
        """The ids of the concepts whose names or labels it has, other than inside a longer one."""
        return frozenset(id for run in (self.wording, *self.phrase.subject) for id in _concepts_in(run))

    @cached_property
    def named_concepts(self) -> frozenset[str]:
        """Those of them of which its own words are a name, and no more."""
        if self.subject.keys() == {"result"} and not any(map(is_listed, self.own - {"result", "year"})):
            return frozenset({"net_result"})  # a bare profit or loss is the bottom line
        said, totals = self.own | {"total"}, (_concepts_in(("total", *run)) for run in self.phrase.subject)
        names = (
            (id, name) for id in self.concepts.union(*totals) for name in (concepts()[id].name, *concepts()[id].names)
        )
        return frozenset(id for id, name in names if ideas_in(name) | {"total"} == said)

    @cached_property
    def expected_unit(self) -> str:
        """MONEY, COUNT, "percent", "per unit", another unit's name, or nothing where the words do not say."""
        unit = self.phrase.unit or ""
        return MONEY if unit in CURRENCIES else "per unit" if "/" in unit else PERCENT if unit == "points" else unit

    @cached_property
    def cues(self) -> tuple[str, ...]:
        """What the lexicon goes by: its words, their pairs, its subject's ideas, its concepts and its unit."""
        said = [word.removesuffix("s") or word for word in self.wording]
        cues = (
            *said,
            *map(" ".join, pairwise(said)),
            *(f"~{idea}" for idea in self.subject),
            *(f"={id}" for id in sorted(self.concepts)),
            f"unit:{self.expected_unit if self.phrase.operations[0] == 'level' else 'any'}",
        )
        return tuple(dict.fromkeys(cues))

    @cached_property
    def is_whole(self) -> bool:
        """Whether it says outright that it is about the whole, as "group" and "firmwide" do."""
        said = self._own_words
        return any((hit := SCOPES.at(said, at)) and not hit[0] for at in range(len(said)))

    @cached_property
    def is_parents(self) -> bool:
        """Whether it is about the parent company alone, and not about what is attributable to that company's owners."""
        said = (*self._own_words, "", *self.wording)
        named = [said[at : at + hit[1]] for at in range(len(said)) if (hit := SCOPES.at(said, at)) and hit[0]]
        is_owners = any(re.match("attribut|hanfor|aktieag|shareh|stockh|owner|holder", word) for word in self.wording)
        return any(name != ("parent",) for name in named) and not is_owners and not self.is_whole

    @cached_property
    def basis(self) -> str | None:
        return dimensions_of(self._own_words).basis if self.phrase.basis is None else self.phrase.basis

    @cached_property
    def scenario(self) -> str | None:
        return self.phrase.scenario or dimensions_of(self._own_words).scenario or None

    @cached_property
    def _own_words(self) -> list[str]:
        return [word for run in (*self.phrase.subject, *self.phrase.near, self.phrase.other) for word in run]

    def entities(self, among: Sequence[Entity]) -> frozenset[str]:
        """Return the keys of the entities that the nearest words name."""
        phrase = self.phrase
        own = (*phrase.subject, *phrase.near, phrase.other)
        nearest = (phrase.subject, own, phrase.context, *((run,) for run in reversed(phrase.background)))
        return next(filter(None, (_entities_in(runs, among) for runs in nearest)), frozenset[str]())


def names_in(text: str, index: Index) -> frozenset[str]:
    """Return the ideas of the words that have a capital inside a sentence, unless so many do that it tells nothing."""
    names = re.findall(r"(?<=[\w,] )[A-ZÅÄÖ][a-zåäö]+", text)
    is_german = not _GERMAN.isdisjoint(words(text))
    short = ideas_in(" ".join(re.findall(r"\b[A-Z]{3,}\b", text))) & index.owners.keys() - {"gaap"}  # as of a segment
    return short.union(() if is_german or 2 * len(names) > len(text.split()) + 1 else ideas_in(" ".join(names)))


def _ideas(runs: Iterable[Words]) -> frozenset[str]:
    """ "Short and long-term loans" are all loans."""
    ideas = frozenset(term.idea for run in runs for term in terms_of(_without_company(run)))
    return ideas - _LONG_AND_SHORT if ideas >= _LONG_AND_SHORT else ideas


@lru_cache(maxsize=4096)
def _without_company(run: Words) -> Words:
    """Return some words less "the bank" or "the phone company", unless a label goes on, as in "the bank loans"."""
    for at, word in enumerate(run[:3] if run[:1] == ("the",) else ()):
        is_in_label = any(is_listed(term.idea) for term in terms_of(run[at + 1 : at + 2]))
        if word in CLASSES["company"] and not is_in_label and "parent" not in run[:at]:
            return run[at + 1 :]
    return run


def _entities_in(runs: Sequence[Words], entities: Sequence[Entity]) -> frozenset[str]:
    text = f" {' | '.join(' '.join(run) for run in runs)} "
    return frozenset(entity.key for entity in entities if f" {' '.join(words(entity.short_name))} " in text)


def _concepts_in(said: Sequence[str]) -> Iterator[str]:
    singular, at = [word.removesuffix("s") or word for word in said], 0
    while at < len(singular):
        ids, length = _concept_names().at(singular, at) or ((), 1)
        yield from ids
        at += length


@cache
def _concept_names() -> Phrasebook[list[str]]:
    named: dict[str, list[str]] = {}
    for concept in concepts().values():
        for name in concept.wordings:
            named.setdefault(" ".join(word.removesuffix("s") or word for word in words(name)), []).append(concept.id)
    return Phrasebook(named)
