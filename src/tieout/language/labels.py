"""The one label matcher. Labels match loosely: case, diacritics, spacing, brackets, units and a typo do not count."""

import re
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from typing import Generic, NamedTuple, TypeVar

from rapidfuzz.distance import Levenshtein

from tieout.core.text import bare, words

_TOTAL = re.compile(r"(?:summa|s a|totalt?|totala|subtotal|summe)(?: of)?(?: |$)")
_MAY_BE_TOTAL = re.compile(r"tot|summ|s\W+a\b")
_SURELY_SAYS = re.compile(r"(?!tot|su[bm]|not|continued|forts)[a-z]{5}", re.IGNORECASE)
_NUMBERING = r"\d{1,2}[.)]?|(?!19[5-9]|20[0-4])[1-8]\d{3}"  # of a note or an account, but not a year
_ASIDE = re.compile(rf"\([^()]*\)|^\s*(?:not|note)\.? ?(?:nr\.? ?)?\d+[a-z]?\b|^\s*(?:{_NUMBERING}) (?=[^\W\d])", re.I)
_STRAY_LETTER = re.compile(r"(?<=[^\W\d]{3}) (?=[a-z]$)")  # "Balance Shee t"
_TAIL = re.compile(r"(?: (?:(?:i )?(?:kr|tkr|sek|ksek|tsek|mkr)|m m|mm|forts|continued|not|notes?|\d{1,2}))+$")
_UNSAID = re.compile(r"s\b|\b(?:and|the|och|und)\b| ")  # "Costs & expenses" is "cost and expense"
Value = TypeVar("Value")


class Match(NamedTuple):
    """Lower is better: earlier synonyms are preferred, and an exact spelling to a near one."""

    rank: int
    typos: int


@lru_cache(maxsize=32768)
def _normal(label: str) -> tuple[str, bool]:
    label = _STRAY_LETTER.sub("", label) if " " in label[-3:-1] else label
    label = label.replace("'", "").replace("’", "")
    text = _TAIL.sub("", " ".join(words(_ASIDE.sub(" ", label) if "(" in label or _ASIDE.match(label) else label)))
    total = _TOTAL.match(text)
    return (text[total.end() :], True) if total else (text.removesuffix(" totalt"), text.endswith(" totalt"))


def subject(label: str) -> str:
    """What a label is about: "Summa eget kapital (tkr)" is about "eget kapital"."""
    return _normal(label)[0]


def has_subject(label: str) -> bool:
    """Whether a label says more than "Total" or "Note 4"."""
    return bool(_SURELY_SAYS.match(label) or subject(label))


@lru_cache(maxsize=4096)
def is_total(label: str) -> bool:
    return bool(_MAY_BE_TOTAL.search(label.lower())) and _normal(label)[1]


@lru_cache(maxsize=8192)
def _every_word(label: str) -> str:
    return " ".join(words(label.replace("'", "").replace("’", "")))


