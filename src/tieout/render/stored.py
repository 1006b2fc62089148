"""Stored items, the queue and its figures, for a terminal."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal
from pathlib import PurePath
from typing import NamedTuple

from rich.console import RenderableType
from rich.table import Column, Table
from rich.text import Text

from tieout.core.amounts import Amount
from tieout.intake.debts import Client
from tieout.intake.erasing import Erasure
from tieout.intake.events import Event
from tieout.intake.items import Item
from tieout.intake.results import place_in_file, rivals_of
from tieout.intake.status import Status
from tieout.jobs.extract.results import Field
from tieout.jobs.extract.values import in_words
from tieout.read.document import Document
from tieout.render import terminal
from tieout.render.terminal import grid, text
from tieout.render.wording import value_lines

_HEADERS, _MOST_LINES = ("from", "to", "date", "subject"), 60
_PARTIES = ("creditor", "client_name")
_REASONS = {
    "conflict": "Two figures disagree",
    "validation_failure": "A check failed",
    "low_confidence": "The reading is unsure",
}
_ON_FILE = {"unsure_debt": "Its debt is unclear", "future_date": "It is dated in the future"}
# Findings that tell better than its rank why an item with no doubtful field waits, the most telling first.
_CAUSES = {
    "unknown_document": "Its kind is unknown",
    "unread_attachment": "An attachment was not read",
    "unsure_intent": "Its purpose is unclear",
    "unknown_case": "It names no case",
    "missing_field": "Something is not stated",
}


class Opening(NamedTuple):
    """The start of what a document says. It has `more` lines."""

    name: str
    headers: list[tuple[str, str]]
    lines: list[str]
    more: int
    is_sheet: bool


def status(figures: Status) -> RenderableType:
    def share(rate: float | None) -> str:
        return "–" if rate is None else f"{rate:.0%}"

    table = Table.grid(Column(style="bold"), padding=(0, 2))
    table.add_row("Items", counts(figures))
    table.add_row("To review", f"{figures.review:,} done, {figures.failed_in_review:,} failed")
    by_people = f"{figures.approved:,} approved, {figures.corrected:,} corrected, {figures.rejected:,} rejected"
    table.add_row("Closed", f"{by_people}; {figures.auto_closed:,} auto-closed")
    table.add_row("Median wait", "–" if figures.median_wait_seconds is None else span(figures.median_wait_seconds))
    table.add_row("Resolved by people", share(figures.resolution_rate))
    table.add_row("Decisions that corrected", share(figures.correction_rate))
    return table


def counts(figures: Status) -> str:
    return f"{figures.items:,}: {figures.done:,} done, {figures.failed:,} failed, {figures.pending:,} pending"


def queue(items: Sequence[Item]) -> RenderableType:
    table = grid(Column("item", justify="right"), Column("document", overflow="fold"), "why", "to look at", "held by")
    for item in items:
        document = Text.assemble(text(title(item)), text(f"\n{parties(item)}".rstrip(), "dim"))
        table.add_row(str(item.id), document, *map(text, (why(item), ", ".join(to_look_at(item)), item.held_by or "")))
    return table


def title(item: Item) -> str:
    """The name that a mailbox gives a mail tells nothing, so that goes by its subject."""
    name, subject = PurePath(item.source).name, item.result.subject if item.result else None
    return subject if subject and not name.lower().endswith((".eml", ".msg")) else name


def parties(item: Item) -> str:
    fields = item.result.fields if item.result else {}
    return " · ".join(str(fields[name].value)[:60] for name in _PARTIES if name in fields and fields[name].value)


def client(item: Item) -> str | None:
    return item.result.fields.get("client_name", Field()).value if item.result else None


def born(item: Item) -> date | None:
    return item.result.fields.get("client_born", Field()).value if item.result else None


def correction(name: str, value: object) -> str:
    return (
        f"same debt as item {value}" if name == "debt" and value else f"{name}: {'emptied' if value is None else value}"
    )


def titles(items: Sequence[Item]) -> RenderableType:
    table = grid(Column("item", justify="right"), Column("document", overflow="fold"), "parties", "received")
    for item in items:
        table.add_row(*map(text, (str(item.id), title(item), parties(item), _local(item.received_at))))
    return table


def erasures(erased: Sequence[Erasure]) -> RenderableType:
    table = grid(Column("item", justify="right"), "erased by", "when")
    for one in erased:
        table.add_row(*map(text, (str(one.item), one.by or "the retention period", _local(one.at))))
    return table


def debts(clients: Sequence[Client]) -> RenderableType:
    """Return a table with a row for each client's sum, and under it one for each debt."""
    columns = Column("client, creditor", overflow="fold"), "file number", Column("owed", justify="right"), "as of"
    table = grid(*columns, Column("items", overflow="fold"), "")
    for one in clients:
        twin = f"may be the same person as {' or '.join(map(str, one.may_be))}" if one.may_be else ""
        table.add_row(text(str(one), "bold"), "", text(sums(one.total) or "–", "bold"), "", "", text(twin, "yellow"))
        for debt in one.debts:
            doubt = f"provisional: {debt.newer} (item {debt.newer.item})" if debt.newer else ""
            doubt = "provisional, not counted" if debt.current.provisional else doubt
            doubt += f"; may be that of item {', '.join(map(str, debt.may_be))}" if debt.may_be else ""
            cells = (
                f"  {debt.creditor or '–'}",
                debt.reference or "",
                str(debt.current),
                _local(debt.current.dated)[:10],
            )
            table.add_row(*map(text, cells), ", ".join(str(told.item) for told in debt.history), text(doubt, "yellow"))
    return table


