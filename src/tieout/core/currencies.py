"""Which currency a sign, code or word in a document stands for."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from tieout.core.knowledge import load_toml
from tieout.core.text import bare
from tieout.core.units import find_currencies

_DATA = load_toml("tieout.core", "units.toml")
_USUAL = {bare(spelling): code for code, spellings in _DATA["currencies"].items() for spelling in spellings}
_SHARED: dict[str, dict[str, str]] = _DATA["shared"]
_GOES_ON_AS_A_CODE = re.compile(r"\d(?![\d,.']*[.,]\d\d)")


class CurrencySign(NamedTuple):
    code: str
    start: int
    end: int
    alone: bool  # with no number beside it


def currency_of(spelling: str, document: str = "") -> str | None:
    """The ISO code that a spelling stands for. The document's text tells whose dollars or crowns they are."""
    folded = bare(spelling).lower().strip()
    if folded in _SHARED:
        return _meant(folded, document)
    return _USUAL.get(folded) or (spelling if re.fullmatch("[A-Z]{3}", spelling) else None)


def written_in(sign: str, country: str) -> str:
    """Return a spelling that leaves no doubt of what a sign means in a country: "$" is "AUD" in Australia."""
    code = _DATA["local"].get(bare(sign).lower().rstrip("."), {}).get(country)
    return _DATA["currencies"][code][0].upper() if code else sign


def may_mean(printed: str, code: str) -> bool:
    """Return whether the currency in a text is a sign that may stand for this one, as "$" may for CAD."""
    signs = (bare(printed[start:end]).lower() for start, end in find_currencies(printed))
    return any(code in _DATA["local"].get(sign, {}).values() for sign in signs)


@lru_cache(maxsize=8)
def _meant(sign: str, document: str) -> str:
    usual, marks = _USUAL[sign], _SHARED[sign]
    named = {
        _USUAL.get(word) for start, end in find_currencies(document) if (word := document[start:end].lower()) != sign
    }
    marked = (code for code, mark in marks.items() if re.search(rf"(?<![A-Za-z])(?:{mark})\b", document))
    return next((code for code in (usual, *marks) if code in named), None) or next(marked, usual)


def currencies_in(text: str, document: str) -> Iterator[CurrencySign]:
    """A sign or a code anywhere, and a word only beside a number: "Euro" may be in a name, and "RS232" is no sum."""
    for start, end in find_currencies(text):
        spelling = text[start:end]
        code = currency_of(spelling, document)
        by_number = re.search(r"[\d-] ?$", text[:start]) or re.match(r"\.? ?-?\d", text[end:])
        stands_out = spelling == code or not spelling.isalpha() or len(text) < len(spelling) + 3
        if code and (by_number or stands_out) and not (spelling.isalpha() and _GOES_ON_AS_A_CODE.match(text, end)):
            yield CurrencySign(code, start, end, not by_number)
