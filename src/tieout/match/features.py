"""What the ranker knows about a query and each candidate, as named numbers. It never knows a claimed value."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

from tieout.core.amounts import PERCENT
from tieout.core.periods import INSTANT
from tieout.core.text import words
from tieout.core.units import CURRENCIES
from tieout.facts.grammar import FILLER
from tieout.facts.terms import NARROWING, QUALIFIERS, WEAK, is_listed, places
from tieout.facts.vocabulary import STATEMENT_NAMES
from tieout.match.filters import place_ideas
from tieout.match.index import Index
from tieout.match.items import STATISTICS, Item, Name, ideas_in, initials_of, name_of, side_of
from tieout.match.lexicon import Lexicon, traits_of
from tieout.match.quantities import Quantity
from tieout.match.query import COUNT, MONEY, Query
from tieout.match.series import TimeSeries, Total
from tieout.match.trees import Features, Table
from tieout.taxonomy import concepts

NONE = -1.0  # for a feature that does not apply
_UNITS = ("", MONEY, PERCENT, COUNT, "per unit", "shares", "m2", "times")
_STATEMENTS = ("income_statement", "balance_sheet", "cash_flow", "comprehensive_income", "equity_changes")
_COMPARED = ("overlap", "covered", "stems_covered", "guessed_concept", "guessed_covered", "guessed_overlap")
_STEM = 5  # letters


class Candidate(NamedTuple):
    series: TimeSeries
    figures: Sequence[Quantity]  # for the query's period; none if it has only others


def features_of(query: Query, candidates: Sequence[Candidate], index: Index, lexicon: Lexicon) -> Table:
    words_seen = WordFeatures(query, index, lexicon)
    rows = [
        words_seen.of(one.series)
        | _aspect_features(query, one.series.item, words_seen)
        | _period_features(query, one, index)
        | _kind_features(query, one)
        | _anchor_features(query, one.series.item)
        for one in candidates
    ]
    _add_duplicates(rows, candidates)
    _add_rivals(rows, candidates)
    return Table.of(rows, words_seen.of_query() | _query_features(query, index))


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
        self.spellings = frozenset(query.subject.values())

    def of(self, series: TimeSeries) -> Features:
        rows = series.rows[:1] if isinstance(series, Total) else [one.item for one in series.operands] or [series.item]
        names, around = rows[0].names, rows[0].around
        if series.formula:  # a sum goes by what the query and its rows have in common
            shared = {idea: word for row in rows for idea, word in row.names[0].items() if idea in self.query.subject}
            names = (shared,)
        if (concept := series.item.concept) and series.item.owners:
            around = around | ideas_in(concepts()[concept].name)
        name = max(names, key=self._overlap) if names[1:] else names[0]
        return self._by_ideas(name, around) | self._by_stems(series.item) | self._by_guess(series.item, names, around)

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
            "missing_capitals": len(missing & query.names - index.company_ideas),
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


def _aspect_features(query: Query, item: Item, seen: WordFeatures) -> Features:
    _, basis, scenario = item.facts[0].dimensions
    lacking = [[ideas for ideas in named if not ideas <= item.ideas] for named in seen.owners_named]
    sides = {side_of(query.subject.keys()), item.side or side_of(item.names[0].keys())}
    named = {hit[0] for at in range(len(query.wording)) if (hit := STATEMENT_NAMES.at(query.wording, at))}
    return {
        "owners": len(item.owners),
        "owner_in_clause": seen.owner_said(item, query.own),
        "owner_in_sentence": seen.owner_said(item, query.sentence),
        "owner_in_background": seen.owner_said(item, query.background),
        "owner_is_plain_words": all(is_listed(idea) for name in item.owners for idea in ideas_in(name) - places()),
        "lacks_owner_of_clause": sum(
            not all(map(is_listed, ideas - places())) or ideas <= places() for ideas in lacking[0]
        ),
        "lacks_plain_owner": len(lacking[0]),
        "lacks_owner_of_sentence": len(lacking[1]),
        "lacks_owner_of_background": len(lacking[2]),
        "basis_differs": bool(basis) - bool(query.basis) if basis != "restated" else 0,
        "scenario_differs": bool(scenario) - bool(query.scenario),
        "side_differs": sides == {"revenue", "cost"},
        "statement_named": item.statement in named if named else NONE,
    }


def _period_features(query: Query, candidate: Candidate, index: Index) -> Features:
    (series, figures), wanted, base = candidate, query.phrase.period, query.phrase.base
    item, figure = series.item, figures[0] if figures else None
    own = (figure.period if figure else None) or item.facts[0].period
    return {
        "has_figure": bool(figures),
        "figures": len(figures),
        "period_fit": figure.fit if figure else NONE,
        "is_elsewhere": bool(figure and not series.formula and all(fact is not figure.fact for fact in item.facts)),
        "has_base": bool(series.at(base)) if base else NONE,
        "periods": min(len(series.periods), 6),
        "is_dated": bool(own) + (bool(own) and item.facts[0].is_dated),
        "is_balance": own.months == INSTANT if own and own.months is not None else NONE,
        "length_is_unasked": bool(own and own.interim and wanted and not wanted.months),
        "years_old": min(3, max(-1, index.latest_year - own.year)) if own and not wanted else 0,
        "is_due": bool(item.facts[0].due),
        "is_superseded": item.source in index.superseded,
    }


def _kind_features(query: Query, candidate: Candidate) -> Features:
    series, figures = candidate
    item, fact = series.item, series.item.facts[0]
    amount = figures[0].amount if figures else fact.amount
    unit = MONEY if series.unit in CURRENCIES else "per unit" if "/" in series.unit else series.unit
    is_level = query.phrase.operations[0] == "level"
    return {
        "unit": _UNITS.index(unit) if unit in _UNITS else len(_UNITS),
        "unit_agrees": unit == query.expected_unit if unit and query.expected_unit and is_level else NONE,
        "is_percent": unit == PERCENT,
        "is_scaled": amount.scale > 1,
        "is_zero": not amount.value,
        "sign_agrees": amount.value * query.phrase.sign > 0 if query.phrase.sign else NONE,
        "is_signed": series.signed,
        "is_sentence": bool(item.mentions),
        "is_statistic": item.group == STATISTICS,
        "is_primary": item.is_primary,
        "statement": _STATEMENTS.index(item.statement) if item.statement in _STATEMENTS else NONE,
        "is_total": fact.is_total,
        "is_subtotal": bool(item.terms),
        "is_change": item.is_change,
        "label_is_change": item.label_is_change,
        "is_movement": item.is_movement,
        "summed_rows": min(len(series.rows if isinstance(series, Total) else series.operands), 13),
        "is_column_sum": isinstance(series, Total),
    }


def _anchor_features(query: Query, item: Item) -> Features:
    own, others = [one.item for one in query.anchors], [one.item for one in query.beside]
    return {
        "is_anchor": item in own if own else NONE,
        "has_anchors_concept": any(one.concept == item.concept is not None for one in own) if own else NONE,
        "is_beside": item in others if others else NONE,
        "in_row_beside": any(one.group is item.group and one.line == item.line for one in others) if others else NONE,
        "in_table_beside": any(one.group is item.group for one in others) if others else NONE,
        "has_owner_beside": any(one.owners == item.owners for one in others) if others else NONE,
    }


def _query_features(query: Query, index: Index) -> Features:
    phrase, unit = query.phrase, query.expected_unit
    period = phrase.period
    return {
        "is_question": query.is_question,
        "expected_unit": _UNITS.index(unit) if unit in _UNITS else len(_UNITS),
        "wants_level": phrase.operations[0] == "level",
        "wants_change": phrase.operations[0] in ("change", "cagr"),
        "wants_share": "share" in phrase.operations,
        "says_total": "total" in query.subject or "sum" in phrase.operations,
        "says_whole": query.is_whole,
        "lists": phrase.lists,
        "names_length": bool(period.months) if period else NONE,
        "sources_size": round(math.log10(len(index.items))),
    }


def _add_duplicates(rows: Sequence[Features], candidates: Sequence[Candidate]) -> None:
    """A figure that a report prints again and again, or in its statements, is more often the one that is meant."""
    values = [abs(one.figures[0].amount.value) if one.figures else 0 for one in candidates]
    counts = Counter(values)
    stated = {value for value, one in zip(values, candidates, strict=True) if one.series.item.is_primary}
    largest: dict[object, float] = defaultdict(float)
    for value, one in zip(values, candidates, strict=True):
        largest[_likeness(one)] = max(largest[_likeness(one)], float(value))
    for row, value, one in zip(rows, values, candidates, strict=True):
        row["printed_again"] = counts[value] - 1 if value else 0
        row["is_stated"] = bool(value) and value in stated
        row["size_among_namesakes"] = float(value) / largest[_likeness(one)] if value else NONE


def _likeness(candidate: Candidate) -> object:
    return frozenset(candidate.series.item.names[0].keys() - {"total"}), candidate.series.unit


def _add_rivals(rows: Sequence[Features], candidates: Sequence[Candidate]) -> None:
    """How far each is behind the best of all, and behind the best of its own table."""
    tables = [id(one.series.item.group) for one in candidates]
    for name in _COMPARED:
        best: dict[int, float] = defaultdict(float)
        for table, row in zip(tables, rows, strict=True):
            best[table] = max(best[table], row[name])
        first = max(best.values())
        for table, row in zip(tables, rows, strict=True):
            row[f"{name}_behind"], row[f"{name}_behind_in_table"] = row[name] - first, row[name] - best[table]
    dated = max((row["overlap"] for row in rows if row["has_figure"]), default=0)
    for row in rows:
        row["overlap_behind_dated"] = row["overlap"] - dated