def sums(by_currency: Mapping[str | None, Decimal]) -> str:
    return " + ".join(str(Amount(amount, currency)) for currency, amount in by_currency.items())


def _local(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M:%S}"


def why(item: Item) -> str:
    """Why it waits for review."""
    if item.status == "failed" or not item.result:
        return "It could not be read"
    rules = {finding.rule for finding in item.result.findings if not finding.resolved}
    if cause := next((cause for rule, cause in _ON_FILE.items() if rule in rules), None):
        return cause
    is_in_fields = item.review_reason == "conflict" or any(f.status == "review" for f in item.result.fields.values())
    causes = () if is_in_fields else (cause for rule, cause in _CAUSES.items() if rule in rules)
    return next(iter(causes), _REASONS.get(item.review_reason or "", ""))


def to_look_at(item: Item) -> list[str]:
    """Its doubtful fields, or else those that its findings name."""
    if not item.result:
        return []
    findings = [finding for finding in item.result.findings if not finding.resolved]
    doubts = [name for name, found in item.result.fields.items() if found.status == "review"]
    doubts = doubts or [name for finding in findings for name in finding.fields]
    unsure = [name for name in ("debt", "intent") if any(finding.rule == f"unsure_{name}" for finding in findings)]
    return list(dict.fromkeys(unsure + doubts))


def item(shown: Item) -> Iterator[RenderableType]:
    """Its fields and findings, and what is printed where a field is in doubt."""
    closed = f"{shown.review} by {shown.reviewer}" if shown.reviewer else shown.review
    state = why(shown) if shown.review == "open" else closed or shown.status
    yield Text.assemble("\n", (f"Item {shown.id}", "bold"), text(f"  {state}", "yellow"))
    if not (result := shown.result):
        return
    if shown.superseded_by:
        yield text(f"Superseded: item {shown.superseded_by} has a newer figure for this debt.", "dim")
    if result.intent != "document":
        yield text(f"{result.intent} ({result.intent_confidence:.2f})  {result.subject or ''}".rstrip())
    yield from terminal.fields(replace(result, needs_review=False, _checks=()))
    table = grid("in doubt", Column("reading", justify="right"), Column("printed", overflow="fold"), "where")
    for name, found in result.fields.items():
        if found.status == "review" or any(name in f.fields and f.severity == "high" for f in result.findings):
            for row in dict.fromkeys(_readings(found)):
                table.add_row(*map(text, (name, *row)))
    if table.rows:
        yield from ("", table)


def opening_of(document: Document, most: int) -> Opening:
    name = "Quoted history" if document.is_history else PurePath(document.source).name
    headers = [(name, value) for name, value in document.headers if name.lower() in _HEADERS]
    lines = ["  ".join(cell.text for cell in line.cells) for block in document.blocks for line in block.lines]
    return Opening(name, headers, lines[:most], len(lines[most:]), not (document.page_count or document.text))


def wording(document: Document) -> Iterator[RenderableType]:
    """The start of what it says, and of each attachment."""
    opening = opening_of(document, _MOST_LINES)
    yield text(f"\n{opening.name}", "bold")
    yield from (text(f"{name}: {value}", "dim") for name, value in opening.headers)
    yield from map(text, opening.lines)
    if opening.more:
        yield text(f"… and {opening.more:,} more lines", "dim")
    for attachment in document.attachments:
        yield from wording(attachment)


def events(happened: Sequence[Event]) -> RenderableType:
    table = grid("when", "step", "outcome", "by", Column("", overflow="fold"))
    for event in happened:
        said = [*(correction(name, value) for name, value in event.corrections.items()), event.note]
        cells = (
            _local(event.at),
            event.step,
            event.outcome,
            event.by or "",
            "; ".join(filter(None, said)),
        )
        table.add_row(*map(text, cells))
    return table


def _readings(found: Field) -> Iterator[tuple[str, str, str]]:
    readings = [
        ("; ".join(value_lines(found)), found.evidence),
        *((in_words(r.value), r.evidence) for r in rivals_of(found)),
    ]
    for value, evidence in readings:
        for piece in evidence[:4]:
            printed = f"{piece.row}: {piece.text}" if piece.row else piece.text
            yield value, printed, place_in_file(piece)


def span(seconds: float) -> str:
    unit, length = next((u for u in (("days", 86_400), ("hours", 3600), ("min", 60)) if seconds >= 2 * u[1]), ("s", 1))
    return f"{seconds / length:.0f} {unit}"
