"""Named formulas, such as margins and free cash flow, over the rows that the matcher finds for their lines."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from math import prod
from typing import Protocol

from tieout.core.amounts import PERCENT
from tieout.core.text import words
from tieout.facts.prose.phrase import Phrase, Words
from tieout.facts.terms import WEAK, is_listed, places, terms_of
from tieout.match.index import Index
from tieout.match.lexicon import Lexicon
from tieout.match.metrics import Line, Metric
from tieout.match.query import Query
from tieout.match.series import TimeSeries

_LEAST = 0.2  # the probability from which a formula is worked out, and from which a row is one of its lines
_IDLE = WEAK - {"rate", "per", "share", "m2", "flow"}


class Matched(Protocol):
    @property
    def series(self) -> Sequence[TimeSeries]: ...


Matcher = Callable[[Query, Index], Matched]


def formulas_named(query: Query, index: Index, lexicon: Lexicon) -> list[tuple[Metric, float]]:
    """Return the formulas that a query may name, each with its probability. The usual one of a name comes first."""
    guess, subject = lexicon.guess(query), frozenset(query.subject)
    said = [ideas for metric in query.metrics for ideas in metric.ideas.values() if ideas <= subject]
    fullest = [ideas for ideas in said if not any(ideas < other for other in said)]
    named = ((metric, _probability(metric, query, fullest, guess, index)) for metric in query.metrics)
    return sorted((pair for pair in named if pair[1] >= _LEAST), key=lambda pair: -pair[1])


def may_print(series: TimeSeries, named: Sequence[tuple[Metric, float]]) -> bool:
    """Return False for a row that is only a line of a ratio which is surely named, as sales are of a margin."""
    sure = [
        metric for metric, probability in named if probability == 1 and ("/" in metric.formula or not metric.concept)
    ]
    has_name = (ideas - {"total"} <= series.ideas for metric in sure for ideas in metric.ideas.values())
    return not sure or any(metric.concept == series.item.concept is not None for metric in sure) or any(has_name)


def formulas_for(
    named: Sequence[tuple[Metric, float]], query: Query, index: Index, match: Matcher
) -> Iterator[TimeSeries]:
    """Yield those of some formulas whose lines the sources have."""
    for metric, probability in named:
        if series := worked_out(metric, query, index, match):
            yield series.with_probability(probability * series.probability)


def _probability(
    metric: Metric, query: Query, said: Sequence[frozenset[str]], guess: Mapping[str, float], index: Index
) -> float:
    """It is meant for sure if its name is all that the subject says, and else as likely as the lexicon has it."""
    names = said and [ideas for ideas in metric.ideas.values() if ideas in said]
    if not names:
        return (
            1 if metric.concept in query.concepts and len(query.concepts) == 1 else guess.get(f"={metric.concept}", 0)
        )
    others = set(query.subject).difference(*names) - _IDLE - index.untelling.difference(WEAK) - index.owners.keys()
    return 1 if not metric.concept or not any(map(is_listed, others)) else guess.get(f"={metric.concept}", 0)


def worked_out(metric: Metric, query: Query, index: Index, match: Matcher) -> TimeSeries | None:
    """Return a formula over the rows of its lines, for the company and the segment that a query is about."""
    named = frozenset().union(*metric.ideas.values())
    owner = tuple(word for run in query.phrase.subject for word in run if _names_owner(word, named, query, index))
    others = [other for other in query.metrics if other.names != metric.names]
    found: dict[Words, TimeSeries] = {}
    for line in (line for line in metric.lines if line.words not in found):
        asked = Query(
            _phrase(line, owner, query, index), (), tuple(found.values()), others, is_question=True, names=query.names
        )
        amounts = (one for one in match(asked, index).series if one.unit != PERCENT or not metric.concept)
        if not (best := next(amounts, None)) or best.probability < _LEAST:
            return None
        found[line.words] = best
    operands, lags = tuple(found[line.words] for line in metric.lines), tuple(line.lag for line in metric.lines)
    series = TimeSeries(
        operands[lags.index(0)].item, metric.names[0], metric.formula, operands, metric.in_percent, True
    )
    return replace(series, lags=lags).with_probability(prod(one.probability for one in found.values()))


def _names_owner(word: str, named: frozenset[str], query: Query, index: Index) -> bool:
    ideas = {term.idea for term in terms_of((word,))}
    if not ideas or not ideas.isdisjoint(named):
        return False
    return ideas - places() - query.names - index.names_in_headings <= index.owners.keys()


def _phrase(line: Line, owner: Words, query: Query, index: Index) -> Phrase:
    entities = query.entities(index.rival_entities)
    company = tuple(tuple(words(entity.short_name)) for entity in index.entities if entity.key in entities)
    return Phrase(
        ((*owner, *line.words),),
        background=company,
        period=query.phrase.period,
        basis=query.basis,
        scenario=query.scenario,
    )
