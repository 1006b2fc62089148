"""Telltale phrases in running text. They are looked up by their first word, so that hundreds cost no more than one.

In a phrase, `a|b` is either word and `a|` an optional one, `*` is any letters, `#` a number, and `...` anything up to
the end of the sentence. Case and diacritics do not count, and "ue" will do for "ü".
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from typing import NamedTuple

from tieout.core.text import bare

_WORD = re.compile(r"[^\W_]+")
_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"})
_GAP = (
    r"(?:[^.!?]|\.(?=\S)|(?<=\s\d\d)\.|(?<=\s\w)\.|(?<=\s[0-3]\d\.[01]\d)\.){0,120}?"  # a stop in "1. Mai" ends nothing
)


class Cue(NamedTuple):
    name: str
    start: int
    end: int


def folded(text: str) -> str:
    """What cues are looked for in. Every character keeps its offset."""
    return bare(text).lower()


class Cues:
    def __init__(self, phrases: Mapping[str, Sequence[str]]) -> None:
        self._by_first: dict[str, list[tuple[str, str]]] = {}
        for name, listed in phrases.items():
            for first, _, rest in (phrase.partition(" ") for phrase in listed):
                for spelling in _spellings(first):
                    self._by_first.setdefault(spelling, []).append((name, rest))
        self._open = [(max(first.split("*"), key=len), first) for first in self._by_first if "*" in first]
        self._open.sort(key=lambda one: -len(one[0]))  # the more of a word is spelt out, the earlier
        self._starting = lru_cache(maxsize=20_000)(self._starting_with)

    def _starting_with(self, word: str) -> tuple[tuple[str, re.Pattern[str]], ...]:
        firsts = [word, *(first for stem, first in self._open if stem in word and fnmatchcase(word, first))]
        found = (one for first in firsts + ["#"] * word.isdigit() for one in self._by_first.get(first, ()))
        return tuple((name, _rest(rest)) for name, rest in dict.fromkeys(found))

    def find(self, text: str) -> list[Cue]:
        """All of them in a folded text, in order."""
        return [
            Cue(name, word.start(), match.end())
            for word in _WORD.finditer(text)
            for name, rest in self._starting(word[0])
            if (match := rest.match(text, word.end()))
        ]


def outermost(cues: Iterable[Cue]) -> list[Cue]:
    """Without those that lie inside a longer one. Of two that are alike in length, the first stays."""
    kept: list[Cue] = []
    for cue in sorted(cues, key=lambda cue: (cue.start, -cue.end)):
        if not kept or cue.end > kept[-1].end:
            kept.append(cue)
    return kept


def within(cues: Sequence[Cue], start: int, end: int) -> Sequence[Cue]:
    """Those that start in a stretch, of cues that are in order."""
    first, last = (bisect_left(cues, edge, key=lambda cue: cue.start) for edge in (start, end))
    return cues[first:last]


def _spellings(word: str) -> list[str]:
    choices = (spelt for choice in word.split("|") if choice for spelt in (choice, choice.translate(_SPELT_OUT)))
    return list(dict.fromkeys(map(folded, choices)))


@cache
def _rest(words: str) -> re.Pattern[str]:
    def piece(word: str) -> str:
        if word == "...":
            return _GAP
        choices = "|".join(_spellings(word)).replace("*", r"\w*").replace("#", r"\d[\d.,]*")
        return rf"(?:\W{{1,4}}(?:{choices})\b){'?' * word.endswith('|')}"

    return re.compile("".join(map(piece, words.split())))
