"""A table's rows and columns as lines to search for sums, each with what its label says of it."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from statistics import mode

from tieout.core.amounts import PERCENT
from tieout.core.facts import Fact
from tieout.core.periods import INSTANT, Period
from tieout.core.text import words
from tieout.facts.sum_search import Formula, Line, Role, Search
from tieout.facts.tables import LONGEST_STATEMENT, FactTable
from tieout.facts.vocabulary import ROWS
from tieout.jobs.tie.words import PERCENTAGES, RESULTS, STATED_SUMS, SUMS
from tieout.language.labels import is_total, subject
from tieout.language.periods import without_periods
from tieout.read.document import HeaderPath

Cells = Sequence[Sequence[Fact | None]]
_ASIDE = re.compile(
    r"(?i)\((?:[^()]*(?:\d|in \w+s\b|weeks)[^()]*|\w?)\)|\b(?:(?:un)?audited|fiscal|years?|ended|as of|at|for the)\b"
)


class TableSums:
    """The formulas of one table, down its columns and across its rows."""

    def __init__(self, table: FactTable) -> None:
        self.table, width = table, len(table.table.headers)
        self.rows: Cells = [(*row, *[None] * (width - len(row))) for row in table.grid]
        self.columns: Cells = list(zip(*self.rows, strict=True))
        self.is_list = len(self.rows) > LONGEST_STATEMENT

    @cached_property
    def down(self) -> list[Formula]:
        search = Search(self.row_lines)
        return list(search.totals()) if self.is_list else search.formulas()

    @cached_property
    def across(self) -> list[Formula]:
        found = Search(self.column_lines).formulas() if len(self.columns) > 2 and not self.is_list else []
        return [formula for formula in found if formula.terms[1:] and self._makes_sense_across(formula)]

    @cached_property
    def row_lines(self) -> list[Line]:
        rows, firsts = self.table.table.rows, [next(filter(None, facts), None) for facts in self.rows]
        blank = sum(not row.name and bool(first) for row, first in zip(rows, firsts, strict=True))
        is_by_year = 3 * blank >= len(rows) > 5  # each label stands beside the first of several years
        lines, starts, closings = list[Line](), True, _closings(firsts)
        for at, (row, facts, first) in enumerate(zip(rows, self.rows, firsts, strict=True)):
            label = first.label if first and is_by_year else row.name
            kin = tuple(filter(None, (subject(label), is_by_year and first and first.period)))
            role, ends_all = self._role(label, first, at in closings), is_total(label) and label in ROWS["grand_total"]
            lines.append(Line([fact.amount if fact else None for fact in facts], role, ends_all, kin, starts))
            starts = not row.cells or (starts and not first)
        return lines

    @cached_property
    def column_lines(self) -> list[Line]:
        return [
            Line(
                [fact.amount if fact and fact.amount.unit != PERCENT else None for fact in facts],
                "item" if SUMS.isdisjoint(name) else "result",
                kin=(period, path[-1:]),
            )
            for path, name, period, facts in zip(
                self.table.table.header_paths, self.names, self._periods, self.columns, strict=True
            )
        ]

    @cached_property
    def names(self) -> list[tuple[str, ...]]:
        return [column_name(path) for path in self.table.table.header_paths]

    @cached_property
    def _periods(self) -> list[Period | None]:
        return [mode([fact.period for fact in facts if fact] or [None]) for facts in self.columns]

    def _role(self, label: str, fact: Fact | None, is_closing: bool) -> Role:
        """Return what a row's label promises, or else what the first reading of the table found it to be."""
        kind = self.table.setting.kind
        is_stated = (fact and fact.concept in STATED_SUMS.get(kind, ())) or (is_closing and kind == "cash_flow")
        if is_total(label) or not label or is_stated:
            return "total"
        is_named = any(label in labels for labels in (ROWS["subtotal"], ROWS["closing"], RESULTS))
        is_result = is_named or is_closing or not SUMS.isdisjoint(words(label)) or (fact and fact.is_total)
        return "result" if is_result else "item"

    def _makes_sense_across(self, formula: Formula) -> bool:
        """Return whether columns add up in most rows, and mix periods only in a change or in a longer period."""
        lines = [formula.total, *dict(formula.terms)]
        filled = sum(bool(amount) for amount in self.column_lines[formula.total].amounts)
        is_mixed = len({self._periods[line] for line in lines}) > 1 and any(sign < 0 for _, sign in formula.terms)
        is_named = any(self.column_lines[line].role != "item" for line in lines)
        return 2 * len(formula.holds) >= filled and (is_named or not is_mixed or len(lines) == 3)

    @cached_property
    def percent_columns(self) -> set[int]:
        """The columns of percentages. Often only a column's first figure, or only its header, has the sign."""
        firsts = [next((fact for fact in facts if fact and fact.amount.value), None) for facts in self.columns]
        signed = {at for at, fact in enumerate(firsts) if fact and fact.amount.unit == PERCENT}
        named = {at for at, name in enumerate(self.names) if not PERCENTAGES.isdisjoint(name[-3:])}
        return (signed if len(signed) < sum(map(bool, firsts)) else set()) | named


def _closings(column: Sequence[Fact | None]) -> set[int]:
    """Return the rows that close a roll-forward: a later balance than the last, or its label with a later date."""
    found, last = set[int](), dict[str, Period]()
    for at, fact in enumerate(column):
        if fact and (period := fact.period):
            keys = [without_periods(fact.label)] + ["balance"] * (period.months == INSTANT)
            found |= {at for key in keys if key and key in last and last[key].order < period.order}
            last |= dict.fromkeys(keys, period)
    return found


def is_rate(facts: Sequence[Fact | None]) -> bool:
    """Return whether figures are percentages or amounts per something, which need not add up."""
    units = [fact.amount.unit or "" for fact in facts if fact]
    return 2 * sum(unit == PERCENT or "/" in unit for unit in units) > len(units)


@lru_cache(maxsize=4096)
def column_name(path: HeaderPath) -> tuple[str, ...]:
    """Return what a column's headers say besides its period."""
    return tuple(word for header in path for word in words(_ASIDE.sub("", without_periods(header))))
