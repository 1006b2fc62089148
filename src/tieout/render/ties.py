"""A tie-out for the terminal, and as the sheets of a workpaper."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from rich.console import RenderableType
from rich.table import Column
from rich.text import Text

from tieout.jobs.tie.results import Tie, TieOut, Untied
from tieout.jobs.tie.spreads import Spread
from tieout.render.sheets import Cell, Sheet
from tieout.render.terminal import Wrapped, findings, grid, text
from tieout.render.wording import measure, places

KIND_NAMES = {
    "foot": "totals down a column",
    "cross-foot": "totals across, changes and percentages",
    "agree": "one figure in several places",
    "prior": "comparatives against the earlier report",
}
_MOST_FINDINGS, _MOST_UNTIED = 60, 12


def for_terminal(result: TieOut) -> Iterator[RenderableType]:
    """Yield the counts, what was not tied, and last what does not hold."""
    yield Text.assemble(text(result.source, "bold"), text(f"  against {result.prior}" if result.prior else "", "dim"))
    table = grid("tie", Column("hold", justify="right"), Column("fail", justify="right"), "")
    for kind, (held, failed) in result.counts.items():
        table.add_row(kind, str(held), Text(str(failed), "bold red" if failed else ""), Text(KIND_NAMES[kind], "dim"))
    yield table
    for name, untied in (("Tables", result.coverage.untied_tables), ("Totals", result.coverage.untied_totals)):
        yield from ("", Wrapped(f"{name} not tied: {_listed(untied)}", "dim")) if untied else ()
    yield from findings(result.findings[:_MOST_FINDINGS])
    if more := len(result.findings[_MOST_FINDINGS:]):
        yield Text(f"… and {more} more findings; --json and --out give them all.", "dim")
    yield Text.assemble("\n", ("OK. ", "green") if result.ok else ("Not OK. ", "bold red"), result.summary)


def _listed(untied: Sequence[Untied]) -> str:
    """Name each by its title, or where there are many, by its page."""
    if len(untied) > _MOST_UNTIED and all(one.evidence.page for one in untied):
        return f"{len(untied)}, on {places(one.evidence for one in untied)}."
    names = dict.fromkeys(one.title + (f" ({one.evidence.place})" if one.evidence.page else "") for one in untied)
    more = f"; and {len(names) - _MOST_UNTIED} more" if len(names) > _MOST_UNTIED else ""
    return "; ".join(list(names)[:_MOST_UNTIED]) + f"{more}."


def listing(entities: Sequence[tuple[str, Sequence[Spread]]]) -> Iterator[RenderableType]:
    """Yield the tables that were found for each entity."""
    for entity, spreads in entities:
        table = grid("table", "where", Column("rows", justify="right"), Column("columns", justify="right"))
        for spread in spreads:
            table.add_row(text(spread.title), text(where(spread)), str(len(spread.rows)), str(len(spread.columns)))
        yield from (text(entity, "bold"), table)


def where(spread: Spread) -> str:
    """Return the pages on which the latest report prints a table."""
    own = [fact.evidence for fact in spread.table.facts]
    return places(own) if own[0].page else own[0].place


def workpaper(result: TieOut) -> list[Sheet]:
    """Return the sheets that an auditor files: what was done, what was found, each tie, and what is left to do."""
    return [_summary(result), _findings(result), tie_sheet(result), _untied(result)]


def _summary(result: TieOut) -> Sheet:
    coverage = result.coverage
    told = {
        "Report": result.source,
        "Earlier report": result.prior,
        "Result": "Every tie holds" if result.ok else f"{len(result.failed)} of {len(result.ties)} ties fail",
        **{
            f"{kind}: {KIND_NAMES[kind]}": f"{held} hold, {failed} fail"
            for kind, (held, failed) in result.counts.items()
        },
        "Figures in tables": f"{coverage.tied} of {coverage.figures} tied",
        "Figures in the text": f"{coverage.tied_in_text} of {coverage.figures_in_text} tied",
        "Tolerance": "Half of each figure's last printed digit",
        "Reviewed by": None,
        "Date": None,
    }
    return Sheet("Summary", ["tie-out", ""], [[name, words] for name, words in told.items()])


def _findings(result: TieOut) -> Sheet:
    rows: list[list[Cell]] = [
        [one.severity, one.rule, places(one.evidence), one.message, one.suggestion, None] for one in result.findings
    ]
    return Sheet("Findings", ["severity", "rule", "where", "finding", "detail", "resolution"], rows)


def tie_sheet(result: TieOut) -> Sheet:
    """Return a row for each tie, the failing ones first. Figures are in the scale in which they are printed."""
    headers = ["where", "kind", "result", "label", "column", "printed", "expected", "difference", "unit", "working"]
    rows = [_row(tie) for tie in sorted(result.ties, key=lambda tie: tie.holds)]
    return Sheet("Ties", [*headers, "agreed to"], rows, {(at, 2) for at in range(len(result.failed))})


def _row(tie: Tie) -> list[Cell]:
    figure, own = tie._relation.figure, tie.evidence[0]
    printed, expected = tie.printed / figure.amount.scale, tie.expected / figure.amount.scale
    where = own.place if own.page or own.cell else " › ".join(figure.section) or own.place
    elsewhere = places(piece for piece in tie.evidence if (piece.source, piece.place) != (own.source, own.place))
    outcome = "holds" if tie.holds else tie.change or "fails"
    figures = printed, expected, printed - expected
    return [
        where,
        tie.kind,
        outcome,
        tie.label,
        figure.column,
        *figures,
        measure(figure.amount),
        tie.working,
        elsewhere,
    ]


def _untied(result: TieOut) -> Sheet:
    groups = ("table", result.coverage.untied_tables), ("total", result.coverage.untied_totals)
    rows: list[list[Cell]] = [
        [one.evidence.place, what, one.title, Decimal(one.figures)] for what, untied in groups for one in untied
    ]
    return Sheet("Not tied", ["where", "what", "title", "figures"], rows)
