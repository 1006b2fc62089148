"""The verdict on one figure: which reading of its words it agrees with, and whether a better reading disagrees."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from tieout.claims.agreement import Stated
from tieout.core.amounts import Amount
from tieout.facts.terms import WEAK
from tieout.phrases import Candidate
from tieout.phrases.tracks import Track

Verdict = Literal["supported", "derived", "contradicted", "unsupported", "skipped"]
Error = Literal["digits", "period", "row", "scale", "currency", "sign", "direction", "unit", "arithmetic", "citation"]

_LEAST_FIT = 0.3  # below this a candidate does not speak to the claim
_LEAST_FIT_IF_EXACT = 0.2
_SURE_FIT = 0.4  # from here on a candidate may contradict it
_SURE_FIT_IF_UNLIKE = 0.55
# How much better a disagreeing candidate must fit to overrule one that agrees. Rows of one table are worded to be told
# apart, so little is enough there. Elsewhere the same thing goes by other words, and other things by the same.
_LEAD_IN_TABLE, _LEAD_ELSEWHERE, _LEAD_OF_PROSE = 0.07, 0.25, 0.35


@dataclass(frozen=True, slots=True)
class Judgement:
    """`candidate` is what bears the figure out, or what it should have been. `twin` is what it is instead."""

    verdict: Verdict
    candidate: Candidate | None = None
    amount: Amount | None = None  # the candidate's, as the figure would put it
    error: Error | None = None
    twin: Candidate | None = None

    @property
    def holds(self) -> bool:
        return self.verdict in ("supported", "derived")


class _Reading(NamedTuple):
    candidate: Candidate
    amount: Amount


def judge(stated: Stated, found: Sequence[Candidate]) -> Judgement:
    """`found` has the best first. Most errors are left for the diagnosis to name."""
    least = _LEAST_FIT_IF_EXACT if stated.is_exact else _LEAST_FIT
    readings = [_Reading(c, amount) for c in found if c.fit >= least and (amount := stated.counterpart(c)) is not None]
    near, rivals = list[_Reading](), list[_Reading]()
    for reading in readings:
        is_bound = reading is readings[0] and stated.is_within_bound(reading.amount)
        (near if is_bound or stated.is_near(reading.amount, bool(reading.candidate.quantity.fact)) else rivals).append(
            reading
        )
    if standing := [reading for reading in near if not any(_overrules(rival, reading) for rival in rivals)]:
        equals = [r for r in standing if r.candidate.fit >= standing[0].candidate.fit - 2 * _LEAD_IN_TABLE]
        sound = [reading for reading in equals if not _fault(stated, reading)]
        if best := max(sound, key=lambda reading: _appeal(stated, reading), default=None):
            return Judgement("supported" if best.candidate.quantity.fact else "derived", *best)
        return Judgement("contradicted", *standing[0], _fault(stated, standing[0]))
    if not (rivals := [rival for rival in rivals if "count" not in rival.candidate.quantity.formula]):
        return Judgement("unsupported")
    best = max(rivals, key=lambda reading: _appeal(stated, reading))
    is_plausible = stated.is_alike(best.amount) and "table_" not in best.candidate.quantity.written(in_figures=False)
    sure = _SURE_FIT if is_plausible else _SURE_FIT_IF_UNLIKE
    verdict: Verdict = "contradicted" if best.candidate.fit >= sure and best.candidate.track.name else "unsupported"
    return Judgement(verdict, *best, twin=near[0].candidate if near else None)


def _appeal(stated: Stated, reading: _Reading) -> float:
    """Which reading to show: a printed row before a sentence or a sum, and one of the figure's own size."""
    track = reading.candidate.track
    is_plain = not track.item.mentions and not track.formula.startswith("table_")
    is_same = abs(abs(reading.amount.value) - abs(stated.amount.value)) < stated.slack / 10
    return reading.candidate.fit + 0.15 * is_plain + 0.1 * stated.is_alike(reading.amount) + 0.04 * is_same


def _fault(stated: Stated, reading: _Reading) -> Error | None:
    if not stated.has_currency_of(reading.amount):
        return "currency"
    if not stated.has_sign_of(reading.candidate):
        return "sign" if reading.candidate.operation == "level" and not stated.mention.is_change else "direction"
    return None


def _overrules(rival: _Reading, reading: _Reading) -> bool:
    """What is computed overrules only what is computed in the same way."""
    theirs, ours = rival.candidate, reading.candidate
    item, lead = theirs.track.item, theirs.fit - ours.fit
    if theirs.operation != ours.operation or any(
        item is t.item for t in ours.track.operands if not theirs.track.formula
    ):
        return False
    if lead > 0 and _is_for_the_whole(theirs.track, ours.track):
        return True
    if ours.quantity.fact and not theirs.quantity.fact:
        is_named = not theirs.track.formula.startswith("table_") and ours.track.precision < 0.7
        return is_named and lead > _LEAD_ELSEWHERE and not ours.track.item.mentions
    if theirs.track.formula or "/" in ours.track.formula:
        is_alike = theirs.track.formula == ours.track.formula and "/" in ours.track.formula
        return (is_alike or not theirs.track.formula) and lead > _LEAD_ELSEWHERE
    if item is ours.track.item:
        return False
    if item.mentions:
        return lead > (2 * _LEAD_IN_TABLE if item.group is ours.track.item.group else _LEAD_OF_PROSE)
    if ours.quantity.fact and lead > -_LEAD_IN_TABLE and _knows_better(rival, reading):
        return True
    is_apt = theirs.track.precision >= min(0.5, ours.track.precision)  # or its label is about something narrower
    if theirs.track.matched > ours.track.matched and theirs.track.precision > 0.75 and lead > 2 * _LEAD_IN_TABLE:
        return True  # it has every word that the other has, and more
    return lead > (_LEAD_IN_TABLE if is_apt and item.group is ours.track.item.group else _LEAD_ELSEWHERE)


def _is_for_the_whole(theirs: Track, ours: Track) -> bool:
    """A segment's table repeats the statements' labels. Words that do not name the segment mean the statements."""
    if not theirs.item.is_primary or ours.item.is_primary or ours.item.mentions or theirs.formula != ours.formula:
        return False
    labels = [name.keys() - WEAK for name in theirs.item.names]
    is_segments = ours.precision < 0.2 or ours.item.names[0].keys() - WEAK in labels
    return is_segments and theirs.precision > 0.8 and theirs.matched >= ours.matched


def _knows_better(rival: _Reading, reading: _Reading) -> bool:
    """Whether a row has the same figure more exactly, or has it for another period when the reading's is in doubt."""
    if rival.amount.slack < reading.amount.slack and rival.amount.agrees(reading.amount):
        return True
    is_dated = reading.candidate.quantity.period and not reading.candidate.track.item.mentions
    sizes = (reading.amount, -reading.amount)
    return not is_dated and any(f.amount.agrees(size) for f in rival.candidate.track.item.facts for size in sizes)
