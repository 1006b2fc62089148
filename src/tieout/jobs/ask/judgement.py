"""The validator's last word: whether the best reading is an answer, a doubt, or no answer at all."""

from collections.abc import Sequence
from typing import NamedTuple

from tieout.jobs.ask.planner import Outcome, RankedPlan
from tieout.jobs.ask.results import Status
from tieout.jobs.ask.weights import Weights
from tieout.match.trees import Features
from tieout.programs.operations import KINDS

SURE = 0.7  # the confidence from which a question is answered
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
    if at is None:
        return Decision("not_in_data", confidence)
    confidence = min(confidence, outcome.choices[at].ceiling)
    return Decision("answered" if confidence >= SURE else "unsure", confidence, outcome.choices[at].readings)


def weighed(choices: Sequence[Features], weights: Weights, is_objected: bool) -> tuple[int | None, float]:
    """Return which choice is likeliest to be right, or None if the answer is likelier absent, and the probability."""
    first, rights = choices[0], [weights.right.probability(one) for one in choices]
    is_foreign = first["unknown_share"] == 1 and not first["points_back"]  # no source has a word of its new subject
    absent = max(weights.absent.probability(first), first["none"] * is_foreign)
    confidence = min(max(rights) * (1 - absent), _SHAKY if is_objected else 1)
    both_found = first["called"] * (first["kind"] == KINDS.index("ratio"))  # no one row has all of a quotient's words
    if absent >= max(confidence, both_found):
        return None, absent / (absent + confidence)
    return rights.index(max(rights)), confidence
