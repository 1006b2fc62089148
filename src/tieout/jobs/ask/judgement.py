"""The validator's last word: whether the best reading is an answer, a doubt, or no answer at all."""

from collections.abc import Sequence
from typing import NamedTuple

from tieout.jobs.ask.planner import Outcome, Reading
from tieout.jobs.ask.results import Status
from tieout.jobs.ask.weights import Weights
from tieout.match.trees import Table, logistic

SURE = 0.8  # the confidence from which a question is answered
_ABSENT = 0.5  # the probability of absence from which it is refused
_SHAKY = 0.5  # the most confidence in what the validator objects to
RULED_OUT = 0.9  # the confidence in a refusal that no program survived


class Decision(NamedTuple):
    status: Status
    confidence: float
    readings: Sequence[Reading] = ()  # the best first; none for a refusal


def decide(outcome: Outcome, weights: Weights) -> Decision:
    if not outcome.features:
        return Decision("not_in_data", RULED_OUT)
    table = Table.of([outcome.features], {})
    right, absent = (float(logistic(trees.scores(table))[0]) for trees in (weights.right, weights.absent))
    if absent >= _ABSENT:
        return Decision("not_in_data", absent)
    confidence = min(right * (1 - absent), _SHAKY if outcome.objection else 1, outcome.readings[0].plan.ceiling)
    return Decision("answered" if confidence >= SURE else "unsure", confidence, outcome.readings)
