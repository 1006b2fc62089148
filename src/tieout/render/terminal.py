"""Results for a terminal. Documents' text is always wrapped in `Text`, so that it is never taken for markup."""

import textwrap
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from rich import box
from rich.console import Console, ConsoleOptions, Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from tieout.core.dates import Period
from tieout.core.facts import Fact
from tieout.core.findings import Finding
from tieout.facts.source import Source
from tieout.facts.tables import FactTable
from tieout.fields.results import Extraction
from tieout.render.wording import MARKS, Failure, measure, places, printable, summary, unbroken, value_lines

_STYLES = {"accepted": "green", "review": "bold yellow", "high": "bold red", "medium": "yellow", "low": "dim"}
_LONGEST_VALUE, _MOST_ROWS = 120, 200
_MOST_COLUMNS, _FEW_COLUMNS = 10, 4


def text(words: str, style: str = "") -> Text:
    return Text(printable(words), style)


@dataclass(frozen=True)
class Wrapped:
    """A message whose lines never end inside a number. Rich itself breaks even at a no-break space."""

    message: str
    style: str = ""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Text]:
        lines = textwrap.fill(unbroken(self.message), max(1, options.max_width), break_on_hyphens=False)
        yield text(lines.replace("\xa0", " "), self.style)


def grid(*columns: str | Column) -> Table:
    return Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)


def fields(result: Extraction) -> Iterator[RenderableType]:
    yield Text.assemble(text(result.source, "bold"), text(f"  {result.schema}", "dim"))
    table = grid("field", Column("value", justify="right", max_width=48, overflow="fold"), "status", "conf.", "where")
    for name, field in result.fields.items():
        if field.status != "missing":
            lines = (
                line if len(line) <= _LONGEST_VALUE else f"{line[:_LONGEST_VALUE]}…" for line in value_lines(field)
            )
            where = places(field.evidence) + (", derived" if field.derived else "")
            status = Text(f"{MARKS[field.status]} {field.status}", _STYLES[field.status])
            table.add_row(text(name), text("\n".join(lines)), status, f"{field.confidence:.2f}", text(where, "dim"))
    if table.rows:
        yield table
    if missing := [name for name, field in result.fields.items() if field.status == "missing"]:
        yield text(f"\nNot found: {', '.join(missing)}", "dim")
    if skipped := [outcome.name for outcome in result._checks if outcome.status == "skipped"]:
        yield text(f"Not checked: {', '.join(skipped)}", "dim")
    yield from findings(result.findings)
    yield Text.assemble("\n", summary(result), (". Needs review.", _STYLES["review"]) if result.needs_review else ".")


def findings(found: Iterable[Finding]) -> Iterator[RenderableType]:
    table = Table.grid(padding=(0, 2))
    for finding in found:
        advice = [Wrapped(finding.suggestion, "dim")] if finding.suggestion else []
        table.add_row(Text(finding.severity, _STYLES[finding.severity]), Group(Wrapped(finding.message), *advice))
    if table.rows:
        yield from ("", table)


def batch(results: Sequence[Extraction | Failure]) -> RenderableType:
    table = grid(Column("file", overflow="fold"), "schema", "accepted", "findings", "to look at")
    for result in results:
        if isinstance(result, Failure):
            table.add_row(text(PurePath(result.source).name), "", "", "", Text("✗ not read", _STYLES["high"]))
            continue
        doubtful = [name for name, field in result.fields.items() if field.status == "review"]
        others = dict.fromkeys(
            finding.rule.replace("_", " ") for finding in result.findings if finding.severity != "low"
        )
        accepted = sum(field.status == "accepted" for field in result.fields.values())
        todo = text(f"! {', '.join(doubtful or others)}", _STYLES["review"]) if result.needs_review else ""
        table.add_row(
            text(PurePath(result.source).name), text(result.schema), str(accepted), str(len(result.findings)), todo
        )
    return table


