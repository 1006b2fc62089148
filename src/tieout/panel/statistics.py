"""Changes, ranks, outliers and correlations, each as a program for the shared calculator."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from tieout.core.amounts import PERCENT
from tieout.match.quantities import Quantity, computed

MOST_POINTS = 30  # a program's steps are bounded


def gap(a: Quantity, b: Quantity) -> Quantity | None:
    """How far `a` is above `b`: in points between percentages, and else in percent, which needs both to be positive."""
    if a.amount.unit != b.amount.unit:
        return None
    if a.amount.unit == PERCENT:
        return computed("a - b", (a, b))
    return computed("(a - b) / b", (a, b), in_percent=True) if min(a.amount.value, b.amount.value) > 0 else None


def rank(figure: Quantity, others: Sequence[Quantity]) -> tuple[int, int]:
    """How many of the others are above it, and how many below."""
    gaps = [found.amount.value for other in others if (found := computed("a - b", (other, figure)))]
    return sum(gap > 0 for gap in gaps), sum(gap < 0 for gap in gaps)


def deviation(figure: Quantity, others: Sequence[Quantity]) -> Quantity | None:
    """In the others' standard deviations. Leaving the figure out keeps it from hiding among a few peers."""
    names = [f"x{at}" for at in range(len(others))]
    squares = ", ".join(f"({name} - #0) ^ 2" for name in names)
    formula = f"table_average({', '.join(names)}), (a - #0) / (table_sum({squares}) / {len(names) - 1}) ^ 0.5"
    return computed(formula, [*map(_plain, others), _plain(figure)])


def correlation(xs: Sequence[Quantity], ys: Sequence[Quantity]) -> Quantity | None:
    """Pearson's. None if either side does not vary."""

    def mean(term: str) -> str:
        return f"table_average({', '.join(term.format(at) for at in range(len(xs)))})"

    spreads = f"(({mean('x{0} ^ 2')} - #0 ^ 2) * ({mean('y{0} ^ 2')} - #1 ^ 2)) ^ 0.5"
    formula = f"{mean('x{0}')}, {mean('y{0}')}, ({mean('x{0} * y{0}')} - #0 * #1) / {spreads}"
    varies = all(len({figure.amount.value for figure in side}) > 1 for side in (xs, ys))
    return computed(formula, [*map(_plain, (*xs, *ys))]) if varies else None


def _plain(figure: Quantity) -> Quantity:
    return replace(figure, amount=replace(figure.amount, unit=None, slack=Decimal(0)))
