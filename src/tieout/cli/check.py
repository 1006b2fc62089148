"""`tieout check`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from tieout.cli.options import AsJson, Locale, Out, Password, Queries, Scale, Strict
from tieout.cli.output import Makers, complain, display, json_line, verify_targets, write
from tieout.core.errors import UsageError
from tieout.core.paths import STDIN, as_typed, is_same_file

if TYPE_CHECKING:
    from tieout.jobs.check.results import Check


def check(
    draft: Annotated[str, typer.Argument(metavar="DRAFT", help="Markdown, text, HTML or Word; - is standard input.")],
    source: Annotated[
        list[str] | None, typer.Option(metavar="PATH", help="A file or folder to check against. May be repeated.")
    ] = None,
    more: Annotated[list[str] | None, typer.Argument(metavar="PATH", hidden=True)] = None,  # as `--source *.pdf` gives
    queries: Queries = None,
    tolerance: Annotated[
        str,
        typer.Option(envvar="TIEOUT_TOLERANCE", metavar="SHARE", help="Also accept this much off, such as 2% or 0.02."),
    ] = "0",
    require_citations: Annotated[
        bool, typer.Option("--require-citations", envvar="TIEOUT_REQUIRE_CITATIONS", help="Fail on an uncited number.")
    ] = False,
    cite: Annotated[bool, typer.Option("--cite", help="Print the text with citations added.")] = False,
    fix: Annotated[bool, typer.Option("--fix", help="Print the corrections as a diff.")] = False,
    as_json: AsJson = False,
    out: Out = None,
    strict: Strict = False,
    password: Password = None,
    locale: Locale = None,
    scale: Scale = None,
) -> None:
    """Check each number in a draft against its sources. Exits with 1 if one does not hold."""
    from tieout.api.batch import read_input
    from tieout.api.claims import check_document
    from tieout.api.sources import Sources
    from tieout.cli.inputs import expand, read_sources, reading_options
    from tieout.read.options import Options

    if not (source or queries):
        raise UsageError("there are no sources to check against; give --source PATH or --queries FILE")
    names = [name for name in expand([*(source or ()), *(more or ())]) if not _is_the_draft(name, draft)]
    if draft == STDIN and STDIN in names:
        raise UsageError("only one of the draft and the sources can be standard input; give a file for the other")
    if as_json and (cite or fix):
        raise UsageError("--json prints nothing but JSON; with --cite or --fix use --out FILE.json")
    verify_targets(out or [], [draft, *names])
    share, document = _share(tolerance), read_input(draft, Options(locale=locale, as_prose=True))
    sources, failed = read_sources(names, queries, reading_options(password, locale, scale))
    result = check_document(document, Sources(sources), share, require_citations)
    if as_json:
        print(json_line(result.to_dict()))
    else:
        _show(result, as_typed(draft), fix, cite)
    if out:
        from tieout.render import claims, html

        makers = Makers(
            lambda: [result.to_dict()],
            lambda: [claims.claim_sheet(result)],
            lambda: [(as_typed(draft), html.claims_panel(result, sources))],
        )
        write(out, makers)
    is_doubtful = strict and any(finding.severity != "low" for finding in result.findings)
    raise typer.Exit(2 if failed else int(not result.ok or is_doubtful))


def _show(result: "Check", draft: str, fix: bool, cite: bool) -> None:
    """A text that is to be saved goes out as UTF-8, whatever the terminal's encoding."""
    from tieout.render import claims

    if not (fix or cite):
        display(claims.for_terminal(result))
        return
    rewritten = result.rewritten(fix=fix, cite=cite)
    sys.stdout.buffer.write((claims.diff(result.text, rewritten, draft) if fix else rewritten).encode(errors="replace"))
    complain(result.summary)


def _is_the_draft(a: str, b: str) -> bool:
    """A draft that lies in a folder of sources must not bear itself out."""
    return STDIN not in (a, b) and is_same_file(a, b)


def _share(text: str) -> float:
    try:
        return float(text.replace(",", ".").removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError as error:
        raise UsageError(f"--tolerance {text}: not a number; give a share such as 2% or 0.02") from error
