"""Whether a figure in a table of money is money, a count of shares or an amount per share, where nothing says so."""

import re
from collections.abc import Sequence
from functools import cached_property

from tieout.core.units import measure_declared
from tieout.facts.learned import score, word_features
from tieout.facts.setting import Setting
from tieout.read.document import Table

KINDS = ("shares", "per share", "count")
_MAY_APPLY = re.compile(r"share|stock|option|\bunits?\b|award|[rp]su|\beps\b|number|price|warrant|dilut|dividend")
_NO_DIGIT, _CENTS = re.compile(r"[^\d.]"), re.compile(r"\.\d\d\)?$")
_ONLY_SHARES = re.compile(r"(?i)\(?(?:number of shares|(?:number of )?shares,? in \w+|(?:in )?\w+ of shares)\)?:?")


class Quantities:
    """The features come in groups whose scores add up: the table's with a column's, a row's, and a cell's own."""

    def __init__(self, table: Table, setting: Setting) -> None:
        self._table, self._setting = table, setting
        self._scores: dict[object, list[float]] = {}

    @cached_property
    def applies(self) -> bool:
        """Whether the table is in a report whose money has a scale, and speaks of shares or prints no dollar sign."""
        table, setting = self._table, self._setting
        if not (setting.report.has_statements and setting.report.is_english) or (setting.measure.scale or 1) == 1:
            return False
        texts = (*setting.intro, setting.title, table.stub, *table.headers, *(row.name for row in table.rows))
        return bool(_MAY_APPLY.search(" ".join(texts).lower())) or (
            setting.measure.unit == "USD" and not self._has_sign
        )

    @cached_property
    def _has_sign(self) -> bool:
        return any("$" in cell.text for line in self._table.lines for cell in line.cells)

    @cached_property
    def _is_all_shares(self) -> bool:
        """Whether its own caption speaks of shares alone, as "(Shares in thousands)" does."""
        captions = (*self._setting.intro[-2:], self._table.stub)
        is_money = self._has_sign or any(measure_declared(text).scale for text in captions)
        return not is_money and any(map(_ONLY_SHARES.fullmatch, captions))

    def kind(self, row: int, column: int, text: str) -> str | None:
        """Return one of KINDS, or None for money in the table's scale."""
        if self._is_all_shares:
            return "shares"
        shape = shape_of(text)
        for key, features in ((("row", row), self.row_features), (("column", column), self.column_features)):
            if key not in self._scores:
                found = features(key[1])
                self._scores[key] = [score(kind, found) for kind in KINDS]
        if shape not in self._scores:
            self._scores[shape] = [score(kind, shape) for kind in KINDS]
        groups = self._scores["row", row], self._scores["column", column], self._scores[shape]
        odds, kind = max(zip(map(sum, zip(*groups, strict=True)), KINDS, strict=True))
        return kind if odds > 0 else None

    def column_features(self, column: int) -> set[str]:
        table, setting = self._table, self._setting
        texts = [cell.text for row in table.rows if row.cells and (cell := row.cells[column])]
        path = table.header_paths[column]
        return {
            "bias",
            f"table has sign:{self._has_sign}, scale:{any(measure_declared(text).scale for text in setting.intro)}",
            *_signs("column", texts),
            *word_features("intro", *setting.intro, table.stub, setting.title),
            *word_features("header", *path, pairs=True),
        }

    def row_features(self, row: int) -> set[str]:
        rows = self._table.rows
        headings = [above.name for above in rows[:row] if not above.cells][-2:]
        texts = [cell.text for cell in rows[row].cells if cell]
        return {
            *_signs("row", texts),
            *word_features("label", rows[row].name, pairs=True),
            *word_features("heading", *(headings[-1:] or self._setting.intro[-1:]), pairs=True),
            *word_features("outer heading", *headings[:-1]),
            *word_features("above", rows[row - 1].name if row else ""),
        }


def shape_of(text: str) -> tuple[str, ...]:
    whole, _, fraction = _NO_DIGIT.sub("", text).partition(".")
    return f"cell has:{min(2, len(fraction))} decimals", f"cell has:{len(whole)} digits", f"cell has sign:{'$' in text}"


def _signs(role: str, texts: Sequence[str]) -> list[str]:
    signed, cents = any("$" in text for text in texts), any(map(_CENTS.search, texts))
    return [f"{role} has sign:{signed}, cents:{cents}"]
