"""How numbers and dates are written, by what a document shows."""

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from tieout.core.knowledge import load_toml
from tieout.core.patterns import lazy
from tieout.core.text import bare

_HINTS = {
    name: lazy(rf"(?:(?<![A-Za-z])|(?![A-Za-z]))(?:{pattern})(?![A-Za-z])")
    for name, pattern in load_toml("tieout.core", "locales.toml").items()
}
_SHOWS_COMMA = lazy(
    r"(?<![\d.,])(?:\d+,(?:\d\d?|-)|0,\d+|\d{1,3}(?:\.\d{3})+,(?:\d+|-)|\d{1,3}(?:\.\d{3}){2,})(?![.,]?\d)"
)
_SHOWS_POINT = lazy(
    r"(?<![\d.,])(?:\d+\.(?:\d\d?|\d{4,})|0\.\d+|\d{1,3}(?:,\d{2,3})+\.\d+|\d{1,3}(?:,\d{2,3})+,\d{3}"
    r"|\d{1,3}(?:'\d{3})+|(?<=[$£])\d{1,3},\d{3})(?![.,]?\d)"
)
_FIGURE, _MARKED = re.compile(r"[\d.,'$£-][\d.,'$£-]{2,}"), re.compile("[.,']")  # quicker than with {3,}
_UNCLEAR = lazy(r"(?<![\d.,])[1-9]\d{0,2}([.,])\d{3}(?![.,]?\d)")
_IN_THOUSANDTHS = lazy(
    r"\b(?:KWD|OMR|JOD|TND|IQD|LYD|(?<![A-Z][ .])BHD)(?![A-Za-z])|\b(?:[KBJ]D|R\.?O\.?) ?\d+\.\d{3}\b"
)
_YEAR_LAST = lazy(r"(?<![\d/.-])([0-3]?\d)(?:/([0-3]?\d)/(?:19|20)?|-([0-3]?\d)-(?:19|20))\d\d(?![/-]?\d)")
_MAY_BE_DATED = re.compile(r"[/-]\d\d?[/-]\d")
_ISO_DATE = lazy(r"-(?<=\b(?:19|20)\d\d-)[01]\d-[0-3]\d\b")  # it starts with the dash, which is quick to find
_SAMPLE = 20_000  # characters; enough to tell a language by
_LONG, _PLENTY = 100_000, 500  # characters, and as many numbers in them as spare reading on if all agree
_FEWEST_WORDS = 2
_CLEAR_MAJORITY = 3


class Inference(NamedTuple):
    """An answer to a yes-or-no question about a document, and whether it is only a guess."""

    holds: bool
    guessed: bool = False


def has_decimal_comma(text: str, groups_by_spaces: bool) -> Inference:
    """By the numbers that can be read only one way, and failing those by the language."""
    text = bare(text)
    commas, points = _marks_shown(text[:_LONG])
    if len(text) > _LONG and (min(commas, points) or max(commas, points) < _PLENTY):
        commas, points = _marks_shown(text)
    if max(commas, points) > _CLEAR_MAJORITY * min(commas, points):
        return Inference(commas > points)
    language, marks = _language_mark(text[:_SAMPLE]), set(_UNCLEAR.findall(text))
    if len(marks) == 1 and _IN_THOUSANDTHS.search(text):  # there, three decimals are the rule
        return Inference(marks == {","} and (language == "," or (not language and "TND" in text)))
    if commas != points:
        return Inference(commas > points, guessed=language != ("," if commas > points else "."))
    if language:  # it settles "1.234" as thousands, but three decimals are rare enough to ask about
        return Inference(language == ",", guessed=language in marks)
    in_euros = marks == {"."} and bool(re.search(r"€|\b(?:EUR|Euro)\b", text))
    return Inference(groups_by_spaces or in_euros, guessed=True)


def _marks_shown(text: str) -> tuple[int, int]:
    marked = list(filter(_MARKED.search, _FIGURE.findall(text)))  # far quicker to search than the whole text
    doubtful = [figure for figure in marked if "," in figure or figure.count(".") > 1]
    return len(_SHOWS_COMMA.findall(" ".join(doubtful))), len(_SHOWS_POINT.findall(" ".join(marked)))


@lru_cache(maxsize=2)
def _language_mark(text: str) -> str | None:
    words = Counter(re.findall("[a-z]+", text.lower()))
    telling = (filter(_HINTS[name].fullmatch, words) for name in ("comma_words", "point_words"))
    commas, points = (sum(words[word] for word in some) for some in telling)
    if max(commas, points) < _FEWEST_WORDS or max(commas, points) <= _CLEAR_MAJORITY * min(commas, points):
        return None
    return "," if commas > points else "."


def is_english(text: str) -> bool:
    """Return False only if a text has far more common words of the other languages than of English."""
    return _language_mark(bare(text[:_SAMPLE])) != ","


def has_day_first(text: str, decimal_comma: Inference) -> Inference:
    """By the dates that can be read only one way, and failing those by where the document seems to be from."""
    dated = "\n".join(filter(_MAY_BE_DATED.search, set(text.split("\n")))) if _MAY_BE_DATED.search(text) else ""
    pairs = {(int(first), int(second or third)) for first, second, third in _YEAR_LAST.findall(dated)}
    days, months = sum(a > 12 >= b for a, b in pairs), sum(b > 12 >= a for a, b in pairs)
    if days or months:
        return Inference(days >= months, guessed=bool(days and months))
    sample = bare(text[:_SAMPLE])
    if decimal_comma == Inference(True) or _language_mark(sample) == ",":
        return Inference(True)
    sample = _worded(sample)
    american, elsewhere = (bool(_HINTS[name].search(sample)) for name in ("month_first", "day_first"))
    dollars = "$" in sample or "USD" in sample
    if elsewhere and not american and not dollars:
        return Inference(True)
    abroad = elsewhere or bool(re.search(r"\b(?:VAT|GST)\b", sample))
    return Inference(abroad or not (american or dollars), guessed=abroad or not (american and dollars))


def has_year_first(text: str) -> bool:
    """Whether 24-03-12 starts with its year."""
    sample = text[:_SAMPLE]
    return bool(_HINTS["year_first"].search(_worded(sample)) or _ISO_DATE.search(sample))


def _worded(text: str) -> str:
    """Return each line once, less those that are only a number, as most of a spreadsheet's are."""
    return "\n".join([line for line in dict.fromkeys(text.split("\n")) if line.strip("0123456789.,")])


def asks_for_payment(text: str) -> bool:
    return bool(_HINTS["bill_words"].search(text[:_SAMPLE].lower()))
