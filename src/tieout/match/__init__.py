"""Which facts some words mean: retrieval, hard filters on known aspects, and one learned ranker."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from operator import itemgetter

import numpy as np

from tieout.match.features import features_of
from tieout.match.filters import allowed, of_the_whole
from tieout.match.formulas import formulas_for, formulas_named, may_print
from tieout.match.index import Index
from tieout.match.items import Item
from tieout.match.lexicon import Lexicon
from tieout.match.query import Query
from tieout.match.series import Candidate, TimeSeries
from tieout.match.sums import over_records, sums_for, with_sums
from tieout.match.trees import Array, Trees, load_arrays, softmax

__all__ = ["BY_CHANCE", "Index", "Match", "Query", "TimeSeries", "match"]

_CANDIDATES, _LOOKED_AT = 40, 4000  # items
_NEGLIGIBLE, _RARE = 1e-4, 0.05  # probabilities
_BY_NAME = 3  # log-odds, for a line that is just what the words name, and against a sentence that differs from it
_REMEMBERED = 2000  # matches
BY_CHANCE = 50  # a place that is this many times less likely than another may agree with it by chance


@dataclass(frozen=True, slots=True)
class Match:
    """The probabilities of `series`, each taken at its own place, and `none` add up to 1 at most."""

    series: Sequence[TimeSeries]  # those that have a figure for the query's period, the likeliest first
    none: float  # the probability that the sources lack what it means, or lack it for that period
    nearest: Sequence[TimeSeries] = ()  # all that were ranked, whatever their periods: what the sources do have

    @property
    def best(self) -> TimeSeries | None:
        return next(iter(self.series), None)

    def or_else(self, other: "Match") -> "Match":
        """Return it with another query's series, which are meant where its own are not there."""

        def joined(own: Sequence[TimeSeries], theirs: Sequence[TimeSeries]) -> list[TimeSeries]:
            found = {one.key: one for one in own}
            for one in theirs:
                before = found.get(one.key) or one.with_probability(0)
                pooled, alone = (self.none * p for p in (one.probability, one.own_probability))
                found[one.key] = replace(
                    one, probability=before.probability + pooled, own_probability=before.own_probability + alone
                )
            return sorted(found.values(), key=lambda one: -one.probability)

        return Match(joined(self.series, other.series), self.none * other.none, joined(self.nearest, other.nearest))


@dataclass(frozen=True)
class Ranker:
    """The learned parts. A score is the log-odds of a candidate against none."""

    lexicon: Lexicon
    trees: Trees


@cache
def shipped() -> Ranker:
    saved = load_arrays("tieout.match")
    lexicon = Lexicon(*(saved[f"lexicon.{key}"] for key in Lexicon.__match_args__))
    return Ranker(lexicon, Trees(*(saved[f"trees.{key}"] for key in Trees.__match_args__)))


def match(query: Query, index: Index) -> Match:
    """Return each series that a query may mean with its probability, and the probability that it means none."""
    beside = (tuple(one.key for one in some) for some in (query.anchors, query.beside))
    own_metrics = tuple(metric for metric in query.metrics if not metric.concept)
    key = query.phrase, *beside, own_metrics, len(query.metrics), query.is_question, query.is_computed, query.names
    found: Match | None = index.memory.get(key)
    if not found:
        if len(index.memory) > _REMEMBERED:
            index.memory.clear()
        found = index.memory[key] = _match(query, index, shipped())
    return found


def _match(query: Query, index: Index, ranker: Ranker) -> Match:
    if (total := over_records(query, index)) and total.at(query.phrase.period):
        return Match([total], 0, [total])
    nearest = _ranked(query, index, ranker)
    metrics = formulas_named(query, index, ranker.lexicon)
    found = [one for one in nearest if one.figures and (not metrics or may_print(one.series, metrics))]
    none = max(0.0, 1 - sum(one.series.probability for one in found))
    for series in formulas_for(metrics, query, index, match):  # they are meant where nothing is printed
        if not (figures := series.at(query.phrase.period)):
            continue
        if query.is_computed and not any(one.series.lags for one in found):
            found, none = [], 1
        refines = any(one.figures[0].amount.agrees(figures[0].amount) for one in found[:1])
        found.append(Candidate(series.with_probability(series.probability * max(none, _RARE * refines)), figures))
        none *= 1 - series.probability
        if none < _RARE:
            break
    likely = [one for one in found if one.series.probability > _NEGLIGIBLE]
    return Match(_pooled(likely), none, [one.series for one in nearest])


def _ranked(query: Query, index: Index, ranker: Ranker) -> list[Candidate]:
    if not (candidates := candidates_for(query, index, ranker.lexicon)):
        return []
    table = features_of(query, candidates, index, ranker.lexicon)
    named, is_sentence = table.column("named"), table.column("is_sentence")
    scores = ranker.trees.scores(table) + _BY_NAME * np.maximum(named, -is_sentence)
    chances: Array = softmax(np.append(scores, 0))[:-1]
    pairs = zip(with_sums(query, candidates, chances.tolist()), candidates, strict=True)
    ranked = sorted(pairs, key=itemgetter(0), reverse=True)
    return [Candidate(one.series.with_probability(p), one.figures) for p, one in ranked]


def candidates_for(query: Query, index: Index, lexicon: Lexicon, hidden: Set[Item] = frozenset()) -> list[Candidate]:
    """Return the items that are worth ranking, and sums of them. Training hides some, to show what is left."""
    ideas = {**dict.fromkeys(query.background, 0.1), **dict.fromkeys(query.sentence, 0.4), **lexicon.guess(query)}
    ideas |= {idea: 1 + ideas[idea] / 2 for idea in query.subject} | {f"={id}": 1 for id in query.concepts}
    near = (one for series in (*query.anchors, *query.beside) for one in index.row_of(series.item))
    nearest = islice(allowed(query, islice(index.nearest(ideas), _LOOKED_AT), index), _CANDIDATES)
    items = [item for item in dict.fromkeys((*nearest, *allowed(query, near, index))) if item not in hidden]
    items = of_the_whole(query, items, index)
    series = (*map(TimeSeries.of, items), *sums_for(query, items, index))
    return [Candidate(one, one.at(query.phrase.period)) for one in series]


def _pooled(found: Sequence[Candidate]) -> list[TimeSeries]:
    """One figure in several places is one reading, which its most precise place stands for."""
    sizes = [(abs(one.figures[0].amount.value), one.figures[0].amount.slack, one.series) for one in found]
    figures = [(size - slack, size + slack, size, slack, series) for size, slack, series in sizes]
    pooled = []
    for low, high, size, slack, series in figures:
        backing = [
            other.probability
            for their_low, their_high, theirs, their_slack, other in figures
            if (low < their_high and their_low < high) or size == theirs
            if other is series or (size and their_slack >= slack and other.probability < BY_CHANCE * series.probability)
        ]
        pooled.append(series.with_probability(sum(backing), series.own_probability))
    return sorted(pooled, key=lambda one: (-round(one.probability, 6), not one.item.is_at_home, -one.own_probability))
