"""The one period parser, for headers, sentences and questions.

`scanning` finds the pieces, such as "three months" and "June 30, 2024". Here those that belong together are joined.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from tieout.core.dates import YEAR
from tieout.core.numbers import Convention
from tieout.core.periods import MONTH, UNKNOWN_CALENDAR, YEAR_LONG, FiscalCalendar, Period, month_end, months_between
from tieout.core.text import bare
from tieout.core.units import measure_around
from tieout.language.periods.scanning import Piece, pieces_in
from tieout.language.periods.words import NOTHING, PeriodWords

_USUAL = Convention()
_LONGEST_RANGE = 560  # days; a first financial year may be 18 months long
_JOINS = re.compile(
    r"[ ,/'-]*(?:(?:s|of|in|for|then|ended|ending|to|through|on|as|the|fiscal|year|fy|cy|av|des|zum)\b[ ,]*)*(?:fy|cy)?"
)
_LISTS = re.compile(r"-?,? ?(?:and|och|und|or|vs\.?|versus|&|/)? ?(?:the )?(?:fiscal )?")
_RANGE, _RANGE_IN_HEADER = re.compile(r" ?--? ?"), re.compile(r"\W*(?:to|through|till|tom|t o m|bis)?\W*")
_SHORT_DATE = re.compile(r"(?<![\d.,])([0-4]\d)([01]\d)([0-3]\d)(?![\d.,])")
_NUMBERED_MONTH = re.compile(rf"({YEAR})(?:-?m|-)(0[1-9]|1[0-2])|(0?[1-9]|1[0-2])[/.]({YEAR})")
_AROUND_PERIOD = re.compile(r"\b(?:fiscal|year|fy|cy|ended|ending|as of|as at|at|per|yr\d*)\b|\(\w\)|[\W_]")
_ENDS_IN_FIGURE = re.compile(r"\d ?(?:(?:mi[lo]|bil|tus|thou|tau|tsd|mrd|mn|bn)[a-z]*\.? )?$")
_COUNTING = re.compile(r"\b(?:had|has|have|employs|employed|about|some|nearly|hade|har|cirka|drygt|hatte|hat|rund) $")
_COUNTED = re.compile(r" (?:[a-z]{4,}s|people|staff|anstallda|[a-z]+(?:er|ar|en))\b")


class PeriodSpan(NamedTuple):
    """`period` is None for a day or a part of a year whose year is not known."""

    period: Period | None
    start: int
    end: int


def find_periods(folded: str, convention: Convention, calendar: FiscalCalendar) -> Iterator[PeriodSpan]:
    """Yield the periods of a sentence, which is in lower case and without diacritics."""
    pieces = [piece for piece in pieces_in(folded, convention) if not _is_number(folded, piece)]
    for words, start, end in _joined(folded, pieces, _RANGE):
        yield PeriodSpan(words.period(calendar) if words.year or words.has_length else None, start, end)


@lru_cache(maxsize=16384)
def period_words(text: str, convention: Convention = _USUAL) -> tuple[PeriodWords, ...]:
    """Return what a header, label or caption says of each period that it names."""
    folded = _SHORT_DATE.sub(r"20\1-\2-\3 ", bare(text).lower())
    if month := _numbered_month(folded):
        return (month,)
    return tuple(piece.words for piece in _joined(folded, pieces_in(folded, convention), _RANGE_IN_HEADER))


def header_words(path: Sequence[str], convention: Convention = _USUAL) -> PeriodWords:
    """Return what the headers over a column say together. One that sets two periods against each other says nothing."""
    said = NOTHING
    for words in period_words(" ".join(path), convention)[::-1]:
        if words.year and said.year and words.year != said.year:
            return NOTHING
        said = said.within(words)
    return said


def parse_period(text: str, calendar: FiscalCalendar = UNKNOWN_CALENDAR) -> Period | None:
    """Return the one period that a header names."""
    return header_words((text,)).period(calendar)


@lru_cache(maxsize=16384)
def without_periods(text: str) -> str:
    """Return what a header or label says besides its periods."""
    folded = bare(text).lower()
    if _numbered_month(folded):
        return ""
    for _, start, end in reversed(list(_joined(folded, pieces_in(folded, _USUAL), _RANGE_IN_HEADER))):
        text = f"{text[:start]} {text[end:]}"
    return " ".join(text.split()).strip(" ,:-–/")


@lru_cache(maxsize=16384)
def is_only_period(text: str) -> bool:
    """Return whether a text names a period with its year, and nothing else."""
    if len(text) > 60 or not any(map(str.isdigit, text)) or not any(words.year for words in period_words(text)):
        return False
    return not _AROUND_PERIOD.sub("", _SHORT_DATE.sub("", without_periods(text)).lower())


def _numbered_month(folded: str) -> PeriodWords | None:
    """Read "2024-03", "2024M03" and "3/2024". "2011-12" is left to be a broken year."""
    if not (found := _NUMBERED_MONTH.fullmatch(folded)):
        return None
    year, month = int(found[1] or found[4]), int(found[2] or found[3])
    is_broken_year = folded[4:5] == "-" and folded[5:].isdigit() and (year + 1) % 100 == month
    return None if is_broken_year else PeriodWords(year, month, months=MONTH)


def _joined(folded: str, pieces: Sequence[Piece], range_joint: re.Pattern[str]) -> Iterator[Piece]:
    """Join a length to its date and the two days of a range, and let the members of a list complete each other."""
    joined: list[Piece] = []
    for piece in pieces:
        last = joined[-1] if joined else None
        words = last and _together(last, piece, folded[last.end : piece.start], range_joint)
        if last and words:
            joined[-1] = Piece(words, last.start, piece.end)
        else:
            joined.append(piece)
    listed = [at for at in range(1, len(joined)) if _LISTS.fullmatch(folded, joined[at - 1].end, joined[at].start)]
    for at in reversed(listed):  # "three and six months ended June 30, 2024", "Q1 and Q2 2024"
        first, second = joined[at - 1].words, joined[at].words
        if not first.year:
            outer = second if not first.quarter and not first.month else PeriodWords(second.year)
            joined[at - 1] = joined[at - 1]._replace(words=first.within(outer))
    for at in listed:  # "June 30, 2024 and 2023"
        first, second = joined[at - 1].words, joined[at].words
        if second.year and not second.has_length:
            joined[at] = joined[at]._replace(words=second.within(first))
    return iter(joined)


def _together(first: Piece, second: Piece, between: str, range_joint: re.Pattern[str]) -> PeriodWords | None:
    one, other = first.words, second.words
    if one.day and other.day and other.year and range_joint.fullmatch(between):
        return _range(one, other)
    if len(between) > 30 or not _JOINS.fullmatch(between) or (one.year and other.year) or (one.month and other.month):
        return None
    if one.has_length and other.has_length:  # "Q2 YTD", "LTM Q2"
        if 0 in (one.quarter, other.quarter):
            return one.within(other)._replace(months=YEAR_LONG, quarter=one.quarter or other.quarter or 0)
        return one.within(other)._replace(to_date=True, months=None) if one.to_date != other.to_date else None
    return one.within(other) if one.has_length or other.has_length or not one.year else None


def _range(first: PeriodWords, last: PeriodWords) -> PeriodWords | None:
    end = _day(last, last.year or 0)
    start = _day(first, first.year or end.year - ((first.month or 0) > end.month))
    if not 0 < (end - start).days < _LONGEST_RANGE:
        return None
    return last._replace(months=months_between(start, end), days=(end - start).days + 1)


def _day(words: PeriodWords, year: int) -> date:
    last = month_end(year, words.month or 12)
    return last.replace(day=min(words.day or last.day, last.day))


def _is_number(folded: str, piece: Piece) -> bool:
    """Return whether digits in a sentence only look like a year or a date, as in "$2024" and "had 2000 employees"."""
    start, end = piece.start, piece.end
    if not folded[start:end].isdigit() or end - start == 2:
        return False
    measure, first, last = measure_around(folded, start, end)
    has_own_currency = first < start and not _ENDS_IN_FIGURE.search(folded, max(0, first - 16), first)  # "5 kr 2023"
    is_counted = _COUNTING.search(folded, max(0, start - 16), start) and _COUNTED.match(folded, end)
    return end - start > 4 or has_own_currency or (last > end and measure.unit != "years") or bool(is_counted)
