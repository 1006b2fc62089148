"""What each block inherits from its place in a report: headings, caption, currency, scale and year."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import groupby, islice, zip_longest

from tieout.core.dates import Period
from tieout.core.numbers import Convention
from tieout.core.text import bare
from tieout.core.units import Measure, main_currency, measure_declared
from tieout.facts.measuring import Setting
from tieout.facts.parts import STATEMENTS, Part
from tieout.facts.periods import column_periods
from tieout.facts.records import origin_of
from tieout.facts.sections import CAPTION, Section, names_something
from tieout.facts.vocabulary import ROWS
from tieout.language.labels import subject
from tieout.read.document import Block, Document, Passage, Table
from tieout.read.layout.kinds import is_note_heading, is_period

_ABOUT_ALL = re.compile(r"\b(?:belopp|amounts|figures|betrage|arsredovisningen)")
_ABOUT_ONE = re.compile(r"nedan|tabell|oversikt|nyckeltal|below|table\b|follow")
_MAY_DECLARE = re.compile(r"belopp|anges|thousand|million|billion|tkr|tusen|sek\b|betr.ge|tausend|teur", re.IGNORECASE)


def sections_of(parts: Sequence[Part], document: Document, year: Period | None) -> tuple[Section, ...]:
    sections = list(_sections(parts, document, year))
    return tuple(_rescaled(section, sections) if section.kind == "overview" else section for section in sections)


def own_period(parts: Sequence[Part], convention: Convention) -> Period | None:
    """The latest period of most of the statements' tables, or of any tables if there are no statements."""
    latest = Counter[Period]()
    for part in [part for part in parts if part.kind in STATEMENTS] or parts:
        caption = ""
        for block in part.blocks:
            if isinstance(block, Passage):
                caption = f"{caption} {block.text}"[-2 * CAPTION :]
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
                declared = measure_declared(text) if len(text) < CAPTION or _MAY_DECLARE.search(text) else Measure()
                if declared.scale and _is_general(text, part):
                    standing, local = declared.within(standing), Measure()
                    of_all = of_all if part.kind in STATEMENTS else standing
                elif declared.scale and (len(text) < CAPTION or measure_declared(text[-CAPTION:]).scale):
                    local = declared
            if isinstance(block, Passage):
                caption = f"{caption} {block.text}"[-CAPTION:] if len(block.text) < CAPTION else ""
                if block.heading and names_something(block.text):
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


def cut_at_sheets(parts: Sequence[Part]) -> Iterator[Part]:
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
        return len(text) < 2 * CAPTION
    sentence = next((s for s in bare(text).lower().split(". ") if measure_declared(s).scale), "")
    about_all = _ABOUT_ALL.search(sentence) and not _ABOUT_ONE.search(sentence) and not re.search(r"\d\d", sentence)
    return bool(about_all) and part.kind != "overview" and (len(sentence.split()) > 5 or part.kind == "front")


def _names_labels(heading: Passage, table: Block | None) -> bool:
    """Whether a heading is only the header of the labels, as "Lender" is beside "Rate" and "Balance"."""
    if not isinstance(table, Table) or is_note_heading(heading.lines[0]):
        return False
    beside = any(line.cells[0] == heading.lines[-1].cells[0] for line in table.lines[: table.header_lines])
    return beside and (heading.text in ROWS["stub"] or not all(map(is_period, filter(None, table.headers))))
