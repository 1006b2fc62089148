"""The validator's last word: whether the best reading is an answer, a doubt, or no answer at all."""

from collections.abc import Sequence
from typing import NamedTuple

from tieout.jobs.ask.operands import Draft
from tieout.jobs.ask.planner import Outcome, RankedPlan
from tieout.jobs.ask.results import Status
from tieout.jobs.ask.weights import Weights
from tieout.match.trees import Features

SURE = 0.7  # the confidence from which a question is answered
_ABSENT = 0.5  # the probability of absence from which it is refused
_GROPING = 0.25  # below this confidence, the matcher's word that there is no such figure is enough
_BOTH_FOUND = 0.15  # the probability from which the two sides of a quotient count as found
_SHAKY = 0.5  # the most confidence in what the validator objects to
RULED_OUT = 0.9  # the confidence in a refusal that no program survived


class Decision(NamedTuple):
    status: Status
    confidence: float
    readings: Sequence[RankedPlan] = ()  # the best first; none for a refusal


def decide(outcome: Outcome, weights: Weights) -> Decision:
    if not outcome.choices:
        return Decision("not_in_data", RULED_OUT)
    at, confidence = weighed([choice.features for choice in outcome.choices], weights, bool(outcome.objection))
    if at is None:  # no row need have all the words of a share or a quotient whose two sides were found
        worked = (one.readings for one in outcome.choices if _is_worked_out(one.readings[0].plan.draft))
        readings = next(worked, ())
        return Decision("unsure", _GROPING, readings) if readings else Decision("not_in_data", confidence)
    confidence = min(confidence, outcome.choices[at].ceiling)
    return Decision("answered" if confidence >= SURE else "unsure", confidence, outcome.choices[at].readings)


def _is_worked_out(draft: Draft) -> bool:
    return draft.operation.kind == "ratio" and draft.called >= _BOTH_FOUND


def weighed(choices: Sequence[Features], weights: Weights, is_objected: bool) -> tuple[int | None, float]:
    """Return which choice is likeliest to be right, or None if the sources lack the answer, and the probability."""
    absent, rights = weights.absent.probability(choices[0]), [weights.right.probability(one) for one in choices]
    confidence = min(max(rights) * (1 - absent), _SHAKY if is_objected else 1)
    is_foreign, is_none = choices[0]["unknown_share"] == 1, choices[0]["none"] >= _ABSENT  # no source has its words
    least = SURE if is_foreign and is_none else _SHAKY if is_foreign else _GROPING if is_none else 0
    if absent >= _ABSENT or confidence < least:
        return None, max(absent, 1 - confidence)
    return rights.index(max(rights)), confidence
