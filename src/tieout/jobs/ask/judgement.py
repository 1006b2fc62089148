"""The validator's last word: whether the best reading is an answer, a doubt, or no answer at all."""

from collections.abc import Sequence
from typing import NamedTuple

from tieout.jobs.ask.clues import Clues
from tieout.jobs.ask.planner import Outcome, Reading
from tieout.jobs.ask.results import Status
from tieout.jobs.ask.shapes import KINDS
from tieout.jobs.ask.weights import Weights, logistic, table_of

SURE = 0.7  # the confidence from which a question is answered
_ABSENT, _ABSENT_FROM_EXCERPT = 0.55, 0.7  # the chance of absence from which it is refused
_SHAKY = 0.5  # the most confidence in what the validator objects to, or what builds on a doubtful answer
_GROPING = 0.25  # below this confidence, a word that no source has is reason enough to refuse
RULED_OUT = 0.9  # the confidence in a refusal that no program survived


class Decision(NamedTuple):
    status: Status
    confidence: float
    readings: Sequence[Reading] = ()  # the best first; none for a refusal


def decide(outcome: Outcome, weights: Weights) -> Decision:
    if not (clues := outcome.clues):
        return Decision("not_in_data", RULED_OUT)
    table = table_of([clues], {})
    right, absent = (float(logistic(trees.scores(table))[0]) for trees in (weights.right, weights.absent))
    absent = 0 if outcome.has_all_words else absent
    confidence = min(right * (1 - absent), _SHAKY if outcome.objection or outcome.doubt else 1)
    if clues["is_excerpt"]:
        is_absent = absent >= _ABSENT_FROM_EXCERPT or (right < SURE and _is_foreign(clues))
    else:
        is_absent = absent >= _ABSENT or (confidence < _GROPING and clues["unknown"] > 0)
    if is_absent:
        return Decision("not_in_data", max(absent, 1 - right))
    return Decision("answered" if confidence >= SURE else "unsure", confidence, outcome.readings)


def _is_foreign(clues: Clues) -> bool:
    """Whether one figure is asked for, in words of which the source has none."""
    is_unknown = clues["unknown_share"] == 1 and clues["least_recall"] <= 0
    return is_unknown and not clues["says_that"] and clues["kind"] == KINDS.index("level")
