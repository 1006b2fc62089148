"""Running a written formula, whose writer drops scales and percent signs and turns them back with 100 and 1,000."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import NamedTuple

from tieout.calc import execute, parse
from tieout.calc.program import SYMBOLS, Earlier, Program
from tieout.core.amounts import PERCENT, Amount, plain
from tieout.core.errors import CalculationError
from tieout.jobs.check.agreement import SCALES
from tieout.jobs.check.steps.ledger import HUNDREDTH, Entry, currency_of, factors_of, is_rounding
from tieout.match.quantities import Quantity

_CONVERSIONS = frozenset((Decimal(100), *SCALES[1:]))
_NAME = re.compile(r"x(\d+)")
_IN_ANY_ORDER = {("multiply", "divide"), ("multiply", "multiply"), ("add", "subtract"), ("add", "add")}
_MOST_DIGITS = 40
_MOST_LEAVES = 500  # a result that is used twice in each step doubles its program each time


class Operand(NamedTuple):
    """A term of a formula with what it stands for. A constant has no entry."""

    value: Decimal  # in base units, with the sign that it is written with
    entry: Entry | None = None
    written: Amount | None = None
    is_bracketed: bool = False


@dataclass(frozen=True)
class Working:
    """One way to take a formula."""

    program: str
    operands: tuple[Operand, ...]
    value: Decimal
    in_percent: bool  # a bare result may be a percentage
    is_at_face: bool = False  # the scale of a wrong operand is unknown, so that of its result does not count

    @property
    def entries(self) -> list[Entry]:
        return [entry for at in _NAME.findall(self.program) if (entry := self.operands[int(at)].entry)]

    def parts(self) -> Iterator["Working"]:
        """Yield each of its operations that works on a figure, since the next line may give what they come to."""
        values = [operand.value for operand in self.operands]
        for text in _parts_of(parse(self.program)):
            if (value := _run(text, values)) is not None and (part := replace(self, program=text, value=value)).entries:
                yield part

    @property
    def is_quotient(self) -> bool:
        """Whether it is a ratio, a rate or a number of days, as against an amount."""
        is_divided = any(self.operands[int(at)].entry for at in re.findall(r"/[(-]*x(\d+)", self.program))
        return is_divided or all(entry.is_quotient or entry.unit == PERCENT for entry in self.entries)

    def factor_for(self, amount: Amount) -> Decimal | None:
        """Return what turns a written result into its value, if it is that. The writer may have kept more digits."""
        right = self.right if not any(entry.fault for entry in self.entries) else None
        is_quotient = self.is_quotient and bool(re.search(r"[*/^]", self.program))
        for factor in (*factors_of(amount, self.in_percent), *(Decimal(1) / amount.scale,) * self.is_at_face):
            written, slack = amount.value * factor, amount.slack * factor
            if any(one is not None and is_rounding(written, slack, one, is_quotient) for one in (self.value, right)):
                return factor
        return None

    @property
    def right(self) -> Decimal | None:
        """What it gives with the sources' own, unrounded figures."""
        return _run(self.program, [_right(operand) for operand in self.operands])

    def entry(self) -> Entry:
        """Return its result, as a figure that the draft has not written down."""
        entries, right = self.entries, self.right
        units = {entry.unit for entry in entries}
        unit = min(units, key=str) if len(units) == 1 and (not self.is_quotient or PERCENT in units) else None
        periods = [entry.period for entry in entries if entry.period]
        return Entry(
            self.value,
            right,
            self._quantity(right, unit),
            unit,
            period=max(periods, key=lambda period: period.order, default=None),
            made_of=frozenset().union(*(entry.ideas | entry.made_of for entry in entries)),
            program=self.program,
            fault=min((entry.fault for entry in entries if entry.fault), default=None),
            confidence=min((entry.confidence for entry in entries), default=1),
            is_quotient=self.is_quotient,
            is_unscaled=any(entry.is_unscaled for entry in entries),
        )

    def has_currency(self, amount: Amount) -> bool:
        currencies = {currency_of(entry.unit) for entry in self.entries} - {None}
        return not currencies or currency_of(amount.unit) in (None, *currencies)

    def _quantity(self, right: Decimal | None, unit: str | None) -> Quantity | None:
        quantities: list[Quantity] = []

        def written(name: re.Match[str]) -> str:
            operand = self.operands[int(name[1])]
            if not operand.entry or not (quantity := operand.entry.quantity):
                return f"({plain(operand.value)})"
            quantities.append(quantity)
            is_turned = (_right(operand) or 0) * quantity.amount.value < 0
            return f"({'-' * is_turned}x{len(quantities) - 1})"

        formula = _NAME.sub(written, self.program)
        if right is None or not quantities or sum(len(one.leaves) for one in quantities) > _MOST_LEAVES:
            return None
        return Quantity(Amount(right, unit), quantities[0].period, None, formula, tuple(quantities))


