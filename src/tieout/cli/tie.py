"""`tieout tie` and `tieout tables`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tieout.cli.options import AsJson, Locale, Password, Scale, Strict
from tieout.cli.output import Makers, complain, display, json_line, one_line, verify_targets, write
from tieout.core.errors import UsageError
from tieout.core.paths import as_typed, is_same_file, write_whole

if TYPE_CHECKING:
    from tieout.facts.source import Source
    from tieout.jobs.tie.results import TieOut
    from tieout.read.options import Options


def tie(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A report; - is standard input.")],
    prior: Annotated[
        str | None, typer.Option(metavar="FILE", help="An earlier report, to agree the comparatives to.")
    ] = None,
    as_json: AsJson = False,
    out: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE", help="Write a marked .html or .pdf, an .xlsx workpaper, .csv or .json. May be repeated."
        ),
    ] = None,
    strict: Strict = False,
    password: Password = None,
    locale: Locale = None,
    scale: Scale = None,
) -> None:
    """Foot a report's tables and agree its repeated figures. Exits with 1 if a tie fails."""
    from tieout.cli.inputs import reading_options
    from tieout.jobs.tie.report import tie_out
    from tieout.render import ties

    names = [file, prior] if prior else [file]
    if folder := next((name for name in names if Path(name).is_dir()), None):
        raise UsageError(f"{folder}: that is a folder; give one report")
    if prior and (prior == file or is_same_file(file, prior)):
        raise UsageError(f"--prior {prior}: that is the report itself; give that of the period before")
    verify_targets(out or [], names, also=[".pdf"])
    sources = _read(names, reading_options(password, locale, scale))
    result = tie_out(*sources)
    if as_json:
        print(json_line(result.to_dict()))
    else:
        display(ties.for_terminal(result))
    for target in out or ():
        _write(target, result, sources)
    is_doubtful = strict and any(finding.severity != "low" for finding in result.findings)
    raise typer.Exit(int(not result.ok or is_doubtful))


def _write(target: Path, result: "TieOut", sources: list["Source"]) -> None:
    from tieout.render import ties

    if (ending := target.suffix.lower()) == ".pdf":
        from tieout.render.marked_pdf import marked_pdf

        _save(target, marked_pdf(result, sources[0].document))
    elif ending == ".html":
        from tieout.render import html, ticks

        _save(target, html.page([(as_typed(result.source), ticks.ticks_panel(result, sources))], ["ticks"]))
    else:
        sheets = [ties.tie_sheet(result)] if ending == ".csv" else ties.workpaper(result)
        write([target], Makers(lambda: [result.to_dict()], lambda: sheets, list))


def tables(
    files: Annotated[list[str], typer.Argument(metavar="FILE", help="Reports, or folders of them.")],
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="The .xlsx file to write.")] = None,
    title: Annotated[
        list[str] | None, typer.Option(metavar="WORDS", help="Take the tables with this title. May be repeated.")
    ] = None,
    every: Annotated[bool, typer.Option("--all", help="Take every table, and not only the statements.")] = False,
    password: Password = None,
    locale: Locale = None,
    scale: Scale = None,
) -> None:
    """Take statements to Excel, with totals as formulas. Joins one entity's reports, and compares several."""
    from tieout.api.tables import tables_of
    from tieout.cli.inputs import expand, reading_options
    from tieout.render import terminal, ties

    if out and out.suffix.lower() != ".xlsx":
        raise UsageError(f"{out}: cannot write that kind of file; end the name in .xlsx")
    verify_targets([out] if out else [], names := expand(files))
    found = tables_of(sources := _read(names, reading_options(password, locale, scale)), title or (), every)
    display(ties.listing(found.entities))
    display(
        terminal.findings(finding for source in sources for finding in source.findings if finding.severity != "low")
    )
    if out:
        _save(out, found.to_xlsx())
    else:
        complain("to write them, add --out FILE.xlsx")


def _save(target: Path, content: bytes) -> None:
    write_whole(target, content)
    print(f"Wrote {one_line(str(target))}", file=sys.stderr)


def _read(names: list[str], options: "Options") -> list["Source"]:
    """Return every file read, or exit with 2: a result without one of them would mislead."""
    from tieout.cli.inputs import read_sources

    sources, failed = read_sources(names, None, options)
    if failed:
        raise typer.Exit(2)
    return sources
