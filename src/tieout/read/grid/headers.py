"""One header for each column, from rows of headers that may span several."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from operator import itemgetter

from tieout.core.dates import find_years
from tieout.core.units import Measure, is_unit, measure_declared
from tieout.read.document import HeaderPath, Text
from tieout.read.grid.cells import Cells
from tieout.read.layout.kinds import is_period, names_day

Extent = tuple[int, int]

_ABOUT_TIME = re.compile(r"\b(?:ended|ending|as (?:of|at)|fiscal|years?|months|quarters?)\b", re.IGNORECASE)


def overlaps(one: Extent, other: Extent) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def met_by(extent: Extent, columns: list[Extent]) -> range:
    """Return the places of the columns that an extent overlaps. The columns are in order, and apart."""
    first = bisect_right(columns, extent[0], key=itemgetter(1))
    return range(first, max(first, bisect_left(columns, extent[1], key=itemgetter(0))))


def is_spanning(text: str) -> bool:
    """Whether words speak of time or of scale, as those do that stand over several columns."""
    return bool(_ABOUT_TIME.search(text)) or names_day(text) or is_period(text) or declares(text)


def declares(text: str) -> bool:
    return measure_declared(text) != Measure()


def repeats_periods(row: Cells, cut: int) -> bool:
    """Return whether a row heads two tables: periods before a column and again after it, but none over it."""
    at = bisect_left(row, cut, key=lambda cell: cell.columns[0])
    before, after = row[max(0, at - 1) : at], row[at : at + 2]
    is_stub = bool(after) and after[0].columns[0] == cut
    if not before or before[0].columns[1] > cut or len(after) <= is_stub or (is_stub and is_period(after[0].text)):
        return False
    return is_period(before[0].text) and is_period(after[is_stub].text)


def headers_of(
    rows: list[Cells], columns: list[Extent], label: Extent | None
) -> tuple[tuple[HeaderPath, ...], Cells, str]:
    """The headers, the texts that speak for the whole table, and the header of the labels."""
    parts: list[list[str]] = [[] for _ in columns]
    captions: Cells = []
    stub = ""
    for row in reversed(rows):
        worded = [cell for cell in row if cell.text.strip("-–— ")]
        stubs = [cell for cell in worded if _is_stub(cell, columns, label)]
        cells = [cell for cell in worded if not _is_stub(cell, columns, label)]
        stub = stub or " ".join(cell.text for cell in stubs)
        if len(cells) == 1 and len(columns) > 1 and _speaks_for_all(cells[0], row is rows[-1] and len(rows) == 1):
            stubs, cells = worded, []
        captions[:0] = [cell for cell in stubs if cell not in captions]
        for texts, cell in zip(parts, _spread(cells, columns, [" ".join(texts) for texts in parts]), strict=True):
            if cell and cell.text not in texts[:1]:
                unit = cell.text.strip("[]")
                texts.insert(0, f"({unit})" if len(rows) > 1 and is_unit(unit) else cell.text)
    return tuple(map(tuple, parts)), captions, stub


def _is_stub(cell: Text, columns: list[Extent], label: Extent | None) -> bool:
    if label and label[0] <= cell.columns[0] < label[1] and not met_by(cell.columns, columns):
        return True
    return bool(columns) and cell.columns[0] < columns[0][0] and bool(label and cell.columns[0] <= label[0])


def _speaks_for_all(cell: Text, is_only_header: bool) -> bool:
    return declares(cell.text) and not any(find_years(cell.text)) and (cell.text[0] == "(" or not is_only_header)


def _standing_over(cells: Cells, columns: list[Extent]) -> list[Text | None]:
    """Return the first cell that overlaps each column."""
    over: list[Text | None] = [None] * len(columns)
    for cell in reversed(cells):
        for at in met_by(cell.columns, columns):
            over[at] = cell
    return over


def _spread(cells: Cells, columns: list[Extent], below: list[str]) -> Sequence[Text | None]:
    """Where cells were never merged, a header stands over only one of the columns that it speaks for."""
    over = _standing_over(cells, columns)
    placed = set(map(id, over))
    for cell in (cell for cell in cells if id(cell) not in placed and columns):  # in a gap, beside its figures
        near = bisect_left(columns, cell.columns)
        at = min(
            range(max(0, near - 1), min(near + 1, len(columns))),
            key=lambda at: abs(sum(columns[at]) - sum(cell.columns)),
        )
        if not over[at] and min(abs(columns[at][0] - cell.columns[1]), abs(columns[at][1] - cell.columns[0])) < 9:
            over[at] = cell if cell.columns[1] - cell.columns[0] > 1 else None
    anchors = [at for at, cell in enumerate(over) if cell]
    named = [text for text in below if text]
    repeats = len(set(named)) < len(named)
    merged = len(set(over) - {None}) < len(anchors)
    if merged or not anchors or not (repeats or any(is_spanning(cell.text) for cell in cells)):
        return over
    if not named:  # "2024, , 2023, " over amounts and their shares
        return (
            [over[at - at % 2] for at in range(len(columns))]
            if anchors == [*range(0, len(columns), 2)] and len(anchors) > 1
            else over
        )
    first = next((at for at, text in enumerate(below) if is_period(text)), 0) if len(anchors) > 1 else 0
    first = min(first, anchors[0])
    for start in (first, anchors[0]):
        size, rest = divmod(len(columns) - start, len(anchors))
        if not rest and all((at - start) // size == n for n, at in enumerate(anchors)):
            if len(anchors) == 1 and is_period(cells[0].text):
                return [None] * anchors[0] + [over[anchors[0]]] * (len(columns) - anchors[0])
            return [None] * start + [over[at] for at in anchors for _ in range(size)]
    return [
        over[anchors[max(0, bisect_right(anchors, at) - 1)]] if at >= anchors[0] or is_period(below[at]) else None
        for at in range(len(columns))
    ]
