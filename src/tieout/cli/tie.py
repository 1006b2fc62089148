"""`tieout tie`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tieout.cli.options import AsJson, Locale, Password, Scale, Strict
from tieout.cli.output import display, json_line
from tieout.core.errors import UsageError

if TYPE_CHECKING:
    from tieout.facts.source import Source
    from tieout.read.options import Options


def tie(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A report; - is standard input.")],
    prior: Annotated[
        str | None, typer.Option(metavar="FILE", help="An earlier report, to agree the comparatives to.")
    ] = None,
    as_json: AsJson = False,
    strict: Strict = False,
    password: Password = None,
    locale: Locale = None,
    scale: Scale = None,
) -> None:
    """Foot a report's tables and agree its repeated figures. Exits with 1 if a tie fails."""
    from tieout.cli.inputs import reading_options
    from tieout.jobs.tie.report import tie_out
    from tieout.render import ties

    sources = _read([file, prior] if prior else [file], reading_options(password, locale, scale))
    result = tie_out(*sources)
    if as_json:
        print(json_line(result.to_dict()))
    else:
        display(ties.for_terminal(result))
    is_doubtful = strict and any(finding.severity != "low" for finding in result.findings)
    raise typer.Exit(int(not result.ok or is_doubtful))


def _read(names: list[str], options: "Options") -> list["Source"]:
    """Return every file read, or exit with 2: a result without one of them would mislead."""
    from tieout.cli.inputs import read_sources

    if folder := next((name for name in names if Path(name).is_dir()), None):
        raise UsageError(f"{folder}: that is a folder; give a report")
    sources, failed = read_sources(names, None, options)
    if failed:
        raise typer.Exit(2)
    return sources
