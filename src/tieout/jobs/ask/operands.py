"""What a program is built of."""

from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from tieout.core.amounts import Amount
from tieout.jobs.ask.shapes import Shape
from tieout.jobs.ask.supervisor import Turn
from tieout.match.quantities import Quantity
from tieout.match.series import TimeSeries

INDEX_BASE = Quantity(Amount(Decimal(100)), None, formula="100")
# How a list of operands was gathered.
CHOSEN, ALONG_ROW, DOWN_COLUMN, OF_GROUP, OF_LAST = range(5)


class Fits(NamedTuple):
    """Of a track: to the question's own words, to those and the carried ones, and to the best part of the subject."""

    own: float = 0
    merged: float = 0
    side: float = 0
    side_at: int = -1
    precision: float = 0
    matched: frozenset[str] = frozenset()
    is_found: bool = False  # by the words, and not only carried over


_NO_FITS = Fits()


@dataclass(eq=False, slots=True)
class Operand:
    """A figure on a track, an earlier answer, a number in the question, or a named constant."""

    quantity: Quantity
    track: TimeSeries | None = None
    turn: Turn | None = None  # whose answer it is
    fits: Fits = _NO_FITS
    score: float = 0  # the chance that the answer needs it

    @property
    def key(self) -> object:
        """The same for one figure, however it was found."""
        return (
            self.track and self.track.key,
            self.quantity.formula,
            *(id(leaf.fact or leaf) for leaf in self.quantity.leaves),
        )


class Draft(NamedTuple):
    """A program before it is run."""

    shape: Shape
    operands: tuple[Operand, ...]
    gathered: int = CHOSEN
    is_called_for: bool = False  # by the form of the question, and not merely tried
    in_percent: bool = False  # whatever its shape and the question's words say
