"""A report's parts: its statements, its notes and the rest, found by their titles."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from tieout.core.periods import Period
from tieout.core.text import words
from tieout.facts.dimensions import SCOPES
from tieout.facts.vocabulary import PARTS, TELLTALE_ROWS
from tieout.language.labels import Labels, is_total
from tieout.language.periods import parse_period
from tieout.read.document import Block, Passage, Table
from tieout.read.layout.kinds import NOTE_HEADING, is_note_heading, is_period

STATEMENTS = ("income_statement", "balance_sheet", "cash_flow", "comprehensive_income")
CORE = (*STATEMENTS, "overview")  # all that a skim of a long report lays out
OTHER_DOCUMENT = "other_document"
KINDS = (*PARTS, "front", "extract", OTHER_DOCUMENT)
_AT_THE_BACK = ("notes", "signatures", "audit_report", "appendix")
_FEWEST_ROWS, MOST_PAGES_APART = 3, 5
_MOST_TEXT_BETWEEN = 6000  # characters; a discussion under a statement's title has far more
_LONGEST_SCOPE = 30  # characters
_OF_GROUP = re.compile("(?i)consolidated|koncern|group")
_ANY_TITLE = Labels(title for labels in PARTS.values() for title in labels.synonyms if title[0] != "!")
_AROUND_TITLE = re.compile(  # a company's name before it, a period after it, and the words of an interim report
    r"^.{0,60}\b(?:inc|corp|corporation|company|companies|subsidiaries|plc|ltd|limited)\b\W+"
    r"|(?<=[a-z]{5}) (?:(?:för |per |for )(?:\w+ )?)?(?:(?:19|20)\d\d|\d\d? \w{3}|\d{6}).*$"
    r"|(?<=[a-z]{5}),? (?:as (?:of|at)|at|for the(?: \w+){1,3} ended) \w+\s\d.*$"
    r"|\b(?:condensed|unaudited|interim|verkürzte)\b ?| i sammandrag",
    re.IGNORECASE,
)
# Spares most lines that slow pattern.
_MAY_HAVE_MORE = re.compile(r"[0-9]|inc\b|co(?:mpan|rp|nden)|subsid|plc|ltd|limited|unaud|interim|verk|sammandrag")


class _Start(NamedTuple):
    kind: str
    title: str
    scope: str = ""


@dataclass(frozen=True, slots=True)
class Part:
    """Only the report's own statements have a statement's kind. Summaries and other entities' are an "extract"."""

    kind: str
    title: str
    blocks: tuple[Block, ...]
    scope: str = ""  # "Group" or "Parent company", where only a heading before a run of statements says so


def parts_of(blocks: Sequence[Block], skipped: Collection[int] = ()) -> list[Part]:
    starts, gaps = _scoped(_titled(blocks), blocks), _after_gaps(blocks, skipped)
    parts = _split(blocks, starts, gaps)
    if not _own_statement(parts, "income_statement") and (single := _own_statement(parts, "comprehensive_income")):
        names = [row.name for block in single.blocks if isinstance(block, Table) for row in block.rows]
        if any(_has_all(names, rows) for rows in TELLTALE_ROWS["income_statement"]):  # one statement serves as both
            starts = {
                at: one._replace(kind="income_statement") if one.title == single.title else one
                for at, one in starts.items()
            }
            parts = _split(blocks, starts, gaps)
    if untitled := [kind for kind in TELLTALE_ROWS if not _own_statement(parts, kind)]:
        parts = _split(blocks, _by_content(blocks, untitled) | starts, gaps)
    end = _end_of_first_document(parts)
    own = {kind: _own_statement(parts[:end], kind) for kind in STATEMENTS}
    first = next((index for index, part in enumerate(parts) if part is own.get(part.kind)), 0)
    for index, part in enumerate(parts):
        if index >= end:
            parts[index] = replace(part, kind=OTHER_DOCUMENT)
        elif index < first and part.kind in _AT_THE_BACK and not _gives_opinion(part):
            parts[index] = replace(part, kind="front")
        elif part.kind in STATEMENTS and part is not own[part.kind] and not _goes_with(part, own[part.kind]):
            subheading = _size(part) < _FEWEST_ROWS and parts[index - 1].kind not in STATEMENTS
            parts[index] = replace(part, kind=parts[index - 1].kind if subheading else "extract")
    return [piece for part in parts for piece in _without_sequel(part)]


def _split(blocks: Sequence[Block], starts: dict[int, _Start], gaps: set[int]) -> list[Part]:
    """A title that is repeated on the next page starts nothing new, but no part runs on over a skim's gap."""
    cuts = [(0, _Start("front", ""))]
    for index, start in sorted((dict.fromkeys(gaps, _Start("notes", "")) | starts).items()):
        is_new = start.kind != cuts[-1][1].kind or start.kind == "management" or NOTE_HEADING.match(start.title)
        if is_new or start.scope != cuts[-1][1].scope or index in gaps:
            cuts.append((index, start))
    ends = [index for index, _ in cuts[1:]] + [len(blocks)]
    pieces = zip(cuts, ends, strict=True)
    return [Part(kind, title, tuple(blocks[index:end]), scope) for (index, (kind, title, scope)), end in pieces]


