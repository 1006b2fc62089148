"""A creditor's letter, mail or statement as its sentences and its entries."""

import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import groupby
from typing import Any, TypeVar

from tieout.core.amounts import Amount
from tieout.core.units import main_currency
from tieout.facts.source import Source
from tieout.facts.tables import FactTable
from tieout.jobs.debts.dating import with_ages
from tieout.jobs.debts.pieces import Entry, Piece, Sentence
from tieout.jobs.debts.stance import Stance, stances_in
from tieout.jobs.debts.tables import entries_by_row
from tieout.read.document import Line, Passage, Table, Text

_REPLY = re.compile(r"\W*(?:re|aw|sv|antw\w*|auto[\w ]*) ?:")
_FULL_LINE = 50  # characters; a shorter line was not wrapped
_LIST_ITEM = re.compile(r"\d[.,]\d\d(?: \S{1,4})?$|\d ?(?:€|kr|EUR|SEK)$|:$")
Result = TypeVar("Result")
_Read = tuple[Sentence, list[Entry]]


class Paper:
    def __init__(self, source: Source) -> None:
        self.document = source.document
        self.headers = {name.lower(): value for name, value in reversed(self.document.headers)}
        self._settings = {id(block): setting for section in source.sections for block, setting in section.blocks}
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
        return [piece for pieces in self.pieces_by_block.values() for piece in pieces]

    @cached_property
    def pieces_by_block(self) -> dict[int, list[Piece]]:
        return {
            id(block): [self.piece(block.content)]
            if isinstance(block, Passage) and all(len(line.cells) == 1 for line in block.lines)
            else [self.piece(_joined(line)) for line in block.lines]
            for block in (*self.document.blocks, *self.document.margins)
        }

    @cached_property
    def text(self) -> str:
        """Folded, with a line for each piece."""
        return "\n".join(piece.folded for piece in self.pieces)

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
    def sentences(self) -> list[Sentence]:
        return [sentence for sentence, _ in self._read]

    @cached_property
    def entries(self) -> list[Entry]:
        found = list(with_ages((entries for _, entries in self._read), self.document.convention))
        currency = main_currency(self.text) if any(not entry.amount.unit for entry in found) else None
        return [entry.in_currency(currency) for entry in found]

    @cached_property
    def _read(self) -> list[_Read]:
        """The subject of a reply is its reader's own."""
        read = [] if _REPLY.match(self.subject.folded) else list(_in_sentences(self.subject, "subject"))
        read = [one for one in read if one[1]]
        for number, block in enumerate(self.document.blocks):
            if isinstance(block, Table) and id(block) in self._settings:
                read += self._in_table(FactTable(block, self._settings[id(block)]), number)
            else:
                read += self._in_lines([_joined(line) for line in block.lines])
        return read

    def _in_table(self, facts: FactTable, number: int) -> Iterator[_Read]:
        """A table may have taken in the paragraphs around it, and a line with an odd amount may pass for its header."""
        table = facts.table
        heads = (_joined(line) for line in table.lines[: table.header_lines])
        yield from self._in_lines([text for text in heads if len(text.text.split()) > 5 or self.piece(text).money])
        for has_money, run in groupby(entries_by_row(facts, number), lambda row: bool(row[1])):
            if has_money:
                yield from ((entries[0].sentence, entries) for _, entries in run)
            else:
                cells = ([cell for cell in (row.label, *row.cells) if cell] for row, _ in run)
                yield from self._in_lines([Text.joined(some, "\t") for some in cells if some])

    def _in_lines(self, lines: Sequence[Text]) -> Iterator[_Read]:
        start = 0
        for end in range(1, len(lines) + 1):
            if end == len(lines) or not _wraps(lines[end - 1].text, lines[end].text):
                yield from _in_sentences(self.piece(Text.joined(lines[start:end])))
                start = end


def _wraps(line: str, following: str) -> bool:
    return "\t" not in line and (following[:1].islower() or (len(line) > _FULL_LINE and not _LIST_ITEM.search(line)))


def _in_sentences(piece: Piece, *marks: str) -> Iterator[_Read]:
    """Words such as "nothing" and "waived" are an entry of nil."""
    money = iter(piece.money)
    figure = next(money, None)
    for start, end in piece.sentences if piece.folded.strip() else ():
        sentence, entries = Sentence(piece.folded[start:end], piece.evidence(start, end)), []
        while figure and figure.start < end:
            shape = frozenset((*marks, *["worded"] * figure.worded))
            evidence = piece.evidence(figure.start, figure.end)
            entries.append(
                Entry(figure.amount, evidence, sentence, figure.start - start, figure.end - start, None, shape)
            )
            figure = next(money, None)
        if all(one.amount.value for one in entries) and (
            nil := next((c for c in sentence.cues if c.name == "nil"), None)
        ):
            evidence = piece.evidence(start + nil.start, start + nil.end)
            entries.append(Entry(Amount(Decimal(0)), evidence, sentence, nil.start, nil.end, None, frozenset({"nil"})))
        yield sentence, sorted(entries, key=lambda entry: entry.start)


def _joined(line: Line) -> Text:
    return Text.joined(line.cells, "\t")


def paper_of(source: Source) -> Paper:
    return source.once(Paper)


def sources_in(source: Source) -> Iterator[Source]:
    """Yield the body and every attachment, at any depth, but not the history that a mail quotes."""
    yield source
    for one in source.attached:
        yield from () if one.document.is_history else sources_in(one)


def history_of(source: Source) -> Source | None:
    return next((one for one in source.attached if one.document.is_history), None)
