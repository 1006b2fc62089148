"""How far the agents can be trusted, and how much they contradict each other and the verifier."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from tieout.core.numbers import Convention
from tieout.facts.prose.roles import MOVES
from tieout.facts.prose.tokens import tokens_of
from tieout.match.items import ideas_in
from tieout.panel.results import Lookup, Metric, Report

ENOUGH = 0.8
_DISPUTED_CONTRADICTION, _DISPUTED_TRUST, _CONFIRMED = 0.6, 0.75, 0.05


@dataclass(frozen=True, slots=True)
class Standing:
    trust: float
    contradiction: float
    conflicts: tuple[dict[str, Metric], ...]  # each is one metric, by the agents that disagree on it
    lookups: tuple[Lookup, ...]  # with their outcomes

    @property
    def disputes(self) -> list[Lookup]:
        return [lookup for lookup in self.lookups if lookup.outcome == "disputes"]


def standing_of(reports: Sequence[Report], lookups: Sequence[Lookup]) -> Standing:
    given: dict[object, dict[str, Metric]] = {}
    for report in reports:
        for metric in report.metrics:
            given.setdefault(key_of(metric), {})[report.agent] = metric
    common = [by_agent for by_agent in given.values() if len(by_agent) > 1]
    conflicts = [one for one in common if not all(agree(a, b) for a in one.values() for b in one.values())]
    judged = tuple(_judged(lookup, list(given.get(key_of(lookup.metric), {}).values())) for lookup in lookups)
    outcomes = {lookup.outcome for lookup in judged}
    confidences = [report.adjusted_confidence for report in reports if not report.skipped]
    trust, contradiction = fmean(confidences or [0]), len(conflicts) / (len(common) or 1)
    if "disputes" in outcomes:
        trust, contradiction = min(trust, _DISPUTED_TRUST), max(contradiction, _DISPUTED_CONTRADICTION)
    elif "confirms" in outcomes:
        trust = min(1, trust + _CONFIRMED)
    return Standing(round(trust, 4), round(contradiction, 4), tuple(conflicts), judged)


def name_of(metric: str) -> frozenset[str]:
    """Return what two agents' names for one metric share: "unemployment rate" is "total unemployment"."""
    return ideas_in(metric) - {"total", "rate", "share", "number", "cost", "value", "net", "year", "activity", "item"}


def key_of(metric: Metric) -> tuple[object, ...]:
    """Return what identifies a metric, however it is worded. A change in it or a gap to it is another metric."""
    tokens = tokens_of(f"{metric.name}, {metric.period}", Convention())
    periods = {(token.period.year, token.period.interim and str(token.period)) for token in tokens if token.period}
    is_derived = any(token.kind in (*MOVES, "versus", "average") for token in tokens)
    return name_of(metric.name), frozenset(periods), is_derived


def agree(a: Metric, b: Metric) -> bool:
    return a.amount.agrees(b.amount) and (a.amount.unit == b.amount.unit or not (a.amount.unit and b.amount.unit))


def _judged(lookup: Lookup, stated: Sequence[Metric]) -> Lookup:
    if not stated:
        return lookup
    return replace(lookup, outcome="confirms" if all(agree(lookup.metric, one) for one in stated) else "disputes")
