"""The slips of the hand by which one figure becomes another."""

from decimal import Decimal

from rapidfuzz.distance import OSA

from tieout.core.amounts import Amount

_FEWEST_DIGITS = 3
_SCALES = Decimal(1000), Decimal("0.001")


def slip_between(printed: Amount, right: Amount) -> str | None:
    """Return in words how `right` was mistyped as `printed`, if one slip explains it."""
    ours, theirs = digits_of(printed.value, printed), digits_of(right.value, printed)
    if printed.value * right.value < 0:
        return "the wrong sign" if ours == theirs and len(ours) >= _FEWEST_DIGITS else None
    if len(ours.rstrip("0")) >= _FEWEST_DIGITS and any(printed.times(factor).agrees(right) for factor in _SCALES):
        return "the wrong scale"
    if min(len(ours), len(theirs)) < _FEWEST_DIGITS or OSA.distance(ours, theirs) != 1:
        return None
    if len(ours) != len(theirs):
        return "a digit too many" if len(ours) > len(theirs) else "a digit left out"
    if sorted(ours) == sorted(theirs):
        return "two digits swapped"
    return "one wrong digit" if ours[-1] == theirs[-1] else None  # the last may be rounding


def digits_of(value: Decimal, like: Amount) -> str:
    """Return a value's digits, to the precision with which `like` is printed."""
    return str(abs(round(value / (2 * like.slack)))) if like.slack else ""


def may_be_for(printed: Amount, right: Amount) -> bool:
    """Return whether one figure could stand in error for another: they are of a size, or a slip apart."""
    is_of_a_size = (
        printed.value * right.value > 0 and abs(right.value) / 10 < abs(printed.value) < abs(right.value) * 10
    )
    return is_of_a_size or bool(slip_between(printed, right))