class Labels:
    """Synonyms, the best first. "*" stands for anything or nothing, and one that starts with "!" excludes.

    With `every_word`, a leading "Total" and what stands in brackets count too, as they do on an invoice.
    """

    def __init__(self, synonyms: Iterable[str], every_word: bool = False) -> None:
        self.synonyms, self._gist = tuple(synonyms), _every_word if every_word else subject
        self.match = lru_cache(maxsize=16384)(self._match)

    def __contains__(self, label: str) -> bool:
        return self.match(label) is not None

    def __bool__(self) -> bool:
        return bool(self.synonyms)

    def is_spelt_out(self, match: Match) -> bool:
        return "*" not in self.synonyms[match.rank]

    @cached_property
    def has_digits(self) -> bool:
        return bool(_digits("".join(self.synonyms)))

    def excludes(self, label: str) -> bool:
        return bool(self._excluded and self._excluded.fullmatch(self._gist(label)))

    def _match(self, label: str) -> Match | None:
        if not (text := self._gist(label)):
            return None
        squashed = text.replace(" ", "")
        rank = self._phrases.get(squashed)
        if self._wildcards and (found := self._wildcards.fullmatch(text)):
            first = int(str(found.lastgroup)[1:])
            rank = first if rank is None else min(rank, first)
        match = self._misspelt(squashed) if rank is None else Match(rank, 0)
        return None if match and self.excludes(label) else match

    def _misspelt(self, squashed: str) -> Match | None:
        allowed, best = _typos_allowed(len(squashed)), None
        for phrase, rank in self._near.get(len(squashed), ()):
            typos = Levenshtein.distance(squashed, phrase, score_cutoff=allowed)
            if typos <= allowed and _digits(squashed) == _digits(phrase) and (not best or typos < best.typos):
                best = Match(rank, typos)
        return best

    # These are made on first use, since a command asks about few of the vocabulary's lists.

    @cached_property
    def _phrases(self) -> dict[str, int]:
        """The synonyms without wildcards, less their spaces, and their ranks."""
        phrases: dict[str, int] = {}
        for rank, synonym in enumerate(self.synonyms):
            if "*" not in synonym and not synonym.startswith("!"):
                phrases.setdefault(self._gist(synonym).replace(" ", ""), rank)
        return phrases

    @cached_property
    def _near(self) -> dict[int, list[tuple[str, int]]]:
        """For each length of a label, the phrases of which it may be a misspelling."""
        near: dict[int, list[tuple[str, int]]] = {}
        for phrase, rank in self._phrases.items():
            for length in range(len(phrase) - 2, len(phrase) + 3):
                if max(1, abs(length - len(phrase))) <= _typos_allowed(length):
                    near.setdefault(length, []).append((phrase, rank))
        return near

    @cached_property
    def _wildcards(self) -> re.Pattern[str] | None:
        """One pattern, in which each synonym is a group that is named for its rank."""
        wanted = ((rank, text) for rank, text in enumerate(self.synonyms) if "*" in text and not text.startswith("!"))
        return _any_of([f"(?P<r{rank}>{_wildcard(synonym)})" for rank, synonym in wanted])

    @cached_property
    def _excluded(self) -> re.Pattern[str] | None:
        return _any_of([_wildcard(synonym[1:]) for synonym in self.synonyms if synonym.startswith("!")])


class LabelIndex(Generic[Value]):
    """Thousands of labels, each with a value, that are looked up by hash.

    It is asked with a `subject`, and its labels are written like one, but may have diacritics and "*". Plurals and
    "and" do not count. Unlike `Labels` it forgives no typo: among so many, a near spelling is often another label.
    """

    def __init__(self) -> None:
        self._spelt_out: dict[str, list[Value]] = {}
        self._wildcards: dict[str, list[tuple[str, list[str], Value]]] = {}  # by their longest whole word

    def add(self, label: str, value: Value) -> None:
        label = bare(label).casefold()
        if "*" in label:
            anchor = max([word for word in label.split() if "*" not in word], key=len, default="")
            pieces = sorted(label.replace("*", " ").split(), key=lambda piece: (piece == anchor, -len(piece)))
            self._wildcards.setdefault(anchor, []).append((label, pieces or [""], value))  # the rarest piece first
        else:
            self._spelt_out.setdefault(_UNSAID.sub("", label), []).append(value)

    def find(self, text: str) -> list[tuple[int, Value]]:
        """Return the value of each label that matches, with the number of characters that its wildcards stand for."""
        found = [(0, value) for value in self._spelt_out.get(_UNSAID.sub("", text), ())]
        for word in dict.fromkeys(("", *text.split())):
            for pattern, pieces, value in self._wildcards.get(word, ()):
                if pieces[0] in text and all(map(text.__contains__, pieces)) and _compiled(pattern).fullmatch(text):
                    found.append((1 + len(text) - sum(map(len, pieces)), value))
        return found


@cache
def _compiled(synonym: str) -> re.Pattern[str]:
    return re.compile(_wildcard(synonym))


def _typos_allowed(length: int) -> int:
    return (length >= 10) + (length >= 28)


def _digits(text: str) -> list[str]:
    return re.findall(r"\d", text)


def _any_of(patterns: list[str]) -> re.Pattern[str] | None:
    return re.compile("|".join(patterns)) if patterns else None


def _wildcard(synonym: str) -> str:
    pattern = " ".join(re.findall(r"[\w*]+", bare(synonym).casefold().replace("'", "")))
    pattern = re.sub(r"^\* ", "(?:.+ )?", re.sub(r" \*(?= |$)", "(?: .+)?", pattern))
    return pattern.replace("*", ".*")
