"""Cheap regular expressions: compiled on first use, and tried only on texts that have the words they need."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any, cast

Needs = list[frozenset[str]]  # a match holds one word of each set; the most telling set is first

_TOKEN = re.compile(
    r"(?P<opens>\((?:\?(?:P<\w+>|<?[=!]|[a-z-]*:|>))?)"
    r"|(?P<repeats>(?:[*+?]|\{\d*,?\d*\})[?+]?)"
    r"|(?P<letters>[a-zA-Z0-9]+(?![*+?{])|[a-zA-Z0-9])"
    r"|\[\^?\]?(?:\\.|[^\]\\])*\]|\\.|.",
    re.DOTALL,
)
# Characters by their codes, back references, comments and flags.
_NOT_UNDERSTOOD = re.compile(r"\\[xuUN\d]|(?<!\\)\(\?(?:[#(]|P=|[a-z]*x|[a-z]+\))")


class _Lazy:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        found = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, found)
        return found


def lazy(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Like `re.compile`, for a long pattern that a short command may never use. Only its own methods take it."""
    return cast("re.Pattern[str]", _Lazy(pattern, flags))


class Sieved:
    """A pattern in which case does not count. Looking for its words first is many times quicker than trying it."""

    def __init__(self, pattern: str) -> None:
        self._pattern = lazy(pattern, re.IGNORECASE)
        self._needs: Needs | None = None

    def _may_match(self, text: str) -> bool:
        if self._needs is None:
            self._needs = needs_of(self._pattern.pattern)
        return not self._needs or any(map(text.lower().__contains__, self._needs[0]))

    def search(self, text: str, start: int = 0) -> re.Match[str] | None:
        return self._pattern.search(text, start) if self._may_match(text) else None

    def match(self, text: str) -> re.Match[str] | None:
        return self._pattern.match(text)

    def fullmatch(self, text: str) -> re.Match[str] | None:
        return self._pattern.fullmatch(text)

    def finditer(self, text: str) -> Iterator[re.Match[str]]:
        return self._pattern.finditer(text) if self._may_match(text) else iter(())


class Haystack:
    """Many texts, to be searched for words all at once."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = [text.lower() for text in texts]
        self._whole = "\n".join(self._texts)
        self._ends = list(accumulate(len(text) + 1 for text in self._texts))

    def meeting(self, needs: Needs) -> Sequence[int]:
        """Which of the texts meet the needs."""
        if not needs:
            return range(len(self._texts))
        found = sorted({index for word in needs[0] for index in self._holding(word)})
        return [at for at in found if all(any(map(self._texts[at].__contains__, words)) for words in needs[1:])]

    def _holding(self, word: str) -> Iterator[int]:
        place = self._whole.find(word)
        while place >= 0:
            index = bisect_right(self._ends, place)
            yield index
            place = self._whole.find(word, self._ends[index])


def needs_of(pattern: str) -> Needs:
    """The words, in lower case, without which a pattern cannot match. Nothing is needed where that is not plain."""
    return [] if _NOT_UNDERSTOOD.search(pattern) else _group(_TOKEN.finditer(pattern))


def _group(tokens: Iterator[re.Match[str]]) -> Needs:
    """Reads up to the closing bracket. Each branch is a list of what its pieces need."""
    branches: list[list[Needs]] = [[]]
    for token in tokens:
        if token[0] == ")":
            break
        if token[0] == "|":
            branches.append([])
        elif token.lastgroup == "repeats":
            if not token[0].startswith("+"):
                branches[-1][-1:] = [[]]
        elif token.lastgroup == "opens":
            inner = _group(tokens)
            branches[-1].append([] if token[0].endswith("!") else inner)
        else:
            branches[-1].append([frozenset({token[0].lower()})] if token.lastgroup == "letters" else [])
    needs = [sorted((words for piece in pieces for words in piece), key=_commonness) for pieces in branches]
    if len(needs) == 1:
        return needs[0]
    return [frozenset[str]().union(*(branch[0] for branch in needs))] if all(needs) else []


def _commonness(words: frozenset[str]) -> float:
    return sum(0.4 ** len(word) for word in words)