def _scoped(starts: dict[int, _Start], blocks: Sequence[Block]) -> dict[int, _Start]:
    """Give statements the heading that stands before their run, if a report parts the group's from the parent's so."""
    scoped, scope = {}, ""
    for index, start in sorted(starts.items()):
        if index and isinstance(before := blocks[index - 1], Passage) and is_scope(before.text):
            scope = before.text
        if start.kind not in (*STATEMENTS, "equity_changes") or _scopes_in(start.title):
            scope = ""
        scoped[index] = start._replace(scope=scope)
    named = {one for start in scoped.values() for one in _scopes_in(f"{start.scope} {start.title}")}
    return scoped if len(named) > 1 else starts


def _scopes_in(text: str) -> set[str]:
    said = words(text)
    return {hit[0] for at in range(len(said)) if (hit := SCOPES.at(said, at))}


def is_scope(text: str) -> bool:
    """Return whether a text says "Group" or "Parent company", and no more."""
    said = words(text) if len(text) < _LONGEST_SCOPE else ()
    return bool(said and (hit := SCOPES.at(said, 0)) and hit[1] == len(said))


def _without_sequel(part: Part) -> list[Part]:
    """A statement that has no page ends at a heading under which its rows are printed again with other figures."""
    tables = [(at, block) for at, block in enumerate(part.blocks) if isinstance(block, Table)]
    for at, table in tables[1:] if part.kind in STATEMENTS and not part.blocks[0].lines[0].page else ():
        above = ((start, part.blocks[start]) for start in (at - 1, at - 2))
        for start, heading in ((start, one) for start, one in above if isinstance(one, Passage) and one.heading):
            if start > tables[0][0] and not parse_period(heading.text) and _repeats(table, tables[0][1]):
                return [replace(part, blocks=part.blocks[:start]), Part("notes", heading.text, part.blocks[start:])]
    return [part]


def _repeats(table: Table, first: Table) -> bool:
    """Return whether a table has another's line as its total, or several of its lines under other headers."""
    stated = {row.name.lower(): [cell and cell.text for cell in row.cells] for row in first.rows if row.cells}
    again = [
        row.name
        for row in table.rows
        if stated.get(row.name.lower().removeprefix("total "), (own := [cell and cell.text for cell in row.cells]))
        != own
    ]
    is_other = any(map(is_total, again)) or (len(again) > 1 and table.headers != first.headers)
    return is_other and _periods(table) <= _periods(first)


def _after_gaps(blocks: Sequence[Block], skipped: Collection[int]) -> set[int]:
    pages = pairwise(block.lines[0].page or 0 for block in blocks) if skipped else ()
    return {index for index, (last, page) in enumerate(pages, 1) if last < page and page - 1 in skipped}


def _titled(blocks: Sequence[Block]) -> dict[int, _Start]:
    """A page that names several statements and has none is a list of contents or a reader's guide."""
    starts: dict[int, _Start] = {}
    for _, group in groupby(enumerate(blocks), key=lambda item: item[1].lines[0].page or _is_entry(item[1])):
        page = list(group)
        found = {index: start for index, block in page if isinstance(block, Passage) and (start := _title(block))}
        named = {start.kind for start in found.values()}.intersection(STATEMENTS)
        is_text = not page[0][1].lines[0].page and not _is_entry(page[0][1])
        if len(named) < 2 or is_text or _size(Part("", "", tuple(block for _, block in page))):
            starts |= found
    return starts


def _is_entry(block: Block) -> bool:
    """Where there are no pages, a run of short lines that are no headings stands in for a page of contents."""
    return isinstance(block, Passage) and not block.heading and len(block.text) < 60


def _title(passage: Passage) -> _Start | None:
    first = passage.lines[0]
    if passage.heading and is_note_heading(first):
        return _Start("notes", passage.text)
    if passage.text.lower() == "item":  # the header of a table's labels, and no item of a filing
        return None
    if len(passage.text) > 130 and not first.cells[0].words and first.bold:  # a title, then its date and its scale
        return _title(Passage.of([first], heading=True)) if passage.lines[1:] else None
    if not passage.heading and passage.lines[1:] and all(line.text[0] == "(" for line in passage.lines[1:]):
        return _title(Passage.of([first]))  # a title in plain type, over "(in millions)"
    if len(passage.text) > 130 or not (passage.heading or (len(passage.lines) == 1 and passage.text[-1] not in ".,")):
        return None
    larger = len(first.cells) > 1 and first.cells[0].height > 1.2 * first.cells[-1].height
    leads = passage.heading or larger or is_period(first.cells[-1].text)
    for title in [passage.text, *(line.cells[0].text for line in passage.lines if leads)]:
        if kind := kind_of_title(title):
            return _Start(kind, title)
    return None


