"""Putting the reports together: what a model is given for that, how it is done without one, and what must be said."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tieout.panel.dossier import Dossier, Indicator
from tieout.panel.faults import without_figures
from tieout.panel.guard import Guard
from tieout.panel.remarks import headline
from tieout.panel.results import Lookup, Metric, Report
from tieout.panel.trust import Standing, name_of
from tieout.panel.wording import listed, not_in_data, sentence, was

_STALE = 2  # years behind the newest figure
_MOST_VERIFIED = 8
_NOTHING = "No figures in the sources bear on this question."
_NEEDS_A_MODEL = "This is not a question about figures, and answering it takes a model."


def fit_to_deliver(report: Report, guard: Guard) -> Report:
    """Return a model's report without what fails the check, and with evidence for its metrics."""
    if not report.model:
        return report
    parts = [report.title, report.summary, report.analysis, *report.recommendations]
    title, summary, analysis, *advice = parts if guard.holds(report._text) else (guard.cleaned(p).text for p in parts)
    metrics = tuple(metric for one in report.metrics for metric in _tied(one, guard))
    return replace(report, title=title, summary=summary, metrics=metrics, analysis=analysis, recommendations=(*advice,))


def _tied(metric: Metric, guard: Guard) -> Iterator[Metric]:
    check = guard.check(metric._statement)
    if check.ok and (evidence := tuple(dict.fromkeys(piece for claim in check.claims for piece in claim.evidence))):
        yield replace(metric, evidence=evidence)


def verified(standing: Standing) -> Iterator[str]:
    """Yield what the verifier found, the disputes first. A web figure is withheld, since nothing can check it."""
    for lookup in sorted(standing.lookups, key=lambda one: one.outcome != "disputes")[:_MOST_VERIFIED]:
        found = f"a figure on the web, at {lookup.url} ," if lookup.url else f"another place, with {lookup._cited},"
        yield f"verifier: {found} {lookup.outcome} {without_figures(lookup.metric.name)}."


def completed(text: str, missing: Sequence[str], lookups: Sequence[Lookup]) -> str:
    """Return the text with a statement for each missing measure, and the address of a web page that has it."""
    for name in missing:
        statement = not_in_data(name)
        text = text if statement[:-1] in text else f"{text}\n\n{statement}"
        pages = (one.url for one in lookups if one.url and name_of(name) <= name_of(one.metric.name))
        if (url := next(pages, None)) and url not in text:
            text = text.replace(
                statement, f"{statement} A web source, which tieout has not read, gives one: {url} .", 1
            )
    return text


def composed(
    reports: Sequence[Report], dossier: Dossier, indicators: Sequence[Indicator], quoted: Sequence[str], challenge: str
) -> str:
    bodies = [(one.title, f"{one.summary} {one.analysis}" if one.model else one.analysis) for one in reports]
    bodies.append(("What the sources say", "\n".join(f"- {text}" for text in quoted)))
    bodies.append(("What to look into", "\n".join(f"- {advice}" for one in reports for advice in one.recommendations)))
    bodies.append(("Caveats", " ".join(filter(None, (challenge, *caveats(indicators, dossier))))))
    sections = [f"## {title}\n\n{body.strip()}" for title, body in bodies if body.strip()]
    text = "\n\n".join(filter(None, (headline(indicators, dossier.scope), *sections)))
    return text or (_NOTHING if dossier.question.is_factual else _NEEDS_A_MODEL)


def caveats(indicators: Sequence[Indicator], dossier: Dossier) -> Iterator[str]:
    years = {one.name: one.period.year for one in indicators if one.period}
    newest = dossier.question.until or max(years.values(), default=0)
    if old := [name for name, year in years.items() if year <= newest - (1 if dossier.question.until else _STALE)]:
        yield f"The figures for {listed(old)} are from before {newest}."
    titles = {one.name: next(iter(one.series.values())).name.lower() for one in indicators}
    if modelled := [name for name, title in titles.items() if "estimate" in title]:
        verb = "are estimates" if len(modelled) > 1 or was(modelled[0]) == "were" else "is an estimate"
        yield sentence(f"{listed(modelled)} {verb}, as the source says")
    if any("% gross" in title for title in titles.values()):
        yield "Gross enrollment counts pupils of any age, so it can exceed the whole age group."
    if nominal := [name for name, title in titles.items() if "(current " in title]:
        yield f"The figures for {listed(nominal)} are not adjusted for inflation."
    if dossier.question.is_time_sensitive and years:
        yield f"The sources end in {max(years.values())}, and things may have changed since."
    if dossier.question.is_dated_by_event and indicators:
        yield f"The question names no year, so the comparison is with {dossier.question.since}, before the event."
    if dossier.question.intent == "explanation" and indicators:
        yield "The figures show what changed. They cannot show why."
