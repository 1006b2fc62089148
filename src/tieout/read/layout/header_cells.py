"""A table's header lines into headers: crowded cells are parted, and wrapped ones made whole."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import median_low

from tieout.read.document import Line, Text, Word
from tieout.read.layout.columns import Column
from tieout.read.layout.kinds import is_period, names_time
from tieout.read.layout.spacing import Spacing

_ALIGNED = 3  # points by which the lines of one header may be out of line
_EXACT = 0.75  # points by which a program misses the place that it aims at
HANGING = 6  # points that a cell may reach beyond its figures, to leave room for ")" or "%"
_SPACE = 0.33  # of a line's height: the widest that one space is
_WIDE_SPACE = 1.25  # times the usual space of a cell: what may part two headers
_MARK = 0.7  # of the headers' height: a lower number is a footnote mark
_BESIDE = 0.35  # of a line's height that two headers share if neither is above the other


@dataclass(eq=False)
class Header:
    pieces: list[Text]  # one for each of its lines, from the top down
    top: float
    bottom: float
    left: float
    right: float
    span: range = range(0)  # its columns

    @cached_property  # asked for only once all its lines are known
    def text(self) -> str:
        return Text.joined(self.pieces).text

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    def overlap(self, other: "Header | Column") -> float:
        return min(self.right, other.right) - max(self.left, other.left)

    def is_beside(self, other: "Header") -> bool:
        shared = min(self.bottom, other.bottom) - max(self.top, other.top)
        return other is not self and shared > _BESIDE * self.pieces[-1].height


def stacked_headers(lines: Sequence[Line], columns: list[Column], spacing: Spacing) -> list[Header]:
    """Return the headers, each with all the lines that its spacing shows it to wrap over."""
    headers: list[Header] = []
    small = _MARK * max(line.height for line in lines)
    for line in reversed(lines):
        cells = [
            cell
            for cell in line.cells
            if cell.height > small or not cell.text.strip("()").isdigit() or len(cell.text) > 3
        ]
        below = [header for header in headers if header.top - line.bottom < line.height]
        for cell in [part for whole in cells for part in _parted(whole, columns, headers, below)]:
            new = Header([cell], line.top, line.bottom, cell.left, cell.right)
            under = [header for header in below if header.overlap(new) > 0 and header.top > line.top]
            under = [header for header in under if spacing.is_tight(header.top - line.bottom, line.height)]
            if (
                len(under) == 1
                and in_line(cell, under[0].pieces[0])
                and not is_period(Text.joined(under[0].pieces).text)
            ):
                old = under[0]
                old.pieces.insert(0, cell)
                old.top, old.left, old.right = line.top, min(old.left, cell.left), max(old.right, cell.right)
            else:
                headers.append(new)
    return headers


def in_line(one: Text, other: Text) -> bool:
    left, right = one.left - other.left, one.right - other.right
    return min(abs(left), abs(right), abs(left + right) / 4) < _ALIGNED  # a dropped footnote mark shifts the middle


def _parted(cell: Text, columns: list[Column], headers: list[Header], below: list[Header]) -> list[Text]:
    """Part a cell that is the headers of several columns, set close together. `below` are those on the next line."""
    left, right = cell.left, cell.right
    under = [column for column in columns if column.left < right and left < column.right]
    if len(under) < 2 or len(cell.words) < 2:
        return [cell]
    untitled = sum(all(header.overlap(column) <= -HANGING for header in headers) for column in under)
    homes = [max(under, key=lambda column: column.overlap(word)) for word in cell.words]
    cuts = [at for at in range(1, len(homes)) if homes[at] is not homes[at - 1]]
    are_names = untitled > 1 and not names_time(cell.text) and _ends_with_column(cell.words[-1], homes[-1])
    if not are_names and not all(is_period(word.text) for word in cell.words):
        cuts = _cuts_in_line(cell, below) or [at for at in _wide_spaces(cell) if at in cuts]
    parts = [Text.of(cell.words[start:end], cell.page) for start, end in pairwise([0, *cuts, len(homes)])]
    breaks_period = len(parts) == 2 and names_time(parts[0].text) != names_time(parts[1].text)
    return [cell] if breaks_period and parts[1].left - parts[0].right < _SPACE * cell.height else parts


def _ends_with_column(word: Word, column: Column) -> bool:
    """Whether a header's last word reaches its column's middle, as it does not where the header spans two."""
    return word.right > (column.left + column.right) / 2


def _cuts_in_line(cell: Text, below: list[Header]) -> list[int]:
    """Return where to cut a cell so that every part is centred over, or flush with, a header below, if it can be."""
    ends, start = [], 0
    for end, word in enumerate(cell.words, 1):
        middle = (cell.words[start].left + word.right) / 2
        tops = (header.pieces[0] for header in below)
        if any(min(abs((top.left + top.right) / 2 - middle), abs(top.right - word.right)) < _EXACT for top in tops):
            ends.append(start := end)
    return ends[:-1] if start == len(cell.words) else []


def _wide_spaces(cell: Text) -> list[int]:
    """Return the positions of the capitalised words that follow a wider space than the cell's others."""
    spaces = [after.left - before.right for before, after in pairwise(cell.words)]
    wide = _WIDE_SPACE * median_low(spaces)
    return [at for at, space in enumerate(spaces, 1) if space > wide and cell.words[at].text[0].isupper()]
