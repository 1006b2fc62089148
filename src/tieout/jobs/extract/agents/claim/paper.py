"""A creditor's letter, mail or statement as its lines of text and its figures."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from tieout.core.units import main_currency
from tieout.facts.source import Source
from tieout.jobs.extract.agents.claim.figures import TOTALS, Figure, Piece, differ
from tieout.jobs.extract.agents.claim.rows import figure_in_line, figures_in_table
from tieout.jobs.extract.agents.claim.sentences import figures_in_sentences
from tieout.jobs.extract.agents.claim.stance import NOES, Stance, stances_in
from tieout.jobs.extract.agents.claim.terms import Count, counts_in, schedule_in, with_prices, with_terms
from tieout.jobs.extract.cues import folded
from tieout.read.document import Block, Document, Line, Passage, Table, Text

_BREAK = re.compile(r"[.,;:!\n]\s| - |\n")
_BUT = re.compile(r", (?:but|aber|men) ")
_REPLY = re.compile(r"\W*(?:re|aw|sv|antw\w*|auto[\w ]*) ?:")
_YEAR = re.compile(r"\b20\d\d\b")
_AS_OF = re.compile(r"\b(?:stand|stichtag|per|as of|as at|balance (?:at|on))\W+(?:\w+\W+){0,2}(20\d\d)\b")
_MOST_COUNTS = 6
Result = TypeVar("Result")


class Paper:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.headers = {name.lower(): value for name, value in reversed(document.headers)}
        self._memory: dict[object, Any] = {}

    def once(self, work: Callable[["Paper"], Result]) -> Result:
        """Classification and extraction ask the same questions."""
        if work not in self._memory:
            self._memory[work] = work(self)
        result: Result = self._memory[work]
        return result

    def piece(self, text: Text) -> Piece:
        return Piece(text, self.document.source, self.document.convention)

    @cached_property
    def subject(self) -> Piece:
        return self.piece(Text(self.headers.get("subject", ""), cell="Subject"))

    @cached_property
    def pieces(self) -> list[Piece]:
        """Paragraphs whole, and other lines one by one with tabs between their cells."""
        blocks = (*self.document.blocks, *self.document.margins)
        return [piece for block in blocks for piece in self._pieces_of[id(block)]]

    @cached_property
    def _pieces_of(self) -> dict[int, list[Piece]]:
        return {
            id(block): [self.piece(block.content)]
            if _is_paragraph(block) and isinstance(block, Passage)
            else [self.piece(_joined(line)) for line in block.lines]
            for block in (*self.document.blocks, *self.document.margins)
        }

    @cached_property
    def text(self) -> str:
        """Folded, with a line for each piece."""
        return "\n".join(piece.folded for piece in self.pieces)

    @property
    def figures(self) -> list[Figure]:
        return self._terms[0]

    @cached_property
    def _terms(self) -> tuple[list[Figure], Count | None]:
        figures = self._figures()
        if len(figures) < 2:
            return figures, None
        figures, count = with_terms(figures, self._counts[:_MOST_COUNTS])
        return figures if count else with_prices(figures, self.text), count

    def _figures(self) -> list[Figure]:
        figures, above = list[Figure](), ""
        for block in self.document.blocks:
            pieces = self._pieces_of[id(block)]
            if isinstance(block, Table):
                figures += self._in_table(block)
            elif any(piece.money for piece in pieces):
                figures += self._in_lines(block.lines, above, pieces[0] if len(pieces) == 1 else None)
            above = block.lines[-1].text
        figures = [figure for figure in figures if figure.role != "footer"]
        figures += self._in_subject(figures)
        if any(not figure.amount.unit for figure in figures) and (currency := main_currency(self.text)):
            return [f if f.amount.unit else replace(f, amount=replace(f.amount, unit=currency)) for f in figures]
        return figures

    @cached_property
    def stances(self) -> list[Stance]:
        return [stance for piece in self.pieces for stance in stances_in(piece)]

    @cached_property
    def message(self) -> str:
        """The text without its boilerplate."""
        text = self.text
        for stance in (stance for stance in self.stances if stance.name == "boilerplate"):
            text = text.replace(stance.piece.folded[stance.start : stance.end], "")
        return text

    @cached_property
    def words(self) -> set[str]:
        """The kinds of cue and of stance that occur anywhere, and perhaps "stale" and "alone" (it encloses nothing)."""
        said = {cue.name for piece in self.pieces for cue in piece.cues} | {stance.name for stance in self.stances}
        said |= {"alone"} if all(one.is_history for one in self.document.attachments) else set()
        return said | ({"stale"} if self.is_stale_beside(self) else set())

    def is_stale_beside(self, mail: "Paper") -> bool:
        """Whether its balances were years old when that mail was sent."""
        sent, years = _YEAR.search(mail.headers.get("date", "")), _AS_OF.findall(self.text)
        return bool(sent and years and int(max(years)) < int(sent[0]) - 1)

    @cached_property
    def instalment(self) -> Figure | None:
        """Of a rate that is turned down and one that is asked for instead, the later."""
        rates = [f for f in self.figures if f.role == "instalment" and not f.marks & {"asked", "past", "unpaid"}]
        rates = [r for r in rates if "fits" in r.marks] or [r for r in rates if "former" not in r.marks] or rates
        refuses = any(stance.name in NOES for stance in self.stances)
        return rates[-1 if refuses else 0] if rates else None

    @cached_property
    def count(self) -> Count | None:
        """Of several, the one that the amounts bear out, or else that of a counter-offer."""
        counts = [count for count in self._counts if count.is_plain]
        if self._terms[1] or not self.instalment or not self.is_counter_offer:
            return self._terms[1] or next(iter(counts), None)
        at = self._place(self.instalment.evidence.text)
        return min(counts, key=lambda count: abs(self._place(count.evidence.text) - at), default=None)

    @cached_property
    def is_counter_offer(self) -> bool:
        """Whether an instalment is named after the sentence, or the clause, that says no."""
        noes = [stance for stance in self.stances if stance.name in NOES[:2]]
        if not noes or not self.instalment:
            return False
        at, rate = self.text.find(noes[0].piece.folded), self._place(self.instalment.evidence.text)
        return bool(
            _BREAK.search(self.text, at + noes[0].end, rate) or _BUT.search(self.text, at + noes[0].start, rate)
        )

    @cached_property
    def _counts(self) -> list[Count]:
        schedules = (schedule_in(block, self.piece) for block in self.document.blocks if isinstance(block, Table))
        return [*(schedule[1] for schedule in schedules if schedule), *counts_in(self.pieces)]

    def _place(self, printed: str) -> int:
        return self.text.rfind(folded(printed))

    def _in_subject(self, in_text: Sequence[Figure]) -> list[Figure]:
        """A subject states the claim only if nothing else can, but another balance there casts doubt on it."""
        figures = [] if _REPLY.match(self.subject.folded) else list(figures_in_sentences(self.subject))
        if not in_text and not self.document.attachments:
            return figures
        balances = (figure for figure in figures if figure.role in ("total", "claim"))
        return [replace(one, role=None) for one in balances if all(differ(one, other) for other in in_text)]

    def _in_table(self, table: Table) -> Iterator[Figure]:
        """A table may have taken in the paragraphs above it, and one that only lays out a page is all paragraphs.

        A line whose amount has an unusual form may have been taken for its header.
        """
        texts = [row.label for row in table.rows if row.label and not row.cells]
        texts += [cell for row in table.rows for cell in row.cells if cell and cell.text.count(" ") > 5]
        yield from self._in_lines([Line((text,)) for text in texts], "", None)
        headings = (self.piece(_joined(line)) for line in table.lines[: table.header_lines] if len(line.cells) == 2)
        yield from filter(None, (figure_in_line(heading, "") for heading in headings))
        figures = figures_in_table(table, self.piece)
        if schedule := schedule_in(table, self.piece):  # its rows are no items of the claim
            figures = iter([schedule[0], *(figure for figure in figures if figure.role in TOTALS)])
        yield from figures

    def _in_lines(self, lines: Sequence[Line], above: str, whole: Piece | None) -> Iterator[Figure]:
        pieces = [whole] if whole and len(lines) == 1 else [self.piece(_joined(line)) for line in lines]
        items = [
            figure_in_line(piece, before)
            for piece, before in zip(pieces, (above, *(p.text.text for p in pieces)), strict=False)
        ]
        for at, piece in enumerate(pieces[1:]):  # a wrapped sentence may happen to break after an amount
            if items[at] and not items[at + 1] and piece.text.text[:1].islower():
                items[at] = None
        if whole and not any(items):
            yield from figures_in_sentences(whole)
            return
        for is_item, run in groupby(zip(pieces, items, strict=True), lambda pair: bool(pair[1])):
            if is_item:
                yield from (item for _, item in run if item)
            else:
                yield from figures_in_sentences(self.piece(Text.joined([piece.text for piece, _ in run])))

    def pieces_of(self, block: Block) -> list[Piece]:
        return self._pieces_of[id(block)]


def _is_paragraph(block: Block) -> bool:
    return isinstance(block, Passage) and all(len(line.cells) == 1 for line in block.lines)


def _joined(line: Line) -> Text:
    return Text.joined(line.cells, "\t")


_PAPERS = WeakKeyDictionary[Source, Paper]()


def paper_of(source: Source) -> Paper:
    if source not in _PAPERS:
        _PAPERS[source] = Paper(source.document)
    return _PAPERS[source]
