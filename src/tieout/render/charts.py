"""The geometry of a briefing's charts: a bar for each peer or period, and lines over time. Places are in percent."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from tieout.core.evidence import Evidence
from tieout.match.quantities import Quantity
from tieout.panel.dossier import Indicator, figure_at
from tieout.panel.library import Entity
from tieout.panel.wording import rounded, when

_MOST_BARS, _FEWEST_POINTS = 12, 4


@dataclass(frozen=True, slots=True)
class Bar:
    label: str
    figure: str
    left: float
    width: float
    is_subject: bool
    evidence: tuple[Evidence, ...]


@dataclass(frozen=True, slots=True)
class Trend:
    lines: tuple[tuple[str, bool, str], ...]  # whose each is, whether that is the subject, and its SVG points
    first: int
    last: int
    lowest: str
    highest: str


@dataclass(frozen=True, slots=True)
class Chart:
    title: str
    period: str
    bars: tuple[Bar, ...]
    trend: Trend | None


def charts(indicators: Sequence[Indicator], subject: Entity | None) -> Iterator[Chart]:
    """Yield a chart for each indicator. Figures in another currency than the first are left out."""
    for one in indicators:
        lead = subject or next(iter(one.now))
        peers = [entity for entity, figure in one.now.items() if figure.amount.unit == one.now[lead].amount.unit]
        periods = dict.fromkeys(when(one.now[entity].period) for entity in peers)
        if len(peers) > 1:
            peers.sort(key=lambda entity: -one.now[entity].amount.value)
            ends = {*peers[: _MOST_BARS // 2], *peers[-_MOST_BARS // 2 :], lead}
            named = {e: e.name if len(periods) == 1 else f"{e.name} {when(one.now[e].period)}" for e in peers}
            rows = [(named[entity], one.now[entity], entity is subject) for entity in peers if entity in ends]
        else:
            rows = [(when(f.period), f, f is one.now[lead]) for f in (one.before.get(lead), one.now[lead]) if f]
        if len(rows) > 1:
            period = next(iter(periods)) if len(periods) == 1 < len(peers) else ""
            yield Chart(
                one.name[0].upper() + one.name[1:], period, tuple(_bars(rows)), _trend(one, peers, lead, subject)
            )


def _bars(rows: Sequence[tuple[str, Quantity, bool]]) -> Iterator[Bar]:
    """Yield a bar for each row, starting at zero."""
    values = [Decimal(0), *(figure.amount.value for _, figure, _ in rows)]
    for label, figure, is_subject in rows:
        left, right = sorted(_place(value, values) for value in (Decimal(0), figure.amount.value))
        evidence = tuple(fact.evidence for fact in figure.facts)
        yield Bar(label, rounded(figure.amount), left, round(right - left, 1), is_subject, evidence)


def _trend(indicator: Indicator, entities: Sequence[Entity], lead: Entity, subject: Entity | None) -> Trend | None:
    start, end = indicator.before[lead].period if lead in indicator.before else None, indicator.now[lead].period
    if not start or not end:
        return None
    yearly: dict[Entity, dict[int, Quantity]] = {}
    for entity in sorted(entities, key=lambda entity: entity is subject):  # so that its line is on top
        series = indicator.series[entity]
        periods = (p for p in reversed(series.periods) if start.year <= p.year <= end.year and p.interim == end.interim)
        yearly[entity] = {period.year: figure for period in periods if (figure := figure_at(series, period))}
    if len(yearly[lead]) < _FEWEST_POINTS:
        return None
    amounts = sorted((f.amount for figures in yearly.values() for f in figures.values()), key=lambda one: one.value)
    years, values = (Decimal(start.year), Decimal(end.year)), (amounts[0].value, amounts[-1].value)

    def points(figures: dict[int, Quantity]) -> str:
        places = ((_place(Decimal(year), years), _place(f.amount.value, values)) for year, f in figures.items())
        return " ".join(f"{x},{100 - y:.1f}" for x, y in places)

    lines = tuple((entity.name, entity is subject, points(figures)) for entity, figures in yearly.items())
    return Trend(lines, start.year, end.year, rounded(amounts[0]), rounded(amounts[-1]))


def _place(value: Decimal, values: Sequence[Decimal]) -> float:
    return round(float(100 * (value - min(values)) / ((max(values) - min(values)) or 1)), 1)
