"""What models are asked, and the records that they answer with."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pydantic import BaseModel, Field

from tieout.core.amounts import Amount
from tieout.core.knowledge import load_toml
from tieout.core.numbers import Convention
from tieout.facts.prose.tokens import tokens_of
from tieout.jobs.check.citations import citations_in, without_citations
from tieout.llm.endpoints import SEARCH
from tieout.llm.messages import Output, Request
from tieout.panel.dossier import Dossier, Indicator
from tieout.panel.remarks import at, metric_of
from tieout.panel.results import Metric, Report
from tieout.panel.wording import cited, not_in_data, was, when

WORDS = load_toml("tieout.panel", "prompts.toml")
_ENGLISH = Convention()
_MOST_SEARCHED = 6


class StatedMetric(BaseModel):
    name: str = Field(description="The measure and the place")
    period: str
    value: str = Field(description="The figure, then its citation")


class AgentReport(BaseModel):
    title: str
    summary: str
    metrics: list[StatedMetric]
    analysis: str
    recommendations: list[str]
    confidence: float = Field(description="From 0 to 1")


class Challenge(BaseModel):
    challenge: str


class Synthesis(BaseModel):
    briefing: str


class WebFinding(BaseModel):
    name: str
    period: str
    value: str = Field(description="The figure with its unit, as the page gives it")
    url: str


class WebFindings(BaseModel):
    findings: list[WebFinding]


@dataclass(frozen=True, slots=True)
class Prompter:
    dossier: Dossier
    secret: bool

    def request(
        self,
        role: str,
        who: str,
        task: str,
        output: type[Output],
        material: Sequence[str],
        failures: Sequence[str] = (),
    ) -> Request[Output]:
        listed = "\n".join(f"- {failure}" for failure in failures)
        prompt = WORDS[task].format(question=self.dossier.question.text, failures=listed)
        return Request(role, f"{who}\n\n{WORDS['rules']}", prompt, output, material, secret=self.secret)

    def search(self, indicators: Sequence[Indicator], missing: Sequence[str]) -> Request[WebFindings]:
        """Return the request for a web search. It says what to look up, and has none of the user's figures."""
        scope = self.dossier.scope
        metrics = [metric_of(one, next(iter(one.now)), scope) for one in indicators[:_MOST_SEARCHED]]
        wanted = [*(f"{metric.name}, {metric.period}" for metric in metrics), *missing]
        prompt = WORDS["search"].format(question=self.dossier.question.text, metrics="\n".join(wanted))
        return Request(SEARCH, WORDS["search_role"], prompt, WebFindings, secret=self.secret)

    def facts(self, indicators: Sequence[Indicator], missing: Sequence[str]) -> Iterator[str]:
        """Yield each figure as a cited sentence that may be copied. The subject's come first, in case of a cut."""
        scope = self.dossier.scope
        yield from map(not_in_data, missing)
        for is_lead in (True, False):
            for one in indicators:
                series = one.facts[0].series
                if is_lead and series:
                    about = (series.indicator, series.source, series.code, f"as of {series.as_of or 'no date'}")
                    yield f"Data set: {'; '.join(filter(None, about))}"
                for entity in (entity for entity in one.now if is_lead == (scope.subject in (None, entity))):
                    for figure in filter(None, (one.now[entity], one.before.get(entity) if is_lead else None)):
                        yield f"{one.name}{at(entity, scope)} {was(one.name)} {cited(figure)} in {when(figure.period)}."
        for passage in self.dossier.passages:
            yield f"Passage ({passage.place}): {passage.text}"


def as_report(agent: str, said: AgentReport, model: str | None) -> Report:
    """Return what a model said as a report. Some models give their confidence in percent."""
    metrics = (
        Metric(one.name, one.period, amount, _statement=f"In {one.period}, {one.name} was {one.value.rstrip('.')}.")
        for one in said.metrics
        if (amount := amount_in(one.value))
    )
    confidence = said.confidence / 100 if 2 <= said.confidence <= 100 else said.confidence
    return Report(
        agent,
        said.title,
        said.summary,
        tuple(metrics),
        said.analysis,
        tuple(said.recommendations),
        min(confidence, 1) if confidence > 0 else 0,
        model=model,
    )


def amount_in(text: str) -> Amount | None:
    figures = [token.figure for token in tokens_of(without_citations(text), _ENGLISH)]
    figures += (citation.figure for citation in citations_in(text, _ENGLISH))
    return next((figure.amount for figure in figures if figure), None)
