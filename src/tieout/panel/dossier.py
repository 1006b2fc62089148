"""What the panel is given: the figures that bear on a question, what is missing, and passages."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from tieout.core.evidence import Evidence
from tieout.core.facts import Fact
from tieout.core.periods import Period
from tieout.facts.terms import is_listed
from tieout.match.items import ideas_in
from tieout.match.quantities import Quantity
from tieout.match.series import TimeSeries
from tieout.panel.library import Entity, Ideas, Library, telling
from tieout.panel.lookup import same_statistic, series_of, series_titled, spoken, titles_about
from tieout.panel.question import Question
from tieout.panel.roster import Panel
from tieout.panel.scope import Scope

_SPAN = 10  # years that a statistic's trend covers, unless the question says
_WAIT = 3  # years to go back for one that more peers have a figure for
_MOST_ASKED, _PASSAGES = 10, 6


@dataclass(frozen=True, eq=False)
class Indicator:
    """A measure that the sources have, with each entity's figure for the period that is compared."""

    name: str
    series: Mapping[Entity, TimeSeries]
    now: Mapping[Entity, Quantity]
    before: Mapping[Entity, Quantity]  # where each one's trend starts

    @property
    def period(self) -> Period | None:
        return next(iter(self.now.values())).period

    @property
    def facts(self) -> list[Fact]:
        return [fact for quantity in (*self.now.values(), *self.before.values()) for fact in quantity.facts]


@dataclass(frozen=True, slots=True)
class Dossier:
    question: Question
    scope: Scope
    indicators: Mapping[str, Indicator]  # by the panel's name for each, or the question's
    missing: Mapping[str, str]  # by the same keys, what to call each
    asked: tuple[str, ...]  # the keys that the question itself asks for
    uncovered: tuple[str, ...]  # its words that name nothing in the sources, and may name no measure at all
    passages: tuple[Evidence, ...]
    wanted: Ideas = frozenset()  # what the passages were chosen for


def prefetch(question: Question, scope: Scope, panel: Panel, library: Library) -> Dossier:
    if scope.strangers and question.is_factual:
        return Dossier(question, scope, {}, {name: name for name in scope.strangers}, scope.strangers, (), ())
    found, missing = dict[str, Indicator](), dict[str, str]()
    for key, names in panel.measures.items() if question.is_factual else ():
        local = panel.local_names.get(key, {}).get(scope.subject.name if scope.subject else "")
        names = [local, *names] if local else names
        if indicator := next(filter(None, (_named(name, question, scope) for name in names)), None):
            found[key] = indicator
        else:
            missing[key] = names[0]
    asked, uncovered = list[str](), list[str]()
    for topic in (*scope.topics, *scope.themes) if question.is_factual else ():
        keys = [_entered(indicator, found) for indicator in _about(topic, question, scope)]
        keys += (key for key, one in found.items() if telling(f"{key} {one.name}") >= telling(topic) > frozenset())
        lacking = [key for key, name in missing.items() if telling(topic) <= telling(name)]
        keys = _plainest_first(keys) or _plainest_first(lacking)[:1]
        asked += keys
        uncovered += [topic] if not keys and topic in scope.topics else []
    if question.is_factual and scope.is_broad and not panel.measures:
        asked += (_entered(indicator, found) for indicator in _about("", question, scope))
    absent = [topic for topic in uncovered if _is_a_measure(topic) or not (asked or scope.is_broad)]
    absent += scope.themes[:1] if not asked and question.is_factual else ()
    unnamed = (*scope.topics, *panel.about, *(found or missing)) if scope.is_broad else (*scope.topics, *scope.themes)
    wanted = telling(" ".join((*unnamed, *(question.words[at] for at in question.event))))
    reports = [entity.report for entity in scope.entities if entity.report]
    others = [source for source in library.sources if all(source is not one.report for one in library.reports)]
    passages = tuple(library.passages(wanted, (*reports, *others), _PASSAGES, question.cue))
    return Dossier(
        question,
        scope,
        found,
        missing | {topic: topic for topic in absent},
        (*list(dict.fromkeys(asked))[:_MOST_ASKED], *absent),
        tuple(topic for topic in uncovered if topic not in absent),
        passages,
        wanted,
    )


