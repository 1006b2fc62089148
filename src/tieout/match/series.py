"""A track is something measured over time: a printed item, or a formula over other tracks."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

from tieout.calc import execute, parse
from tieout.calc.program import Constant, Name, Program
from tieout.core.amounts import PERCENT, Amount, grouped
from tieout.core.errors import CalculationError
from tieout.core.facts import Fact
from tieout.core.periods import Period
from tieout.match.items import Item, title_of
from tieout.match.periods import NOT_CURRENT, UNDATED, mismatch

_FLOWS, _EVENTS = {"revenue", "result", "cost", "flow"}, {"impairment", "restructuring", "disposal", "acquisition"}
UNPRINTED = 0.04  # what a computed track loses in fit beside a printed one
RATES = frozenset(("price", "rate", "per", "average"))  # such figures do not add up, and a table's scale is not theirs
# The only bare numbers in a program: counts of periods, days and weeks in a year, an index's base, and scales.
CONSTANTS = frozenset(map(Decimal, (*range(1, 13), 52, 100, 360, 365, 10**3, 10**6, 10**9)))


@dataclass(frozen=True, slots=True)
class Quantity:
    """A printed figure, one that a question gives, or a formula whose names stand for `operands`, in order."""

    amount: Amount
    period: Period | None
    fact: Fact | None = None
    formula: str = ""
    operands: tuple["Quantity", ...] = ()
    doubt: float = 0  # how loosely its period fits the one that was wanted

    @property
    def leaves(self) -> tuple["Quantity", ...]:
        """The printed and given figures that it rests on, as often as it uses them."""
        return tuple(leaf for operand in self.operands for leaf in operand.leaves) or (self,)

    @property
    def facts(self) -> tuple[Fact, ...]:
        if self.fact:
            return (self.fact,)
        return tuple({id(leaf.fact): leaf.fact for leaf in self.leaves if leaf.fact}.values())

    def written(self, in_figures: bool) -> str:
        """The whole program in infix form, over its facts' labels or their figures."""

        def leaf(quantity: Quantity) -> str:
            if in_figures or not (fact := quantity.fact):
                return grouped(quantity.amount.value)
            name = title_of(fact) if fact.series else fact.label
            label = " ".join(f"{name} {fact.period or ''}".replace("]", ")").replace("[", "(").split())
            return f"[{label}]"

        return self.spelt(leaf, as_terms=in_figures)

    def spelt(self, leaf: Callable[["Quantity"], str], as_terms: bool = True) -> str:
        """`leaf` writes a printed or a given figure. With `as_terms`, a sum is written with plus signs."""
        if not self.formula:
            return leaf(self)
        program = parse(self.formula)
        operands = dict(zip(program.names, self.operands, strict=True))

        def show(name: Name) -> str:
            text = operands[name.text].spelt(leaf, as_terms)
            return f"({text})" if operands[name.text].operands and program.steps else text

        is_sum = as_terms and self.formula.startswith("table_sum")
        return " + ".join(show(Name(name)) for name in operands) if is_sum else program.infix(show)


def computed(formula: str, operands: Sequence[Quantity], in_percent: bool = False) -> Quantity | None:
    """None where the calculator refuses, as when units do not combine."""
    program = parse(formula)
    try:
        result = execute(program, dict(zip(program.names, (q.amount for q in operands), strict=True))).value
    except CalculationError:
        return None
    assert isinstance(result, Amount)
    if in_percent:
        if result.unit:
            return None
        result = Amount(result.value * 100, PERCENT, 1, result.slack * 100)
    period = next((operand.period for operand in operands if operand.period), None)
    return Quantity(result, period, None, formula, tuple(operands), max(operand.doubt for operand in operands))


def free_constant(program: Program) -> Constant | None:
    """The first bare number that is none of the CONSTANTS."""
    constants = (one for step in program.steps for one in step.operands if isinstance(one, Constant))
    return next((one for one in constants if abs(one.amount.value) not in CONSTANTS), None)


def over_all(operation: str, count: int) -> str:
    return f"{operation}({', '.join(f'x{at}' for at in range(count))})"


