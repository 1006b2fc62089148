"""Documents whose text flows: Word and HTML. Their paragraphs and tables are written out as one text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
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


@dataclass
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
            cells += sum(bool(cell.items) for row in item for cell in row)
            waiting += (inner for row in item for cell in row for inner in cell.items)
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

    def _write(self, text: str, end: str, start: str = "") -> Text:
        at = self._length + len(start)
        self._parts.append(start + text + end)
        self._length = at + len(text) + len(end)
        return Text(text, places=range(at, at + len(text)))

    def _lines(self, paragraph: Paragraph) -> list[Text]:
        lines = [self._write(line, "\n", "> " * paragraph.quoted) for line in paragraph.text.split("\n")]
        self._place_marks([paragraph], lines)
        return lines

    def _place_marks(self, paragraphs: Sequence[Paragraph], written: Sequence[Text]) -> None:
        if not any(paragraph.marks for paragraph in paragraphs):
            return
        letters = (pair for text in written for pair in zip(text.text, text.places, strict=True))
        places, before = [place for letter, place in letters if not letter.isspace()], 0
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
        for passage in (Passage.of([Line((line,), bold=paragraph.bold) for line in run]) for run in runs if run):
            prominence = paragraph.size, passage.text.isupper(), paragraph.bold, not paragraph.italic
            stands_out = paragraph.bold or paragraph.italic
            yield replace(passage, heading=paragraph.heading or could_head(passage, stands_out), prominence=prominence)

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
            self._write("", "> " * any(item.quoted for cell in row for item in _paragraphs(cell)))
            for cell in row:
                while column in hanging:
                    column = hanging[column][1].columns[1]
                words = " ".join(word for item in _paragraphs(cell) for word in re.split(r"[\n\t]", item.text))
                extent = column, column + min(max(cell.across, 1), _WIDEST_SPAN)
                cells.append(replace(self._write(words.strip(), "\t"), columns=extent))
                self._place_marks(_paragraphs(cell), cells[-1:])
                hanging[column], column = (at + cell.down, cells[-1]), extent[1]
            self._write("", "\n")
            rows.append(sorted(cells, key=lambda text: text.columns))
        yield from blocks_of_grid(rows)


def _paragraphs(cell: Cell) -> list[Paragraph]:
    return [item for item in cell.items if isinstance(item, Paragraph)]


def _is_layout(grid: Grid) -> bool:
    """A table that only places things on the page: it holds tables or long texts, or has a single column."""
    cells = [cell for row in grid for cell in row]
    if any(len(_paragraphs(cell)) < len(cell.items) for cell in cells) or all(len(row) < 2 for row in grid):
        return True
    texts = ["\n".join(item.text for item in _paragraphs(cell)) for cell in cells]
    long = sum(len(text) > _LONGEST_CELL or text.count("\n") >= _MOST_PARAGRAPHS for text in texts)
    return long > sum(is_figure(text.strip()) for text in texts) / 2


def _is_tabbed(item: Item) -> bool:
    """Columns set with tabs. A tab after a bullet or a number only indents."""
    if not isinstance(item, Paragraph) or item.preformatted or item.heading:
        return False
    cells = [cell.strip() for cell in re.split(r"[\t\n]", item.text) if cell.strip()]
    return "\t" in item.text and len(cells) > 1 and all(len(cell) < 80 for cell in cells)


def _tabbed(line: Text) -> list[Text]:
    return [
        replace(line.part(*cell.span()), columns=(at, at + 1))
        for at, cell in enumerate(_CELL.finditer(line.text), line.text[:1] == "\t")
    ]
