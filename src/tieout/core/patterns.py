"""Regular expressions that are quick: compiled on first use, and with long lists of words as trees."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import Any, cast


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


def any_of(words: Iterable[str]) -> str:
    """Return a pattern for any of some words, the longest first.

    Words that begin alike share their beginning, since `re` would otherwise try every word at every place.
    """
    ordered = sorted(set(words))
    if len(ordered) == 1:
        return re.escape(ordered[0])
    by_letter = groupby(filter(None, ordered), key=lambda word: word[0])
    branches = [re.escape(letter) + any_of(word[1:] for word in alike) for letter, alike in by_letter]
    return f"(?:{'|'.join(branches)}{'|' if '' in ordered else ''})"
