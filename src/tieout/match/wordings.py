"""What the ranker reads off an item's words, whatever the query. Each is worked out once for an index."""

import re
from collections.abc import Container, Iterable, Mapping
from functools import lru_cache
from itertools import pairwise, takewhile

from tieout.core.text import words
from tieout.facts.grammar import FILLER
from tieout.facts.terms import NARROWING, WEAK, places, terms_of
from tieout.match.filters import place_ideas
from tieout.match.index import Index
from tieout.match.items import STATISTICS, Item, Name, ideas_in, initials_of, name_of
from tieout.match.lexicon import traits_of
from tieout.taxonomy import concepts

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
    """One name of an item, under its headings."""

    def __init__(self, name: Name, around: frozenset[str], index: Index) -> None:
        self.name, self.weighted, self.has = name, Weighted.of_label(name, index), around.union(name)
        self.telling = frozenset(name.keys() - index.untelling)


class Wording:
    """An item's labels, headings and column as ideas, and as the stems of the words that are written."""

    def __init__(self, item: Item, index: Index) -> None:
        fact, heading = item.facts[0], " ".join(item.facts[0].section[-1:])
        self.of_concept = ideas_in(concepts()[item.concept].name) if item.concept and item.owners else frozenset()
        around = item.around | self.of_concept
        self.labels, self.has = [Label(name, around, index) for name in item.names], around.union(*item.names)
        self.head = frozenset() if item.mentions else _head_of(fact.label)
        self.weighted_head = Weighted.of_label(self.head, index)

        stems = _stems_in(item.title)
        self.stems, self.first_stem, self.pairs = frozenset(stems), next(iter(stems), None), list(pairwise(stems))
        self.heading_stems = frozenset(_stems_in(heading))
        self.stems_around = frozenset(_stems_in(fact.sentence or " ".join(fact.section[-3:]))) - self.stems

        nearest, column = ideas_in(heading) - index.untelling, name_of(item.column)
        self.heading = Weighted.of_label(nearest, index) if nearest else None
        self.column = Weighted.of_label(column, index) if column else None
        over = frozenset[str]().union(*map(ideas_in, fact.section[-2:] if not item.mentions else ()))
        self.narrowing, self.places = frozenset() if item.is_primary else over & NARROWING, over & places()

        *_, self.concept, self.statement, self.kind = traits_of(item)
        self.twin = item.concept and concepts()[item.concept].twin
        ideas_of = place_ideas if item.group == STATISTICS else ideas_in
        self.owners = [(ideas_in(initials_of(one)), Weighted.of_label(ideas_of(one), index)) for one in item.owners]

    @classmethod
    def of(cls, item: Item, index: Index) -> "Wording":
        found: Wording = index.wordings.get(item) or index.wordings.setdefault(item, cls(item, index))
        return found


def stems_of(said: Iterable[str]) -> list[str]:
    return [word.removesuffix("s")[:_STEM] for word in said if word.isalpha() and word not in FILLER]


@lru_cache(maxsize=16384)
def _stems_in(text: str) -> list[str]:
    return stems_of(words(text))


def head_in(said: Iterable[str]) -> set[str]:
    """Return the ideas before the first preposition, as "interest on loans" is interest and no loan."""
    return {term.idea for term in terms_of(tuple(takewhile(lambda word: word not in _AFTER_HEAD, said)))} - WEAK


@lru_cache(maxsize=16384)
def _head_of(label: str) -> set[str]:
    return head_in(words(re.split(r"[(:]", label)[0]))
