"""Looking the matter up apart from the agents: elsewhere in the user's sources, and on the web."""

import re
from collections.abc import Iterator, Sequence

from tieout.core.text import words
from tieout.llm.endpoints import SEARCH
from tieout.llm.messages import Reply
from tieout.match.series import TimeSeries
from tieout.panel.dossier import Dossier, Indicator, figure_at
from tieout.panel.faults import without_figures
from tieout.panel.library import Entity, Library
from tieout.panel.lookup import namesakes, series_of
from tieout.panel.outcomes import Outcomes
from tieout.panel.prompts import WebFindings, amount_in
from tieout.panel.remarks import metric_of
from tieout.panel.results import Lookup, Metric
from tieout.panel.team import Team
from tieout.panel.trust import Standing, agree
from tieout.panel.wording import cited

_ADDRESS = re.compile(r"https?://[^\s<>\[\]\"]+")


class Verifier:
    """Looks for each figure elsewhere. Its web search starts when it is made, so that it runs beside the agents."""

    def __init__(self, team: Team, library: Library, panel: str) -> None:
        self._team, self._library, self._found = team, library, list[Lookup]()
        question, scope = team.dossier.question, team.dossier.scope
        self._step = team.timeline.start("verifier") if question.is_factual else None
        names = (*(one.name for one in team.in_play), *(entity.name for entity in scope.entities[:1]))
        self._outcomes, self._search = Outcomes((panel, question.intent, *names, *team.missing)), None
        if self._step and team.models and team.models._serves(SEARCH):
            if question.is_time_sensitive or self._outcomes.needs_search():
                self._search = team.models._start(team.prompter.search(team.in_play, team.missing))
            else:
                self._outcomes.record("spared")
                team.say("verifier", "verifier", "No web search: it has changed nothing for questions like this one.")

    def look_up(self) -> None:
        self._found += _in_sources(self._team.in_play, self._team.dossier, self._library) if self._step else ()

    def findings(self) -> list[Lookup]:
        reply = self._team.noted(self._search.result()) if self._search else None
        web = list(_on_the_web(reply)) if reply else []
        self._team.guard.names.update(lookup.url for lookup in web if lookup.url)
        if self._step:
            detail = f"{len(self._found)} found in the sources" + (f", {len(web)} on the web" if reply else "")
            self._step.end(detail, "error" if reply and not reply.output else "complete")
        return [*self._found, *web]

    def conclude(self, standing: Standing) -> None:
        for lookup in standing.lookups:
            where = f"on the web, at {lookup.url}" if lookup.url else f"at {lookup.metric.evidence[0].place}"
            said = f"A figure {where} {lookup.outcome} {without_figures(lookup.metric.name)}."
            self._team.say("verifier", "verifier", said)
        if self._search and self._search.result().output:
            is_needed = any(lookup.url and lookup.outcome != "confirms" for lookup in standing.lookups)
            self._outcomes.record("needed" if is_needed else "idle")


def _in_sources(indicators: Sequence[Indicator], dossier: Dossier, library: Library) -> Iterator[Lookup]:
    """Yield other places that print the indicators' figures, and other sources that give different ones.

    A report cannot dispute itself, since in it the same label also stands for a segment or a part.
    """
    for indicator in indicators:
        for entity, figure in indicator.now.items():
            own, metric = indicator.series[entity], metric_of(indicator, entity, dossier.scope)
            seen = {figure.facts[0].evidence.source}
            for series in _others(indicator, entity, library):
                if not figure.period or not (other := figure_at(series, figure.period)) or other.facts == figure.facts:
                    continue
                found, source = Metric.of(metric.name, metric.period, other), other.facts[0].evidence.source
                is_alike = other.amount.unit == figure.amount.unit and _measures_the_same(series, own)
                if (is_alike and source not in seen) or (entity.report and agree(found, metric)):
                    seen.add(source)
                    yield Lookup(found, _cited=cited(other))
                    if entity.report:
                        break


def _measures_the_same(a: TimeSeries, b: TimeSeries) -> bool:
    """Return whether two titles may have one definition. GDP in current prices is not GDP in constant ones."""
    first, second = (set(words(" ".join(re.findall(r"\(.*?\)", series.name)))) for series in (a, b))
    return a.formula == b.formula and (first <= second or second <= first)


def _others(indicator: Indicator, entity: Entity, library: Library) -> list[TimeSeries]:
    """Return every series of a measure, with those in the owner's other reports, which may have restated it."""
    if not entity.report:
        return namesakes(indicator.series[entity], entity)
    owners = [one for one in library.reports if one.name == entity.name and one is not entity]
    return [series for owner in (*owners, entity) for series in series_of(indicator.name, owner)]


def _on_the_web(reply: Reply[WebFindings]) -> Iterator[Lookup]:
    """Yield the findings whose pages the provider's search really returned."""
    returned = {link.url for link in reply.links if _ADDRESS.fullmatch(link.url)}
    for found in reply.output.findings if reply.output else ():
        if found.url in returned and (amount := amount_in(found.value)):
            yield Lookup(Metric(found.name, found.period, amount), found.url)
