"""What the ranker reads off an item's words, whatever the query. Each is worked out once for an index."""

import re
from collections.abc import Callable, Container, Hashable, Iterable, Mapping
from functools import lru_cache
from itertools import pairwise, takewhile
from typing import TypeVar, cast

from tieout.core.text import words
from tieout.facts.grammar import FILLER
from tieout.facts.terms import NARROWING, WEAK, is_listed, places, terms_of
from tieout.match.filters import place_ideas
from tieout.match.index import Index
from tieout.match.items import STATISTICS, Item, ideas_in, initials_of, name_of
from tieout.match.lexicon import traits_of
from tieout.taxonomy import concepts

T = TypeVar("T")
_BEFORE_ASIDE = re.compile(r"[(:]")
_STEM = 5  # letters
_AFTER_HEAD = frozenset(words("of on for from in to under including excluding av på för från till von auf für aus"))


class Weighted:
    """Some ideas, each with how much it tells."""

    def __init__(self, weights: Mapping[str, float]) -> None:
        self.weights, self.total = weights, sum(weights.values()) or 1

    @classmethod
    def of_label(cls, ideas: Iterable[str], index: Index) -> "Weighted":
        """ "Total" may be left unsaid."""
        return cls({idea: index.weight(idea) for idea in ideas if idea != "total"})

    def share_in(self, found: Container[str]) -> float:
        """Return the share of the weight that some other ideas have."""
        held = 0.0
        for idea, weight in self.weights.items():
            if idea in found:
                held += weight
        return held / self.total


class Label:
    """One name of an item."""

    def __init__(self, index: Index, *terms: tuple[str, str]) -> None:
        self.name = name = dict(terms)
        self.weighted, self.telling = Weighted.of_label(name, index), frozenset(name.keys() - index.untelling)
        self.ideas = frozenset(self.weighted.weights)


class Title:
    """An item's label and column as the stems of the words that are written, and the head of its label as ideas."""

    def __init__(self, index: Index, title: str, label: str) -> None:
        stems = _stems_in(title)
        self.stems, self.first_stem, self.pairs = frozenset(stems), next(iter(stems), None), list(pairwise(stems))
        self.head = head_in(words(_BEFORE_ASIDE.split(label)[0]))
        self.weighted_head = Weighted.of_label(self.head, index)


class Headings:
    """What stands over an item: its nearest headings and its column's header."""

    def __init__(self, index: Index, section: tuple[str, ...], header: str, is_prose: bool, is_primary: bool) -> None:
        heading = " ".join(section[-1:])
        self.stems = frozenset(_stems_in(heading))
        nearest, column = ideas_in(heading) - index.untelling, name_of(header)
        self.heading = Weighted.of_label(nearest, index) if nearest else None
        self.column = Weighted.of_label(column, index) if column else None
        over = frozenset[str]().union(*map(ideas_in, () if is_prose else section))
        self.narrowing, self.places = frozenset() if is_primary else over & NARROWING, over & places()


class Owners:
    """The parts that an item is for, or its country, each by its initials and by its name."""

    def __init__(self, index: Index, owners: tuple[str, ...], is_statistic: bool) -> None:
        ideas_of = place_ideas if is_statistic else ideas_in
        self.names = [(ideas_in(initials_of(one)), Weighted.of_label(ideas_of(one), index)) for one in owners]
        self.are_plain_words = all(is_listed(idea) for one in owners for idea in ideas_in(one) - places())

    def share_in(self, said: frozenset[str]) -> float:
        """Return how fully the least named of them is named."""
        return min(1 if initials and initials <= said else name.share_in(said) for initials, name in self.names)


class Wording:
    """All the words of an item. Items that are worded alike in some part share that part."""

    def __init__(self, index: Index, item: Item) -> None:
        fact, is_prose = item.facts[0], bool(item.mentions)
        self.of_concept = ideas_in(concepts()[item.concept].name) if item.concept and item.owners else frozenset()
        self.has = item.ideas | self.of_concept if self.of_concept else item.ideas
        self.labels = [once(Label, index, *name.items()) for name in item.names]
        self.title = once(Title, index, item.title, "" if is_prose else fact.label)
        self.headings = once(Headings, index, fact.section[-2:], item.column, is_prose, item.is_primary)
        self.owners = once(Owners, index, item.owners, item.group == STATISTICS)
        self.stems_around = frozenset(_stems_in(fact.sentence or " ".join(fact.section[-3:]))) - self.title.stems
        self.traits = tuple(traits_of(item)[-3:])  # its concept, its statement, and whether it is a balance


def once(make: Callable[..., T], index: Index, *parts: Hashable) -> T:
    """Return what a function makes of an index and some parts of its items. The index keeps it."""
    if (found := index.made.get(key := (make, parts))) is None:
        found = index.made.setdefault(key, make(index, *parts))
    return cast("T", found)


def stems_of(said: Iterable[str]) -> list[str]:
    return [word.removesuffix("s")[:_STEM] for word in said if word.isalpha() and word not in FILLER]


@lru_cache(maxsize=16384)
def _stems_in(text: str) -> list[str]:
    return stems_of(words(text))


def head_in(said: Iterable[str]) -> set[str]:
    """Return the ideas before the first preposition, as "interest on loans" is interest and no loan."""
    return {term.idea for term in terms_of(tuple(takewhile(lambda word: word not in _AFTER_HEAD, said)))} - WEAK
