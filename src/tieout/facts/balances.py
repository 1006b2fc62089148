"""Whether a figure is a flow over its period, or a balance at its end or its start.

In a statement the kind of statement decides. Elsewhere it is learned from the words of the table.
"""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache

from tieout.facts.learned import score, word_features
from tieout.facts.periods import CLOSING, FLOW, OPENING, row_words
from tieout.facts.setting import Setting
from tieout.facts.vocabulary import ROWS
from tieout.language.labels import is_total
from tieout.language.periods import without_periods
from tieout.language.periods.words import PeriodWords
from tieout.read.document import Table
from tieout.taxonomy import Concept, concept_of

_BEGINS = re.compile(r"(?i)\b(?:beginning|opening|start of|brought forward)\b")
_ENDS = re.compile(r"(?i)\b(?:ending|closing|end of|period[ -]end|year[ -]end|carried forward)\b")
_BY_STATEMENT = {"balance_sheet": CLOSING, "income_statement": FLOW, "comprehensive_income": FLOW}


class Balances:
    """The features come in three groups, so that a cell costs one addition: the table's, a column's and a row's."""

    def __init__(self, table: Table, setting: Setting, columns: Sequence[PeriodWords]) -> None:
        self._table, self._setting, self._columns = table, setting, columns
        self.by_statement = _BY_STATEMENT.get(setting.kind)
        self._filled = [at for at, row in enumerate(table.rows) if row.cells]

    def kinds(self, row: int, said: PeriodWords, headings: Sequence[str], concept: Concept | None) -> list[str | None]:
        """Return the kind of each cell of a row, or None where there is too little to tell by."""
        label, setting, count = self._table.rows[row].name, self._setting, len(self._columns)
        if self.by_statement:
            return [self.by_statement] * count
        if label in ROWS["opening"] or label in ROWS["closing"]:
            return [OPENING if label in ROWS["opening"] else CLOSING] * count
        if not (setting.report.calendar.month and setting.report.is_english):
            if concept:
                return [CLOSING if concept.period == "instant" else FLOW] * count
            is_dated = setting.report.has_statements and setting.kind != "cash_flow"
            told = [said.within(column) for column in self._columns]
            return [CLOSING if is_dated and words.day and not words.has_length else None for words in told]
        features = self.row_features(row, said, headings, concept)
        is_balance, is_opening = score("balance", features), score("opening", features)
        return [
            FLOW if is_balance + balance <= 0 else OPENING if is_opening + opening > 0 else CLOSING
            for balance, opening in self._column_scores
        ]

    @cached_property
    def _column_scores(self) -> list[tuple[float, float]]:
        features = [self.table_features | self.column_features(at) for at in range(len(self._columns))]
        return [(score("balance", some), score("opening", some)) for some in features]

    @cached_property
    def table_features(self) -> set[str]:
        table, setting = self._table, self._setting
        ends = [without_periods(table.rows[at].name) for at in (*self._filled[:1], *self._filled[-1:])]
        return {
            "bias",
            f"in:{setting.kind}",
            *word_features("intro", *setting.intro, table.stub),
            *word_features("title", setting.title),
            *word_features("end row", *ends),
        }

    @cached_property
    def _rolls_forward(self) -> bool:
        labels = [self._table.rows[at].name for at in self._filled]
        dated = sum(bool(row_words(label, self._setting.convention).day) for label in labels)
        return dated > 1 or any(map(_BEGINS.search, labels))

    @cached_property
    def _shapes(self) -> str:
        return "+".join(sorted({_shape(words) for words in self._columns}))

    def column_features(self, column: int) -> set[str]:
        said = _shape(self._columns[column])
        path = self._table.header_paths[column]
        named = f"header is:{_period_of(without_periods(path[-1]) if path else '')}"
        return {f"column is:{said}", named, *word_features("header", *path, pairs=True)}

    def row_features(self, row: int, said: PeriodWords, headings: Sequence[str], concept: Concept | None) -> set[str]:
        label = self._table.rows[row].name
        place = "first" if row == self._filled[0] else "last" if row == self._filled[-1] else "inner"
        columns = self._shapes
        total = next((other.name for other in self._table.rows[row + 1 : row + 20] if is_total(other.name)), "")
        own = _shape(row_words(label, self._setting.convention))
        return {
            f"row is:{_shape(said)}",
            f"label is:{own}",
            f"label is:{own}, {place}",
            f"row:{place}, {is_total(label)}",
            f"concept is:{concept and concept.period}",
            f"concept is:{concept and concept.period}, columns:{columns}",
            *word_features("label", label, pairs=True),
            f"heading is:{_period_of(''.join((headings or self._setting.intro)[-1:]))}",
            f"total is:{_period_of(total)}",
            f"ends:{bool(_ENDS.search(label))}, begins:{bool(_BEGINS.search(label))}",
            f"table has ends:{self._rolls_forward}, {place}, {is_total(label)}",
            *word_features("label under length" if "length" in columns else "label under date", label),
            *word_features("heading", *headings[-2:], pairs=True),
            *word_features("total", total),
        }


@lru_cache(maxsize=1024)
def _period_of(text: str) -> str | None:
    concept = concept_of(text) if text else None
    return concept.period if concept else None


def _shape(words: PeriodWords) -> str:
    return "length" if words.has_length else "day" if words.month else "year" if words.year else "undated"
