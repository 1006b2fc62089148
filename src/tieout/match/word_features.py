"""The ranker's features that set a query's words against the labels and headings of items."""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import pairwise

from tieout.facts.terms import QUALIFIERS, WEAK, is_listed, places
from tieout.match.index import Index
from tieout.match.items import Item
from tieout.match.lexicon import Lexicon
from tieout.match.query import Query
from tieout.match.series import TimeSeries, Total
from tieout.match.trees import Features
from tieout.match.wordings import Label, Weighted, Wording, head_in, stems_of

NONE = -1.0  # for a feature that does not apply


class WordFeatures:
    """How a query's words meet the labels and headings of items: by ideas, by stems, and by the lexicon's guesses."""

    def __init__(self, query: Query, index: Index, lexicon: Lexicon) -> None:
        def weighted(ideas: Iterable[str]) -> Weighted:
            return Weighted({idea: index.weight(idea) for idea in ideas})

        self.query, self.index, self.lexicon, self.guess = query, index, lexicon, lexicon.guess(query)
        self.asked, self.telling = frozenset(query.subject), query.subject.keys() - index.untelling
        # A word that no source has counts if it is one that a label might have.
        self.subject = weighted(idea for idea in query.subject if index.has(idea) or is_listed(idea))
        self.rest = weighted(filter(index.has, query.sentence - query.subject.keys()))
        self.earlier = weighted(filter(index.has, query.background - query.sentence))
        self.head = weighted(idea for run in query.phrase.subject[:1] for idea in head_in(run) & self.telling)
        guessed = {idea: p for idea, p in self.guess.items() if idea[0].isalnum() and ":" not in idea}
        self.guessed = Weighted({idea: p * index.weight(idea) for idea, p in guessed.items()})
        self.likeliest = sorted(guessed.keys() - WEAK, key=lambda idea: -guessed[idea])
        stems = stems_of(query.wording)
        self.stems, self.pairs = frozenset(stems), frozenset(pairwise(stems))
        self.spellings = frozenset(query.subject.values())
        self._missing: dict[frozenset[str], Features] = {}  # few items differ in which of its words they lack

    def of(self, series: TimeSeries) -> Features:
        wording = Wording.of(series.item, self.index)
        labels, has = wording.labels, wording.has
        if series.formula:  # a sum goes by what the query and its rows have in common
            rows = series.terms[: 1 if isinstance(series, Total) else None] or [series.item]
            shared = {idea: word for row in rows for idea, word in row.names[0].items() if idea in self.asked}
            labels = [Label(shared, rows[0].around | wording.of_concept, self.index)]
            has = labels[0].has
        label = max(labels, key=self._overlap) if labels[1:] else labels[0]
        features = self._by_ideas(label)
        features |= self._by_head(wording, label)
        features |= self._by_stems(wording)
        features |= self._by_guess(series.item, wording, labels[0], has)
        return features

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

    def _overlap(self, label: Label) -> float:
        return self.subject.share_in(label.name) * label.weighted.share_in(self.query.own)

    def _by_ideas(self, label: Label) -> Features:
        query, name, has, weighted, rest = self.query, label.name, label.has, label.weighted, self.rest
        in_label, covered, said = self.subject.share_in(name), self.subject.share_in(has), weighted.share_in(query.own)
        spelt = [name[idea] in self.spellings for idea in name if idea in self.asked]
        if (missing := self.asked - has) not in self._missing:
            self._missing[missing] = self._by_missing(missing)
        return {
            "overlap": (in_label + covered) * (1 + said),
            "covered": covered,
            "covered_by_label": in_label,
            "rest_covered": rest.share_in(has) if rest.weights else NONE,
            "rest_covered_by_label": rest.share_in(name) if rest.weights else NONE,
            "background_covered": self.earlier.share_in(has) if self.earlier.weights else NONE,
            "label_in_subject": weighted.share_in(self.asked),
            "label_in_clause": said,
            "label_in_sentence": weighted.share_in(query.sentence),
            "label_in_background": weighted.share_in(query.background),
            "shared_ideas": len(self.telling & has),
            "shared_weight": covered * self.subject.total,
            "same_spelling": sum(spelt) / len(spelt) if spelt else NONE,
            **self._missing[missing],
            "missing_per": ("per" in self.asked) - ("per" in name),
            **_by_unsaid(label.telling - query.sentence),
            "unsaid_other": "other" in name and "other" not in query.sentence,
            "unsaid_opening": "opening" in name and "opening" not in query.sentence,
            "label_length": len(name),
        }

    def _by_missing(self, lacking: frozenset[str]) -> Features:
        missing, index = lacking & self.telling, self.index
        unheard = [idea for idea in missing if not self.lexicon.knows(f"~{idea}")]
        return {
            "missing_listed": sum(map(is_listed, missing)),
            "missing_in_labels": len(missing & index.label_ideas),
            "missing_unheard": len(unheard),
            "missing_names": sum(not is_listed(idea) for idea in unheard),
            "missing_capitals": len(lacking & self.query.names - index.company_ideas),
            "missing_qualifiers": len(missing & QUALIFIERS),
            "missing_places": len(missing & places()),
            "missing_weak": len(lacking - missing),
        }

    def _by_head(self, wording: Wording, label: Label) -> Features:
        head, both = self.head, self.head.weights and wording.head
        return {
            "head_covered": head.share_in(label.name) if head.weights else NONE,
            "head_covered_by_head": head.share_in(wording.head) if both else NONE,
            "label_in_head": wording.weighted_head.share_in(head.weights) if both else NONE,
        }

    def _by_stems(self, wording: Wording) -> Features:
        """The words as they are written, with those that ideas leave out."""
        query, asked, label, heading = self.query, self.stems, wording.stems, wording.heading_stems
        shared, pairs = len(asked & label), len(self.pairs.intersection(wording.pairs))
        return {
            "stems_covered": shared / (len(asked) or 1),
            "stems_covered_around": len(asked & wording.stems_around) / (len(asked) or 1),
            "stems_said": shared / len(label) if label else NONE,
            "pairs_said": pairs / len(wording.pairs) if wording.pairs else NONE,
            "pairs": pairs,
            "first_stem_said": wording.first_stem in asked if label else NONE,
            "heading_stems_said": len(asked & heading) / len(heading) if heading else NONE,
            "heading_said": wording.heading.share_in(query.sentence) if wording.heading else NONE,
            "heading_narrows": len(wording.narrowing - query.background),
            "heading_places": len(wording.places - query.background),
            "column_said": wording.column.share_in(query.sentence) if wording.column else NONE,
            "negation_unsaid": "non" in label and "non" not in asked,
        }

    def _by_guess(self, item: Item, wording: Wording, label: Label, has: frozenset[str]) -> Features:
        guess, said = self.guess, self.query.sentence
        held, likely = 0.0, []
        for idea, weight in label.weighted.weights.items():
            likely.append(1 if idea in said else guess.get(idea, 0))
            held += weight * likely[-1]
        guessed, covered = held / label.weighted.total, self.guessed.share_in(label.name)
        return {
            "guessed_concept": guess.get(wording.concept, 0) if item.concept else NONE,
            "guessed_twin": guess.get(f"={wording.twin}", 0),
            "guessed_no_concept": guess.get("=", 0),
            "guessed_statement": guess.get(wording.statement, 0),
            "guessed_period_kind": guess.get(wording.kind, 0) if wording.kind != "is:" else NONE,
            "guessed_label": guessed,
            "guessed_least": min(likely) if likely else NONE,
            "guessed_covered": covered,
            "guessed_covered_around": self.guessed.share_in(has),
            "guessed_overlap": covered * guessed,
            "guessed_missing": next((guess[idea] for idea in self.likeliest if idea not in has), 0),
            "said_and_guessed_missing": sum([guess.get(idea, 0) for idea in self.telling - has]),
            "concept_named": item.concept in self.query.concepts if item.concept else NONE,
            "twin_named": wording.twin in self.query.concepts,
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
        if not item.owners:
            return NONE
        owners = Wording.of(item, self.index).owners
        return min(1 if initials and initials <= said else name.share_in(said) for initials, name in owners)


@lru_cache(maxsize=8192)
def _by_unsaid(unsaid: frozenset[str]) -> Features:
    listed = sum(map(is_listed, unsaid))
    return {
        "unsaid_listed": listed,
        "unsaid_unlisted": len(unsaid) - listed,
        "unsaid_qualifiers": len(unsaid & QUALIFIERS),
        "unsaid_places": len(unsaid & places()),
    }
