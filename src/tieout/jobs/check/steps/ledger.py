"""The figures that a draft has stated or worked out, so that each keeps its meaning when it comes again."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import chain, islice
from typing import NamedTuple

from tieout.core.amounts import PERCENT, Amount
from tieout.core.facts import Fact
from tieout.core.periods import Period
from tieout.core.units import CURRENCIES
from tieout.facts.prose.figures import Figure
from tieout.facts.prose.mentions import Mention
from tieout.jobs.check.agreement import SCALES
from tieout.match.quantities import Quantity
from tieout.read.document import Text

HUNDREDTH = Decimal("0.01")
SAME = Decimal("1e-9")  # the share by which two ways to one result may differ
_DRIFT = Decimal("0.0005")  # the share by which a long quotient may be off
_TELLING = 100  # a bare figure must have three digits, or it is some figure's rounding by chance
_BACK, _AHEAD, _MOST = 80, 20, 400  # statements, statements and entries within which a figure is remembered


class Fault(NamedTuple):
    """The first wrong figure that a result rests on. `start` is its offset in the draft."""

    start: int
    text: str

    @staticmethod
    def at(figure: Figure, content: Text) -> "Fault":
        return Fault(content.places[figure.start], content.text[figure.start : figure.end])


@dataclass(frozen=True, eq=False)
class Entry:
    """A figure in base units, in which a percentage is a fraction."""

    value: Decimal  # as the draft has it
    right: Decimal | None  # as the sources have it, unrounded, if that is known
    quantity: Quantity | None = None  # the facts and the program behind `right`
    unit: str | None = None
    ideas: frozenset[str] = frozenset()  # of its name, in the draft and in the sources
    period: Period | None = None
    made_of: frozenset[str] = frozenset()  # the ideas of its operands
    program: str = ""  # the draft's own formula for it
    fault: Fault | None = None
    confidence: float = 1
    is_quotient: bool = False
    is_unscaled: bool = False  # its table states no scale
    mention: Mention | None = None  # where the draft states it, other than as an operand
    concludes: bool = False  # the draft calls it the answer
    start: int = -1  # in the draft, if it is written there

    @property
    def facts(self) -> tuple[Fact, ...]:
        return self.quantity.facts if self.quantity else ()

    @property
    def is_computed(self) -> bool:
        return bool(self.program or (self.quantity and not self.quantity.fact))

    def factor_for(self, amount: Amount) -> Decimal | None:
        """Return what turns a written amount into this figure, if it is this figure in any scale, sign aside."""
        currencies = {currency_of(amount.unit), currency_of(self.unit)} - {None}
        if len(currencies) > 1 or (amount.unit == PERCENT and currency_of(self.unit)):
            return None
        values = (self.value,) if self.fault or self.right is None else (self.value, self.right)
        for factor in factors_of(amount, in_percent=self.unit == PERCENT or self.is_quotient):
            written, slack = abs(amount.value) * factor, amount.slack * factor
            if factor != 1 and amount.unit != PERCENT and 2 * slack * _TELLING > written:
                slack = Decimal(0)
            if any(is_rounding(written, slack, abs(value), self.is_quotient) for value in values):
                return factor
        return None


def currency_of(unit: str | None) -> str | None:
    currency = (unit or "").partition("/")[0]
    return currency if currency in CURRENCIES else None


def factors_of(amount: Amount, in_percent: bool) -> tuple[Decimal, ...]:
    """Return what a written amount may be multiplied by. A working often leaves out a scale or a percent sign."""
    if amount.unit == PERCENT:
        return (HUNDREDTH,)
    if amount.scale > 1 or "/" in (amount.unit or ""):
        return SCALES[:1]
    return (*SCALES, HUNDREDTH) if in_percent and not amount.unit else SCALES


def is_rounding(written: Decimal, slack: Decimal, value: Decimal, is_quotient: bool) -> bool:
    """Return whether a figure is a value at its precision. From three digits on, a quotient may be cut either way."""
    gap = abs(written - value)
    is_long = is_quotient and abs(written) >= 2 * slack * _TELLING > 0
    return gap <= slack or (is_long and (gap < 2 * slack or gap <= abs(value) * _DRIFT))


@dataclass
class Ledger:
    """The entries of each statement. `given` are those that the question brings."""

    given: list[Entry] = field(default_factory=list)
    entries: dict[int, list[Entry]] = field(default_factory=dict)

    def add(self, statement: int, entry: Entry) -> None:
        self.entries.setdefault(statement, []).append(entry)

    def before(self, statement: int) -> Iterator[Entry]:
        """Yield the entries of a statement and of those before it, the latest first."""
        return self._of(range(statement, statement - _BACK, -1))

    def after(self, statement: int) -> Iterator[Entry]:
        return self._of(range(statement, statement + _AHEAD))

    def near(self, statement: int) -> Iterator[Entry]:
        return chain(self.before(statement), self.after(statement + 1), self.given)

    def _of(self, statements: Iterable[int]) -> Iterator[Entry]:
        return islice((entry for at in statements for entry in reversed(self.entries.get(at, ()))), _MOST)
