"""Running a program, step by step."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import DecimalException

from tieout.calc.operations import OPERATIONS, OVER_LISTS
from tieout.calc.program import Constant, Earlier, Name, Operand, Program, Step
from tieout.core.amounts import Amount, grouped
from tieout.core.errors import CalculationError

Input = Amount | tuple[Amount, ...]


@dataclass(frozen=True, slots=True)
class Run:
    """A program with what went in and what each step gave."""

    program: Program
    inputs: Mapping[str, Input]
    results: list[Amount | bool]

    def value_of(self, operand: Operand) -> Input | bool:
        if isinstance(operand, Earlier):
            return self.results[operand.step]
        if isinstance(operand, Constant):
            return operand.amount
        if operand.text not in self.inputs:
            raise CalculationError(f"{operand.text!r} has no value")
        return self.inputs[operand.text]

    @property
    def value(self) -> Amount | bool:
        result = self.value_of(self.program.result)
        if isinstance(result, tuple):
            raise CalculationError(f"{self.program.result} is a list; use table_sum or the like")
        return result

    def explain(self) -> str:
        """The infix form with the figures filled in."""

        def figures(name: Name) -> str:
            value = self.inputs[name.text]
            return ", ".join(grouped(amount.value) for amount in (value if isinstance(value, tuple) else (value,)))

        return self.program.infix(figures)


def execute(program: Program, inputs: Mapping[str, Input]) -> Run:
    run = Run(program, inputs, [])
    for index, step in enumerate(program.steps):
        try:
            run.results.append(_apply(step, list(map(run.value_of, step.operands))))
        except (CalculationError, DecimalException) as error:
            cause = error if isinstance(error, CalculationError) else "the result is out of range"
            raise CalculationError(f"step #{index}, {step}: {cause}") from error
    run.value  # noqa: B018 - a program without steps can still name what has no value
    return run


def _apply(step: Step, values: list[Input | bool]) -> Amount | bool:
    if step.operation in OVER_LISTS:
        items = [item for value in values for item in (value if isinstance(value, tuple) else (value,))]
        amounts = [item for item in items if isinstance(item, Amount)]
        if not amounts or len(amounts) < len(items):
            raise CalculationError("it needs one or more amounts")
        return OVER_LISTS[step.operation](amounts)
    wanted, (a, b) = bool if step.operation == "both" else Amount, values
    if not (isinstance(a, wanted) and isinstance(b, wanted)):
        raise CalculationError("it needs two comparisons" if wanted is bool else "it needs two single amounts")
    return OPERATIONS[step.operation](a, b)
