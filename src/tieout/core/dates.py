"""Dates and years, in English, German, French, Dutch, Swedish, Spanish and Italian."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from tieout.core.numbers import Convention
from tieout.core.patterns import any_of, lazy
from tieout.core.text import bare

_MONTH_NAMES = (
    "january januari januar janner janvier janv jan enero gennaio",
    "february februari februar fevrier febr fevr fev feb febrero febbraio",
    "march mars marz maerz maart mrz mrt mar marzo",
    "april avril avr apr abril aprile",
    "may maj mai mei mayo maggio",
    "june juni juin jun junio giugno",
    "july juli juillet juil jul julio luglio",
    "august augusti augustus aout aug agosto",
    "september septembre sept sep septiembre settembre",
    "october oktober octobre oct okt octubre ottobre",
    "november novembre nov noviembre",
    "december dezember decembre dec dez diciembre dicembre",
)
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
MONTH_NAME = rf"{any_of(_MONTHS)}\b\.?"
YEAR = r"(?:1[89]|20)\d\d"
_DAY = r"[0-3]?\d"
_FORMS = (
    rf"(?P<y>{YEAR})[-/.](?P<m>\d\d)[-/.](?P<d>\d\d)",
    rf"(?P<d>{_DAY})(?:\.|:[ae]|st|nd|rd|th|er)?(?: of| de)? ?(?P<m>{MONTH_NAME}),?(?: de)? (?P<y>{YEAR})",
    rf"(?P<m>{MONTH_NAME}) ?(?P<d>{_DAY})(?:st|nd|rd|th)?(?: ?, ?| )(?P<y>{YEAR})",
    rf"(?P<d>{_DAY})[./-](?P<m>[0-3]?\d)[./ -](?P<y>{YEAR})",
    r"(?P<y>20\d\d)(?P<m>[01]\d)(?P<d>[0-3]\d)",
    r"(?P<y>\d\d)-(?P<m>[0-3]\d)-(?P<d>\d\d)",
    rf"(?P<d>{_DAY})[-/.](?P<m>{MONTH_NAME})[-/]?(?P<y>{YEAR}|\d\d)",
    rf"(?P<d>{_DAY}) (?P<m>{MONTH_NAME}) '?(?P<y>\d\d)(?![:%]|[.,]\d|,? ?[a-z]{{3}})",
    rf"(?P<m>{MONTH_NAME})[-/](?P<d>{_DAY})[-/](?P<y>{YEAR})",
    rf"(?P<y>{YEAR})[-/](?P<m>[01]?\d|{MONTH_NAME})[-/](?P<d>{_DAY})",
    rf"(?P<d>{_DAY})\. (?P<m>[01]?\d)\. (?P<y>{YEAR})",
    rf"(?<![/.])(?P<d>{_DAY})/(?P<m>{_DAY})/(?P<y>\d\d)(?!/)",
    r"(?<![/.])(?P<d>[0-3]\d)\.(?P<m>[01]\d)\.(?P<y>\d\d)(?![.,]\d)",
)
_EITHER_ORDER = lazy(r"\d\d?[/-]\d\d?[/-]\d+")  # with points, the day is first everywhere
_EITHER_END = lazy(r"\d\d-\d\d-\d\d")
_LAST_CENTURY = 70  # a two-digit year from here on is 19xx
_QUARTER_DAYS = 92
_USUAL = Convention()
_DATES = [lazy(rf"(?<![\da-z]){form}(?!\d)", re.IGNORECASE | re.ASCII) for form in _FORMS]
_MAY_BE_DATED = lazy(r"\d\D{1,24}\d\d|\d{4}(?:[-/]|\d{4})")  # spares most texts the search
DATE = "(?:" + "|".join(re.sub(r"\?P<\w>", "?:", form) for form in _FORMS) + r")(?!\d)"
_DATE_AHEAD = lazy(rf"(?<![\da-z])(?=\d|{MONTH_NAME})(?={DATE})", re.IGNORECASE | re.ASCII)
DAY_OF_YEAR = lazy(
    rf"\b(?:(?P<m>{MONTH_NAME}) ?(?P<d>{_DAY})|(?P<d2>{_DAY})\.? (?P<m2>{MONTH_NAME}))(?!\d)", re.I | re.A
)

_YEARS = lazy(rf"(?<![\d.,])(?:fy ?)?(?P<first>{YEAR})(?: ?[-/] ?(?P<last>{YEAR}|\d\d))?(?![\d%]|[.,]\d)")


class DateSpan(NamedTuple):
    """Something shaped like a date. `value` is None if no such day exists."""

    value: date | None
    start: int
    end: int


def find_dates(text: str, convention: Convention = _USUAL) -> list[DateSpan]:
    """The dates in a text, in order."""
    folded = bare(text)
    return list(_dates_in(folded, convention)) if _MAY_BE_DATED.search(folded) else []


@lru_cache(maxsize=1024)
def _dates_in(folded: str, convention: Convention) -> list[DateSpan]:
    found: list[DateSpan] = []
    taken: set[int] = set()
    starts = [match.start() for match in _DATE_AHEAD.finditer(folded)]
    for form in _DATES if starts else ():
        for start in starts:
            if start not in taken and (match := form.match(folded, start)) and taken.isdisjoint(range(*match.span())):
                taken.update(range(*match.span()))
                found.append(DateSpan(_matched_day(match, convention), *match.span()))
    return sorted(found, key=lambda span: span.start)


def _matched_day(match: re.Match[str], convention: Convention) -> date | None:
    """The convention's order, unless only the other gives a date, as with 12/31/2023."""
    year, month, day = match["y"], match["m"], match["d"]
    if _EITHER_END.fullmatch(match[0]):
        if convention.year_first:
            return _day(year, month, day)
        year, day = day, year
    if not month.isdigit() or (len(year) == 4 and match.start("y") == match.start()):
        return _day(year, month, day)
    if not convention.day_first and _EITHER_ORDER.fullmatch(match[0]):
        month, day = day, month
    return _day(year, month, day) or _day(year, day, month)


