"""A checked text: for the terminal, as a sheet, and in pieces for the HTML page."""

import difflib
import re
from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from tieout.jobs.check.results import FAILING, Check, Claim
from tieout.render.sheets import Cell, Sheet
from tieout.render.terminal import Wrapped, findings, text
from tieout.render.wording import MARKS, places

_STYLES = {"supported": "green", "derived": "green", "contradicted": "bold red", "unsupported": "bold yellow"}


def pieces(result: Check) -> Iterator[tuple[str, int, Claim | None]]:
    """The text in order: each stretch with its claim, if it is one, and the claims' count so far."""
    done = count = 0
    for claim in result.claims:
        if claim.verdict != "skipped" and claim.start >= done:
            yield result.text[done : claim.start], count, None
            count, done = count + 1, claim.end
            yield claim.text, count, claim
    yield result.text[done:], count, None


def for_terminal(result: Check) -> Iterator[RenderableType]:
    """The text with each number marked, then the reasons, the failures last. A verdict never shows by colour alone."""
    marked, uncited = Text(), set(map(id, result.missing_citations))
    holding, failing = Table.grid(padding=(0, 2)), Table.grid(padding=(0, 2))
    for words, number, claim in pieces(result):
        words, style = re.sub(r"\r\n?", "\n", words), _STYLES[claim.verdict] if claim else ""
        marked.append(text(words, style))
        if claim:
            marked.append(f"[{MARKS[claim.verdict]}{number}]", style)
            head = text(f"{' '.join(words.split())}  {verdict_of(claim, id(claim) in uncited)}", style)
            reasons = failing if claim.verdict in FAILING or id(claim) in uncited else holding
            reasons.add_row(Text(f"{MARKS[claim.verdict]}{number}", style), Group(head, Wrapped(claim.reason)))
    marked.rstrip()
    yield from (marked, "") if holding.rows or failing.rows else ()
    yield from (holding,) if holding.rows else ()
    if skipped := skipped_in(result):
        yield Wrapped(f"Skipped: {skipped}", "dim")
    yield from ("", failing) if failing.rows else ()
    yield from findings(result.findings)
    yield Text.assemble("\n", ("OK. ", "green") if result.ok else ("Not OK. ", "bold red"), result.summary)


def verdict_of(claim: Claim, is_uncited: bool) -> str:
    return claim.verdict + (f": {claim.error}" if claim.error else "") + (", not cited" if is_uncited else "")


def skipped_in(result: Check) -> str:
    return ", ".join(
        dict.fromkeys(" ".join(claim.text.split()) for claim in result.claims if claim.verdict == "skipped")
    )


def claim_sheet(result: Check) -> Sheet:
    headers = ["start", "text", "verdict", "error", "value", "unit", "correction", "reason", "program", "where"]
    rows: list[list[Cell]] = [
        [c.start, c.text, c.verdict, c.error, c.value, c.unit, c.correction, c.reason, c.program, places(c.evidence)]
        for c in result.claims
    ]
    return Sheet("Claims", headers, rows, {(at, 2) for at, c in enumerate(result.claims) if c.verdict in FAILING})


def diff(before: str, after: str, name: str) -> str:
    """As `patch` and `git apply -p0` take it."""
    old, new = (re.findall(r"[^\n]*\n|[^\n]+", version) for version in (before, after))
    lines = difflib.unified_diff(old, new, name, name)
    return "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)
