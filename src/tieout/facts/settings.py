"""What each block inherits from its place in a report: headings, caption, currency, scale and year."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import groupby, zip_longest

from tieout.core.dates import find_dates
from tieout.core.units import Measure
from tieout.facts.parts import STATEMENTS, Part
from tieout.facts.prose import sentences
from tieout.facts.records import holds_series
from tieout.facts.scales import Scales, sheet_of
from tieout.facts.sections import CAPTION, Section, names_something
from tieout.facts.setting import Report, Setting
from tieout.facts.vocabulary import ROWS
from tieout.read.document import Block, Document, Passage, Table
from tieout.read.layout.kinds import is_note_heading, is_period
from tieout.read.options import SCALES

# The table of what was bought is as of the day of the deal, which an earlier paragraph gives.
_ACQUIRED = re.compile(r"\b(?:On|Effective|on) [A-Z][a-z]+\s\d\d?,\s\d{4}(?=[^.]{,160}acqui)")
_ALLOCATES = re.compile(
    r"(?i)assets acquired|purchase (?:price|consideration)|acquisition date|consideration transferred"
)
_INTRO_LINES, _LONGEST_INTRO = 4, 400  # lines and characters


def sections_of(parts: Sequence[Part], document: Document, report: Report) -> tuple[Section, ...]:
    sections = list(_sections(parts, document, report))
    sections = [_rescaled(section, sections) if section.kind == "overview" else section for section in sections]
    if scale := document.options.scale:
        return tuple(replace(one, blocks=tuple(_in_scale(scale, *pair) for pair in one.blocks)) for one in sections)
    return tuple(sections)


def _in_scale(scale: int, block: Block, setting: Setting) -> tuple[Block, Setting]:
    """Caption a table with the caller's scale, unless it has its own or holds statistics."""
    if not isinstance(block, Table) or setting.measure.scale or holds_series(block, setting.report.origin):
        return block, setting
    name = next(name for name, factor in SCALES.items() if factor == scale)
    return block, setting._replace(
        measure=Measure(setting.measure.unit, scale), caption=f"{setting.caption} (in {name})"
    )


def _sections(parts: Sequence[Part], document: Document, report: Report) -> Iterator[Section]:
    scales = Scales(document)
    for part in parts:
        scales.begin(part)
        heading, title, caption, blocks = "", part.title, "", []
        outline, intro, deal = _Outline(), tuple[str, ...](), ""
        for block, following in zip_longest(part.blocks, part.blocks[1:]):
            scales.read(block, part)
            if isinstance(block, Passage):
                caption = f"{caption} {block.text}"[-CAPTION:] if len(block.text) < CAPTION else ""
                intro = _intro(intro, block.text)
                deal = found[0] if "cqui" in block.text and (found := _ACQUIRED.search(block.text)) else deal
                if deal and _ALLOCATES.search(intro[0]) and not find_dates(intro[0]):
                    intro = (deal, *intro)
                if block.heading and names_something(block.text):
                    heading, title = block.text, title if title and _names_labels(block, following) else block.text
                    outline.add(block)
            section = tuple(dict.fromkeys(filter(None, (part.title, heading))))
            headings = (part.scope, *outline.headings) if part.scope else outline.headings
            about = part.kind, section, headings, title, scales.measure, scales.of_shares, caption, intro
            blocks.append((block, Setting(document.source, document.convention, report, *about)))
            intro = intro if isinstance(block, Passage) else ()
        yield Section(part.kind, part.title, tuple(blocks))


class _Outline:
    """The headings that are open. A new one ends all that stand out no more than it does."""

    def __init__(self) -> None:
        self._open: list[tuple[tuple[float, ...], str]] = []
        self.headings: tuple[str, ...] = ()

    def add(self, heading: Passage) -> None:
        line = heading.lines[0]
        prominence = heading.prominence or (round(line.height), heading.text.isupper(), line.bold)
        self._open = [*(above for above in self._open if above[0] > prominence), (prominence, heading.text)]
        self.headings = tuple(text for _, text in self._open)


def _intro(above: tuple[str, ...], text: str) -> tuple[str, ...]:
    """Return the texts that lead up to what follows: a paragraph's last sentence, and the short lines after it."""
    if len(text) < CAPTION and text[-1] != ".":
        return (*above[-_INTRO_LINES:], text)
    start, _ = list(sentences(text[-_LONGEST_INTRO:]))[-1]
    return (text[-_LONGEST_INTRO:][start:],)


def _rescaled(overview: Section, sections: Sequence[Section]) -> Section:
    """An overview in thousands that does not say so shows it when its figures are held against the statements'."""
    if any((setting.measure.scale or 1) > 1 for _, setting in overview.blocks):
        return overview
    statements = (table for section in sections if section.kind in STATEMENTS for table in section.tables)
    stated = {(label, year): value for table in statements for label, year, value in table.yearly_values}
    factors = Counter(
        round(true / value, -1)
        for table in overview.tables
        for label, year, value in table.yearly_values
        if value and (true := stated.get((label, year)))
    )
    if factors[Decimal(1000)] <= factors[Decimal(0)]:
        return overview
    blocks = ((block, s._replace(measure=Measure(s.measure.unit, 1000))) for block, s in overview.blocks)
    return Section(overview.kind, overview.title, tuple(blocks))


def cut_at_sheets(parts: Sequence[Part]) -> Iterator[Part]:
    """A title speaks for its own sheet only."""
    for part in parts:
        first, *rest = [tuple(blocks) for _, blocks in groupby(part.blocks, sheet_of)] or [()]
        yield replace(part, blocks=first)
        yield from (Part("notes" if part.kind in STATEMENTS else part.kind, "", blocks) for blocks in rest)


def _names_labels(heading: Passage, table: Block | None) -> bool:
    """Whether a heading is only the header of the labels, as "Lender" is beside "Rate" and "Balance"."""
    if not isinstance(table, Table) or is_note_heading(heading.lines[0]):
        return False
    beside = any(line.cells[0] == heading.lines[-1].cells[0] for line in table.lines[: table.header_lines])
    return beside and (heading.text in ROWS["stub"] or not all(map(is_period, filter(None, table.headers))))
