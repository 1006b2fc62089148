"""Facts gathered into items: one thing that a source measures, with its figure for each period."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import pairwise
from pathlib import PurePath
from typing import NamedTuple

from tieout.core.facts import Fact
from tieout.core.text import words
from tieout.facts.grammar import CUES, SIGNS
from tieout.facts.labels import is_total
from tieout.facts.parts import OTHER_DOCUMENT, STATEMENTS
from tieout.facts.prose import read_mentions
from tieout.facts.source import Section, Source
from tieout.facts.tables import FactTable
from tieout.facts.terms import SIGNED, UNSIGNED, is_listed, places, terms, terms_of
from tieout.facts.vocabulary import concept_of
from tieout.read.document import Passage

Name = Mapping[str, str]  # each idea with its spelling
Line = int | tuple[str, tuple[str, ...]]  # a row's number, or the label and section of rows that continue each other
_ASIDE = re.compile(r"\([^()]*\)")
_PERIOD_WORDS = re.compile(
    r"\b(?:january|february|march|april|may|june|july|august|september|october|november|december"
    r"|years? ended|(?:three|six|nine|twelve) months|weeks|fy|q[1-4]|\d{1,2}(?=,| \d{4}|\W*$))\b|\d{4}(?:-\d\d-\d\d)?",
    re.IGNORECASE,
)
# In a cash flow statement, a row with one of these is a payment or a change, and not that balance or cost.
_BALANCES = frozenset({"inventory", "receivable", "payable", "prepaid", "accrued", "tax"})
_SHORT_SOURCE = 60  # tables; in a longer source only the statements' rows are looked up in the vocabulary
_CAPTION = 300  # characters


class Told(NamedTuple):
    """What a sentence says of one of its figures."""

    start: int  # where in the sentence it stands
    sign: int  # -1 where it speaks of a loss, 1 of a profit
    move: str | None  # "up", "down" or "change"
    signed: bool  # written with a plus or a minus


@dataclass(eq=False)
class Entry:
    """All of an item that is plain data, and so can be kept on disk."""

    names: tuple[Name, ...]
    around: frozenset[str]  # the ideas of its headings and caption
    facts: list[Fact] = field(default_factory=list)
    column: str = ""  # the words of its columns' headers, less their periods
    is_change: bool = False
    part: str = ""  # of the report, for a table's row
    scale_unsaid: bool = False  # in a table that was copied out of a report without its caption
    line: Line | None = None  # what it shares with the other columns of its row
    table_rows: int = 0
    terms: frozenset[Line] = frozenset()  # the lines that it is the total of
    mentions: list[Told] = field(default_factory=list)  # one for each fact in prose


@dataclass(eq=False, kw_only=True)
class Item(Entry):
    """`group` is what it shares with the items that it must be told apart from: its table, or its sentence."""

    source: Source
    group: object

    @cached_property
    def is_primary(self) -> bool:
        """Whether it is in one of the financial statements."""
        return self.part in STATEMENTS

    @cached_property
    def title(self) -> str:
        return title_of(self.facts[0])

    @cached_property
    def regions(self) -> frozenset[str]:
        """The places in the short headings over its table."""
        headings = () if self.mentions or self.is_primary or self.facts[0].series else self.facts[0].section
        return places().intersection(idea for heading in headings if len(heading) < 40 for idea in _name(heading))

    @cached_property
    def head_start(self) -> float:
        """In a search, for the statements' rows and for short labels."""
        return self.is_primary - len(self.names[0]) / 10

    @cached_property
    def is_signed(self) -> bool:
        """A segment's row, such as "Europe", goes by the heading above it."""
        heading = _name(" ".join(self.facts[0].section[-1:])) if not self.mentions else {}
        says_nothing = not self.names[0].keys() & (SIGNED | UNSIGNED) and not any(
            map(is_listed, self.names[0].keys() - places() - {"united", "other", "total", "diluted"})
        )
        return is_signed(heading if says_nothing else self.names[0])

    @cached_property
    def label_is_change(self) -> bool:
        """As "Net increase in cash" is."""
        return not self.mentions and _tells_change(self.facts[0].label)

    @cached_property
    def told_as_loss(self) -> bool:
        """Whether its label counts a loss as positive, as "Net loss" and "Loss (gain) on sales" do."""
        label = self.facts[0].label
        folded = words(_ASIDE.sub(" ", label))
        if re.search(r"\((?!gain|income|profit|earnings|benefit)", label, re.IGNORECASE):
            return False  # "(Loss) income", or a footnote mark that says nothing of the sign
        return {found[0] for at in range(len(folded)) if (found := SIGNS.at(folded, at))} == {-1} and not (
            {"income", "earnings", "resultat"} & set(folded)
        )


