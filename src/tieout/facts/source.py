"""A document with its facts: what every job works on."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from itertools import groupby, islice, zip_longest
from typing import NamedTuple

from tieout.core.cache import Records
from tieout.core.dates import Period
from tieout.core.facts import Fact
from tieout.core.findings import Finding
from tieout.core.numbers import Convention
from tieout.core.text import bare, words
from tieout.core.units import Measure, main_currency, measure_declared
from tieout.facts.labels import is_total, subject
from tieout.facts.parts import OTHER_DOCUMENT, STATEMENTS, Part, parts_of
from tieout.facts.periods import column_periods
from tieout.facts.prose import read_prose
from tieout.facts.records import origin_of
from tieout.facts.tables import FactTable, Setting, read_table
from tieout.facts.vocabulary import ROWS
from tieout.read.document import Block, Document, Line, Passage, Row, Table, Text
from tieout.read.layout.kinds import is_note_heading, is_period

_CAPTION = 90  # characters
_SENTENCE_WORDS = 6
_COUNTS = re.compile(r"(?:^|[a-zåäö] )\d{1,3} [a-zåäö]{4}|\d,\d{3}")  # in a label: "48 flats", "Issued: 1,250,000"
_ABOUT_ALL = re.compile(r"\b(?:belopp|amounts|figures|betrage|arsredovisningen)")
_ABOUT_ONE = re.compile(r"nedan|tabell|oversikt|nyckeltal|below|table\b|follow")
_MAY_DECLARE = re.compile(r"belopp|anges|thousand|million|billion|tkr|tusen|sek\b|betr.ge|tausend|teur", re.IGNORECASE)


@dataclass(frozen=True)
class Section:
    """A part of the report, with each of its blocks in its setting. Facts are made when first asked for."""

    kind: str
    title: str
    blocks: tuple[tuple[Block, Setting], ...]

    @cached_property
    def tables(self) -> tuple[FactTable, ...]:
        return tuple(read_table(table, setting) for table, setting in _joined(self.blocks, self.kind in STATEMENTS))

    @property
    def texts(self) -> Iterator[tuple[Text, Setting]]:
        """Whatever is to be read as sentences."""
        return ((text, setting) for block, setting in self.blocks for text in _prose(block))

    @cached_property
    def prose(self) -> tuple[Fact, ...]:
        return tuple(fact for text, setting in self.texts for fact in read_prose(text, setting))


def _prose(block: Block) -> Iterator[Text]:
    """A cell that is not on a page may hold whole sentences, and a row without figures keeps its cells apart."""
    if isinstance(block, Passage):
        cells = block.lines[0].cells
        is_row = len(cells) > 1 and not cells[0].words and not cells[0].places
        yield from () if block.heading else cells if is_row else (block.content,)
        return
    for row in (row for row in block.rows if row.cells):
        counted = row.cells[0] if row.name.isdigit() and row.cells[0] and row.cells[0].text[:1].isalpha() else None
        label = Text.joined([row.label, counted]) if row.label and counted else row.label
        yield from (label,) if label and _COUNTS.search(label.text) else ()
    if not block.lines[0].cells[0].words:
        cells = tuple(cell for row in block.rows for cell in row.cells or (row.label,) if cell)
        yield from (cell for cell in cells if cell.text.count(" ") >= _SENTENCE_WORDS)


class _Outline(NamedTuple):
    """What every job asks of a source, and a kept one can tell without unpacking its pages."""

    period: Period | None
    second_report: Line | None  # its first line


class Source:
    def __init__(self, document: Document) -> None:
        self.attached = tuple(Source(attachment) for attachment in document.attachments)
        self._printed: dict[int, str] = {}
        self.document = document
        if document.slants:
            from tieout.facts.proofreading import proofread  # late, since it loads PDFium and OCR

            scanned = [s for s in self.sections if any(block.lines[0].page in document.slants for block, _ in s.blocks)]
            self.document = proofread(document, (table for section in scanned for table in section.tables))
            if self.document is not document:
                del self._parts, self._outline, self.sections

    @cached_property
    def _parts(self) -> list[Part]:
        return list(_cut_at_sheets(parts_of(tuple(self.document.blocks), self.document.skipped)))

    @cached_property
    def _outline(self) -> _Outline:
        def outline() -> _Outline:
            second = next((part.blocks[0].lines[0] for part in self._parts if part.kind == OTHER_DOCUMENT), None)
            return _Outline(_own_period(self._parts, self.document.convention), second)

        return Records[_Outline](self.document.cache_key).remembered("outline", outline)

    @cached_property
    def sections(self) -> tuple[Section, ...]:
        sections = list(_sections(self._parts, self.document, self.period))
        return tuple(_rescaled(s, sections) if s.kind == "overview" else s for s in sections)

    @property
    def period(self) -> Period | None:
        return self._outline.period

    @property
    def name(self) -> str:
        return self.document.source

    @property
    def text(self) -> str:
        """All that is printed, line by line, with the margins first."""
        return "\n".join(line.text for b in (*self.document.margins, *self.document.blocks) for line in b.lines)

    @property
    def facts(self) -> Iterator[Fact]:
        for section in self.sections:
            yield from (fact for table in section.tables for fact in table.facts)
            yield from section.prose

    @property
    def findings(self) -> Iterator[Finding]:
        """What was not read, or was set aside."""
        yield from self.document.unread
        yield from self.document.doubts
        if second := self._outline.second_report:
            where = f"on page {second.page}" if second.page else "further down"
            message = f"A second report starts {where}. Fields come from the first."
            yield Finding("second_document", "low", message, suggestion="Split the file to extract the other one.")

    def prints(self, text: str, page: int) -> bool:
        """Whether a page has this text on it, spacing and punctuation aside."""
        if page not in self._printed:
            self._printed[page] = " ".join([cell.text for line in self._pages.get(page, []) for cell in line.cells])
        printed = self._printed[page]
        return page in self._pages and (text in printed or "".join(words(text)) in "".join(words(printed)))

    @cached_property
    def _pages(self) -> dict[int | None, list[Line]]:
        pages: dict[int | None, list[Line]] = {}
        for block in (*self.document.margins, *self.document.blocks):
            for line in block.lines:
                pages.setdefault(line.page, []).append(line)
        return pages

    def is_current(self, period: Period | None) -> bool:
        """Whether a figure is for the report's own year."""
        if not period or not self.period or period.part != self.period.part:
            return False
        if period.end and self.period.end:
            return abs((period.end - self.period.end).days) < 8
        return period.year == self.period.year


