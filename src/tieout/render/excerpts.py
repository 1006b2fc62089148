"""Evidence that is on no page, shown in the table or paragraph that it stands in."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from tieout.core.evidence import Evidence
from tieout.read.document import Document, Table, Text

_AROUND = 12  # rows shown above and below a marked one

Stretch = tuple[str, tuple[int, ...]]  # some text, and the numbers of the marks on it
Cell = list[Stretch]


class Excerpt(NamedTuple):
    """A paragraph is one row of one cell, with no headers. An empty row stands for rows left out."""

    place: str
    headers: tuple[str, ...]
    rows: list[list[Cell]]
    marks: set[int]


class _Marks:
    """Numbered evidence, to look up by cell and by span."""

    def __init__(self, numbers: Mapping[Evidence, int]) -> None:
        self._by_cell: dict[str, list[tuple[str, int]]] = {}
        for piece, number in numbers.items():
            if piece.cell:
                self._by_cell.setdefault(piece.cell, []).append((piece.text, number))
        self._spans = sorted((*piece.span, number) for piece, number in numbers.items() if piece.span)

    def on(self, text: Text | None) -> Cell:
        if not text:
            return []
        found = list(self._found(text))
        cuts = sorted({0, len(text.text), *(edge for start, end, _ in found for edge in (start, end))})
        return [(text.text[a:b], tuple(n for start, end, n in found if start <= a < end)) for a, b in pairwise(cuts)]

    def _found(self, text: Text) -> Iterator[tuple[int, int, int]]:
        for printed, number in self._by_cell.get(text.cell or "", ()):
            if (start := text.text.find(printed)) >= 0:
                yield start, start + len(printed), number
        if span := text.span():
            for start, end, number in self._spans[
                bisect_left(self._spans, span[:1]) : bisect_left(self._spans, span[1:])
            ]:
                yield bisect_left(text.places, start), bisect_left(text.places, end), number


def excerpts(document: Document, numbers: Mapping[Evidence, int]) -> Iterator[Excerpt]:
    marks, places = _Marks(numbers), {number: piece.place for piece, number in numbers.items()}
    for block in (*document.blocks, *document.margins):
        if isinstance(block, Table):
            headers = (block.stub, *block.headers)
            rows = [[marks.on(cell) for cell in (row.label, *row.cells)] for row in block.rows]
        else:
            headers, rows = (), [[marks.on(block.content)]]
        on_row = [[number for cell in row for _, on in cell for number in on] for row in rows]
        if found := [number for on in on_row for number in on]:
            first, last = places[found[0]], places[found[-1]]
            yield Excerpt(first if first == last else f"{first} to {last}", headers, _near(rows, on_row), set(found))


def _near(rows: list[list[Cell]], on_row: Sequence[Sequence[int]]) -> list[list[Cell]]:
    shown = groupby(enumerate(rows), key=lambda item: any(on_row[max(0, item[0] - _AROUND) : item[0] + _AROUND + 1]))
    return [row for near, run in shown for row in ([row for _, row in run] if near else [[]])]
