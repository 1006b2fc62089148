"""A whole report prints one label as a cost, an income, an accrual, a count and a change. The question chooses."""

import re
from dataclasses import dataclass
from functools import cached_property

from tieout.answers.question import Question
from tieout.core.amounts import PERCENT
from tieout.core.text import words
from tieout.core.units import CURRENCIES
from tieout.facts.items import Item
from tieout.facts.terms import WEAK, terms, terms_of
from tieout.phrases.tracks import Track

_WRONG_KIND, _INAPT, _UNLIKELY = 0.45, 0.7, 0.88  # what is left of the fit
_OUTSIDE, _OUTSIDE_NAMED = 0.93, 0.75  # and outside the statements, by whether the question names one
_STATED = 1.12  # and in them, where a row has all the words
_MANY = 50_000  # more flats or members than this, printed in full, are an amount of money
_RATES = {"rate", "margin", "return", "ratio", "interest", "sensitivity", "inflation", "share"}
_FLOWS = {"cost", "revenue"}
_NEGATIONS = {"non", "not", "ej"}
_MEASURED = {"area", "m2"}
_COUNTED = {"number", "staff", "member", "home", "place", "meeting", "population", "transfer"}
_ACCRUALS = {"accrued", "prepaid", "deferred", "receivable"}
# What a row is about though it does not say so.
_IMPLIED = {
    "loan": {"bank", "liability"},
    "cost": {"payment", "fee"},
    "pay": {"fee"},
    "fee": {"pay"},
    "transfer": {"home"},
    "m2": {"area"},
    "parking": {"place"},
    "property": {"building"},
    "sublet": {"fee", "rent"},
    "home": {"population"},
    "member": {"population"},
    "staff": {"population", "employment"},
    "joining": {"member", "population"},
    "departure": {"member", "population"},
}
_HEADS_PERCENTAGES = {"percent", "percentage", "growth", "mix"}


def ideas_of(track: Track) -> frozenset[str]:
    """All that its labels and their headings say."""
    own = {idea for name in track.item.names for idea in name} | track.item.around | track.matched
    named = {term.idea for term in terms(track.name)} if track.formula else set()
    named |= {"ratio"} if "/" in track.formula else set()
    ideas = own.union(named, *map(ideas_of, track.operands))
    return frozenset(ideas.union(*(implied for idea, implied in _IMPLIED.items() if idea in ideas)))


def is_rate(track: Track) -> bool:
    """A table may have lost its percent signs."""
    return track.unit == PERCENT or (not track.formula and "rate" in track.item.names[0])


def is_per_unit(track: Track) -> bool:
    return "/" in track.unit or (not track.formula and "per" in track.item.names[0])