def _day(year: str, month: str, day: str) -> date | None:
    try:
        return date(full_year(year), int(month) if month.isdigit() else _MONTHS[month.lower().rstrip(".")], int(day))
    except ValueError:
        return None


def full_year(digits: str) -> int:
    """Return the year that two or four digits stand for."""
    return int(digits) + (0 if len(digits) == 4 else 1900 if int(digits) >= _LAST_CENTURY else 2000)


def parse_date(text: str, convention: Convention = _USUAL) -> date | None:
    """The date that a text holds, if it holds exactly one."""
    found = find_dates(text, convention)
    return found[0].value if len(found) == 1 else None


def month_named(word: str) -> int | None:
    return _MONTHS.get(word)


def day_near(text: str, known: Sequence[date]) -> date | None:
    """A day without its year, "2 Jan", in the one year that brings it within a quarter of a known date."""
    if not (found := DAY_OF_YEAR.fullmatch(bare(text))):
        return None
    years = {other.year + step for other in known for step in (-1, 0, 1)}
    days = (_day(str(year), found["m"] or found["m2"], found["d"] or found["d2"]) for year in years)
    near = [day for day in days if day and any(abs((day - other).days) <= _QUARTER_DAYS for other in known)]
    return near[0] if len(near) == 1 else None


def find_years(text: str) -> Iterator[tuple[int, int, int]]:
    """Each year with its span. "2022/23" is one broken year, 2023."""
    for match in _YEARS.finditer(bare(text).lower()):
        first, last = int(match["first"]), match["last"]
        broken = last is not None and int(last) % 100 == (first + 1) % 100
        yield first + broken, match.start(), match.end() if broken else match.end("first")
