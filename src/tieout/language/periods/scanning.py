"""The pieces of a text that speak of time: dates, years, months and lengths, in English, Swedish and German."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from typing import NamedTuple

from tieout.core.dates import DAY_OF_YEAR, MONTH_NAME, YEAR, find_dates, find_years, full_year, month_named
from tieout.core.numbers import Convention
from tieout.core.patterns import any_of, lazy
from tieout.core.periods import HALF, MONTH, QUARTER, YEAR_LONG
from tieout.language.periods.words import PeriodWords

ORDINALS = {
    word: number
    for number, words in enumerate(
        ("first 1st forsta erste", "second 2nd andra zweite", "third 3rd tredje dritte", "fourth 4th fjarde vierte"), 1
    )
    for word in words.split()
}
COUNTS = {
    word: int(words.split()[0])
    for words in (
        *("3 three tre drei", "6 six sex sechs", "9 nine nio neun", "12 twelve tolv zwolf", "13 thirteen"),
        *("14 fourteen", "16 sixteen", "17 seventeen", "24 twenty-four", "26 twenty-six", "27 twenty-seven"),
        *("28 twenty-eight", "36 thirty-six", "39 thirty-nine", "40 forty", "52 fifty-two", "53 fifty-three"),
    )
    for word in words.split()
}
_NTH = any_of(ORDINALS)
_COUNT = any_of(word.replace("-", joint) for word in COUNTS for joint in " -")
_FEW = any_of(word for word, count in COUNTS.items() if count <= YEAR_LONG)
_MONTHS = r"[ -]?(?:months?|mos\b\.?|manader(?:na)?|monaten?)(?: periods?)?"
_ENDED = (
    r"(?= ?(?:then )?(?:end|to \d|to [a-z]{3,9} \d|through|(?:of|in|av) (?:the )?(?:fiscal|fy|year|\d{4})|\d{4}|fy))"
)
_SHORT_YEAR = r"(?P<yy>(?:[ /-]?(?:fy|f|cy)? ?'|[ /-]?(?:fy|f|cy)|[/-]|)\d\d(?![\d%]|[.,]\d)| \d\d$)?"
_LENGTH = lazy(
    r"(?<![a-z$€£])(?=[a-z\d])(?:"
    rf"(?:(?:f|fy|(?<=\d{{4}})|(?<![\d.,]))q(?P<q>[1-4])|(?<=\d{{4}})k(?P<k>[1-4])|(?<![\d.,])f?(?P<q2>[1-4])f?q"
    r"|h(?P<h>[12])|(?<![\d.,])(?P<h2>[12])h"
    r"|(?<![\d.,])(?<![a-z]{3} )(?P<m>[369]|12)m(?=[ ']?(?:20)?\d\d(?![\d%]|[.,]\d)))"
    rf"{_SHORT_YEAR}(?:(?=(?:fy|cy)?{YEAR})|(?![a-z0-9]))"
    r"|(?:(?:kvartal|kv\.?|quartal|quarter) ?(?P<q3>[1-4])(?![.,]\d)|(?P<q4>[1-4])\. (?:quartals?|kvartal)"
    rf"|(?P<nth>{_NTH})[nsr]?[ -](?:fiscal )?(?:quarters?|qtr|kvartal(?:et)?|quartals?)"
    rf"|(?P<nth_half>{_NTH}|[12]\.)[nsr]?[ -](?:half(?:[ -]year)?|halvar(?:et)?|halbjahr(?:es)?)"
    r"|(?P<half>half[ -]year|halvaret|halbjahr)"
    rf"|(?P<trailing>ltm|ttm|r12m?|(?:last|trailing|past|senaste|letzten)[ -](?:twelve|12|tolv|zwolf){_MONTHS}"
    r"|trailing four quarters|rullande (?:12|tolv)(?: man(?:ader)?)?)"
    r"|(?P<to_date>ytd|year[ -]to[ -]date|so far this year|hittills i ar|seit jahresbeginn)"
    rf"|(?P<both>{_FEW})(?:{_MONTHS})?-?(?= and {_FEW}{_MONTHS}{_ENDED})"
    rf"|(?:first|forsta|ersten) (?P<first>{_FEW}){_MONTHS}|(?P<count>{_FEW}){_MONTHS}{_ENDED}"
    rf"|(?:(?<=^)(?=.{{,24}}$)|(?<=\bthe ))(?P<alone>three|six|nine|[369]|twelve(?=.{{7}}$)){_MONTHS}"
    r"(?! or | and | (?:to|after|following|before)\b)"
    rf"|(?P<weeks>{_COUNT})[ -]weeks?(?: periods?)?(?:{_ENDED}|$)"
    rf"|(?P<month>{MONTH_NAME})[ -]quarter"
    rf"|(?P<from_month>{MONTH_NAME})(?: ?- ?| (?:to|through|till|bis) )(?P<to_month>{MONTH_NAME})(?! ?\d\d?\b)"
    r"|(?P<quarter>(?:fiscal )?quarter(?:s|ly period)?(?= end(?:ed|ing))|(?<=^)quarter$|qtd"
    r"|(?:(?<=\bthe )|(?<=\bthis )|(?<=\bcurrent )|(?<=\blatest ))quarter(?! of| before| earlier|ly)"
    r"|kvartalet|(?<=\bim )quartal)"
    r"|(?P<year>(?:fiscal |financial )?years?(?= end(?:ed|ing))|full[ -]year|helar(?:et)?|gesamtjahr)"
    r")(?![a-z0-9]))"
)
_MAY_HAVE_LENGTH = lazy(
    r"q|h[12]|\d[hkm]|kv|hal[fvb]|tm|r12|ytd|mo[ns]|manad|rull|week|year|hel|jahr|hitt|- ?[a-z]{3}"
    r"| (?:to|through|till|bis) [adfjmnos]"
)
_DIGIT = re.compile(r"\d")
_SHORT_NUMBER = re.compile(r"\d(?<!\d\d)\d?(?!\d)")
_MAY_BE_FISCAL = re.compile(r"[fc][y\d]|fiscal '")
_FISCAL = lazy(r"(?<![a-z0-9])(?:(?:fy|cy) ?'?|f|fiscal ')(\d\d)(?:/(\d\d))?(?![\d%]|[.,-]\d)")
_MONTH_BEFORE = re.compile(r"\b([a-z]{3,9})\.?(?:,? (?:of )?|-|)$")
_TURN_OF_YEAR = re.compile(r"(?:skiftet|turn of(?: the year)?|jahreswechsel) $")
_LAST_OF_SPAN = re.compile(rf" ?- ?({YEAR}|\d\d)(?![\d%-]|[.,]\d)")


class Piece(NamedTuple):
    words: PeriodWords
    start: int
    end: int

    @property
    def is_dated(self) -> bool:
        return bool(self.words.year or self.words.day)


def pieces_in(folded: str, convention: Convention, idioms: Iterable[Piece] = ()) -> list[Piece]:
    """Return the pieces of a lower-case text without diacritics, in order and with no overlap."""
    kept: list[Piece] = []
    has_digits = _DIGIT.search(folded)
    found = (
        *(_days(folded, convention) if has_digits else ()),
        *idioms,
        *(_lengths(folded) if _MAY_HAVE_LENGTH.search(folded) else ()),
        *(_years(folded) if has_digits else ()),
    )
    taken = bytearray(len(folded))
    for piece in found:
        if 1 in taken[piece.start : piece.end] and piece.words.year and piece.words.month and not piece.words.day:
            piece = Piece(PeriodWords(piece.words.year), piece.end - 4, piece.end)  # the month ends a range
        if 1 not in taken[piece.start : piece.end]:
            taken[piece.start : piece.end] = b"\1" * (piece.end - piece.start)
            kept.append(piece)
    return sorted(kept, key=lambda piece: piece.start)


def words_of(day: date) -> PeriodWords:
    return PeriodWords(day.year, day.month, day.day)


def _days(folded: str, convention: Convention) -> Iterator[Piece]:
    yield from (Piece(words_of(day), start, end) for day, start, end in find_dates(folded, convention) if day)
    for found in DAY_OF_YEAR.finditer(folded) if _SHORT_NUMBER.search(folded) else ():
        day = int(found["d"] or found["d2"])
        if 0 < day <= 31:
            yield Piece(PeriodWords(None, month_named((found["m"] or found["m2"]).rstrip(".")), day), *found.span())


def _years(folded: str) -> Iterator[Piece]:
    for found in _FISCAL.finditer(folded) if _MAY_BE_FISCAL.search(folded) else ():
        yield Piece(PeriodWords(full_year(found[2] or found[1])), *found.span())
    for year, start, end in find_years(folded):
        if end - start > 4 and _TURN_OF_YEAR.search(folded, max(0, start - 24), start):
            yield Piece(PeriodWords(year - 1, 12, 31), start, end)
            continue
        before = _MONTH_BEFORE.search(folded, max(0, start - 16), start)
        last = _LAST_OF_SPAN.match(folded, end)
        if last and len(last[1]) == 2 and 0 < int(last[1]) <= min(12, year % 100):  # "2024-03"
            yield Piece(PeriodWords(year, int(last[1]), months=MONTH), start, last.end())
        elif before and (month := month_named(before[1])):
            yield Piece(PeriodWords(year, month), before.start(), end)
        else:
            yield Piece(PeriodWords(year), start, end)
        if last:
            yield Piece(PeriodWords(int(last[1]) + (0 if len(last[1]) == 4 else year // 100 * 100)), *last.span(1))


def _lengths(folded: str) -> Iterator[Piece]:
    for found in _LENGTH.finditer(folded):
        year = full_year(found["yy"][-2:]) if found["yy"] else None
        if words := _length(found):
            yield Piece(words._replace(year=year), *found.span())


def _length(found: re.Match[str]) -> PeriodWords | None:
    if quarter := found["q"] or found["k"] or found["q2"] or found["q3"] or found["q4"] or ORDINALS.get(found["nth"]):
        return PeriodWords(months=QUARTER, quarter=int(quarter))
    if half := found["h"] or found["h2"] or ORDINALS.get(found["nth_half"]) or (found["nth_half"] or "")[:1]:
        return PeriodWords(months=HALF, quarter=2 * int(half)) if int(half) < 3 else None
    if count := found["first"] or found["m"]:
        return PeriodWords(months=COUNTS[count], quarter=COUNTS[count] // QUARTER)
    if count := found["both"] or found["count"] or found["alone"]:
        return PeriodWords(months=COUNTS[count])
    if count := found["weeks"]:
        weeks = COUNTS[count.replace(" ", "-")]
        return PeriodWords(months=QUARTER * round(weeks / 13), days=7 * weeks) if weeks >= 12 else None
    if found["month"]:
        return PeriodWords(month=month_named(found["month"].rstrip(".")), months=QUARTER)
    if found["from_month"]:
        first, last = (month_named(found[side].rstrip(".")) or 0 for side in ("from_month", "to_month"))
        return PeriodWords(month=last, months=(last - first) % 12 + 1)
    if found["trailing"]:
        return PeriodWords(months=YEAR_LONG, quarter=0)
    months = HALF if found["half"] else QUARTER if found["quarter"] else YEAR_LONG if found["year"] else None
    return PeriodWords(months=months, to_date=bool(found["to_date"]))
