"""Sums of rows that no source prints, but that a query may mean."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from tieout.core.amounts import PERCENT
from tieout.match.index import Index
from tieout.match.items import Item
from tieout.match.query import Query
from tieout.match.series import RATES, SUM, TimeSeries, Total

_OF_WHICH = re.compile(r"of which|varav|davon", re.IGNORECASE)
_TABLES, _MOST_TERMS, _MOST_ENTRIES = 5, 12, 20_000  # how many of each are tried


def sums_for(query: Query, items: Sequence[Item], index: Index) -> list[TimeSeries]:
    """Return sums over the tables of some items, which come best first."""
    telling, tables = query.subject.keys() - index.untelling, dict[object, list[Item]]()
    for item in items:
        first = item.facts[0]
        if not item.mentions and not item.is_change and first.amount.unit != PERCENT and telling & item.ideas:
            key = id(item.group), item.column, first.amount.unit, first.series and first.series.indicator
            tables.setdefault(key, []).append(item)
    found: dict[frozenset[Item], TimeSeries] = {}
    for rows in islice(tables.values(), _TABLES):
        if total := _total(rows[0], telling, index):
            found[frozenset(total.rows)] = total
        for terms in (_alike(rows, telling), *(_listed(rows, telling) if query.phrase.lists else ())):
            if 1 < len(terms) <= _MOST_TERMS:
                found.setdefault(frozenset(terms), TimeSeries.sum_of(terms))
    return list(found.values())


def _named(item: Item, telling: set[str]) -> set[str]:
    return {idea for name in item.names for idea in name if idea in telling}


def _alike(rows: Sequence[Item], telling: set[str]) -> list[Item]:
    """Return the rows that have the same of the subject's words as the best one: all loans from one bank."""
    lines = [row for row in rows if "total" not in row.names[0] and not _OF_WHICH.match(row.title)]
    shared = [(telling & row.ideas, _named(row, telling)) for row in lines]
    return [row for row, ideas in zip(lines, shared, strict=True) if ideas == shared[0]]


def _listed(rows: Sequence[Item], telling: set[str]) -> Iterator[list[Item]]:
    """Yield a row for each thing that the subject lists, and if their headings differ, those under the first's."""
    yield (chosen := _one_of_each(rows, telling))
    if len({row.facts[0].section for row in chosen}) > 1:
        yield _one_of_each([row for row in rows if row.facts[0].section == chosen[0].facts[0].section], telling)


def _one_of_each(rows: Sequence[Item], telling: set[str]) -> list[Item]:
    chosen: list[Item] = []
    for row in sorted(rows, key=lambda row: row.facts[0].is_total):
        is_new = _named(row, telling).difference(*(_named(other, telling) for other in chosen))
        if is_new and all(row.facts[0].is_total == other.facts[0].is_total for other in chosen):
            chosen.append(row)
    return chosen


def _total(lead: Item, telling: set[str], index: Index) -> Total | None:
    """Return a column's sum over all its rows, or over those that are named, where the table prints no total."""
    column = index.columns.get((id(lead.group), lead.column), ())
    if lead.is_primary or not RATES.isdisjoint(lead.names[0]) or any(row.facts[0].is_total for row in column):
        return None
    named = {idea for idea in telling if any(idea in row.ideas for row in column)}
    rows = [row for row in column if named <= row.ideas and row.facts[0].amount.unit == lead.facts[0].amount.unit]
    is_ledger = bool(lead.facts[0].evidence.cell) and any(row.facts[1:] for row in rows)
    if not (rows[1:] or is_ledger) or sum(len(row.facts) for row in rows) > _MOST_ENTRIES:
        return None
    name = rows[0].title if len({row.title for row in rows}) == 1 else lead.column or "all rows"
    return Total(rows[0], name, SUM, signed=rows[0].is_signed, rows=tuple(rows))