@lru_cache(maxsize=4096)
def kind_of_title(text: str) -> str | None:
    if text[0].islower():
        return None
    title = _AROUND_TITLE.sub("", text) if _MAY_HAVE_MORE.search(text.lower()) else text
    if title not in _ANY_TITLE:
        return None
    return next((kind for kind, labels in PARTS.items() if title in labels), None)


def _by_content(blocks: Sequence[Block], kinds: list[str]) -> dict[int, _Start]:
    """Statements whose titles were drawn rather than typed, told by their rows. Notes follow them."""
    starts: dict[int, _Start] = {}
    inside = False
    for _, group in groupby(enumerate(blocks), key=lambda item: item[1].lines[0].page):
        page = list(group)
        tables = [(index, block) for index, block in page if isinstance(block, Table) and _size(Part("", "", (block,)))]
        names = [row.name for _, table in tables for row in table.rows if row.cells]
        found = [kind for kind in kinds if any(_has_all(names, rows) for rows in TELLTALE_ROWS[kind])]
        for kind in found:
            opening = [labels for rows in TELLTALE_ROWS[kind] for labels in rows]
            index = next(
                i for i, table in tables if any(row.name in labels for row in table.rows for labels in opening)
            )
            starts.setdefault(index, _Start(kind, ""))
        if inside and not found:
            starts[page[0][0]] = _Start("notes", "")
        inside = bool(found)
    return starts


def _has_all(names: list[str], rows: Sequence[Labels]) -> bool:
    return all(any(name in labels for name in names) for labels in rows)


def _gives_opinion(part: Part) -> bool:
    opening = " ".join(block.text for block in part.blocks[:12] if isinstance(block, Passage))
    return part.kind == "audit_report" and bool(re.search(r"(?i)our opinion|uppfattning|prüfungsurteil", opening))


def _size(part: Part) -> int:
    """Return how many rows of figures stand under periods with one to three ends. More than that make a summary."""
    tables = [block for block in part.blocks if isinstance(block, Table)]
    dated = [table for table in tables if 0 < len({period.order[:3] for period in _periods(table)}) <= 3]
    return sum(1 for table in dated for row in table.rows if row.cells)


def _periods(table: Table) -> set[Period]:
    return {period for header in table.headers if (period := parse_period(header))}


def _goes_with(part: Part, own: Part | None) -> bool:
    """Return whether a part is the report's own statement for other periods: the half-year after the quarter."""
    if not own or part.title != own.title:
        return False
    ours, theirs = (
        {p for block in one.blocks if isinstance(block, Table) for p in _periods(block)} for one in (part, own)
    )
    return bool(ours) and ours.isdisjoint(theirs) and {p.end for p in ours} == {p.end for p in theirs} != {None}


def _own_statement(parts: list[Part], kind: str) -> Part | None:
    """The first of full size, looking first at consolidated ones and at those that stand with the others."""
    full = [index for index, part in enumerate(parts) if part.kind in STATEMENTS and _size(part) >= _FEWEST_ROWS]
    found = [index for index in full if parts[index].kind == kind]
    found = [index for index in found if any(_stand_together(parts, index, other) for other in full)] or found
    found = [index for index in found if _OF_GROUP.search(f"{parts[index].scope} {parts[index].title}")] or found
    largest = max((min(_size(parts[index]), 30) for index in found), default=0)
    return next((parts[index] for index in found if _size(parts[index]) >= 0.55 * largest), None)


def _stand_together(parts: list[Part], one: int, other: int) -> bool:
    first, second = sorted((one, other))
    pages = [block.lines[0].page or 0 for block in parts[first].blocks if isinstance(block, Table)]
    between = (block for part in parts[first:second] for block in part.blocks if isinstance(block, Passage))
    is_near = 0 < second - first <= 2 and sum(len(block.text) for block in between) < _MOST_TEXT_BETWEEN
    return is_near and (parts[second].blocks[0].lines[0].page or 0) - pages[-1] <= MOST_PAGES_APART


def opens_report(kind: str, title: str) -> bool:
    """A management report does, but not a filing's numbered item."""
    return kind == "management" and not title.lower().startswith("item")


def _end_of_first_document(parts: list[Part]) -> int:
    """Where a second report starts: a management report after the notes, with both statements of its own."""
    for index, part in enumerate(parts):
        if opens_report(part.kind, part.title):
            halves = (parts[:index], parts[index:])
            if all(_own_statement(half, kind) for half in halves for kind in ("income_statement", "balance_sheet")):
                return index
    return len(parts)
