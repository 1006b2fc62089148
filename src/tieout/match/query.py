"""What some words ask for, and the items that their aspects rule out."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

from tieout.core.amounts import PERCENT
from tieout.core.entities import Entity
from tieout.core.text import words
from tieout.core.units import CURRENCIES
from tieout.facts.dimensions import SCOPES, dimensions_of
from tieout.facts.grammar import CLASSES, Phrasebook
from tieout.facts.prose.phrase import Phrase, Words
from tieout.facts.terms import WEAK, is_listed, terms, terms_of
from tieout.match.index import Index
from tieout.match.items import STATISTICS, Item, ideas_in, initials_of, tells_change
from tieout.match.metrics import SHIPPED, Metric
from tieout.match.series import TimeSeries
from tieout.taxonomy import concepts

MONEY, COUNT = "money", "items"  # the units of a question's phrase that asks "how much" or "how many"
_AS_REPORTED = (None, "", "restated")
_GERMAN = frozenset(words("der die das und ist im wie betrug lag"))
_SEXES = frozenset({"male", "female"})
_GROUPS = _SEXES | {"youth", "urban", "rural", "capita"}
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
    def expected_unit(self) -> str:
        """MONEY, COUNT, "percent", "per unit", another unit's name, or nothing where the words do not say."""
        unit = self.phrase.unit or ""
        return MONEY if unit in CURRENCIES else "per unit" if "/" in unit else PERCENT if unit == "points" else unit

    @cached_property
    def is_whole(self) -> bool:
        """Whether it says outright that it is about the whole, as "group" and "firmwide" do."""
        said = self._own_words
        return any((hit := SCOPES.at(said, at)) and not hit[0] for at in range(len(said)))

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

    def allowed(self, items: Iterable[Item], index: Index) -> Iterator[Item]:
        """Yield the items that have no aspect which is known to conflict with it."""
        entities, names = self.entities(index.rival_entities), self._required_names(index)
        for item in items:
            fact = item.facts[0]
            is_others = entities and fact.entity and not fact.series and fact.entity.key not in entities
            is_alike = self._has_unit(item) and self._has_scenario(item) and self._has_basis(item)
            is_named = not names or not names.isdisjoint(item.ideas)
            if not is_others and is_alike and is_named and self._has_owner(item, index):
                yield item

    def _required_names(self, index: Index) -> frozenset[str]:
        """Return the products, places and the like that a question names, where the sources say whose they are."""
        if not self.is_question or not all(source.entity or source.document.page_count for source in index.sources):
            return frozenset()
        return frozenset(idea for idea in self.names & self.subject.keys() - index.company_ideas if not is_listed(idea))

    def _has_unit(self, item: Item) -> bool:
        """A change is no level, and an amount is no count or rate, where its currency is more than its table's."""
        unit, expected = item.facts[0].amount.unit, self.expected_unit
        if {"change", "cagr", "gap"}.isdisjoint(self.phrase.operations) and self._is_change(item):
            return False
        if self.phrase.operations[0] != "level" or expected not in (COUNT, PERCENT, MONEY):
            return True
        if unit == PERCENT:
            return expected == PERCENT or (expected == MONEY and self.is_question)  # "how much" may ask for a rate
        is_money = item.mentions or (item.concept and concepts()[item.concept].unit == "money")
        return expected == MONEY or unit not in CURRENCIES or not is_money

    def _is_change(self, item: Item) -> bool:
        is_row_of_changes = not item.mentions and tells_change(item.facts[0].label) and not self.phrase.sign
        return item.is_change or (
            is_row_of_changes and "flow" not in self.background and not tells_change(" ".join(self.wording))
        )

    def _has_scenario(self, item: Item) -> bool:
        """A budget, a forecast and guidance may go by each other's names. A sentence may tell of a later year."""
        fact, own = item.facts[0], item.source.period
        if fact.dimensions.scenario:
            is_alike = (fact.dimensions.scenario == "hypothetical") == (self.scenario == "hypothetical")
            return bool(self.scenario and is_alike) or bool(item.mentions and not self.scenario)
        is_ahead = item.mentions and (not fact.period or not own or fact.period.order > own.order)
        return not self.scenario or (self.scenario != "hypothetical" and bool(fact.due or is_ahead))

    def _has_basis(self, item: Item) -> bool:
        """Organic and currency-neutral figures are adjusted ones too. A sentence's basis is less sure."""
        found, wanted = item.facts[0].dimensions.basis, self.basis
        if found == wanted or (found in _AS_REPORTED and wanted in _AS_REPORTED) or (item.mentions and not found):
            return True
        are_adjusted = {found, wanted} <= {"adjusted", "organic", "constant currency"} and "adjusted" in (found, wanted)
        return are_adjusted or bool(item.mentions and wanted is None)

    def _has_owner(self, item: Item, index: Index) -> bool:
        if not item.owners or item.mentions:
            return True
        if item.group == STATISTICS:
            is_there = is_place_named(self.background, item.owners[0]) or len(index.places) == 1
            return is_there and self._has_people(item)
        said = self.own if self.is_whole else self.background
        return any(not said.isdisjoint(marks_of(part)) for part in item.owners)

    def _has_people(self, item: Item) -> bool:
        """A statistic for women, for the young or for each head is not the one for all, nor the reverse."""
        own, said = _GROUPS.intersection(item.names[0]), _GROUPS.intersection(self.subject)
        required = said - {"youth"} - (_SEXES if said >= _SEXES else set())  # a label may give the ages instead
        return own <= self.background and required <= item.ideas and not (required & _SEXES and own & _SEXES - required)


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


@lru_cache(maxsize=4096)
def marks_of(part: str) -> frozenset[str]:
    """Return the ideas by which a part may be named: any telling one of its own, or its initials."""
    ideas = {term.idea for term in terms(part)}
    return frozenset(ideas - WEAK or ideas).union(term.idea for term in terms(initials_of(part)))


def is_place_named(said: frozenset[str], place: str) -> bool:
    ideas = place_ideas(place)
    return 2 * len(said & ideas) > len(ideas) or not ideas


@lru_cache(maxsize=1024)
def place_ideas(place: str) -> frozenset[str]:
    """Return the ideas that a country goes by. "Egypt, Arab Rep." goes by its first word."""
    whole, first = ([term.idea for term in terms(re.split(mark, place)[0])] for mark in (r"\(", "[,(]"))
    return frozenset(whole if all(map(is_listed, whole)) else first)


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
        labels = (label for label in concept.labels if label not in concept.loose and not set(label) & set("*!"))
        for name in (concept.name, *concept.names, *labels):
            named.setdefault(" ".join(word.removesuffix("s") or word for word in words(name)), []).append(concept.id)
    return Phrasebook(named)
