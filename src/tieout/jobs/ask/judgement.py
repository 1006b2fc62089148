"""The validator's last word: whether the best reading is an answer, a doubt, or no answer at all."""

from collections.abc import Sequence
from typing import NamedTuple

from tieout.jobs.ask.planner import SURE, Outcome, RankedPlan
from tieout.jobs.ask.results import Status
from tieout.jobs.ask.weights import Weights
from tieout.match.trees import Features

_ABSENT = 0.5  # the probability of absence from which it is refused
_SHAKY = 0.5  # the most confidence in what the validator objects to
RULED_OUT = 0.9  # the confidence in a refusal that no program survived


class Decision(NamedTuple):
    status: Status
    confidence: float
    readings: Sequence[RankedPlan] = ()  # the best first; none for a refusal


def decide(outcome: Outcome, weights: Weights) -> Decision:
    if not outcome.features:
        return Decision("not_in_data", RULED_OUT)
    if (confidence := confidence_of(outcome.features, weights, bool(outcome.objection))) is None:
        return Decision("not_in_data", weights.absent.probability(outcome.features))
    confidence = min(confidence, outcome.ceiling)
    return Decision("answered" if confidence >= SURE else "unsure", confidence, outcome.readings)


def confidence_of(features: Features, weights: Weights, is_objected: bool) -> float | None:
    """Return the probability that the best reading is right, or None if the sources probably lack the answer."""
    right, absent = weights.right.probability(features), weights.absent.probability(features)
    return None if absent >= _ABSENT else min(right * (1 - absent), _SHAKY if is_objected else 1)
