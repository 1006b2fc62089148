"""A figure with the program and the facts that it comes from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from operator import attrgetter

from tieout.calc import execute, parse
from tieout.calc.program import Constant, Name, Program
from tieout.core.amounts import PERCENT, Amount, grouped
from tieout.core.errors import CalculationError
from tieout.core.facts import Fact
from tieout.core.periods import Period
from tieout.match.items import title_of
from tieout.match.periods import PeriodFit

# The only bare numbers in a program: counts of periods, days and weeks in a year, an index's base, and scales.
CONSTANTS = frozenset(map(Decimal, (*range(1, 14), 26, 39, 52, 100, 360, 365, 10**3, 10**6, 10**9)))
_PERIOD, _FIT = attrgetter("period"), attrgetter("fit")


@dataclass(frozen=True, slots=True)
class Quantity:
    """A printed figure, one that a question gives, or a formula whose names stand for `operands`, in order."""

    amount: Amount
    period: Period | None
    fact: Fact | None = None
    formula: str = ""
    operands: tuple["Quantity", ...] = ()
    fit: PeriodFit = PeriodFit.EXACT  # of its period to the one that was wanted

    @property
    def year(self) -> int:
        """That of its period, or 0 if it has none."""
        return self.period.year if self.period else 0

    @property
    def leaves(self) -> tuple["Quantity", ...]:
        """The printed and given figures that it rests on, as often as it uses them."""
        return tuple([leaf for operand in self.operands for leaf in operand.leaves]) if self.operands else (self,)

    @property
    def facts(self) -> tuple[Fact, ...]:
        if self.fact:
            return (self.fact,)
        return tuple({id(leaf.fact): leaf.fact for leaf in self.leaves if leaf.fact}.values())

    def written(self, in_figures: bool) -> str:
        """The whole program in infix form, over its facts' labels or their figures."""

        def leaf(quantity: Quantity) -> str:
            if in_figures or not (fact := quantity.fact):
                return grouped(quantity.amount.value)
            name = title_of(fact) if fact.series else fact.label
            label = " ".join(f"{name} {fact.period or ''}".replace("]", ")").replace("[", "(").split())
            return f"[{label}]"

        return self.spelt(leaf, as_terms=in_figures)

    def spelt(self, leaf: Callable[["Quantity"], str], as_terms: bool = True) -> str:
        """`leaf` writes a printed or a given figure. With `as_terms`, a sum is written with plus signs."""
        if not self.formula:
            return leaf(self)
        program = parse(self.formula)
        operands = dict(zip(program.names, self.operands, strict=True))

        def show(name: Name) -> str:
            text = operands[name.text].spelt(leaf, as_terms)
            return f"({text})" if operands[name.text].operands and program.steps else text

        is_sum = as_terms and self.formula.startswith("table_sum")
        return " + ".join(show(Name(name)) for name in operands) if is_sum else program.infix(show)


def computed(formula: str, operands: Sequence[Quantity], in_percent: bool = False) -> Quantity | None:
    """None where the calculator refuses, as when units do not combine."""
    program = parse(formula)
    try:
        result = execute(program, dict(zip(program.names, [one.amount for one in operands], strict=True))).value
    except CalculationError:
        return None
    assert isinstance(result, Amount)
    if in_percent:
        if result.unit:
            return None
        result = Amount(result.value * 100, PERCENT, 1, result.slack * 100)
    period = next(filter(None, map(_PERIOD, operands)), None)
    return Quantity(result, period, None, formula, tuple(operands), max(map(_FIT, operands)))


def free_constant(program: Program) -> Constant | None:
    """The first bare number that is none of the CONSTANTS."""
    constants = (one for step in program.steps for one in step.operands if isinstance(one, Constant))
    return next((one for one in constants if abs(one.amount.value) not in CONSTANTS), None)


def over_all(operation: str, count: int) -> str:
    return f"{operation}({', '.join(f'x{at}' for at in range(count))})"
