"""Sentences on one measure: its level, its trend, its rank among peers and its gap to them."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from tieout.match.quantities import Quantity
from tieout.panel.dossier import Indicator
from tieout.panel.library import Entity
from tieout.panel.lookup import base_of
from tieout.panel.results import Lookup, Metric
from tieout.panel.scope import Scope
from tieout.panel.statistics import gap, rank
from tieout.panel.trust import key_of
from tieout.panel.wording import citations, cited, listed, placed, rounded, sentence, size_of, was, when
from tieout.programs.operations import DIFFERENCE

_MOST_NAMED, _MOST_LISTED = 3, 8


@dataclass(frozen=True, slots=True)
class Remark:
    text: str
    metrics: tuple[Metric, ...] = ()


def at(entity: Entity, scope: Scope) -> str:
    """Return " in Qatar" or " at Acme", or nothing for a lone report."""
    if entity.report:
        return f" at {entity.name}" if len(scope.entities) > 1 else ""
    return f" in the {entity.name}" if entity.name.startswith(("United", "World")) else f" in {entity.name}"


def metric_of(indicator: Indicator, entity: Entity, scope: Scope) -> Metric:
    figure = indicator.now[entity]
    return Metric.of(f"{indicator.name}{at(entity, scope)}", when(figure.period), figure)


def on(
    indicator: Indicator,
    scope: Scope,
    analyses: Collection[str],
    in_full: bool,
    holds: Callable[[str], bool],
    disputes: Sequence[Lookup],
) -> Remark | None:
    """Return the sentences on a measure that `holds` accepts, or None if it rejects even the level."""
    subject, ranks, said = scope.subject, "ranks" in analyses, []
    everyone = _ranked(indicator, list(indicator.now))
    names_all = not scope.is_broad and len(everyone) <= _MOST_LISTED
    for entity in [subject] if subject else everyone if names_all else _ends(indicator, everyone):
        trends = dict.fromkeys(("trends" in analyses, False))
        if not (level := next(filter(holds, (_level(indicator, entity, scope, one) for one in trends)), None)):
            return None
        unit = indicator.now[entity].amount.unit
        peers = [peer for peer, figure in indicator.now.items() if peer is not entity and figure.amount.unit == unit]
        said.append(level)
        if ranks and len(peers) > 1 and (subject or not names_all):
            place = placed(*rank(indicator.now[entity], [indicator.now[peer] for peer in peers]))
            said.append(f"{entity.name} ranks {place} among {_group(peers, scope)}.")
        if subject and peers and not {"ranks", "gaps"}.isdisjoint(analyses) and (in_full or len(peers) == 1):
            said += islice(filter(holds, _beside(indicator, subject, peers, scope)), 1)
    metrics = tuple(metric_of(indicator, entity, scope) for entity in indicator.now)
    said += (_doubt(lookup) for lookup in disputes if key_of(lookup.metric) in map(key_of, metrics))
    return Remark(("\n- " if names_all and not subject else " ").join(said), metrics)


def _level(indicator: Indicator, entity: Entity, scope: Scope, with_trend: bool) -> str:
    name, now, before = indicator.name, indicator.now[entity], indicator.before.get(entity)
    subject = f"{name}{base_of(indicator.series[entity])}{at(entity, scope)}"
    level = f"{subject} {was(name)} {cited(now, name)} in {when(now.period)}"
    if not with_trend or not before:
        return sentence(level)
    then, change = f"{cited(before, name)} in {when(before.period)}", gap(now, before)
    if not change or rounded(now.amount) == rounded(before.amount):
        return sentence(f"{level}, against {then}")
    return sentence(f"{level}, {'up' if change.amount.value > 0 else 'down'} {size_of(change)} from {then}")


def _beside(indicator: Indicator, subject: Entity, peers: Sequence[Entity], scope: Scope) -> Iterator[str]:
    """Yield wordings for the peers' figures, the fullest first: the gap to one peer, or the two ends of several."""
    name, now, ends = indicator.name, indicator.now, _ends(indicator, peers)
    figures = [f"{cited(now[peer], name)}{at(peer, scope)}" for peer in reversed(ends)]
    if all(now[peer].period == now[subject].period for peer in ends):
        if len(peers) == 1 and (between := gap(now[subject], now[peers[0]])) and _tells(between):
            other = f"{at(peers[0], scope).strip()}, where {_it_was(name)} {cited(now[peers[0]], name)}"
            yield _apart(f"{name}{at(subject, scope)}", other, between, now[subject])
        if len(peers) > 2:
            high, low = (f"{at(peer, scope)}, at {cited(now[peer], name)}" for peer in ends)
            yield f"Among its peers, {name} in {when(now[subject].period)} {was(name)} lowest{low}, and highest{high}."
        rest = ", with the other peers in between" if len(peers) > 2 else ""
        yield f"In {when(now[subject].period)}, {name} {was(name)} {listed(figures)}{rest}."
    apart = (f"{name}{at(e, scope)} {was(name)} {cited(now[e], name)} in {when(now[e].period)}" for e in ends)
    yield " ".join(map(sentence, apart))


