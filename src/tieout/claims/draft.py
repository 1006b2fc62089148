"""A draft as statements: its sentences, and the cells of its tables."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from tieout.claims.citations import NOT_IN_DATA, Citation, citations_in
from tieout.core.facts import Fact
from tieout.core.numbers import Convention, find_numbers
from tieout.facts.prose import sentences
from tieout.facts.prose.clauses import words_in
from tieout.facts.prose.figures import Figure
from tieout.facts.prose.mentions import Carried, Mention, mentions_in
from tieout.facts.prose.timing import in_order, timing_of
from tieout.facts.prose.tokens import Token, tokens_of
from tieout.facts.source import Source
from tieout.facts.tables import FactTable, read_table
from tieout.read.document import Passage, Text


@dataclass(frozen=True, slots=True)
class Statement:
    """Offsets count in `content`."""

    content: Text
    tokens: Sequence[Token]
    mentions: Sequence[Mention]
    citations: Sequence[Citation] = ()


def statements_of(draft: Source) -> Iterator[Statement]:
    convention, carried = draft.document.convention, Carried()
    for block, setting in (pair for section in draft.sections for pair in section.blocks):
        if not isinstance(block, Passage):
            yield from _cells(read_table(block, setting), carried)
            continue
        for statement in _sentences(block.content, convention, carried):
            carried = carried.after(statement.tokens, statement.mentions)
            yield statement
        if block.heading:  # it sets the subject and the year anew; the draft's title goes on counting
            said = words_in(tokens := tokens_of(block.text, convention))
            period = timing_of(tokens).period or carried.period
            carried = Carried((*carried.headings[:1], said), (said,), block.text, period=period)


def _sentences(content: Text, convention: Convention, carried: Carried) -> Iterator[Statement]:
    masked = content.text
    for citation in citations_in(content.text, convention):  # a full stop inside one ends no sentence
        masked = masked[: citation.start + 1] + "_" * (citation.end - citation.start - 2) + masked[citation.end - 1 :]
    for start, end in sentences(masked):
        sentence = content.part(start, end)
        citations = list(citations_in(sentence.text, convention))
        given = [Token("figure" if c.figure else "citation", c.start, c.end, figure=c.figure) for c in citations]
        given += (
            Token("name", *found.span(), note="a statement that a figure is not in the data")
            for found in NOT_IN_DATA.finditer(sentence.text)
        )
        tokens = list(_without_attached(tokens_of(sentence.text, convention, given), citations))
        statement = Statement(sentence, tokens, mentions_in(sentence.text, tokens, carried), citations)
        carried = carried.after(tokens, statement.mentions)
        yield statement


def _without_attached(tokens: Sequence[Token], citations: Sequence[Citation]) -> Iterator[Token]:
    """A citation right after a figure is no part of the sentence. Any other stands in a figure's place."""
    starts, follows_figure = {citation.start for citation in citations}, False
    for token in tokens:
        if not (token.start in starts and follows_figure):
            follows_figure = bool(token.figure) and token.start not in starts
            yield token


def _cells(table: FactTable, carried: Carried) -> Iterator[Statement]:
    convention = table.setting.convention
    dated = sorted(filter(None, table.periods), key=in_order)
    for row, facts in zip(table.table.rows, table.grid, strict=True):
        yield from _sentences(row.label, convention, carried) if row.label else ()
        for cell, fact, header, period in zip(row.cells, facts, table.table.headers, table.periods, strict=False):
            if not cell:
                continue
            said = [t for t in tokens_of(f"{fact.label if fact else row.name} {header}", convention) if not t.figure]
            when = (
                (fact.period if fact else period) or timing_of(said).period or (dated[-1] if dated else carried.period)
            )
            headings = (
                *carried.headings,
                *(words_in(tokens_of(text, convention)) for text in (fact.section if fact else ())),
            )
            here = Carried(headings, (words_in(said),), row.name, carried.words, when)
            if fact and re.search(r"\d", cell.text):
                yield _cell(cell, fact, said, here, convention)
            else:
                yield from _sentences(cell, convention, here)


def _cell(cell: Text, fact: Fact, said: Sequence[Token], here: Carried, convention: Convention) -> Statement:
    """Read as a sentence of its row's label, its column's header and itself."""
    number = next(find_numbers(re.sub(r"[^\d.,'’\s]", " ", cell.text), replace(convention, spaces=True)), None)
    digits = (number.start, number.end) if number else (0, len(cell.text))
    figure = Figure(fact.amount, 0, len(cell.text), digits, fact.amount.value < 0 or "+" in cell.text)
    moves = [Token("change", 0, 0) for token in said if token.kind in ("up", "down", "change")][:1]
    is_points = bool(re.search(r"(?i)\bpp\b|points|procentenhet|prozentpunkt", fact.column or ""))
    words = [
        replace(token, start=0, end=0) for token in said if token.kind in ("word", "name", "portion", "average", "cagr")
    ]
    tokens = [*words, *moves, Token("figure", 0, len(cell.text), figure=figure, note="points" if is_points else None)]
    mentions = [replace(mention, label=fact.label, sign=None) for mention in mentions_in(cell.text, tokens, here)]
    return Statement(cell, tokens[-1:], mentions)
