"""Numbers and dates that can be read in two ways, in a document that does not show which is meant."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

from tieout.core.amounts import grouped
from tieout.core.dates import find_dates
from tieout.core.findings import Finding
from tieout.core.numbers import Convention, find_numbers

_OPEN_NUMBER = re.compile(r"[.,]\d{3}(?!\d)")
_OPEN_DATE = re.compile(r"[/-](?<!\d{3}.)\d\d?[/-]\d")
_CAUSES = {"number": "which mark is its decimal mark", "date": "in which order it writes day and month"}
_LOCALES = {"number": "en for 1,234.5 or de for 1.234,5", "date": "en-GB for day first or en-US for month first"}


class Guess(NamedTuple):
    """A printed value, how it was read, and what else it may be."""

    kind: Literal["number", "date"]
    printed: str
    taken: str
    other: str

    def finding(self, others: int = 0) -> Finding:
        more = f" The same goes for {others} more." if others else ""
        return Finding(
            f"ambiguous_{self.kind}",
            "medium",
            f"“{self.printed}” was read as {self.taken} but may be {self.other}: "
            f"the document does not show {_CAUSES[self.kind]}.{more}",
            suggestion=f"Settle it with --locale, such as {_LOCALES[self.kind]}.",
        )


def guesses(text: str, convention: Convention) -> Iterator[Guess]:
    """The numbers and dates in a text whose value hangs on a part of the convention that was guessed."""
    for line in _lines_with(_OPEN_NUMBER, text) if convention.decimal_guessed else ():
        flipped = replace(convention, decimal="," if convention.decimal == "." else ".")
        for taken, other in zip(find_numbers(line, convention), find_numbers(line, flipped), strict=True):
            if taken.value != other.value:
                yield Guess("number", line[taken.start : taken.end], grouped(taken.value), grouped(other.value))
    for line in _lines_with(_OPEN_DATE, text) if convention.order_guessed else ():
        flipped = replace(convention, day_first=not convention.day_first)
        for day, swapped in zip(find_dates(line, convention), find_dates(line, flipped), strict=True):
            if day.value != swapped.value:
                yield Guess("date", line[day.start : day.end], str(day.value), str(swapped.value))


def _lines_with(pattern: re.Pattern[str], text: str) -> Iterator[str]:
    return filter(pattern.search, dict.fromkeys(text.split("\n")) if pattern.search(text) else ())


def ambiguities(text: str, convention: Convention) -> Iterator[Finding]:
    """For a whole document's text: at most one finding for its numbers and one for its dates."""
    found = list(dict.fromkeys(guesses(text, convention)))
    for kind in _CAUSES:
        if alike := [guess for guess in found if guess.kind == kind]:
            yield alike[0].finding(len(alike) - 1)
