"""A program from outside, such as a model's, made into a plan that the validator can judge like our own."""

from collections.abc import Mapping
from string import ascii_lowercase

from tieout.calc import parse
from tieout.calc.program import Constant, Earlier, Name, Step
from tieout.core.amounts import PERCENT
from tieout.core.errors import CalculationError
from tieout.jobs.ask.calculator import Plan
from tieout.jobs.ask.operands import Draft, Operand
from tieout.match.quantities import free_constant
from tieout.programs.operations import AVERAGE, COMPARE, GROWTH, OPERATIONS, SHARE, SUM, Operation, leniently

_KNOWN = {one.formula: one for one in OPERATIONS if one not in (COMPARE, SHARE)}
_KNOWN |= {"a + b": SUM, "(a + b) / 2": AVERAGE, "a / b - 1": GROWTH}
_COMPARISONS = ("greater", "less", "equal", "at_most", "at_least", "both")


def plan_of(text: str, known: Mapping[str, Operand]) -> Plan:
    """`known` has what each name stands for. A quotient times 100 is a percentage. The error says what is wrong."""
    program = parse(parse(text).infix())  # in which the names come in the order of their use
    if unknown := [name for name in program.names if name not in known]:
        raise CalculationError(f"{unknown[0]} is not one of the figures")
    if free := free_constant(program):
        raise CalculationError(f"{free} is a free number; name a figure in its place")
    operands = tuple(known[name] for name in program.names)
    if not any(operand.quantity.facts for operand in operands) or len(operands) > len(ascii_lowercase):
        raise CalculationError("a program needs from 1 to 26 of the sources' figures")
    last = program.steps[program.result.step] if isinstance(program.result, Earlier) else None
    if any(step.operation in _COMPARISONS for step in program.steps):
        if not last or program.steps[1:] or len(operands) != 2 or last.operation not in ("greater", "less"):
            raise CalculationError("a comparison must be of two figures, with > or <")
        return _run(COMPARE, "a - b", operands if last.operation == "greater" else operands[::-1])
    letters, quotient = dict(zip(program.names, ascii_lowercase, strict=False)), _times_hundred(last)
    formula = program.infix(lambda name: letters[name.text], quotient)
    over_list = None if program.steps[1:] else _KNOWN.get(formula.partition("(")[0])
    operation = _KNOWN.get(formula) or over_list or Operation("other", formula)
    return _run(operation, formula, operands, in_percent=bool(quotient) or operation is GROWTH)


def _times_hundred(step: Step | None) -> Name | Constant | Earlier | None:
    pairs = (step.operands, step.operands[::-1]) if step and step.operation == "multiply" else ()
    return next((rest for factor, rest in pairs if isinstance(factor, Constant) and factor.amount.value == 100), None)


def _run(operation: Operation, formula: str, operands: tuple[Operand, ...], in_percent: bool = False) -> Plan:
    quantities = [operand.quantity for operand in operands]
    if formula == "a" and (not in_percent or quantities[0].amount.unit == PERCENT):
        return Plan(Draft(operation, operands), operation.kind, quantities[0])
    quantity = leniently(formula, quantities, in_percent)
    if not quantity:
        raise CalculationError("its units do not combine, or it divides by zero")
    return Plan(Draft(operation, operands), operation.kind, quantity)
