"""Finding each table among a page's lines: its body first, then the headers above it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from tieout.core.machine import collector_paused
from tieout.read.document import Block, Line, Passage, Table, Text
from tieout.read.layout.columns import Column, columns_of
from tieout.read.layout.kinds import Kind, is_figure, is_note_heading, is_period, is_sentence, kind_of, names_day
from tieout.read.layout.paragraphs import passages_of
from tieout.read.layout.rows import rows_of

_MOST_LABELS = 7  # lines without figures in a row that a table can hold
_MOST_HEADERS = 8
_FEW_WORDS = 25
_NOTE_OR_ACCOUNT = re.compile(r"\d\d?|(?!19[5-9]|20[0-4])\d{4}")  # a number before a row's label, but not a year


@dataclass
class _Page:
    lines: list[Line]
    kinds: list[Kind]
    indent: float  # a first cell that starts right of this is a value, not a label
    body_height: float


@collector_paused()
def blocks_of(pages: Sequence[list[Line]]) -> tuple[Block, ...]:
    usual, _ = _commonest_height([line for lines in pages for line in lines])
    blocks: list[Block] = []
    previous: list[Column] = []
    for lines in (flow for page_lines in pages for flow in _flows(page_lines)):
        own, words = _commonest_height(lines)  # pages from another program or scan may be set larger
        body_height = own if usual < own < 1.5 * usual and words > _FEW_WORDS else usual
        left, right = min(line.cells[0].left for line in lines), max(line.cells[-1].right for line in lines)
        indent = left + max(0.25 * (right - left), 6 * body_height)
        page, done = _Page(lines, [kind_of(line, indent) for line in lines], indent, body_height), 0
        for top, first, end in _table_spans(page):
            blocks += passages_of(lines[done:top], body_height)
            if Kind.PERIODS in page.kinds[done:top] or (not done and top > _MOST_LABELS):
                previous = _page_headers(page, done, top)  # the last table's headers no longer hold
            captions, table, columns = _table(page, top, first, end, previous)
            blocks += [*captions, table]
            previous, done = columns if any(table.headers) else previous, end
        blocks += passages_of(lines[done:], body_height)
        previous = previous if done else []
    return tuple(blocks)


def _commonest_height(lines: list[Line]) -> tuple[float, int]:
    """And how many words have it."""
    heights = Counter[float]()
    for line in lines:
        heights[round(line.height, 1)] += len(line.cells[0].words)
    return heights.most_common(1)[0] if heights else (0, 0)


def _flows(lines: list[Line]) -> Iterator[list[Line]]:
    """Each column of a two-column page is laid out like a page of its own."""
    start = 0
    for index in range(1, len(lines) + 1):
        if index == len(lines) or lines[index].bottom < lines[index - 1].top:
            yield lines[start:index]
            start = index


def _table_spans(page: _Page) -> Iterator[tuple[int, int, int]]:
    """For each table: its first header line, its first body line, and the line after its last."""
    done = index = 0
    while index < len(page.lines):
        if page.kinds[index] is not Kind.FIGURES:
            index += 1
            continue
        end = _body_end(page, index)
        top, first = _head(page, done, index, _figures_left(page, index, end))
        yield top, first, end
        done = index = end


def _figures_left(page: _Page, start: int, end: int) -> float:
    """Where the column of the first amounts starts. Short ones are left out: they may be note references."""
    cells = [cell for line in page.lines[start:end] for cell in _values(line, page.indent)]
    return min((cell.left for cell in cells if len(cell.text) > 2 and is_figure(cell)), default=cells[-1].left)


def _is_label(page: _Page, index: int, figures_left: float) -> bool:
    """Whether a line without figures can stand inside a table, as a group's heading or part of a label."""
    line = page.lines[index]
    if page.kinds[index] is Kind.WORDS:  # a centred heading, or a label with only its note reference
        centred = len(line.cells) == 1 and line.cells[0].left < figures_left - 60 and not _is_title(line)
        centred = centred and not names_day(line.text) and (line.text.isupper() or line.cells[0].right < figures_left)
        return centred or (len(line.cells) == 2 and is_note_heading(Line(line.cells[1:])))
    fits = line.cells[-1].right < figures_left + 2 * line.height and line.height < 1.45 * page.body_height
    return page.kinds[index] is Kind.TEXT and fits and not is_note_heading(line) and not is_sentence(line)


