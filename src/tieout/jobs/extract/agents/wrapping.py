"""Cells of a form that wrap onto a second line, while the cell beside them stands halfway between the two."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from tieout.core.units import is_amount
from tieout.read.document import Text

_NEAR = 3  # rows; columns side by side interleave their lines
_LEADING = 1.3  # line heights from one line of a cell to the next, at most
_ALIGNED = 1.5  # points


class _Placed(NamedTuple):
    row: int
    cell: Text

    @property
    def middle(self) -> float:
        return (self.cell.words[0].top + self.cell.words[0].bottom) / 2


def unwrapped(rows: Sequence[Sequence[Text]]) -> list[list[Text]]:
    """The rows from the top down, each wrapped cell joined and moved to its neighbour's row. Some are left empty."""
    mended = [list(row) for row in rows]
    typed = [[_Placed(at, cell) for cell in row if _is_typed(cell)] for at, row in enumerate(rows)]
    for at, row in enumerate(typed):
        near = [one for others in typed[max(0, at - _NEAR) : at + 2 * _NEAR] for one in others]
        for upper in row:
            on_page = [one for one in near if one.cell.page == upper.cell.page]
            if (found := _wrapped(upper, on_page)) and found[0].cell in mended[found[0].row]:
                lower, beside = found
                mended[upper.row].remove(upper.cell)
                mended[lower.row].remove(lower.cell)
                mended[beside.row].append(_joined(upper.cell, lower.cell))
                mended[beside.row].sort(key=lambda cell: cell.left)
    return mended


def _is_typed(cell: Text) -> bool:
    return bool(cell.words) and cell.words[0].certainty is None


def _wrapped(upper: _Placed, near: list[_Placed]) -> tuple[_Placed, _Placed] | None:
    """Its second line, and the single line that stands halfway between them."""
    match list(_touching(upper, near)):
        case [lower] if lower.middle > upper.middle and list(_touching(lower, near)) == [upper]:
            if is_amount(upper.cell.text) and is_amount(lower.cell.text):
                return None
            halfway = (one for one in near if abs(2 * one.middle - upper.middle - lower.middle) < 2 * _ALIGNED)
            single = [one for one in halfway if not any(_touching(one, near))]
            beside = min(single, key=lambda one: abs(one.cell.left - upper.cell.left), default=None)
            return (lower, beside) if beside else None
    return None


def _touching(one: _Placed, near: list[_Placed]) -> Iterator[_Placed]:
    """The lines right above and below it that share its left or right edge."""
    for other in near:
        edge = min(abs(one.cell.left - other.cell.left), abs(one.cell.right - other.cell.right))
        if edge < _ALIGNED and 0.7 < abs(one.middle - other.middle) / max(1, one.cell.height) < _LEADING:
            yield other


def _joined(upper: Text, lower: Text) -> Text:
    """It reaches from its first word to its last, so those are made to span both lines."""
    whole = Text.joined([upper, lower])
    left, right = min(upper.left, lower.left), max(upper.right, lower.right)
    first, *between, last = whole.words
    return replace(whole, words=(first._replace(left=left), *between, last._replace(right=right)))
