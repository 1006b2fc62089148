"""What speaks for a written figure and what against it, as named numbers, and the probabilities that follow."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from tieout.core.amounts import Amount
from tieout.facts.terms import WEAK, is_listed
from tieout.jobs.check.agreement import Stated, likeness
from tieout.jobs.check.slips import Slip, slip_in
from tieout.match import BY_CHANCE, Query
from tieout.match.items import ideas_in
from tieout.match.trees import Features, Trees, load_arrays
from tieout.programs import Interpretation
from tieout.taxonomy import concepts


class Option(NamedTuple):
    meant: Interpretation
    amount: Amount  # as the figure would put it


class Weighing(NamedTuple):
    agreeing: Sequence[Option]  # the likeliest first
    rival: Option | None  # the likeliest figure that differs
    slip: Slip | None  # by which the rival may have become the written figure
    features: Features


@dataclass(frozen=True)
class Verdicts:
    """The learned parts. `training/train.py` makes the file."""

    holds: Trees  # whether the sources bear a figure out
    refuted: Trees  # whether it is false, and its rival is what it should have been


@cache
def shipped() -> Verdicts:
    saved = load_arrays("tieout.jobs.check")
    return Verdicts(
        *(Trees(*(saved[f"{name}.{key}"] for key in Trees.__match_args__)) for name in ("holds", "refuted"))
    )


def weigh(stated: Stated, found: Sequence[Interpretation]) -> Weighing:
    """`found` has the likeliest first."""
    options = [Option(one, amount) for one in found if (amount := stated.counterpart(one)) is not None]
    near = [one for one in options if _agrees(stated, one, is_first=one is options[0])]
    agreeing = set(map(id, near))
    far = [one for one in options if id(one) not in agreeing]
    near = [one for one in near if not any(_rounds(one, other) for other in far)]
    roundings = [one for one in far if near and any(_rounds(one, other) for other in near)]
    rounded = set(map(id, roundings))
    far = [one for one in far if "count" not in one.meant.quantity.formula and id(one) not in rounded]
    against, rival = max(_pooled(far), key=lambda pair: pair[0], default=(0, None))
    if rival and not rival.meant.quantity.fact:  # a printed figure stands, if it is as exact as the written one
        printed = (one for one in far if one.meant.quantity.fact and one.amount.slack <= stated.amount.slack)
        rival = next((one for one in printed if _rounds(one, rival)), rival)
    slip = slip_in(stated, *rival) if rival else None
    support, first = min(1, sum(one.meant.probability for one in (*near, *roundings))), next(iter(near), None)
    query = Query(stated.mention.phrase)
    said, around = (
        {idea for idea in ideas - WEAK if is_listed(idea)} for ideas in (query.own, query.sentence - query.own)
    )
    features = {
        "support": math.log10(support + 1e-6),
        "against": against,
        "lead": math.log10((support + 1e-6) / (against + 1e-3)),
        "digits": min(stated.digits, 5),
        "is_bound": stated.mention.hedge in ("over", "under"),
        "is_level": stated.mention.phrase.operations[0] == "level",
        "is_printed": bool(first and first.meant.quantity.fact),
        "is_sentence": bool(first and first.meant.series.item.mentions),
        "in_rivals_table": bool(first and rival and first.meant.series.item.group is rival.meant.series.item.group),
        "is_slip": bool(slip),
        "rival_likeness": float(likeness(rival.amount.value, stated.amount.value)) if rival else 0,
        "rival_is_printed": bool(rival and rival.meant.quantity.fact),
        "rival_is_sentence": bool(rival and rival.meant.series.item.mentions),
        "rival_is_primary": bool(rival and rival.meant.series.item.is_primary),
        "rival_is_of_other_order": bool(rival and not stated.is_of_order(rival.amount)),
        "unexplained_words": len(said - rival.meant.series.ideas - _named(rival)) if rival else 0,
        "unexplained_context": min(8, len(around - rival.meant.series.ideas)) if rival else 0,
        "is_first_topic": stated.mention.topic == 0,
        "has_unit": bool(stated.amount.unit),
        "rival_period_fit": rival.meant.quantity.fit if rival else 0,
    }
    return Weighing(near, rival, slip, features)


def _named(option: Option) -> frozenset[str]:
    """Return the ideas of the names that people give its concept."""
    concept = option.meant.series.item.concept
    return frozenset().union(*map(ideas_in, concepts()[concept].english_names if concept else ()))


def _agrees(stated: Stated, option: Option, is_first: bool) -> bool:
    """A bound such as "over 5" holds for so many figures that only the likeliest counts."""
    is_within = is_first and stated.is_within_bound(option.amount)
    return is_within or stated.is_near(option.amount, bool(option.meant.quantity.fact))


def _rounds(rough: Option, exact: Option) -> bool:
    """Return whether one is the other's figure, less exactly printed."""
    a, b = rough.amount, exact.amount
    is_same = a.slack > b.slack and (a.agrees(b) or a.agrees(-b))
    return is_same and rough.meant.probability < BY_CHANCE * exact.meant.probability


def _pooled(options: Sequence[Option]) -> Iterator[tuple[float, Option]]:
    """Yield each with the probability of all that have its figure."""
    sizes = [(abs(one.amount.value), one.amount.slack, one) for one in options]
    spans = [(size - slack, size + slack, size, one) for size, slack, one in sizes]
    for low, high, size, option in spans:
        same = [
            other.meant.probability
            for their_low, their_high, theirs, other in spans
            if theirs == size or (low <= their_high and their_low <= high and _rounds(other, option))
        ]
        yield min(1, sum(same)), option