@dataclass(frozen=True, eq=False)
class TimeSeries:
    """`item` is the printed item, or for a formula that of its first operand."""

    fit: float
    item: Item
    name: str
    formula: str = ""
    operands: tuple["TimeSeries", ...] = ()
    in_percent: bool = False
    signed: bool = False
    precision: float = 1  # how much of its label the phrase accounts for
    matched: frozenset[str] = frozenset()  # the subject's telling ideas that it has
    lags: tuple[int, ...] = ()  # for each operand, how many years earlier it is taken

    @classmethod
    def of(cls, item: Item, fit: float, precision: float = 1, matched: frozenset[str] = frozenset()) -> "TimeSeries":
        return cls(fit, item, item.title, signed=item.is_signed, precision=precision, matched=matched)

    @property
    def unit(self) -> str:
        return PERCENT if self.in_percent else self.item.facts[0].amount.unit or ""

    @cached_property
    def periods(self) -> list[Period]:
        """The latest first."""
        return sorted({fact.period for fact in self.item.facts if fact.period}, key=lambda one: one.order, reverse=True)

    def at(self, wanted: Period | None) -> list[Quantity]:
        """With no period named, the report's own or else the latest."""
        if not self.formula:
            return self._printed(wanted)
        lags = self.lags or (0,) * len(self.operands)
        lead = self.operands[lags.index(0)]
        found = lead.at(wanted)[:1]
        period = (found[0].period or wanted) if found else None
        if not found or (any(lags) and not period):
            return []
        operands = [
            quantity
            for track, lag in zip(self.operands, lags, strict=True)
            for quantity in (
                track.at(period.years_on(-lag)) if lag and period else found if track is lead else track.at(period)
            )[:1]
        ]
        result = computed(self.formula, operands, self.in_percent) if len(operands) == len(lags) else None
        return [replace(result, period=period) if any(lags) else result] if result else []

    def throughout(self) -> list[Quantity]:
        """Its figure for each period, or each of its printed figures."""
        if self.formula:
            return [one for period in self.periods for one in self.at(period)] if self.periods else self.at(None)
        return [self._quantity(at, 0) for at in range(len(self.item.facts))]

    @cached_property
    def key(self) -> object:
        """The same for two tracks of one row or formula, whatever words found them."""
        return self.item, self.formula, tuple(operand.key for operand in self.operands)

    def follows(self, formula: str) -> bool:
        return self.formula == formula or any(operand.follows(formula) for operand in self.operands)

    def before(self, period: Period | None) -> Period | None:
        """The period that a change up to this one starts from."""
        if not period:
            return None
        earlier = [p for p in self.periods if p.order < period.order and p.year >= period.year - 1]
        alike = [p for p in earlier if p.interim == period.interim]
        return next((p for p in alike if p.year < period.year), None) or next(iter(alike), None)

    def _printed(self, wanted: Period | None) -> list[Quantity]:
        own, doubt = self.item.source.period, 0.0
        if not wanted and self.periods:
            wanted = next((period for period in self.periods if self.item.source.is_current(period)), None)
            is_past = own and self.periods[0].year <= own.year and self.item.source.document.page_count
            doubt, wanted = NOT_CURRENT if is_past and not wanted else 0, wanted or self.periods[0]
        found = list(self._dated(wanted))
        least = min((cost for cost, _ in found), default=0)
        return [self._quantity(at, doubt + cost) for cost, at in found if cost <= least + 0.01]

    def _dated(self, wanted: Period | None) -> Iterator[tuple[float, int]]:
        own = self.item.source.period
        for at, fact in enumerate(self.item.facts):
            if fact.period and wanted:
                if (cost := mismatch(wanted, fact.period)) is not None and self._has_part(wanted, fact.period):
                    yield cost, at
            elif not wanted:
                yield 0, at
            elif (not self.item.source.entity and not self.item.source.document.page_count) or not own:
                yield UNDATED, at
            elif 0 <= wanted.year - own.year <= bool(self.item.mentions) and (
                self.item.mentions or len(self.item.facts) < 3
            ):
                yield UNDATED, at  # the report's own year, or in a sentence perhaps the next

    def _has_part(self, wanted: Period, found: Period) -> bool:
        """A year's figure is not a quarter's, unless it is a balance or a single event."""
        if not wanted.interim or found.months is not None or self.item.mentions:
            return True
        ideas = self.item.names[0].keys()
        return not (ideas | self.item.around) & _FLOWS or bool(ideas & _EVENTS)

    def _quantity(self, at: int, doubt: float) -> Quantity:
        """A cost counts as positive, and a loss as negative, however they are printed."""
        item, fact = self.item, self.item.facts[at]
        amount = fact.amount
        if item.mentions:
            told = item.mentions[at]
            is_loss = told.sign < 0 and item.is_signed and not item.is_change
            fell = item.is_change and told.move == "down"
            amount = -amount if (is_loss or fell) and amount.value > 0 else amount
        elif item.is_taken_back and fact.amount.value < 0 and "(" not in fact.label:
            amount = -amount
        elif item.is_signed:
            is_loss = item.told_as_loss and not item.is_change and (self._one_sided(1) or "(" in fact.label)
            amount = -amount if is_loss else amount
        elif not item.is_change and self._one_sided(-1):
            amount = -amount
        return Quantity(replace(amount, value=amount.value + Decimal(0)), fact.period, fact, doubt=doubt)

    def _one_sided(self, sign: int) -> bool:
        return all(fact.amount.value * sign >= 0 for fact in self.item.facts)
