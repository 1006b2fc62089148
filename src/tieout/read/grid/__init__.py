"""Rows of cells into passages and tables. Every format without pages comes through here.

A grid is cut where new headers begin. In each piece the body's cells make the columns, and the rows above name them.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from tieout.core.units import is_amount
from tieout.language.periods import period_words
from tieout.read.document import Block, Line, Passage, Row, Table, Text
from tieout.read.grid.cells import Cells, counts_up, is_figure, is_gap, is_value, mended, tidy
from tieout.read.grid.headers import Extent, declares, headers_of, is_spanning, met_by, repeats_periods
from tieout.read.grid.ragged import aligned
from tieout.read.layout.kinds import heads_remarks, is_period
from tieout.read.limits import ALL_CELLS

_LONGEST_TITLE = 90
_NEAR_YEARS = 15
_MOST_HEADERS = 8
_MARKER = re.compile(r"\(?\d\d?[.)]?|\D+")  # of a footnote or an item in a list
_SAMPLE = 400  # rows; enough to tell what a column holds


class _Piece(NamedTuple):
    head: list[Cells]
    body: list[Cells]


def blocks_of_grid(grid: Iterable[Sequence[Text]], *, ragged: bool = False) -> Iterator[Block]:
    """In a `ragged` grid empty cells were left out, so that a cell's position does not tell its column."""
    rows = [mended([cell for cell in map(tidy, row) if cell.text]) for row in grid]
    for side in [rows] if ragged else _side_by_side(rows):
        for head, body in _pieces(side, ragged):
            yield from _blocks(*(aligned(head, body) if ragged and body else (head, body)))


def _side_by_side(rows: list[Cells]) -> Iterator[list[Cells]]:
    """A table ends where new labels and figures follow, after an empty column or under periods of their own."""
    cells = [cell for row in rows[:_SAMPLE] for cell in row]
    figures = Counter(cell.columns[0] for cell in cells if is_figure(cell.text))
    labels = Counter(cell.columns[0] for cell in cells if cell.text[:3].isalpha() and not is_figure(cell.text))
    used = {column for extent in {cell.columns for cell in cells} for column in range(*extent)}
    cuts, first, last, is_sheet = list[int](), min(figures, default=0), max(figures, default=0), _are_columns(cells)
    starts, top = sorted(figures), (cell for row in rows[:_MOST_HEADERS] for cell in row)
    remarks = {cell.columns[0] for cell in top if labels[cell.columns[0]] > 1 and heads_remarks(cell.text)}
    for cut in (cut for cut in sorted(labels) if first < cut < last and labels[cut] > 1 and not figures[cut]):
        has_figures = not cuts or starts[bisect_right(starts, cuts[-1])] < cut
        is_apart = is_sheet and cut - 1 not in used and labels[cut] > 2
        is_headed = cut not in remarks and any(repeats_periods(row, cut) for row in rows[:_MOST_HEADERS])
        if has_figures and (is_apart or is_headed):
            cuts.append(cut)
    if not cuts:
        yield rows
        return
    ALL_CELLS.check(len(rows) * len(cuts), "a table")
    sides: list[list[Cells]] = [[[] for _ in rows] for _ in range(len(cuts) + 1)]
    for at, row in enumerate(rows):
        for cell in row:
            sides[bisect_right(cuts, cell.columns[0])][at].append(cell)
    yield from sides


def _are_columns(cells: Cells) -> bool:
    """In a sheet, as against plain text, where every gap is an empty column."""
    return all(cell.cell for cell in cells)


