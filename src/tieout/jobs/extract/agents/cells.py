"""A document as loose cells with neighbours, for letters and forms, whose layout is no table."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Any

from tieout.core.currencies import currencies_in
from tieout.core.dates import DATE, find_dates
from tieout.core.numbers import Convention
from tieout.core.units import Measure
from tieout.facts.source import Source
from tieout.jobs.extract.agents.wrapping import unwrapped
from tieout.read.document import Block, Line, Passage, Table, Text

CENTS = re.compile(r"\d[.,]\d\d(?! ?%|[.,/]?\d)")
_RULE = re.compile(r"[-=_*~. ]{4,}")
_REACH_DOWN = 2.2  # line heights from a label to a value under it
_NEAR = 4  # rows; columns side by side interleave their lines, so a neighbour need not be in the next


@dataclass(frozen=True, slots=True, eq=False)
class Cell:
    content: Text
    line: Line
    row: int
    index: int  # in its row
    block: Block
    measure: Measure  # what its table's caption declares

    @property
    def text(self) -> str:
        return self.content.text

    def overlap(self, other: "Cell") -> float:
        """How much of their width two cells share. Less than nothing is the gap between them."""
        return min(self.content.right, other.content.right) - max(self.content.left, other.content.left)


@dataclass(frozen=True)
class Sheet:
    """`rows` has the cells of each line, from the top of each page down, running headers and footers included."""

    rows: tuple[tuple[Cell, ...], ...]
    convention: Convention
    found: dict[Any, list[Any]] = field(default_factory=dict)  # each cell's values of each type, for the next look

    @property
    def cells(self) -> Iterator[Cell]:
        return (cell for row in self.rows for cell in row)

    @cached_property
    def text(self) -> str:
        return "\n".join("\t".join(cell.text for cell in row) for row in self.rows)

    @cached_property
    def prints_cents(self) -> bool:
        return bool(CENTS.search(re.sub(DATE, " ", self.text)))

    @cached_property
    def currency(self) -> str | None:
        """The currency of unmarked amounts, if the document names only one."""
        named = {mention.code for cell in self.cells for mention in currencies_in(cell.text, self.text)}
        return named.pop() if len(named) == 1 else None

    @cached_property
    def days(self) -> list[date]:
        """Those that are printed with their year in full."""
        spans = find_dates(self.text, self.convention)
        return [day for day, start, end in spans if day and str(day.year) in self.text[start:end]]

    def before(self, cell: Cell) -> tuple[Cell, ...]:
        """The cells to the left, the nearest first."""
        return self.rows[cell.row][: cell.index][::-1]

    def after(self, cell: Cell) -> list[Cell]:
        """The cells to the right. A value in larger type, or on a bent receipt, stands a little above or below."""
        beside = list(self.rows[cell.row][cell.index + 1 :])
        near = (self.rows[row] for step in range(1, _NEAR) for row in self._rows_at(cell, step, -step))
        for row in (row for row in near if _shared_height(row[0].line, cell.line) > 0.3):
            if all(rival.overlap(cell) <= 0 for rival in row):
                right = [other for other in row if other.content.left >= cell.content.right]
                beside += [other for other in right if all(other.overlap(taken) <= 0 for taken in beside)]
        return sorted(beside, key=lambda other: other.content.left)

    def below(self, cell: Cell) -> Cell | None:
        under = self._in_same_box(cell) or next(
            self.column(cell, *range(1, _NEAR + 1 if cell.line.height else 2)), None
        )
        return under if under and under.line.top - cell.line.bottom <= _REACH_DOWN * cell.line.height else None

    def _in_same_box(self, cell: Cell) -> Cell | None:
        """In a row of boxes, a header may keep left and its value right, so that the two share no width."""
        own, under = self.rows[cell.row], [other for row in self._rows_at(cell, 1) for other in self.rows[row]]
        if len(own) < 3 or any(other.overlap(cell) > 0 for other in under):
            return None
        end = own[cell.index + 1].content.left if cell is not own[-1] else cell.content.right + 4 * cell.line.height
        return next((other for other in under if cell.content.right <= other.content.left < end), None)

    def above(self, cell: Cell) -> Iterator[Cell]:
        """The few cells over this one, the nearest first."""
        return self.column(cell, *range(-1, -_NEAR, -1))

    def column(self, cell: Cell, *steps: int) -> Iterator[Cell]:
        """In each of the rows so many steps down, the cell that is most in line with this one, if any is."""
        nearest = (max(self.rows[row], key=cell.overlap) for row in self._rows_at(cell, *steps))
        return (other for other in nearest if other.overlap(cell) > 0)

    def _rows_at(self, cell: Cell, *steps: int) -> Iterator[int]:
        rows = (cell.row + step for step in steps if 0 <= cell.row + step < len(self.rows))
        return (row for row in rows if self.rows[row][0].line.page == cell.line.page)


def _shared_height(a: Line, b: Line) -> float:
    return (min(a.bottom, b.bottom) - max(a.top, b.top)) / min(a.height, b.height) if a.height and b.height else 0


def sheet_of(source: Source) -> Sheet:
    return source.once(_sheet)


def _sheet(source: Source) -> Sheet:
    rows = (
        tuple(Cell(cell, line, row, index, block, measure) for index, cell in enumerate(cells))
        for row, (cells, line, block, measure) in enumerate(_lines(source))
    )
    return Sheet(tuple(rows), source.document.convention)


def _lines(source: Source) -> list[tuple[list[Text], Line, Block, Measure]]:
    blocks = [(block, setting.measure) for section in source.sections for block, setting in section.blocks]
    blocks += [(margin, Measure()) for margin in source.document.margins]
    # A table's caption is cut from its header lines, and only the table has those whole.
    heads = (line for block, _ in blocks if isinstance(block, Table) for line in block.lines[: block.header_lines])
    in_heads = {id(piece) for line in heads for piece in line.words or line.cells}
    lines = [
        (cells, line, block, measure if isinstance(block, Table) else Measure(measure.unit))
        for block, measure in blocks
        for line in block.lines
        if (cells := _phrases(line))
        and not (isinstance(block, Passage) and any(id(piece) in in_heads for piece in line.words or line.cells))
    ]
    if not all(line.height for _, line, _, _ in lines):
        return lines
    lines.sort(key=lambda one: (one[1].page or 0, one[1].top + one[1].bottom))
    rows = zip(unwrapped([cells for cells, _, _, _ in lines]), lines, strict=True)
    return [(cells, line, block, measure) for cells, (_, line, block, measure) in rows if cells]


def _phrases(line: Line) -> list[Text]:
    """A line's cells, less ruled lines, and with what was cut too finely joined again."""
    cells: list[Text] = []
    for cell in (cell for cell in line.cells if cell.text and not _RULE.fullmatch(cell.text)):
        if cells and cell.words and _goes_on(cells[-1], cell):
            cells[-1] = Text.joined([cells[-1], cell])
        else:
            cells.append(cell)
    return cells


def _goes_on(cell: Text, following: Text) -> bool:
    """A reference's groups of digits are taken for columns, and on a till roll OCR makes a cell of each word."""
    last, first, gap = cell.words[-1], following.words[0], following.left - cell.right
    if last.text.isdigit() and first.text.isdigit():
        return gap < 0.4 * first.height
    wordy = all(re.search(r"[^\W\d]", word.text) for word in (last, first))
    return wordy and first.certainty is not None and gap < 2.2 * (first.right - first.left) / len(first.text)
