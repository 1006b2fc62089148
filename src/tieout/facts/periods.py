"""The period of each cell of a table, from its headers, its row, the rows around it and the text above it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

from tieout.core.dates import month_named
from tieout.core.numbers import Convention
from tieout.core.periods import (
    INSTANT,
    MONTH,
    QUARTER,
    UNKNOWN_CALENDAR,
    YEAR_LONG,
    FiscalCalendar,
    Period,
    months_between,
)
from tieout.core.text import bare
from tieout.facts.dimensions import dimensions_in
from tieout.facts.setting import Setting
from tieout.facts.vocabulary import ROWS
from tieout.language.periods import header_words, is_only_period, period_words, without_periods
from tieout.language.periods.words import NOTHING, PeriodWords
from tieout.read.document import Table
from tieout.read.grid.cells import is_value

FLOW, CLOSING, OPENING = "flow", "closing", "opening"  # what a figure is to its period
_LEADS_PERIOD = re.compile(
    r"(?i)(?:^|\b(?:at|as of|of|on|for|during|in|per|den|zum|am|balances?|saldo)|[,:(–—-]) ?(?:the |fiscal )*$"
)
_NAMES_A_THING = re.compile(
    r"(?i)\b(?:due|matur\w+|notes?|bonds?|debentures?|loan|expir\w+|plan|program|act"
    r"|through|after|prior to|förfall\w*)\b|%"
)
_FIRST_NUMBER = re.compile(
    r"(?i)\b(?:(?:three|six|nine|twelve|first|second|third|fourth|years?|quarters?|jan|feb|mar|apr|may|maj|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-zä]*\b|[qh]?\d)"
)
_LEADS_TO_TABLE = re.compile(r"(?i)\b(?:tables?|follow\w*|below|summar\w+|present\w*|consist\w*|nedan|folgende\w*)\b")
_DATES_THE_FILE = re.compile(
    r"(?i)updat|uppdat|print|publish|export|generat|creat|download|utskri|erstellt|\bstand\b|^date\b"
)
_OPEN_ENDED = re.compile(r"(?i)^(?:prior to|before|after|originated in) \d{4}$|^\d{4} (?:and|&) (?:prior|earlier)$")
_YEARS_SHOWN = 5  # how far back a report's tables reach
_WEEK = timedelta(7)
_CHANGE = re.compile(r"(?i)change|\binc(?:rease)?\b|growth|förändring|veränderung")


class Timing(NamedTuple):
    period: Period | None
    is_dated: bool  # False where it is inferred from the text above, or from the report
    due: Period | None = None


def column_words(
    table: Table, intro: Sequence[str], convention: Convention, calendar: FiscalCalendar = UNKNOWN_CALENDAR
) -> list[PeriodWords]:
    """Return what each column's headers say, completed by the text above: "Year ended June 30," over "2023"."""
    is_vintage = _is_by_vintage(intro)
    own = [_path_words(path, convention, is_vintage) for path in table.header_paths]
    months = {words.month for words in own if words.month and not words.day and words.months in (None, MONTH)}
    own = [_with_month_length(words, len(months) > 1) for words in own]
    if len({words.month for words in own if words.day}) >= 4 and not any(words.has_length for words in own):
        own = [words._replace(months=QUARTER) if words.day else words for words in own]
    for outer in _said_above(table, intro, convention):
        outer = tuple(words for words in outer if _may_end_period(words, calendar))
        own = [
            words.within_any(outer) if words != NOTHING and not _is_fiscal(header, words, calendar) else words
            for words, header in zip(own, table.headers, strict=True)
        ]
    for at, header in enumerate(table.headers):  # a change is over as long a time as the columns before it
        if at > 1 and own[at] == NOTHING and 0 < (own[at - 1].months or 0) < YEAR_LONG and _CHANGE.search(header):
            own[at] = max(own[at - 2 : at], key=lambda words: words.year or 0)
    return own


def _is_by_vintage(texts: Sequence[str]) -> bool:
    return any(text in ROWS["vintage"] for text in texts if "rigina" in text or "intage" in text)


def _said_above(table: Table, intro: Sequence[str], convention: Convention) -> Iterator[tuple[PeriodWords, ...]]:
    """Yield the periods in a table's corner and in each text that leads up to it, the nearest first."""
    for text in (table.stub, *reversed(intro)):
        is_about_table = _LEADS_TO_TABLE.search(text) if text.endswith(".") else not _DATES_THE_FILE.search(text)
        if is_about_table and (said := period_words(text, convention)):
            yield said


def _may_end_period(words: PeriodWords, calendar: FiscalCalendar) -> bool:
    """Return whether a day can be the end of a column's period, as the day of a deal in a footnote cannot."""
    period = words.period(calendar) if words.day and words.year and calendar.month else None
    if not period:
        return words.has_length or not (words.year and words.day) or not 7 < words.day < 22
    if not period.end or not period.quarter:
        return False
    return abs(period.end - (calendar.dated(replace(period, end=None)).end or period.end)) <= _WEEK


