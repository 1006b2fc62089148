"""Series that set one thing against another: shares, gaps, margins and amounts per unit."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, permutations

from tieout.core.amounts import PERCENT
from tieout.core.units import CURRENCIES
from tieout.facts.prose.phrase import Words
from tieout.facts.terms import WEAK, terms_of
from tieout.match import Index, Query, TimeSeries, match
from tieout.match.query import COUNT, MONEY
from tieout.match.series import Total
from tieout.programs.operations import DIFFERENCE, GROWTH, RATIO, SHARE, Operation

_PER = {"m2": ("area",), "capita": ("population",), "share": ("shares", "outstanding")}
_SELDOM = 0.5  # a probability
_OPERANDS = 5  # how many are tried on each side


def combined(operation: Operation, first: TimeSeries, second: TimeSeries, joint: str = "/") -> TimeSeries:
    """Return an operation on two series as a series, which is as likely as both together."""
    name, formula = f"{first.name} {joint} {second.name}", operation.formula
    series = TimeSeries(first.item, name, formula, (first, second), operation.in_percent, operation is not RATIO)
    return series.with_probability(first.probability * second.probability)


def set_against(query: Query, index: Index) -> Iterator[TimeSeries]:
    """Yield the subject against what the phrase names, or else against the sentence's other figures and its totals."""
    phrase, is_share = query.phrase, "share" in query.phrase.operations
    in_percent = phrase.unit in (PERCENT, "points")
    operation = (SHARE if in_percent else RATIO) if is_share else GROWTH if phrase.unit == PERCENT else DIFFERENCE
    unit = None if is_share or phrase.unit == PERCENT else phrase.unit
    own = narrowed(query, phrase.subject, unit, phrase.near)
    parts = [*query.anchors, *match(own, index).series]
    is_named = any(term.idea not in WEAK for term in terms_of(phrase.other))
    for part in _distinct(parts, is_share):
        if is_named:  # in "India had more people than China", the other side is China's people too
            other = narrowed(query, (phrase.other,), unit, () if is_share else phrase.subject)
            found = match(replace(other, beside=(*query.beside, part)), index).series
            wholes = [whole for whole in _distinct(found, is_share) if whole.unit == part.unit or not is_share]
        else:
            wholes = [*query.beside, *totals_over(part, index)]
        for whole in (whole for whole in wholes if _figures(whole) != _figures(part)):
            yield combined(operation, part, whole, "/" if is_share else "against")


def margins(query: Query) -> Iterator[TimeSeries]:
    """Yield those of the sentence's own figures, as in "a profit of 5 on sales of 20, a margin of 25%"."""
    for result, revenue in permutations(_distinct(query.beside), 2) if "margin" in query.subject else ():
        if "revenue" in revenue.item.around and result.signed:
            yield combined(SHARE, result, revenue)


def per_unit(query: Query, index: Index) -> Iterator[TimeSeries]:
    """Yield the words before "per" divided by those after it, as in "debt per square metre"."""
    phrase = query.phrase
    run = next((run for run in phrase.subject if "per" in run[:-1]), None)
    if not run or phrase.unit == PERCENT:
        return
    cut = run.index("per")
    rest = tuple(filter(None, (run[:cut], *(other for other in phrase.subject if other is not run))))
    amounts = [*query.beside, *(match(narrowed(query, rest, MONEY), index).series if rest else ())]
    counts = divisors(run[cut + 1 :], query, index)
    # A report's own figure per share is by rules that a plain quotient does not follow.
    unprinted = min(_SELDOM, match(query, index).none) if "share" in query.subject else 1
    for amount in _distinct([one for one in amounts if one.unit in CURRENCIES or not one.unit]):
        ratios = (combined(RATIO, amount, count, "per") for count in counts)
        yield from (one.with_probability(one.probability * unprinted) for one in ratios)


def divisors(unit: Words, query: Query, index: Index) -> list[TimeSeries]:
    """Return what may count the flats of "per flat", or the area of "per square metre"."""
    ideas = [term.idea for term in terms_of(unit)]
    is_known = not _PER.keys().isdisjoint(ideas)
    said = tuple(word for idea in ideas for word in _PER.get(idea, (idea,))) if is_known else ("number", "of", *unit)
    kind = "m2" if "m2" in ideas else "shares" if "share" in ideas else COUNT
    return _distinct(match(narrowed(query, (said,), kind), index).series)


def narrowed(query: Query, subject: tuple[Words, ...], unit: str | None, near: tuple[Words, ...] = ()) -> Query:
    """Return a query for the level of one of the things that another query names."""
    background = (*query.phrase.background, *query.phrase.context)
    phrase = replace(
        query.phrase, subject=subject, near=near, context=(), background=background, other=(), wording=(), per=None
    )
    return Query(replace(phrase, operations=("level",), unit=unit), (), query.beside, query.metrics, True, query.names)


def totals_over(part: TimeSeries, index: Index) -> list[TimeSeries]:
    """Return the nearest totals below a row."""
    column = index.columns.get((id(part.item.group), part.item.column), [part.item])
    below = (item for item in column[column.index(part.item) + 1 :] if item.facts[0].is_total)
    return [TimeSeries.of(item).with_probability(1 / at) for at, item in enumerate(islice(below, 2), 1)]


def _distinct(found: Sequence[TimeSeries], amounts_only: bool = True) -> list[TimeSeries]:
    """Return the best that are no changes, each figure once, though a report prints it in many places."""
    distinct: dict[object, TimeSeries] = {}
    for series in found:
        is_amount = series.unit != PERCENT and "/" not in series.unit
        if (is_amount or not amounts_only) and not series.item.is_change and len(distinct) < _OPERANDS:
            distinct.setdefault(_figures(series), series)
    return list(distinct.values())


def _figures(series: TimeSeries) -> object:
    values = frozenset(abs(fact.amount.value) for fact in series.item.facts)
    return series.key if isinstance(series, Total) else (series.formula, tuple(map(_figures, series.operands)), values)
