"""Something that is measured over time: a printed item, or a formula over other series."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cached_property
from typing import NamedTuple

from tieout.core.amounts import PERCENT, Amount
from tieout.core.periods import INSTANT, TO_DATE, Period
from tieout.core.units import CURRENCIES
from tieout.match.derived import derivation
from tieout.match.items import STATISTICS, Item, ideas_in
from tieout.match.periods import PeriodFit, mismatch
from tieout.match.quantities import Quantity, computed, over_all

_FLOWS, _EVENTS = {"revenue", "result", "cost", "flow"}, {"impairment", "restructuring", "disposal", "acquisition"}
RATES = frozenset(("price", "rate", "per", "average"))  # such figures do not add up, and a table's scale is not theirs
SUM = "table_sum"
_THROUGHOUT, _SERIES = "throughout", "series"  # in place of a period


@dataclass(frozen=True, eq=False)
class TimeSeries:
    """`item` is the printed item, or for a formula that of its first operand."""

    item: Item
    name: str
    formula: str = ""
    operands: tuple["TimeSeries", ...] = ()
    in_percent: bool = False
    signed: bool = False
    lags: tuple[int, ...] = ()  # for each operand of a named formula, how many years earlier it is taken
    probability: float = 1  # that a query means its figure, here or in another place that prints it
    own_probability: float = 1  # that the query means this very place

    @staticmethod
    def of(item: Item) -> "TimeSeries":
        if _SERIES not in (found := item.found):
            found[_SERIES] = TimeSeries(item, item.title, signed=item.is_signed)
        series: TimeSeries = found[_SERIES]
        return series

    @staticmethod
    def sum_of(items: list[Item], name: str = "") -> "TimeSeries":
        name = name or " + ".join(dict.fromkeys(item.title for item in items))
        terms = tuple(map(TimeSeries.of, items))
        return TimeSeries(items[0], name, over_all(SUM, len(items)), terms, signed=items[0].is_signed)

    def with_probability(self, probability: float, own: float | None = None) -> "TimeSeries":
        """Return a copy, which keeps what has been worked out. Its own probability is the same, unless one is given."""
        copy = object.__new__(type(self))
        copy.__dict__.update(
            self.__dict__, probability=probability, own_probability=probability if own is None else own
        )
        return copy

    @property
    def unit(self) -> str:
        return PERCENT if self.in_percent else self.item.facts[0].amount.unit or ""

    @property
    def is_sum(self) -> bool:
        return self.formula.startswith(SUM)

    @property
    def terms(self) -> Sequence[Item]:
        """The rows that it is worked out from. A printed row has none."""
        return [one.item for one in self.operands]

    @property
    def is_rate(self) -> bool:
        """A table may have lost its percent signs."""
        return self.unit == PERCENT or (
            not self.formula and "rate" in self.item.names[0] and not self.item.facts[0].series
        )

    @property
    def is_per_unit(self) -> bool:
        return "/" in self.unit or (not self.formula and "per" in self.item.names[0])

    @property
    def periods(self) -> list[Period]:
        """The latest first."""
        return self.item.periods

    @property
    def key(self) -> object:
        """The same for two series of one row or formula, whatever words found them."""
        return self.item, self.formula, tuple(operand.key for operand in self.operands) if self.operands else ()

    @property
    def ideas(self) -> frozenset[str]:
        """All that its rows' labels and headings say, and a formula's name."""
        if not self.formula:
            return self.item.ideas
        return self.item.ideas.union(ideas_in(self.name), *(one.ideas for one in self.operands))

    def follows(self, formula: str) -> bool:
        return self.formula == formula or any(operand.follows(formula) for operand in self.operands)

    def at(self, wanted: Period | None) -> list[Quantity]:
        """Return its figures for a period. With none named, that is the report's own or else the latest.

        A row that does not print the period may have it in another table or report, or have those that make it up.
        """
        if self.formula:
            return self._computed(wanted)
        if (found := self.item.found.get(wanted)) is None:
            found = printed(self.item, wanted)
            found = found if found or not wanted else self._in_twins(wanted) or self._derived(wanted)
            self.item.found[wanted] = found
        return list(found)

    def throughout(self) -> list[Quantity]:
        """Return its figure for each period, or each of its printed figures."""
        if self.formula:
            return [one for period in self.periods for one in self.at(period)] if self.periods else self.at(None)
        if _THROUGHOUT not in (found := self.item.found):
            found[_THROUGHOUT] = [_quantity(self.item, at, PeriodFit.EXACT) for at in range(len(self.item.facts))]
        return list(found[_THROUGHOUT])

    def before(self, period: Period | None) -> Period | None:
        """Return the period that a change up to this one starts from: a year earlier, or else the one before."""
        if not period:
            return None
        earlier = [p for p in self.periods if p.order < period.order and p.year >= period.year - 1]
        alike = [p for p in earlier if p.interim == period.interim]
        year_ago = (p for p in alike if p.year < period.year and (not p.interim or p.quarter == period.quarter))
        return next(year_ago, None) or (None if period.interim and period.quarter else next(iter(alike), None))

    def _computed(self, wanted: Period | None) -> list[Quantity]:
        lags = self.lags or (0,) * len(self.operands)
        lead = self.operands[lags.index(0)]
        found = lead.at(wanted)[:1]
        period = (found[0].period or wanted) if found else None
        if not found or (any(lags) and not period):
            return []
        operands = [
            quantity
            for series, lag in zip(self.operands, lags, strict=True)
            for quantity in (
                series.at(period.years_on(-lag)) if lag and period else found if series is lead else series.at(period)
            )[:1]
        ]
        periods = [one.period for one in operands if one.period]
        is_mixed = any(one.interim for one in periods) and any(one.months == INSTANT for one in periods)
        if self.lags and "/" in self.formula and is_mixed:
            return []  # a return or a turnover is by the year, so a quarter's flow over a balance is not it
        result = computed(self.formula, operands, self.in_percent) if len(operands) == len(lags) else None
        return [replace(result, period=period) if any(lags) else result] if result else []

    def _in_twins(self, wanted: Period) -> list[Quantity]:
        return next(filter(None, (printed(twin, wanted) for twin in self.item.twins)), [])

    def _derived(self, wanted: Period) -> list[Quantity]:
        item = self.item
        adds_up = (self.unit in CURRENCIES or not self.unit) and RATES.isdisjoint(item.names[0])
        if not adds_up or item.mentions or item.is_change or item.group == STATISTICS:
            return []
        held = {fact.period: None for one in (item, *item.twins) for fact in one.facts if fact.period}
        if not any(period.interim for period in held) or not (found := derivation(wanted, list(held))):
            return []
        operands = [(printed(item, period) or self._in_twins(period))[0] for period in found[1]]
        result = computed(found[0], operands)
        return [replace(result, period=wanted)] if result else []


@dataclass(frozen=True, eq=False)
class Total(TimeSeries):
    """The sum of all that some rows of a sheet have within a period, such as a ledger's entries."""

    rows: tuple[Item, ...] = ()

    @property
    def terms(self) -> Sequence[Item]:
        return self.rows

    @property
    def key(self) -> object:
        return self.item, self.formula, self.rows

    @cached_property
    def periods(self) -> list[Period]:
        years = {fact.period.year for row in self.rows for fact in row.facts if fact.period}
        return [Period(year) for year in sorted(years, reverse=True)]

    def at(self, wanted: Period | None) -> list[Quantity]:
        wanted = wanted or next(iter(self.periods), None)
        terms = [term for row in self.rows for term in _within(row, wanted)]
        gaps = {year for term in terms if term.fact for year in term.fact.gaps}
        is_whole = gaps.isdisjoint({None, wanted and wanted.year})
        result = computed(over_all(SUM, len(terms)), terms) if len(terms) > 1 and is_whole else None
        return [replace(result, period=wanted)] if result else []