def _pieces(rows: list[Cells], ragged: bool) -> Iterator[_Piece]:
    """Each run of rows with figures, and the rows above it."""
    piece, waiting, widest = _Piece([], []), list[Cells](), 0
    edge = min((row[0].columns[0] for row in rows if row), default=0)
    for row in rows:
        inside = bool(piece.body) or any(len(above) > 1 for above in waiting[-_MOST_HEADERS:])
        if not row or not _has_figures(row, edge, inside=inside, ragged=ragged):
            waiting.append(row)
            continue
        if not piece.body:
            piece = _opened(waiting, row)
        elif waiting and _starts_table(waiting, row, widest):
            yield piece
            piece, widest = _opened(waiting, row), 0
        else:
            piece.body.extend(filter(None, waiting))
        piece.body.append(row)
        waiting, widest = [], max(widest, len(row))
    tail = list(takewhile(lambda row: len(row) > 1, waiting)) if piece.body else []
    yield _Piece(piece.head, piece.body + tail)
    yield _Piece(waiting[len(tail) :], [])


def _opened(above: list[Cells], first: Cells) -> _Piece:
    """Return a table up to its first row of figures. Rows that lack theirs are no headers, if headers stand above."""
    figures, start = _columns({cell.columns for cell in first if is_figure(cell.text)}), len(above)
    headed = next((at for at, row in enumerate(above) if len(row) > 1), start)
    while start > headed + 1 and _lacks_figures(above[start - 1], first, figures):
        start -= 1
    return _Piece(above[:start], above[start:])


def _lacks_figures(row: Cells, like: Cells, figures: list[Extent]) -> bool:
    """Return whether a row is a record like another: it marks its figures as missing, or has the same kind of keys."""
    values = [cell.text for cell in row if met_by(cell.columns, figures)]
    keys = {cell.columns: cell.text for cell in row if not met_by(cell.columns, figures)}
    if not keys or not values or any(map(is_spanning, values)):
        return False
    pairs = [(keys[cell.columns], cell.text) for cell in like if cell.columns in keys]
    is_alike = any(ours == theirs or (is_period(ours) and is_period(theirs)) for ours, theirs in pairs)
    return all(is_gap(text) or is_figure(text) for text in values) or (is_alike and bool(row[0].cell))


def _has_figures(row: Cells, edge: int, *, inside: bool, ragged: bool) -> bool:
    """Under headers, a labelled row of numbers that only look like years is a row of figures."""
    if inside and len(row) > 1 and row[-1].text[-1].isdecimal() and is_figure(row[-1].text):
        return True  # as nearly every row of a long table does
    first = row[0].text
    leads = row[0].columns[0] == edge and not (
        is_figure(first) and (ragged or len(row) > 1) and not _MARKER.fullmatch(first)
    )
    values = row[leads:]
    figures = [cell.text for cell in values if is_figure(cell.text)]
    if any(map(str.isdecimal, "".join(figures))) or (
        figures and len(figures) == len(values) and _is_name(first) and inside
    ):
        return inside or len(row) < 4 or [cell.text for cell in values] != [str(n + 1) for n in range(len(values))]
    if inside and leads and _is_years_row(row):
        return True
    if not inside or len(row) < 2 or is_value(first) or not leads or is_spanning(first):
        return False
    alike = len(values) > 1 and len({cell.text for cell in values}) == 1
    return all(is_amount(cell.text) for cell in values) and not counts_up(values) and not alike


def _is_years_row(row: Cells) -> bool:
    """A year and its amounts, which look like years but lie too far from it to head the columns beside it."""
    if len(row) < 2 or not all(cell.text.isdecimal() and is_period(cell.text) for cell in row):
        return False
    return all(abs(int(cell.text) - int(row[0].text)) > _NEAR_YEARS for cell in row[1:])


