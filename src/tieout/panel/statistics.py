"""Changes, ranks, outliers and correlations, each as a program for the shared calculator."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from tieout.core.amounts import PERCENT
from tieout.match.quantities import Quantity, computed
from tieout.programs.operations import DIFFERENCE, GROWTH

MOST_POINTS = 30  # a program's steps are bounded


def gap(a: Quantity, b: Quantity) -> Quantity | None:
    """Return how far `a` is above `b`: in points between percentages, and else in percent if both are positive."""
    if a.amount.unit != b.amount.unit:
        return None
    if a.amount.unit == PERCENT:
        return DIFFERENCE.of(a, b)
    return GROWTH.of(a, b) if min(a.amount.value, b.amount.value) > 0 else None


def rank(figure: Quantity, others: Sequence[Quantity]) -> tuple[int, int]:
    """Return how many of the others are above it, and how many below."""
    gaps = [found.amount.value for other in others if (found := DIFFERENCE.of(other, figure))]
    return sum(gap > 0 for gap in gaps), sum(gap < 0 for gap in gaps)


def deviation(figure: Quantity, others: Sequence[Quantity]) -> Quantity | None:
    """Return how many standard deviations a figure is from the others. It is left out, or it would hide among few."""
    names = [f"x{at}" for at in range(len(others))]
    squares = ", ".join(f"({name} - #0) ^ 2" for name in names)
    formula = f"table_average({', '.join(names)}), (a - #0) / (table_sum({squares}) / {len(names) - 1}) ^ 0.5"
    return computed(formula, [*map(_plain, others), _plain(figure)])


def correlation(xs: Sequence[Quantity], ys: Sequence[Quantity]) -> Quantity | None:
    """Return Pearson's coefficient, or None if either side does not vary."""

    def mean(term: str) -> str:
        return f"table_average({', '.join(term.format(at) for at in range(len(xs)))})"

    spreads = f"(({mean('x{0} ^ 2')} - #0 ^ 2) * ({mean('y{0} ^ 2')} - #1 ^ 2)) ^ 0.5"
    formula = f"{mean('x{0}')}, {mean('y{0}')}, ({mean('x{0} * y{0}')} - #0 * #1) / {spreads}"
    varies = all(len({figure.amount.value for figure in side}) > 1 for side in (xs, ys))
    return computed(formula, [*map(_plain, (*xs, *ys))]) if varies else None


def _plain(figure: Quantity) -> Quantity:
    return replace(figure, amount=replace(figure.amount, unit=None, slack=Decimal(0)))
