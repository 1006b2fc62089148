"""Looks that read figures from tables by their labels."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from tieout.calc.operations import table_sum
from tieout.core.amounts import plain
from tieout.core.dates import find_dates
from tieout.core.facts import Fact
from tieout.facts.parts import STATEMENTS
from tieout.facts.source import Source
from tieout.facts.tables import FactTable
from tieout.fields.agents.task import Task, best_first
from tieout.fields.readings import Reading
from tieout.fields.values import fitted


class _Hit(NamedTuple):
    rank: tuple[int, ...]
    fact: Fact
    table: FactTable


def read_row(task: Task) -> Iterator[Reading]:
    """The row that fits best, a total before a line of the same name."""
    if task.look.adds:
        return _read_sum(task)
    hits = sorted(_hits(task), key=lambda hit: hit.rank)
    return best_first(reading for hit in hits for reading in _reading(task, [hit]))


def _read_sum(task: Task) -> Iterator[Reading]:
    """All the rows that fit in one table, added up. A subtotal that fits stands for its terms."""
    by_table: dict[int, list[_Hit]] = {}
    for hit in _hits(task):
        by_table.setdefault(id(hit.table), []).append(hit)
    tables = sorted(by_table.values(), key=lambda hits: min(hit.rank for hit in hits))
    # Where notes have no titles, the same word heads income, repairs and costs. The largest is the cost itself.
    if tables and tables[0][0].rank[0] == len(task.look.under) > 0:
        tables.sort(key=lambda hits: -max(abs(hit.fact.amount.value) for hit in hits))
    return best_first(reading for hits in tables for reading in _reading(task, _terms(hits)))


def read_terms(task: Task) -> Iterator[Reading]:
    """The rows that the best subtotal stands for, added up: a second reading of it, from other figures."""
    best = min(_hits(task), key=lambda hit: hit.rank, default=None)
    for footing in best.table.footings if best else ():
        terms = [term for term in footing.terms if term.amount.value]
        if best and footing.total is best.fact and sum(term.amount.value for term in terms) == footing.computed.value:
            hits = [best._replace(fact=term) for term in terms]
            yield from (replace(reading, footings=()) for reading in (_reading(task, hits) if hits else ()))


def read_period(task: Task) -> Iterator[Reading]:
    """The day on which the statements' latest period ends, from their column headers."""
    end = task.source.period.end if task.source.period else None
    tables = [table for section in task.sections if section.kind in STATEMENTS for table in section.tables]
    for table in sorted(tables, key=lambda table: len(table.periods)) if end else []:
        heads = [cell for line in table.table.lines[:4] for cell in line.cells]
        whole = [cell for cell in heads if any(span.value == end for span in find_dates(cell.text))]
        years = [cell for cell in heads if end and str(end.year) in cell.text]
        if end and (whole or years) and any(period and period.end == end for period in table.periods):
            yield task.reading(end, [(whole or years)[0].evidence(task.source.name)])
            return


def _hits(task: Task) -> Iterator[_Hit]:
    labels = task.labels
    for table in (table for section in task.sections for table in section.tables if table.may_name(labels)):
        if table not in task.memory:
            task.memory[table] = list(_not_of_other_years(task.source, table))
        for fact, column in task.memory[table]:
            match = labels.match(fact.label) or (column and labels.match(column))
            if not match or not (fact.period or task.look.undated) or task.look.unit not in (None, fact.amount.unit):
                continue
            if (place := task.rank_of(fact.section)) is not None and fitted(fact.amount, task.spec):
                yield _Hit((place, match.typos, match.rank, not fact.is_total), fact, table)


def _not_of_other_years(source: Source, table: FactTable) -> Iterator[tuple[Fact, str | None]]:
    """Where the rows are periods, as in a statement of changes in equity, the column may name the figure."""
    current = [period and source.is_current(period) for period in table.periods]
    for row in table.grid:
        for fact, is_current in zip(row, current, strict=False):
            if fact and is_current:
                yield fact, None
            elif fact and is_current is None and (not fact.period or source.is_current(fact.period)):
                yield fact, None if fact.period in table.periods else fact.column


def _terms(hits: list[_Hit]) -> list[_Hit]:
    best = min(hits, key=lambda hit: hit.rank)
    hits = [hit for hit in hits if hit.fact.column == best.fact.column and hit.rank[0] == best.rank[0]]
    covered = {id(term) for hit in hits for term in _all_terms(hit.fact, hit.table)}
    terms = [hit for hit in hits if id(hit.fact) not in covered]
    return [hit for hit in terms if hit.fact.amount.value] or terms[:1]


def _all_terms(total: Fact, table: FactTable) -> Iterator[Fact]:
    for term in (term for footing in table.footings if footing.total is total for term in footing.terms):
        yield term
        yield from _all_terms(term, table)


def _reading(task: Task, hits: list[_Hit]) -> Iterator[Reading]:
    facts = [hit.fact for hit in hits]
    total = table_sum([facts[0].amount, *(replace(fact.amount, unit=facts[0].amount.unit) for fact in facts[1:])])
    if amount := fitted(total, task.spec):
        sign = -1 if amount.value != total.value else 1
        program = " + ".join(plain(sign * fact.amount.value) for fact in facts) if len(facts) > 1 else None
        read = set(map(id, facts))
        footings = tuple(f for f in hits[0].table.footings if not read.isdisjoint(map(id, (f.total, *f.terms))))
        evidence = (fact.evidence for fact in facts)
        yield task.reading(amount, evidence, program=program, period=facts[0].period, footings=footings)
