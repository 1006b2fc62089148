"""What every format is read into: passages and tables of located text."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from tieout.core.evidence import Box, Evidence
from tieout.core.findings import Finding
from tieout.core.numbers import Convention
from tieout.read.options import Options
from tieout.read.tags import Tags

LONG = 40  # pages; a PDF of this many is worth skimming, and keeping on disk
_COLUMN_WIDTH = 100  # points; where there is no page, cells are placed as if on one
HeaderPath = tuple[str, ...]  # the headers over a column, the outermost first


class Word(NamedTuple):
    """A word, placed like a `Box` on a page that has been turned so that its text runs level."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    bold: bool = False
    shown: Box | None = None  # its place on the page as displayed, if that had to be turned
    certainty: float | None = None  # how sure OCR is of it; None for typed text

    @property
    def box(self) -> Box:
        return self.shown or Box(self.left, self.top, self.right, self.bottom)

    @property
    def height(self) -> float:
        return self.bottom - self.top


@dataclass(slots=True, unsafe_hash=True)  # never changed, but a frozen one takes five times as long to make
class Text:
    """A cell, a line or a paragraph, which can say where any stretch of it is printed."""

    text: str
    page: int | None = None
    words: tuple[Word, ...] = ()
    places: Sequence[int] = ()  # for each character, its offset in the document's `text`
    cell: str | None = None  # "B7", "Sheet!B7" or a path
    columns: tuple[int, int] = (0, 1)  # in a grid: its first column, and the one after its last
    line_starts: Sequence[int] = field(default=(), compare=False, repr=False)  # of the whole file, shared

    @classmethod
    def of(cls, words: Sequence[Word], page: int | None) -> "Text":
        return cls(" ".join([word.text for word in words]), page, tuple(words))

    @classmethod
    def joined(cls, pieces: Sequence["Text"], separator: str = " ") -> "Text":
        """Pieces read one after the other, with words mended that a line break hyphenated."""
        if len(pieces) == 1:
            return pieces[0]
        texts = [piece.text for piece in pieces]
        mended = [
            text[:-1] if separator == " " and _hyphenated(text, following) else text + separator
            for text, following in zip(texts, [*texts[1:], ""], strict=True)
        ]
        whole = "".join(mended).rstrip()
        places = [
            place
            for piece, text in zip(pieces, mended, strict=True)
            if piece.places
            for place in (*piece.places, *[piece.places[-1] + 1] * len(separator))[: len(text)]
        ]
        first, words = pieces[0], tuple(chain.from_iterable([piece.words for piece in pieces]))
        columns = first.columns[0], pieces[-1].columns[1]
        return cls(whole, first.page, words, tuple(places[: len(whole)]), first.cell, columns, first.line_starts)

    def part(self, start: int, end: int | None = None) -> "Text":
        """A stretch of a text that is not on a page."""
        return replace(self, text=self.text[start:end], places=self.places[start:end])

    def sub(self, pattern: re.Pattern[str], new: str | Callable[[re.Match[str]], str] = "") -> "Text":
        """Like `re.sub`, but every character that stays keeps its place."""
        if not pattern.search(self.text):
            return self
        texts, places, done = list[str](), list[int](), 0
        for match in pattern.finditer(self.text):
            put = new if isinstance(new, str) else new(match)
            texts += self.text[done : match.start()], put
            places += (*self.places[done : match.start()], *[*self.places[match.start() : match.end()][:1]] * len(put))
            done = match.end()
        return replace(self, text="".join(texts) + self.text[done:], places=(*places, *self.places[done:]))

    def span(self, start: int = 0, end: int | None = None) -> tuple[int, int] | None:
        """Where a stretch stands in the document's `text`. None on pages and in sheets."""
        places = self.places[start:end]
        return (places[0], places[-1] + 1) if places else None

    @property
    def left(self) -> float:
        return self.words[0].left if self.words else self.columns[0] * _COLUMN_WIDTH

    @property
    def right(self) -> float:
        return self.words[-1].right if self.words else self.columns[1] * _COLUMN_WIDTH - 1

    @property
    def height(self) -> float:
        return self.words[0].height if self.words else 0

    def evidence(
        self, source: str, start: int = 0, end: int | None = None, row: str | None = None, column: str | None = None
    ) -> Evidence:
        text, words = self.text[start:end], self.words
        if not words:
            span = self.span(start, end)
            line = bisect_right(self.line_starts, span[0]) if span and self.line_starts else None
            return Evidence(source, text, self.page, None, self.cell, span, row, column, None, line)
        if text != self.text:
            end = len(self.text) if end is None else end
            words = tuple([word for at, word in self._offsets(end) if at + len(word.text) > start])
        box = Box.around([word.shown or word[1:5] for word in words]) if words else None
        certainties = [word.certainty for word in words if word.certainty is not None]
        return Evidence(source, text, self.page, box, None, None, row, column, min(certainties, default=None))

    def _offsets(self, end: int) -> Iterator[tuple[int, Word]]:
        """Yield the words that start before `end`, each with where it does."""
        offset, find = 0, self.text.find
        for word in self.words:
            stem = word.text.removesuffix("-") or word.text
            if (found := find(stem, offset)) > offset:
                offset = found
            if offset >= end:
                return
            yield offset, word
            offset += len(stem)


