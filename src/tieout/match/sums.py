"""Sums of rows that no source prints, but that a query may mean."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from tieout.core.amounts import PERCENT
from tieout.core.units import CURRENCIES
from tieout.facts.terms import WEAK, is_listed, places
from tieout.match.index import Index
from tieout.match.items import Item, ideas_in
from tieout.match.query import COUNT, Query
from tieout.match.series import RATES, SUM, Candidate, TimeSeries, Total

_OF_WHICH = re.compile(r"of which|varav|davon", re.IGNORECASE)
_TABLES, _MOST_TERMS, _MOST_ENTRIES = 5, 12, 20_000  # how many of each are tried
_EITHER = 0.5
_TERMS_OF_DEBT = {"current", "long"}
_WAYS = {"north", "south", "east", "west", "central"}


def sums_for(query: Query, items: Sequence[Item], index: Index) -> list[TimeSeries]:
    """Return sums over the tables of some items, which come best first."""
    telling, tables = query.subject.keys() - index.untelling, dict[object, list[Item]]()
    for item in items:
        first = item.facts[0]
        is_counted = first.amount.unit in (None, COUNT) and query.expected_unit == COUNT and _named(item, telling)
        adds_up = is_counted if item.mentions else first.amount.unit != PERCENT and telling & item.ideas
        if adds_up and not item.is_change:
            key = id(item.group), item.column, first.amount.unit, first.series and first.series.indicator
            tables.setdefault(key, []).append(item)
    found: dict[frozenset[Item], TimeSeries] = {}
    for rows in islice(tables.values(), _TABLES):
        if total := _total(rows[0], telling, index):
            found[frozenset(total.rows)] = total
        alike = [] if any(fact.gaps for fact in rows[0].facts) else _alike(rows, telling)  # one of them may be missing
        for terms in (alike, *(_listed(rows, telling) if query.phrase.lists else ())):
            if 1 < len(terms) <= _MOST_TERMS:
                found.setdefault(frozenset(terms), TimeSeries.sum_of(terms))
    return list(found.values())


def over_records(query: Query, index: Index) -> Total | None:
    """Return the sum of all the records of a sheet, such as sales by region and product, that have a query's words."""
    said = query.subject.keys() - WEAK
    for items in index.statistics.values() if said else ():
        series = items[0].facts[0].series
        measure = ideas_in(series.indicator or "") if series else frozenset()
        rows = [item for item in items if said <= item.ideas] if measure and measure - WEAK <= query.background else []
        named = query.own.intersection(idea for item in rows for idea in ideas_in(item.owners[0]))
        rows = [item for item in rows if named <= item.ideas]
        if rows[1:] and RATES.isdisjoint(measure) and _add_up(rows) and all(map(_is_record, items)):
            name = rows[0].title if named else series and series.indicator
            return Total(rows[0], name or "all rows", SUM, signed=rows[0].is_signed, rows=tuple(rows))
    return None


def _add_up(rows: Sequence[Item]) -> bool:
    units = {row.facts[0].amount.unit for row in rows}
    return len(units) == 1 and sum(len(row.facts) for row in rows) <= _MOST_ENTRIES


def _is_record(item: Item) -> bool:
    """Countries come with their regions and the world, and do not add up."""
    fact, owner = item.facts[0], ideas_in(item.owners[0])
    return fact.amount.unit != PERCENT and not fact.is_total and owner.isdisjoint({*places(), "world", "total"} - _WAYS)


def is_named_sum(query: Query, series: TimeSeries) -> bool:
    """Return whether a sum is of just what the subject names: both parts of a line, a column, or listed things."""
    if query.named_concepts and series.item.is_primary:
        return _are_both_terms(query, series.terms)
    if isinstance(series, Total):  # "total sales", of a column of sales that prints no total
        is_said = "total" in query.subject or "sum" in query.phrase.operations
        return is_said and not (ideas_in(series.item.column) - WEAK).isdisjoint(query.subject)
    things = {idea for idea in query.subject.keys() - WEAK if is_listed(idea)}
    terms = [things.intersection(one.item.names[0]) for one in series.operands] if query.phrase.lists else []
    return (
        "sum" in query.phrase.operations and sum(map(len, terms)) == len(things) > 1 and things == set().union(*terms)
    )


def with_sums(query: Query, candidates: Sequence[Candidate], chances: Sequence[float]) -> list[float]:
    """Return the probabilities, with those of rows that the words do not tell apart moved to their sum."""
    places_of = {one.series.item: at for at, one in enumerate(candidates) if not one.series.formula}
    moved = list(chances)
    for at, (series, figures) in enumerate(candidates):
        if figures and series.is_sum and (share := _share_of_sum(query, series)):
            for place in (places_of[row] for row in series.terms if row in places_of):
                moved[at] += share * moved[place]
                moved[place] *= 1 - share
    return moved


def _share_of_sum(query: Query, series: TimeSeries) -> float:
    """A ledger's entries and a bank's loans go by one name. "Fees" may be "Fees, flats" or all such rows."""
    rows = series.terms
    if series.item.mentions:  # "45 owned and 3 rented flats"
        return float(not any(set(row.names[0].values()) <= set(query.subject.values()) for row in rows))
    if series.unit not in CURRENCIES and not series.item.facts[0].evidence.cell:
        return 0
    if len({(row.title, row.facts[0].section, row.owners) for row in rows}) == 1 and not rows[0].is_primary:
        is_ledger = "balance" not in rows[0].ideas and all(one.months is None for one in TimeSeries.of(rows[0]).periods)
        return float(bool(rows[1:]) or is_ledger)
    if _are_both_terms(query, rows):
        return 1 if query.named_concepts else _EITHER
    first_words = {next(iter(row.names[0].values()), None) for row in rows}
    are_kinds = all(row.names[0].keys() - query.background - WEAK and RATES.isdisjoint(row.names[0]) for row in rows)
    is_one_list = len({row.facts[0].section for row in rows}) == len(first_words) == 1 and not rows[0].is_primary
    return _EITHER * (are_kinds and is_one_list and not isinstance(series, Total))


def _are_both_terms(query: Query, rows: Sequence[Item]) -> bool:
    """Return whether they are the short and the long part of something, and the words ask for neither."""
    is_unsaid = query.own.isdisjoint(_TERMS_OF_DEBT) and all(row.concept not in query.named_concepts for row in rows)
    is_short = [row.ideas & _TERMS_OF_DEBT == {"current"} for row in rows]
    return is_unsaid and sorted(is_short) == [False, True] and any("long" in row.ideas for row in rows)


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
    if (
        lead.is_primary
        or lead.mentions
        or not RATES.isdisjoint(lead.names[0])
        or any(row.facts[0].is_total for row in column)
    ):
        return None
    named = {idea for idea in telling if any(idea in row.ideas for row in column)}
    rows = [row for row in column if named <= row.ideas and row.facts[0].amount.unit == lead.facts[0].amount.unit]
    is_ledger = bool(lead.facts[0].evidence.cell) and any(row.facts[1:] for row in rows)
    if not (rows[1:] or is_ledger) or not _add_up(rows):
        return None
    name = rows[0].title if len({row.title for row in rows}) == 1 else lead.column or "all rows"
    return Total(rows[0], name, SUM, signed=rows[0].is_signed, rows=tuple(rows))
