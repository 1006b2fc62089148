"""`tieout check`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tieout.cli.models import with_models
from tieout.cli.options import AsJson, Hidden, Locale, Password, Queries, Scale, Strict
from tieout.cli.output import Makers, complain, display, json_line, verify_targets, write
from tieout.core.errors import UsageError
from tieout.core.paths import STDIN, as_typed, is_same_file

if TYPE_CHECKING:
    from tieout.jobs.check.results import Check
    from tieout.llm import Models


@with_models
def check(
    draft: Annotated[
        str, typer.Argument(metavar="DRAFT", help="Markdown, text, HTML, Word, PowerPoint or PDF; - is stdin.")
    ],
    source: Annotated[
        list[str] | None, typer.Option(metavar="PATH", help="A file or folder to check against. May be repeated.")
    ] = None,
    more: Annotated[list[str] | None, typer.Argument(metavar="PATH", hidden=True)] = None,  # as `--source *.pdf` gives
    queries: Queries = None,
    question: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The question that the draft must answer with its final value.")
    ] = None,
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
    out: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Write .html, .json, .csv, .xlsx, or a Word draft as .docx with comments."),
    ] = None,
    strict: Strict = False,
    password: Password = None,
    locale: Locale = None,
    scale: Scale = None,
    hidden: Hidden = False,
    models: "Models | None" = None,
) -> None:
    """Check each number in a draft against its sources. Exits with 1 if one does not hold."""
    from tieout.api.claims import OWN_SOURCE, check_document
    from tieout.cli.inputs import expand, open_sources, reading_options
    from tieout.read import bytes_of
    from tieout.read.drafts import read_draft

    if not (source or queries):
        raise UsageError("there are no sources to check against; give --source PATH or --queries FILE")
    names = [name for name in expand([*(source or ()), *(more or ())]) if not _is_the_draft(name, draft)]
    if draft == STDIN and STDIN in names:
        raise UsageError("only one of the draft and the sources can be standard input; give a file for the other")
    if as_json and (cite or fix):
        raise UsageError("--json prints nothing but JSON; with --cite or --fix use --out FILE.json")
    if not names and not queries:
        raise UsageError(OWN_SOURCE)
    data = sys.stdin.buffer.read() if draft == STDIN else bytes_of(draft)
    verify_targets(out or [], [draft, *names], also=[".docx"])
    _verify_word(out or [], data)
    share, document = _share(tolerance), read_draft(data, as_typed(draft), password, locale)
    sources, failed = open_sources(names, queries, reading_options(password, locale, scale, hidden), now=bool(out))
    result = check_document(document, sources, share, require_citations, question and as_typed(question), models)
    if as_json:
        print(json_line(result.to_dict()))
    else:
        _show(result, as_typed(draft), fix, cite)
    if out:
        from tieout.render import claims, html, word

        makers = Makers(
            lambda: [result.to_dict()],
            lambda: [claims.claim_sheet(result)],
            lambda: [(as_typed(draft), html.claims_panel(result, sources._sources))],
            lambda: word.checked_docx(data, result),
        )
        write(out, makers)
    is_doubtful = strict and any(finding.severity != "low" for finding in result.findings)
    raise typer.Exit(2 if failed else int(not result.ok or is_doubtful))


def _verify_word(targets: list[Path], draft: bytes) -> None:
    for target in (target for target in targets if target.suffix.lower() == ".docx"):
        from tieout.render.word import is_word

        if not is_word(draft):
            raise UsageError(f"{target}: only a Word draft can be written with comments; end the name in .html")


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
