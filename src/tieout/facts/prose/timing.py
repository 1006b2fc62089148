"""Which of a sentence's periods go with which of its figures."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import NamedTuple

from tieout.core.dates import Period
from tieout.facts.prose.clauses import words_in
from tieout.facts.prose.tokens import Token


class Timing(NamedTuple):
    """The periods in a stretch of a sentence: the one that it is about, and the one that it looks back to."""

    period: Period | None = None
    base: Period | None = None
    earlier: bool = False  # "the year before"


def timing_of(tokens: Sequence[Token]) -> Timing:
    dated = list(_dated(tokens))
    plain, bases = ([period for period, is_base in dated if is_base == wanted] for wanted in (False, True))
    if len(plain) > 1 and not bases and len(listed_periods(tokens)) > 1:  # "in 2023 and 2024", "2021-2024"
        plain = sorted(plain, key=in_order, reverse=True)
        bases = plain[-1:]
    if plain and bases and in_order(bases[0]) > in_order(plain[0]):
        plain, bases = bases, plain
    return Timing(next(iter(plain), None), next(iter(bases), None), any(token.kind == "earlier" for token in tokens))


def listed_periods(tokens: Sequence[Token]) -> list[Period]:
    """The longest run of periods with nothing but commas and "and" between them."""
    runs: list[list[Period]] = [[]]
    for token in tokens:
        if token.period:
            runs[-1].append(token.period)
        elif token.kind not in ("comma", "and", "dash", "to") and (token.kind != "word" or words_in([token])):
            runs.append([])
    return max(runs, key=len)


def in_order(period: Period) -> tuple[int, str, str]:
    return period.year, str(period.end or period.year + 1), period.part or "Y"


def year_before(period: Period | None) -> Period | None:
    if not period:
        return None
    return Period(period.year - 1, period.end and period.end - timedelta(365), part=period.part)


def _dated(tokens: Sequence[Token]) -> Iterator[tuple[Period, bool]]:
    """Each period, and whether it follows "from" or "compared with"."""
    looks_back = 0
    for token in tokens:
        if token.period:
            yield token.period, looks_back > 0
        if token.kind in ("from", "versus"):
            looks_back = 2  # one word may come between, as in "than the same period in 2023"
        elif token.kind not in ("of", "word", "earlier"):
            looks_back = 0
        elif words_in([token]):
            looks_back -= 1
