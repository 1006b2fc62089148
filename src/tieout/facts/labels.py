"""The one label matcher. Labels match loosely: case, diacritics, spacing, brackets, units and a typo do not count."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from tieout.core.text import bare, words

_TOTAL = re.compile(r"(?:summa|s a|totalt?|totala|subtotal|summe)(?: of)?(?: |$)")
_NUMBERING = r"\d{1,2}[.)]?|(?!19[5-9]|20[0-4])[1-8]\d{3}"  # of a note or an account, but not a year
_ASIDE = re.compile(rf"\([^()]*\)|^\s*(?:not|note)\.? ?(?:nr\.? ?)?\d+[a-z]?\b|^\s*(?:{_NUMBERING}) (?=[^\W\d])", re.I)
_STRAY_LETTER = re.compile(r"(?<=[^\W\d]{3}) (?=[a-z]$)")  # "Balance Shee t"
_TAIL = re.compile(r"(?: (?:(?:i )?(?:kr|tkr|sek|ksek|tsek|mkr)|m m|mm|forts|continued|not|notes?|\d{1,2}))+$")


class Match(NamedTuple):
    """Lower is better: earlier synonyms are preferred, and an exact spelling to a near one."""

    rank: int
    typos: int


@lru_cache(maxsize=32768)
def _normal(label: str) -> tuple[str, bool]:
    label = _STRAY_LETTER.sub("", label)
    text = _TAIL.sub("", " ".join(words(_ASIDE.sub(" ", label.replace("'", "").replace("’", "")))))
    total = _TOTAL.match(text)
    return (text[total.end() :], True) if total else (text.removesuffix(" totalt"), text.endswith(" totalt"))


def subject(label: str) -> str:
    """What a label is about: "Summa eget kapital (tkr)" is about "eget kapital"."""
    return _normal(label)[0]


def is_total(label: str) -> bool:
    return _normal(label)[1]


def _every_word(label: str) -> str:
    return " ".join(words(label.replace("'", "").replace("’", "")))


class Labels:
    """Synonyms, the best first. "*" stands for anything or nothing, and one that starts with "!" excludes.

    With `every_word`, a leading "Total" and what stands in brackets count too, as they do on an invoice.
    """

    def __init__(self, synonyms: Iterable[str], every_word: bool = False) -> None:
        self.synonyms, self._gist = tuple(synonyms), _every_word if every_word else subject
        wanted = [(rank, synonym) for rank, synonym in enumerate(self.synonyms) if not synonym.startswith("!")]
        self._excluded = [_wildcard(synonym[1:]) for synonym in self.synonyms if synonym.startswith("!")]
        self._patterns = [(rank, _wildcard(synonym)) for rank, synonym in wanted if "*" in synonym]
        self._phrases = [(rank, self._gist(text).replace(" ", "")) for rank, text in wanted if "*" not in text]
        self.match = lru_cache(maxsize=16384)(self._match)

    def __contains__(self, label: str) -> bool:
        return self.match(label) is not None

    def __bool__(self) -> bool:
        return bool(self.synonyms)

    def excludes(self, label: str) -> bool:
        text = self._gist(label)
        return any(pattern.fullmatch(text) for pattern in self._excluded)

    def _match(self, label: str) -> Match | None:
        text = self._gist(label)
        if not text or self.excludes(label):
            return None
        squashed = text.replace(" ", "")
        allowed = (len(squashed) >= 10) + (len(squashed) >= 28)
        found = [Match(rank, 0) for rank, pattern in self._patterns if pattern.fullmatch(text)]
        for rank, phrase in self._phrases:
            typos = Levenshtein.distance(squashed, phrase, score_cutoff=allowed)
            if typos <= allowed and (not typos or _digits(squashed) == _digits(phrase)):
                found.append(Match(rank, typos))
        return min(found, key=lambda match: (match.typos, match.rank), default=None)


def _digits(text: str) -> list[str]:
    return re.findall(r"\d", text)


def _wildcard(synonym: str) -> re.Pattern[str]:
    pattern = " ".join(re.findall(r"[\w*]+", bare(synonym).casefold().replace("'", "")))
    pattern = re.sub(r"^\* ", "(?:.+ )?", re.sub(r" \*(?= |$)", "(?: .+)?", pattern))
    return re.compile(pattern.replace("*", ".*"))
