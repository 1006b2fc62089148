"""A source's tables and sentences into items."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from tieout.core.facts import PART_SEPARATOR, Fact
from tieout.core.machine import collector_paused
from tieout.core.periods import INSTANT, Period
from tieout.core.text import words
from tieout.facts.parts import OTHER_DOCUMENT
from tieout.facts.prose import read_mentions
from tieout.facts.sections import Section
from tieout.facts.source import Source
from tieout.facts.tables import FactTable
from tieout.facts.terms import ideas_of, is_listed, places, terms, terms_of
from tieout.language.labels import is_total
from tieout.match.items import (
    STATISTICS,
    Item,
    Line,
    Name,
    ProseContext,
    column_of,
    ideas_in,
    initials_of,
    is_signed,
    name_of,
    tells_change,
    whose,
    without_periods,
)
from tieout.read.document import Passage

# In a cash flow statement, a row with one of these is a payment or a change, and not that balance or cost.
_BALANCES = frozenset({"inventory", "receivable", "payable", "prepaid", "accrued", "tax"})
_CAPTION = 300  # characters


def read_items(source: Source) -> list[Item]:
    """Its own, without those of its attachments."""
    with collector_paused():
        return list(_in_sections(source))


def table_items(source: Source, section: Section, tables: Iterable[FactTable]) -> Iterator[Item]:
    """Yield the items of some of a section's tables."""
    about, captions = whose(source), _captions(section)
    for table in tables:
        around = about | ideas_in(f"{captions.get(id(table.table.lines[0]), '')} {table.table.stub}")
        yield from _in_table(source, table, around, section.kind)


def _in_sections(source: Source) -> Iterator[Item]:
    about = whose(source)
    for section in source.sections:
        if section.kind != OTHER_DOCUMENT:
            yield from table_items(source, section, section.tables)
            yield from _in_prose(source, section, about)


def _captions(section: Section) -> dict[int, str]:
    """By the identity of each table's first line, the sentence that leads up to it."""
    blocks = [block for block, _ in section.blocks]
    return {
        id(table.lines[0]): before.text[-_CAPTION:].rpartition(". ")[2]
        for before, table in pairwise(blocks)
        if isinstance(before, Passage) and not isinstance(table, Passage) and table.lines
    }


def _in_table(source: Source, table: FactTable, around: frozenset[str], part: str) -> Iterator[Item]:
    lines: dict[tuple[Line, str], list[Fact]] = {}
    said: dict[Line, str] = {}  # by row, what its cells of words add to its label
    filed: dict[int, Period] = {}  # the facts that people look for under another period than their own
    totals = _totals_over(table)
    for index, row in enumerate(table.grid):
        for fact, period in zip(row, table.periods, strict=False):
            if fact:  # a row that gives the period continues the rows of the same name
                is_dated = not period and table.meanings[index].period.year
                line = (without_periods(fact.label), fact.section) if is_dated else index
                lines.setdefault((line, column_of(fact)), []).append(fact)
                opened = period if not table.meanings[index].period.year and _opens(fact, period) else None
                filed |= {id(fact): other} if (other := fact.due or opened) else {}
        cells = zip(table.table.rows[index].cells, row, strict=False)
        said[index] = " ".join(cell.text for cell, fact in cells if cell and not fact and cell.words)
    line_of = {id(fact): line for (line, _), facts in lines.items() for fact in facts}
    summed = {id(footing.total): [line_of[id(term)] for term in footing.terms] for footing in table.footings}
    for (row_key, column), facts in lines.items():
        # An amount and a percentage may stand under one header. A dash, which has no unit, goes with either.
        for unit in dict.fromkeys(fact.amount.unit for fact in facts if fact.amount.value) or [facts[0].amount.unit]:
            alike = [fact for fact in facts if fact.amount.unit == unit or not fact.amount.value]
            wider = around | totals.get(id(alike[0]), frozenset()) | ideas_in(said.get(row_key, ""))
            item = _item(source, table, alike, column, wider)
            flow = {"flow": ""} if part == "cash_flow" and not _BALANCES.isdisjoint(item.names[0]) else {}
            item.names, item.statement, item.line = tuple({**name, **flow} for name in item.names), part, row_key
            item.terms = frozenset(line for fact in alike for line in summed.get(id(fact), ()))
            item.facts = [replace(fact, period=filed[id(fact)]) if id(fact) in filed else fact for fact in alike]
            yield item


