"""Results for a terminal. Documents' text is always wrapped in `Text`, so that it is never taken for markup."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from rich import box
from rich.console import Console, ConsoleOptions, Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from tieout.core.findings import Finding
from tieout.jobs.extract.results import Extraction
from tieout.render.wording import MARKS, Failure, places, printable, summary, unbroken, value_lines

_STYLES = {"accepted": "green", "review": "bold yellow", "high": "bold red", "medium": "yellow", "low": "dim"}
_LONGEST_VALUE = 120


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
            about = field._readings[0].about if field._readings else ""
            where += f" · {about}" if about and not re.fullmatch(r"[\d-]+", about) else ""  # a year needs no telling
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