def _own_period(parts: Sequence[Part], convention: Convention) -> Period | None:
    """The latest period of most of the statements' tables, or of any tables if there are no statements."""
    latest = Counter[Period]()
    for part in [part for part in parts if part.kind in STATEMENTS] or parts:
        caption = ""
        for block in part.blocks:
            if isinstance(block, Passage):
                caption = f"{caption} {block.text}"[-2 * _CAPTION :]
                continue
            if periods := [period for period in column_periods(block.headers, caption, convention) if period]:
                latest[max(periods, key=lambda period: (period.year, str(period.end)))] += len(block.rows)
    years = Counter[int]()
    for period, rows in latest.items():
        years[period.year] += rows
    year = next((year for year, _ in years.most_common(1)), None)
    return max((p for p in latest if p.year == year), key=lambda p: (p.end is not None, latest[p]), default=None)


def _sections(parts: Sequence[Part], document: Document, year: Period | None) -> Iterator[Section]:
    """A declared scale holds to the end of its part, or onward if it is the statements' or the whole report's."""
    texts = (line.text for block in document.blocks for line in block.lines if re.search(r"\d|[Kk]r", line.text))
    standing = Measure(main_currency(" ".join(islice(texts, 600))))
    origin, of_all = origin_of(document), standing
    for part in parts:
        if part.kind not in STATEMENTS and part.blocks and _sheet_of(part.blocks[0]):
            standing = of_all  # a sheet is not bound by the scale of the statements beside it
        local, heading, title, caption, blocks = Measure(), "", part.title, "", []
        for block, following in zip_longest(part.blocks, part.blocks[1:]):
            for text in _declaring(block):
                declared = measure_declared(text) if len(text) < _CAPTION or _MAY_DECLARE.search(text) else Measure()
                if declared.scale and _is_general(text, part):
                    standing, local = declared.within(standing), Measure()
                    of_all = of_all if part.kind in STATEMENTS else standing
                elif declared.scale and (len(text) < _CAPTION or measure_declared(text[-_CAPTION:]).scale):
                    local = declared
            if isinstance(block, Passage):
                caption = f"{caption} {block.text}"[-_CAPTION:] if len(block.text) < _CAPTION else ""
                if block.heading and _names_something(block.text):
                    heading, title = block.text, title if title and _names_labels(block, following) else block.text
            section = tuple(dict.fromkeys(filter(None, (part.title, heading))))
            measure = local.within(standing)
            blocks.append(
                (block, Setting(document.source, document.convention, section, measure, caption, year, title, origin))
            )
        yield Section(part.kind, part.title, tuple(blocks))


