"""A document's lines into passages and tables, with headers carried over to tables that print none."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from tieout.core.machine import collector_paused
from tieout.read.document import Block, Line, Passage, Table, Text
from tieout.read.layout.columns import Column, columns_of, tidied
from tieout.read.layout.headers import entitle
from tieout.read.layout.kinds import Kind, is_note_heading, is_period, names_time
from tieout.read.layout.paragraphs import passages_of
from tieout.read.layout.rows import rows_of
from tieout.read.layout.spacing import Spacing
from tieout.read.layout.spans import MOST_LABELS, Page, Span, introduces_table, is_title, stranded_headers, table_spans

_FEW_WORDS = 25
_FLUSH = 12  # points within which the lines of a cell of words begin or end
_PAGE_GAP = 0.8  # line heights that a page break counts as, between headers and their table


@collector_paused()
def blocks_of(pages: Sequence[list[Line]]) -> tuple[Block, ...]:
    blocks: list[Block] = []
    previous: list[Column] = []  # the columns of the last table that had headers
    for page, spans in _pages(pages):
        lines, done = page.lines, 0
        for span in spans:
            between = list(passages_of(lines[done : span.top], page.body_height))
            if Kind.PERIODS in page.kinds[done : span.top] or (not done and span.top > MOST_LABELS):
                previous = _page_headers(page, done, span.top)  # the last table's headers no longer hold
            if any(introduces_table(passage.text) for passage in between[-2:]):
                previous = []
            follows = not between and bool(blocks) and isinstance(blocks[-1], Table)
            captions, table, columns = _table(page, span, previous, follows)
            blocks += [*between, *captions, table]
            previous, done = columns if any(table.headers) else previous, span.end
        blocks += (rest := list(passages_of(lines[done:], page.body_height)))
        previous = previous if done and not any(introduces_table(passage.text) for passage in rest[-2:]) else []
    return tuple(blocks)


def _pages(pages: Sequence[list[Line]]) -> list[tuple[Page, list[Span]]]:
    """Return each flow of lines with its tables. Headers that a page break cut off are moved to their table."""
    usual, _ = _commonest_height([line for lines in pages for line in lines])
    found: list[tuple[Page, list[Span]]] = []
    for lines in (flow for page_lines in pages for flow in _flows(page_lines)):
        own, words = _commonest_height(lines)  # pages from another program or scan may be set larger
        page = Page.of(lines, own if usual < own < 1.5 * usual and words > _FEW_WORDS else usual)
        spans = list(table_spans(page))
        if found and spans and spans[0].top == 0:
            last, its_spans = found[-1]
            start = stranded_headers(last, its_spans[-1].end if its_spans else 0)
            if stranded := last.lines[start:]:
                shift = lines[0].top - _PAGE_GAP * lines[0].height - stranded[-1].bottom
                moved = [replace(line, top=line.top + shift, bottom=line.bottom + shift) for line in stranded]
                joined = replace(page, lines=moved + lines, kinds=last.kinds[start:] + page.kinds)
                if (new_spans := list(table_spans(joined)))[0].top < len(moved):
                    page, spans = joined, new_spans
                    del last.lines[start:], last.kinds[start:]
        found.append((page, spans))
    return found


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


def _label(line: Line, values: tuple[Text, ...]) -> Text | None:
    cells = line.cells[: len(line.cells) - len(values)]
    return Text.joined(cells) if cells else None


def _table(page: Page, span: Span, previous: list[Column], follows: bool) -> tuple[list[Passage], Table, list[Column]]:
    """Return a table's captions, the table and its columns. It `follows` another if nothing stands between them."""
    head, body = page.lines[span.top : span.first], page.lines[span.first : span.end]
    has_figures = [kind is Kind.FIGURES for kind in page.kinds[span.top : span.end]]
    spacing = Spacing.of([*head, *body], has_figures)
    values = _body_values(page, body, has_figures[len(head) :])
    left = min((cells[0].left for cells in values if cells), default=page.indent)
    titles = [_header_cells(page, line, left) for line in head]
    for at, (above, line) in enumerate(pairwise(head)):
        if not titles[at] and above.text.count("(") > above.text.count(")") and len(line.cells) == 1:
            titles[at + 1] = ()  # the rest of a caption
    columns = columns_of(values, titles)
    entitle(columns, [replace(line, cells=cells) for line, cells in zip(head, titles, strict=True) if cells], spacing)
    columns = tidied(columns)
    if not any(column.titles for column in columns):
        _inherit_titles(columns, previous, span.top == 0, follows)
    elif follows and sum(map(len, titles)) == 1:
        _inherit_names(columns, previous)
    elif follows and 2 * len(untitled := [column for column in columns if not column.titles]) > len(columns):
        _inherit_titles(untitled, previous, False, follows)  # one column changes its name in mid-table
    labels = [
        _label(line, cells) if cells else _lone_label(page, line, columns)
        for line, cells in zip(body, values, strict=True)
    ]
    cells = [tuple(column.cells.get(at) for column in columns) for at in range(len(body))]
    stubs = [
        replace(line, cells=(stub,)) for line, cells in zip(head, titles, strict=True) if (stub := _label(line, cells))
    ]
    rows = tuple(rows_of(body, labels, cells, spacing))
    table = Table(tuple(column.path for column in columns), rows, (*head, *body), len(head))
    return _captions(stubs, page.body_height), table, columns


