"""Triaged mail in the terminal, on a page and in sheets: as its fields, with the intent as the first of them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath

from markupsafe import Markup
from rich.console import RenderableType
from rich.table import Column

from tieout.core.evidence import Evidence
from tieout.facts.source import Source
from tieout.intake.results import Triage
from tieout.jobs.extract.results import Field
from tieout.render import html, sheets, terminal
from tieout.render.wording import Failure, value_lines

_IN_BRIEF = {"client_name": "client", "reference": "reference", "total_claim": "total"}


def one(result: Triage) -> Iterator[RenderableType]:
    return terminal.fields(with_intent(_with_files(result)))


def many(results: Sequence[Triage | Failure]) -> RenderableType:
    brief = (Column(title, justify="right" if title == "total" else "left") for title in _IN_BRIEF.values())
    table = terminal.grid(Column("file", overflow="fold"), Column("intent", no_wrap=True), *brief, "review")
    for result in results:
        name = terminal.text(PurePath(result.source).name)
        if isinstance(result, Failure):
            table.add_row(name, *[""] * (1 + len(_IN_BRIEF)), terminal.text("✗ not read", "bold red"))
            continue
        kind = result.schema if result.intent == "document" and result.schema else result.intent
        values = (" ".join(value_lines(result.fields.get(field, Field()))) for field in _IN_BRIEF)
        reason = f"! {result.review_reason.replace('_', ' ')}" if result.review_reason else ""
        table.add_row(name, *map(terminal.text, (kind, *values)), terminal.text(reason, "bold yellow"))
    return table


def panel(result: Triage, source: Source) -> Markup:
    return html.fields_panel(with_intent(result), source)


def result_sheets(results: Sequence[Triage | Failure]) -> list[sheets.Sheet]:
    return sheets.result_sheets([r if isinstance(r, Failure) else with_intent(_with_files(r)) for r in results])


def with_intent(result: Triage) -> Triage:
    is_unsure = any(finding.rule in ("unsure_intent", "unknown_document") for finding in result.findings)
    intent = Field(result.intent, "review" if is_unsure else "accepted", result.intent_confidence)
    return replace(result, fields={"intent": intent, **result.fields})


def _with_files(result: Triage) -> Triage:
    """A place in an attachment is told with that file's name."""

    def named(evidence: Evidence) -> Evidence:
        places = dict.fromkeys((PurePath(evidence.source).name, evidence.place))
        return evidence if evidence.source == result.source else replace(evidence, page=None, cell=" ".join(places))

    fields = {key: replace(field, evidence=tuple(map(named, field.evidence))) for key, field in result.fields.items()}
    return replace(result, fields=fields)