def workings_of(program: str, operands: Sequence[Operand]) -> Iterator[Working]:
    """Yield the ways to take a formula, the likeliest first."""
    converted = program
    for at, operand in enumerate(operands):
        if not operand.entry and (operand.value in _CONVERSIONS or operand.value == 1):
            converted = re.sub(rf"[*/]x{at}\b(?!\^)|(?<![/^])\bx{at}\*", "", converted)
    has_hundred = any(not operand.entry and operand.value == 100 for operand in operands)
    in_percent = has_hundred or any(one.entry and one.entry.unit == PERCENT for one in operands)
    negative = [one._replace(value=-one.value) if one.is_bracketed else one for one in operands]
    guessed = (one.written for one in operands if one.entry and (one.entry.fault or one.entry.is_unscaled))
    is_guess = any(amount and amount.scale == 1 for amount in guessed)  # then only the digits can be compared
    at_face = [
        one._replace(value=base_of(one.written) / one.written.scale) if is_guess and one.written else one
        for one in operands
    ]
    is_unknown = is_guess and any(one.entry and one.entry.fault and not one.entry.quantity for one in operands)
    ways = (at_face, operands, negative) if is_unknown else (operands, negative, at_face)
    for values in dict.fromkeys(map(tuple, ways)):
        for text in dict.fromkeys((converted, program)):
            if (value := _run(text, [operand.value for operand in values])) is not None:
                yield Working(
                    text, values, value, in_percent and text == converted, is_unknown and values == tuple(at_face)
                )


def _parts_of(program: Program) -> Iterator[str]:
    """Yield each operation of a program. A writer may take "a * b / c" in any order, so also "b / c" and "a / c"."""
    for at, step in enumerate(program.steps):
        yield program.infix(of=Earlier(at)).replace(" ", "")
        first, last = step.operands[0], step.operands[-1]
        if isinstance(first, Earlier) and (program.steps[first.step].operation, step.operation) in _IN_ANY_ORDER:
            for operand in program.steps[first.step].operands:
                sides = (program.infix(of=one).replace(" ", "") for one in (operand, last))
                yield SYMBOLS[step.operation][0].join(f"({side})" for side in sides)


def nearest_factor(amount: Amount, value: Decimal, in_percent: bool) -> Decimal:
    """Return the scale in which a written amount comes closest to a value."""
    factors = factors_of(amount, in_percent)
    if not amount.value or not value:
        return factors[0]
    return min(factors, key=lambda factor: abs((abs(amount.value) * factor / abs(value)).log10()))


def base_of(amount: Amount) -> Decimal:
    return amount.value * (HUNDREDTH if amount.unit == PERCENT else 1)


def _right(operand: Operand) -> Decimal | None:
    entry = operand.entry
    if not entry:
        return operand.value
    return entry.right if entry.right is None or operand.value * entry.value >= 0 else -entry.right


def _run(program: str, values: Sequence[Decimal | None]) -> Decimal | None:
    """Return a program's result, or None if it needs a value that is unknown, or cannot be run."""
    known = {f"x{at}": Amount(value) for at, value in enumerate(values) if value is not None}
    try:
        result = execute(parse(program), known).value
    except CalculationError:
        return None
    return result.value if isinstance(result, Amount) and abs(result.value.adjusted()) < _MOST_DIGITS else None
