"""Footing and cross-footing: a table's formulas in each place, and how sure it is that a failure is the report's.

A formula may have been wrongly inferred, or not be meant for a column. One wrong figure looks otherwise: it leaves the
formula whole elsewhere, is of the right size, and is in no other sum that holds.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from tieout.core.amounts import PERCENT
from tieout.facts.parts import STATEMENTS
from tieout.facts.sum_search import BEYOND_DOUBT, Formula
from tieout.jobs.tie.relation import Certainty, Kind, Relation
from tieout.jobs.tie.slips import may_be_for, slip_between
from tieout.jobs.tie.sums import TableSums, is_rate
from tieout.jobs.tie.words import AVERAGES


class _Case(NamedTuple):
    """A formula in one column, or if it runs across, in one row."""

    formula: Formula
    place: int
    relation: Relation
    is_down: bool


def footings_in(sums: TableSums) -> list[Relation]:
    cases = list(_cases(sums))
    judge = _Judge(sums, [case for case in cases if case.relation.holds])
    failing = [case for case in cases if not case.relation.holds and judge.is_meant(case)]
    failures = Counter(case.formula for case in failing)
    return [case.relation for case in cases if case.relation.holds] + [
        replace(case.relation, certainty=judge.certainty(case, failures[case.formula]))
        for case in failing
        if case.formula.holds or failures[case.formula] <= 2  # what misses in every column adds something else
    ]


def _cases(sums: TableSums) -> Iterator[_Case]:
    for is_down, formulas, lines in ((True, sums.down, sums.rows), (False, sums.across, sums.columns)):
        for formula in formulas:
            kind: Kind = "foot" if is_down and formula.shape != "kin" else "cross-foot"
            for at, total in enumerate(lines[formula.total]):
                terms = [(fact, sign) for line, sign in formula.terms if (fact := lines[line][at])]
                if total and terms and (formula.places is None or at in formula.places):
                    yield _Case(formula, at, Relation.of_sum(kind, total, terms), is_down)


class _Judge:
    def __init__(self, sums: TableSums, holding: list[_Case]) -> None:
        self._sums, self._kind = sums, sums.table.setting.kind
        proven = [case for case in holding if case.relation.is_telling and case.formula.proof >= 0]
        self._cleared = {id(fact) for case in proven for fact in case.relation.figures}
        self._adding = {case.place for case in proven if case.is_down}  # the columns that are seen to add up
        for formula in (case.formula for case in proven if not case.is_down):
            self._adding.update((formula.total, *dict(formula.terms)))

    def is_meant(self, case: _Case) -> bool:
        """Return whether a formula is meant for a place at all: averages, rates and growth do not add up."""
        (formula, at, relation, is_down), sums = case, self._sums
        if formula.proof < 0 and not formula.is_plain and self._kind != "income_statement":
            return False
        if not is_down:
            return not is_rate(relation.figures)
        span = slice(formula.terms[0][0], formula.total)
        cells = zip(sums.table.table.rows[span], sums.columns[at][span], strict=True)
        if any(any(row.cells[at : at + 1]) and not fact for row, fact in cells):
            return False  # a term is "n/m", or could not be read
        alike = [place for place in formula.holds if sums.names[place] == sums.names[at]]
        if not AVERAGES.isdisjoint(sums.names[at]):
            return bool(alike)  # average balances add up, and average prices do not
        if at in sums.percent_columns or any(fact.amount.unit == PERCENT for fact in relation.figures):
            return any(place in sums.percent_columns or is_rate([sums.rows[formula.total][place]]) for place in alike)
        return bool(alike) or at in self._adding or not formula.holds

    def certainty(self, case: _Case, failures: int) -> Certainty:
        formula, at, relation, is_down = case
        suspects = [(fact.amount, mend) for fact, mend in relation.mends() if id(fact) not in self._cleared]
        allowed = max(2 if is_down and self._is_promised(formula) else 1, len(formula.holds))
        if failures > allowed or not any(may_be_for(*pair) for pair in suspects):
            return Certainty.GUESS
        is_slip = any(slip_between(*pair) for pair in suspects)
        has_rates = is_rate(relation.figures) or (is_down and at in self._sums.percent_columns)
        if is_down and formula.shape in ("run", "gapped") and not has_rates:
            return self._down(formula, relation, is_slip)
        is_turned = (-relation.figure.amount).agrees(relation.expected)  # a change may be signed by its effect
        if formula.proof < BEYOND_DOUBT or failures > 1 or is_turned or not (is_slip or formula.nearness >= 1):
            return Certainty.GUESS
        is_named = not is_down and self._sums.column_lines[formula.total].role != "item" and len(formula.holds) > 1
        return Certainty.SURE if is_slip or is_named else Certainty.QUERY

    def _down(self, formula: Formula, relation: Relation, is_slip: bool) -> Certainty:
        """Return how sure a failure down a column is. The more its label promises, the less proof it takes."""
        lines, is_statement = self._sums.row_lines, self._kind in STATEMENTS
        is_promised = self._is_promised(formula)
        is_proven, is_likely = formula.proof >= BEYOND_DOUBT, formula.proof + formula.nearness >= BEYOND_DOUBT
        if len(relation.operands) < 2:
            return Certainty.SURE if is_promised and relation.is_far and (is_slip or is_proven) else Certainty.GUESS
        if relation.figure.amount.value and relation.figure.amount in (fact.amount for fact in relation.operands):
            return Certainty.GUESS  # it repeats one of them, so the others are that one's own terms
        if is_promised:
            is_labelled = bool(self._sums.table.table.rows[formula.total].name)
            is_whole_group = is_labelled and lines[formula.terms[0][0]].starts_group and formula.nearness > 0
            is_close = is_proven or 2 * abs(relation.gap) < abs(relation.figure.amount.value)
            is_sure = is_statement or is_slip or ((is_likely or is_whole_group) and is_close and relation.is_telling)
        elif not formula.holds:
            is_sure = is_slip and is_likely
        elif lines[formula.total].role == "item":
            is_sure = (is_slip and is_likely) or (is_proven and len(formula.holds) > 1 and formula.is_plain)
        else:
            is_sure = is_slip or is_proven or (is_likely and is_statement)
        if is_sure:
            return Certainty.SURE
        return Certainty.QUERY if (is_promised or is_proven) and formula.nearness >= 1 else Certainty.GUESS

    def _is_promised(self, formula: Formula) -> bool:
        """Return whether a row's label says that it is the sum of just such terms."""
        is_simple = formula.is_plain or (formula.shape == "run" and self._kind == "income_statement")
        return self._sums.row_lines[formula.total].role == "total" and is_simple
