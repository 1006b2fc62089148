"""The periods of a sentence or a question, each with all the words that belong to it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from tieout.core.numbers import Convention
from tieout.core.patterns import lazy
from tieout.core.periods import HALF, QUARTER, YEAR_LONG, FiscalCalendar, Period, month_end
from tieout.core.units import measure_around
from tieout.language.periods.idioms import idioms_in
from tieout.language.periods.joining import IN_SENTENCE, day_range, joined
from tieout.language.periods.scanning import Piece, pieces_in
from tieout.language.periods.spread import gathered
from tieout.language.periods.words import PeriodWords

_ENDS_IN_FIGURE = re.compile(r"\d ?(?:(?:mi[lo]|bil|tus|thou|tau|tsd|mrd|mn|bn)[a-z]*\.? )?$")
_COUNTING = re.compile(r"\b(?:had|has|have|employs|employed|about|some|nearly|hade|har|cirka|drygt|hatte|hat|rund) $")
_COUNTED = re.compile(r" (?:[a-z]{4,}s|people|staff|anstallda|[a-z]+(?:er|ar|en))\b")
_REACH = 44  # characters before a period that may belong to it
_PART = r"(?:fiscal )?(?:periods?|quarter|stretch|span|half|time|point|(?:three|six|nine)[ -]months?(?: periods?)?)"
_BEFORE = lazy(
    r"\b(?:(?:over|in|during) the course of|throughout|im (?:ver)?laufe? (?:des jahres|von)|under loppet av"
    r"|(?:latest|most recent|current)|all of|the whole of"
    r"|(?:fiscal )?(?:year|quarter|period)[ -]end(?: of)?|close of|fiscal|financial|calendar"
    r"|(?:fiscal|financial|calendar) year|rakenskapsaret|geschaftsjahr(?:es)?"
    r"|(?<=the )period|(?:last|final) day of|perioden|zeitraum)[ -]$"
)
_AFTER = lazy(
    r"(?: (?:fiscal|financial|calendar) year| (?:fiscal )?(?:year|quarter|period)[ -]end| (?:quarter|period|stretch)"
    r"(?![ -](?:on|over|to)[ -])| (?:drew|came) to (?:a close|an end)| close(?! to| of)| basis| as a whole"
    r"| of (?:the|that|the same) (?:fiscal )?year(?! before| earlier)| that year| av aret| des jahres)+\b(?!-)"
)
_SAME = lazy(
    rf"\b(?:same|comparable|corresponding|equivalent|motsvarande|samma|gleichen|selben)"
    rf"(?: (?P<part>{_PART}|kvartal|quartal|zeitraum)(?: (?:of|in|for))?)? (?P<fiscal>fiscal (?:year )?)?$"
)
_PART_AFTER = lazy(rf" (?P<part>{_PART})\b(?![ -]end)")
_OF_YEAR = {
    -1: r"(?:the )?(?:last|prior|previous)(?: fiscal)?[ -]year|(?:a|one|the) year (?:ago|earlier|before)"
    r"|year[ -](?:ago|earlier)|forra aret|i fjol|foregaende ar|vorjahr(?:es|s)?",
    0: r"this(?: fiscal)? year|the current(?: fiscal)? year|i ar|dieses jahres",
}
_YEAR_AFTER = {step: lazy(rf" (?:of |in |des |im )?(?:{words})\b") for step, words in _OF_YEAR.items()}
_YEAR_BEFORE = {step: lazy(rf"\b(?:{words})(?:'?s)? (?:fiscal )?$") for step, words in _OF_YEAR.items()}
_THROUGH = lazy(r"\b(?:through|thru|till och med|bis einschliesslich) (?:the )?(?:end of )?(?:the )?(?:fiscal )?$")
_AS_OF = lazy(r"(?<!due )(?<!payable )(?<!ends )(?<!end )\b(?:at|on|as of|per|zum) $")
_LAST_WEEK = 24  # the day after which a month's last week begins
_FROM = lazy(r"\b(?:from|between|fran|mellan|vom|von|zwischen) $")
_UNTIL = lazy(r",? (?:(?P<through>through|thru|till och med)|to|until|and|till|och|bis(?: zum)?|und) ")
_WHICH_ENDED = lazy(r",? \(?(?:the |its |a |or the )?(?:(?:which|that) )?(?P<ended>end(?:ed|ing|s) (?:on |in )?)?")


class PeriodSpan(NamedTuple):
    """`period` is None for a day or a part of a year whose year is not known."""

    period: Period | None
    start: int
    end: int
    repeats: bool = False  # it is a piece of a period that an earlier span gives in full


def find_periods(folded: str, convention: Convention, calendar: FiscalCalendar) -> Iterator[PeriodSpan]:
    """Yield the periods of a sentence, which is in lower case and without diacritics."""
    found = pieces_in(folded, convention, idioms_in(folded, calendar.now))
    if not found:
        return
    pieces = [_with_named_year(folded, piece, calendar.now) for piece in found if not _is_number(folded, piece)]
    pieces = _merged(folded, joined(folded, _apart(pieces), IN_SENTENCE))
    pieces = [_counted_from_start(folded, piece, calendar) for piece in pieces]
    pieces = _apart([_same_part(folded, piece, pieces, calendar) for piece in pieces])
    pieces, repeated = gathered(folded, pieces, calendar)
    for at, (words, start, end) in enumerate(_apart([_widened(folded, piece) for piece in pieces], pieces)):
        period = words.period(calendar)
        if not period and words.months == QUARTER and calendar.now:  # "the quarter" of a 10-K is still not its year
            period = words._replace(year=calendar.now.year).period(calendar)
        is_any_day = words.day and not words.year and not words.has_length  # as "the fee is due on June 30" has
        is_closing_day = period and period.quarter and (words.day or 0) > _LAST_WEEK and _before(_AS_OF, folded, start)
        yield PeriodSpan(None if is_any_day and not is_closing_day else period, start, end, at in repeated)


def _apart(pieces: list[Piece], cores: list[Piece] | None = None) -> list[Piece]:
    """Return the pieces with no overlap. Words that two have taken go to the first, up to the second's core."""
    for at in range(1, len(pieces)):
        first, second = pieces[at - 1 : at + 1]
        if first.end > second.start:
            cut = min(first.end, cores[at].start if cores else second.end - 1)
            pieces[at - 1 : at + 1] = first._replace(end=cut), second._replace(start=cut)
    return pieces