def title_of(fact: Fact) -> str:
    """What is measured, without its period."""
    series = fact.series
    parts = (series.indicator, series.entity) if series and series.entity else (fact.label, _column_of(fact))
    return ", ".join(part for part in parts if part and any(map(str.isalpha, part)))


def _column_of(fact: Fact) -> str:
    return "" if fact.column == fact.label else _without_periods(fact.column or "")


def is_signed(ideas: Mapping[str, object]) -> bool:
    """By the first idea that tells: "Income before tax" may have either sign, but "Tax on income" is a cost."""
    return next((idea in SIGNED for idea in ideas if idea in SIGNED or idea in UNSIGNED), False)


def whose(source: Source) -> frozenset[str]:
    """The words that say whose report it is: those of its file's name and its cover that are in no glossary."""
    document = source.document
    cover = [block.text for block in document.blocks[:40] if isinstance(block, Passage) and block.content.page == 1]
    cover = [text for text in cover if len(text) < 80]
    texts = (PurePath(source.name).stem, *cover) if document.page_count else ()
    return frozenset(idea for text in texts for idea in _ideas(text) if not is_listed(idea) and idea.isalpha())


def read_items(source: Source) -> Iterator[Item]:
    """Its own, without those of its attachments."""
    about = whose(source)
    is_short = sum(len(section.tables) for section in source.sections) <= _SHORT_SOURCE
    for section in source.sections:
        if section.kind == OTHER_DOCUMENT:
            continue
        captions = _captions(section)
        for table in section.tables:
            around = about | _ideas(f"{captions.get(id(table.table.lines[0]), '')} {table.table.stub}")
            yield from _in_table(source, table, around, section.kind, is_short)
        yield from _in_prose(source, section, about)


def _captions(section: Section) -> dict[int, str]:
    """By the identity of each table's first line, the sentence that leads up to it."""
    blocks = [block for block, _ in section.blocks]
    return {
        id(table.lines[0]): before.text[-_CAPTION:].rpartition(". ")[2]
        for before, table in pairwise(blocks)
        if isinstance(before, Passage) and not isinstance(table, Passage) and table.lines
    }


def _in_table(source: Source, table: FactTable, around: frozenset[str], part: str, is_short: bool) -> Iterator[Item]:
    lines: dict[tuple[Line, str], list[Fact]] = {}
    said: dict[Line, str] = {}  # by row, what its cells of words add to its label
    periods, totals = set(table.periods), _totals_over(table)
    for index, row in enumerate(table.grid):
        for fact in filter(None, row):
            is_dated = fact.period and fact.period not in periods  # then it continues the rows of the same name
            line = (_without_periods(fact.label), fact.section) if is_dated else index
            lines.setdefault((line, _column_of(fact)), []).append(fact)
        cells = zip(table.table.rows[index].cells, row, strict=False)
        said[index] = " ".join(cell.text for cell, fact in cells if cell and not fact and cell.words)
    line_of = {id(fact): line for (line, _), facts in lines.items() for fact in facts}
    summed = {id(footing.total): [line_of[id(term)] for term in footing.terms] for footing in table.footings}
    for (row_key, column), facts in lines.items():
        # An amount and a percentage may stand under one header. A dash, which has no unit, goes with either.
        for unit in dict.fromkeys(fact.amount.unit for fact in facts if fact.amount.value) or [facts[0].amount.unit]:
            alike = [fact for fact in facts if fact.amount.unit == unit or not fact.amount.value]
            wider = around | totals.get(id(alike[0]), frozenset()) | _ideas(said.get(row_key, ""))
            item = _item(source, table, alike, column, wider, part in STATEMENTS or is_short)
            flow = {"flow": ""} if part == "cash_flow" and not _BALANCES.isdisjoint(item.names[0]) else {}
            item.names, item.part, item.line = tuple({**name, **flow} for name in item.names), part, row_key
            item.terms = frozenset(line for fact in alike for line in summed.get(id(fact), ()))
            yield item


