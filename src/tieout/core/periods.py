"""When a figure applies, and the fiscal calendar that gives such a time its name."""

from calendar import monthrange
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import lru_cache

INSTANT, MONTH, QUARTER, HALF, YEAR_LONG = 0, 1, 3, 6, 12  # lengths in months
TO_DATE = -1  # the length of a year so far, where it is not known how far
_MONTH_NAMES = "January February March April May June July August September October November December".split()  # noqa: SIM905
_LENGTHS = {3: "three months", 6: "six months", 9: "nine months", 12: "twelve months"}
_DAYS_IN_QUARTER = 91.3
_DRIFT = timedelta(25)  # how far a period that is counted in weeks may end from the month's end that it stands for


@dataclass(frozen=True, slots=True)
class Period:
    """An instant or a duration, as far as it is known. Words often give only its name, or only its last day."""

    year: int  # the fiscal year in which it ends
    end: date | None = None
    months: int | None = None  # its length: INSTANT for a balance, None where nothing says
    quarter: int | None = None  # the fiscal quarter in which it ends
    start: date | None = field(default=None, compare=False)  # 13 weeks and three months are one period

    @property
    def interim(self) -> int | None:
        """Its length in months, if it is a duration other than a fiscal year."""
        is_year = (self.months or 0) >= YEAR_LONG and self.quarter in (None, 4)
        return None if is_year else self.months or None

    @property
    def order(self) -> tuple[int, int, str, int]:
        """A key that sorts periods by their ends, and those that end together by their length."""
        return self.year, self.quarter or 4, str(self.end or "9"), YEAR_LONG if self.months is None else self.months

    def years_on(self, years: int) -> "Period":
        """The same part of a later year, or with a negative count of an earlier one."""
        end = self.end and months_on(self.end, 12 * years)
        return Period(self.year + years, end, self.months, self.quarter)

    def before(self, months: int = QUARTER) -> "Period | None":
        """Return the month, quarter or half just before, or a balance's day some months earlier. None for a year."""
        months = self.months or months
        if months not in (MONTH, QUARTER, HALF) or not (self.end or (self.quarter and months > MONTH)):
            return None
        end = self.end and months_on(self.end, -months)
        if self.quarter and months > MONTH:
            years, quarter = divmod(self.quarter - 1 - months // QUARTER, 4)
            return Period(self.year + years, end, self.months, quarter + 1)
        years = end.year - self.end.year if end and self.end else 0
        return Period(self.year + years, end, self.months)

    def __str__(self) -> str:
        """Its name in plain words, which the period parser reads back."""
        end, months = self.end, self.months
        last = end and nearest_month_end(end)
        is_broken = last and self.quarter and (last.year, (last.month + 2) // 3) != (self.year, self.quarter)
        year = f"fiscal {self.year}" if is_broken else str(self.year)
        if not months:
            return str(end or (f"end of Q{self.quarter} {year}" if self.quarter in (1, 2, 3) else year))
        if months == TO_DATE:
            return f"year to date {end or year}"
        if months == MONTH and end:
            return f"{_MONTH_NAMES[end.month - 1]} {end.year}"
        if name := _NAMES.get((months, self.quarter)):
            return name.format(f"of {year}" if is_broken and name[0] in "QH" else year)
        if months not in _LENGTHS:
            return f"{self.start} to {end}" if self.start else year
        if not end:
            within = f"to Q{self.quarter}" if self.quarter else "ended"
            return year if not self.interim else f"{_LENGTHS[months]} {within} {year}"
        if months == YEAR_LONG and not self.quarter:
            return year if (end.month, end.day) == (12, 31) else f"year ended {end}"
        return f"{_LENGTHS[months]} ended {end}"


_NAMES: dict[tuple[int, int | None], str] = {
    **{(QUARTER, quarter): f"Q{quarter} {{}}" for quarter in (1, 2, 3, 4)},
    (HALF, 2): "H1 {}",
    (HALF, 4): "H2 {}",
    (9, 3): "first nine months of {}",
    (YEAR_LONG, 4): "{}",
}


@dataclass(frozen=True, slots=True)
class FiscalCalendar:
    """How an entity divides time. With no `month`, a date goes by its calendar year and a name has no date."""

    month: int | None = None  # in which its years end
    lag: int = 0  # 1 where a year that ends early in 2024 goes by 2023
    ends: tuple[date, ...] = ()  # the days on which its report says that periods end
    now: Period | None = None  # what "the quarter" and "year to date" count from

    def named(self, period: Period) -> Period:
        """Return a dated period with its fiscal year and quarter."""
        if not period.end or not self.month:
            return period
        last = nearest_month_end(period.end)
        year = last.year + (last.month > self.month)
        days = (period.end - month_end(year - 1, self.month)).days
        quarter = round(days / _DAYS_IN_QUARTER)
        ends_quarter = quarter and abs(days - quarter * _DAYS_IN_QUARTER) <= _DRIFT.days
        if not ends_quarter and period.end > month_end(year, self.month):
            year += 1
        return Period(year - self.lag, period.end, period.months, quarter if ends_quarter else None, period.start)

    def dated(self, period: Period) -> Period:
        """Return a named period with its last day, and a duration with its first too."""
        end, quarter = period.end, period.quarter
        if not end and self.month and (quarter or not period.interim):
            quarter = quarter or 4
            end = self.snapped(months_on(month_end(period.year + self.lag, self.month), 3 * (quarter - 4)))
        start = period.start if period.months else None
        if end and period.months and period.months != TO_DATE and not start:
            start = self.snapped(months_on(end, -period.months)) + timedelta(1)
        return Period(period.year, end, period.months, quarter, start)

    def snapped(self, day: date) -> date:
        """Return the printed end of a period that is meant by a day near it, or else that day."""
        nearest = min(self.ends, key=lambda end: abs(end - day), default=day)
        return nearest if abs(nearest - day) <= _DRIFT else day


UNKNOWN_CALENDAR, CALENDAR_YEARS = FiscalCalendar(), FiscalCalendar(12)


@lru_cache(maxsize=1024)
def month_end(year: int, month: int) -> date:
    return date(year, month, monthrange(year, month)[1])


def nearest_month_end(day: date) -> date:
    """Return the month's end that a day stands for: a year of 52 weeks may end on 2 January."""
    near = day - timedelta(14)
    return month_end(near.year, near.month)


def months_on(day: date, months: int) -> date:
    """Return the same day of a later or earlier month. A month's last day stays the last."""
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    last = month_end(year, month + 1)
    return last if day == month_end(day.year, day.month) else last.replace(day=min(day.day, last.day))


def months_between(start: date, end: date) -> int:
    """Return the length of a duration. Weeks make whole quarters: 12, 13 or 16 weeks are one."""
    days = (end - start).days + 1
    is_weeks = days % 7 == 0 and days >= 12 * 7 and start.day != 1
    return 3 * round(days / _DAYS_IN_QUARTER) if is_weeks else max(1, round(3 * days / _DAYS_IN_QUARTER))