class Candidate(NamedTuple):
    series: TimeSeries
    figures: Sequence[Quantity]  # for the query's period; none if it has only others


def printed(item: Item, wanted: Period | None) -> list[Quantity]:
    """Return the figures of an item that fit a period best."""
    least, periods = PeriodFit.EXACT, [fact.period for fact in item.facts if fact.period]
    if not wanted and periods:
        own, latest = item.source.period, max(periods, key=lambda period: period.order)
        wanted = next(filter(item.source.is_current, periods), None)
        if not wanted and own and latest.year <= own.year and item.source.is_report:
            least = PeriodFit.NOT_CURRENT
        wanted = wanted or latest
    found = list(_dated(item, wanted))
    best = min((fit for fit, _ in found), default=least)
    places = [at for fit, at in found if fit == best]
    on_the_day = [
        at for at in places if wanted and (own := item.facts[at].period) and own.end and own.end == wanted.end
    ]
    return [_quantity(item, at, max(least, best)) for at in on_the_day or places]


def _within(item: Item, wanted: Period | None) -> list[Quantity]:
    """Return an item's figures for a period, or if it has none, those of the days or months in it."""
    periods = [fact.period for fact in item.facts]
    places = [at for at, one in enumerate(periods) if not one or not wanted or _is_same(wanted, one)]
    places = places or [at for at, one in enumerate(periods) if one and wanted and _lies_in(wanted, one)]
    return [_quantity(item, at, PeriodFit.EXACT) for at in places]


