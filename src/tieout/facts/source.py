"""A document with its facts: what every job works on."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from tieout.core.cache import Records
from tieout.core.dates import Period
from tieout.core.facts import Fact
from tieout.core.findings import Finding
from tieout.core.text import words
from tieout.facts.parts import OTHER_DOCUMENT, Part, parts_of
from tieout.facts.sections import Section
from tieout.facts.settings import cut_at_sheets, own_period, sections_of
from tieout.read.document import Document, Line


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
        return list(cut_at_sheets(parts_of(tuple(self.document.blocks), self.document.skipped)))

    @cached_property
    def _outline(self) -> _Outline:
        def outline() -> _Outline:
            second = next((part.blocks[0].lines[0] for part in self._parts if part.kind == OTHER_DOCUMENT), None)
            return _Outline(own_period(self._parts, self.document.convention), second)

        return Records[_Outline](self.document.cache_key).remembered("outline", outline)

    @cached_property
    def sections(self) -> tuple[Section, ...]:
        return sections_of(self._parts, self.document, self.period)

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
