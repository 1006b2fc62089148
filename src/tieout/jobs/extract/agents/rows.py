"""Looks that read figures from tables by their labels."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from tieout.calc.operations import table_sum
from tieout.core.amounts import plain
from tieout.core.dates import find_dates
from tieout.core.facts import Fact
from tieout.core.periods import Period
from tieout.facts.parts import STATEMENTS
from tieout.facts.tables import FactTable
from tieout.jobs.extract.agents.task import Task, best_first, spelt_out
from tieout.jobs.extract.agents.top_line import INCOME, only_revenue
from tieout.jobs.extract.aspects import has_dimensions, has_period
from tieout.jobs.extract.readings import Reading
from tieout.jobs.extract.values import fitted
from tieout.taxonomy import concepts


class _Hit(NamedTuple):
    rank: tuple[int, ...]  # of its heading, its spelling and its label, and last 0 for a total; lower is better
    fact: Fact
    table: FactTable


def read_row(task: Task) -> Iterator[Reading]:
    """Read the row that fits best, and the next few as second choices."""
    if task.look.adds:
        return _read_sum(task)
    return best_first(reading for hit in _ranked(task) for reading in _reading(task, [hit]))


def _ranked(task: Task) -> list[_Hit]:
    """Return the rows that answer to a field, the best first. The matcher decides where the schema does not."""
    hits = sorted(_hits(task), key=lambda hit: hit.rank)
    listed = len(list(spelt_out(task.look.labels or task.spec.labels)))  # later labels are the taxonomy's
    rivals = [hit for hit in hits if hit.rank[0] == hits[0].rank[0] and min(hit.rank[2], listed) <= hits[0].rank[2]]
    if len({abs(hit.fact.amount.value) for hit in rivals}) < 2:
        return hits
    from tieout.jobs.extract.agents.rivals import likely_places  # late, since it loads the matcher's weights

    likely = likely_places(task, {hit.table for hit in rivals}, hits[0].fact.period)
    return sorted(hits, key=lambda hit: not (hit.fact.evidence in likely and hit in rivals))


def _read_sum(task: Task) -> Iterator[Reading]:
    """Read the sum of all the rows that fit in one table. A subtotal that fits stands for its terms."""
    by_table: dict[int, list[_Hit]] = {}
    for hit in _hits(task):
        by_table.setdefault(id(hit.table), []).append(hit)
    tables = sorted(by_table.values(), key=lambda hits: min(hit.rank for hit in hits))
    # Where notes have no titles, the same word heads income, repairs and costs. The largest is the cost itself.
    if tables and tables[0][0].rank[0] == len(task.look.under) > 0:
        tables.sort(key=lambda hits: -max(abs(hit.fact.amount.value) for hit in hits))
    return best_first(reading for hits in tables for reading in _reading(task, _terms(hits)))


def read_terms(task: Task) -> Iterator[Reading]:
    """Read the sum of the best subtotal's terms, which is a second reading of it from other figures."""
    best = next(iter(_ranked(task)), None)
    for footing in best.table.footings if best else ():
        terms = [term for term in footing.terms if term.amount.value]
        if best and footing.total is best.fact and sum(term.amount.value for term in terms) == footing.computed.value:
            hits = [best._replace(fact=term) for term in terms]
            yield from (replace(reading, footings=()) for reading in (_reading(task, hits) if hits else ()))


def read_period(task: Task) -> Iterator[Reading]:
    """Read the day on which the statements' latest period ends, or their latest year, from their column headers."""
    own, calendar = task.source.period, task.source.calendar
    if own and own.interim and task.spec.period == "year":
        own = calendar.dated(Period(own.year - 1)) if calendar.month else None
    end = own.end if own else None
    tables = [table for section in task.sections if section.kind in STATEMENTS for table in section.tables]
    for table in sorted(tables, key=lambda table: len(table.periods)) if end else []:
        heads = [cell for line in table.table.lines[:4] for cell in line.cells]
        whole = [cell for cell in heads if any(span.value == end for span in find_dates(cell.text))]
        years = [cell for cell in heads if end and str(end.year) in cell.text]
        if end and (whole or years) and any(period and period.end == end for period in table.periods):
            yield task.reading(end, [(whole or years)[0].evidence(task.source.name)])
            return


def _hits(task: Task) -> Iterator[_Hit]:
    labels, spec = task.labels, task.spec
    is_revenue = labels.match("revenue")
    tables = ((section.kind, table) for section in task.sections for table in section.tables)
    for table in (t for kind, t in tables if spec.part or t.may_name(labels) or (is_revenue and kind == INCOME)):
        key = table, spec.period, spec.part
        if key not in task.memory:
            task.memory[key] = list(_with_aspects(task, table))
        for fact, other_names in task.memory[key]:
            match = labels.match(fact.label) or next(filter(None, map(labels.match, other_names)), None)
            is_dated = fact.period and fact.is_dated
            if not match or not (is_dated or task.look.undated) or task.look.unit not in (None, fact.amount.unit):
                continue
            if (place := task.rank_of(fact.section)) is not None and fitted(fact.amount, task.spec):
                yield _Hit((place, match.typos, match.rank, not fact.is_total), fact, table)


def _with_aspects(task: Task, table: FactTable) -> Iterator[tuple[Fact, tuple[str, ...]]]:
    """Yield the figures that are of the field's period and part, or undated, with what else may name them.

    Where a row is a period, as in changes in equity, that is its column. Where it is a part, its concept.
    """
    revenue = () if task.spec.part else only_revenue(table)
    for row in table.grid:
        for fact, of_column in zip(row, table.periods, strict=False):
            is_revenue = fact in revenue  # and so the whole company's, though its label names a product
            if not fact or not has_dimensions(_as_whole(fact) if is_revenue else fact, task.spec):
                continue
            is_dated = fact.period and fact.is_dated
            if (is_dated and not has_period(fact.period, task.spec, task.source)) or fact.due:
                continue
            names: tuple[str, ...] = (fact.column or "",) if is_dated and not of_column else ()
            if task.spec.part:
                names += (*(fact.headers or ()), *_labels_of(fact.concept))
            yield fact, (*names, "revenue") if is_revenue else names


def _as_whole(fact: Fact) -> Fact:
    return replace(fact, dimensions=fact.dimensions._replace(part=None))


def _labels_of(concept: str | None) -> list[str]:
    return [label for label in concepts()[concept].labels if not set(label) & set("*!")] if concept else []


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
        period, about = (facts[0].period, facts[0].about) if facts[0].is_dated else (None, "")
        yield task.reading(amount, evidence, program=program, period=period, footings=footings, about=about)
