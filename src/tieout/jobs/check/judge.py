"""The verdict on one figure: which reading of its words it agrees with, and whether a better reading disagrees."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from tieout.core.amounts import Amount
from tieout.jobs.check.agreement import Stated
from tieout.jobs.check.rivalry import LEAD_IN_TABLE, Reading, overrules
from tieout.programs import Candidate

Verdict = Literal["supported", "derived", "contradicted", "unsupported", "skipped"]
Error = Literal["digits", "period", "row", "scale", "currency", "sign", "direction", "unit", "arithmetic", "citation"]

_LEAST_FIT = 0.3  # below this a candidate does not speak to the claim
_LEAST_FIT_IF_EXACT = 0.2
_SURE_FIT = 0.4  # from here on a candidate may contradict it
_SURE_FIT_IF_UNLIKE = 0.55


@dataclass(frozen=True, slots=True)
class Judgement:
    """`candidate` is what bears the figure out, or what it should have been. `twin` is what it is instead."""

    verdict: Verdict
    candidate: Candidate | None = None
    amount: Amount | None = None  # the candidate's, as the figure would put it
    error: Error | None = None
    twin: Candidate | None = None
    stranger: str | None = None  # whose figure it is said to be, if the sources have no such name

    @property
    def holds(self) -> bool:
        return self.verdict in ("supported", "derived")


def judge(stated: Stated, found: Sequence[Candidate]) -> Judgement:
    """`found` has the best first. Most errors are left for the diagnosis to name."""
    least = _LEAST_FIT_IF_EXACT if stated.is_exact else _LEAST_FIT
    readings = [
        Reading(c, amount, stated.leaves_aside(c))
        for c in found
        if c.fit >= least and (amount := stated.counterpart(c)) is not None
    ]
    near, rivals = list[Reading](), list[Reading]()
    for reading in readings:
        is_bound = reading is readings[0] and stated.is_within_bound(reading.amount)
        (near if is_bound or stated.is_near(reading.amount, bool(reading.candidate.quantity.fact)) else rivals).append(
            reading
        )
    if standing := [reading for reading in near if not any(overrules(rival, reading) for rival in rivals)]:
        equals = [r for r in standing if r.candidate.fit >= standing[0].candidate.fit - 2 * LEAD_IN_TABLE]
        sound = [reading for reading in equals if not _fault(stated, reading)]
        if best := max(sound, key=lambda reading: _appeal(stated, reading), default=None):
            return Judgement("supported" if best.candidate.quantity.fact else "derived", best.candidate, best.amount)
        return Judgement("contradicted", standing[0].candidate, standing[0].amount, _fault(stated, standing[0]))
    if not (rivals := [rival for rival in rivals if "count" not in rival.candidate.quantity.formula]):
        return Judgement("unsupported")
    best = max(rivals, key=lambda reading: _appeal(stated, reading))
    is_plausible = stated.is_alike(best.amount) and "table_" not in best.candidate.quantity.written(in_figures=False)
    sure = _SURE_FIT if is_plausible else _SURE_FIT_IF_UNLIKE
    verdict: Verdict = "contradicted" if best.candidate.fit >= sure and best.candidate.track.name else "unsupported"
    return Judgement(verdict, best.candidate, best.amount, twin=near[0].candidate if near else None)


def _appeal(stated: Stated, reading: Reading) -> float:
    """Which reading to show: a printed row before a sentence or a sum, and one of the figure's own size."""
    track = reading.candidate.track
    is_plain = not track.item.mentions and not track.formula.startswith("table_")
    is_same = abs(abs(reading.amount.value) - abs(stated.amount.value)) < stated.slack / 10
    likeness = 0.2 if stated.has_digits_of(reading.amount) else 0.1 * stated.is_alike(reading.amount)
    return reading.candidate.fit + 0.15 * is_plain + likeness + 0.04 * is_same - 0.15 * reading.is_aside


def _fault(stated: Stated, reading: Reading) -> Error | None:
    if not stated.has_currency_of(reading.amount):
        return "currency"
    if not stated.has_sign_of(reading.candidate):
        return "sign" if reading.candidate.operation == "level" and not stated.mention.is_change else "direction"
    return None
