"""The items of some sources, indexed by their ideas, with what the sources have in common."""

import math
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tieout.core.evidence import Evidence
from tieout.core.facts import Fact
from tieout.core.periods import UNKNOWN_CALENDAR, FiscalCalendar
from tieout.facts.duplicates import Duplicates, agree, aspects_of, duplicates_in, restatements
from tieout.facts.source import Source
from tieout.facts.terms import WEAK
from tieout.match.items import STATISTICS, Item, ideas_in, recency, whose
from tieout.match.stored_items import items_of

Postings = Mapping[str, NDArray[np.intp]]
_UNTELLING = 0.3  # what is left of the weight of an idea that most labels have


class Index:
    def __init__(self, sources: Sequence[Source], items: Sequence[Item] | None = None) -> None:
        """`items` are those of the sources, if they have been read already."""
        if items is None:
            items = [item for source in sorted(sources, key=lambda source: source.name) for item in items_of(source)]
        printed: dict[Source, list[Fact]] = defaultdict(list)
        for item in items:
            printed[item.source] += () if item.facts[0].series else item.facts
        self._duplicates = [(source, duplicates_in(printed[source])) for source in sources]
        self.sources, self.items = sources, [*items, *_restated(items, self._duplicates)]
        self.entities = tuple({one.entity.key: one.entity for one in sources if one.entity}.values())
        self.rival_entities = self.entities if len(self.entities) > 1 else ()  # then a name chooses between them
        self.latest_year = max((source.period.year for source in sources if source.period), default=9999)
        self.memory: dict[Hashable, Any] = {}  # what has been worked out from it, for later queries
        self.made: dict[Hashable, Any] = {}  # and from the items that have been ranked, whatever the query
        self.groups: dict[int, list[Item]] = {}
        named, under = defaultdict(list), defaultdict(list)
        namesakes: dict[Hashable, list[Item]] = defaultdict(list)
        summaries: dict[Source, list[Item]] = defaultdict(list)
        for at, item in enumerate(self.items):
            self.groups.setdefault(id(item.group), []).append(item)
            own = {idea for name in item.names for idea in name}
            for idea in own:
                named[idea].append(at)
            for idea in item.around - own:
                under[idea].append(at)
            if item.concept:
                named[f"={item.concept}"].append(at)
            if key := _identity(item):
                item.namesakes = namesakes[key]
                namesakes[key].append(item)
                item.summaries = summaries[item.source]
                summaries[item.source] += [item] * (len({fact.period.year for fact in item.facts if fact.period}) > 3)
        self._named: Postings = {idea: np.array(places) for idea, places in named.items()}
        self._under: Postings = {idea: np.array(places) for idea, places in under.items()}
        # A name that every source shares tells nothing.
        self.untelling = WEAK | (frozenset.intersection(*map(whose, sources)) if sources else frozenset())
        self._weights: dict[str, float] = {}

    def weight(self, idea: str) -> float:
        """Return how much an idea tells: more, the fewer items have it."""
        if idea not in self._weights:
            count = len(self._named.get(idea, ())) + len(self._under.get(idea, ())) / 2
            rarity = math.sqrt(math.log(2 + len(self.items) / max(count, 1)))
            self._weights[idea] = rarity * (_UNTELLING if idea in self.untelling else 1)
        return self._weights[idea]

    def has(self, idea: str) -> bool:
        return idea in self._named or idea in self._under

    def nearest(self, ideas: Mapping[str, float]) -> Iterator[Item]:
        """Yield every item, first those that have most of some weighted ideas and least besides. "=id" is a concept."""
        in_label, in_headings = np.zeros(len(self.items)), np.zeros(len(self.items))
        for idea, share in ideas.items():
            for scores, postings in ((in_label, self._named), (in_headings, self._under)):
                if idea in postings:
                    scores[postings[idea]] += share * self.weight(idea)
        lengths, is_primary = self._shapes
        scores = in_label * (1 + np.minimum(1, in_label / lengths)) * (1 + is_primary / 2) + in_headings
        return map(self.items.__getitem__, np.argsort(-scores, kind="stable"))

    @cached_property
    def _shapes(self) -> tuple[NDArray[Any], NDArray[Any]]:
        """For each item, the weight of its label, and whether it is in the statements."""
        lengths = [sum(map(self.weight, item.names[0])) + 1e-9 for item in self.items]
        return np.array(lengths), np.array([item.is_primary for item in self.items])

    @cached_property
    def says_whose(self) -> bool:
        """Whether every source says whose it is, as an excerpt or a sheet may not."""
        return all(source.entity or source.document.page_count for source in self.sources)

    @cached_property
    def label_ideas(self) -> frozenset[str]:
        """The ideas of the tables' labels, as against those that only sentences and headings have."""
        return frozenset(idea for item in self.items if not item.mentions for idea in item.names[0])

    @cached_property
    def is_parents(self) -> bool:
        """Whether its tables are the parent company's and no one else's."""
        return {item.owners for item in self.items if not item.mentions} == {("parent company",)}

    @cached_property
    def company_ideas(self) -> frozenset[str]:
        """The ideas of the names that the sources' owners go by."""
        names = (name for entity in self.entities for name in (entity.name, *entity.short_names, *entity.symbols))
        return frozenset[str]().union(*map(ideas_in, names), *map(whose, self.sources))

    @cached_property
    def owners(self) -> Mapping[str, set[frozenset[str]]]:
        """The telling ideas of each segment, product, region and country, by each of those ideas."""
        found = defaultdict(set)
        for name in {name for item in self.items for name in item.owners}:
            for idea in (ideas := ideas_in(name) - self.untelling):
                found[idea].add(ideas)
        return dict(found)

    @cached_property
    def places(self) -> frozenset[str]:
        """The countries and regions that it has statistics for."""
        return frozenset(item.owners[0] for item in self.items if item.group == STATISTICS)

    @cached_property
    def statistics(self) -> Mapping[tuple[Source, str | None], list[Item]]:
        """The countries' series of each file and indicator."""
        found = defaultdict(list)
        for item in self.items:
            if item.group == STATISTICS and (series := item.facts[0].series):
                found[item.source, series.indicator].append(item)
        return found

    @cached_property
    def names_in_headings(self) -> frozenset[str]:
        """The ideas of the headings that may be a segment's name."""
        return frozenset().union(*(item.heading_name for item in self.items)) - self.company_ideas

    @cached_property
    def row_names(self) -> frozenset[frozenset[str]]:
        return frozenset(frozenset(item.names[0]) for item in self.items if not item.mentions)

    @cached_property
    def calendar(self) -> FiscalCalendar:
        """That of the latest report, or if the sources' years end in different months, only its period."""
        calendars = [source.calendar for source in self.sources if source.period]
        latest = max(calendars, key=lambda one: recency(one.now), default=UNKNOWN_CALENDAR)
        is_shared = len({(one.month, one.lag) for one in calendars}) == 1
        return latest if is_shared else FiscalCalendar(now=latest.now)

    @cached_property
    def superseded(self) -> frozenset[Source]:
        """The reports of whose entity there is a later one."""
        latest: dict[str, str] = defaultdict(str)
        dated = [(one, one.entity.key, recency(one.period)) for one in self.sources if one.entity and one.period]
        for _, key, end in dated:
            latest[key] = max(latest[key], end)
        return frozenset(source for source, key, end in dated if end < latest[key])

    def group_of(self, item: Item) -> list[Item]:
        """Return the items of an item's table or sentence. One of other sources, from an earlier turn, has none."""
        return self.groups.get(id(item.group), [])

    def row_of(self, item: Item) -> list[Item]:
        """Return an item with the others of its row or its sentence."""
        return [item] if item.group == STATISTICS else [one for one in self.group_of(item) if one.line == item.line]

    def places_of(self, fact: Fact) -> tuple[Evidence, ...]:
        """Return where a fact is printed, and then the other tables of its report that print it too."""
        found = (
            report.get(aspects_of(fact)) for source, report in self._duplicates if source.name == fact.evidence.source
        )
        others = (one for group in found if group for one in group.facts if not one.sentence and agree(one, fact))
        return tuple(dict.fromkeys((fact.evidence, *(one.evidence for one in others))))

    def printing(self, text: str) -> Sequence[tuple[Item, Fact]]:
        """Return the facts that are printed with the digits of a text, or if it has none, in words."""
        return self._by_digits.get(_digits(text), ())

    @cached_property
    def _by_digits(self) -> dict[str, list[tuple[Item, Fact]]]:
        printed: dict[str, list[tuple[Item, Fact]]] = defaultdict(list)
        for item in self.items:
            for fact in item.facts:
                printed[_digits(fact.evidence.text)].append((item, fact))
        return printed

    @cached_property
    def columns(self) -> Mapping[tuple[int, str], list[Item]]:
        """The rows of each table's column, by the table's identity and the column's name. It may run over pages."""
        found: dict[tuple[int, str], list[Item]] = {}
        before: list[Item] = []
        for table, rows in ((table, rows) for table, rows in self.groups.items() if rows[0].table_rows):
            earlier = id(before[0].group) if before and _continues(rows, before) else None
            for item in rows:
                column = found.get((earlier, item.column), []) if earlier else []
                found.setdefault((table, item.column), column).append(item)
            before = rows
        return found


