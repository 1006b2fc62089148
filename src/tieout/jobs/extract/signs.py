"""Signs that a document does not print: that of a credit note's amount, and a loss's lost minus."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import product

from tieout.core.amounts import Amount
from tieout.core.facts import Fact
from tieout.core.findings import Finding
from tieout.facts.source import Source
from tieout.facts.tables import FactTable
from tieout.jobs.extract.consensus import Decision
from tieout.jobs.extract.schema import FieldSpec, Schema
from tieout.jobs.extract.values import Value
from tieout.taxonomy import concepts

_MOST_TERMS, _MOST_OF_EITHER_SIGN = 20, 4
_BY_CHANCE = 50  # times its rounding; a smaller figure adds up by chance
_SIDE = re.compile(r"\b(?:(expenses?)|income|earnings|profit|result)\b", re.IGNORECASE)


def with_signs(schema: Schema, values: Mapping[str, Value]) -> dict[str, Value]:
    """Return the values as they are meant, where the schema makes one negative however it is printed."""
    return {
        name: replace(value, value=-value.value)
        if isinstance(value, Amount) and value.value > 0 and _is_negative(schema.fields[name], values)
        else value
        for name, value in values.items()
    }


def _is_negative(spec: FieldSpec, values: Mapping[str, Value]) -> bool:
    return any(values.get(field) == choice for field, choice in spec.negative_if.items())


def lost_minuses(source: Source, decisions: Mapping[str, Decision]) -> Iterator[Finding]:
    """Yield a finding for each result that is printed as a profit, where the rows above it make the same loss.

    It names the fields that were read from that row, and from the results below it.
    """
    tables = (table for section in source.sections if section.kind == "income_statement" for table in section.tables)
    for table in tables:
        for column in range(len(table.table.headers)):
            facts = [fact for row in table.grid if row and (fact := row[column])]
            if (at := next((at for at in range(len(facts)) if _lacks_minus(facts, at, table)), None)) is None:
                continue
            doubted = [fact.amount for fact in facts[at:] if _is_profit(fact)]
            values = ((name, decision.winner.value) for name, decision in decisions.items())
            fields = tuple(name for name, one in values if isinstance(one, Amount) and any(map(one.agrees, doubted)))
            if fields:
                loss = facts[at]
                message = f"“{loss.label}” on {loss.evidence.place} is {loss.amount}, but its rows make {-loss.amount}."
                remedy = "Its minus may be lost, or shown by a colour. Look at the page."
                yield Finding("lost_minus", "high", message, fields, suggestion=remedy, evidence=(loss.evidence,))


def _is_profit(fact: Fact) -> bool:
    """A row such as "Other expense (income), net" is positive for a cost."""
    if (side := _SIDE.search(fact.label)) and side[1]:
        return False
    return fact.amount.value > 0 and bool(fact.concept) and concepts()[fact.concept or ""].sign


def _lacks_minus(facts: Sequence[Fact], at: int, table: FactTable) -> bool:
    """Return whether the rows that lead to a result make its negative, and in no way the result itself."""
    result = facts[at]
    if not _is_profit(result) or result.amount.value < _BY_CHANCE * result.amount.slack:
        return False
    if "/" in (result.amount.unit or ""):  # a result per share is a quotient, and no sum of the rows above it
        return False
    summed = {id(term) for one in table.footings if one.holds and one.total in facts[:at] for term in one.terms}
    above = [fact for fact in facts[:at] if id(fact) not in summed]
    runs = [above[start:] for start in range(max(0, len(above) - _MOST_TERMS), len(above) - 1)]
    made = [amount for run in runs for amount in _results_of(run)]
    return any(map((-result.amount).agrees, made)) and not any(map(result.amount.agrees, made))


def _results_of(run: Sequence[Fact]) -> Iterator[Amount]:
    """Yield what some rows may come to. Where costs are printed without a minus, any row but the first may be one."""
    first, *rest = [fact.amount.value for fact in run]
    slack = sum((fact.amount.slack for fact in run), Decimal(0))
    is_cost = (run[0].concept or "").endswith(("expense", "expenses", "costs", "cost_of_sales"))
    few = len(rest) < _MOST_OF_EITHER_SIGN and all(value >= 0 for value in rest)
    for signs in product((1, -1), repeat=len(rest)) if few else ((1,) * len(rest), (-1,) * len(rest)):
        total = (-abs(first) if is_cost else first) + sum(map(Decimal.__mul__, rest, signs), Decimal(0))
        yield Amount(total, slack=slack)
