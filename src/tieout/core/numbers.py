"""The one number parser: digits, separators and signs, in any usual convention."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, NamedTuple

from tieout.core.cldr import habits_of
from tieout.core.locales import asks_for_payment, has_day_first, has_decimal_comma, has_year_first

MINUS = "−–—‐‑-"  # the hyphen is last, so that this can end a character class
_SPACE = "[ \xa0\u202f\u2009]"
_SPACED = rf"[1-9][0-9]{{0,2}}(?:{_SPACE}[0-9]{{3}})+(?![0-9])(?:[.,][0-9]+)?"
_MARKED = r"[0-9]+(?:[.,'’][0-9]+)*|(?<![\w.])\.[0-9]+"
DIGITS = rf"(?:{_SPACED}|{_MARKED})"

_WHOLE = re.compile(DIGITS)
_PLAIN = re.compile(
    r"-?(?![1-9][0-9]{0,2}[.,][0-9]{3}$)"
    r"(?:(?:[0-9]+|[1-9][0-9]{0,2}(?: [0-9]{3})+)(?:[.,][0-9]+)?|[1-9][0-9]{0,2}(?:,[0-9]{3})+\.[0-9]+)"
)
_THOUSANDS = r"(?<=[$€£'’])000(?![0-9])"  # "$000s" is a scale
_IN_PROSE = {
    spaces: re.compile(rf"(?<![\w.,/])(?P<minus>(?<![^\s(:=$€£])[{MINUS}])?(?!{_THOUSANDS})(?P<digits>{digits})")
    for spaces, digits in ((True, DIGITS), (False, _MARKED))
}
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:_[0-9]{3})+|[1-9][0-9]?(?:_[0-9]{2})+_[0-9]{3}")  # Western or Indian
_BY_COMMAS = re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{3}){1,6}")
_AMBIGUOUS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
MAY_SHOW_SPACES = re.compile(r"[^\S\n](?<=\d.)\d{3}")  # it starts with the space, which is quick to find
_SHOWS_SPACES = re.compile(rf"\d(?<![\d.,]\d)\d{{0,2}}{_SPACE}\d{{3}}(?!\d|[.,]\d{{3}})")
_SHOWS_MARKS = re.compile(r"[.,](?<=\d.)\d{3}(?!\d)")
_SHOWS_SIDE = re.compile(r"([CDcd])(?:(?<=\d.)|(?<=\d .))[Rr]\b")
_RUPEES = re.compile(r"₹|\b(?:Rs|INR|[Cc]rores?|[Ll]akhs?)(?![a-z])")
_MOST_DIGITS = 24  # longer runs are identifiers, and would not survive Decimal's 28 digits of arithmetic


@dataclass(frozen=True, slots=True)
class Convention:
    """How a document writes numbers and dates. It decides only what their own shape leaves open."""

    decimal: Literal[".", ","] = "."  # in 1.234
    spaces: bool = False  # whether "1 234" in a sentence is one number
    day_first: bool = True  # in 03/04/2025
    year_first: bool = True  # in 25-04-03
    decimal_guessed: bool = False
    order_guessed: bool = False
    owed_is_positive: bool = False  # as on a bill, where "CR" is a minus; on an account's statement "DR" is
    has_crores: bool = False  # whether "Cr" is a crore: it has rupees, and is neither a bill nor an account

    @classmethod
    def of(cls, text: str, locale: str | None = None) -> "Convention":
        """The convention that a text's unambiguous numbers and dates follow, unless a locale is given."""
        spaced = len(_SHOWS_SPACES.findall(text)) if MAY_SHOW_SPACES.search(text) else 0
        spaces = spaced * 4 >= len(_SHOWS_MARKS.findall(text))
        sides = {side.upper() for side in _SHOWS_SIDE.findall(text)}
        owed = bool(sides) and asks_for_payment(text)
        crores = sides == {"C"} and not owed and bool(_RUPEES.search(text))
        if locale:
            habits = habits_of(locale)
            mark: Literal[".", ","] = "," if habits.decimal_comma else "."
            return cls(mark, spaces, habits.day_first, habits.year_first, False, False, owed, crores)
        comma = has_decimal_comma(text, spaces and spaced > 0)
        mark, day = "," if comma.holds else ".", has_day_first(text, comma)
        return cls(mark, spaces, day.holds, has_year_first(text), comma.guessed, day.guessed, owed, crores)


class Number(NamedTuple):
    """A number in a text. `value` keeps its printed decimals."""

    value: Decimal
    start: int
    end: int


def parse_plain(text: str) -> Decimal | None:
    """The value of the commonest shapes, which mean the same in every convention: "-1 234", "12,5" and "1,234.50"."""
    if len(text) > _MOST_DIGITS or not _PLAIN.fullmatch(text):
        return None
    return Decimal(text.replace(" ", "").replace(",", "" if "." in text else "."))


def parse_digits(text: str, convention: Convention) -> Decimal | None:
    """The value of unsigned digits and separators, or None if they do not form one number."""
    if (value := parse_plain(text)) is not None:
        return None if value.is_signed() else value
    if convention.decimal == "." and _BY_COMMAS.fullmatch(text):  # as most of a filing's figures are
        return Decimal(text.replace(",", ""))
    if not _WHOLE.fullmatch(text) or sum(map(str.isdigit, text)) > _MOST_DIGITS:
        return None
    if text.isdigit():
        return Decimal(text)
    mark = _decimal_mark(text, convention)
    whole, _, fraction = text.rpartition(mark) if mark else (text, "", "")
    separators = set(re.findall(r"\D", re.sub(_SPACE, " ", whole)))
    groups = re.sub(r"\D", "_", whole)
    if separators and (len(separators) > 1 or mark in separators or not _GROUPED.fullmatch(groups)):
        return None
    if fraction and not fraction.isdigit():
        return None
    return Decimal(groups.replace("_", "") + (f".{fraction}" if fraction else ""))


def _decimal_mark(text: str, convention: Convention) -> str | None:
    marks = re.findall("[.,]", text)
    if not marks or (len(marks) > 1 and len(set(marks)) == 1):
        return None
    if _AMBIGUOUS.fullmatch(text) and marks[0] != convention.decimal:
        return None
    return str(marks[-1])


def find_numbers(text: str, convention: Convention) -> Iterator[Number]:
    """The numbers in running text. A dash is a minus only where it does not join two things."""
    for match in _IN_PROSE[convention.spaces].finditer(text):
        value = parse_digits(match["digits"], convention)
        if value is not None:
            yield Number(-value if match["minus"] else value, *match.span())