def _hyphenated(text: str, following: str) -> bool:
    is_broken = text[-1:] == "-" and text[-2:-1].isalpha() and following[:1].islower()
    return is_broken and following.partition(" ")[0] not in ("och", "eller", "samt", "and", "or", "und", "oder")


@dataclass(slots=True, unsafe_hash=True)  # as `Text`
class Line:
    """Cells side by side, from left to right."""

    cells: tuple[Text, ...]
    top: float = 0
    bottom: float = 0
    bold: bool = False

    @property
    def text(self) -> str:
        return self.cells[0].text if len(self.cells) == 1 else " ".join([cell.text for cell in self.cells])

    @property
    def words(self) -> list[Word]:
        return [word for cell in self.cells for word in cell.words]

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def page(self) -> int | None:
        return self.cells[0].page


@dataclass(slots=True, unsafe_hash=True)  # as `Text`
class Passage:
    """A paragraph, a heading or a lone line."""

    content: Text
    lines: tuple[Line, ...]
    heading: bool = False
    prominence: tuple[float, ...] = ()  # of a heading that is not on a page; a greater one stands over a lesser

    @classmethod
    def of(cls, lines: Sequence[Line], heading: bool = False) -> "Passage":
        return cls(Text.joined([cell for line in lines for cell in line.cells]), tuple(lines), heading)

    @property
    def text(self) -> str:
        return self.content.text


@dataclass(slots=True, unsafe_hash=True)  # as `Text`
class Row:
    """A label and one cell for each column. A row with no cells at all heads the rows below it."""

    label: Text | None
    cells: tuple[Text | None, ...] = ()
    style: tuple[float, ...] = ()  # headings that look alike are siblings, and a greater style stands out more

    @property
    def name(self) -> str:
        return self.label.text if self.label else ""


@dataclass(frozen=True)
class Table:
    """`lines` is the table as printed, its own header lines first."""

    header_paths: tuple[HeaderPath, ...]  # for each column, such as ("Group", "H1 2024")
    rows: tuple[Row, ...]
    lines: tuple[Line, ...]
    header_lines: int = 0  # none where the headers are carried over from an earlier table
    stub: str = ""  # the header of the labels, where the table has no pages

    @cached_property
    def headers(self) -> tuple[str, ...]:
        """Each column's header as one text."""
        return tuple(" ".join(path) for path in self.header_paths)


Block = Passage | Table


@dataclass(frozen=True, slots=True)
class Document:
    """A source in reading order."""

    source: str
    blocks: Sequence[Block]
    convention: Convention
    margins: tuple[Passage, ...] = ()  # running headers and footers, once each
    page_count: int = 0
    unread: tuple[Finding, ...] = ()
    original: bytes = field(default=b"", repr=False)  # kept to draw pages from
    options: Options = field(default_factory=Options)
    attachments: tuple["Document", ...] = ()
    text: str = field(default="", repr=False)  # what spans point into; empty for pages and sheets
    doubts: tuple[Finding, ...] = ()  # about what was read, but may have been meant otherwise
    headers: tuple[tuple[str, str], ...] = ()  # a mail's, all of them, decoded and in order
    is_history: bool = False  # the earlier mail that a mail quotes, which is held as its last attachment
    slants: Mapping[int, float] = field(default_factory=dict, compare=False)  # of each scanned page's text, in radians
    skipped: frozenset[int] = frozenset()  # the pages that a skim left out
    unseen: frozenset[int] = frozenset()  # the pages with text that a reader would not see
    tags: Tags = field(default_factory=Tags)  # inline XBRL
    cache_key: str | None = field(default=None, init=False, compare=False)  # a changed copy has none

    def known_as(self, cache_key: str) -> "Document":
        """A copy whose facts may be kept on disk under this key."""
        object.__setattr__(copy := replace(self), "cache_key", cache_key)
        return copy
