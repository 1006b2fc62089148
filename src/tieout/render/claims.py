"""A checked text: for the terminal, as a sheet, and in pieces for the HTML page."""

import difflib
import re
from collections.abc import Iterator
from dataclasses import dataclass

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from tieout.jobs.check.results import FAILING, AnswerVerdict, Check, Claim
from tieout.read.document import Text as Located
from tieout.read.text.inline import unmarked
from tieout.render.sheets import Cell, Sheet
from tieout.render.terminal import Wrapped, findings, text
from tieout.render.wording import MARKS, places

_STYLES = {"supported": "green", "derived": "green", "contradicted": "bold red", "unsupported": "bold yellow"}
_STYLES |= {"uncited": "bold yellow", "follows": "red", "missing": "bold red"}
_MARKS = MARKS | {"uncited": "!", "follows": "↳", "missing": "✗"}


@dataclass(frozen=True, slots=True)
class Marked:
    """A claim as every output shows it."""

    number: int
    claim: Claim
    is_uncited: bool  # though citations are required
    cause: "Marked | None" = None  # the wrong claim that it only repeats or builds on

    @property
    def kind(self) -> str:
        """Its verdict, or "follows" if the fault is another's, or "uncited" if that is all that is wrong with it."""
        if self.cause:
            return "follows"
        return "uncited" if self.is_uncited and self.claim.verdict not in FAILING else self.claim.verdict

    @property
    def first_wrong(self) -> int:
        """The number of the claim that its fault starts at."""
        return (self.cause or self).number

    @property
    def holds(self) -> bool:
        return self.kind in ("supported", "derived")

    @property
    def mark(self) -> str:
        return _MARKS[self.kind]

    @property
    def verdict(self) -> str:
        """Its verdict in words: "contradicted: period, not cited"."""
        own = ": ".join(filter(None, (self.claim.verdict, self.claim.error)))
        return (f"follows from {self.cause.words}" if self.cause else own) + ", not cited" * self.is_uncited

    @property
    def words(self) -> str:
        return " ".join(plain(self.claim.text).split())


def plain(words: str) -> str:
    """Return a claim's words without the Markdown or LaTeX in them, as in "1,234** million"."""
    return unmarked(Located(words, places=range(len(words)))).text.replace("{", "").replace("}", "")


def pieces(result: Check) -> Iterator[tuple[str, int, Claim | None]]:
    """The text in order: each stretch with its claim, if it is one, and the claims' count so far."""
    done = count = 0
    for claim in result.claims:
        if claim.verdict != "skipped" and claim.start >= done:
            yield result.text[done : claim.start], count, None
            count, done = count + 1, claim.end
            yield claim.text, count, claim
    yield result.text[done:], count, None


def marked_claims(result: Check) -> list[Marked]:
    """Return the claims that are marked in the text, numbered from 1."""
    uncited, by_start = set(map(id, result.missing_citations)), dict[int | None, Marked]()
    for _, number, claim in pieces(result):
        if claim:
            by_start[claim.start] = Marked(number, claim, id(claim) in uncited, by_start.get(claim.follows_from))
    return list(by_start.values())


def answer_line(answer: AnswerVerdict) -> str:
    """Return the verdict on the answer in a few words, with its mark: "✗ Answer 77.9 days: contradicted"."""
    given = f"Answer {' '.join(plain(answer.text).split())}" if answer.text else "Answer"
    return f"{_MARKS[answer.verdict]} {given}: {answer.verdict}"


def for_terminal(result: Check) -> Iterator[RenderableType]:
    """The text with each number marked, then the reasons, the failures last. A verdict never shows by colour alone."""
    shown, done = Text(), 0
    holding, failing = Table.grid(padding=(0, 2)), Table.grid(padding=(0, 2))
    for one in marked_claims(result):
        claim, style = one.claim, _STYLES[one.kind]
        shown.append(_lines(result.text[done : claim.start])).append(_lines(claim.text, style))
        shown.append(f"[{one.mark}{one.number}]", style)
        done, head = claim.end, text(f"{one.words}  {one.verdict}", style)
        reasons = holding if one.holds else failing
        reasons.add_row(Text(f"{one.mark}{one.number}", style), Group(head, Wrapped(claim.reason)))
    shown.append(_lines(result.text[done:]))
    shown.rstrip()
    yield from (shown, "") if holding.rows or failing.rows else ()
    yield from (holding,) if holding.rows else ()
    if skipped := skipped_in(result):
        yield Wrapped(f"Skipped: {skipped}", "dim")
    yield from ("", failing) if failing.rows else ()
    if answer := result.answer:
        yield from ("", text(answer_line(answer), _STYLES[answer.verdict]), Wrapped(answer.reason))
    yield from findings(result.findings)
    yield Text.assemble("\n", ("OK. ", "green") if result.ok else ("Not OK. ", "bold red"), result.summary)


def _lines(words: str, style: str = "") -> Text:
    return text(re.sub(r"\r\n?", "\n", words), style)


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
