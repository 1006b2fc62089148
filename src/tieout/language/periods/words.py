"""What some words say of a period, which is often only a part of it."""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import NamedTuple

from tieout.core.periods import MONTH, QUARTER, TO_DATE, YEAR_LONG, FiscalCalendar, Period, month_end

_QUARTER_END_DRIFT = timedelta(7)


class PeriodWords(NamedTuple):
    """None means unsaid. `year` is the calendar year of the end where `month` is said, and else the fiscal year."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    months: int | None = None
    quarter: int | None = None  # 0 for the last twelve months, which end in any
    days: int | None = None  # the exact length, where weeks or a first day are given
    to_date: bool = False  # from the start of the fiscal year

    @property
    def has_length(self) -> bool:
        return self.months is not None or self.to_date

    @property
    def is_bare_year(self) -> bool:
        return self == PeriodWords(self.year)

    def within(self, outer: "PeriodWords") -> "PeriodWords":
        """Fill in what is unsaid from words that stand over or beside these."""
        length = self if self.has_length else outer
        is_other_quarter = self.quarter and self.year and (outer.year not in (None, self.year) or outer.has_length)
        is_placed = self.month or is_other_quarter
        last_day = self if is_placed else outer
        return PeriodWords(
            self.year or outer.year,
            last_day.month,
            last_day.day,
            length.months,
            self.quarter or (outer.quarter if length.months in (None, outer.months) or not outer.has_length else None),
            length.days,
            length.to_date,
        )

    def within_any(self, outer: Sequence["PeriodWords"]) -> "PeriodWords":
        """Fill in from a text that may name several periods: what those that fit these words have in common."""
        fitting = [other for other in outer if not other.conflicts_with(self)]
        others = fitting or [other._replace(year=None) for other in outer]
        if not others:
            return self
        shared = (values[0] if len(set(values)) == 1 else None for values in zip(*others, strict=True))
        common = PeriodWords(*shared)  # type: ignore[arg-type]
        return self.within(common._replace(to_date=bool(common.to_date), day=common.month and common.day))

    def conflicts_with(self, other: "PeriodWords") -> bool:
        """Return whether both say a year, a day, a length or a quarter, and differ in it."""
        pairs = zip(self[:5], other[:5], strict=True)
        return any(ours is not None and theirs is not None and ours != theirs for ours, theirs in pairs)

    def period(self, calendar: FiscalCalendar) -> Period | None:
        """Return the period that is meant, named by a calendar. With no year said, it is the latest that has ended."""
        year = self.year or self._latest_year(calendar.now)
        if not year:
            return None
        period = calendar.named(self._in(year, calendar))
        now, quarter = calendar.now, period.quarter
        if not quarter and not period.end and (self.to_date or (self.months and not self._is_whole_year)):
            quarter = now.quarter if now and self._counts_from(now) else None
            if not quarter and not self.year:
                return None
        months = (QUARTER * quarter if quarter else TO_DATE) if self.to_date else self.months
        return Period(period.year, period.end, months, quarter, period.start)

    @property
    def _is_whole_year(self) -> bool:
        return self.months == YEAR_LONG and self.quarter != 0

    def _counts_from(self, now: Period) -> bool:
        """Return whether "the quarter" or "year to date" can mean the one that ends now. In a 10-K it cannot."""
        return bool(now.interim) or self.months != QUARTER

    def _in(self, year: int, calendar: FiscalCalendar) -> Period:
        if not self.month:
            quarter = self.quarter or (self.months // QUARTER if self.months in (6, 9) else None)
            return Period(year, None, self.months, quarter)
        last = month_end(year, self.month)
        end = last.replace(day=min(self.day, last.day)) if self.day else last
        end = end if self.day or self.months == MONTH else calendar.snapped(end)
        start = end - timedelta(self.days - 1) if self.days else None
        return Period(year, end, self.months, self.quarter or None, start)

    def _latest_year(self, now: Period | None) -> int | None:
        if not now or not (self.has_length or self.month):
            return None
        if self.month:
            today = now.end or date(now.year, 12, 31)
            named = month_end(today.year, self.month).replace(day=min(self.day or 28, 28))
            return today.year - (named > today + _QUARTER_END_DRIFT)
        quarter = self.quarter or (self.months // QUARTER if self.months in (6, 9) else 0)
        return now.year - (quarter > (now.quarter or 4))


NOTHING = PeriodWords()
