"""The tracks that a phrase's subject may mean: rows, sums of rows and named metrics."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from tieout.core.amounts import PERCENT
from tieout.facts.prose.phrase import Phrase
from tieout.facts.terms import WEAK, terms
from tieout.match.fit import Hit, Query
from tieout.match.index import Index
from tieout.match.items import Item
from tieout.match.metrics import SHIPPED, Metric
from tieout.match.series import UNPRINTED, TimeSeries, over_all

_LEAST_FIT, _SURE_FIT, _STATED_FIT, KNOWN_FIT = 0.2, 0.6, 0.75, 1.2
_IDLE = WEAK - {"rate", "average", "per", "share", "other", "m2", "item", "group"}  # these never make another line
_OF_WHICH = re.compile(r"of which|varav|davon", re.IGNORECASE)
_OPERANDS, _TABLES, _MOST_TERMS = 5, 6, 12  # how many of each are tried
_LESS_USUAL = 0.01  # what a formula loses in fit beside an earlier one of the same name


def tracks_for(phrase: Phrase, index: Index, metrics: Sequence[Metric] = SHIPPED) -> list[TimeSeries]:
    """The best first."""
    query = index.query(phrase)
    hits = index.search(query)
    tracks = [TimeSeries.of(hit.item, hit.fit, hit.precision, hit.matched) for hit in hits if hit.fit >= _LEAST_FIT]
    tracks += (*_sums(hits, query, phrase.lists), *_metrics(phrase, query, index, metrics))
    return sorted(tracks, key=lambda track: -track.fit)


def neighbours(phrase: Phrase, tied: Sequence[TimeSeries], index: Index) -> Iterator[TimeSeries]:
    """What stands in one row or sentence with another of the sentence's figures, as a loan's rate does with its sum."""
    query = index.query(phrase)
    if phrase.unit in (None, "items"):  # "four loans, of 5 million in all" counts the rows of that sum
        sums = (track for track in tied if track.formula.startswith("table_sum"))
        yield from (replace(track, fit=query.hit(track.item).fit) for track in sums)
    for track in (track for track in tied if not track.formula and track.item.group != "statistics"):
        for item in index.groups[id(track.item.group)]:
            if item.line == track.item.line and item.facts[0].amount.unit != track.item.facts[0].amount.unit:
                yield TimeSeries.of(item, (1 + query.hit(item).fit) / 2 - UNPRINTED)


def _sums(hits: Sequence[Hit], query: Query, lists: bool = False) -> Iterator[TimeSeries]:
    """In one table: all the rows that are about the subject, or one row for each of the things that it lists."""
    tables: dict[tuple[object, ...], list[Hit]] = {}
    for hit in (hit for hit in hits if hit.matched and not hit.item.mentions and not hit.item.is_change):
        item, first = hit.item, hit.item.facts[0]
        key = id(item.group), item.column, first.amount.unit, first.series and first.series.indicator
        tables.setdefault(key, []).append(hit)
    for found in islice((found for found in tables.values() if len(found) > 1), _TABLES):
        for summed in (_alike(found), *(_listed(found) if lists else ())):
            if 1 < len(summed) <= _MOST_TERMS:
                lead = summed[0].item
                name = {
                    idea: word for hit in summed for idea, word in hit.item.names[0].items() if idea in query.weights
                }
                fit = query.hit(replace(lead, names=(name,))).fit - 2 * UNPRINTED
                operands = tuple(TimeSeries.of(hit.item, hit.fit) for hit in summed)
                label = " + ".join(dict.fromkeys(operand.name for operand in operands))
                yield TimeSeries(
                    fit, lead, label, over_all("table_sum", len(operands)), operands, signed=lead.is_signed
                )


def _own(hit: Hit) -> frozenset[str]:
    """The subject's ideas that are in the row's own label."""
    return hit.matched & {idea for name in hit.item.names for idea in name}


def _alike(hits: Sequence[Hit]) -> list[Hit]:
    lines = [hit for hit in hits if "total" not in hit.item.names[0] and not _OF_WHICH.match(hit.item.title)]
    lines = [hit for hit in lines if hit.item.facts[0].amount.unit != PERCENT]
    return [hit for hit in lines if hit.matched == lines[0].matched and _own(hit) == _own(lines[0])]


def _listed(hits: Sequence[Hit]) -> Iterator[list[Hit]]:
    """The rows that fit best, and if those are under different headings, the best under the first one's."""
    yield (chosen := _one_of_each(hits))
    sections = [hit.item.facts[0].section for hit in chosen]
    if len(set(sections)) > 1 and chosen[0].item.is_primary:
        yield _one_of_each([hit for hit in hits if hit.item.facts[0].section == sections[0]])


