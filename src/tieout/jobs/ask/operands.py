"""What a program is built of."""

from dataclasses import dataclass
from decimal import Decimal
from math import prod
from typing import NamedTuple

from tieout.core.amounts import Amount
from tieout.jobs.ask.supervisor import Turn
from tieout.match.quantities import Quantity
from tieout.match.series import TimeSeries
from tieout.programs.operations import Operation

INDEX_BASE = Quantity(Amount(Decimal(100)), None, formula="100")
# How a list of operands was gathered.
CHOSEN, ALONG_ROW, DOWN_COLUMN, OF_GROUP, OF_LAST = range(5)


class Relevance(NamedTuple):
    """The matcher's probabilities for a series."""

    own: float = 0  # for the question's subject
    merged: float = 0  # for its words with the last turn's
    side: float = 0  # for the part of the subject that it fits best
    side_at: int = -1
    called: float = 0  # as an operand of a program that the question's form calls for


@dataclass(eq=False, slots=True)
class Operand:
    """A figure of a series, an earlier answer, a number in the question, or a named constant."""

    quantity: Quantity
    series: TimeSeries | None = None
    turn: Turn | None = None  # whose answer it is
    relevance: Relevance = Relevance()  # noqa: RUF009 - it is a tuple
    score: float = 0  # the probability that the answer needs it

    @property
    def key(self) -> object:
        """The same for one figure, however it was found."""
        leaves = [id(leaf.fact or leaf) for leaf in self.quantity.leaves]
        return self.series and self.series.key, self.quantity.formula, *leaves

    @property
    def probability(self) -> float:
        return self.series.probability if self.series else 1


class Draft(NamedTuple):
    """A program before it is run."""

    operation: Operation
    operands: tuple[Operand, ...]
    gathered: int = CHOSEN
    called: float = 0  # the probability that the question's form and words call for it; 0 if it is merely tried


def called(operation: Operation, *operands: Operand, gathered: int = CHOSEN, given: float = 1) -> Draft:
    """Return a program that is as likely as all its series together, and as what else is `given`."""
    series = {one.series.key if one.series else id(one): one.probability for one in operands}
    together = prod(series.values()) if gathered == CHOSEN else min(series.values())
    return Draft(operation, operands, gathered, given * together)