def _before(pattern: re.Pattern[str], folded: str, start: int) -> re.Match[str] | None:
    return pattern.search(folded, max(0, start - _REACH), start)


def _with_named_year(folded: str, piece: Piece, now: Period | None) -> Piece:
    """Read "Q2 last year" and "this year's first half"."""
    words, start, end = piece
    if words.year or not now:
        return piece
    for step in _OF_YEAR:
        if said := _YEAR_AFTER[step].match(folded, end) or _before(_YEAR_BEFORE[step], folded, start):
            year = now.end.year if words.month and now.end else now.year
            return Piece(words._replace(year=year + step), min(start, said.start()), max(end, said.end()))
    return piece


def _merged(folded: str, pieces: list[Piece]) -> list[Piece]:
    """Join two days that bound a period, and a period's name with the day on which it ended."""
    merged = pieces[:1]
    for piece in pieces[1:]:
        if both := _between_days(folded, merged[-1], piece) or _named_twice(folded, merged[-1], piece):
            merged[-1] = both
        else:
            merged.append(piece)
    return merged


def _between_days(folded: str, first: Piece, last: Piece) -> Piece | None:
    """Read "from January 1 to June 30, 2023". From one period's last day to another's is a change, and no period."""
    one, other = first.words, last.words
    joint = one.day and other.day and other.year and _UNTIL.fullmatch(folded, first.end, last.start)
    if not joint or one.has_length or other.has_length:
        return None
    is_whole = one.day == 1 and other.day == month_end(other.year or 1, other.month or 1).day
    opening = _before(_FROM, folded, first.start)
    is_range = (is_whole or joint["through"]) and (opening or joint[0].strip(", ") not in ("and", "och", "und"))
    words = day_range(one, other) if is_range else None
    if not words or (words.months or 0) % QUARTER:
        return None
    return Piece(words, opening.start() if opening else first.start, last.end)


