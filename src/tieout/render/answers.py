"""Answers: for the terminal and as a sheet."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import PurePath

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from tieout.core.evidence import Evidence
from tieout.jobs.ask.results import Answer
from tieout.jobs.extract.results import Field
from tieout.panel.results import Briefing
from tieout.render.sheets import Cell, Sheet, cell_of
from tieout.render.terminal import Wrapped, findings, text
from tieout.render.wording import MARKS, places

_STYLES = {"answered": "bold green", "unsure": "bold yellow", "not_in_data": "bold"}
_MOST_EVIDENCE = 12


def for_terminal(answer: Answer, explain: bool, echo: bool, first: bool) -> Iterator[RenderableType]:
    """`echo` repeats the question. What could not be read is told with the first answer only."""
    if echo:
        yield text(f"{'' if first else chr(10)}{answer.question}", "bold")
    for part in answer.parts or (answer,):
        yield from _reading(part, "")
        yield from _reading(part.alternative, "or ") if part.alternative else ()
    yield from findings(one for one in answer.findings if first or one.agents)
    if explain:
        steps = Table.grid(padding=(0, 2))
        for step in answer.reasoning_chain:
            steps.add_row(text(f"{step.milliseconds:7.1f} ms", "dim"), text(step.role, "cyan"), Wrapped(step.text))
        yield from ("", steps)


def _reading(answer: Answer, opening: str) -> Iterator[RenderableType]:
    style = _STYLES[answer.status]
    if answer.value is None:
        yield text(f"{MARKS[answer.status]} {answer.text}", style)
        return
    yield Text.assemble(
        text(f"{opening or MARKS[answer.status] + ' '}{answer._headline}", style),
        (f"  {'unsure, ' * (answer.status == 'unsure' and not opening)}confidence {answer.confidence:.2f}", "dim"),
    )
    lines = Table.grid(padding=(0, 2))
    for piece in answer.evidence[:_MOST_EVIDENCE]:
        lines.add_row("", text(" ".join(piece.text.split())), text(what(piece)), text(where(piece), "dim"))
    if len(answer.evidence) > _MOST_EVIDENCE:
        lines.add_row("", "…", f"and {len(answer.evidence) - _MOST_EVIDENCE} more")
    if answer._working:
        yield Wrapped(f"  = {answer._working}")
    yield lines


def what(evidence: Evidence) -> str:
    return " · ".join(filter(None, (evidence.row, evidence.column)))


def owners_of(evidence: Iterable[Evidence], owners: Mapping[str, str]) -> list[str]:
    """Return the companies whose reports some figures are from. `owners` has them by source."""
    return list(dict.fromkeys(owners[piece.source] for piece in evidence if piece.source in owners))


def where(evidence: Evidence) -> str:
    return f"{PurePath(evidence.source).name}, {evidence.place}"


def answer_sheet(answers: Sequence[Answer | Briefing]) -> Sheet:
    headers = ["question", "value", "unit", "status", "confidence", "program", "where", "text"]
    parts = [(whole.question, one) for whole in answers for one in getattr(whole, "parts", ()) or (whole,)]
    rows: list[list[Cell]] = [
        [question, cell_of(Field(a.value)), a.unit, a.status, a.confidence, a.program, places(a.evidence), a.text]
        for question, a in parts
    ]
    return Sheet("Answers", headers, rows, {(at, 1) for at, (_, one) in enumerate(parts) if one.status == "unsure"})
