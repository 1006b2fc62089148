"""The periods that a sentence names: dates, months, quarters, years and fiscal years."""

import calendar
import re
from collections.abc import Iterator
from datetime import date

from tieout.core.dates import DAY_OF_YEAR, YEAR, Period, find_dates, find_years, parse_date
from tieout.core.numbers import Convention
from tieout.core.units import measure_around

_ORDINALS = ("first forsta erste", "second andra zweite", "third tredje dritte", "fourth fjarde vierte")
_NTH = {word: str(number) for number, words in enumerate(_ORDINALS, 1) for word in words.split()}
_MONTHS = {
    "three": "3",
    "six": "6",
    "nine": "9",
    "tre": "3",
    "sex": "6",
    "nio": "9",
    "drei": "3",
    "sechs": "6",
    "neun": "9",
}
_PART = re.compile(
    rf"\b(?:q(?P<q>[1-4])|(?P<q2>[1-4])q|(?:kvartal|kv) ?(?P<q3>[1-4])|(?P<q4>[1-4])\. quartals?"
    rf"|(?P<nth>{'|'.join(_NTH)})[ns]?[ -](?:fiscal )?(?:quarter|kvartalet|quartals?)"
    rf"|(?P<half>h1|(?:first|forsta|erste[ns]?) (?:half|halvaret|halbjahr))"
    rf"|(?:first )?(?P<months>{'|'.join(_MONTHS)}|[369]|twelve|12)[ -](?:months?|manader(?:na)?|monaten?)"
    r"(?: periods?)?(?= end| of| [12])"
    rf"|(?P<quarter>quarters?)(?= end))(?![a-z0-9])"
)
_SHORT_YEAR = re.compile(r"\bfy ?'?(\d\d)\b")
_MONTH_BEFORE = re.compile(r"\b([a-z]{3,9})\.?,? (?:of )?$")
_LAST_OF_SPAN = re.compile(rf" ?- ?({YEAR}|\d\d)(?![\d%-]|[.,]\d)")
_TURN_OF_YEAR = re.compile(r"(?:skiftet|turn of(?: the year)?|jahreswechsel) $")
_ENDS_IN_FIGURE = re.compile(r"\d ?(?:(?:mi[lo]|bil|tus|thou|tau|tsd|mrd|mn|bn)[a-z]*\.? )?$")
_COUNTING = re.compile(r"\b(?:had|has|have|employs|employed|about|some|nearly|hade|har|cirka|drygt|hatte|hat|rund) $")
_COUNTED = re.compile(r" (?:[a-z]{4,}s|people|staff|anstallda|[a-z]+(?:er|ar|en))\b")
_BETWEEN = re.compile(r"[ ,/-]*(?:(?:of|in|ended|ending|the|fiscal|year|fy|av|des)[ ,]*)*")


def find_periods(folded: str, convention: Convention) -> Iterator[tuple[Period | None, int, int]]:
    """Each with its span. None stands for a part of a year, or a day, that no year is given for."""
    if not re.search(r"\d|quart|kvartal|half", folded):
        return
    parts = list(_PART.finditer(folded))
    found = sorted(_years_and_days(folded, convention), key=lambda when: when[1])
    previous: tuple[Period, int] | None = None
    for period, start, end in found:
        part = next((p for p in parts if _adjoins(folded, p.end(), start) or _adjoins(folded, end, p.start())), None)
        if part:
            parts.remove(part)
            period, start, end = _with_part(period, _name(part)), min(start, part.start()), max(end, part.end())
        elif previous and not period.end and re.fullmatch(r",? ?(?:and|och|und)? ?", folded[previous[1] : start]):
            like = previous[0]  # "June 30, 2024 and 2023"
            period = Period(period.year, like.end and _month_end(period.year, like.end.month), part=like.part)
        previous = period, end
        yield period, start, end
    yield from ((None, *part.span()) for part in parts)
    yield from ((None, *day.span()) for day in DAY_OF_YEAR.finditer(folded))


def _years_and_days(folded: str, convention: Convention) -> Iterator[tuple[Period, int, int]]:
    if not re.search(rf"{YEAR}|\d[-/.]\d\d?[-/.]\d|fy", folded):
        return
    dates = [
        span for span in find_dates(folded, convention) if span.value and not folded[span.start : span.end].isdigit()
    ]
    yield from ((Period(day.year, day), start, end) for day, start, end in dates if day)
    yield from ((Period(2000 + int(year[1])), *year.span()) for year in _SHORT_YEAR.finditer(folded))
    for year, start, end in find_years(folded):
        if any(span.start <= start < span.end for span in dates) or _is_amount(folded, start, end):
            continue
        if end - start > 4 and _TURN_OF_YEAR.search(folded, max(0, start - 24), start):
            yield Period(year - 1, date(year - 1, 12, 31)), start, end
            continue
        if last := _LAST_OF_SPAN.match(folded, end):
            yield Period(int(last[1]) + (0 if len(last[1]) == 4 else year // 100 * 100)), *last.span(1)
        month = _MONTH_BEFORE.search(folded, max(0, start - 16), start)
        first = parse_date(f"1 {month[1]} {year}") if month else None
        yield (
            (Period(year, _month_end(year, first.month)), month.start(), end)
            if month and first
            else (Period(year), start, end)
        )


def _is_amount(folded: str, start: int, end: int) -> bool:
    measure, first, last = measure_around(folded, start, end)
    has_own_currency = first < start and not _ENDS_IN_FIGURE.search(folded, max(0, first - 16), first)  # "5 kr 2023"
    is_measured = last > end and measure.unit != "years"
    return (
        has_own_currency
        or is_measured
        or bool(_COUNTING.search(folded, max(0, start - 16), start) and _COUNTED.match(folded, end))
    )


def _month_end(year: int, month: int) -> date:
    return date(year, month, calendar.monthrange(year, month)[1])


def _adjoins(folded: str, end: int, start: int) -> bool:
    return 0 <= start - end < 30 and bool(_BETWEEN.fullmatch(folded, end, start))


def _name(part: re.Match[str]) -> str | None:
    if quarter := part["q"] or part["q2"] or part["q3"] or part["q4"] or _NTH.get(part["nth"]):
        return f"Q{quarter}"
    months = "6" if part["half"] else "3" if part["quarter"] else _MONTHS.get(part["months"], part["months"])
    return f"{months} months" if months in "369" else None


def _with_part(period: Period, part: str | None) -> Period:
    return Period(period.year, period.end, part=part)