def _rescaled(overview: Section, sections: Sequence[Section]) -> Section:
    """An overview in thousands that does not say so shows it when its figures are held against the statements'."""
    if any((setting.measure.scale or 1) > 1 for _, setting in overview.blocks):
        return overview
    statements = (table for section in sections if section.kind in STATEMENTS for table in section.tables)
    stated = {(subject(f.label), f.period.year): f.amount.value for t in statements for f in t.facts if f.period}
    factors = Counter(
        round(true / fact.amount.value, -1)
        for table in overview.tables
        for fact in table.facts
        if fact.period and fact.amount.value and (true := stated.get((subject(fact.label), fact.period.year)))
    )
    if factors[Decimal(1000)] <= factors[Decimal(0)]:
        return overview
    blocks = ((block, s._replace(measure=Measure(s.measure.unit, 1000))) for block, s in overview.blocks)
    return Section(overview.kind, overview.title, tuple(blocks))


def _cut_at_sheets(parts: Sequence[Part]) -> Iterator[Part]:
    """A title speaks for its own sheet only."""
    for part in parts:
        first, *rest = [tuple(blocks) for _, blocks in groupby(part.blocks, _sheet_of)] or [()]
        yield replace(part, blocks=first)
        yield from (Part("notes" if part.kind in STATEMENTS else part.kind, "", blocks) for blocks in rest)


def _sheet_of(block: Block) -> str:
    return (block.lines[0].cells[0].cell or "").rpartition("!")[0]


def _declaring(block: Block) -> list[str]:
    """The texts of a block that may declare a scale."""
    if isinstance(block, Passage):
        return [block.text]
    first = next((index for index, row in enumerate(block.rows) if row.cells), 0)
    spanning = [header for header in block.headers if measure_declared(header).scale not in (None, 1)]
    return [row.name for row in block.rows[:first]] + spanning[:1]


def _is_general(text: str, part: Part) -> bool:
    if part.kind in STATEMENTS or (text is part.title and part.kind == "notes" and not re.search(r"\d", text)):
        return len(text) < 2 * _CAPTION
    sentence = next((s for s in bare(text).lower().split(". ") if measure_declared(s).scale), "")
    about_all = _ABOUT_ALL.search(sentence) and not _ABOUT_ONE.search(sentence) and not re.search(r"\d\d", sentence)
    return bool(about_all) and part.kind != "overview" and (len(sentence.split()) > 5 or part.kind == "front")


def _names_something(heading: str) -> bool:
    """Captions such as "(In millions)" and "Year ended June 30," do not."""
    return bool(subject(heading)) and not re.search(r"(?i)\bended\b|^belopp i|^\d+ \w+ [-–] \d", heading)


def _names_labels(heading: Passage, table: Block | None) -> bool:
    """Whether a heading is only the header of the labels, as "Lender" is beside "Rate" and "Balance"."""
    if not isinstance(table, Table) or is_note_heading(heading.lines[0]):
        return False
    beside = any(line.cells[0] == heading.lines[-1].cells[0] for line in table.lines[: table.header_lines])
    return beside and (heading.text in ROWS["stub"] or not all(map(is_period, filter(None, table.headers))))


def _joined(blocks: Sequence[tuple[Block, Setting]], whole: bool) -> Iterator[tuple[Table, Setting]]:
    """Tables under the same headers are one if only short lines part them, so that totals can reach across."""
    held: tuple[Table, Setting] | None = None
    between: list[Passage] = []
    for block, setting in blocks:
        if isinstance(block, Passage):
            between.append(block)
            continue
        alike = held and held[0].headers == block.headers and held[1].measure == setting.measure
        if held and alike and (whole or _continues(held[0], between, block)):
            rows = (*held[0].rows, *_as_rows(between, setting), *block.rows)
            held = replace(held[0], rows=rows, lines=held[0].lines + block.lines), held[1]
        else:
            if held:
                yield held
            lead = _as_rows(between[-2:], setting) if whole else []
            section = setting.section[:1] if whole else setting.section
            title = "".join(section) if whole else setting.title
            held = replace(block, rows=(*lead, *block.rows)), setting._replace(section=section, title=title)
        between = []
    if held:
        yield held


def _continues(table: Table, between: Sequence[Passage], following: Table) -> bool:
    """Headers printed again start a new table, unless a page break cut the last one off before its total."""
    if any(passage.heading or len(passage.text) > _CAPTION for passage in between):
        return False
    cut_off = following.lines[0].page != table.lines[-1].page and bool(table.rows and subject(table.rows[-1].name))
    return not following.header_lines or (cut_off and not is_total(table.rows[-1].name))


def _as_rows(passages: Sequence[Passage], setting: Setting) -> list[Row]:
    """Headings outside a table, such as "Assets" beside the column headers, as headings inside it."""
    named = [p for p in passages if len(p.text) < _CAPTION and _names_something(p.text) and p.text[-1] != "."]
    return [
        Row(p.content, style=(p.text.isupper(), math.inf)) for p in named if not p.text.startswith(setting.section[:1])
    ]
