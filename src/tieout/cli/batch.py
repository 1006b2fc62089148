"""Running a job that gives fields on each input, and giving out the results."""

from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import typer

from tieout.api.batch import Job, Outcome, Triaging
from tieout.api.pool import outcomes_of, processes_for
from tieout.cli.inputs import expand
from tieout.cli.output import Makers, complain, display, json_line, verify_targets, write
from tieout.cli.progress import Bars

if TYPE_CHECKING:
    from rich.console import RenderableType

    from tieout.render.sheets import Sheet


def run_batch(
    job: Job, files: Sequence[str], as_json: bool, out: Sequence[Path], processes: int | None = None
) -> list[dict[str, Any]]:
    """Gives each input's record. Exits with 2 at the end if one could not be read."""
    names = expand(files)
    verify_targets(out, names)
    endings = {target.suffix.lower() for target in out}
    job = replace(job, keeps_result=not as_json or bool(endings & {".csv", ".xlsx"}), draws_panel=".html" in endings)
    outcomes = []
    with closing(_outcomes(job, names, processes_for(job, names, processes))) as each:
        for outcome in each:
            outcomes.append(outcome)
            if outcome.error:
                complain(outcome.error)
            if as_json:
                print(json_line(outcome.record), flush=True)
    records, results = [outcome.record for outcome in outcomes], [outcome.result for outcome in outcomes]
    if not all(outcome.error for outcome in outcomes):
        if not as_json:
            display(_views(job).one(results[0]) if len(results) == 1 else [_views(job).many(results)])
        panels = {outcome.record["source"]: outcome.panel for outcome in outcomes if outcome.panel}
        write(out, Makers(lambda: records, lambda: _views(job).sheets(results), lambda: list(panels.items())))
    if any(outcome.error for outcome in outcomes):
        raise typer.Exit(2)
    return records


def _outcomes(job: Job, names: Sequence[str], processes: int) -> Generator[Outcome, None, None]:
    with Bars(len(names)) as bars:
        yield from outcomes_of(job, names, processes, bars.file)


class _Views(NamedTuple):
    one: Callable[[Any], Iterable["RenderableType"]]
    many: Callable[[Sequence[Any]], "RenderableType"]
    sheets: Callable[[Sequence[Any]], list["Sheet"]]


def _views(job: Job) -> _Views:
    if isinstance(job, Triaging):
        from tieout.render import triage

        return _Views(triage.one, triage.many, triage.result_sheets)
    from tieout.render import sheets, terminal

    return _Views(terminal.fields, terminal.batch, sheets.result_sheets)