def _continues(rows: Sequence[Item], before: Sequence[Item]) -> bool:
    """Return whether a table goes on with the list of the page before."""
    first, last = rows[0].facts[0], before[-1].facts[0]
    is_next = rows[0].source is before[0].source and first.evidence.page == (last.evidence.page or -1) + 1
    headers = ({fact.column for item in some for fact in item.facts} for some in (rows, before))
    return is_next and first.section == last.section and not last.is_total and next(headers) == next(headers)


def _identity(item: Item) -> Hashable:
    """Return what a table's row shares with the same row elsewhere, or nothing if it can have no twin."""
    fact = item.facts[0]
    if item.mentions or item.is_change or item.group == STATISTICS or not fact.period:
        return None
    name = item.concept or (frozenset(item.names[0].keys() - {"total"}), item.column)
    return name, fact.entity and fact.entity.key, fact.dimensions, fact.amount.unit


def _restated(items: Sequence[Item], reports: Sequence[tuple[Source, dict[Hashable, Duplicates]]]) -> list[Item]:
    """Put a later report's figures in place of those that it restates, and return items for the earlier figures."""
    dated = [(source.period, report) for source, report in reports if source.period]
    if len({period for period, _ in dated}) < len(dated):  # two reports for one period are no earlier and later
        return []
    latest_first = (report for _, report in sorted(dated, key=lambda pair: recency(pair[0]), reverse=True))
    current = {id(old): new for old, new in restatements(latest_first)}
    earlier = []
    for item in (item for item in items if not item.facts[0].series) if current else ():
        if old := [fact for fact in item.facts if id(fact) in current and current[id(fact)].restates == fact.evidence]:
            facts = [replace(fact, dimensions=fact.dimensions._replace(basis="previously reported")) for fact in old]
            earlier += (
                [] if item.mentions else [replace(item, facts=facts, around=item.around | ideas_in("previously"))]
            )
        item.facts = [current.get(id(fact), fact) for fact in item.facts]
    return earlier


def _digits(text: str) -> str:
    return re.sub(r"\D", "", text)
