"""One period whose pieces are spread over a sentence: "Halfway through 2023, sales were 5 for the year so far"."""

import re
from itertools import combinations

from tieout.core.patterns import lazy
from tieout.core.periods import YEAR_LONG, FiscalCalendar
from tieout.language.periods.joining import year_to
from tieout.language.periods.scanning import Piece
from tieout.language.periods.words import PeriodWords

_MOST_PIECES = 6
_YEARS_BACK = 4  # a year that is further from the report's own is that of a plan, a loan or a law
_REACH = 30  # characters before a period
_FILLING = r"(?: (?:the|its|their|our|fiscal|financial|calendar|year|end|of|in|at|on|for))* $"
_IS_ANOTHER_TIME = lazy(
    r"\b(?:from|since|versus|vs\.?|against|than|over|to|(?:compared|comparison) with|between|until|before|after"
    r"|despite|due|matur\w+|expir\w+|issued|acquired|built|founded|launched|signed|granted|announced|began|made"
    rf"|fran|sedan|mot|jamfort med|till|mellan|seit|als|gegenuber|zwischen){_FILLING}|\ban? \w+ $"
)
_SETS_TIME = lazy(rf"\b(?:in|for|during|closed|finished|ended|at|as of|under|i|im){_FILLING}|^(?:fiscal )?$")
_SETS_APART = lazy(
    r"\b(?:and|or|but|while|versus|vs|against|than|compar\w+|from|between|och|eller|men|mot|und|oder|gegenuber)\b|;"
)
_RELATES = lazy(r"(?:%|percent(?:age)?|share|portion|proportion|fraction|much|part|andel) (?:of|av)\b|differen|minus")
_TURNS = lazy(r", (?!counting|through)|\b(?:due|driven|helped|thanks|because|including|following|after|which|when)\b")
_NUMBER = re.compile(r"(?<![\w.,])\d[\d.,]*(?: \d{3}\b)*")


def gathered(folded: str, pieces: list[Piece], calendar: FiscalCalendar) -> tuple[list[Piece], set[int]]:
    """Return the pieces, each completed by the others, and the places of those that only add to an earlier one."""
    if not 1 < len(pieces) <= _MOST_PIECES:
        return pieces, set()
    pieces, repeated = list(pieces), set[int]()
    free = [at for at, piece in enumerate(pieces) if _is_the_sentences_own(folded, piece, calendar)]
    numbers = [n.start() for n in _NUMBER.finditer(folded) if not any(p.start <= n.start() < p.end for p in pieces)]
    for at, later in combinations(free, 2):
        first, second = pieces[at], pieces[later]
        if at in repeated or later in repeated:
            continue
        between = [place for place in numbers if first.end <= place < second.start]
        is_parted = between and (len(numbers) > 1 or _TURNS.search(folded, between[0], second.start))
        words = None if _RELATES.search(folded) else _as_one(first.words, second.words, calendar)
        only_repeats = words and len(numbers) < 2 and words.period(calendar) == first.words.period(calendar)
        if words and (only_repeats or not (is_parted or _is_set_apart(folded, first, second))):
            pieces[at] = first._replace(words=words)
            repeated.add(later)
        elif not second.words.year:
            pieces[later] = second._replace(words=_in_year_of(second.words, first.words, calendar))
    return pieces, repeated


def _is_the_sentences_own(folded: str, piece: Piece, calendar: FiscalCalendar) -> bool:
    """Return False for a period that is looked back to, and for a year that only names something: "the 2030 notes"."""
    words, now, reach = piece.words, calendar.now, max(0, piece.start - _REACH)
    lead = None if words.to_date else _IS_ANOTHER_TIME.search(folded, reach, piece.start)
    if lead and not (lead[0].startswith("over") and (not words.year or not lead.start())):
        return False
    if words.has_length or not words.year:
        return True
    is_named = folded.startswith("f", piece.start) or folded.endswith("fiscal ", 0, piece.start)
    is_recent = not now or -_YEARS_BACK <= words.year - now.year <= 1
    return is_recent and bool(is_named or _SETS_TIME.search(folded, reach, piece.start))


def _is_set_apart(folded: str, first: Piece, second: Piece) -> bool:
    """An "and" parts two periods that could each stand alone. Beside a year it is more often a label's."""
    joints = [joint[0] for joint in _SETS_APART.finditer(folded, first.end, second.start)]
    has_year = first.words.is_bare_year or second.words.is_bare_year
    is_listed = second.start - first.end < len(", and for the full ")
    return any(joint != "and" or is_listed or not has_year for joint in joints)


def _as_one(one: PeriodWords, other: PeriodWords, calendar: FiscalCalendar) -> PeriodWords | None:
    """Return what two pieces say together, or None if they cannot be of one period."""
    if one.year and other.year:
        periods = [period for words in (one, other) if (period := words.period(calendar))]
        if len({period.year for period in periods}) > 1 or not (one.has_length or other.has_length):
            return None
        one, other = (one, other._replace(year=None)) if one.month else (one._replace(year=None), other)
    if one.is_bare_year or other.is_bare_year:
        year, part = (one, other) if one.is_bare_year else (other, one)
        return None if part.day and not part.has_length else _in_year_of(part, year, calendar)
    if one.to_date != other.to_date:
        until = other if one.to_date else one
        return None if until.months == YEAR_LONG else year_to(one, other)
    if one.conflicts_with(other):
        return None
    dated, named = (one, other) if one.month else (other, one)
    if dated.month and calendar.month:
        period = dated._replace(year=dated.year or named.year).period(calendar)
        quarter = 4 if named.months == YEAR_LONG and named.quarter is None else named.quarter
        if not period or not period.quarter or (quarter and quarter != period.quarter):
            return None
        dated = dated if dated.year else _in_year_of(dated, named, calendar)
    elif dated.month and named.quarter:
        return None
    return dated.within(named)._replace(quarter=named.quarter if dated.quarter is None else dated.quarter)


def _in_year_of(part: PeriodWords, whole: PeriodWords, calendar: FiscalCalendar) -> PeriodWords:
    """Return a part of a year with the fiscal year of another period. "YTD" also takes where that one ends."""
    period = whole.period(calendar) if whole.year else None
    if part.year or not period:
        return part
    if part.month:  # its year is the calendar's
        is_early = calendar.month and part.month > calendar.month
        return part._replace(year=period.year + calendar.lag - bool(is_early))
    is_open = not part.quarter and (part.to_date or part.months == period.months) and period.interim
    return part._replace(year=period.year, quarter=period.quarter if is_open else part.quarter)