def _opens(fact: Fact, column: Period | None) -> bool:
    """Return whether a figure is the balance at the start of its column's period: "the opening balance in 2024"."""
    own = fact.period
    if not own or not column or own.months != INSTANT:
        return False
    return own.end < column.end if own.end and column.end else own.year < column.year


def _totals_over(table: FactTable) -> dict[int, frozenset[str]]:
    """By each fact's identity, the ideas of the totals that it is part of: "Europe" above "Total sales" is sales."""
    ideas: dict[int, frozenset[str]] = {}
    for footing in reversed(table.footings):
        if is_total(footing.total.label) or not is_signed(name_of(footing.total.label)):
            above = ideas_in(footing.total.label) - {"total"} | ideas.get(id(footing.total), frozenset())
            ideas |= dict.fromkeys(map(id, footing.terms), above)
    for footing in table.footings:  # and a total of loans that are all from one bank is about that bank
        shared = (
            frozenset.intersection(*(ideas_in(term.label) for term in footing.terms)) if len(footing.terms) > 1 else ()
        )
        ideas[id(footing.total)] = ideas.get(id(footing.total), frozenset()).union(shared)
    return ideas


def _item(
    source: Source,
    table: FactTable,
    facts: list[Fact],
    column: str,
    around: frozenset[str],
) -> Item:
    fact = facts[0]
    label = without_periods(fact.label) if fact.period else fact.label
    indicator = fact.series.indicator or "" if fact.series else ""
    own = name_of(column) | name_of(indicator) | ({"total": "total"} if fact.is_total and not is_total(label) else {})
    if "loan" in ideas_in(label):  # a balance sheet has loans under two headings, and neither row is all of them
        own |= {idea: idea for idea in ("long", "current") if idea in ideas_in(" ".join(fact.section[-1:]))}
    concept = fact.concept if not fact.series and not fact.dimensions.part else None
    names: tuple[Name, ...] = (
        name_of(label) | own,
        *([name_of(concept.replace("_", " "), exact=False) | own] if concept else ()),
    )
    if initials := initials_of(label):
        names += (dict(terms(initials)), dict(terms(f"{initials}s")))
    above = frozenset().union(*map(ideas_in, fact.section))
    if any(words(text) == ["consolidated"] for text in (*fact.section[-1:], label)):  # it ends the last segment
        above = frozenset(filter(is_listed, above - places()))
    headings = above.union(*map(ideas_in, (label, column, indicator, str(fact.dimensions))))
    headings = headings.union(*map(ideas_in, map(initials_of, (fact.dimensions.part or "").split(PART_SEPARATOR))))
    group = STATISTICS if fact.series and fact.series.entity else table
    is_copied = bool(fact.evidence.span or fact.evidence.cell)  # and may have lost its caption, as a page has not
    unsaid = is_copied and not table.setting.measure.scale and fact.amount.scale == 1 and not fact.series
    rows = 0 if group == STATISTICS else len(table.grid)
    return Item(
        names,
        around | headings,
        facts,
        column,
        tells_change(column),
        scale_unsaid=unsaid,
        table_rows=rows,
        source=source,
        group=group,
    )


def _in_prose(source: Source, section: Section, about: frozenset[str]) -> Iterator[Item]:
    barren: set[str] = set()  # a long table says the same words in every row
    for content, setting in section.texts:
        if content.text in barren:
            continue
        items: dict[tuple[object, ...], Item] = {}
        for fact, mention in read_mentions(content, setting):
            phrase = mention.phrase
            key = fact.sentence, mention.topic, mention.is_change, fact.amount.unit, fact.dimensions[1:]
            if key not in items:
                name = dict(term for run in (*phrase.subject, phrase.other) for term in terms_of(run))
                name |= {"area": ""} if fact.amount.unit == "m2" else {}
                said = ideas_of((*phrase.near, *phrase.context))
                around = about.union(said, *map(ideas_in, fact.section))
                items[key] = Item((name,), around, is_change=mention.is_change, source=source, group=fact.sentence)
                items[key].paragraph = content.text
            items[key].facts = [*items[key].facts, fact]
            move = mention.role.move.kind if mention.role.move else None
            items[key].mentions.append(ProseContext(mention.figure.start, phrase.sign, move, mention.figure.signed))
        if not items:
            barren.add(content.text)
        yield from items.values()
