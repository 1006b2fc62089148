"""`tieout show`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tieout.cli.options import AsJson, Hidden, Locale, Out, Password, Scale
from tieout.cli.output import Makers, display, json_line, verify_targets, write
from tieout.core.errors import UsageError

if TYPE_CHECKING:
    from tieout.facts.source import Source


def show(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A file or folder; - is standard input.")],
    page: Annotated[list[int] | None, typer.Option(min=1, help="Only this page. May be repeated.")] = None,
    unmapped: Annotated[
        bool, typer.Option("--unmapped", help="List the frequent labels that have no concept.")
    ] = False,
    as_json: AsJson = False,
    out: Out = None,
    password: Password = None,
    locale: Locale = None,
    scale: Scale = None,
    hidden: Hidden = False,
) -> None:
    """Print what was read: the tables as rebuilt, and every number with its meaning. --out FILE.html draws it."""
    from tieout.cli.inputs import expand, read_each, reading_options
    from tieout.facts.source import Source
    from tieout.render import facts, html, sheets
    from tieout.render.viewer import with_attached

    names, pages = expand([file]), page or []
    if unmapped and out:
        raise UsageError("--unmapped prints a list, and writes no file; leave --out out, or add --json")
    verify_targets(out or [], names)
    results = read_each(names, reading_options(password, locale, scale, hidden))
    sources = [result for result in results if isinstance(result, Source)]
    everything = list(with_attached(sources))
    if sources and max(pages, default=0) > (last := max(source.document.page_count for source in everything)):
        raise UsageError(
            f"{file}: has no page {max(pages)}; " + (f"the last is {last}" if last else "leave --page out")
        )

    if unmapped:
        _show_unmapped(everything, pages, as_json)
        raise typer.Exit(2 if len(sources) < len(results) else 0)

    def record(source: Source) -> dict[str, Any]:
        held = list(with_attached([source]))
        return {
            "source": source.name,
            "entity": source.entity and source.entity.name,
            "period": source.period and str(source.period),
            "facts": [fact for one in held for fact in facts.records(one, pages)],
            "findings": [finding.to_dict() for one in held for finding in facts.findings_of(one)],
        }

    def records() -> list[dict[str, Any]]:
        return [record(result) if isinstance(result, Source) else result.to_dict() for result in results]

    if as_json:
        print("\n".join(map(json_line, records())))
    elif not out:
        display(part for source in everything for part in facts.reading(source, pages))
    makers = Makers(
        records,
        lambda: [sheets.fact_sheet(everything, pages)],
        lambda: [(source.name, html.facts_panel(source, pages)) for source in everything],
    )
    write((out or []) if sources else [], makers)
    raise typer.Exit(2 if len(sources) < len(results) else 0)


def _show_unmapped(sources: Sequence["Source"], pages: Sequence[int], as_json: bool) -> None:
    from tieout.facts.concepts import unmapped
    from tieout.render.facts import unmapped_labels

    counts = unmapped(fact for source in sources for fact in source.facts if not pages or fact.evidence.page in pages)
    if as_json:
        print(json_line({"unmapped": [{"label": label, "figures": count} for label, count in counts]}))
    else:
        display(unmapped_labels(counts))