def _tells(between: Quantity) -> bool:
    """Return whether a gap is worth stating. From 100%, it is harder to read than the two figures."""
    return 0 < abs(between.amount.value) < 100


def _it_was(name: str) -> str:
    return "they were" if was(name) == "were" else "it was"


def _group(peers: Sequence[Entity], scope: Scope) -> str:
    is_whole = len(peers) + 1 == len(scope.entities)
    return scope.group if is_whole else f"{scope.group.removesuffix(' in the data')} with a figure for that year"


def _ranked(indicator: Indicator, entities: Sequence[Entity]) -> list[Entity]:
    return sorted(entities, key=lambda entity: -indicator.now[entity].amount.value)


def _ends(indicator: Indicator, entities: Sequence[Entity]) -> list[Entity]:
    """Return the entities with the highest and the lowest figure."""
    ranked = _ranked(indicator, entities)
    return list(dict.fromkeys(ranked[:1] + ranked[-1:]))


def _apart(first: str, second: str, between: Quantity, uncited: Quantity) -> str:
    side = "higher" if between.amount.value > 0 else "lower"
    size = f"{size_of(between)} {citations(uncited)}"
    return f"In {when(between.period)}, {first} {was(first)} {size} {side} than {second}."


def _doubt(lookup: Lookup) -> str:
    name = lookup.metric.name
    if lookup.url:
        return f"A web source, which tieout has not read, disputes the figure for {name}: {lookup.url} ."
    return f"By another source, {name} {was(name)} {lookup._cited} in {lookup.metric.period}."


def on_gap(first: Indicator, second: Indicator, scope: Scope, holds: Callable[[str], bool]) -> Iterator[Remark]:
    """Yield a remark that sets one measure against another, such as women's against men's."""
    pairs = {entity: (a, second.now[entity]) for entity, a in first.now.items() if entity in second.now}
    gaps = {entity: found for entity, (a, b) in pairs.items() if a.period == b.period and (found := gap(a, b))}
    entity = scope.subject or max(gaps, key=lambda entity: abs(gaps[entity].amount.value), default=None)
    if not entity or entity not in gaps or not gaps[entity].amount.value:
        return
    (a, b), ours, theirs = pairs[entity], f"{first.name}{at(entity, scope)}", f"{second.name}{at(entity, scope)}"
    levels = f"{ours} {was(first.name)} {cited(a)} in {when(a.period)}, against {theirs} of {cited(b)}"
    wordings = sentence(f"{levels}, a gap of {size_of(gaps[entity])}"), sentence(levels)
    if not (text := next(filter(holds, wordings), None)):
        return
    if len(peers := [peer for peer in gaps if peer is not entity]) > 1:
        place = placed(*rank(gaps[entity], [gaps[peer] for peer in peers]))
        text += f" That gap ranks {place} among {_group(peers, scope)}."
    name = f"{first.name} against {second.name}{at(entity, scope)}"
    yield Remark(text, (Metric.of(name, when(gaps[entity].period), gaps[entity]),))


def headline(indicators: Sequence[Indicator], scope: Scope) -> str:
    """Return a sentence without figures on where the subject leads and trails, or on what rose and fell."""
    ranked = [one for one in indicators if len(one.now) == len(scope.entities) > 1]
    ranked = [one for one in ranked if len({figure.amount.unit for figure in one.now.values()}) == 1]
    if not (subject := scope.subject):
        ends = {one.name: _ends(one, list(one.now)) for one in ranked[:2]}
        said = [f"{n} {was(n)} highest{at(top, scope)} and lowest{at(low, scope)}" for n, (top, low) in ends.items()]
        return " ".join(map(sentence, said))
    if ranked:
        ranks = {one.name: rank(one.now[subject], list(one.now.values())) for one in ranked}
        best = {"the highest": [n for n, (above, below) in ranks.items() if below and not above]}
        best |= {"the lowest": [n for n, (above, below) in ranks.items() if above and not below]}
        if len(scope.entities) == 2:
            best = {side.replace("est", "er"): names for side, names in best.items()}
        if not any(best.values()):
            best = {"relatively high": [n for n, (above, below) in ranks.items() if below > above]}
            best |= {"relatively low": [n for n, (above, below) in ranks.items() if above > below]}
        said = [f"{side} {listed(names[:_MOST_NAMED])}" for side, names in best.items() if names]
        among = f"Among {scope.group}" if len(scope.entities) > 2 else f"Against {scope.entities[1].name}"
        return f"{among}, {subject.name} has {', and '.join(said)}." if said else ""
    moves = {
        one.name: DIFFERENCE.of(one.now[subject], one.before[subject])
        for one in indicators
        if subject in one.before and rounded(one.now[subject].amount) != rounded(one.before[subject].amount)
    }
    sides = {"rose": 1, "fell": -1}
    went = {verb: [n for n, by in moves.items() if by and by.amount.value * sign > 0] for verb, sign in sides.items()}
    said = [f"{listed(names[:_MOST_NAMED])} {verb}" for verb, names in went.items() if names]
    return sentence(f"{at(subject, scope).strip()}, {', while '.join(said)}".removeprefix(", ")) if said else ""