def _named_twice(folded: str, name: Piece, dated: Piece) -> Piece | None:
    """Read "FY25, the year ended February 1, 2025" and "Q2 2023 (ended July 1)". The day counts."""
    one, other = name.words, dated.words
    joint = other.month and not one.month and _WHICH_ENDED.fullmatch(folded, name.end, dated.start)
    months = one.months or YEAR_LONG
    if not joint or not one.year or not (joint["ended"] or other.months == months):
        return None
    if not other.year or abs(other.year - one.year) > 1:
        return name._replace(end=dated.end + folded.startswith(")", dated.end)) if not other.year else None
    closes = "(" in joint[0] and folded.startswith(")", dated.end)
    return Piece(other._replace(months=months), name.start, dated.end + closes)


def _counted_from_start(folded: str, piece: Piece, calendar: FiscalCalendar) -> Piece:
    """Read "through June" and "through Q3" as this year up to then."""
    words, now = piece.words, calendar.now
    is_end = (words.month and not words.day and not words.has_length) or (words.quarter and words.months == QUARTER)
    through = _before(_THROUGH, folded, piece.start) if is_end else None
    period = through and words.period(calendar)
    if not through or not period or (now and period.order[:2] > now.order[:2]):
        return piece
    if re.search(r"\b(?:from|since)\b", folded[: piece.start]):
        return piece
    return Piece(words._replace(months=None, to_date=True), through.start(), piece.end)


def _same_part(folded: str, piece: Piece, pieces: list[Piece], calendar: FiscalCalendar) -> Piece:
    """Read "the same period of 2022" and "the 2022 quarter" as that year's match of the sentence's other period."""
    words, start, end = piece
    if not words.year or words.quarter:
        return piece
    after = None if words.has_length else _PART_AFTER.match(folded, end)
    if words.month:  # "the June 2023 quarter"
        return piece._replace(words=words._replace(months=QUARTER)) if after and "quarter" in after[0] else piece
    same = _before(_SAME, folded, start)
    part = (same and same["part"]) or (after and after["part"]) or (same and words.has_length and folded[start:end])
    if not part:
        return piece
    lengths = (("three|quart|kvart", QUARTER), ("six|half", HALF), ("nine", 9))
    months = next((length for said, length in lengths if re.search(said, part)), None)
    others = sorted(pieces, key=lambda other: abs(other.start - start))
    named = (other.words.period(calendar) for other in others if other is not piece and not other.words.is_bare_year)
    model = next((one for one in (*named, calendar.now) if one and (not months or one.months in (months, None))), None)
    span = same.start() if same else start, after.end() if after else end
    if not model or not (model.interim or model.months is None):
        return Piece(words._replace(months=months), *span)
    is_fiscal = re.search("fiscal|fy", folded[span[0] : end]) or not model.end or model is calendar.now
    match = replace(model, months=months or model.months)
    if is_fiscal and match.quarter:
        return Piece(PeriodWords(words.year, months=match.months, quarter=match.quarter), *span)
    month, day = (match.end.month, match.end.day) if match.end else (None, None)
    return Piece(PeriodWords(words.year, month, day, match.months), *span)


def _widened(folded: str, piece: Piece) -> Piece:
    """Take in the words that only dress a period, as "fiscal", "over the course of" and "basis" do."""
    words, start, end = piece
    while before := _before(_BEFORE, folded, start):
        start = before.start()
    after = _AFTER.match(folded, end)
    return Piece(words, start, after.end() if after else end)


def _is_number(folded: str, piece: Piece) -> bool:
    """Return whether digits in a sentence only look like a year or a date, as in "$2024" and "had 2000 employees"."""
    start, end = piece.start, piece.end
    if not folded[start:end].isdigit() or end - start == 2:
        return False
    measure, first, last = measure_around(folded, start, end)
    has_own_currency = first < start and not _ENDS_IN_FIGURE.search(folded, max(0, first - 16), first)  # "5 kr 2023"
    is_counted = _COUNTING.search(folded, max(0, start - 16), start) and _COUNTED.match(folded, end)
    return end - start > 4 or has_own_currency or (last > end and measure.unit != "years") or bool(is_counted)