def _totals_over(table: FactTable) -> dict[int, frozenset[str]]:
    """By each fact's identity, the ideas of the totals that it is part of: "Europe" above "Total sales" is sales."""
    ideas: dict[int, frozenset[str]] = {}
    for footing in reversed(table.footings):
        if is_total(footing.total.label) or not is_signed(_name(footing.total.label)):
            above = _ideas(footing.total.label) - {"total"} | ideas.get(id(footing.total), frozenset())
            ideas |= dict.fromkeys(map(id, footing.terms), above)
    for footing in table.footings:  # and a total of loans that are all from one bank is about that bank
        shared = (
            frozenset.intersection(*(_ideas(term.label) for term in footing.terms)) if len(footing.terms) > 1 else ()
        )
        ideas[id(footing.total)] = ideas.get(id(footing.total), frozenset()).union(shared)
    return ideas


def _item(
    source: Source,
    table: FactTable,
    facts: list[Fact],
    column: str,
    around: frozenset[str],
    look_up: bool,
) -> Item:
    fact = facts[0]
    label = _without_periods(fact.label) if fact.period else fact.label
    indicator = fact.series.indicator or "" if fact.series else ""
    own = _name(column) | _name(indicator) | ({"total": "total"} if fact.is_total and not is_total(label) else {})
    if "loan" in _ideas(label):  # a balance sheet has loans under two headings, and neither row is all of them
        own |= {idea: idea for idea in ("long", "current") if idea in _ideas(" ".join(fact.section[-1:]))}
    concept = concept_of(fact.label) if look_up and not fact.series else None
    names = (_name(label) | own, *([_name(concept.replace("_", " "), exact=False) | own] if concept else ()))
    above = frozenset().union(*map(_ideas, fact.section))
    if any(words(text) == ["consolidated"] for text in (*fact.section[-1:], label)):  # it ends the last segment
        above = frozenset(filter(is_listed, above - places()))
    headings = above.union(*map(_ideas, (label, column, indicator)))
    group = "statistics" if fact.series and fact.series.entity else table
    unsaid = bool(fact.evidence.span) and not table.setting.measure.scale and fact.amount.scale == 1 and not fact.series
    rows = 0 if group == "statistics" else len(table.grid)
    return Item(
        names,
        around | headings,
        facts,
        column,
        _tells_change(column),
        scale_unsaid=unsaid,
        table_rows=rows,
        source=source,
        group=group,
    )


def _in_prose(source: Source, section: Section, about: frozenset[str]) -> Iterator[Item]:
    for content, setting in section.texts:
        items: dict[tuple[object, ...], Item] = {}
        for fact, mention in read_mentions(content, setting):
            phrase = mention.phrase
            key = fact.sentence, mention.topic, mention.is_change, fact.amount.unit
            if key not in items:
                name = dict(term for run in (*phrase.subject, phrase.other) for term in terms_of(run))
                name |= {"area": ""} if fact.amount.unit == "m2" else {}
                said = {term.idea for run in (*phrase.near, *phrase.context) for term in terms_of(run)}
                around = about.union(said, *map(_ideas, fact.section))
                items[key] = Item((name,), around, is_change=mention.is_change, source=source, group=fact.sentence)
            items[key].facts.append(fact)
            move = mention.role.move.kind if mention.role.move else None
            items[key].mentions.append(Told(mention.figure.start, phrase.sign, move, mention.figure.signed))
        yield from items.values()


@lru_cache(maxsize=16384)
def _without_periods(text: str) -> str:
    rest = " ".join(_PERIOD_WORDS.sub(" ", text).split()).strip(" ,-–/")
    return rest if terms(rest) or "%" in rest or _tells_change(rest) else ""


@lru_cache(maxsize=16384)
def _ideas(text: str) -> frozenset[str]:
    return frozenset(term.idea for term in terms(text))


def _name(text: str, exact: bool = True) -> dict[str, str]:
    """What stands in brackets may be left unsaid."""
    return {idea: spelling if exact else "" for idea, spelling in terms(_ASIDE.sub(" ", text))}


@lru_cache(maxsize=4096)
def _tells_change(header: str) -> bool:
    folded = words(header)
    return any((cue := CUES.at(folded, at)) and cue[0] in ("up", "down", "change") for at in range(len(folded)))