def _starts_table(between: list[Cells], following: Cells, widest: int) -> bool:
    """Whether there are new headers among the rows without figures, and not only headings and rows of words."""
    figures = _columns({cell.columns for cell in following if is_figure(cell.text)})
    after_blank = False
    for row in between:
        after_blank = after_blank or not row
        over_figures = [cell for cell in row if met_by(cell.columns, figures)]
        dated = sum(is_period(cell.text) for cell in row)
        if len(row) > 1 and (counts_up(row) or (dated > 1 and (dated == len(row) or is_spanning(row[0].text)))):
            return True
        heads_anew = over_figures and _spans_time(row[0].text) and not any(is_value(cell.text) for cell in row[1:])
        if (
            heads_anew and not row[0].cell and row[0].columns[0] > following[0].columns[0]
        ):  # "Six months ended June 30" over the second half of a table
            return True
        set_apart = after_blank or len(row) > widest
        if over_figures and len(row) > 1 and (set_apart or (row[0].columns[0] > following[0].columns[0])):
            return True
    return False


def _spans_time(text: str) -> bool:
    return len(text) < 80 and any(
        words.has_length and (words.year or words.day or "nded" in text) for words in period_words(text)
    )


def _blocks(head: list[Cells], body: list[Cells]) -> Iterator[Block]:
    if not body:
        yield from map(_passage, filter(None, head))
        return
    label = _label_column(body)
    edge = min(row[0].columns[0] for row in body)
    rows = [_labelled(row, label, edge) for row in body]
    extents = {cell.columns for _, cells in rows for cell in cells}
    ALL_CELLS.check(len(rows) * len(extents), "a table")  # its empty cells take room too
    columns = _columns(extents)
    figures = _columns({cell.columns for _, cells in rows[:_SAMPLE] for cell in cells if is_figure(cell.text)})
    top, first = _header_rows(head, figures or columns, edge)
    lead = [row for row in head[first:] if row]
    rows = [*(_labelled(row, label, edge) for row in lead), *rows]
    titles = [row for row in head[top:first] if row]
    headers, captions, stub = headers_of(titles, columns, label)
    yield from map(_passage, filter(None, head[:top]))
    yield from (Passage.of([Line((caption,))]) for caption in captions)
    starts = [start for start, _ in columns]
    lines = tuple(Line(tuple(row)) for row in (*titles, *lead, *body))
    yield Table(headers, tuple(_row(name, cells, starts) for name, cells in rows), lines, len(titles), stub)


def _passage(row: Cells) -> Passage:
    text = row[0].text
    title = len(row) == 1 and len(text) < _LONGEST_TITLE and text[0].isupper() and text[-1] not in ".,:"
    words = (word.strip("(),") for word in text.split()[2:])
    return Passage.of([Line(tuple(row))], heading=title and ":" not in text and not any(map(is_figure, words)))


def _label_column(body: list[Cells]) -> Extent | None:
    """The first column of words, if that is left of the last figures; or else the first one, if it holds periods."""
    full = [row for row in body[:_SAMPLE] if len(row) > 1] or body[:_SAMPLE]
    last = max(cell.columns[0] for row in full for cell in row)
    firsts = [next((cell for cell in row if _is_name(cell.text)), None) for row in full]
    names = [cell.columns for cell in firsts if cell and cell.columns[0] < last]
    figures = [cell.columns for row in full for cell in row if is_figure(cell.text)]
    last_figure = max((start for start, _ in figures), default=last)
    leading = [extent for extent in names if extent[0] < last_figure]
    if len(leading) * 2 < len(full):
        leading = [row[0].columns for row in full if len(row) > 1 and not is_figure(row[0].text)]
    if len(leading) * 2 < len(full) and not names:  # the figures come first
        return next((cell.columns for cell in firsts if cell), None)
    leading = leading or names
    start = Counter(start for start, _ in leading).most_common(1)[0][0]
    if inner := _inner_labels(full, start):
        return inner
    right = min((extent[0] for extent in figures if extent[0] > start), default=last)
    indented = [extent for extent in leading if extent[0] < right and extent[0] >= start]
    return start, min(right, max(end for _, end in indented)) if indented else start + 1


