"""`tieout show`."""

from typing import Annotated, Any

import typer

from tieout.cli.options import AsJson, Locale, Out, Password
from tieout.cli.output import Makers, display, json_line, verify_targets, write
from tieout.core.errors import UsageError


def show(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A file or folder; - is standard input.")],
    page: Annotated[list[int] | None, typer.Option(min=1, help="Only this page. May be repeated.")] = None,
    as_json: AsJson = False,
    out: Out = None,
    password: Password = None,
    locale: Locale = None,
) -> None:
    """Print what was read: the tables as rebuilt, and every number with its meaning. --out FILE.html draws it."""
    from tieout.cli.inputs import expand, read_each
    from tieout.facts.source import Source
    from tieout.render import html, sheets, terminal
    from tieout.render.viewer import with_attached

    names, pages = expand([file]), page or []
    verify_targets(out or [], names)
    results = read_each(names, password, locale)
    sources = [result for result in results if isinstance(result, Source)]
    everything = list(with_attached(sources))
    if sources and max(pages, default=0) > (last := max(source.document.page_count for source in everything)):
        raise UsageError(
            f"{file}: has no page {max(pages)}; " + (f"the last is {last}" if last else "leave --page out")
        )

    def record(source: Source) -> dict[str, Any]:
        held = list(with_attached([source]))
        facts = [fact.to_dict() for one in held for fact in one.facts if not pages or fact.evidence.page in pages]
        return {"source": source.name, "facts": facts, "findings": [f.to_dict() for one in held for f in one.findings]}

    def records() -> list[dict[str, Any]]:
        return [record(result) if isinstance(result, Source) else result.to_dict() for result in results]

    if as_json:
        print("\n".join(map(json_line, records())))
    elif not out:
        display(part for source in everything for part in terminal.reading(source, pages))
    makers = Makers(
        records,
        lambda: [sheets.fact_sheet(everything, pages)],
        lambda: [(source.name, html.facts_panel(source, pages)) for source in everything],
    )
    write((out or []) if sources else [], makers)
    raise typer.Exit(2 if len(sources) < len(results) else 0)
