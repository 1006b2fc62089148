"""Words into candidate programs over facts. The words select the operation; combinations are never just tried."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from tieout.core.amounts import PERCENT
from tieout.core.periods import Period
from tieout.facts.prose.phrase import Operation, Phrase
from tieout.match.index import Index
from tieout.match.series import Quantity, TimeSeries, computed, over_all
from tieout.match.subjects import neighbours, tracks_for
from tieout.match.totals import grand_totals
from tieout.programs.ratios import margins, per_unit, set_against

_MOST_COMPUTED = 25  # tracks that a change or an average is worked out for
_TOTAL = 0.15
_SECOND_CHOICE = 0.05  # what an operation loses in fit for not being the likeliest


@dataclass(frozen=True, slots=True)
class Candidate:
    """One reading of a phrase. A change's amount is positive if it went up."""

    quantity: Quantity
    fit: float
    track: TimeSeries
    operation: Operation
    is_tied: bool = False  # another figure on the same subject is known to be of this track


def candidates(
    phrase: Phrase, index: Index, tied: Sequence[TimeSeries] = (), others: Sequence[TimeSeries] = ()
) -> list[Candidate]:
    """The best first. `tied` are tracks known to be the subject, and `others` those of the rest of its sentence."""
    tracks = [*tracks_for(phrase, index), *grand_totals(phrase, index)]
    best = max((track.fit for track in tracks), default=0.6)
    if tied and phrase.operations[0] != "level":
        printed = [track for track in tracks if not track.operands]
        tracks = [*(replace(track, fit=max(best, track.fit) + 0.06) for track in tied), *printed]
    tracks.sort(key=lambda track: -track.fit)
    if "share" in phrase.operations or "gap" in phrase.operations:
        printed = (
            tracks_for(replace(phrase, subject=(*phrase.subject, phrase.other)), index) if phrase.other else tracks
        )
        tracks = [*set_against(phrase, tracks, others, index), *printed]
    tracks += (*per_unit(phrase, others, index), *margins(phrase, others), *neighbours(phrase, others, index))
    if "sum" in phrase.operations:  # "in all" speaks for a total
        tracks = [replace(t, fit=t.fit + _TOTAL) if t.operands or t.item.facts[0].is_total else t for t in tracks]
    tracks.sort(key=lambda track: -track.fit)
    keys = {track.key for track in tied}
    found = [
        Candidate(
            quantity, track.fit - quantity.doubt - _SECOND_CHOICE * bool(rank), track, operation, track.key in keys
        )
        for rank, operation in enumerate(_over_tracks(phrase))
        for track in (tracks if operation == "level" else tracks[:_MOST_COMPUTED])
        for quantity in evaluate(operation, track, phrase, tracks)
    ]
    if "change" in phrase.operations and len(others) > 1:
        found += (Candidate(gap, best, others[-1], "change") for gap in _between(others[-2], others[-1], phrase))
    return sorted(found, key=lambda candidate: -candidate.fit)


def _between(first: TimeSeries, second: TimeSeries, phrase: Phrase) -> Iterator[Quantity]:
    """The two things that the sentence has just named, set against each other: "5 and 3, a difference of 2"."""
    if first.item is not second.item and not phrase.base:
        pairs = zip(first.at(phrase.period), second.at(phrase.period), strict=False)
        yield from filter(None, (_change("change", a, b, phrase) for a, b in pairs))


def _over_tracks(phrase: Phrase) -> Iterable[Operation]:
    """Shares and gaps are tracks of their own, so what is left is to take their level, or else their change."""
    if phrase.operations[0] == "change" and "share" in phrase.operations:
        return ["change"]
    if phrase.operations[0] == "cagr" and not phrase.base:  # "up 5% in a year"
        return ["change", "level"]
    return dict.fromkeys("level" if operation in ("share", "gap") else operation for operation in phrase.operations)


