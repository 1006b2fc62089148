"""The day that a balance is drawn up to."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import groupby

from tieout.core.dates import find_dates
from tieout.core.numbers import Convention
from tieout.jobs.debts.pieces import Entry
from tieout.language.cues import folded

_AS_OF = (
    r"\b(?:\w*stand|stichtag|per|(?:forderung|saldo) zum|as of|as at|(?:balance|position) (?:at|on)|saldo|stallning)\W+"
)
_AS_OF_YEAR, _AS_OF_DAY = re.compile(rf"{_AS_OF}(?:\w+\W+){{0,3}}?(20\d\d)\b"), re.compile(rf"{_AS_OF}(?:\w+ )?$")
_YEAR = re.compile(r"\b20\d\d\b")
_UNDATED = None, None
_REACH = 200  # characters before an amount


def years_as_of(text: str) -> list[int]:
    """Return the years of the days that a folded text draws up its figures to."""
    return list(map(int, _AS_OF_YEAR.findall(text)))


def years_in(text: str) -> list[int]:
    return list(map(int, _YEAR.findall(text)))


def with_ages(sentences: Iterable[Sequence[Entry]], convention: Convention) -> Iterator[Entry]:
    """Yield the entries of all sentences, marked "latest" or "outdated" where neighbours differ only in their day."""
    each = (entry for entries in sentences for entry in entries or (None,))  # a sentence without money parts two runs
    dated = ((entry, *(_dated(entry, convention) if entry else _UNDATED)) for entry in each)
    for _, run in groupby(dated, key=lambda one: one[1]):
        days = {entry: day for entry, _, day in run if entry}
        known = set(filter(None, days.values()))
        latest = max(known, default=None)
        for entry, day in days.items():
            age = "latest" if day == latest else "outdated"
            yield replace(entry, marks=entry.marks | {age}) if len(known) > 1 else entry


def _dated(entry: Entry, convention: Convention) -> tuple[str | None, date | None]:
    """Return the other words before it, and its day: that of its column, or the one that its sentence names."""
    text, header = entry.sentence.text[max(0, entry.start - _REACH) : entry.start], folded(entry.evidence.column or "")
    for day, start, _ in find_dates(header, convention) if entry.column else ():
        if day and (not start or _AS_OF_DAY.search(header, 0, start)):
            return text, day
    for day, start, end in find_dates(text, convention):
        if day and _AS_OF_DAY.search(text, 0, start):
            return text[:start] + text[end:], day
    return _UNDATED
