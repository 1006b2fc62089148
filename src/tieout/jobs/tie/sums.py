"""Footing and cross-footing: a table's totals against their terms, down each column and across each row."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from statistics import mode
from typing import NamedTuple

from tieout.core.amounts import PERCENT
from tieout.core.facts import Fact
from tieout.core.periods import INSTANT, Period
from tieout.core.text import words
from tieout.facts.parts import STATEMENTS
from tieout.facts.sum_search import BEYOND_DOUBT, Formula, Line, Role, Search
from tieout.facts.tables import FactTable
from tieout.facts.vocabulary import ROWS
from tieout.jobs.tie.relation import Certainty, Kind, Relation
from tieout.jobs.tie.slips import may_be_for, slip_between
from tieout.jobs.tie.words import PERCENTAGES, RESULTS, STATED_SUMS, SUMS
from tieout.language.labels import is_total, subject
from tieout.language.periods import without_periods
from tieout.read.document import HeaderPath

Cells = Sequence[Sequence[Fact | None]]
_ASIDE = re.compile(
    r"(?i)\((?:[^()]*(?:\d|in \w+s\b|weeks)[^()]*|\w?)\)|\b(?:(?:un)?audited|fiscal|years?|ended|as of|at|for the)\b"
)


class _Case(NamedTuple):
    """A formula in one column, or if it runs across, in one row."""

    formula: Formula
    place: int
    relation: Relation
    is_down: bool


class TableSums:
    """The formulas of one table, and the ties that they give."""

    def __init__(self, table: FactTable) -> None:
        self.table, width = table, len(table.table.headers)
        self.rows: Cells = [(*row, *[None] * (width - len(row))) for row in table.grid]
        self.columns: Cells = list(zip(*self.rows, strict=True))

    @cached_property
    def down(self) -> list[Formula]:
        return Search(self._row_lines).formulas() if self.columns else []

    @cached_property
    def across(self) -> list[Formula]:
        found = Search(self._column_lines).formulas() if len(self.columns) > 2 else []
        return [formula for formula in found if formula.terms[1:] and self._makes_sense_across(formula)]

    @cached_property
    def _row_lines(self) -> list[Line]:
        lines: list[Line] = []
        opening: Period | None = None  # the day of the last balance above
        rows, firsts = self.table.table.rows, [next(filter(None, facts), None) for facts in self.rows]
        is_by_year = (
            sum(not row.name and bool(first) for row, first in zip(rows, firsts, strict=True)) * 3 >= len(rows) > 5
        )
        for row, facts, first in zip(rows, self.rows, firsts, strict=True):
            label = first.label if first and is_by_year else row.name  # a label may stand beside several years
            kin = (subject(label), is_by_year and first and first.period)
            ends_all = is_total(label) and label in ROWS["grand_total"]
            amounts = [fact and fact.amount for fact in facts]
            lines.append(Line(amounts, self._role(label, first, opening), ends_all, tuple(filter(None, kin))))
            opening = first.period if first and first.period and first.period.months == INSTANT else opening
        return lines

    @cached_property
    def _column_lines(self) -> list[Line]:
        return [
            Line(
                [fact.amount if fact and fact.amount.unit != PERCENT else None for fact in facts],
                "item" if SUMS.isdisjoint(name) else "result",
                kin=(period, path[-1:]),
            )
            for path, name, period, facts in zip(
                self.table.table.header_paths, self._names, self._periods, self.columns, strict=True
            )
        ]

    @cached_property
    def _names(self) -> list[tuple[str, ...]]:
        return [column_name(path) for path in self.table.table.header_paths]

    @cached_property
    def _periods(self) -> list[Period | None]:
        return [mode([fact.period for fact in facts if fact] or [None]) for facts in self.columns]

    def _role(self, label: str, fact: Fact | None, opening: Period | None) -> Role:
        """Return what a row's label promises, or else what the first reading of the table found it to be."""
        kind, period = self.table.setting.kind, fact and fact.period
        is_closing = opening and period and period.months == INSTANT and period.order > opening.order
        is_stated = (fact and fact.concept in STATED_SUMS.get(kind, ())) or (is_closing and kind == "cash_flow")
        if is_total(label) or not label or is_stated:
            return "total"
        is_named = any(label in labels for labels in (ROWS["subtotal"], ROWS["closing"], RESULTS))
        is_result = is_named or is_closing or not SUMS.isdisjoint(words(label)) or (fact and fact.is_total)
        return "result" if is_result else "item"

    def _makes_sense_across(self, formula: Formula) -> bool:
        """Return whether columns add up in most rows, and mix periods only in a change or in a longer period."""
        lines = [formula.total, *dict(formula.terms)]
        filled = sum(bool(amount) for amount in self._column_lines[formula.total].amounts)
        is_mixed = len({self._periods[line] for line in lines}) > 1 and any(sign < 0 for _, sign in formula.terms)
        is_named = any(self._column_lines[line].role != "item" for line in lines)
        return 2 * len(formula.holds) >= filled and (is_named or not is_mixed or len(lines) == 3)

    @cached_property
    def percent_columns(self) -> set[int]:
        """The columns of percentages. Often only a column's first figure, or only its header, has the sign."""
        firsts = [next((fact for fact in facts if fact and fact.amount.value), None) for facts in self.columns]
        signed = {at for at, fact in enumerate(firsts) if fact and fact.amount.unit == PERCENT}
        named = {at for at, name in enumerate(self._names) if not PERCENTAGES.isdisjoint(name[-3:])}
        return (signed if len(signed) < sum(map(bool, firsts)) else set()) | named

    @cached_property
    def relations(self) -> list[Relation]:
        found = [
            _Case(formula, at, relation, is_down)
            for is_down, formulas, lines in ((True, self.down, self.rows), (False, self.across, self.columns))
            for formula in formulas
            for at, relation in _relations(formula, lines, is_down)
        ]
        proven = [
            case for case in found if case.relation.holds and is_telling(case.relation) and case.formula.proof >= 0
        ]
        cleared = {id(fact) for case in proven for fact in case.relation.figures}
        adding = {case.place for case in proven if case.is_down}
        failing = [case for case in found if not case.relation.holds and self._is_meant(case, adding)]
        failing = [
            case
            for case in failing
            if case.formula.proof >= 0 or case.formula.is_plain or self.table.setting.kind == "income_statement"
        ]
        failures = Counter(case.formula for case in failing)
        return [case.relation for case in found if case.relation.holds] + [
            replace(case.relation, certainty=self._certainty(case, failures[case.formula], cleared)) for case in failing
        ]

    def _is_meant(self, case: _Case, adding: set[int]) -> bool:
        """Return whether a formula is meant for a place at all: averages, rates and growth do not add up."""
        formula, at, relation, is_down = case
        if not is_down:
            return not is_rate(relation.figures)
        rows = range(formula.terms[0][0], formula.total)
        if any(
            self.table.table.rows[row].cells[at : at + 1] not in ((), (None,)) and not self.rows[row][at]
            for row in rows
        ):
            return False  # a term is "n/m", or could not be read
        if at in self.percent_columns or any(fact.amount.unit == PERCENT for fact in relation.figures):
            alike = (place for place in formula.holds if self._names[place] == self._names[at])
            return any(place in self.percent_columns or is_rate([self.rows[formula.total][place]]) for place in alike)
        return not formula.holds or at in adding or self._names[at] in {self._names[place] for place in formula.holds}

    def _certainty(self, case: _Case, failures: int, cleared: set[int]) -> Certainty:
        """Return how sure it is that a failure is the report's, and not that of a wrongly inferred formula.

        One wrong figure leaves the formula whole elsewhere, and has no other sum that vouches for it.
        """
        formula, _, relation, _ = case
        suspects = [(fact.amount, mend) for fact, mend in relation.mends() if id(fact) not in cleared]
        allowed = max(2 if case.is_down and self._is_promised(formula) else 1, len(formula.holds))
        if failures > allowed or not any(may_be_for(*pair) for pair in suspects):
            return Certainty.GUESS
        is_slip = any(slip_between(*pair) for pair in suspects)
        if case.is_down and formula.shape in ("run", "gapped") and not self._has_rates(case):
            return self._certainty_of_footing(formula, relation, is_slip)
        is_turned = (-relation.figure.amount).agrees(relation.expected)  # a change is signed by its effect
        if formula.proof < BEYOND_DOUBT or failures > 1 or is_turned or not (is_slip or formula.nearness >= 1):
            return Certainty.GUESS
        is_named = not case.is_down and self._column_lines[formula.total].role != "item" and len(formula.holds) > 1
        return Certainty.SURE if is_slip or is_named else Certainty.QUERY

    def _is_promised(self, formula: Formula) -> bool:
        """Return whether a row's label says that it is the sum of just such terms."""
        is_simple = formula.is_plain or (formula.shape == "run" and self.table.setting.kind == "income_statement")
        return self._row_lines[formula.total].role == "total" and is_simple

    def _has_rates(self, case: _Case) -> bool:
        return case.place in self.percent_columns or is_rate(case.relation.figures)

    def _certainty_of_footing(self, formula: Formula, relation: Relation, is_slip: bool) -> Certainty:
        """Return how sure a failure down a column is. The more its label promises, the less proof it takes."""
        role, is_statement = self._row_lines[formula.total].role, self.table.setting.kind in STATEMENTS
        is_promised = self._is_promised(formula)
        is_proven, is_likely = formula.proof >= BEYOND_DOUBT, formula.proof + formula.nearness >= BEYOND_DOUBT
        if len(relation.operands) < 2:
            is_sure = is_promised and relation.is_far and (is_slip or is_proven)
            return Certainty.SURE if is_sure else Certainty.GUESS
        if is_promised:
            is_sure = is_statement or is_slip or (is_likely and is_telling(relation))
        elif not formula.holds:
            is_sure = is_slip and is_likely
        elif role == "item":
            is_sure = (is_slip and is_likely) or (is_proven and len(formula.holds) > 1)
        else:
            is_sure = is_slip or is_proven or (is_likely and is_statement)
        if is_sure:
            return Certainty.SURE
        return Certainty.QUERY if (is_promised or is_proven) and formula.nearness >= 1 else Certainty.GUESS


def _relations(formula: Formula, lines: Cells, is_down: bool) -> Iterator[tuple[int, Relation]]:
    kind: Kind = "foot" if is_down and formula.shape != "kin" else "cross-foot"
    for at, total in enumerate(lines[formula.total]):
        terms = [(fact, sign) for line, sign in formula.terms if (fact := lines[line][at])]
        if total and terms and (formula.places is None or at in formula.places):
            yield at, Relation.of_sum(kind, total, terms)


def is_telling(relation: Relation) -> bool:
    """Return whether a sum has figures that are large for their rounding."""
    return sum(abs(fact.amount.value) > 20 * fact.amount.slack for fact in relation.figures) > 1


def is_rate(facts: Sequence[Fact | None]) -> bool:
    """Return whether figures are percentages or amounts per something, which need not add up."""
    units = [fact.amount.unit or "" for fact in facts if fact]
    return 2 * sum(unit == PERCENT or "/" in unit for unit in units) > len(units)


@lru_cache(maxsize=4096)
def column_name(path: HeaderPath) -> tuple[str, ...]:
    """Return what a column's headers say besides its period."""
    return tuple(word for header in path for word in words(_ASIDE.sub("", without_periods(header))))
