"""The totals that a sheet of records does not print: a column added up over all its rows, or those that are named."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tieout.core.amounts import PERCENT
from tieout.facts.prose.phrase import Phrase
from tieout.match.index import Index
from tieout.match.items import Item, ideas_in
from tieout.match.series import RATES, UNPRINTED, TimeSeries, over_all

_MOST_ROWS = 500


def grand_totals(phrase: Phrase, index: Index) -> Iterator[TimeSeries]:
    query = index.query(phrase)
    for column, items in index.columns:
        measure = ideas_in(column)
        if not measure or not measure <= query.weights.keys() or not measure.isdisjoint(RATES):
            continue
        named = {idea for idea in query.weights if any(idea in item.ideas for item in items)}
        rows = [item for item in items if named <= item.ideas]
        if 1 < len(rows) <= _MOST_ROWS and _add_up(rows):
            fit = query.hit(replace(rows[0], names=({idea: idea for idea in (*sorted(named), "total")},))).fit
            operands = tuple(TimeSeries.of(item, fit) for item in rows)
            yield TimeSeries(
                fit - UNPRINTED, rows[0], column, over_all("table_sum", len(rows)), operands, signed=rows[0].is_signed
            )


def _add_up(rows: Sequence[Item]) -> bool:
    """Rates do not, nor rows among which is a total, nor a row that has two figures for one period."""
    return not any(
        row.facts[0].is_total
        or "world" in row.ideas
        or row.facts[0].amount.unit == PERCENT
        or len({fact.period for fact in row.facts}) < len(row.facts)
        for row in rows
    )
