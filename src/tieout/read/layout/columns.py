"""The columns of an unruled table: where they are, what stands in them and what heads them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from tieout.core.numbers import MINUS
from tieout.core.units import is_amount
from tieout.read.document import HeaderPath, Text, Word
from tieout.read.layout.kinds import is_figure, is_period

NOTE_HEADER = re.compile(r"(?:not|noter|notes?|anhang)\b\.?(?: nr)?[ \d,]*", re.IGNORECASE)
_NOTE_REFERENCE = re.compile(r"((?:not|note) ?)?\d{1,2}[a-z]?(?: ?[,&-] ?(?:not )?\d{1,2})*,?", re.IGNORECASE)
_GROUPS = re.compile(r"\d{3}(?: \d{3})*")
_ALIGNED = 2.5  # points


@dataclass(eq=False)
class Column:
    left: float
    right: float
    cells: dict[int, Text] = field(default_factory=dict)  # by line
    titles: list[str] = field(default_factory=list)  # from the top down

    @property
    def header(self) -> str:
        return " ".join(self.titles)

    @property
    def path(self) -> HeaderPath:
        return tuple(self.titles)

    def aligns_with(self, other: "Column") -> bool:
        return abs(self.right - other.right) < 12 or abs(self.left + self.right - other.left - other.right) < 12

    def overlap(self, piece: Text | Word) -> float:
        """Negative for the distance between them."""
        return min(self.right, piece.right) - max(self.left, piece.left)


def columns_of(values: Sequence[Sequence[Text]], headers: Sequence[Sequence[Text]]) -> list[Column]:
    """Return the columns, still without titles. `values` has each body line's cells after its label."""
    edges = _right_edges(values, headers)
    return _cluster([[part for cell in cells for part in _cut(cell, edges)] for cells in values])


def tidied(columns: list[Column]) -> list[Column]:
    """Return titled columns without those that hold only signs, note references or another column's totals."""
    return _with_totals_in_line(_without_notes(_with_detached_signs(columns)))


def _right_edges(values: Sequence[Sequence[Text]], headers: Sequence[Sequence[Text]]) -> list[float]:
    """Where amounts end, and periods too unless amounts run on under the last: then headers are not set flush."""
    figures = [cell for cells in values for cell in cells if is_figure(cell)]
    ends = Counter(round(cell.right) for cell in figures)
    periods = [end for cells in headers for cell in cells if is_period(cell.text) for end in _period_ends(cell)]
    last = max(periods, default=0)
    flush = not any(cell.left < last < cell.right - _ALIGNED for cell in figures)
    return [float(edge) for edge, count in ends.items() if count > 1] + (periods if flush else [])


def _period_ends(header: Text) -> list[float]:
    """Return where each period of a header ends. "2024 2023" may head two columns, but "31 dec 2024" heads one."""
    dated = [word.right for word in header.words if sum(map(str.isdigit, word.text)) >= 4]
    return [*dated[:-1], header.right]


def _cut(cell: Text, edges: list[float]) -> list[Text]:
    """Part "119 159 120 597" where a column ends in the middle of it."""
    if len(cell.words) < 2 or not is_amount(cell.text):
        return [cell]
    for index, word in enumerate(cell.words[:-1], 1):
        ends_column = any(abs(word.right - edge) < _ALIGNED for edge in edges)
        if ends_column and word.text[-1].isdigit() and cell.words[index].text[0].isdigit():
            rest = Text.of(cell.words[index:], cell.page)
            if any(abs(rest.right - edge) < _ALIGNED for edge in edges):
                return [Text.of(cell.words[:index], cell.page), *_cut(rest, edges)]
    return [cell]


def _cluster(values: list[list[Text]]) -> list[Column]:
    """The fullest lines go first, so that one wide cell cannot join two columns."""
    columns: list[Column] = []
    for line in sorted(range(len(values)), key=lambda line: -len(values[line])):
        for cell in _made_whole(values[line], values):
            left, right = cell.left, cell.right
            free = [c for c in columns if c.left < right and left < c.right and line not in c.cells]
            if not free:
                columns.append(Column(left, right, {line: cell}))
                continue
            column = min(free, key=lambda column: abs(column.right - right)) if len(free) > 1 else free[0]
            column.cells[line] = cell
            if len(free) == 1:
                column.left, column.right = min(column.left, left), max(column.right, right)
    return sorted(columns, key=lambda column: column.right)


def _made_whole(cells: list[Text], values: list[list[Text]]) -> list[Text]:
    """Join pieces a space apart where the other lines have one amount: a slip must not split a whole column."""
    whole = cells[:1]
    for cell in cells[1:]:
        before = whole[-1]
        if cell.left - before.right < 0.7 * cell.height and _GROUPS.fullmatch(cell.text) and before.text[-1].isdigit():
            others = [other for line in values if line is not cells for other in line]
            flush = [other for other in others if abs(other.right - cell.right) < _ALIGNED and is_figure(other)]
            ends_column = any(abs(other.right - before.right) < _ALIGNED for other in others)
            spanning = sum(other.left < before.right for other in flush)
            if spanning > (2 if ends_column else 0):
                whole[-1] = Text.joined([before, cell])
                continue
        whole.append(cell)
    return whole


def _with_detached_signs(columns: list[Column]) -> list[Column]:
    """Dashes in a column of their own, each before an amount, are those amounts' minus signs."""
    kept: list[Column] = []
    for column in reversed(columns):
        dashes = all(cell.text in MINUS for cell in column.cells.values())
        if kept and dashes and column.cells.keys() <= kept[0].cells.keys() and not (column.titles and kept[0].titles):
            kept[0].titles = kept[0].titles or column.titles
            for line, dash in column.cells.items():
                kept[0].cells[line] = Text.joined([dash, kept[0].cells[line]])
        else:
            kept.insert(0, column)
    return kept


def _with_totals_in_line(columns: list[Column]) -> list[Column]:
    """Older accounts give each period two columns, one for the rows and one for their totals."""
    pairs = list(zip(columns[::2], columns[1::2], strict=False))
    headers = [{column.header for column in pair} - {""} for pair in pairs]
    if len(columns) != 4 or not all(len(header) == 1 and is_period(min(header)) for header in headers):
        return columns
    if any(inner.cells.keys() & outer.cells.keys() for inner, outer in pairs):
        return columns
    return [Column(a.left, b.right, a.cells | b.cells, a.titles or b.titles) for a, b in pairs]


def _without_notes(columns: list[Column]) -> list[Column]:
    def holds_references(column: Column) -> bool:
        references = [_NOTE_REFERENCE.fullmatch(cell.text) for cell in column.cells.values()]
        if not all(references):
            amounts = any(re.search(r"\d[ .,]?\d{3}", cell.text) and is_figure(cell) for cell in column.cells.values())
            return bool(NOTE_HEADER.fullmatch(column.header)) and column is columns[0] and not amounts
        if NOTE_HEADER.fullmatch(column.header) or any(reference and reference[1] for reference in references):
            return True
        sparse = len(column.cells) < len(columns[-1].cells) or bool(columns[-1].titles)
        return column is columns[0] and not column.titles and len(columns) > 1 and sparse

    return [column for column in columns if not holds_references(column)]
