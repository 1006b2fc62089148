"""The ranker's features that set a query's words against the labels and headings of items."""

import re
from collections.abc import Iterable, Mapping, Sequence, Set
from functools import cached_property, lru_cache
from itertools import pairwise, takewhile

from tieout.core.text import words
from tieout.facts.grammar import FILLER
from tieout.facts.terms import NARROWING, QUALIFIERS, WEAK, is_listed, places, terms_of
from tieout.match.filters import place_ideas
from tieout.match.index import Index
from tieout.match.items import STATISTICS, Item, Name, ideas_in, initials_of, name_of
from tieout.match.lexicon import Lexicon, traits_of
from tieout.match.query import Query
from tieout.match.series import TimeSeries, Total
from tieout.match.trees import Features
from tieout.taxonomy import concepts

NONE = -1.0  # for a feature that does not apply
_STEM = 5  # letters
_AFTER_HEAD = frozenset(words("of on for from in to under including excluding av på för från till von auf für aus"))


class WordFeatures:
    """How a query's words meet the labels and headings of items: by ideas, by stems, and by the lexicon's guesses."""

    def __init__(self, query: Query, index: Index, lexicon: Lexicon) -> None:
        self.query, self.index, self.lexicon, self.guess = query, index, lexicon, lexicon.guess(query)
        self.telling = query.subject.keys() - index.untelling
        # A word that no source has counts if it is one that a label might have.
        self.subject = {idea: index.weight(idea) for idea in query.subject if index.has(idea) or is_listed(idea)}
        self.rest = {idea: index.weight(idea) for idea in query.sentence - query.subject.keys() if index.has(idea)}
        self.earlier = {idea: index.weight(idea) for idea in query.background - query.sentence if index.has(idea)}
        self.guessed = {idea: p * index.weight(idea) for idea, p in self.guess.items() if idea[0].isalnum()}
        self.guessed = {idea: weight for idea, weight in self.guessed.items() if ":" not in idea}
        self.stems = _stems(query.wording)
        self.pairs = frozenset(pairwise(self.stems))
        self.head = {idea: index.weight(idea) for run in query.phrase.subject[:1] for idea in _head(run) & self.telling}
        self.spellings = frozenset(query.subject.values())

    def of(self, series: TimeSeries) -> Features:
        rows = series.terms[: 1 if isinstance(series, Total) else None] or [series.item]
        names, around = rows[0].names, rows[0].around
        if series.formula:  # a sum goes by what the query and its rows have in common
            shared = {idea: word for row in rows for idea, word in row.names[0].items() if idea in self.query.subject}
            names = (shared,)
        if (concept := series.item.concept) and series.item.owners:
            around = around | ideas_in(concepts()[concept].name)
        name = max(names, key=self._overlap) if names[1:] else names[0]
        by_words = self._by_ideas(name, around) | self._by_head(series.item, name) | self._by_stems(series.item)
        return by_words | self._by_guess(series.item, names, around)

    def of_query(self) -> Features:
        index, lexicon, telling = self.index, self.lexicon, self.telling
        foreign = [idea for idea in telling if not index.has(idea)]
        return {
            "telling_ideas": len(telling),
            "listed_ideas": sum(map(is_listed, telling)),
            "foreign_listed": sum(map(is_listed, foreign)),
            "foreign_unheard": sum(not lexicon.knows(f"~{idea}") for idea in foreign),
            "foreign_share": len(foreign) / (len(telling) or 1),
            "heard_share": sum(lexicon.knows(f"~{idea}") for idea in telling) / (len(telling) or 1),
            "best_concept_guess": max((p for one, p in self.guess.items() if one[0] == "=" and one[1:]), default=0),
            "concepts_named": len(self.query.concepts),
        }

    def _overlap(self, name: Name) -> float:
        return _share(self.subject, name) * self._said(name, self.query.own)

    def _said(self, ideas: Iterable[str], said: Set[str]) -> float:
        """Return the share of some ideas' weight that a query has. "Total" may be left unsaid."""
        weights = {idea: self.index.weight(idea) for idea in ideas if idea != "total"}
        return _share(weights, said) if weights else 0

    def _by_ideas(self, name: Name, around: frozenset[str]) -> Features:
        query, index = self.query, self.index
        has = around.union(name)
        missing, unsaid = self.telling - has, name.keys() - query.sentence - index.untelling
        in_label, covered, said = _share(self.subject, name), _share(self.subject, has), self._said(name, query.own)
        shared = [idea for idea in name if idea in query.subject]
        return {
            "overlap": (in_label + covered) * (1 + said),
            "covered": covered,
            "covered_by_label": in_label,
            "rest_covered": _share(self.rest, has) if self.rest else NONE,
            "rest_covered_by_label": _share(self.rest, name) if self.rest else NONE,
            "background_covered": _share(self.earlier, has) if self.earlier else NONE,
            "label_in_subject": self._said(name, query.subject.keys()),
            "label_in_clause": said,
            "label_in_sentence": self._said(name, query.sentence),
            "label_in_background": self._said(name, query.background),
            "shared_ideas": len(self.telling & has),
            "shared_weight": sum(weight for idea, weight in self.subject.items() if idea in has),
            "same_spelling": sum(name[idea] in self.spellings for idea in shared) / len(shared) if shared else NONE,
            "missing_listed": sum(map(is_listed, missing)),
            "missing_in_labels": len(missing & index.label_ideas),
            "missing_unheard": sum(not self.lexicon.knows(f"~{idea}") for idea in missing),
            "missing_names": sum(not is_listed(idea) and not self.lexicon.knows(f"~{idea}") for idea in missing),
            "missing_capitals": len(query.subject.keys() & query.names - has - index.company_ideas),
            "missing_qualifiers": len(missing & QUALIFIERS),
            "missing_places": len(missing & places()),
            "missing_weak": len(query.subject.keys() - has - missing),
            "missing_per": ("per" in query.subject) - ("per" in name),
            "unsaid_listed": sum(map(is_listed, unsaid)),
            "unsaid_unlisted": len(unsaid) - sum(map(is_listed, unsaid)),
            "unsaid_qualifiers": len(unsaid & QUALIFIERS),
            "unsaid_places": len(unsaid & places()),
            "unsaid_other": "other" in name and "other" not in query.sentence,
            "unsaid_opening": "opening" in name and "opening" not in query.sentence,
            "label_length": len(name),
        }

    def _by_head(self, item: Item, name: Name) -> Features:
        own = _head_of(item.facts[0].label) if not item.mentions else set()
        return {
            "head_covered": _share(self.head, name) if self.head else NONE,
            "head_covered_by_head": _share(self.head, own) if self.head and own else NONE,
            "label_in_head": self._said(own, self.head.keys()) if self.head and own else NONE,
        }

    def _by_stems(self, item: Item) -> Features:
        """The words as they are written, with those that ideas leave out."""
        fact, query = item.facts[0], self.query
        label, heading = _stems_in(item.title), _stems_in(" ".join(fact.section[-1:]))
        above = set(_stems_in(fact.sentence or " ".join(fact.section[-3:])))
        asked, pairs = set(self.stems), list(pairwise(label))
        nearest = ideas_in(" ".join(fact.section[-1:])) - self.index.untelling
        over = frozenset().union(*map(ideas_in, fact.section[-2:])) if not item.mentions else frozenset()
        return {
            "stems_covered": len(asked.intersection(label)) / (len(asked) or 1),
            "stems_covered_around": len(asked & above.difference(label)) / (len(asked) or 1),
            "stems_said": len(asked.intersection(label)) / len(set(label)) if label else NONE,
            "pairs_said": len(self.pairs.intersection(pairs)) / len(pairs) if pairs else NONE,
            "pairs": len(self.pairs.intersection(pairs)),
            "first_stem_said": label[0] in asked if label else NONE,
            "heading_stems_said": len(asked.intersection(heading)) / len(set(heading)) if heading else NONE,
            "heading_said": self._said(nearest, query.sentence) if nearest else NONE,
            "heading_narrows": len((over & NARROWING) - query.background) if not item.is_primary else 0,
            "heading_places": len((over & places()) - query.background),
            "column_said": self._said(name_of(item.column), query.sentence) if name_of(item.column) else NONE,
            "negation_unsaid": "non" in label and "non" not in asked,
        }

    def _by_guess(self, item: Item, names: Sequence[Name], around: frozenset[str]) -> Features:
        guess, said, name = self.guess, self.query.sentence, names[0]
        *_, concept, statement, kind = traits_of(item)
        twin = item.concept and concepts()[item.concept].twin
        likely = {idea: max(guess.get(idea, 0), idea in said) for idea in name if idea != "total"}
        weight = sum(map(self.index.weight, likely)) or 1
        label = sum(self.index.weight(idea) * p for idea, p in likely.items()) / weight
        has = around.union(*names)
        covered = _share(self.guessed, name)
        return {
            "guessed_concept": guess.get(concept, 0) if item.concept else NONE,
            "guessed_twin": guess.get(f"={twin}", 0),
            "guessed_no_concept": guess.get("=", 0),
            "guessed_statement": guess.get(statement, 0),
            "guessed_period_kind": guess.get(kind, 0) if kind != "is:" else NONE,
            "guessed_label": label,
            "guessed_least": min(likely.values(), default=NONE),
            "guessed_covered": covered,
            "guessed_covered_around": _share(self.guessed, has),
            "guessed_overlap": covered * label,
            "guessed_missing": max((guess[idea] for idea in self.guessed.keys() - has - WEAK), default=0),
            "said_and_guessed_missing": sum(guess.get(idea, 0) for idea in self.telling - has),
            "concept_named": item.concept in self.query.concepts if item.concept else NONE,
            "twin_named": twin in self.query.concepts,
        }

    @cached_property
    def owners_named(self) -> list[list[frozenset[str]]]:
        """The parts and countries that it names in full: in its clause, in its sentence, and in all its context."""
        query, owners = self.query, self.index.owners
        return [
            [ideas for idea in said for ideas in owners.get(idea, ()) if ideas <= said]
            for said in (query.own, query.sentence, query.background)
        ]

    def owner_said(self, item: Item, said: frozenset[str]) -> float:
        """Return how fully the least named of an item's parts is named."""
        return min((self._name_said(name, item, said) for name in item.owners), default=NONE)

    def _name_said(self, name: str, item: Item, said: frozenset[str]) -> float:
        if (initials := ideas_in(initials_of(name))) and initials <= said:
            return 1
        return self._said(place_ideas(name) if item.group == STATISTICS else ideas_in(name), said)


def _share(weights: Mapping[str, float], found: Name | Set[str]) -> float:
    return sum([weight for idea, weight in weights.items() if idea in found]) / (sum(weights.values()) or 1)


def _stems(said: Iterable[str]) -> list[str]:
    return [word.removesuffix("s")[:_STEM] for word in said if word.isalpha() and word not in FILLER]


@lru_cache(maxsize=16384)
def _stems_in(text: str) -> list[str]:
    return _stems(words(text))


def _head(said: Iterable[str]) -> set[str]:
    """Return the ideas before the first preposition, as "interest on loans" is interest and no loan."""
    return {term.idea for term in terms_of(tuple(takewhile(lambda word: word not in _AFTER_HEAD, said)))} - WEAK


@lru_cache(maxsize=16384)
def _head_of(label: str) -> set[str]:
    return _head(words(re.split(r"[(:]", label)[0]))