def _lone_label(page: Page, line: Line, columns: list[Column]) -> Text | None:
    """Return the label of a line without figures. Words that wrap in a column of words are none."""
    first = line.cells[0]
    if first.left <= page.indent:
        return first
    worded = (cell for column in columns for cell in column.cells.values() if cell.text[0].isalpha())
    is_cell = any(min(abs(cell.left - first.left), abs(cell.right - first.right)) < _FLUSH for cell in worded)
    return None if is_cell or len(line.cells) > 1 or not any(map(str.isalnum, first.text)) else first


def _body_values(page: Page, body: list[Line], has_figures: list[bool]) -> list[tuple[Text, ...]]:
    """Return each line's cells after its label. Words that stand where other rows' labels begin are label too."""
    values = [page.values(line) if figures else () for line, figures in zip(body, has_figures, strict=True)]
    starts = {round(line.cells[0].left) for line in body if line.cells[0].left <= page.indent}
    return [
        cells[1:] if len(cells) > 1 and cells[0].text[0].isalpha() and round(cells[0].left) in starts else cells
        for cells in values
    ]


def _header_cells(page: Page, line: Line, values_left: float) -> tuple[Text, ...]:
    """Return the cells of a header line that stand over values, and not over the labels."""
    first = line.cells[0]
    cells = line.cells if values_left < (first.left + first.right) / 2 + first.height else page.values(line)
    is_caption = len(cells) == 1 and (len(line.cells) == 1 or cells[0].text.startswith("("))
    return () if is_caption and is_title(Line(cells), values_left) else cells


def _captions(stubs: list[Line], body_height: float) -> list[Passage]:
    """Return the texts in the corner over the labels, each whole though it wraps beside the headers."""
    if stubs and is_note_heading(stubs[0]) and all(stub.text.isupper() for stub in stubs):
        return [Passage.of(stubs, heading=True)]
    groups: list[list[Line]] = []
    for passage in passages_of(stubs, body_height):
        if groups and passage.lines[0].top < groups[-1][-1].bottom and not passage.text.startswith("("):
            groups[-1] += passage.lines
        else:
            groups.append([*passage.lines])
    return [Passage.of(lines, heading=True) for lines in groups]


def _page_headers(page: Page, start: int, end: int) -> list[Column]:
    """Return columns for periods side by side that stand apart from any table, at the top of a page of several."""
    dated = [page.lines[index] for index in range(start, end) if page.kinds[index] is Kind.PERIODS]
    dated = [replace(line, cells=tuple(c for c in line.cells if is_period(c.text))) for line in dated[-2:]]
    if not (dated := [line for line in dated if len(line.cells) > 1]):
        return []
    columns = columns_of([dated[-1].cells], [line.cells for line in dated])
    entitle(columns, dated, Spacing(0, False))
    return columns


def _inherit_titles(columns: list[Column], previous: list[Column], tops_page: bool, follows: bool) -> None:
    """Copy titles from the last table. Headers are often printed once for several notes, or not again on a new page."""
    usable = [column for column in previous if follows or any(map(names_time, column.titles))]
    aligned = [_above(column, usable) for column in columns]
    if tops_page and len(columns) == len(previous) > 1:
        aligned = list(previous)  # facing pages have different margins
    for column, above in zip(columns, aligned, strict=True):
        column.titles = list(above.titles) if above else []


def _inherit_names(columns: list[Column], previous: list[Column]) -> None:
    """Complete a lone header in mid-table, such as a period over a block of rows, with the columns' names above."""
    aligned = [above for column in columns if (above := _above(column, previous))]
    if len(aligned) < len(columns) or len(columns) < 2:
        return
    title = next(column.titles[0] for column in columns if column.titles)
    shared = set.intersection(*(set(column.titles) for column in aligned))
    for column, above in zip(columns, aligned, strict=True):
        replaced = filter(names_time, above.titles) if names_time(title) else (t for t in shared if not names_time(t))
        gone = shared.intersection(replaced)
        column.titles = [title, *(name for name in above.titles if name not in gone)]


def _above(column: Column, previous: list[Column]) -> Column | None:
    aligned = [above for above in previous if above.aligns_with(column)]
    return min(aligned, key=lambda above: abs(above.right - column.right), default=None)
