"""The kind of figure that a question is after: an amount, a count, an area or a rate; a cost or an income."""

from dataclasses import dataclass
from functools import cached_property

from tieout.core.amounts import PERCENT
from tieout.core.units import CURRENCIES
from tieout.facts.terms import terms_of
from tieout.jobs.ask.question import Question
from tieout.match.series import TimeSeries

_MANY = 50_000  # more flats or members than this, printed in full, are an amount of money
_MEASURED = {"area", "m2"}
_COUNTED = {"number", "staff", "member", "home", "place", "meeting", "population", "transfer"}
_PRICED = {"price", "value", "fee", "loan", "rent"}


def is_rate(track: TimeSeries) -> bool:
    """A table may have lost its percent signs."""
    return track.unit == PERCENT or (not track.formula and "rate" in track.item.names[0])


def is_per_unit(track: TimeSeries) -> bool:
    return "/" in track.unit or (not track.formula and "per" in track.item.names[0])


@dataclass(frozen=True)
class Sought:
    question: Question

    @cached_property
    def ideas(self) -> set[str]:
        return {term.idea for term in terms_of(self.question.subject)}

    @cached_property
    def is_cost(self) -> bool:
        return "cost" in self.ideas or ("cost" in self.question.senses and "revenue" not in self.ideas)

    @cached_property
    def is_income(self) -> bool:
        return "cost" not in self.ideas and ("revenue" in self.ideas or "income" in self.question.senses)

    @cached_property
    def wants_count(self) -> bool:
        question = self.question
        return question.says("how_many") and not question.says("percent", "portion", "points", "times", "amount")

    @cached_property
    def wants_rate(self) -> bool:
        """The interest on a loan, or the highest interest, is a rate unless the question asks how much."""
        question, ideas = self.question, self.ideas
        is_named = "interest" in ideas and bool(ideas & {"rate", "average"})
        is_on_loan = "loan" in ideas and ("interest" in ideas or "rate" in question.subject)
        is_ranked = "interest" in ideas and question.says("max", "min", "average")
        is_implied = is_ranked or (is_on_loan and not question.says("how_much", "amount"))
        return (is_named or (is_implied and "cost" not in ideas)) and not question.span

    @cached_property
    def wants_money(self) -> bool:
        is_measured = "number" in self.ideas or (self.ideas & _MEASURED and "per" not in self.ideas)
        is_priced = self.is_cost or self.is_income or self.ideas & _PRICED
        return not is_measured and bool(is_priced or (self.question.says("how_much") and not self.ideas & _COUNTED))

    def is_wrong_kind(self, track: TimeSeries) -> bool:
        if "/" in track.formula:
            return False
        item, unit = track.item, track.unit
        if self.wants_count:
            is_money = unit in CURRENCIES and not self._is_laid_on(track)
            return is_money or unit == PERCENT or "/" in unit or (unit == "m2") != bool(self.ideas & _MEASURED)
        if self.ideas & _MEASURED and not self.ideas & {"per", "cost", "price"} and not self.wants_money:
            return unit != "m2" and (unit in CURRENCIES or bool(item.mentions)) and not _MEASURED & item.names[0].keys()
        if self.wants_rate:
            return not is_rate(track)
        is_count = unit in ("items", "years") or (not unit and bool(item.mentions) and item.facts[0].amount.scale == 1)
        return self.wants_money and (is_count or unit == "m2")

    def _is_laid_on(self, track: TimeSeries) -> bool:
        """Whether a row counts what is asked about, under a currency that its table lays on every figure."""
        item, amount = track.item, track.item.facts[0].amount
        if item.mentions or item.is_primary or track.formula or "cost" in item.names[0]:
            return False
        counted = {term.idea for term in terms_of(self.question.counted)} & _COUNTED
        is_named = not counted.isdisjoint(list(item.names[0])[:3])
        return "number" in item.around or (is_named and (amount.scale > 1 or amount.value < _MANY))
