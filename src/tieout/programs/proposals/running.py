"""A model's program over the ids of figures: run, unless it could spell a number of its own."""

from collections.abc import Mapping
from dataclasses import dataclass
from string import ascii_lowercase
from typing import Generic, Protocol, TypeVar

from tieout.calc import parse
from tieout.calc.program import Constant, Earlier, Name, Step
from tieout.core.amounts import PERCENT, Amount
from tieout.core.errors import CalculationError
from tieout.match.quantities import Quantity, computed, free_constant
from tieout.match.series import TimeSeries
from tieout.programs.operations import AVERAGE, COMPARE, GROWTH, OPERATIONS, SHARE, SUM, Operation, leniently

_KNOWN = {one.formula: one for one in OPERATIONS if one not in (COMPARE, SHARE)}
_KNOWN |= {"(a + b) / 2": AVERAGE, "(a + b + c) / 3": AVERAGE, "a / b - 1": GROWTH, "(a - b) / -b": GROWTH}
_KNOWN |= {" + ".join(ascii_lowercase[:count]): SUM for count in range(2, 27)}
_COMPARISONS = ("greater", "less", "equal", "at_most", "at_least", "both")
_LONGEST = 400  # characters
_MOST_CONSTANTS = 4
_DIGITS = range(-15, 25)  # where a result's first digit may stand


class Figure(Protocol):
    """What an id stands for."""

    quantity: Quantity
    series: TimeSeries | None


F = TypeVar("F", bound=Figure)


@dataclass(frozen=True, slots=True)
class Run(Generic[F]):
    """A program with its result. A comparison's is the first figure's lead over the second."""

    operation: Operation
    figures: tuple[F, ...]
    quantity: Quantity

    @property
    def constants(self) -> int:
        """How many bare numbers it has, other than those of a known operation."""
        steps = parse(self.operation.formula).steps if self.operation not in OPERATIONS else ()
        return sum(isinstance(one, Constant) for step in steps for one in step.operands)


def run(text: str, known: Mapping[str, F]) -> Run[F]:
    """Return a program's result. A quotient times 100 is a percentage. The error says what is wrong with it."""
    if len(text) > _LONGEST or "#" in text:
        raise CalculationError("it is not one short expression")
    done = _run(text, known)
    if done.quantity.amount.value and done.quantity.amount.value.adjusted() not in _DIGITS:
        raise CalculationError("its result is out of range")
    if done.constants > _MOST_CONSTANTS or (done.operation not in OPERATIONS and _has_idle_figure(done.quantity)):
        raise CalculationError("a figure in it cancels out, or its result comes from its constants")
    return done


def _run(text: str, known: Mapping[str, F]) -> Run[F]:
    program = parse(parse(text).infix())  # in which the names come in the order of their use
    if unknown := [name for name in program.names if name not in known]:
        raise CalculationError(f"{unknown[0]} is not one of the figures")
    if free := free_constant(program) or ("%" in text and "a percentage"):
        raise CalculationError(f"{free} is a free number; name a figure in its place")
    figures = tuple(known[name] for name in program.names)
    if not any(figure.quantity.facts for figure in figures) or len(figures) > len(ascii_lowercase):
        raise CalculationError("a program needs from 1 to 26 of the sources' figures")
    last = program.steps[program.result.step] if isinstance(program.result, Earlier) else None
    if any(step.operation in _COMPARISONS for step in program.steps):
        if not last or program.steps[1:] or len(figures) != 2 or last.operation not in ("greater", "less"):
            raise CalculationError("a comparison must be of two figures, with > or <")
        return _worked_out(COMPARE, "a - b", figures if last.operation == "greater" else figures[::-1])
    letters, quotient = dict(zip(program.names, ascii_lowercase, strict=False)), _times_hundred(last)
    formula = program.infix(lambda name: letters[name.text], quotient)
    over_list = None if program.steps[1:] else _KNOWN.get(formula.partition("(")[0])
    operation = _KNOWN.get(formula) or over_list or Operation("other", formula)
    return _worked_out(operation, formula, figures, in_percent=bool(quotient) or operation is GROWTH)


def _times_hundred(step: Step | None) -> Name | Constant | Earlier | None:
    pairs = (step.operands, step.operands[::-1]) if step and step.operation == "multiply" else ()
    return next((rest for factor, rest in pairs if isinstance(factor, Constant) and factor.amount.value == 100), None)


def _worked_out(operation: Operation, formula: str, figures: tuple[F, ...], in_percent: bool = False) -> Run[F]:
    quantities = [figure.quantity for figure in figures]
    if formula == "a" and (not in_percent or quantities[0].amount.unit == PERCENT):
        return Run(operation, figures, quantities[0])
    if not (quantity := leniently(formula, quantities, in_percent)):
        raise CalculationError("its units do not combine, or it divides by zero")
    return Run(operation, figures, quantity)


def _has_idle_figure(quantity: Quantity) -> bool:
    """A true result moves with each figure. "f1 / f1 * 9" spells a number, and "f2 + f1 - f1" only poses as f1's."""

    def result(moved: Quantity | None) -> str:
        values = (2 * abs(one.amount.value) + 1 if one is moved else one.amount.value for one in quantity.operands)
        found = computed(quantity.formula, [Quantity(Amount(value), None) for value in values])
        return f"{found.amount.value:.12e}" if found else ""

    idle = [result(one) == result(None) != "" for one in quantity.operands if one.facts]
    return all(idle) if "table_m" in quantity.formula else any(idle)  # the highest of some moves with only one
