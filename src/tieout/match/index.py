"""Finding the items that some words are about."""

import math
import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from tieout.core.evidence import Evidence
from tieout.core.facts import Fact
from tieout.core.periods import UNKNOWN_CALENDAR, FiscalCalendar, Period
from tieout.facts.duplicates import Duplicates, agree, aspects_of, duplicates_in, restatements
from tieout.facts.prose.phrase import Phrase, Words
from tieout.facts.source import Source
from tieout.facts.terms import QUALIFIERS, WEAK, is_listed, places, terms, terms_of
from tieout.match.fit import IN_SENTENCE, Hit, Query
from tieout.match.items import Item, ideas_in, whose
from tieout.match.stored_items import items_of
from tieout.match.wanted import Wanted

# What a word counts for by where the phrase has it, if not in its subject.
_NEAR, _CONTEXT, _BACKGROUND = 0.45, 0.8, 0.6
# What a word counts for that most labels have, that only prose has, that only the glossary has, or that nothing has.
_WEAK, _CHATTER, _ABSENT, _UNKNOWN = 0.3, 0.55, 0.6, 0.2
_MOST_SCORED = 120
_LONG_AND_SHORT = {"current", "long"}


class Index:
    def __init__(self, sources: Sequence[Source]) -> None:
        self._named: dict[str, list[Item]] = defaultdict(list)
        self._under: dict[str, list[Item]] = defaultdict(list)
        self.groups: dict[int, list[Item]] = defaultdict(list)
        items = [item for source in sorted(sources, key=lambda source: source.name) for item in items_of(source)]
        self._duplicates = [(source, duplicates_in(_facts_of(source, items))) for source in sources]
        items += _restated(items, self._duplicates)
        self.sources, self.items = sources, items
        self.entities = tuple({one.entity.key: one.entity for one in sources if one.entity}.values())
        self.rival_entities = self.entities if len(self.entities) > 1 else ()  # then a name chooses between them
        for item in items:
            named = {idea for name in item.names for idea in name}
            self.groups[id(item.group)].append(item)
            for idea in named | item.around:
                (self._named if idea in named else self._under)[idea].append(item)
        self._weights = {
            idea: (_WEAK if idea in WEAK else 1) * math.sqrt(math.log(2 + len(items) / count))
            for idea in self._named.keys() | self._under.keys()
            for count in [len(self._named.get(idea, ())) + len(self._under.get(idea, ())) / 2]
        }
        in_labels = {idea for item in items if not item.mentions for name in item.names for idea in name}
        everyones = (
            frozenset.intersection(*map(whose, sources)) if sources else frozenset[str]()
        )  # a shared name tells nothing
        for idea in self._weights:
            is_chatter = idea not in in_labels and not is_listed(idea)
            self._weights[idea] *= _WEAK**2 if idea in everyones else _CHATTER if is_chatter else 1
        self._untelling = WEAK | everyones
        self.latest_year = max((source.period.year for source in sources if source.period), default=9999)
        rows = (item.names[0].keys() for item in items if not item.mentions and len(item.names[0]) <= 2)
        self._owners = frozenset().union(*map(whose, sources)) - everyones | (places() & self._weights.keys())
        self._segments = {idea for ideas in rows for idea in ideas if not is_listed(idea)} - everyones
        self._rarest = math.sqrt(math.log(2 + len(items)))

    def query(self, phrase: Phrase) -> Query:
        weights = {idea: _NEAR * self._weight(idea) for idea in _ideas(phrase.near)}
        weights |= {idea: self._weight(idea) for idea in _ideas(phrase.subject)}
        weights = {idea: _NEAR * self._weight(idea) for idea in self._carried_owner(phrase)} | weights
        context = dict.fromkeys(_ideas(phrase.background), _BACKGROUND)
        context |= dict.fromkeys(_ideas(phrase.context), _CONTEXT)
        spellings = frozenset(term.spelling for run in (*phrase.subject, *phrase.near) for term in terms_of(run))
        if weights.keys() >= _LONG_AND_SHORT:  # "short and long-term loans" are all loans
            weights = {idea: weight for idea, weight in weights.items() if idea not in _LONG_AND_SHORT}
        own = frozenset(_ideas(phrase.subject)).intersection(weights)
        place = own & places() if len(own & places()) == 1 else frozenset()
        marks = frozenset() if phrase.lists else own & QUALIFIERS | place
        weights = dict(sorted(weights.items(), key=lambda pair: -pair[1]))
        known = frozenset(idea for idea in marks if idea in self._weights)
        return Query(
            weights,
            spellings,
            marks,
            context,
            self._weight,
            self._untelling,
            known,
            Wanted.of(phrase, self.rival_entities),
        )

    @cached_property
    def calendar(self) -> FiscalCalendar:
        """That of the latest report, or if the sources' years end in different months, only its period."""
        calendars = [source.calendar for source in self.sources if source.period]
        latest = max(calendars, key=lambda one: _recency(one.now), default=UNKNOWN_CALENDAR)
        is_shared = len({(one.month, one.lag) for one in calendars}) == 1
        return latest if is_shared else FiscalCalendar(now=latest.now)

    def places_of(self, fact: Fact) -> tuple[Evidence, ...]:
        """Return where a fact is printed, and then the other tables of its report that print it too."""
        found = (
            report.get(aspects_of(fact)) for source, report in self._duplicates if source.name == fact.evidence.source
        )
        others = (one for group in found if group for one in group.facts if not one.sentence and agree(one, fact))
        return tuple(dict.fromkeys((fact.evidence, *(one.evidence for one in others))))

    def printing(self, text: str) -> Sequence[tuple[Item, Fact]]:
        """The facts that are printed with the digits of a text, or if it has none, in words."""
        return self._by_digits.get(_digits(text), ())

    @cached_property
    def _by_digits(self) -> dict[str, list[tuple[Item, Fact]]]:
        printed: dict[str, list[tuple[Item, Fact]]] = defaultdict(list)
        for item in self.items:
            for fact in item.facts:
                printed[_digits(fact.evidence.text)].append((item, fact))
        return printed

    @cached_property
    def columns(self) -> list[tuple[str, list[Item]]]:
        """The named columns of sheets, each with its rows."""
        found: dict[tuple[Source, object, str], list[Item]] = defaultdict(list)
        for item in (item for item in self.items if item.column and item.facts[0].evidence.cell):
            found[item.source, id(item.group), item.column].append(item)
        return [(column, items) for (_, _, column), items in found.items()]

    def has(self, idea: str) -> bool:
        return idea in self._weights

    def is_segment(self, word: str) -> bool:
        """Whether a word is a place, or a row's name that no glossary has."""
        return any(idea in self._segments or idea in self._owners for idea in _ideas([(word,)]))

    def _carried_owner(self, phrase: Phrase) -> list[str]:
        """Whose figures they are, where the sentence does not say: the last country, company or segment named."""
        if not phrase.background or not (self._owners | places()).isdisjoint(_ideas(phrase.context)):
            return []
        *headings, said = phrase.background
        if owner := next((idea for idea in _ideas([said]) if idea in self._owners), None):
            return [owner]
        named = (
            [i for i in _ideas([heading]) if i in self._owners or i in self._segments] for heading in headings[::-1]
        )
        return next(filter(None, named), [])

    def search(self, query: Query, most: int = _MOST_SCORED) -> list[Hit]:
        """The best first. A rough score picks the items that are worth a proper one."""
        rough: dict[Item, float] = {}
        known = [idea for idea in query.weights if idea in self._weights]
        for idea in [idea for idea in known if idea not in WEAK] or known:
            for postings, share in ((self._named, 1), (self._under, IN_SENTENCE)):
                gain = share * query.weights[idea]
                for item in postings.get(idea, ()):
                    rough[item] = rough.get(item, item.head_start) + gain
        for idea in (*query.context, *query.weights) if len(rough) > most else ():
            for item in self._named.get(idea, ()):
                if item in rough:
                    rough[item] += 0.3
        rough = {item: score for item, score in rough.items() if not query.wanted.rules_out(item.facts[0])}
        best = sorted(rough, key=rough.__getitem__, reverse=True)[:most]
        hits = (query.hit(item) for item in best if _is_about_place(query, item))
        return sorted((hit for hit in hits if hit.matched or hit.precision > 0.75), key=lambda hit: -hit.fit)

    def _weight(self, idea: str) -> float:
        """A word that the sources lack counts much if it is one that a label might have, and little if not."""
        if idea in self._weights:
            return self._weights[idea]
        return self._rarest * (_WEAK * _ABSENT if idea in WEAK else _ABSENT if is_listed(idea) else _UNKNOWN)