def _plainest_first(names: Sequence[str]) -> list[str]:
    return sorted(names, key=lambda name: len(telling(name)))


def _is_a_measure(topic: str) -> bool:
    return topic[1:].islower() and any(map(is_listed, ideas_in(topic)))


def _entered(indicator: Indicator, found: dict[str, Indicator]) -> str:
    """Add an indicator and return its key, which is an old one if the same row is there under another name."""
    key = next((key for key, known in found.items() if known.facts[0] is indicator.facts[0]), indicator.name)
    found.setdefault(key, indicator)
    return key


def _named(name: str, question: Question, scope: Scope) -> Indicator | None:
    """Return the indicator for a measure. A statistic that one place has is taken for its peers too."""
    lead = next((one for entity in scope.entities for one in series_of(name, entity)), None)
    if not lead:
        return None
    series = {entity: same_statistic(lead, entity) or series_of(name, entity) for entity in scope.entities}
    return indicator_of(name, _alike(series), question, scope)


def _about(topic: str, question: Question, scope: Scope) -> Iterator[Indicator]:
    """Yield whatever the sources have on a topic, or with no topic, whatever statistics they have."""
    if scope.is_of_reports:
        yield from filter(None, [_named(topic, question, scope)] if topic else ())
        return
    leads = [scope.subject] if scope.subject else scope.entities
    titles = (title for entity in leads for title in titles_about(topic, entity))
    for title in dict.fromkeys(titles):
        series = {entity: series_titled(title, entity) for entity in scope.entities}
        yield from filter(None, [indicator_of(spoken(title), _alike(series), question, scope)])


def _alike(series: Mapping[Entity, Sequence[TimeSeries]]) -> dict[Entity, TimeSeries]:
    """Return one series for each entity, from the subject's data set where there is one, so that they compare."""
    lead = next((found[0] for found in series.values() if found), None)
    return {
        entity: next((one for one in found if one.item.source is lead.item.source), found[0])
        for entity, found in series.items()
        if found and lead
    }


def indicator_of(name: str, series: Mapping[Entity, TimeSeries], question: Question, scope: Scope) -> Indicator | None:
    """Return the figures to compare: each report's for its own year, or statistics for one period."""
    if scope.is_of_reports:
        until = Period(question.until) if question.until else None
        now = {entity: found[0] for entity, one in series.items() if (found := one.at(until))}
    else:
        period = _common_period(series, question, scope)
        now = {e: figure for e, one in series.items() if period and (figure := figure_at(one, period))}
    if not now or (scope.subject and scope.subject not in now):
        return None
    starts = {entity: _start(series[entity], figure, question, scope) for entity, figure in now.items()}
    return Indicator(name, series, now, {entity: start for entity, start in starts.items() if start})


def figure_at(series: TimeSeries, period: Period) -> Quantity | None:
    """Return the figure for exactly that period, if there is one."""
    return next((figure for figure in series.at(period) if figure.period == period), None)


def _common_period(series: Mapping[Entity, TimeSeries], question: Question, scope: Scope) -> Period | None:
    leads = [one for entity, one in series.items() if scope.subject in (None, entity)]
    periods = {p for one in leads for p in one.periods if p.year <= (question.until or p.year)}
    latest = sorted(periods, key=lambda period: (period.year, str(period)), reverse=True)
    recent = [period for period in latest if period.year >= latest[0].year - (0 if question.until else _WAIT)]
    counts = {period: sum(period in one.periods for one in series.values()) for period in recent}
    return next((period for period in recent if 3 * counts[period] >= 2 * max(counts.values())), None)


def _start(series: TimeSeries, end: Quantity, question: Question, scope: Scope) -> Quantity | None:
    if not (last := end.period):
        return None
    first = question.since or last.year - (1 if scope.is_of_reports else _SPAN)
    earlier = [p for p in series.periods if first <= p.year < last.year and p.interim == last.interim]
    return next(filter(None, (figure_at(series, period) for period in reversed(earlier))), None)