def _body_end(page: _Page, start: int) -> int:
    lines, end, figures_left = page.lines, start + 1, _figures_left(page, start, start + 1)
    for index in range(start + 1, len(lines)):
        if page.kinds[index] is Kind.FIGURES and not is_note_heading(lines[index]):
            end, figures_left = index + 1, max(page.indent, _figures_left(page, index, index + 1))
        elif index - end >= _MOST_LABELS or not _is_label(page, index, figures_left):
            break
        elif lines[index].height > 1.25 * lines[end - 1].height and lines[index].text[0].isupper():
            break  # a title
    if end < len(lines) and _is_label(page, end, figures_left):  # the tail of the last row's label
        tail = lines[end]
        end += tail.text[0].islower() and tail.top - lines[end - 1].bottom < 0.5 * tail.height
    return end


def _head(page: _Page, floor: int, start: int, figures_left: float) -> tuple[int, int]:
    """Where the headers and the body begin, looking up from the first line of figures."""
    lines, first = page.lines, start
    while first > floor and start - first < _MOST_LABELS and _is_label(page, first - 1, figures_left):
        first -= 1
    top = first
    for index in range(first - 1, max(floor, first - _MOST_HEADERS) - 1, -1):
        line, gap = lines[index], lines[index + 1].top - lines[index].bottom
        heads = page.kinds[index] in (Kind.PERIODS, Kind.WORDS) and line.cells[-1].right > figures_left - 40
        if gap > (1.2 if top < first else 4) * line.height or is_sentence(line):
            break
        if heads and (top == first or not _is_title(line)):
            top = index
        elif index < top - 1 or page.kinds[index] is not Kind.TEXT or line.cells[-1].right > figures_left:
            break
    if top == first and first > 0:  # no headers: of the lines above, only the nearest belong to the table
        first = top = max(first, start - 2)
    return top, first


def _is_title(line: Line) -> bool:
    """A centred title or caption, which looks like a header that spans columns."""
    text = line.text
    return len(line.cells) == 1 and (len(text) > 45 or text.startswith("(") or "statement" in text.lower())


def _values(line: Line, indent: float) -> tuple[Text, ...]:
    if line.cells[0].left > indent:
        return line.cells
    named = len(line.cells) > 1 and is_note_heading(line) and len(line.cells[0].words) < 3
    numbered = (
        len(line.cells) > 2 and _NOTE_OR_ACCOUNT.fullmatch(line.cells[0].text) and line.cells[1].text[0].isupper()
    )
    return line.cells[2:] if numbered or (named and line.cells[1].text[0].isalpha()) else line.cells[1:]


def _label(line: Line, values: tuple[Text, ...]) -> Text | None:
    cells = line.cells[: len(line.cells) - len(values)]
    return Text.joined(cells) if cells else None


def _table(
    page: _Page, top: int, first: int, end: int, previous: list[Column]
) -> tuple[list[Passage], Table, list[Column]]:
    head, body = page.lines[top:first], page.lines[first:end]
    values = [
        _values(line, page.indent) if kind is Kind.FIGURES else ()
        for line, kind in zip(body, page.kinds[first:end], strict=True)
    ]
    titles = [() if _is_title(line) else _values(line, page.indent) for line in head]
    columns = columns_of(values, titles)
    if not any(column.titles for column in columns):
        _inherit_titles(columns, previous, top == 0)
    labels = [_label(line, cells) if cells else line.cells[0] for line, cells in zip(body, values, strict=True)]
    rows = rows_of(body, labels, [tuple(column.cells.get(i) for column in columns) for i in range(len(body))])
    stubs = [
        replace(line, cells=(stub,)) for line, cells in zip(head, titles, strict=True) if (stub := _label(line, cells))
    ]
    captions = [replace(passage, heading=True) for passage in passages_of(stubs, page.body_height)]
    if stubs and is_note_heading(stubs[0]) and all(stub.text.isupper() for stub in stubs):
        captions = [Passage.of(stubs, heading=True)]  # a title that wraps beside the headers
    table = Table(tuple(column.path for column in columns), tuple(rows), (*head, *body), len(head))
    return captions, table, columns


def _page_headers(page: _Page, start: int, end: int) -> list[Column]:
    """Periods side by side that stand apart from any table, at the top of a page of several."""
    dated = [page.lines[index] for index in range(start, end) if page.kinds[index] is Kind.PERIODS]
    titles = [cells for line in dated[-2:] if len(cells := [c for c in line.cells if is_period(c.text)]) > 1]
    return columns_of(titles[-1:], titles) if titles else []


def _inherit_titles(columns: list[Column], previous: list[Column], tops_page: bool) -> None:
    """Headers are often printed once for several notes, or not again on a new page."""
    dated = [column for column in previous if any(map(is_period, column.titles))]
    aligned = [next((above for above in dated if above.aligns_with(column)), None) for column in columns]
    if tops_page and len(columns) == len(previous) > 1:
        aligned = list(previous)  # facing pages have different margins
    for column, above in zip(columns, aligned, strict=True):
        column.titles = list(above.titles) if above else []