def _facts_of(source: Source, items: Sequence[Item]) -> Iterator[Fact]:
    return (fact for item in items if item.source is source and not item.facts[0].series for fact in item.facts)


def _recency(period: Period | None) -> str:
    return str(period.end or f"{period.year}-{3 * (period.quarter or 4):02}-31") if period else ""


def _restated(items: Sequence[Item], reports: Sequence[tuple[Source, dict[Hashable, Duplicates]]]) -> list[Item]:
    """Put a later report's figures in place of those that it restates, and return items for the earlier figures."""
    dated = [(source.period, report) for source, report in reports if source.period]
    if len({period for period, _ in dated}) < len(dated):  # two reports for one period are no earlier and later
        return []
    latest_first = (report for _, report in sorted(dated, key=lambda pair: _recency(pair[0]), reverse=True))
    current = {id(old): new for old, new in restatements(latest_first)}
    earlier = []
    for item in items if current else ():
        if old := [fact for fact in item.facts if id(fact) in current and current[id(fact)].restates == fact.evidence]:
            facts = [replace(fact, dimensions=fact.dimensions._replace(basis="previously reported")) for fact in old]
            earlier += (
                [] if item.mentions else [replace(item, facts=facts, around=item.around | ideas_in("previously"))]
            )
        item.facts = [current.get(id(fact), fact) for fact in item.facts]
    return earlier


def _digits(text: str) -> str:
    return re.sub(r"\D", "", text)


def _ideas(runs: Iterable[Words]) -> list[str]:
    return [term.idea for run in runs for term in terms_of(run)]


def _is_about_place(query: Query, item: Item) -> bool:
    """A country's statistic speaks only to words that name both the country and what is measured."""
    series = item.facts[0].series
    if not series or not series.entity or item.group != "statistics":
        return True
    whole, first = ([term.idea for term in terms(re.split(mark, series.entity)[0])] for mark in (r"\(", "[,(]"))
    ideas = whole if all(map(is_listed, whole)) else first  # "Egypt, Arab Rep." goes by its first word
    said = query.weights.keys() | query.context.keys()
    measured = {term.idea for term in terms(series.indicator or "")} - WEAK
    names_place = 2 * len(said.intersection(ideas)) > len(set(ideas)) or not ideas
    asks_other = any(is_listed(idea) for idea in query.weights.keys() - WEAK - item.around)
    return names_place and (not measured or bool(measured & (query.weights.keys() if asks_other else said)))
