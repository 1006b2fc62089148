"""The one table of operations that check, ask and the panel apply to figures."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from tieout.core.periods import INSTANT, Period
from tieout.core.text import words
from tieout.core.units import CURRENCIES
from tieout.facts.grammar import PER_YEAR
from tieout.match.quantities import Quantity, computed, over_all
from tieout.match.series import TimeSeries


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
PERCENT_OF = Operation("product", "a / 100% * b")  # a plain product of a percentage and a count is a percentage
COMPARE = Operation("compare", "a - b")
OF_LISTS = AVERAGE, MAX, MIN, SUM = tuple(
    Operation(kind, f"table_{kind}", is_ordered=False) for kind in ("average", "max", "min", "sum")
)
SHIFT_OF_AVERAGE = Operation("other", "table_average(a, b) - table_average(c, d)")
OF_TWO = (
    *(DIFFERENCE, GROWTH, RATIO, SHARE, PRODUCT, COMPARE, CAGR, *OF_LISTS),
    Operation("growth", "(a - b) / a", in_percent=True),
    Operation("ratio", "a / (a + b)"),
    Operation("other", "(a - b) / 100", in_percent=True),  # the return on an index
    Operation("other", "a * (1 + b)"),
    Operation("other", "a * a / b"),  # the next figure, at the same growth
)
OF_THREE = (
    Operation("ratio", "(a + b) / c", is_ordered=False),
    Operation("ratio", "c / (a + b)", is_ordered=False),
    Operation("ratio", "c / (a - b)"),
    Operation("difference", "c - a - b", is_ordered=False),
)
OPERATIONS = (LEVEL, *OF_TWO, *OF_THREE, PERCENT_OF, SHIFT_OF_AVERAGE)
KINDS = tuple(dict.fromkeys(operation.kind for operation in OPERATIONS))


def periods_in(figure: Quantity, in_a_year: int, own: Period | None) -> int:
    """Return how many months, weeks or quarters a flow is for, or 0.

    `in_a_year` says how many of those a year has. An undated figure is for its report's `own` period.
    """
    months = figure.period.interim if figure.period else own and own.interim
    count, rest = divmod(in_a_year * (months or 12), 12)
    return 0 if rest or (figure.period and figure.period.months == INSTANT) else max(0, count)


def is_printed_per_period(series: TimeSeries) -> bool:
    """Return whether a row or a sentence says itself that its figure is for a month or a week."""
    said = words(series.item.facts[0].sentence or series.item.title)
    return not series.formula and any(PER_YEAR.at(said, at) for at in range(len(said)))


def leniently(formula: str, operands: Sequence[Quantity], in_percent: bool) -> Quantity | None:
    """Run a formula, and if the units do not combine, run it again without those that a table may have laid on."""
    plain = map(_without_laid_on_unit, operands)
    return computed(formula, operands, in_percent) or computed(formula, list(plain), in_percent)


def _without_laid_on_unit(quantity: Quantity) -> Quantity:
    """A table lays its currency on its counts too."""
    fact = quantity.fact
    is_laid_on = quantity.amount.unit == "items" or (fact and not fact.sentence and quantity.amount.unit in CURRENCIES)
    return replace(quantity, amount=replace(quantity.amount, unit=None)) if is_laid_on else quantity
