"""The one table of operations that check, ask and the panel apply to figures."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from tieout.core.units import CURRENCIES
from tieout.match.quantities import Quantity, computed, over_all


class Operation(NamedTuple):
    """`formula` is in the calculator's language. One that is only a function's name takes any number of operands."""

    kind: str  # what words can tell apart
    formula: str
    is_ordered: bool = True
    in_percent: bool = False

    def of(self, *operands: Quantity) -> Quantity | None:
        """Return its result, or None if the operands' units do not combine or there is no such number."""
        first, last, formula = operands[0], operands[-1], self.formula
        if self is LEVEL:
            return first
        if self is CAGR:
            years = first.period.year - last.period.year if first.period and last.period else 0
            if years < 1:
                return None
            formula = formula.replace("n", str(years))
        elif self is GROWTH and last.amount.value < 0 <= first.amount.value:
            formula = "(a - b) / -b"  # or a loss that turned into a profit would have fallen
        elif formula.isidentifier():
            formula = over_all(formula, len(operands))
        return leniently(formula, operands, self.in_percent)


LEVEL = Operation("level", "a")
DIFFERENCE = Operation("difference", "a - b")  # of two rates it is in percentage points
GROWTH = Operation("growth", "(a - b) / b", in_percent=True)
CAGR = Operation("cagr", "(a / b) ^ (1 / n) - 1", in_percent=True)
RATIO = Operation("ratio", "a / b")
SHARE = Operation("ratio", "a / b", in_percent=True)
PRODUCT = Operation("product", "a * b", is_ordered=False)
COMPARE = Operation("compare", "a - b")
SUM, AVERAGE, MAX, MIN = (Operation(kind, f"table_{kind}", False) for kind in ("sum", "average", "max", "min"))


def per_period(figure: Quantity, in_a_year: int) -> Quantity | None:
    """Return a flow for each month, week or quarter of its period. `in_a_year` says how many of those a year has."""
    months = figure.period.interim if figure.period else None
    count, rest = divmod(in_a_year * (months or 12), 12)
    if rest or count < 1 or (figure.period and figure.period.months == 0):
        return None
    return figure if count == 1 else computed(f"a / {count}", [figure])


def leniently(formula: str, operands: Sequence[Quantity], in_percent: bool) -> Quantity | None:
    """Run a formula, and if the units do not combine, run it again without those that a table may have laid on."""
    plain = map(_without_laid_on_unit, operands)
    return computed(formula, operands, in_percent) or computed(formula, list(plain), in_percent)


def _without_laid_on_unit(quantity: Quantity) -> Quantity:
    """A table lays its currency on its counts too."""
    fact = quantity.fact
    is_laid_on = quantity.amount.unit == "items" or (fact and not fact.sentence and quantity.amount.unit in CURRENCIES)
    return replace(quantity, amount=replace(quantity.amount, unit=None)) if is_laid_on else quantity
