"""Periods as tables abbreviate them: "FY19", "2024Q1", "2024-03", "Mar 2024"."""

import calendar
import re
from collections.abc import Sequence
from datetime import date
from functools import lru_cache

from tieout.core.dates import YEAR, Period, find_years, parse_date, parse_period
from tieout.core.numbers import Convention
from tieout.facts.vocabulary import ROWS
from tieout.read.layout.kinds import is_period

_MONTH = "month"
_MAY_BE_PERIOD = re.compile(r"(?=.*\d\d).*[^a-z]$", re.IGNORECASE)  # it ends with its year, or a mark after that
_SHORT_YEAR = re.compile(r"\b(?:FY ?'?|F)(\d\d)\b(?![.,/-]\d)", re.IGNORECASE)
_GLUED_QUARTER = re.compile(r"(?<=\d{4})[QK](?=[1-4]\b)|\b([1-4])Q(?= ?\d{4})", re.IGNORECASE)
_NUMBERED_MONTH = re.compile(rf"({YEAR})(?:-?M|-)(0[1-9]|1[0-2])|(0?[1-9]|1[0-2])[/.]({YEAR})")
_NAMED_MONTH = re.compile(rf"([^\W\d]{{3,9}})\.?[ -]?({YEAR})")
_QUARTER = re.compile(rf"(?:Q[1-4][ -]?)?(?:FY ?)?{YEAR}(?:[ -]?Q[1-4]| \[YR\d{{4}}\])?", re.IGNORECASE)


@lru_cache(maxsize=8192)
def period_named(text: str, caption: str, convention: Convention) -> Period | None:
    if month := _month(text):
        end = month.replace(day=calendar.monthrange(month.year, month.month)[1])
        return Period(month.year, end, month, _MONTH)
    period = parse_period(_spelt_out(text), caption)
    if period and period.end and not period.start and (day := parse_date(text, convention)):
        return Period(day.year, day, part=period.part)  # 03/04/2025 as the document means it
    return period


def column_periods(headers: Sequence[str], caption: str, convention: Convention) -> tuple[Period | None, ...]:
    """ "Dec 2023" beside "Dec 2022" names the ends of years, and beside "Nov 2023" a month."""
    if len(years := {year for year, _, _ in find_years(caption)}) == 1:  # "Jan" or "Q1" under "Budget 2024"
        dated = [f"{text} {min(years)}" for text in headers]
        headers = [
            full if is_only_period(full) and not is_only_period(text) and text else text
            for text, full in zip(headers, dated, strict=True)
        ]
    periods = [None if text in ROWS["not_actual"] else period_named(text, caption, convention) for text in headers]
    months = {period.end.month for period in periods if period and period.end and period.part == _MONTH}
    if len(months) == 1:
        return tuple(Period(one.year, one.end) if one and one.part == _MONTH else one for one in periods)
    return tuple(periods)


@lru_cache(maxsize=8192)
def is_only_period(text: str) -> bool:
    if not _MAY_BE_PERIOD.match(text):
        return False
    return is_period(text) or bool(_month(text) or _QUARTER.fullmatch(_spelt_out(text)))


def _spelt_out(text: str) -> str:
    text = _SHORT_YEAR.sub(lambda year: f"FY {20 if int(year[1]) < 70 else 19}{year[1]}", text)
    return _GLUED_QUARTER.sub(lambda quarter: f" Q{quarter[1]} " if quarter[1] else " Q", text)


def _month(text: str) -> date | None:
    """Its first day. "2011-12" is left to be a broken year."""
    if found := _NUMBERED_MONTH.fullmatch(text):
        year, month = int(found[1] or found[4]), int(found[2] or found[3])
        return None if text[4:5] == "-" and text[5:].isdigit() and (year + 1) % 100 == month else date(year, month, 1)
    found = _NAMED_MONTH.fullmatch(text)
    return parse_date(f"1 {found[1]} {found[2]}") if found else None
