"""Joining the pieces of a period that stand next to each other."""

import re
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from tieout.core.periods import HALF, QUARTER, YEAR_LONG, month_end, months_between
from tieout.language.periods.scanning import Piece
from tieout.language.periods.words import PeriodWords

_LONGEST_RANGE = 560  # days; a first financial year may be 18 months long
_LONGEST_JOINT = 40  # characters
_LISTS = re.compile(r"-?,? ?(?:and|och|und|or|vs\.?|versus|&|/)? ?(?:the )?(?:fiscal )?")
_GLUE = "s|of|in|for|then|ended|ending|to|through|on|as|the|fiscal|year|fy|cy|av|des|zum"
_GLUE_IN_SENTENCE = (
    "that|which|its|their|our|financial|calendar|quarter|period|stretch|months|end|close|into|counting|thru|up|until"
    "|under|ar|rakenskapsarets?|som|slutade|avslutades|den|per|till och med|t.o.m|till"
    "|im|bis|ende|jahr(?:es)?|geschaftsjahr(?:es|s)?"
)


class Joints(NamedTuple):
    """What may stand between the two days of a range, and between two parts of one period."""

    of_days: re.Pattern[str]
    of_parts: re.Pattern[str]


IN_HEADER = Joints(
    re.compile(r"\W*(?:to|through|till|tom|t o m|bis)?\W*"), re.compile(rf"[ ,/'-]*(?:(?:{_GLUE})\b[ ,]*)*(?:fy|cy)?")
)
IN_SENTENCE = Joints(
    re.compile(r" ?--? ?"), re.compile(rf"[ ,/'-]*(?:(?:{_GLUE}|{_GLUE_IN_SENTENCE})\b[ ,.-]*)*(?:fy|cy)?")
)


def joined(folded: str, pieces: Sequence[Piece], joints: Joints) -> list[Piece]:
    """Join a length to its date and the two days of a range, and let the members of a list complete each other."""
    whole: list[Piece] = []
    for piece in pieces:
        last = whole[-1] if whole else None
        words = last and _together(last, piece, folded[last.end : piece.start], joints)
        if last and words:
            whole[-1] = Piece(words, last.start, piece.end)
        else:
            whole.append(piece)
    listed = [at for at in range(1, len(whole)) if _LISTS.fullmatch(folded, whole[at - 1].end, whole[at].start)]
    for at in reversed(listed):  # "three and six months ended June 30, 2024", "Q1 and Q2 2024"
        first, second = whole[at - 1].words, whole[at].words
        if not first.year:
            outer = second if not first.quarter and not first.month else PeriodWords(second.year)
            whole[at - 1] = whole[at - 1]._replace(words=first.within(outer))
    for at in listed:  # "June 30, 2024 and 2023"
        first, second = whole[at - 1].words, whole[at].words
        if second.year and not second.has_length:
            whole[at] = whole[at]._replace(words=second.within(first))
    return whole


def _together(first: Piece, second: Piece, between: str, joints: Joints) -> PeriodWords | None:
    one, other = first.words, second.words
    if one.day and other.day and other.year and joints.of_days.fullmatch(between):
        return day_range(one, other)
    if len(between) > _LONGEST_JOINT or not joints.of_parts.fullmatch(between):
        return None
    if (one.year and other.year) or (one.month and other.month):
        return None
    if other.month and other.months and one == PeriodWords(months=other.months):  # "six months from January to June"
        return other
    if one.has_length and other.has_length:  # "Q2 YTD", "LTM Q2"
        if 0 in (one.quarter, other.quarter):
            return one.within(other)._replace(months=YEAR_LONG, quarter=one.quarter or other.quarter or 0)
        return year_to(one, other) if one.to_date != other.to_date else None
    return one.within(other) if one.has_length or other.has_length or not one.year else None


def year_to(one: PeriodWords, other: PeriodWords) -> PeriodWords:
    """Return the year to date, where one of two pieces says "YTD" and the other says how far."""
    so_far, until = (one, other) if one.to_date else (other, one)
    counted = until.months // QUARTER if until.months in (HALF, 9) and not until.month else None
    last_day = until if until.month else so_far
    quarter = until.quarter or counted or so_far.quarter
    return PeriodWords(until.year or so_far.year, last_day.month, last_day.day, None, quarter, to_date=True)


def day_range(first: PeriodWords, last: PeriodWords) -> PeriodWords | None:
    """Return the period from one day to another, if it is no longer than a financial year may be."""
    end = _day(last, last.year or 0)
    start = _day(first, first.year or end.year - ((first.month or 0) > end.month))
    if not 0 < (end - start).days < _LONGEST_RANGE:
        return None
    return last._replace(months=months_between(start, end), days=(end - start).days + 1)


def _day(words: PeriodWords, year: int) -> date:
    last = month_end(year, words.month or 12)
    return last.replace(day=min(words.day or last.day, last.day))
