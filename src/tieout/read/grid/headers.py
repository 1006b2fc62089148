"""One header for each column, from rows of headers that may span several."""

import re
from collections.abc import Sequence

from tieout.core.dates import find_years
from tieout.core.units import Measure, is_unit, measure_declared
from tieout.read.document import HeaderPath, Text
from tieout.read.grid.cells import Cells
from tieout.read.layout.kinds import is_period, names_day

Extent = tuple[int, int]

_ABOUT_TIME = re.compile(r"\b(?:ended|ending|as (?:of|at)|fiscal|years?|months|quarters?)\b", re.IGNORECASE)


def overlaps(one: Extent, other: Extent) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def is_spanning(text: str) -> bool:
    """Whether words speak of time or of scale, as those do that stand over several columns."""
    return bool(_ABOUT_TIME.search(text)) or names_day(text) or is_period(text) or declares(text)


def declares(text: str) -> bool:
    return measure_declared(text) != Measure()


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
        cells = [cell for cell in worded if cell not in stubs]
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
    if label and label[0] <= cell.columns[0] < label[1] and not any(overlaps(cell.columns, c) for c in columns):
        return True
    return bool(columns) and cell.columns[0] < columns[0][0] and bool(label and cell.columns[0] <= label[0])


def _speaks_for_all(cell: Text, is_only_header: bool) -> bool:
    return declares(cell.text) and not any(find_years(cell.text)) and (cell.text[0] == "(" or not is_only_header)


def _spread(cells: Cells, columns: list[Extent], below: list[str]) -> Sequence[Text | None]:
    """Where cells were never merged, a header stands over only one of the columns that it speaks for."""
    over = [next((cell for cell in cells if overlaps(cell.columns, column)), None) for column in columns]
    for cell in (cell for cell in cells if cell not in over and columns):  # in a gap, beside its figures
        at = min(range(len(columns)), key=lambda at: abs(sum(columns[at]) - sum(cell.columns)))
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
        over[max((a for a in anchors if a <= at), default=anchors[0])]
        if at >= anchors[0] or is_period(below[at])
        else None
        for at in range(len(columns))
    ]