def _is_fiscal(header: str, words: PeriodWords, calendar: FiscalCalendar) -> bool:
    """Return whether a header names a year that ends in another one, so that no day from above completes it."""
    return bool(calendar.lag and not words.month and re.search("(?i)fiscal|fy", header))


def _path_words(path: Sequence[str], convention: Convention, is_vintage: bool) -> PeriodWords:
    if path and (month := month_named(bare(path[-1]).lower().rstrip("."))):
        return PeriodWords(header_words(path[:-1]).year, month)
    if is_vintage or any(header in ROWS["vintage"] for header in path):
        path = [header for header in path if not header.isdecimal()]
    path = [header for header in path if not _OPEN_ENDED.search(header)]
    words = header_words(path, convention)
    dated = (said for header in path if (said := header_words((header,), convention)).day and said.year)
    return next(dated, words) if words == NOTHING else words  # a date over the years in which loans were made


def _with_month_length(words: PeriodWords, among_other_months: bool) -> PeriodWords:
    """ "Dec 2023" beside "Nov 2023" is a month, and beside "Dec 2022" the end of a year."""
    if not words.month or words.day or words.months not in (None, MONTH):
        return words
    return words._replace(months=MONTH if among_other_months else None)


@lru_cache(maxsize=16384)
def row_words(label: str, convention: Convention) -> PeriodWords:
    """Return the period that a row's label or a heading dates it by. "4% notes due 2030" is a name, and no period."""
    said = period_words(label, convention) if len(label) < 120 else ()
    if not said or (words := header_words((label,), convention)) == NOTHING:
        return NOTHING
    if is_only_period(label.rstrip(":")) or not without_periods(label):
        return _with_month_length(words, True)
    first = _FIRST_NUMBER.search(label)
    is_placed = words.day or words.has_length or (first and _LEADS_PERIOD.search(label[: first.start()]))
    return words if is_placed and not _NAMES_A_THING.search(label) else NOTHING


