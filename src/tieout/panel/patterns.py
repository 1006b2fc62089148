"""Outliers and correlations. No source prints a coefficient, so it goes in the metrics and the sentence has words."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import combinations, pairwise

from tieout.match.quantities import Quantity
from tieout.panel.dossier import Indicator, figure_at
from tieout.panel.library import Entity, telling
from tieout.panel.remarks import Remark, at
from tieout.panel.results import Metric
from tieout.panel.scope import Scope
from tieout.panel.statistics import MOST_POINTS, correlation, deviation, gap
from tieout.panel.wording import listed, when
from tieout.programs.operations import DIFFERENCE

_FAR, _CLOSE = Decimal("2.5"), Decimal("0.8")  # in standard deviations, and as a coefficient
_FEWEST_PEERS, _FEWEST_YEARS, _MOST = 5, 8, 2


def outliers(indicators: Sequence[Indicator], scope: Scope) -> Iterator[Remark]:
    """Yield remarks on who lies far from the peers, or with no peers, on the measure that moved most."""
    for entity in [scope.subject] if scope.subject else scope.entities:
        found = {one: z for one in indicators if (z := _apart(one, entity))}
        sides = {"above": 1, "below": -1}
        far = {side: [one.name for one in found if found[one].amount.value * sign > 0] for side, sign in sides.items()}
        if found:
            said = ", and ".join(f"far {side} the rest in {listed(names)}" for side, names in far.items() if names)
            name = f"standard deviations from the peers of {{}}{at(entity, scope)}"
            metrics = (Metric.of(name.format(one.name), when(one.period), found[one]) for one in found)
            yield Remark(f"{entity.name} is an outlier: {said}.", tuple(metrics))
    if len(scope.entities) == 1:
        yield from _largest_move(indicators, scope.entities[0])


def _apart(indicator: Indicator, entity: Entity) -> Quantity | None:
    if entity not in indicator.now or not _is_comparable(indicator):
        return None
    found = deviation(indicator.now[entity], [figure for peer, figure in indicator.now.items() if peer is not entity])
    return found if found and abs(found.amount.value) >= _FAR else None


def _is_comparable(indicator: Indicator) -> bool:
    units = {figure.amount.unit for figure in indicator.now.values()}
    return _FEWEST_PEERS <= len(indicator.now) <= MOST_POINTS and len(units) == 1


def _largest_move(indicators: Sequence[Indicator], entity: Entity) -> Iterator[Remark]:
    """Yield a remark on the largest change in percent. Results are left out, since they swing around zero."""
    steady = [one for one in indicators if entity in one.before and not one.series[entity].signed]
    moves = {one: move for one in steady if (move := gap(one.now[entity], one.before[entity])) and "/" in move.formula}
    if len(moves) > 2:
        one, move = max(moves.items(), key=lambda pair: abs(pair[1].amount.value))
        way = "rise" if move.amount.value > 0 else "fall"
        metric = Metric.of(f"change in {one.name}", when(one.period), move)
        yield Remark(f"Results and ratios aside, the sharpest move was the {way} in {one.name}.", (metric,))


def correlations(indicators: Sequence[Indicator], scope: Scope) -> Iterator[Remark]:
    """Yield a remark on unrelated measures that correlate across peers, or else in their yearly changes."""
    pairs = [(a, b) for a, b in combinations(indicators, 2) if telling(a.name).isdisjoint(telling(b.name))]
    across = len(scope.entities) >= _FEWEST_PEERS
    found = [(a, b, r) for a, b in pairs if (r := _across(a, b) if across else _over_time(a, b, scope))]
    close = [(a, b, r) for a, b, r in found if abs(r.amount.value) >= _CLOSE]
    said, metrics = [], []
    for a, b, r in close[:_MOST]:  # in the panel's order, which has its main measures first
        if across:
            said.append(f"higher {a.name} goes with {'higher' if r.amount.value > 0 else 'lower'} {b.name}")
        else:
            said.append(f"{a.name} and {b.name} move {'together' if r.amount.value > 0 else 'opposite ways'}")
        metrics.append(Metric.of(f"correlation of {a.name} with {b.name}", when(a.period), r))
    if said:
        where = f"Across {scope.group}" if across else "From year to year"
        warning = "With so few observations that may be chance, and it shows no cause."
        yield Remark(f"{where}, {', and '.join(said)}. {warning}", tuple(metrics))


def _across(a: Indicator, b: Indicator) -> Quantity | None:
    both = [entity for entity in a.now if entity in b.now]
    if len(both) < _FEWEST_PEERS or not (_is_comparable(a) and _is_comparable(b)):
        return None
    return correlation([a.now[entity] for entity in both], [b.now[entity] for entity in both])


def _over_time(a: Indicator, b: Indicator, scope: Scope) -> Quantity | None:
    if not scope.subject:
        return None
    first, second = a.series[scope.subject], b.series[scope.subject]
    last = a.period.year if a.period else 0
    years = [
        period for period in first.periods if period in second.periods and not period.interim and period.year <= last
    ]
    steps = [(end, start) for end, start in pairwise(years[: MOST_POINTS // 2]) if end.year == start.year + 1]
    changes = [
        [DIFFERENCE.of(*filter(None, (figure_at(series, period) for period in step))) for step in steps]
        for series in (first, second)
        if not series.formula
    ]
    sides = [[change for change in side if change] for side in changes]
    is_whole = len(sides) == 2 and all(len(side) == len(steps) >= _FEWEST_YEARS for side in sides)
    return correlation(*sides) if is_whole else None
