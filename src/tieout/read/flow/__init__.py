"""Documents whose text flows: Word and HTML. Their paragraphs and tables are written out as one text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, compress, groupby
from operator import attrgetter, not_
from typing import NamedTuple

from tieout.read.document import Block, Line, Passage, Text
from tieout.read.grid import blocks_of_grid
from tieout.read.grid.cells import is_figure, tidy
from tieout.read.limits import CHARACTERS, LINES, TEXT_CELLS
from tieout.read.text import blocks_of_lines
from tieout.read.text.paragraphs import could_head, runs_on

_CELL = re.compile(r"[^\t]+")
_LONGEST_CELL, _MOST_PARAGRAPHS = 400, 4
_WIDEST_SPAN = 200
_MARKS = attrgetter("marks")


class Mark(NamedTuple):
    """A stretch of a paragraph that stands for something. Spaces are not counted, since they are tidied away."""

    start: int
    end: int
    meaning: object


class Paragraph(NamedTuple):
    text: str  # with line breaks and tabs
    heading: bool = False
    bold: bool = False
    quoted: bool = False
    preformatted: bool = False
    marks: tuple[Mark, ...] = ()
    size: float = 0  # of its type in points, or for a heading of a stated level more than any type's
    italic: bool = False


@dataclass(slots=True)
class Cell:
    items: list["Item"] = field(default_factory=list)
    across: int = 1
    down: int = 1


Grid = list[list[Cell]]
Item = Paragraph | Grid


def check_size(items: Sequence[Item], source: str) -> None:
    """Refuse a text that is over a limit, before it is laid out."""
    waiting, characters, lines, cells = [*items], 0, 0, 0
    while waiting:
        if isinstance(item := waiting.pop(), Paragraph):
            characters, lines = characters + len(item.text), lines + 1 + item.text.count("\n")
        else:
            filled = [cell.items for row in item for cell in row if cell.items]
            cells += len(filled)
            waiting += chain.from_iterable(filled)
    for limit, count in ((CHARACTERS, characters), (TEXT_CELLS, cells), (LINES, lines)):
        limit.check(count, source)


class Flow:
    """Writes the text that spans point into, and reads its blocks as it goes."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._length = 0
        self.marked: dict[tuple[int, int], object] = {}  # what each span of the text stands for

    @property
    def text(self) -> str:
        return "".join(self._parts)

    def blocks(self, items: Sequence[Item]) -> Iterator[Block]:
        for tabbed, run in groupby(items, key=_is_tabbed):
            if tabbed:
                lines = [line for item in run if isinstance(item, Paragraph) for line in self._lines(item)]
                yield from blocks_of_grid(map(_tabbed, lines), ragged=True)
                continue
            for item in run:
                yield from self._paragraph(item) if isinstance(item, Paragraph) else self._table(item)

    def _write(self, text: str, end: str, start: str = "", columns: tuple[int, int] = (0, 1)) -> Text:
        at = self._length + len(start)
        self._parts.append(start + text + end)
        self._length = at + len(text) + len(end)
        return Text(text, None, (), range(at, at + len(text)), None, columns)

    def _lines(self, paragraph: Paragraph) -> list[Text]:
        lines = [self._write(line, "\n", "> " * paragraph.quoted) for line in paragraph.text.split("\n")]
        self._place_marks([paragraph], lines)
        return lines

    def _place_marks(self, paragraphs: Sequence[Paragraph], written: Sequence[Text]) -> None:
        if not any(map(_MARKS, paragraphs)):
            return
        places, before = list[int](), 0
        for text in written:
            places += compress(text.places, map(not_, map(str.isspace, text.text)))
        for paragraph in paragraphs:
            for start, end, meaning in paragraph.marks:
                self.marked[places[before + start], places[before + end - 1] + 1] = meaning
            before += len("".join(paragraph.text.split()))

    def _paragraph(self, paragraph: Paragraph) -> Iterator[Block]:
        lines = self._lines(paragraph)
        if paragraph.preformatted:
            yield from blocks_of_lines(lines)
            return
        runs: list[list[Text]] = [[]]
        for line in map(tidy, lines):
            if runs[-1] and not (line.text and runs_on(runs[-1][-1].text, line.text)):
                runs.append([])
            runs[-1] += [line] if line.text else []
        for run in filter(None, runs):
            passage = Passage.of([Line((line,), bold=paragraph.bold) for line in run])
            prominence = paragraph.size, passage.text.isupper(), paragraph.bold, not paragraph.italic
            heading = paragraph.heading or could_head(passage, paragraph.bold or paragraph.italic)
            yield Passage(passage.content, passage.lines, heading, prominence)

    def _table(self, grid: Grid) -> Iterator[Block]:
        if _is_layout(grid):
            for row in grid:
                if len(row) > 1 and not _is_layout([row]):
                    yield from self._table([row])
                else:
                    yield from self.blocks([item for cell in row for item in cell.items])
            return
        rows: list[list[Text]] = []
        hanging: dict[int, tuple[int, Text]] = {}  # by column: cells from above, with the row after their last
        for at, row in enumerate(grid):
            hanging = {column: held for column, held in hanging.items() if held[0] > at}
            cells, column = [text for _, text in hanging.values() if not is_figure(text.text)], 0
            self._write("", "> " * any(item.quoted for cell in row if cell.items for item in _paragraphs(cell)))
            for cell in row:
                while column in hanging:
                    column = hanging[column][1].columns[1]
                start, column = column, column + min(max(cell.across, 1), _WIDEST_SPAN)
                if cell.items or cell.down > 1:
                    cells.append(self._cell(_paragraphs(cell), (start, column)))
                    hanging[start] = at + cell.down, cells[-1]
                else:  # as most of a filing's cells are
                    self._parts.append("\t")
                    self._length += 1
            self._write("", "\n")
            rows.append(sorted(cells, key=attrgetter("columns")))
        yield from blocks_of_grid(rows)

    def _cell(self, paragraphs: list[Paragraph], columns: tuple[int, int]) -> Text:
        words = " ".join([paragraph.text for paragraph in paragraphs]).replace("\n", " ").replace("\t", " ")
        written = self._write(words.strip(), "\t", columns=columns)
        self._place_marks(paragraphs, [written])
        return written


def _paragraphs(cell: Cell) -> list[Paragraph]:
    return [item for item in cell.items if isinstance(item, Paragraph)]


def _is_layout(grid: Grid) -> bool:
    """A table that only places things on the page: it holds tables or long texts, or has a single column."""
    cells = [cell for row in grid for cell in row if cell.items]
    held = list(map(_paragraphs, cells))
    if sum(map(len, held)) < sum(len(cell.items) for cell in cells) or all(len(row) < 2 for row in grid):
        return True
    texts = ["\n".join([item.text for item in paragraphs]) for paragraphs in held]
    long = sum(len(text) > _LONGEST_CELL or text.count("\n") >= _MOST_PARAGRAPHS for text in texts)
    return long > 0 and long > sum(is_figure(text.strip()) for text in texts) / 2


def _is_tabbed(item: Item) -> bool:
    """Columns set with tabs. A tab after a bullet or a number only indents."""
    if not isinstance(item, Paragraph) or "\t" not in item.text or item.preformatted or item.heading:
        return False
    cells = [cell.strip() for cell in re.split(r"[\t\n]", item.text) if cell.strip()]
    return len(cells) > 1 and all(len(cell) < 80 for cell in cells)


def _tabbed(line: Text) -> list[Text]:
    return [
        replace(line.part(*cell.span()), columns=(at, at + 1))
        for at, cell in enumerate(_CELL.finditer(line.text), line.text[:1] == "\t")
    ]
