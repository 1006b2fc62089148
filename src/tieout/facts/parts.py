"""A report's parts: its statements, its notes and the rest, found by their titles."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from tieout.core.dates import parse_period
from tieout.facts.vocabulary import PARTS
from tieout.read.document import Block, Passage, Table
from tieout.read.layout.kinds import is_note_heading

STATEMENTS = ("income_statement", "balance_sheet", "cash_flow", "comprehensive_income")
OTHER_DOCUMENT = "other_document"
KINDS = (*PARTS, "front", "extract", OTHER_DOCUMENT)
_AT_THE_BACK = ("notes", "signatures", "audit_report", "appendix")
_FEWEST_ROWS = 3
_COMPANY = re.compile(r"^.{0,60}\b(?:inc|corp|corporation|company|companies|subsidiaries|plc|ltd|limited)\b\W+", re.I)


@dataclass(frozen=True, slots=True)
class Part:
    """Only the report's own statements have a statement's kind. Summaries and other entities' are an "extract"."""

    kind: str
    title: str
    blocks: tuple[Block, ...]


def parts_of(blocks: Sequence[Block]) -> list[Part]:
    parts = list(_by_title(blocks))
    end = _end_of_first_document(parts)
    own = {kind: _own_statement(parts[:end], kind) for kind in STATEMENTS}
    first = next((index for index, part in enumerate(parts) if part is own.get(part.kind)), 0)
    for index, part in enumerate(parts):
        if index >= end:
            parts[index] = replace(part, kind=OTHER_DOCUMENT)
        elif index < first and part.kind in _AT_THE_BACK and not _gives_opinion(part):
            parts[index] = replace(part, kind="front")  # named in a list of contents or a reader's guide
        elif part.kind in STATEMENTS and part is not own[part.kind]:
            in_note = index and parts[index - 1].kind == "notes" and _size(part) < _FEWEST_ROWS
            parts[index] = replace(part, kind="notes" if in_note else "extract")
    return parts


def _by_title(blocks: Sequence[Block]) -> Iterator[Part]:
    kind, title, held = "front", "", list[Block]()
    for block in blocks:
        found = _kind(block) if isinstance(block, Passage) else None
        repeated = found == kind and isinstance(block, Passage) and not is_note_heading(block.lines[0])
        if found and isinstance(block, Passage) and not (repeated and kind != "management"):
            yield Part(kind, title, tuple(held))
            kind, title, held = found, block.text, []
        held.append(block)
    yield Part(kind, title, tuple(held))


def _kind(passage: Passage) -> str | None:
    if passage.heading and is_note_heading(passage.lines[0]):
        return "notes"
    if len(passage.text) > 130 or not (passage.heading or (len(passage.lines) == 1 and passage.text[-1] not in ".,")):
        return None
    first = passage.lines[0]
    stands_out = passage.heading or first.cells[0].words[0].height > 1.2 * first.cells[-1].words[-1].height
    titles = [line.cells[0].text for line in passage.lines] if stands_out else []
    titles = [_COMPANY.sub("", title) for title in [passage.text, *titles] if not title[0].islower()]
    return next((kind for kind, labels in PARTS.items() for title in titles if title in labels), None)


def _gives_opinion(part: Part) -> bool:
    opening = " ".join(block.text for block in part.blocks[:12] if isinstance(block, Passage))
    return part.kind == "audit_report" and bool(re.search(r"(?i)our opinion|uppfattning|prüfungsurteil", opening))


def _size(part: Part) -> int:
    """Rows of figures under one to three periods. More periods than that make a summary."""
    tables = [block for block in part.blocks if isinstance(block, Table)]
    dated = [table for table in tables if 0 < sum(parse_period(header) is not None for header in table.headers) <= 3]
    return sum(1 for table in dated for row in table.rows if row.cells)


def _own_statement(parts: list[Part], kind: str) -> Part | None:
    """The first one of full size, looking first at those that stand with the other statements."""
    full = [index for index, part in enumerate(parts) if part.kind in STATEMENTS and _size(part) >= _FEWEST_ROWS]
    candidates = [index for index in full if parts[index].kind == kind]
    together = [index for index in candidates if any(0 < abs(index - other) <= 2 for other in full)] or candidates
    largest = max((min(_size(parts[index]), 30) for index in together), default=0)
    return next((parts[index] for index in together if _size(parts[index]) >= 0.55 * largest), None)


def _end_of_first_document(parts: list[Part]) -> int:
    """Where a second report starts: a management report after the notes, with both statements of its own."""
    for index, part in enumerate(parts):
        if part.kind == "management" and not part.title.lower().startswith("item"):
            halves = (parts[:index], parts[index:])
            if all(_own_statement(half, kind) for half in halves for kind in ("income_statement", "balance_sheet")):
                return index
    return len(parts)
