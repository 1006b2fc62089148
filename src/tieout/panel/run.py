"""One run of a panel, step by step."""

from collections.abc import Iterator
from pathlib import PurePath

from tieout.core.findings import Finding
from tieout.llm import Models
from tieout.panel.dossier import Dossier, prefetch
from tieout.panel.events import Timeline
from tieout.panel.faults import without_figures
from tieout.panel.library import Library, telling
from tieout.panel.question import Question, classify
from tieout.panel.results import Briefing
from tieout.panel.roster import Panel, shipped
from tieout.panel.scope import Scope, scope_of
from tieout.panel.specialist import seats_for
from tieout.panel.team import Team
from tieout.panel.trust import ENOUGH, Standing, standing_of
from tieout.panel.verifier import Verifier


def brief(text: str, library: Library, forced: Panel | None, models: Models | None, timeline: Timeline) -> Briefing:
    with timeline.step("classify") as step:
        question = classify(text)
        scope = scope_of(question, library, [*shipped().values(), *filter(None, [forced])])
        panel = forced or _fitting(question, scope)
        kinds = ("factual" if question.is_factual else "not factual", "time-sensitive" * question.is_time_sensitive)
        step.end(", ".join(filter(None, (question.intent, scope.complexity, *kinds))))
    with timeline.step("prefetch") as step:
        dossier = prefetch(question, scope, panel, library)
        step.end(
            f"measures: {len(dossier.indicators)}, missing: {len(dossier.missing)}, passages: {len(dossier.passages)}"
        )
    with timeline.step("select") as step:
        team = Team(seats_for(panel.agents, dossier), dossier, library, models, timeline)
        step.end(f"{panel.name}: {', '.join(seat.agent.name for seat in team.seats) or 'no agent fits'}")
    standing, challenge = _deliberated(team, Verifier(team, library, panel.name), timeline)
    answer, reports = team.synthesise(standing, challenge)
    doubts = list(_doubts(dossier, standing))
    evidence = tuple(dict.fromkeys(piece for claim in answer.claims for piece in claim.evidence))
    is_empty = not (evidence or team.quoted) and (question.is_factual or not any(report.model for report in reports))
    is_sure = standing.trust >= ENOUGH and all(doubt.severity == "low" for doubt in doubts)
    return Briefing(
        question=text,
        panel=panel.name,
        text=answer.text,
        status="not_in_data" if is_empty else "answered" if is_sure else "unsure",
        trust=standing.trust,
        contradiction=standing.contradiction,
        evidence=evidence,
        reports=reports,
        lookups=standing.lookups,
        passages=dossier.passages,
        team_chat=tuple(team.chat),
        reasoning_chain=tuple(timeline.ended),
        findings=tuple(dict.fromkeys((*team.findings, *doubts, *answer.findings))),
        usage=team.usage if models else None,
        _check=answer,
        _charted=tuple(team.reported),
        _subject=scope.subject,
    )


def _deliberated(team: Team, verifier: Verifier, timeline: Timeline) -> tuple[Standing, str]:
    """Run the reports, at most one repair and one debate. Return the standing and the critic's challenge."""
    team.report(meanwhile=verifier.look_up)
    lookups = verifier.findings()

    def measured() -> Standing:
        with timeline.step("trust") as step:
            standing = standing_of(team.reports, lookups)
            step.end(f"trust {standing.trust:.2f}, contradiction {standing.contradiction:.2f}")
            return standing

    standing = first = measured()
    verifier.conclude(first)
    if (first.trust < ENOUGH or team.has_fabricated) and team.repair(first):
        standing = measured()
    if not (first.contradiction or standing.contradiction):
        return standing, ""
    challenge = team.debate(standing if standing.contradiction else first)
    return measured(), challenge


def _fitting(question: Question, scope: Scope) -> Panel:
    """Return the panel whose theme the question names, or that has every measure that it names."""
    if not question.is_factual:
        return shipped()["general"]
    is_of_filings = any(entity.report and entity.report.document.page_count for entity in scope.entities)
    for panel in shipped().values():
        is_apt = scope.is_of_reports if panel.name == "finance" else not is_of_filings
        is_cued = panel.is_cued_by(question.words)
        measures = [telling(name) for names in panel.measures.values() for name in names]
        measures += (telling(name) for names in panel.local_names.values() for name in names.values())
        has_all = scope.topics and all(telling(topic) in measures for topic in scope.topics)
        if (is_cued or (has_all and not scope.themes)) and is_apt:
            return panel
    return shipped()["finance" if scope.is_of_reports else "general"]


def _doubts(dossier: Dossier, standing: Standing) -> Iterator[Finding]:
    for lookup in standing.disputes:
        where = f"The web page {lookup.url}" if lookup.url else PurePath(lookup.metric.evidence[0].source).name
        message = f"{where} gives another figure for {without_figures(lookup.metric.name)}."
        yield Finding("disputed", "medium", message, agents=("verifier",), evidence=lookup.metric.evidence)
    for topic in dossier.uncovered:  # a name among them may be whom the question is really about
        is_name = topic[0].isupper() and not dossier.question.text.startswith(topic)
        message = f"No figure in the sources goes by “{topic}”, so the briefing does not cover that."
        yield Finding("not_covered", "medium" if is_name else "low", message)
    if not dossier.scope.entities and dossier.question.is_factual:
        yield Finding("no_subject", "medium", "The question names nobody that the sources have figures for.")
    elif dossier.question.wants_peers and len(dossier.scope.entities) == 1 and dossier.question.intent == "comparison":
        message = "There is nobody to compare with, so the briefing shows change over time."
        yield Finding("no_peers", "low", message, suggestion="Name the peers, or add their reports as sources.")
