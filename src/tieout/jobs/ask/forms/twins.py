"""Rows with the same figures for two years are one row, as a statement's is with that of a five-year summary."""

from collections.abc import Iterator
from dataclasses import replace

from tieout.core.amounts import Amount
from tieout.jobs.ask.aptness import ideas_of
from tieout.match.index import Index
from tieout.match.series import TimeSeries

_LEAST_PRECISION = 50  # a figure must be this many times its rounding, or it agrees with others by chance


def twins_of(track: TimeSeries, index: Index) -> Iterator[TimeSeries]:
    """Those that cover more years."""
    if "/" in track.formula:
        operands = tuple(next(twins_of(one, index), one) for one in track.operands)
        yield replace(track, item=operands[0].item, operands=operands)
        return
    own = {one.period.year: one.amount for one in track.throughout() if one.period and one.amount.value}
    for item in index.items if len(own) > 1 and track.item.group != "statistics" else ():
        if len(item.facts) > len(own) and item.source is track.item.source:
            shared = [
                (fact.amount, own[fact.period.year]) for fact in item.facts if fact.period and fact.period.year in own
            ]
            if shared[1:] and all(are_alike(*pair) for pair in shared):
                yield TimeSeries.of(item, track.fit, matched=ideas_of(track))


def are_alike(one: Amount, other: Amount) -> bool:
    """A summary may cut its thousands short in place of rounding them."""
    leeway = 2 * max(one.slack, other.slack)
    return abs(abs(one.value) - abs(other.value)) <= leeway < abs(other.value) / _LEAST_PRECISION
