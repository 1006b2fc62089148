"""Tracks that set one thing against another: shares, gaps, margins and amounts per unit."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, permutations

from tieout.core.amounts import PERCENT
from tieout.core.units import CURRENCIES
from tieout.facts.prose.phrase import Phrase
from tieout.facts.terms import WEAK, terms_of
from tieout.match.index import Index
from tieout.match.metrics import SHIPPED, Metric
from tieout.match.series import TimeSeries
from tieout.match.subjects import tracks_for
from tieout.match.totals import grand_totals

_PER = {"m2": ("area",), "capita": ("population",), "share": ("shares", "outstanding")}
_OPERANDS = 5  # how many are tried on each side
_APART = 0.04  # what a pair loses in fit for not standing in one table


def set_against(
    phrase: Phrase, parts: Sequence[TimeSeries], tied: Sequence[TimeSeries], index: Index
) -> Iterator[TimeSeries]:
    """The subject against what the phrase names, or else against the sentence's other figures and its own totals."""
    is_share = "share" in phrase.operations
    formula = "a / b" if is_share else "(a - b) / b" if phrase.unit == PERCENT else "a - b"
    is_named = any(term.idea not in WEAK for term in terms_of(phrase.other))
    named = _others(phrase, tied, index, is_share) if is_named else []
    for part in _amounts(parts) if is_share else parts[:_OPERANDS]:
        wholes = [whole for whole in named if whole.unit == part.unit or not is_share]
        beside = [whole for whole in wholes if whole.item.group is part.item.group][:2]
        for whole in dict.fromkeys([*beside, *wholes[:_OPERANDS]] if is_named else [*tied, *_totals(part, index)]):
            if _figures(whole) != _figures(part):
                fit = (part.fit + min(part.fit, whole.fit)) / 2 - _APART * (whole.item.group is not part.item.group)
                in_percent = "/" in formula and phrase.unit in (PERCENT, "points")
                name = f"{part.name} {'/' if is_share else 'against'} {whole.name}"
                yield TimeSeries(fit, part.item, name, formula, (part, whole), in_percent, True)


def margins(phrase: Phrase, tied: Sequence[TimeSeries]) -> Iterator[TimeSeries]:
    """Of the sentence's own figures, as in "a profit of 5 on sales of 20, a margin of 25%"."""
    if any(term.idea == "margin" for run in phrase.subject for term in terms_of(run)):
        for result, revenue in permutations(_amounts(tied), 2):
            if "revenue" in revenue.item.around and result.signed:
                yield TimeSeries(
                    0.9, result.item, f"{result.name} / {revenue.name}", "a / b", (result, revenue), True, True
                )


def per_unit(
    phrase: Phrase, tied: Sequence[TimeSeries], index: Index, metrics: Sequence[Metric] = SHIPPED
) -> Iterator[TimeSeries]:
    """As in "debt per square metre": the words before "per", divided by those after it."""
    run = next((run for run in phrase.subject if "per" in run[:-1]), None)
    if not run or phrase.unit == PERCENT:
        return
    cut = run.index("per")
    rest = tuple(filter(None, (run[:cut], *(other for other in phrase.subject if other is not run))))
    units = tuple(word for term in terms_of(run[cut + 1 :]) for word in _PER.get(term.idea, (term.idea,)))
    counts = _amounts(tracks_for(Phrase((units,), context=rest), index, metrics), 4 * _OPERANDS)
    counts = [count for count in counts if count.unit not in CURRENCIES or count.fit > 0.9][:_OPERANDS]
    amounts = [*tied, *tracks_for(replace(phrase, subject=rest), index, metrics)]
    for amount in _amounts([track for track in amounts if track.unit in CURRENCIES or not track.unit]):
        for count in counts:
            fit = min(amount.fit, (amount.fit + count.fit) / 2) - 2 * _APART
            yield TimeSeries(fit, amount.item, f"{amount.name} per {count.name}", "a / b", (amount, count))


def _amounts(tracks: Sequence[TimeSeries], most: int = _OPERANDS) -> list[TimeSeries]:
    """The best that are no rates, each figure once, though a report prints it in many places."""
    distinct: dict[object, TimeSeries] = {}
    for track in tracks:
        if track.unit != PERCENT and "/" not in track.unit and not track.item.is_change and len(distinct) < most:
            distinct.setdefault(_figures(track), track)
    return list(distinct.values())


def _figures(track: TimeSeries) -> object:
    return track.formula, tuple(map(_figures, track.operands)), frozenset(abs(f.amount.value) for f in track.item.facts)


def _others(phrase: Phrase, tied: Sequence[TimeSeries], index: Index, is_share: bool) -> list[TimeSeries]:
    """In "India had more people than China", the other side is China's people too."""
    other = Phrase((phrase.other,), () if is_share else phrase.subject, phrase.context, phrase.background)
    query = index.query(other)
    known = (replace(track, fit=query.hit(track.item).fit + 0.1) for track in tied)
    tracks = sorted([*known, *tracks_for(other, index), *grand_totals(other, index)], key=lambda track: -track.fit)
    return _amounts(tracks, 8 * _OPERANDS) if is_share else [track for track in tracks if not track.item.is_change]


def _totals(part: TimeSeries, index: Index) -> list[TimeSeries]:
    group = index.groups[id(part.item.group)]
    below = (item for item in group[group.index(part.item) + 1 :] if item.column == part.item.column)
    return [TimeSeries.of(item, part.fit) for item in islice((item for item in below if item.facts[0].is_total), 2)]
