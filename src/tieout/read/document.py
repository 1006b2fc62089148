"""What every format is read into: passages and tables of located text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tieout.core.evidence import Box, Evidence
from tieout.core.findings import Finding
from tieout.core.numbers import Convention
from tieout.read.options import Options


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


@dataclass(frozen=True, slots=True)
class Text:
    """A cell, a line or a paragraph, which can say where any stretch of it is printed."""

    text: str
    page: int | None = None
    words: tuple[Word, ...] = ()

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
        return cls("".join(mended).rstrip(), pieces[0].page, tuple(word for piece in pieces for word in piece.words))

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right

    @property
    def height(self) -> float:
        return self.words[0].height

    def evidence(self, source: str, start: int = 0, end: int | None = None) -> Evidence:
        end = len(self.text) if end is None else end
        words = [word for offset, word in self._offsets() if offset < end and offset + len(word.text) > start]
        box = Box.around(word.box for word in words) if words else None
        certainty = min((word.certainty for word in words if word.certainty is not None), default=None)
        return Evidence(source, self.text[start:end], self.page, box, certainty=certainty)

    def _offsets(self) -> Iterator[tuple[int, Word]]:
        offset = 0
        for word in self.words:
            stem = word.text.removesuffix("-") or word.text
            offset = max(offset, self.text.find(stem, offset))
            yield offset, word
            offset += len(stem)


def _hyphenated(text: str, following: str) -> bool:
    conjunction = following.partition(" ")[0] in ("och", "eller", "samt", "and", "or", "und", "oder")
    return text[-1:] == "-" and text[-2:-1].isalpha() and following[:1].islower() and not conjunction


@dataclass(frozen=True, slots=True)
class Line:
    """Cells side by side, from left to right."""

    cells: tuple[Text, ...]
    top: float = 0
    bottom: float = 0
    bold: bool = False

    @property
    def text(self) -> str:
        return " ".join([cell.text for cell in self.cells])

    @property
    def words(self) -> list[Word]:
        return [word for cell in self.cells for word in cell.words]

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def page(self) -> int | None:
        return self.cells[0].page


@dataclass(frozen=True, slots=True)
class Passage:
    """A paragraph, a heading or a lone line."""

    content: Text
    lines: tuple[Line, ...]
    heading: bool = False

    @classmethod
    def of(cls, lines: Sequence[Line], heading: bool = False) -> "Passage":
        return cls(Text.joined([cell for line in lines for cell in line.cells]), tuple(lines), heading)

    @property
    def text(self) -> str:
        return self.content.text


@dataclass(frozen=True, slots=True)
class Row:
    """A label and one cell for each column. A row with no cells at all heads the rows below it."""

    label: Text | None
    cells: tuple[Text | None, ...] = ()
    style: tuple[float, ...] = ()  # headings that look alike are siblings, and a greater style stands out more

    @property
    def name(self) -> str:
        return self.label.text if self.label else ""


@dataclass(frozen=True, slots=True)
class Table:
    """`headers` has one text for each column. `lines` is the table as printed, its own header lines first."""

    headers: tuple[str, ...]
    rows: tuple[Row, ...]
    lines: tuple[Line, ...]
    header_lines: int = 0  # none where the headers are carried over from an earlier table


Block = Passage | Table


@dataclass(frozen=True, slots=True)
class Document:
    """A source in reading order."""

    source: str
    blocks: tuple[Block, ...]
    convention: Convention
    margins: tuple[Passage, ...] = ()  # running headers and footers, once each
    page_count: int = 0
    unread: tuple[Finding, ...] = ()
    original: bytes = field(default=b"", repr=False)  # kept to draw pages from
    options: Options = field(default_factory=Options)
    attachments: tuple["Document", ...] = ()