def _one_of_each(hits: Sequence[Hit]) -> list[Hit]:
    chosen: list[Hit] = []
    for hit in sorted(hits, key=lambda hit: (hit.item.facts[0].is_total, -hit.precision - hit.fit)):
        is_new = _own(hit).difference(*map(_own, chosen))
        if (
            is_new
            and hit.precision > 0.25
            and all(hit.item.facts[0].is_total == o.item.facts[0].is_total for o in chosen)
        ):
            chosen.append(hit)
    return chosen


def _metrics(phrase: Phrase, query: Query, index: Index, metrics: Sequence[Metric]) -> Iterator[TimeSeries]:
    earlier: list[str] = []
    for metric in metrics:
        if metric.rows:
            yield from _known(metric, query)
        elif names := [name for name, ideas in metric.ideas.items() if ideas <= query.weights.keys()]:
            lags, loss = tuple(line.lag for line in metric.lines), UNPRINTED + _LESS_USUAL * earlier.count(names[0])
            earlier += names
            for operands in _operands(metric, phrase, index, [other for other in metrics if other is not metric]):
                lead = operands[lags.index(0)].item
                named = tuple(dict(terms(name)) | dict(terms(lead.column)) for name in names)
                fit = query.hit(replace(lead, names=named)).fit * min(1, *(t.fit + 0.1 for t in operands))
                yield TimeSeries(
                    fit - loss, lead, names[0], metric.formula, operands, metric.in_percent, True, lags=lags
                )


def _known(metric: Metric, query: Query) -> Iterator[TimeSeries]:
    """It outranks any row, but only for words that say no more than its name."""
    said = query.weights.keys() - _IDLE | query.marks
    names = (
        ideas for ideas in metric.ideas.values() if ideas & {"value"} <= query.weights.keys()
    )  # tax is no tax value
    if any(said == ideas - _IDLE and not ideas.isdisjoint(query.weights) for ideas in names):
        first, *others = rows = tuple(TimeSeries.of(item, KNOWN_FIT, matched=frozenset(said)) for item in metric.rows)
        yield TimeSeries(KNOWN_FIT, first.item, metric.names[0], metric.formula, rows) if others else first


def _operands(
    metric: Metric, phrase: Phrase, index: Index, others: Sequence[Metric]
) -> Iterator[tuple[TimeSeries, ...]]:
    """The best rows for a formula's first line, with the closest for the others. A named segment picks its own."""
    named = {term.idea for name in metric.names for term in terms(name)}
    said = (word for run in phrase.subject for word in run if named.isdisjoint(term.idea for term in terms(word)))
    segment, context = tuple(filter(index.is_segment, said)), (*phrase.subject, *phrase.near, *phrase.context)
    found = {line.words: _lines(Phrase((line.words,), (segment,), context), index, others) for line in metric.lines}
    first = metric.lines[0].words
    for lead in found[first][:_OPERANDS] if all(found.values()) else ():
        best = {words: max(some, key=lambda t: t.fit + _closeness(t.item, lead.item)) for words, some in found.items()}
        yield tuple(lead if line.words == first else best[line.words] for line in metric.lines)


def _lines(phrase: Phrase, index: Index, metrics: Sequence[Metric]) -> list[TimeSeries]:
    """A line of one formula may be another formula, if that is all that its words say.

    Unless a segment is named, the statements' own row is meant.
    """
    query, said = index.query(phrase), {term.idea for term in terms(" ".join(phrase.subject[0]))}
    hits = [hit for hit in index.search(query, most=30) if not hit.item.is_movement or "flow" in said]
    if said - WEAK == {"tax"}:  # the year's own, and not what is owed, paid or deferred
        hits = [hit for hit in hits if hit.item.part == "income_statement" and not hit.item.is_signed] or hits
    sums = (one for one in _sums(hits, query) if not one.item.is_primary or _are_alike(one.operands))
    tracks = [*(TimeSeries.of(hit.item, hit.fit) for hit in hits), *sums]
    if any(ideas - WEAK == said - WEAK for metric in metrics for ideas in metric.ideas.values()):
        tracks += _metrics(phrase, query, index, metrics)
    sure = (track for track in tracks if track.fit >= _SURE_FIT and track.unit != PERCENT and not track.item.is_change)
    ranked = sorted(sure, key=lambda track: -track.fit)
    stated = (
        [] if any(phrase.near) else [track for track in ranked if track.item.is_primary and track.fit > _STATED_FIT]
    )
    return [track for track in stated if track.fit > stated[0].fit - UNPRINTED] or ranked


def _are_alike(rows: Sequence[TimeSeries]) -> bool:
    """In a statement, short and long-term loans add up to a line. Dividends paid and dividends declared do not."""
    return all(row.item.names[0].keys() & {"loan", "depreciation", "amortization", "inventory"} for row in rows)


def _closeness(item: Item, other: Item) -> float:
    """A formula's terms come from one table if they can, and never from two sources."""
    return 0.25 * (item.group is other.group and item.column == other.column) + (item.source is other.source)