@dataclass(frozen=True)
class Sought:
    """The kind of figure that a question is after."""

    question: Question

    def aptness(self, track: Track, is_known: bool = False) -> float:
        """The share of its fit that a track keeps. Of a figure that extraction knows, only the kind can be wrong."""
        item = track.item
        if item.group == "statistics":
            return 1
        kept = _WRONG_KIND if self.is_wrong_kind(track) else 1
        if is_known:
            return kept
        outside = 1 if item.is_primary else _OUTSIDE_NAMED if self.question.names_statement else _OUTSIDE
        if item.is_primary and not track.formula and self._spellings <= set(item.names[0].values()):
            outside = _STATED
        if track.lags and not self.question.names_statement:  # a metric gives way to the company's own figure for it
            outside *= _OUTSIDE
        return kept * outside * _INAPT ** sum(self._faults(track)) * _UNLIKELY ** sum(self._doubts(track))

    def is_wrong_kind(self, track: Track) -> bool:
        """Tables lay their currency on counts too, so only in a sentence does the unit tell."""
        if "/" in track.formula:
            return False
        item, unit = track.item, track.unit
        if self.wants_count:
            counted = {term.idea for term in terms_of(self.question.counted)}
            amount = item.facts[0].amount
            is_named = not (counted & _COUNTED).isdisjoint(list(item.names[0])[:3]) and (
                amount.scale > 1 or amount.value < _MANY
            )
            is_counted = ("number" in item.around or is_named) and not item.is_primary and not track.formula
            is_money = unit in CURRENCIES and (bool(item.mentions) or not is_counted or "cost" in item.names[0])
            return is_money or unit == PERCENT or "/" in unit or (unit == "m2") != bool(self._ideas & _MEASURED)
        if self._ideas & _MEASURED and not self._ideas & {"per", "cost", "price"} and not self.wants_money:
            return unit != "m2" and (unit in CURRENCIES or bool(item.mentions)) and not _MEASURED & item.names[0].keys()
        if self.wants_rate:
            return not is_rate(track)
        is_count = unit in ("items", "years") or (not unit and bool(item.mentions) and item.facts[0].amount.scale == 1)
        return self.wants_money and (is_count or unit == "m2")

    @cached_property
    def wants_count(self) -> bool:
        question = self.question
        return question.says("how_many") and not question.says("percent", "portion", "points", "times", "amount")

    @cached_property
    def wants_rate(self) -> bool:
        question, ideas = self.question, self._ideas
        is_on_loan = (
            "loan" in ideas
            and ("interest" in ideas or "rate" in question.subject)
            and "cost" not in ideas
            and not question.says("how_much", "amount")
        )
        is_ranked = "interest" in ideas and "cost" not in ideas and question.says("max", "min", "average")
        return (
            ideas >= {"interest", "rate"} or ideas >= {"interest", "average"} or is_on_loan or is_ranked
        ) and not question.span

    @cached_property
    def wants_money(self) -> bool:
        is_measured = "number" in self._ideas or (self._ideas & _MEASURED and "per" not in self._ideas)
        is_priced = self._is_cost or self._is_income or self._ideas & {"price", "value", "fee", "loan", "rent"}
        return not is_measured and bool(is_priced or (self.question.says("how_much") and not self._ideas & _COUNTED))

    @cached_property
    def _ideas(self) -> set[str]:
        return {term.idea for term in terms_of(self.question.subject)}

    @cached_property
    def _spellings(self) -> set[str]:
        return {term.spelling for term in terms_of(self.question.subject) if term.idea not in WEAK}

    @cached_property
    def _is_cost(self) -> bool:
        return "cost" in self._ideas or ("cost" in self.question.senses and "revenue" not in self._ideas)

    @cached_property
    def _is_income(self) -> bool:
        return "cost" not in self._ideas and ("revenue" in self._ideas or "income" in self.question.senses)

    def _faults(self, track: Track) -> tuple[bool, ...]:
        item, question, ideas = track.item, self.question, self._ideas
        moves = question.says("change", "up", "down")
        wants_percent = question.says("percent", "portion", "points", "rate", "ratio") or bool(ideas & _RATES)
        heading = () if item.mentions or item.is_primary else item.facts[0].section[-1:]
        is_percent = track.unit == PERCENT or not _HEADS_PERCENTAGES.isdisjoint(words(" ".join(heading)))
        nature = _nature(item)
        return (
            (item.is_change or item.label_is_change) and not moves and "flow" not in ideas,
            is_percent and not track.formula and not wants_percent and not moves,
            track.unit == "shares" and not self.wants_count and (question.says("how_much") or "repurchase" in ideas),
            not track.formula and not any(one.amount.value for one in track.at(None)) and not question.periods,
            _is_bare_total(item),
            track.unit == "years" and not question.says("year", "span"),
            "/" in track.unit and not ideas & {"per", "m2", "price"},
            item.names[0].keys() >= {"per", "share"}
            and item.facts[0].amount.scale > 1,  # its table's scale is not its own
            "per" in ideas and not is_per_unit(track),
            track.formula.startswith("table_sum") and not question.says("and", "plus") and not self._is_one(track),
            track.formula.startswith("table_sum") and not track.periods,
            item.names[0].get("flow") == ""
            and "tax" not in item.names[0]
            and not moves
            and "flow" not in ideas,  # a balance's change
            not item.mentions and bool(_NEGATIONS.intersection(words(item.title)).difference(question.words)),
            nature == "accrual" and not ideas & (_ACCRUALS | {"liability", "asset"}),
            nature == "income" and self._is_cost and "fee" not in ideas,
            nature == "cost" and self._is_income and not self._is_cost,
        )

    def _doubts(self, track: Track) -> tuple[bool, ...]:
        item, nature = track.item, _nature(track.item)
        is_flow = self._is_cost or self._is_income
        return (
            self._is_cost and not item.is_primary and nature != "cost" and "cost" not in item.names[0],
            is_flow and not item.is_primary and not item.mentions and not track.periods,
            bool(item.mentions) and not self.wants_count and not item.is_change and not self._is_named_in_full(item),
            bool(item.column) and not track.formula and not item.facts[0].is_total and self._is_unnamed_row(item),
            "equity" in self._ideas
            and "owners" in self.question.senses
            and not re.search("(?i)holder|owner", item.title),
            bool(item.scope) and item.scope.isdisjoint(self._ideas),
            "opening" in item.names[0] and "opening" not in self._ideas,
        )

    def _is_unnamed_row(self, item: Item) -> bool:
        """If the words name only a column of amounts, its total is meant."""
        return not is_rate(Track.of(item, 0)) and self._ideas.isdisjoint(
            term.idea for term in terms(item.facts[0].label)
        )

    def _is_named_in_full(self, item: Item) -> bool:
        return len(self._ideas) > 1 and self._ideas <= item.names[0].keys()

    def _is_one(self, total: Track) -> bool:
        """ "Fees, flats" and "Fees, shops" are all the fees. "Transfer fees" and "Social fees" add up to nothing."""
        firsts = (next((idea for idea in term.item.names[0] if idea not in WEAK), "") for term in total.operands)
        is_one_list = len({term.item.facts[0].section for term in total.operands}) == 1
        is_one_name = len({term.name for term in total.operands}) == 1 and (is_one_list or total.item.is_primary)
        are_kinds = len({term.name for term in total.operands}) > 1 and total.item.part != "cash_flow"
        return is_one_name or (are_kinds and self._ideas.issuperset(firsts))


def _is_bare_total(item: Item) -> bool:
    """A total with no label is named after its note, and a note of a long filing has many tables."""
    fact = item.facts[0]
    is_named_after = fact.section and fact.section[-1].endswith(fact.label.partition(" ")[2] or "?")
    return bool(fact.is_total and is_named_after and fact.section[-1].lower().startswith("note "))


def _nature(item: Item) -> str:
    """What its label and headings make of a row: an accrual, a cost, an income, or nothing."""
    if item.mentions:
        return ""
    above = {term.idea for heading in item.facts[0].section[-2:] for term in terms(heading)}
    said = set(item.names[0]) & _FLOWS
    if item.is_primary:  # where only "Cost of revenue:" says more than the label
        said = said or ({"cost"} if "goods" in above else set())
    elif above & _ACCRUALS:
        return "accrual"
    else:
        said = said | (above & _FLOWS) or _FLOWS.intersection(item.around)
    return "cost" if "cost" in said else "income" if said else ""
