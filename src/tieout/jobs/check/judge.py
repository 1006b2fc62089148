"""The verdict on one figure, from how likely the interpretations are that agree with it, and those that do not."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from tieout.core.amounts import PERCENT, Amount
from tieout.jobs.check.agreement import Stated
from tieout.jobs.check.slips import other_row
from tieout.jobs.check.weighing import Option, Weighing, shipped, weigh
from tieout.match import Index
from tieout.programs import Interpretation
from tieout.programs.over_time import evaluate

Verdict = Literal["supported", "derived", "contradicted", "unsupported", "skipped"]
Error = Literal["digits", "period", "row", "scale", "currency", "sign", "direction", "unit", "arithmetic", "citation"]
_HOLDS = 0.55  # the probability from which a claim is taken to hold
_REFUTED = 0.5  # and from which another figure is taken to be the one that it should have had
_NEAR_BEST = 0.2  # the share of the likeliest place's probability from which another may be shown instead


@dataclass(frozen=True, slots=True)
class Judgement:
    """`meant` is what bears the figure out, or what it should have been. `twin` is what it is instead."""

    verdict: Verdict
    confidence: float  # that the verdict is right; for an unsupported figure, that the sources do not bear it out
    meant: Interpretation | None = None
    amount: Amount | None = None  # that of `meant`, as the figure would put it
    error: Error | None = None
    twin: Interpretation | None = None
    stranger: str | None = None  # whose figure it is said to be, if the sources have no such name
    if_scale: int | None = None  # the scale in which it would agree with a table that states none
    withheld: "Judgement | None" = None  # its contradiction, if that may rest on a calculation that was not read

    @property
    def holds(self) -> bool:
        return self.verdict in ("supported", "derived")


def judge(stated: Stated, found: Sequence[Interpretation], index: Index) -> Judgement:
    """`found` has the likeliest first."""
    weighing, model = weigh(stated, found), shipped()
    holds = model.holds.probability(weighing.features)
    if weighing.agreeing and holds >= _HOLDS:
        return _agreed(stated, weighing.agreeing, holds)
    refuted = model.refuted.probability(weighing.features) if weighing.rival else 0
    if weighing.features["is_bound"]:  # its digits say nothing about the figure that was meant
        refuted = weighing.features["against"]
    if refuted >= _REFUTED and weighing.rival and weighing.rival.meant.series.name:
        return _refuted(stated, weighing, refuted, index)
    return Judgement("unsupported", 1 - holds, *(weighing.rival or ()))


def _agreed(stated: Stated, agreeing: Sequence[Option], confidence: float) -> Judgement:
    """Digits that agree may still have the wrong currency or sign, or a scale that no source states."""
    least = _NEAR_BEST * agreeing[0].meant.probability
    sound = [one for one in agreeing if not _fault(stated, one) and one.meant.probability >= least]
    best = max(sound or agreeing, key=lambda one: (not stated.assumed_scale(*one), *_appeal(one)))
    if error := _fault(stated, best):
        return Judgement("contradicted", confidence, *best, error)
    if scale := stated.assumed_scale(*best):
        return Judgement("unsupported", confidence, *best, if_scale=scale)
    return Judgement("supported" if best.meant.quantity.fact else "derived", confidence, *best)


def _refuted(stated: Stated, weighing: Weighing, confidence: float, index: Index) -> Judgement:
    assert weighing.rival
    judgement, meant = Judgement("contradicted", confidence, *weighing.rival, "digits"), weighing.rival.meant
    if weighing.slip:
        return replace(judgement, error=weighing.slip.kind, twin=weighing.slip.twin)
    if stated.mention.hedge in ("over", "under"):
        return judgement
    if not meant.quantity.fact:
        return replace(judgement, error="arithmetic")
    twin = other_row(stated, meant, index) or next((one.meant for one in weighing.agreeing), None)
    return replace(judgement, error="row", twin=twin) if twin else judgement


def wrong_way(stated: Stated, judgement: Judgement) -> Judgement | None:
    """A right level that the words reach from the wrong side: "rose to 5", when it fell to 5."""
    best = judgement.meant
    if not best or not stated.direction or stated.mention.role.side != "to":
        return None
    unit = "points" if best.quantity.amount.unit == PERCENT else None
    change = next(evaluate("change", best.series, replace(stated.mention.phrase, unit=unit)), None)
    if not change or change.amount.value * stated.direction >= 0:
        return None
    meant = replace(best, quantity=change, operation="change")
    return Judgement("contradicted", judgement.confidence, meant, change.amount, "direction")


def _appeal(option: Option) -> tuple[bool, bool, float]:
    """A printed row is shown before a sentence or a sum, and a line in its own statement before a copy of it."""
    series = option.meant.series
    return not series.item.mentions and not series.is_sum, series.item.is_at_home, option.meant.probability


def _fault(stated: Stated, option: Option) -> Error | None:
    if not stated.has_currency_of(option.amount):
        return "currency"
    if not stated.has_sign_of(option.meant):
        return "sign" if option.meant.operation == "level" and not stated.mention.is_change else "direction"
    return None