def evaluate(
    operation: Operation, track: TimeSeries, phrase: Phrase, rivals: Sequence[TimeSeries] = ()
) -> Iterator[Quantity]:
    """An operation on one track, at the phrase's periods."""
    ends = track.at(phrase.period)
    if phrase.earlier:
        period = track.before(ends[0].period if ends else phrase.period and Period(phrase.period.year))
        ends = track.at(period) if period or not track.periods else []
    if track.item.is_change and not track.formula:
        yield from ends if operation == "change" else ()
    elif operation == "level":
        yield from ends
        if phrase.unit in (None, "items") and track.formula.startswith("table_sum") and "+" not in track.name:
            counts = (computed(end.formula.replace("sum", "count"), end.operands) for end in ends)
            yield from filter(None, counts)
    elif operation in ("average", "sum"):
        yield from filter(None, _over_time(operation, track, phrase, ends))
    elif operation == "change" and _is_printed_change(track, phrase):
        yield from ends
    elif ends and (start := _start(track, phrase, ends[0], rivals)):
        yield from filter(None, [_change(operation, ends[0], start, phrase)])


def _is_printed_change(track: TimeSeries, phrase: Phrase) -> bool:
    """As the rows "Net increase in cash" and "Sales growth, %" are."""
    return track.item.label_is_change and not track.formula and (track.unit == PERCENT) == (phrase.unit == PERCENT)


def _start(track: TimeSeries, phrase: Phrase, end: Quantity, rivals: Sequence[TimeSeries]) -> Quantity | None:
    """The earlier figure, from the same row or from its twin in another table or sentence."""
    if not end.period:
        return None
    base = phrase.base or track.before(end.period) or end.period.years_on(-1)
    if end.period.interim and not base.months and not base.end:  # "from 2023" is from the same part of it
        base = end.period.years_on(base.year - end.period.year)
    twins = [
        t
        for t in rivals[:_MOST_COMPUTED]
        if t.formula == track.formula and not t.item.is_change and _are_twins(t, track)
    ]
    starts = (start for twin in (track, *twins) for start in twin.at(base))
    return next((s for s in starts if s.period and s.period != end.period and s.amount.unit == end.amount.unit), None)


def _are_twins(a: TimeSeries, b: TimeSeries) -> bool:
    if a.item.source is not b.item.source and a.item.facts[0].series:
        return False
    return a.item.names[0].keys() == b.item.names[0].keys() or bool(
        a.item.mentions and b.item.mentions and abs(a.fit - b.fit) < 0.15
    )


def _change(operation: Operation, end: Quantity, start: Quantity, phrase: Phrase) -> Quantity | None:
    """Where the words speak of a loss, it grows as it gets more negative."""
    deepens = phrase.sign < 0 and end.amount.value <= 0 and start.amount.value < 0
    if operation == "cagr":
        years = end.period.year - start.period.year if end.period and start.period else 0
        return computed(f"(a / b) ^ (1 / {years}) - 1", (end, start), True) if years > 0 else None
    if phrase.unit == PERCENT:
        return computed("(a - b) / b" if start.amount.value > 0 or deepens else "(a - b) / -b", (end, start), True)
    if phrase.unit == "times":
        return computed("a / b", (end, start))
    if (phrase.unit == "points") != (end.amount.unit == PERCENT):
        return None
    change = computed("b - a", (start, end)) if deepens else computed("a - b", (end, start))
    return change and replace(change, period=end.period)


def _over_time(
    operation: Operation, track: TimeSeries, phrase: Phrase, ends: Sequence[Quantity]
) -> Iterator[Quantity | None]:
    formula = f"table_{operation}"
    if operation == "average" and track.formula.startswith("table_sum"):
        yield from (computed(end.formula.replace("table_sum", formula), end.operands) for end in ends)
    last = ends[0].period if ends else None
    if not last or (operation == "sum" and not phrase.base):
        return
    first = phrase.base.year if phrase.base else last.year - 1 if phrase.period else 0
    periods = [p for p in track.periods if p.interim == last.interim and p.year >= first and p.order <= last.order]
    values = [quantity for period in periods[:30] for quantity in track.at(period)[:1]]
    if len(values) > 1 and (not phrase.base or len(values) > last.year - first):
        yield computed(over_all(formula, len(values)), values)
