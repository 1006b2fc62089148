"""The ranker's features that set a query's words against the labels and headings of items."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import filterfalse, pairwise

import numpy as np

from tieout.facts.terms import QUALIFIERS, WEAK, is_listed, places
from tieout.match.columns import Columns, by
from tieout.match.index import Index
from tieout.match.lexicon import Lexicon
from tieout.match.query import Query
from tieout.match.series import TimeSeries, Total
from tieout.match.trees import Features
from tieout.match.wordings import Headings, Label, Owners, Title, Weighted, Wording, head_in, stems_of
from tieout.taxonomy import concepts

NONE = -1.0  # for a feature that does not apply


class WordFeatures:
    """How a query's words meet the labels and headings of items: by ideas, by stems, and by the lexicon's guesses."""

    def __init__(self, query: Query, index: Index, lexicon: Lexicon) -> None:
        def weighted(ideas: Iterable[str]) -> Weighted:
            return Weighted({idea: index.weight(idea) for idea in ideas})

        self.query, self.index, self.guess = query, index, lexicon.guess(query)
        self.asked, self.telling = frozenset(query.subject), query.subject.keys() - index.untelling
        self.unheard = {idea for idea in self.telling if not lexicon.knows(f"~{idea}")}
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

    def columns(self, series: Sequence[TimeSeries], wordings: Sequence[Wording]) -> Columns:
        first, closest, in_all, in_closest = zip(*map(self._named, series, wordings), strict=True)
        asked, stems = self.asked, self.stems
        context, guessed = (
            frozenset((*self.rest.weights, *self.earlier.weights)),
            self.telling.union(self.guessed.weights),
        )
        found = {
            **by(self._by_label, closest),
            **by(self._by_subject, [asked & has for has in in_closest]),
            **by(self._by_context, [context & has for has in in_closest]),
            **by(self._by_title, [one.title for one in wordings]),
            **by(self._by_headings, [one.headings for one in wordings]),
            **by(self._by_guessed_label, first),
            **by(self._by_guessed_ideas, [has & guessed for has in in_all]),
            **by(self._by_guessed_traits, [one.traits for one in wordings]),
            **by(self._by_owners, [one.owners for one in wordings]),
            "stems_covered_around": np.array([len(stems & one.stems_around) for one in wordings]) / (len(stems) or 1),
        }
        found["overlap"] = (found["covered_by_label"] + found["covered"]) * (1 + found["label_in_clause"])
        named = frozenset[str]().union(*self.owners_named[-1])
        return found | by(self._by_owners_named, [named & one.item.ideas for one in series])

    def of_query(self) -> Features:
        index, telling = self.index, self.telling
        foreign = [idea for idea in telling if not index.has(idea)]
        return {
            "telling_ideas": len(telling),
            "listed_ideas": sum(map(is_listed, telling)),
            "foreign_listed": sum(map(is_listed, foreign)),
            "foreign_unheard": len(self.unheard.intersection(foreign)),
            "foreign_share": len(foreign) / (len(telling) or 1),
            "heard_share": len(telling - self.unheard) / (len(telling) or 1),
            "best_concept_guess": max((p for one, p in self.guess.items() if one[0] == "=" and one[1:]), default=0),
            "concepts_named": len(self.query.concepts),
        }

    def _named(self, series: TimeSeries, wording: Wording) -> tuple[Label, Label, frozenset[str], frozenset[str]]:
        """Return its first label and the closest, all its ideas, and those of the closest label and the headings."""
        labels = wording.labels
        if series.formula:  # a sum goes by what the query and its rows have in common
            rows = series.terms[: 1 if isinstance(series, Total) else None] or [series.item]
            shared = [term for row in rows for term in row.names[0].items() if term[0] in self.asked]
            label = Label(self.index, *shared)
            has = rows[0].around.union(wording.of_concept, label.name)
            return label, label, has, has
        if len(labels) == 1:
            return labels[0], labels[0], wording.has, wording.has
        label = max(labels, key=self._overlap)
        return labels[0], label, wording.has, series.item.around.union(wording.of_concept, label.name)

    def _overlap(self, label: Label) -> float:
        return self.subject.share_in(label.name) * label.weighted.share_in(self.query.own)

    def _by_label(self, label: Label) -> Features:
        query, name, weighted = self.query, label.name, label.weighted
        spelt = [name[idea] in self.spellings for idea in self.asked.intersection(name)]
        return {
            "covered_by_label": self.subject.share_in(name),
            "rest_covered_by_label": self.rest.share_in(name) if self.rest.weights else NONE,
            "head_covered": self.head.share_in(name) if self.head.weights else NONE,
            "label_in_subject": weighted.share_in(self.asked),
            "label_in_clause": weighted.share_in(query.own),
            "label_in_sentence": weighted.share_in(query.sentence),
            "label_in_background": weighted.share_in(query.background),
            "same_spelling": sum(spelt) / len(spelt) if spelt else NONE,
            "missing_per": ("per" in self.asked) - ("per" in name),
            "unsaid_other": "other" in name and "other" not in query.sentence,
            "unsaid_opening": "opening" in name and "opening" not in query.sentence,
            "label_length": len(name),
            **_by_unsaid(label.telling - query.sentence),
        }

    def _by_subject(self, has: frozenset[str]) -> Features:
        lacking, covered, index = self.asked - has, self.subject.share_in(has), self.index
        missing = lacking & self.telling
        unheard = missing & self.unheard
        return {
            "covered": covered,
            "shared_ideas": len(self.telling & has),
            "shared_weight": covered * self.subject.total,
            "missing_listed": sum(map(is_listed, missing)),
            "missing_in_labels": len(missing & index.label_ideas),
            "missing_unheard": len(unheard),
            "missing_names": len(unheard) - sum(map(is_listed, unheard)),
            "missing_capitals": len(lacking & self.query.names - index.company_ideas),
            "missing_qualifiers": len(missing & QUALIFIERS),
            "missing_places": len(missing & places()),
            "missing_weak": len(lacking - missing),
        }

    def _by_context(self, has: frozenset[str]) -> Features:
        return {
            "rest_covered": self.rest.share_in(has) if self.rest.weights else NONE,
            "background_covered": self.earlier.share_in(has) if self.earlier.weights else NONE,
        }

    def _by_title(self, title: Title) -> Features:
        """Stems have the words as they are written, with those that ideas leave out."""
        asked, label, both = self.stems, title.stems, self.head.weights and title.head
        shared, pairs = len(asked & label), len(self.pairs.intersection(title.pairs))
        return {
            "head_covered_by_head": self.head.share_in(title.head) if both else NONE,
            "label_in_head": title.weighted_head.share_in(self.head.weights) if both else NONE,
            "stems_covered": shared / (len(asked) or 1),
            "stems_said": shared / len(label) if label else NONE,
            "pairs_said": pairs / len(title.pairs) if title.pairs else NONE,
            "pairs": pairs,
            "first_stem_said": title.first_stem in asked if label else NONE,
            "negation_unsaid": "non" in label and "non" not in asked,
        }

    def _by_headings(self, over: Headings) -> Features:
        query = self.query
        return {
            "heading_stems_said": len(self.stems & over.stems) / len(over.stems) if over.stems else NONE,
            "heading_said": over.heading.share_in(query.sentence) if over.heading else NONE,
            "heading_narrows": len(over.narrowing - query.background),
            "heading_places": len(over.places - query.background),
            "column_said": over.column.share_in(query.sentence) if over.column else NONE,
        }

    def _by_guessed_label(self, label: Label) -> Features:
        guess, said = self.guess, self.query.sentence
        held, likely = 0.0, []
        for idea, weight in label.weighted.weights.items():
            likely.append(1 if idea in said else guess.get(idea, 0))
            held += weight * likely[-1]
        guessed, covered = held / label.weighted.total, self.guessed.share_in(label.name)
        return {
            "guessed_label": guessed,
            "guessed_least": min(likely) if likely else NONE,
            "guessed_covered": covered,
            "guessed_overlap": covered * guessed,
        }

    def _by_guessed_ideas(self, has: frozenset[str]) -> Features:
        guess = self.guess
        return {
            "guessed_covered_around": self.guessed.share_in(has),
            "guessed_missing": guess.get(next(filterfalse(has.__contains__, self.likeliest), ""), 0),
            "said_and_guessed_missing": sum([guess.get(idea, 0) for idea in self.telling - has]),
        }

    def _by_guessed_traits(self, traits: tuple[str, ...]) -> Features:
        (named, statement, kind), guess = traits, self.guess
        twin = concepts()[concept].twin if (concept := named.removeprefix("=")) else None
        return {
            "guessed_concept": guess.get(named, 0) if concept else NONE,
            "guessed_twin": guess.get(f"={twin}", 0),
            "guessed_no_concept": guess.get("=", 0),
            "guessed_statement": guess.get(statement, 0),
            "guessed_period_kind": guess.get(kind, 0) if kind != "is:" else NONE,
            "concept_named": concept in self.query.concepts if concept else NONE,
            "twin_named": twin in self.query.concepts,
        }

    def _by_owners(self, owners: Owners) -> Features:
        query = self.query
        return {
            "owners": len(owners.names),
            "owner_in_clause": owners.share_in(query.own) if owners.names else NONE,
            "owner_in_sentence": owners.share_in(query.sentence) if owners.names else NONE,
            "owner_in_background": owners.share_in(query.background) if owners.names else NONE,
            "owner_is_plain_words": owners.are_plain_words,
        }

    def _by_owners_named(self, has: frozenset[str]) -> Features:
        lacking = [[ideas for ideas in named if not ideas <= has] for named in self.owners_named]
        return {
            "lacks_owner_of_clause": sum(map(_is_name, lacking[0])),
            "lacks_plain_owner": len(lacking[0]),
            "lacks_owner_of_sentence": len(lacking[1]),
            "lacks_owner_of_background": len(lacking[2]),
        }

    @cached_property
    def owners_named(self) -> list[list[frozenset[str]]]:
        """The parts and countries that it names in full: in its clause, in its sentence, and in all its context."""
        query, owners = self.query, self.index.owners
        return [
            [ideas for idea in said for ideas in owners.get(idea, ()) if ideas <= said]
            for said in (query.own, query.sentence, query.background)
        ]


def _is_name(ideas: frozenset[str]) -> bool:
    return not all(map(is_listed, ideas - places())) or ideas <= places()


@lru_cache(maxsize=8192)
def _by_unsaid(unsaid: frozenset[str]) -> Features:
    listed = sum(map(is_listed, unsaid))
    return {
        "unsaid_listed": listed,
        "unsaid_unlisted": len(unsaid) - listed,
        "unsaid_qualifiers": len(unsaid & QUALIFIERS),
        "unsaid_places": len(unsaid & places()),
    }