class TablePeriods:
    def __init__(self, table: Table, setting: Setting, calendar: FiscalCalendar) -> None:
        self._table, self._setting, self._calendar = table, setting, calendar
        self.words = column_words(table, setting.intro, setting.convention, calendar)
        self._known: dict[tuple[PeriodWords, int, str], Timing] = {}

    @cached_property
    def columns(self) -> tuple[Period | None, ...]:
        """Each column's period as its headers give it."""
        return tuple(words.period(self._calendar) for words in self.words)

    def of_rows(self, whens: Sequence[str]) -> list[PeriodWords]:
        """Return what each row says, with the headings over it and the balances that it lies between."""
        convention, rows = self._setting.convention, self._table.rows
        own = [row_words(when or row.name, convention) for when, row in zip(whens, rows, strict=True)]
        if _is_by_vintage([*self._setting.intro, *(row.name for row in rows if not row.cells)]):
            own = [words if words.month else NOTHING for words in own]
        over = NOTHING
        for at, row in enumerate(rows):
            if (
                own[at] != NOTHING and not whens[at] and not any(cell and is_value(cell.text) for cell in row.cells)
            ):  # "2023:" heads the rows down to the next such heading, whatever their subtotals
                over = own[at].within(over._replace(year=None))
            elif own[at].day and not own[at].has_length:
                own[at] = (own[at] if own[at].year else own[at]._replace(year=over.year))._replace(months=INSTANT)
            elif over != NOTHING and not (over.year and self._are_dated_apart):
                own[at] = own[at].within(over)
        return _between_balances(own) if not any(whens) else own

    @cached_property
    def _are_dated_apart(self) -> bool:
        """Whether the columns are for different periods. One period over all may head only the first block of rows."""
        return len({words for words in self.words if words.year}) > 1

    def of_cell(self, row: PeriodWords, column: int, kind: str | None) -> Timing:
        """Return a cell's period. `kind` is FLOW, CLOSING or OPENING, or None if that is not known."""
        key = row, column, kind or ""
        if key not in self._known:
            self._known[key] = self._timing(row, self.words[column], kind)
        return self._known[key]

    def _timing(self, row: PeriodWords, column: PeriodWords, kind: str | None) -> Timing:
        calendar, now = self._calendar, self._calendar.now
        if column.day and column.year and self._setting.kind == "balance_sheet":
            row = NOTHING  # its labels have dates of other things, such as the shares outstanding
        is_balance, row = row.months == INSTANT, row._replace(months=row.months or None)
        if is_balance and (row.year or column.year):
            if row.year and not (column.year and column.year != row.year and kind is None):
                return Timing(self._of_kind(self._period(row), CLOSING if kind else None), True)
            return self._day_within(row, column, kind)
        due = self._due(row) or self._due(column)
        if due:
            row, column = (NOTHING if self._due(words) else words for words in (row, column))
            kind = CLOSING
            if not row.year and not column.year:  # nothing that stands above is about a year that is to come
                now = now or due
                return Timing(Period(now.year, now.end, INSTANT, now.quarter), False, due)
        is_by_column = column.year and (self._are_dated_apart or not row.year)
        said = column.within(row._replace(year=None)) if is_by_column else row.within(column)
        is_dated = said != NOTHING
        for outer in self._above:
            said = said.within_any(outer)
        period = said.period(calendar) if said.year or (is_dated and now) else None
        if not period and self._setting.report.has_statements and now and now.end:
            period, is_dated = (said.period(calendar) or Period(now.year, now.end, None, now.quarter)), False
        return Timing(self._of_kind(period, kind), is_dated and bool(period), due)

    def _period(self, words: PeriodWords) -> Period | None:
        return words.period(self._calendar)

    def _day_within(self, row: PeriodWords, column: PeriodWords, kind: str | None) -> Timing:
        """A row such as "Balance at July 1" under a column's year: it is the start or the end of that year."""
        whole = self._of_kind(self._period(column), FLOW)
        ends = [whole.end, whole.start and whole.start - timedelta(1)] if whole else []
        for end in reversed(ends) if kind == OPENING else ends:
            for year in (end.year, end.year + 1, end.year - 1) if end else ():
                day = self._period(row._replace(year=year))
                if end and day and day.end and abs(day.end - end) <= _WEEK:
                    return Timing(self._of_kind(self._calendar.named(Period(end.year, end)), CLOSING), True)
        return Timing(self._of_kind(self._period(row._replace(year=column.year)), kind and CLOSING), True)

    def _due(self, words: PeriodWords) -> Period | None:
        """Return the period of a row or column of a schedule, which lies after the report's own."""
        now = self._calendar.now
        if not words.year or not now or not now.end or not self._setting.report.has_statements or self._is_planned:
            return None
        period = self._period(words)
        if period and period.end:
            return period if words.has_length and period.end > now.end + 6 * _WEEK else None
        return period if words.year > now.year - self._has_later_years else None

    @cached_property
    def _is_planned(self) -> bool:
        """Whether later periods are those of a budget or a forecast, whose figures are for them."""
        return any(dimensions_in(text).scenario for text in (*self._table.headers, *self._setting.section))

    @cached_property
    def _has_later_years(self) -> bool:
        """Whether it is a schedule in an interim report, whose first year is the rest of the report's own."""
        now, convention = self._calendar.now, self._setting.convention
        said = (*self.words, *(row_words(row.name, convention) for row in self._table.rows))
        years = {words.year for words in said if words.year and not words.day}
        return bool(now and now.interim and now.year + 1 in years and now.year - 1 not in years)

    @cached_property
    def _above(self) -> list[Sequence[PeriodWords]]:
        """What the corner and the text above say, the nearest first. A year that the report is not about is a name."""
        now = self._calendar.now
        said = list(_said_above(self._table, self._setting.intro, self._setting.convention))
        if now:
            years = range(now.year - _YEARS_SHOWN, now.year + 2)
            said = [
                tuple(w for w in some if not w.year or (w.year in years and (w.day or w.year <= now.year)))
                for some in said
            ]
        return [some for some in said if some]

    def _of_kind(self, period: Period | None, kind: str | None) -> Period | None:
        """Complete a period: a balance is at one of its ends, and a flow of no stated length is for the year so far."""
        calendar, now = self._calendar, self._calendar.now
        if not period or not kind:
            return period and calendar.dated(period) if period and (period.months or period.end) else period
        if not period.end and not period.months and now and now.interim and calendar.month:
            period = replace(period, quarter=now.quarter if kind != CLOSING or period.year >= now.year else None)
        period = calendar.dated(period)
        if kind == CLOSING:
            return Period(period.year, period.end, INSTANT, period.quarter)
        if not period.months and period.end and period.quarter:
            period = calendar.dated(replace(period, months=QUARTER * period.quarter))
        if kind == FLOW:
            return period
        if not period.start:
            return Period(period.year - 1, None, INSTANT) if (period.months or YEAR_LONG) == YEAR_LONG else None
        end = period.start - timedelta(1)
        return calendar.named(Period(end.year, end, INSTANT))


def _between_balances(own: list[PeriodWords]) -> list[PeriodWords]:
    """In a roll-forward, give each row between two dated balances the time from the one to the other."""
    balances = [at for at, w in enumerate(own) if w.year and w.months == INSTANT]
    for first, last in pairwise(balances):
        start, end = (own[at].period(FiscalCalendar()) for at in (first, last))
        if not start or not end or not start.end or not end.end or not 4 * _WEEK < end.end - start.end < 54 * _WEEK:
            continue
        opening = start.end + timedelta(start.end.day != 1)
        span = own[last]._replace(months=months_between(opening, end.end), days=(end.end - opening).days + 1)
        own[first + 1 : last] = [span] * (last - first - 1)
    return own