def _inner_labels(rows: list[Cells], start: int) -> Extent | None:
    """In a pivot table the first column names a group on its first row only, and the second names every row."""
    grouped = [row for row in rows if row[0].columns[0] == start and len(row) > 2 and _is_name(row[1].text)]
    continued = [row for row in rows if grouped and row[0].columns == grouped[0][1].columns]
    return continued[0][0].columns if continued else None


def _is_name(text: str) -> bool:
    return any(map(str.isalpha, text)) and not is_value(text) and not is_period(text)


def _labelled(row: Cells, label: Extent | None, edge: int) -> tuple[Text | None, Cells]:
    """Words alone on a row are a heading, whichever column they are in."""
    if len(row) == 1 and not is_figure(row[0].text) and (row[0].columns[0] == edge or not is_value(row[0].text)):
        return row[0], []
    if not label:
        return None, row
    for at, cell in enumerate(row):
        if label[0] <= cell.columns[0] < label[1]:
            return cell, row[:at] + row[at + 1 :]
    is_set_out = len(row) > 1 and row[0].columns[0] < label[0] and _is_name(row[0].text)  # as a total may be
    return (row[0], row[1:]) if is_set_out else (None, row)


def _columns(extents: set[Extent]) -> list[Extent]:
    """Cells that overlap are in one column. A cell that reaches over several belongs to the first."""
    columns: list[Extent] = []
    for extent in sorted(extents, key=lambda extent: (extent[1] - extent[0], extent)):
        met = met_by(extent, columns)
        if len(met) == 1:
            columns[met[0]] = min(extent[0], columns[met[0]][0]), max(extent[1], columns[met[0]][1])
        elif not met:
            columns.insert(met.start, extent)
    return columns


def _header_rows(head: list[Cells], figures: list[Extent], edge: int) -> tuple[int, int]:
    """Where the headers begin and end. Titles and notes of the form "key, value" stand above them."""

    def heads(row: Cells) -> bool:
        return bool(row and figures) and row[-1].columns[1] > figures[0][0] and row[-1].columns[0] > edge

    first = next((at + 1 for at in reversed(range(len(head))) if heads(head[at])), None)
    if first is None:
        headings = next((n for n, row in enumerate(reversed(head)) if len(row) != 1 or n == 1), len(head))
        return (len(head) - headings,) * 2 if len(head) > 1 and not head[-2] and any(head[:-2]) else (len(head),) * 2
    top = first - 1
    while top:
        reach = next((at for at in reversed(range(top)) if head[at]), top - 1)  # spacer rows part no headers
        above = head[reach]
        if not heads(above) or (reach < top - 1 and above[0].cell and not all(map(_is_caption, head[top:first]))):
            break
        is_note = len(above) == 2 and above[0].columns[0] <= edge
        if is_note and (above[0].text.endswith(":") or not (is_spanning(above[1].text) or is_spanning(above[0].text))):
            break
        if is_note and above[1].columns == (edge + 1, edge + 2) and not is_spanning(above[0].text) and _is_dated(above):
            break
        top = reach
    return top, first


def _is_caption(row: Cells) -> bool:
    return all(declares(cell.text) for cell in row)


def _is_dated(row: Cells) -> bool:
    """As "Last updated, 2025-04-15" is, where "Segment, Year ended June 30" heads columns."""
    return is_period(row[1].text) and not row[1].text.isdecimal()


def _row(label: Text | None, cells: Cells, starts: list[int]) -> Row:
    if cells and [cell.columns[0] for cell in cells] == starts:
        return Row(label, tuple(cells))
    placed: list[Text | None] = [None] * len(starts) if cells else []
    for cell in cells:
        at = max(0, bisect_right(starts, cell.columns[0]) - 1)
        if at + 1 < len(starts) and (placed[at] or starts[at] < cell.columns[0] < starts[at + 1] < cell.columns[1]):
            at += 1
        placed[at] = Text.joined([held, cell]) if (held := placed[at]) else cell
    return Row(label, tuple(placed), (label.text.isupper(), -label.columns[0]) if label and not cells else ())
