"""Arithmetic on amounts. Units must combine, and each result carries how far rounding may have moved it."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import reduce
from typing import Any

from tieout.core.amounts import PERCENT, Amount
from tieout.core.errors import CalculationError


def _fraction(amount: Amount) -> Amount:
    """Beside anything but another percentage, 5% is 0.05."""
    return Amount(amount.value / 100, None, 1, amount.slack / 100) if amount.unit == PERCENT else amount


def _alike(a: Amount, b: Amount) -> tuple[Amount, Amount, str | None]:
    if a.unit and b.unit and a.unit != b.unit:
        raise CalculationError(f"{a.unit} and {b.unit} do not combine")
    if a.unit != b.unit:
        a, b = _fraction(a), _fraction(b)
    return a, b, a.unit or b.unit


def add(a: Amount, b: Amount) -> Amount:
    a, b, unit = _alike(a, b)
    return Amount(a.value + b.value, unit, min(a.scale, b.scale), a.slack + b.slack)


def subtract(a: Amount, b: Amount) -> Amount:
    return add(a, -b)


def multiply(a: Amount, b: Amount) -> Amount:
    if a.unit and b.unit:
        a, b = _fraction(a), _fraction(b)
    unit = a.unit or b.unit
    if a.unit and b.unit:
        rate, other = (a.unit, b.unit) if "/" in a.unit else (b.unit, a.unit)
        unit, _, per = rate.partition("/")
        if per != other.removesuffix("s"):
            raise CalculationError(f"{a.unit} times {b.unit} has no meaning")
    slack = abs(a.value) * b.slack + abs(b.value) * a.slack + a.slack * b.slack
    return Amount(a.value * b.value, unit or None, max(a.scale, b.scale), slack)


def divide(a: Amount, b: Amount) -> Amount:
    if not b.value:
        raise CalculationError("division by zero")
    if b.unit and a.unit != b.unit:
        a, b = _fraction(a), _fraction(b)
    if a.unit == b.unit or not b.unit:
        unit = None if b.unit else a.unit
    elif a.unit and b.unit.startswith(f"{a.unit}/"):
        unit = b.unit.partition("/")[2].replace("share", "shares")
    else:
        unit = f"{a.unit}/{b.unit.removesuffix('s')}" if a.unit else None
    value = a.value / b.value
    return Amount(value, unit, 1 if b.unit else a.scale, (a.slack + abs(value) * b.slack) / abs(b.value))


def exp(a: Amount, b: Amount) -> Amount:
    a, b = _fraction(a), _fraction(b)
    if a.unit or (b.unit and b.unit != "years"):
        raise CalculationError(f"a power needs plain numbers, not {a.unit or b.unit}")
    if (
        abs(b.value) > 10_000
        or (a.value < 0 and b.value != b.value.to_integral_value())
        or (not a.value and b.value <= 0)
    ):
        raise CalculationError(f"{a} cannot be raised to {b}")
    value = a.value**b.value
    return Amount(value, None, 1, abs(value * b.value / a.value) * a.slack if a.value else Decimal(0))


def equal(a: Amount, b: Amount) -> bool:
    a, b, _ = _alike(a, b)
    return a.agrees(b)


def greater(a: Amount, b: Amount) -> bool:
    return subtract(a, b).value > 0


def table_sum(amounts: Sequence[Amount]) -> Amount:
    return reduce(add, amounts)


def _extreme(amounts: Sequence[Amount], largest: bool) -> Amount:
    return reduce(lambda best, amount: amount if greater(amount, best) == largest else best, amounts)


OPERATIONS: dict[str, Callable[[Any, Any], Amount | bool]] = {
    "add": add,
    "subtract": subtract,
    "multiply": multiply,
    "divide": divide,
    "exp": exp,
    "greater": greater,
    "less": lambda a, b: greater(b, a),
    "equal": equal,
    "at_most": lambda a, b: not greater(a, b) or equal(a, b),
    "at_least": lambda a, b: not greater(b, a) or equal(a, b),
    "both": lambda a, b: a and b,
}
OVER_LISTS: dict[str, Callable[[Sequence[Amount]], Amount]] = {
    "table_sum": table_sum,
    "table_count": lambda amounts: Amount(Decimal(len(amounts))),
    "table_average": lambda amounts: divide(table_sum(amounts), Amount(Decimal(len(amounts)))),
    "table_min": lambda amounts: _extreme(amounts, largest=False),
    "table_max": lambda amounts: _extreme(amounts, largest=True),
}