def reading(source: Source, pages: Collection[int]) -> Iterator[RenderableType]:
    """What was read: each table as it was rebuilt, and the numbers found in prose."""

    def wanted(fact: Fact) -> bool:
        return not pages or fact.evidence.page in pages

    count = sum(map(wanted, source.facts))
    about = f"  {count} facts" + (f", for {source.period}" if source.period else "")
    yield Text.assemble(text(source.name, "bold"), (about, "dim"))
    for section in source.sections:
        for table in section.tables:
            if shown := [fact for fact in table.facts if wanted(fact)]:
                yield from _table(table, shown)
        if prose := [fact for fact in section.prose if wanted(fact)]:
            yield Text.assemble("\n", text(section.title or "Text", "bold"), ("  numbers in prose", "dim"))
            numbers = grid("where", "words before", Column("amount", justify="right"), "period")
            for fact in prose:
                numbers.add_row(*map(text, (fact.evidence.place, fact.label, str(fact.amount), str(fact.period or ""))))
            yield numbers
    yield from findings(source.findings)


def _spells_out(header: str, period: Period) -> bool:
    return all(word in header for word in str(period).split() if word != "to")


def _table(table: FactTable, shown: list[Fact]) -> Iterator[RenderableType]:
    usual = Counter(measure(fact.amount) for fact in shown).most_common(1)[0][0]
    about = " · ".join(filter(None, (places(fact.evidence for fact in shown[:_MOST_ROWS]), usual)))
    yield Text.assemble("\n", text(" › ".join(table.setting.section) or "Table", "bold"), text(f"  {about}", "dim"))
    published = {(one.indicator, one.source, one.as_of) for fact in shown if (one := fact.series)}
    for indicator, publisher, day in published if len(published) == 1 else ():
        yield text(" · ".join(filter(None, (indicator, publisher, f"as of {day}" if day else None))))
    headers = [
        f"{header}\n({period})" if period and not _spells_out(header, period) else header
        for header, period in zip(table.table.headers, table.periods, strict=True)
    ]
    columns = _columns(table)
    out = grid("", *(Column(text(headers[at]), justify="right", overflow="fold") for at in columns), "")
    footed = {id(footing.total): footing.holds for footing in table.footings}
    wanted = set(map(id, shown))
    rows = list(zip(table.table.rows, table.grid, strict=True))
    span = [index for index, (_, facts) in enumerate(rows) if any(id(fact) in wanted for fact in facts)]
    while span[0] and not rows[span[0] - 1][0].cells:
        span[0] -= 1
    rows = rows[span[0] : span[-1] + 1]
    for row, facts in rows[:_MOST_ROWS]:
        first = next(filter(None, facts), None)
        sums = [footed[id(fact)] for fact in facts if id(fact) in footed]
        measures = {measure(fact.amount) for fact in facts if fact}
        other = "" if usual in measures else ", ".join(sorted(measures))
        remark = ("✓ adds up" if all(sums) else "✗ does not add up") if sums else other
        name = (first.evidence.row or "") if first else row.name
        label = text(name, "italic" if not row.cells else "bold" if sums else "")
        cells = [text(cell.text if row.cells and (cell := row.cells[at]) else "") for at in columns]
        out.add_row(label, *cells, Text(remark, "dim" if all(sums) else _STYLES["high"]))
    yield out
    left_out = {"rows": max(0, len(rows) - _MOST_ROWS), "columns": len(headers) - len(columns)}
    if more := " and ".join(f"{count} more {kind}" for kind, count in left_out.items() if count):
        yield Text(f"… and {more}; --json and --out give them all.", "dim")


def _columns(table: FactTable) -> Sequence[int]:
    """Of a table too wide for any terminal, the last columns that have figures."""
    every = range(len(table.table.headers))
    if len(every) <= _MOST_COLUMNS:
        return every
    return [at for at in every if any(row and row[at] for row in table.grid)][-_FEW_COLUMNS:]
