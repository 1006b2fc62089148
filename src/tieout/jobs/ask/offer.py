"""What a model may choose from: figures, earlier answers and the question's numbers, each under an id."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import PurePath

from tieout.calc import parse
from tieout.calc.program import Constant
from tieout.core.amounts import Amount
from tieout.core.errors import CalculationError
from tieout.core.text import words
from tieout.facts.prose.phrase import Phrase
from tieout.facts.terms import terms_of
from tieout.jobs.ask.calculator import Plan
from tieout.jobs.ask.extractor import Search
from tieout.jobs.ask.operands import OF_GROUP, Operand
from tieout.jobs.ask.proposals import plan_of
from tieout.jobs.ask.supervisor import Turn
from tieout.match import Query, match
from tieout.match.items import STATISTICS
from tieout.match.quantities import Quantity, computed
from tieout.match.series import TimeSeries

_ROWS, _ROWS_FOR_A_LABEL, _IN_A_ROW = 60, 4, 16
_LONGEST_NAME, _LONGEST_PROGRAM = 400, 400  # characters
_MOST_CONSTANTS = 4
_DIGITS = range(-15, 25)  # where a result's first digit may stand


class Offer:
    """A group's countries come first, then the extractor's rows by rank, then the rest of the best one's table."""

    def __init__(self, search: Search) -> None:
        self._search = search
        self._known: dict[str, Operand] = {}
        self._ids: dict[object, str] = {}
        own = sorted((one for one in search.operands if one.series), key=lambda one: -one.score)
        best, group = own[0].series if own else None, search.request.group
        is_series = bool(best and best.item.group == STATISTICS)
        countries = group.members if group and is_series else ()
        members = [
            series for country in countries if best for series in search.for_country(best, tuple(words(country)))
        ]
        table = search.index.groups[id(best.item.group)][:_ROWS] if best and not is_series else ()
        self._members = {series.key for series in members} if len(members) == len(countries) else set()
        operands = (*self._operands(members), *own, *self._operands(map(TimeSeries.of, table)))
        first = {_identity(one): one for one in operands} | {_identity(one): one for one in own}
        self.rows = self._listed(first.values())
        given = (one for one in search.operands if not one.quantity.facts and not one.quantity.formula)
        self.numbers = [f"{self._name('q', one)} = {one.quantity.amount}" for one in given]

    def answer_of(self, turn: Turn) -> str | None:
        """An earlier answer under its id."""
        if not turn.quantity:
            return None
        operand = next((one for one in self._search.operands if one.turn is turn), Operand(turn.quantity, None, turn))
        return f"{self._name('a', operand)} = {_figure(turn.quantity)}"

    def look_for(self, label: str) -> bool:
        """Put more rows first, for a question that does not use the documents' words. Tells whether there are any."""
        said = tuple(words(label[:_LONGEST_NAME]))
        found = match(Query(Phrase((said,)), is_question=True), self._search.index).nearest if said else []
        sharing = [series for series in found if not series.ideas.isdisjoint(term.idea for term in terms_of(said))]
        rows = self._listed(self._operands(sharing[:_ROWS_FOR_A_LABEL]))
        self.rows = rows | {heading: figures for heading, figures in self.rows.items() if heading not in rows}
        return bool(rows)

    def plan(self, text: str) -> Plan:
        """Return a program over the ids as a plan. The error says what is wrong with it."""
        if len(text) > _LONGEST_PROGRAM or "#" in text:
            raise CalculationError("it is not one short expression")
        plan = plan_of(text, self._known)
        if plan.quantity.amount.value and plan.quantity.amount.value.adjusted() not in _DIGITS:
            raise CalculationError("its result is out of range")
        if _is_made_up(plan.quantity):
            raise CalculationError("its result comes from its constants, not from the figures")
        if self._members and self._members == {series.key for series in plan.series}:
            return replace(plan, draft=plan.draft._replace(gathered=OF_GROUP))  # so they need not be named one by one
        return plan

    def _operands(self, found: Iterable[TimeSeries]) -> Iterator[Operand]:
        for series in found:
            yield from (Operand(one, series, None, self._search.relevance(series)) for one in series.throughout())

    def _listed(self, operands: Iterable[Operand]) -> dict[str, str]:
        """The figures of each row or sentence, the latest first."""
        rows: dict[str, list[Operand]] = {}
        for operand in operands:
            assert operand.series
            rows.setdefault(_heading(operand.series, operand.quantity), []).append(operand)
        return {
            heading: "; ".join(map(self._cell, sorted(self._nearest(row), key=_year, reverse=True)))
            for heading, row in list(rows.items())[:_ROWS]
        }

    def _nearest(self, row: Iterable[Operand]) -> list[Operand]:
        """Of a long series, the years that are asked about, or else the latest."""
        years = self._search.years or self._search.request.last_years
        near = sorted(row, key=lambda one: min((abs(year - _year(one)) for year in years), default=-_year(one)))
        return near[:_IN_A_ROW]

    def _cell(self, operand: Operand) -> str:
        quantity, fact = operand.quantity, operand.quantity.fact
        printed = f" (“{fact.evidence.text}”)" if fact and fact.sentence else ""
        period = f" for {quantity.period}" if quantity.period else ""
        return f"{self._name('f', operand)}{printed}{period} = {_figure(quantity)}"

    def _name(self, letter: str, operand: Operand) -> str:
        key = _identity(operand) if letter == "f" else operand
        if key not in self._ids:
            self._ids[key] = f"{letter}{1 + sum(name[0] == letter for name in self._known)}"
            self._known[self._ids[key]] = operand
        return self._ids[key]


def _identity(operand: Operand) -> object:
    return operand.series and operand.series.key, *map(id, operand.quantity.facts)


def _year(operand: Operand) -> int:
    return operand.quantity.period.year if operand.quantity.period else 0


def _heading(series: TimeSeries, quantity: Quantity) -> str:
    fact = quantity.facts[0]
    if series.formula:
        name = f"{series.name} (computed from {', '.join(dict.fromkeys(one.label for one in quantity.facts))})"
    else:
        name = fact.sentence or " › ".join((*(one for one in fact.section[-2:] if one not in series.name), series.name))
    place = f", page {fact.evidence.page}" if fact.evidence.page else ""
    return f"{' '.join(name.split()):.{_LONGEST_NAME}} ({PurePath(fact.evidence.source).name}{place})"


def _figure(quantity: Quantity) -> str:
    """A quotient has no end."""
    amount = quantity.amount
    return str(
        replace(amount, value=round(amount.value, 6)) if quantity.formula and abs(amount.value) < 1e15 else amount
    )


def _is_made_up(quantity: Quantity) -> bool:
    """Small constants can spell any number, as in "f1 / f1 * 9 * 1000". A true result moves with its figures."""
    steps = parse(quantity.formula or "a").steps
    constants = sum(isinstance(one, Constant) for step in steps for one in step.operands)

    def result(moved: Quantity | None) -> str:
        amounts = (
            Amount(2 * abs(one.amount.value) + 1 if one is moved else one.amount.value) for one in quantity.operands
        )
        found = computed(quantity.formula, [Quantity(amount, None) for amount in amounts])
        return f"{found.amount.value:.12e}" if found else ""

    if not 0 < constants <= _MOST_CONSTANTS:
        return bool(constants)
    return all(result(one) == result(None) != "" for one in quantity.operands if one.facts)
