"""Words into programs over facts. The words select the operation; combinations are never just tried."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from tieout.facts.prose.phrase import Operation, Phrase
from tieout.match import Index, Query, TimeSeries, match
from tieout.match.quantities import Quantity
from tieout.programs.over_time import change, evaluate
from tieout.programs.ratios import margins, per_unit, set_against

_SECOND_CHOICE = 0.5  # what is left of the probability of an operation that the words allow, but do not suggest first


@dataclass(frozen=True, slots=True)
class Interpretation:
    """One way to take a phrase. A change's amount is positive if it went up."""

    quantity: Quantity
    probability: float
    series: TimeSeries
    operation: Operation


def interpretations(query: Query, index: Index) -> list[Interpretation]:
    """Return what a query may come to, the likeliest first."""
    phrase, found = query.phrase, list(match(as_printed(query), index).series)
    if phrase.operations[0] != "level" and query.anchors:  # "rose 5% to 20": the change is that of the row that has 20
        keys = {anchor.key for anchor in query.anchors}
        found = [*query.anchors, *(one for one in found if one.key not in keys)]
    if "share" in phrase.operations or "gap" in phrase.operations:
        found += set_against(query, index)
    found += (*per_unit(query, index), *margins(query))
    if phrase.unit in (None, "items"):  # "four loans, of 5 million in all" counts the rows of that sum
        found += (series for series in query.beside if series.is_sum)
    results = [*applied(phrase, found), *_gaps_beside(query)]
    return sorted(results, key=lambda one: -one.probability)


def as_printed(query: Query) -> Query:
    """Return the query for a figure that is printed as it is claimed, which for a share names the whole too."""
    phrase = query.phrase
    if phrase.operations[0] != "share":
        return query
    subject = tuple(filter(None, (*phrase.subject, phrase.other)))
    return replace(query, phrase=replace(phrase, subject=subject, operations=("level", "share")))


def applied(phrase: Phrase, found: Iterable[TimeSeries]) -> Iterator[Interpretation]:
    """Yield each of a phrase's operations on each series."""
    for series in found:
        for rank, operation in enumerate(_over_time(phrase)):
            probability = series.own_probability * (_SECOND_CHOICE if rank else 1)
            results = list(evaluate(operation, series, phrase))
            yield from (Interpretation(quantity, probability, series, operation) for quantity in results)


def _gaps_beside(query: Query) -> Iterator[Interpretation]:
    """The two things that the sentence has just named, set against each other: "5 and 3, a difference of 2"."""
    phrase = query.phrase
    if "change" in phrase.operations and query.beside[1:] and not phrase.base:
        first, second = query.beside[-2:]
        pairs = zip(first.at(phrase.period), second.at(phrase.period), strict=False)
        gaps = filter(None, (change("change", a, b, phrase) for a, b in pairs if first.item is not second.item))
        yield from (Interpretation(gap, _SECOND_CHOICE, second, "change") for gap in gaps)


def _over_time(phrase: Phrase) -> Iterable[Operation]:
    """Shares and gaps are series of their own, so what is left is to take their level, or else their change."""
    if phrase.operations[0] == "change" and "share" in phrase.operations:
        return ["change"]
    if phrase.operations[0] == "cagr" and not phrase.base:  # "up 5% in a year"
        return ["change", "level"]
    if phrase.base and phrase.operations[:2] in (("level", "average"), ("level", "sum")):  # "averaged 5 over 2022-24"
        return phrase.operations[1::-1]
    return dict.fromkeys("level" if operation in ("share", "gap") else operation for operation in phrase.operations)
