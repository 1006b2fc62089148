"""The words that lead up to a value, and which label they are."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from tieout.core.dates import find_dates
from tieout.core.knowledge import load_toml
from tieout.core.text import bare
from tieout.core.units import find_currencies
from tieout.language.labels import Labels

_NEW_THOUGHT = re.compile(r"\d(?![\d.,]* ?%)\S* |[^\W\d]{6}[.!] |[,;|•·] | [-–/] |: (?=.*\w\w)")
_CODE = re.compile(r"\b[A-Z]{0,5}[-/]?\d(?:[\w/-]*\d)?(?:[-/]\w+)*")
_NUMBER_SIGN = re.compile(r"(?:(?:\bno\.?|\bnumber)?[ :]*(?:#|№|\bn ?[°º]))+", re.IGNORECASE)
_SMALL_WORDS = load_toml("tieout.jobs.extract.agents", "leads.toml")
_ARTICLE, _LINK = ("|".join(_SMALL_WORDS[kind]) for kind in ("articles", "links"))
_IN_A_SENTENCE = re.compile(rf"(?:.*\b(?:{_ARTICLE}) )?(.+?)(?: (?:{_LINK}))+", re.IGNORECASE)
_LONGEST = 120  # characters


class Named(NamedTuple):
    """A label as printed, and how early in the list of synonyms it is."""

    label: str
    rank: int


def named(lead: str, labels: Labels) -> Named | None:
    """The label with which a text ends. One that is ruled out as a whole is not searched for a part that fits."""
    for text, words in _endings(lead[-_LONGEST:]):
        if len(text) < _LONGEST / 2 and labels.excludes(words):
            return None
        if match := labels.match(words) or (labels.has_digits and labels.match(text)):
            return Named(text.strip(" :"), match.rank)
    return None


def is_label(text: str) -> bool:
    """Whether a cell has words of its own, and does not just link a label to its value."""
    return len(wording(text)) > 2 and wording(text).lower() not in _SMALL_WORDS["links"]


@lru_cache(maxsize=65536)
def _endings(lead: str) -> tuple[tuple[str, str], ...]:
    """The whole lead, its last clause, and each language of "Datum / Date"; then the "rent" of "the rent is"."""
    starts = [0, *(found.end() for found in _NEW_THOUGHT.finditer(lead))]
    last = next((lead[start:] for start in reversed(starts) if wording(lead[start:])), "")
    texts = (lead, last, *(last.split("/") if last.count("/") == 1 else ()), lead.partition(" / ")[0])
    plain = {text: wording(text) for text in texts if wording(text)}
    subjects = ((found[1], found[1]) for words in plain.values() if (found := _IN_A_SENTENCE.fullmatch(words)))
    return (*plain.items(), *subjects)


@lru_cache(maxsize=65536)
def wording(label: str) -> str:
    """A label's words, less the rates, amounts, dates, codes and currencies among them."""
    for start, end in sorted(_figures(label), reverse=True):
        label = f"{label[:start]} {label[end:]}"
    label = _CODE.sub(_letters, label)
    label = _NUMBER_SIGN.sub(" no ", label) if re.search("[#№°º]", label) else label
    label = re.sub(r"(?<=[a-z]{3})(?=[A-Z][a-z])", " ", label)  # OCR loses spaces
    return " ".join(re.findall(r"[^\W\d_]+", bare(label).replace("'", "")))


def _figures(label: str) -> Iterator[tuple[int, int]]:
    yield from ((day.start, day.end) for day in (find_dates(label) if re.search(r"\d", label) else ()))
    for start, end in find_currencies(label):
        yield start - 3 * bool(re.search(r"(?i)\b[ie]n $", label[:start])), end


def _letters(code: re.Match[str]) -> str:
    """ "VAT20" is a word and a rate, and "RE2024" a code."""
    return " " if sum(map(str.isdigit, code[0])) > 2 else code[0]
