"""A document with its facts: what every job works on."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from functools import cache, cached_property
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from tieout.core.cache import Records
from tieout.core.entities import Entity
from tieout.core.facts import Fact
from tieout.core.findings import Finding
from tieout.core.locales import is_english
from tieout.core.periods import FiscalCalendar, Period
from tieout.core.text import words
from tieout.facts.calendars import calendar_of
from tieout.facts.duplicates import Duplicates, duplicates_in
from tieout.facts.entities import entity_of
from tieout.facts.parts import OTHER_DOCUMENT, STATEMENTS, Part, parts_of
from tieout.facts.records import Keys, origin_of
from tieout.facts.sections import Section
from tieout.facts.segments import part_names
from tieout.facts.setting import Report
from tieout.facts.settings import cut_at_sheets, sections_of
from tieout.facts.tagged import left_over
from tieout.read.document import Document, Line, Table
from tieout.read.thinning import ThinnedBlocks

_SAMPLE = 300  # lines; enough to tell a language by
T = TypeVar("T")


class _Outline(NamedTuple):
    """What every job asks of a source, and a kept one can tell without unpacking its pages."""

    calendar: FiscalCalendar
    entity: Entity | None
    second_report: Line | None  # its first line


class Source:
    def __init__(self, document: Document) -> None:
        self.attached = tuple(Source(attachment) for attachment in document.attachments)
        self._printed: dict[int, str] = {}
        self._made: dict[object, Any] = {}
        self.document = document
        if document.slants:
            from tieout.facts.proofreading import proofread  # late, since it loads PDFium and OCR

            scanned = [s for s in self.sections if any(block.lines[0].page in document.slants for block, _ in s.blocks)]
            self.document = proofread(document, (table for section in scanned for table in section.tables))
            if self.document is not document:
                del self._parts, self._outline, self.sections

    def once(self, make: Callable[["Source"], T]) -> T:
        """Return what a function makes of this source. It is made once, and lives no longer than the source."""
        if make not in self._made:
            self._made[make] = make(self)
        made: T = self._made[make]
        return made

    @cached_property
    def sketch(self) -> "Source | None":
        """For a long file of statistics, its thin copy. That says all but most of its figures, and is quick to read."""
        blocks = self.document.blocks
        if type(self) is not Source or not isinstance(blocks, ThinnedBlocks):
            return None
        tables = [block for block in blocks.thin if isinstance(block, Table)]
        is_statistics = len(tables) == 1 and Keys(tables[0], None).is_statistics
        return Source(replace(self.document, blocks=blocks.thin, attachments=())) if is_statistics else None

    @cached_property
    def _parts(self) -> list[Part]:
        return list(cut_at_sheets(parts_of(tuple(self.document.blocks), self.document.skipped)))

    @cached_property
    def _outline(self) -> _Outline:
        def outline() -> _Outline:
            second = next((part.blocks[0].lines[0] for part in self._parts if part.kind == OTHER_DOCUMENT), None)
            return _Outline(calendar_of(self._parts, self.document), entity_of(self.document, self._parts), second)

        if self.sketch:
            return self.sketch._outline
        return Records[_Outline](self.document.cache_key).remembered(f"outline of {self.name}", outline)

    @cached_property
    def sections(self) -> tuple[Section, ...]:
        has_statements = any(part.kind in STATEMENTS for part in self._parts)
        statements = [part for part in self._parts if part.kind in STATEMENTS] or self._parts
        lines = (line.text for part in statements for block in part.blocks for line in block.lines)
        in_english = is_english("\n".join(islice(lines, _SAMPLE)))
        origin, names = origin_of(self.document), cache(self._part_names)
        report = Report(
            self.entity,
            self.calendar,
            has_statements,
            in_english,
            origin,
            self.document.tags,
            names,
            cache(self._stated),
        )
        return sections_of(self._parts, self.document, report)

    def _part_names(self) -> dict[str, str]:
        return part_names(table.parts for section in self.sections for table in section.tables)

    def _stated(self) -> dict[Hashable, Duplicates]:
        statements = (section for section in self.sections if section.kind in STATEMENTS)
        return duplicates_in(fact for section in statements for table in section.tables for fact in table.facts)

    @property
    def calendar(self) -> FiscalCalendar:
        return self._outline.calendar

    @property
    def period(self) -> Period | None:
        """The report's own: its year, or in an interim report its quarter."""
        return self.calendar.now

    @property
    def entity(self) -> Entity | None:
        return self._outline.entity

    @property
    def is_report(self) -> bool:
        """Whether it has pages, or says whose it is and to what day, as an excerpt seldom does."""
        return bool(self.document.page_count or (self.entity and self.period and self.period.end))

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
        yield from self.tagged_elsewhere

    @cached_property
    def duplicates(self) -> dict[Hashable, Duplicates]:
        """Its facts by their aspects."""
        return duplicates_in(fact for fact in self.facts if not fact.series)

    @property
    def inconsistencies(self) -> Iterator[Finding]:
        """The statements' figures that another table prints otherwise."""
        pairs = ((self.duplicates[key], stated) for key, stated in self._stated().items() if key in self.duplicates)
        return filter(None, (same.finding(stated) for same, stated in pairs))

    @cached_property
    def tagged_elsewhere(self) -> tuple[Fact, ...]:
        """The tagged numbers that are neither in a table's cell nor a figure of a sentence."""
        if not self.document.tags.numbers:
            return ()
        read = (fact for s in self.sections for fact in (*s.prose, *(f for t in s.tables for f in t.facts)))
        return tuple(left_over(self.document, read, Report(self.entity, self.calendar)))

    @property
    def findings(self) -> Iterator[Finding]:
        """What was not read, or was set aside."""
        yield from self.document.unread
        yield from self.document.doubts
        if len(self.document.blocks) > 1 and (second := self._outline.second_report):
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
        """Return whether a figure is for the report's own period, or is a balance at its end."""
        own = self.period
        return bool(
            period and own and (not period.months or period.interim == own.interim) and self.ends_with_report(period)
        )

    def ends_with_report(self, period: Period) -> bool:
        if not (own := self.period):
            return False
        if period.end and own.end:
            return abs((period.end - own.end).days) < 8
        return period.year == own.year and (period.quarter or own.quarter or 4) == (own.quarter or 4)
