"""The cells of a table that should hold a figure and do not, so that no sum of its rows is whole."""

from collections.abc import Sequence

from tieout.core.amounts import Amount
from tieout.read.document import Table
from tieout.read.grid.cells import is_gap


def gaps_in(
    table: Table, figures: Sequence[Sequence[Amount | None]], years: Sequence[int | None]
) -> list[frozenset[int | None]]:
    """Return for each column the years of the rows that say "n/a" or "tbd" in it, or have a formula's error.

    `years` has one for each row, which is None where the row names none.
    """
    gaps = [set[int | None]() for _ in table.headers]
    for row, amounts, year in zip(table.rows, figures, years, strict=True):
        for column, cell, amount in zip(gaps, row.cells, amounts, strict=False):
            if cell and not amount and is_gap(cell.text):
                column.add(year)
    return list(map(frozenset, gaps))
