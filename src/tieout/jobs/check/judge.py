"""The verdict on one figure, from how likely the interpretations are that agree with it, and those that do not."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from tieout.core.amounts import Amount
from tieout.jobs.check.agreement import Stated
from tieout.programs import Interpretation

Verdict = Literal["supported", "derived", "contradicted", "unsupported", "skipped"]
Error = Literal["digits", "period", "row", "scale", "currency", "sign", "direction", "unit", "arithmetic", "citation"]
_HOLDS = 0.5  # the probability from which a claim is taken to hold
_CONTRADICTS = 0.5  # and from which a figure is taken to be the one that it should have had
_BY_CHANCE = 50  # an interpretation that is this many times less likely than another may agree with it by chance


@dataclass(frozen=True, slots=True)
class Judgement:
    """`meant` is what bears the figure out, or what it should have been. `twin` is what it is instead."""

    verdict: Verdict
    confidence: float
    meant: Interpretation | None = None
    amount: Amount | None = None  # that of `meant`, as the figure would put it
    error: Error | None = None
    twin: Interpretation | None = None
    stranger: str | None = None  # whose figure it is said to be, if the sources have no such name

    @property
    def holds(self) -> bool:
        return self.verdict in ("supported", "derived")


class _Option(NamedTuple):
    meant: Interpretation
    amount: Amount


def judge(stated: Stated, found: Sequence[Interpretation]) -> Judgement:
    """`found` has the likeliest first. Most errors are left for the diagnosis to name."""
    options = [_Option(one, amount) for one in found if (amount := stated.counterpart(one)) is not None]
    near = [one for one in options if _agrees(stated, one, is_first=one is options[0])]
    far = [one for one in options if not any(one is other for other in near)]
    near = [one for one in near if not any(_rounds(one, other) for other in far)]
    far = [one for one in far if "count" not in one.meant.quantity.formula]
    roundings = [one for one in far if any(_rounds(one, other) for other in near)]
    rivals = [(_pooled(one, far), one) for one in far if not any(one is other for other in roundings)]
    against, rival = max(rivals, key=lambda pair: pair[0], default=(0, None))
    holds = holding(min(1, sum(one.meant.probability for one in (*near, *roundings))), against, stated.digits)
    if near and holds >= _HOLDS:
        sound = [one for one in near if not _fault(stated, one) and _may_rival(one, near[0])]
        best = max(sound or near, key=_appeal)
        if error := _fault(stated, best):
            return Judgement("contradicted", holds, *best, error)
        return Judgement("supported" if best.meant.quantity.fact else "derived", holds, *best)
    if not rival:
        return Judgement("unsupported", 1 - holds)
    verdict: Verdict = "contradicted" if against >= _CONTRADICTS and rival.meant.series.name else "unsupported"
    return Judgement(verdict, against, *rival, twin=near[0].meant if near else None)


def holding(agreeing: float, against: float, digits: int) -> float:
    """Return the probability that a claim holds, from that of what agrees with it and of its likeliest rival."""
    odds = agreeing * min(digits, 4) / (0.3 * against + 0.05 * max(0, 1 - agreeing - against) + 1e-3)
    return odds / (1 + odds)


def _agrees(stated: Stated, option: _Option, is_first: bool) -> bool:
    """A bound such as "over 5" holds for so many figures that only the likeliest counts."""
    is_within = is_first and stated.is_within_bound(option.amount)
    return is_within or stated.is_near(option.amount, bool(option.meant.quantity.fact))


def _rounds(rough: _Option, exact: _Option) -> bool:
    """Return whether one is the other's figure, less exactly printed."""
    a, b = rough.amount, exact.amount
    is_same = a.slack > b.slack and (a.agrees(b) or a.agrees(-b))
    return is_same and rough.meant.probability < _BY_CHANCE * exact.meant.probability


def _pooled(option: _Option, among: Sequence[_Option]) -> float:
    same = (one for one in among if abs(one.amount.value) == abs(option.amount.value) or _rounds(one, option))
    return min(1, sum(one.meant.probability for one in same))


def _may_rival(option: _Option, likeliest: _Option) -> bool:
    return 5 * option.meant.probability > likeliest.meant.probability


def _appeal(option: _Option) -> tuple[bool, float]:
    """A printed row is shown before a sentence or a sum."""
    series = option.meant.series
    return not series.item.mentions and not series.is_sum, option.meant.probability


def _fault(stated: Stated, option: _Option) -> Error | None:
    if not stated.has_currency_of(option.amount):
        return "currency"
    if not stated.has_sign_of(option.meant):
        return "sign" if option.meant.operation == "level" and not stated.mention.is_change else "direction"
    return None
