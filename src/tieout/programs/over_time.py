"""What a phrase does with one series: take its level, its change, or its sum or average over years."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tieout.core.amounts import PERCENT
from tieout.core.periods import Period
from tieout.facts.prose.phrase import Operation, Phrase
from tieout.match.quantities import Quantity, computed
from tieout.match.series import SUM as SUM_OF_ROWS
from tieout.match.series import TimeSeries
from tieout.programs import operations

_MOST_PERIODS = 30


def evaluate(operation: Operation, series: TimeSeries, phrase: Phrase) -> Iterator[Quantity]:
    """Yield the results of an operation on a series, at the phrase's periods."""
    ends = series.at(phrase.period)
    if phrase.earlier:
        later = ends[0].period if ends else phrase.period
        period = later and period_before(series, later, phrase.sequential)
        ends = series.at(period) if period or not series.periods else []
    if series.item.is_change and not series.formula:
        yield from ends if operation == "change" and _is_for_base(series, phrase) else ()
    elif operation == "level":
        yield from _levels(series, phrase, ends)
    elif operation in ("average", "sum"):
        yield from filter(None, _over_periods(operation, series, phrase, ends))
    elif operation == "change" and _is_printed_change(series, phrase):
        yield from ends if _is_for_base(series, phrase) else ()
    elif ends and (start := start_of(series, phrase, ends[0])):
        yield from filter(None, [change(operation, ends[0], start, phrase)])


def period_before(series: TimeSeries, period: Period, sequential: bool = False) -> Period:
    """Return the period that a change starts from: the same one a year earlier, or the one just before."""
    return (sequential and period.before()) or series.before(period) or period.years_on(-1)


def start_of(series: TimeSeries, phrase: Phrase, end: Quantity) -> Quantity | None:
    """Return the earlier figure of a change."""
    if not end.period:
        return None
    base = phrase.base or period_before(series, end.period, phrase.sequential)
    if end.period.interim and not base.months and not base.end:  # "from 2023" is from the same part of it
        base = end.period.years_on(base.year - end.period.year)
    starts = (one for one in series.at(base) if one.period and one.period != end.period)
    return next((one for one in starts if one.amount.unit == end.amount.unit), None)


def change(operation: Operation, end: Quantity, start: Quantity, phrase: Phrase) -> Quantity | None:
    """Return a change in the phrase's unit. Where the words speak of a loss, it grows as it gets more negative."""
    deepens = phrase.sign < 0 and end.amount.value <= 0 and start.amount.value < 0
    if operation == "cagr":
        return operations.CAGR.of(end, start)
    if phrase.unit == PERCENT:
        is_plain = start.amount.value > 0 or deepens
        return operations.GROWTH.of(end, start) if is_plain else computed("(a - b) / -b", (end, start), True)
    if phrase.unit == "times":
        return operations.RATIO.of(end, start)
    if (phrase.unit == "points") != (end.amount.unit == PERCENT):
        return None
    moved = computed("b - a", (start, end)) if deepens else computed(operations.DIFFERENCE.formula, (end, start))
    return moved and replace(moved, period=end.period)


def _levels(series: TimeSeries, phrase: Phrase, ends: Sequence[Quantity]) -> Iterator[Quantity]:
    if phrase.per and not operations.is_printed_per_period(series):
        counts = ((end, operations.periods_in(end, phrase.per, series.item.source.period)) for end in ends)
        yield from filter(None, (computed(f"a / {n}", [end]) if n > 1 else end for end, n in counts if n))
        return
    yield from ends
    if phrase.unit in (None, "items") and series.is_sum and "+" not in series.name:  # "four loans"
        yield from filter(None, (computed(end.formula.replace("sum", "count"), end.operands) for end in ends))


def _is_printed_change(series: TimeSeries, phrase: Phrase) -> bool:
    """As the rows "Net increase in cash" and "Sales growth, %" are."""
    is_in_unit = (series.unit == PERCENT) == (phrase.unit == PERCENT)
    return series.item.label_is_change and not series.formula and is_in_unit


def _is_for_base(series: TimeSeries, phrase: Phrase) -> bool:
    """A printed change is on the year before, unless its words say that it is on the period before."""
    if phrase.sequential or series.item.is_sequential:
        return phrase.sequential == series.item.is_sequential
    return not phrase.base or not phrase.period or phrase.period.year - phrase.base.year <= 1


def _over_periods(
    operation: Operation, series: TimeSeries, phrase: Phrase, ends: Sequence[Quantity]
) -> Iterator[Quantity | None]:
    over = operations.AVERAGE if operation == "average" else operations.SUM
    if operation == "average" and series.formula.startswith(SUM_OF_ROWS):
        yield from (over.of(*end.operands) for end in ends)
    last = ends[0].period if ends else None
    if not last or (operation == "sum" and not phrase.base):
        return
    earliest = series.periods[-1].year if series.periods else last.year
    first = phrase.base.year if phrase.base else last.year - 1 if phrase.period else earliest
    years = range(min(last.year - first + 1, _MOST_PERIODS))
    values = [quantity for ago in years for quantity in series.at(last.years_on(-ago))[:1]]
    if len(values) > 1 and (not phrase.base or len(values) > last.year - first):
        yield over.of(*values)
