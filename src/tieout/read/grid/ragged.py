"""Tables copied out of filings have lost their empty cells. Each cell gets its column back by counting."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from tieout.language.periods import parse_period
from tieout.read.document import Text
from tieout.read.grid.cells import Cells, is_figure, is_value
from tieout.read.grid.headers import declares, is_spanning


def aligned(head: list[Cells], body: list[Cells]) -> tuple[list[Cells], list[Cells]]:
    """A row whose figures cannot be told to their columns gets columns of its own, which have no headers."""
    split = [([], row) if is_figure(row[0].text) else (row[:1], row[1:]) for row in body]
    counts = Counter(len(values) for _, values in split if values)
    sizes = {len(row) - stub for row in head for stub in (0, 1)}
    usual = max(counts.values(), default=0)
    width = max((count for count in counts if count in sizes or 2 * counts[count] > usual), default=1)
    full = [values for _, values in split if len(values) == width]
    head = _headers([row for row in head if row], width)
    dated = [at for at in range(width) if any(_dates(cell, at) for row in head for cell in row)]
    return head, [
        [*_placed(label, [0]), *_placed(values, [at + 1 for at in _fitting(values, full, dated, width)])]
        for label, values in split
    ]


def _dates(cell: Text, at: int) -> bool:
    return cell.columns[0] <= at + 1 < cell.columns[1] and parse_period(cell.text) is not None


def _fitting(values: Cells, full: list[Cells], dated: list[int], width: int) -> Sequence[int]:
    """The columns of a row: all, or those of its kind, or those with a period, or those of a row laid out alike."""
    percent = [at for at in range(width) if 2 * sum("%" in row[at].text for row in full) > len(full)]
    others = [at for at in range(width) if at not in percent and any(is_value(row[at].text) for row in full)]
    choices = [range(width), dated, others]
    return next((columns for columns in choices if len(columns) == len(values)), range(width, width + len(values)))


def _placed(cells: Cells, columns: Sequence[int]) -> Cells:
    return [replace(cell, columns=(at, at + 1)) for cell, at in zip(cells, columns, strict=False)]


def _headers(head: list[Cells], width: int) -> list[Cells]:
    """From the bottom up, since a header's reach shows in the row below it."""
    placed: list[Cells] = []
    below: Cells = []
    for row in reversed(head):
        if len(row) == 1 and not _is_header(row[0].text, bool(below), width, len(head)):
            placed.append(_placed(row, [0]))
            continue
        stub = len(row) > width or (len(row) > 1 and _is_stub(row, width))
        cells = row[stub:]
        spread, start = [], 1
        for cell, size in zip(cells, _sizes(cells, below, width), strict=False):
            spread.append(replace(cell, columns=(start, start + size)))
            start += size
        placed.append([*_placed(row[:stub], [0]), *spread] if spread else _placed([Text.joined(row)], [0]))
        below = spread or below
    return placed[::-1]


def _is_header(text: str, above_headers: bool, width: int, rows: int) -> bool:
    """A lone text under the headers is a heading of rows."""
    return is_spanning(text) and not declares(text) and (above_headers or width == 1 or rows == 1)


def _is_stub(row: Cells, width: int) -> bool:
    first, second = row[0].text, row[1].text
    if declares(first) and not declares(second) and not parse_period(first):
        return True
    return bool(width % len(row)) and not width % (len(row) - 1) and is_spanning(second) and not is_spanning(first)


def _sizes(cells: Cells, below: Cells, width: int) -> list[int]:
    """How many columns each header stands over; none if that cannot be told."""
    if len(cells) == width:
        return [1] * width
    if len(cells) > width:
        return [1] * width if not below and all(parse_period(cell.text) for cell in cells[:width]) else []
    runs = [
        sum(cell.columns[1] - cell.columns[0] for cell in run)
        for _, run in groupby(below, key=lambda cell: bool(parse_period(cell.text)) and " vs" not in cell.text)
    ]
    if len(runs) == len(cells) > 1:
        return runs
    if width % len(cells):
        return [1] * len(cells) if not below and len(cells) + 1 == width and parse_period(cells[0].text) else []
    return [width // len(cells)] * len(cells)
