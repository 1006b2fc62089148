"""The verdict on one figure: which reading of its words it agrees with, and whether a better reading disagrees."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from tieout.claims.agreement import Stated
from tieout.core.amounts import Amount
from tieout.phrases import Candidate

Verdict = Literal["supported", "derived", "contradicted", "unsupported", "skipped"]
Error = Literal["digits", "period", "row", "scale", "currency", "sign", "direction", "unit", "arithmetic", "citation"]

_LEAST_FIT = 0.3  # below this a candidate does not speak to the claim
_SURE_FIT = 0.45  # from here on a candidate may contradict it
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


def judge(stated: Stated, found: Sequence[Candidate]) -> Judgement:
    """`found` has the best first. A contradiction's error is left for the diagnosis to name."""
    comparable = [(c, amount) for c in found if c.fit >= _LEAST_FIT and (amount := stated.counterpart(c)) is not None]
    sized = [(c, amount) for c, amount in comparable if stated.is_near(amount, bool(c.quantity.fact))]
    if not sized and comparable and stated.is_within_bound(comparable[0][1]):
        sized = comparable[:1]
    near = {id(candidate) for candidate, _ in sized}
    rivals = [(c, amount) for c, amount in comparable if id(c) not in near]
    standing = [(c, amount) for c, amount in sized if not any(_overrules(*rival, c, amount) for rival in rivals)]
    faults = [(_fault(stated, candidate, amount), candidate, amount) for candidate, amount in standing]
    sound = [(c, amount) for fault, c, amount in faults if not fault and c.fit >= faults[0][1].fit - _LEAD_IN_TABLE]
    if sound:
        printed = (pair for pair in sound if pair[0].quantity.fact)
        candidate, amount = next(printed, sound[0])
        return Judgement("supported" if candidate.quantity.fact else "derived", candidate, amount)
    if faults:
        return Judgement("contradicted", faults[0][1], faults[0][2], faults[0][0])
    if not rivals:
        return Judgement("unsupported")
    best, amount = max(rivals[:8], key=lambda pair: pair[0].fit - 0.1 * bool(pair[0].track.item.mentions))
    judgement = Judgement("contradicted", best, amount, twin=next((candidate for candidate, _ in sized), None))
    return judgement if best.fit >= _SURE_FIT else replace(judgement, verdict="unsupported")


def _fault(stated: Stated, candidate: Candidate, amount: Amount) -> Error | None:
    if not stated.has_currency_of(amount):
        return "currency"
    if not stated.has_sign_of(candidate):
        return "sign" if candidate.operation == "level" and not stated.mention.is_change else "direction"
    return None


def _overrules(rival: Candidate, rivals_amount: Amount, candidate: Candidate, amount: Amount) -> bool:
    if rival.track.formula or rival.operation != candidate.operation or rival.track.item is candidate.track.item:
        return False
    if any(rival.track.item is operand.item for operand in candidate.track.operands):
        return False
    lead, ours, theirs = rival.fit - candidate.fit, candidate.track.item, rival.track.item
    if (
        rivals_amount.slack < amount.slack
        and rivals_amount.agrees(amount)
        and rival.quantity.fact
        and candidate.quantity.fact
    ):
        return lead > -_LEAD_IN_TABLE and not theirs.mentions  # the same figure, printed more exactly
    if theirs.mentions:
        return lead > (_LEAD_IN_TABLE * 2 if theirs.group is ours.group else _LEAD_OF_PROSE)
    return lead > (_LEAD_IN_TABLE if theirs.group is ours.group else _LEAD_ELSEWHERE)
