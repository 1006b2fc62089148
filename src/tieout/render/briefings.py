"""A panel's briefing: for the terminal, and in blocks for the HTML page. Citations become numbered notes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from rich.console import RenderableType
from rich.table import Column, Table
from rich.text import Text

from tieout.jobs.check.results import Claim
from tieout.panel.results import Briefing
from tieout.panel.wording import rounded, when
from tieout.render import claims
from tieout.render.charts import Chart, charts
from tieout.render.terminal import Wrapped, findings, grid, text

_CITED = re.compile(r"\[Per extraction:\s*(.*)\]", re.IGNORECASE | re.DOTALL)
_MARKER = re.compile(r"\s*(?:(?P<heading>#{1,6}) +|(?P<item>[-*•]) +)?")
_MOST_PEERS = 8  # columns


class Piece(NamedTuple):
    """Words, a claim with its number in the text, or a citation, which also has the number of its note."""

    words: str
    number: int = 0
    claim: Claim | None = None
    note: int = 0


@dataclass
class Block:
    kind: str  # heading, item or paragraph
    pieces: list[Piece] = field(default_factory=list)


@dataclass(frozen=True)
class Exhibits:
    """What a page shows beside the text."""

    charts: tuple[Chart, ...] = ()
    data_sets: tuple[str, ...] = ()


def exhibits_of(briefing: Briefing) -> Exhibits:
    return Exhibits(tuple(charts(briefing._charted, briefing._subject)), tuple(data_sets(briefing)))


def notes_of(briefing: Briefing) -> dict[str, Claim]:
    """Each different citation, by what it says."""
    return {found[1]: claim for claim in briefing._check.claims if (found := _CITED.fullmatch(claim.text))}


def data_sets(briefing: Briefing) -> list[str]:
    """What the citations' codes stand for, and how fresh each data set is."""
    dated = ((one, one.as_of and f"as of {one.as_of}") for fact in briefing._facts if (one := fact.series))
    lines = ("; ".join(part for part in (one.code or one.source, one.indicator, day) if part) for one, day in dated)
    return list(dict.fromkeys(filter(None, lines)))


def blocks_of(briefing: Briefing) -> list[Block]:
    notes, blocks = list(notes_of(briefing)), [Block("paragraph")]
    for words, number, claim in claims.pieces(briefing._check):
        if claim:
            cited = _CITED.fullmatch(words)
            blocks[-1].pieces.append(Piece(words, number, claim, notes.index(cited[1]) + 1 if cited else 0))
            continue
        for at, line in enumerate(words.replace("**", "").replace("\r", "").split("\n")):
            if (at or not number) and (marker := _MARKER.match(line)):
                blocks.append(Block(marker.lastgroup or "paragraph"))
                line = line[marker.end() :]
            blocks[-1].pieces += [Piece(line)] if line else []
    return [block for block in blocks if block.pieces]


def standing(briefing: Briefing) -> str:
    said = f"Panel: {briefing.panel}. Trust {briefing.trust:.2f}, contradiction {briefing.contradiction:.2f}."
    skipped = ", ".join(report.agent for report in briefing.reports if report.skipped)
    return f"{said} Skipped for want of a model: {skipped}." if skipped else said


def for_terminal(briefing: Briefing) -> Iterator[RenderableType]:
    last = "heading"
    for at, block in enumerate(blocks_of(briefing)):
        yield from [""] if at and last != "heading" and not last == block.kind == "item" else ()
        line = Text.assemble(*map(_styled, block.pieces), style="bold" if block.kind == "heading" else "")
        item, last = Table.grid(padding=(0, 1)), block.kind
        item.add_row("•", line)
        yield item if block.kind == "item" else line
    yield from _side_by_side(briefing)
    notes = Table.grid(Column(justify="right"), padding=(0, 1))
    for number, said in enumerate(notes_of(briefing), 1):
        notes.add_row(Text(f"[{number}]", "dim"), text(said, "dim"))
    yield from ("", notes) if notes.rows else ()
    yield from (Wrapped(line, "dim") for line in data_sets(briefing))
    yield from footer(briefing)


def footer(briefing: Briefing) -> Iterator[RenderableType]:
    yield from findings(briefing.findings)
    is_unsure = briefing.status == "unsure"
    yield from ("", Wrapped("Unsure. " * is_unsure + standing(briefing), "yellow" if is_unsure else "dim"))


def explained(briefing: Briefing) -> Iterator[RenderableType]:
    steps = grid("step", "agent", "what", Column("ms", justify="right"))
    for event in briefing.reasoning_chain:
        cells = event.step, event.agent or "", event.detail, f"{event.latency_ms:,.0f}"
        steps.add_row(*(text(cell, "red" if event.status == "error" else "") for cell in cells))
    chat = Table.grid(padding=(0, 2))
    for message in briefing.team_chat:
        chat.add_row(text(message.agent, "bold"), Wrapped(message.text))
    yield from ("", steps, "", chat)


def _styled(piece: Piece) -> Text:
    if piece.note:
        return Text(f"[{piece.note}]", "dim")
    return text(piece.words, "green" if piece.claim else "yellow" if "NOT IN DATA" in piece.words else "")


def _side_by_side(briefing: Briefing) -> Iterator[RenderableType]:
    """Every peer's figure, where the text has room for a few."""
    entities = list(dict.fromkeys(entity for one in briefing._charted for entity in one.now))
    if not 2 < len(entities) <= _MOST_PEERS:
        return
    table = grid("", *(Column(text(entity.name), justify="right", overflow="fold") for entity in entities))
    for one in briefing._charted:
        periods = ", ".join(dict.fromkeys(when(figure.period) for figure in one.now.values()))
        figures = (rounded(one.now[entity].amount) if entity in one.now else "–" for entity in entities)
        table.add_row(text(f"{one.name}, {periods}"), *map(text, figures))
    yield from ("", table)