def _is_same(wanted: Period, found: Period) -> bool:
    is_day = found.end and not found.months
    return wanted.end == found.end and not wanted.months if is_day else mismatch(wanted, found) is not None


def _lies_in(wanted: Period, found: Period) -> bool:
    if wanted.end and found.end and wanted.months not in (None, TO_DATE):
        months = 12 * (wanted.end.year - found.end.year) + wanted.end.month - found.end.month
        return 0 <= months < (wanted.months or 0)
    if wanted.end and found.end and not wanted.months:  # "in March" is read as that month's last day
        return found.end.replace(day=1) == wanted.end.replace(day=1) and (wanted.end + timedelta(1)).day == 1
    quarter = found.quarter or (found.end and (found.end.month + 2) // 3) or 4
    last = wanted.quarter or 4
    return wanted.year == found.year and last - (wanted.interim or 12) // 3 < quarter <= last


def _dated(item: Item, wanted: Period | None) -> Iterator[tuple[PeriodFit, int]]:
    own = item.source.period
    for at, fact in enumerate(item.facts):
        if fact.period and wanted:
            if (fit := mismatch(wanted, fact.period)) is not None and _has_part(item, wanted, fact.period):
                yield fit, at
        elif not wanted:
            yield PeriodFit.EXACT, at
        elif (not item.source.entity and not item.source.document.page_count) or not own:
            yield PeriodFit.UNDATED, at
        elif (
            wanted.quarter
            and own.quarter
            and wanted.interim
            and (wanted.order[:2] > own.order[:2] or wanted.interim != own.interim)
        ):
            continue  # what is said of a later quarter, or of a longer time, says so
        elif 0 <= wanted.year - own.year <= bool(item.mentions) and (item.mentions or len(item.facts) < 3):
            yield PeriodFit.UNDATED, at  # the report's own year, or in a sentence perhaps the next


def _has_part(item: Item, wanted: Period, found: Period) -> bool:
    """A year's figure is not a quarter's, unless it is a balance or a single event."""
    if not wanted.interim or found.months is not None or item.mentions:
        return True
    ideas = item.names[0].keys()
    return not (ideas | item.around) & _FLOWS or bool(ideas & _EVENTS)


def _quantity(item: Item, at: int, fit: PeriodFit) -> Quantity:
    """A cost counts as positive, and a loss as negative, however they are printed."""
    fact = item.facts[at]
    amount = fact.amount
    if item.mentions:
        told = item.mentions[at]
        is_loss = told.sign < 0 and item.is_signed and not item.is_change
        fell = item.is_change and told.move == "down"
        amount = -amount if (is_loss or fell) and amount.value > 0 else amount
    elif item.is_taken_back and fact.amount.value < 0 and "(" not in fact.label:
        amount = -amount
    elif item.is_signed:
        is_loss = item.told_as_loss and not item.is_change and (item.signs <= {0, 1} or "(" in fact.label)
        amount = -amount if is_loss else amount
    elif not item.is_change and item.signs <= {0, -1}:
        amount = -amount
    return Quantity(Amount(amount.value + 0, amount.unit, amount.scale, amount.slack), fact.period, fact, fit=fit)
