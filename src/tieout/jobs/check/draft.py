"""A draft as statements: its sentences, and the cells of its tables."""

import re
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from tieout.core.amounts import PERCENT
from tieout.core.facts import Fact
from tieout.core.numbers import Convention, find_numbers
from tieout.core.periods import Period
from tieout.core.text import words
from tieout.facts.prose import sentences
from tieout.facts.prose.clauses import words_in
from tieout.facts.prose.figures import Figure
from tieout.facts.prose.mentions import Carried, Mention, mentions_in
from tieout.facts.prose.roles import MOVES
from tieout.facts.prose.timing import listed_periods, timing_of
from tieout.facts.prose.token import Token
from tieout.facts.prose.tokens import tokens_of
from tieout.facts.source import Source
from tieout.facts.tables import FactTable
from tieout.jobs.check.citations import AFTER_FIGURE, NOT_IN_DATA, Citation, citations_in, without_citations
from tieout.jobs.check.json_draft import JsonValue, json_values
from tieout.jobs.check.steps.formulas import Step
from tieout.jobs.check.steps.lines import Line, line_of, parted
from tieout.jobs.check.steps.wording import blanked
from tieout.match.entities import companies_named
from tieout.match.index import Index
from tieout.read.assembly import convention_of
from tieout.read.document import Document, Passage, Text
from tieout.read.kinds import as_json
from tieout.read.text import read_markdown

_NOTHING = Carried()
_NAMING = ("word", "name", "portion", "average", "cagr", "per", "sequential")
_SHARE = re.compile(r"share|andel|anteil", re.IGNORECASE)
_RELATIVE = re.compile(
    rf"{_SHARE.pattern}|margin|marginal|marge|in|i|"
)  # with the cues of change, all that a relative column's header says
_POINTS = re.compile(r"(?<![a-z])(?:pp|ppts?|p\.p)\b|points|procentenhet|prozentpunkt", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Statement:
    """Offsets count in `content`."""

    content: Text
    tokens: Sequence[Token]
    mentions: Sequence[Mention]
    citations: Sequence[Citation] = ()
    steps: Sequence[Step] = ()
    carried: Carried = _NOTHING  # what it takes over from the statements before
    remarks: frozenset[str] = frozenset()  # the kinds of remark that it makes on its working
    before: "Statement | None" = field(default=None, compare=False, repr=False)

    @property
    def concludes(self) -> bool:
        """Whether it says that it gives the answer."""
        return "conclusion" in self.remarks

    @property
    def explains(self) -> bool:
        """Whether it says what a result means."""
        return "explanation" in self.remarks

    @property
    def is_about_working(self) -> bool:
        """Whether it says where a figure is found, or how it is scaled or rounded."""
        return not self.remarks.isdisjoint(("source", "method", "scale", "rounding"))


def statements_of(draft: Source, index: Index, asked: Carried = _NOTHING) -> Iterator[Statement]:
    """Yield a draft's statements in order. `asked` is the subject and period of the question that it answers."""
    before = None
    for statement in _statements(draft, index, asked):
        yield (before := replace(statement, before=before))


def _statements(draft: Source, index: Index, asked: Carried) -> Iterator[Statement]:
    if as_json(draft.document.text) and (values := json_values(draft.document.text)):
        yield from (_json_statement(value, draft.document.text, index) for value in values)
        return
    convention, carried, title_period = draft.document.convention, asked, asked.period
    outer, has_figures = asked.period, False
    settings = cache(lambda: [setting for section in draft.sections for _, setting in section.blocks])  # for tables
    for at, block in enumerate(draft.document.blocks):
        if not isinstance(block, Passage):
            yield from _cells(FactTable(block, settings()[at]), carried, draft.document.text, index)
            continue
        if carried.heading_period != outer and has_figures and _follows_blank(block, draft.document.text):
            carried = replace(carried, heading_period=outer)  # "For 2023:" governs only the lines right under it
        has_figures = any(map(str.isdigit, block.text)) and not block.text.endswith(":")
        for content in parted(block):
            carried = yield from _sentences(content, convention, carried, index, asked)
        if block.heading:  # it sets the subject and the year anew; the draft's title goes on counting
            plain = line_of(block.text, convention).plain
            said = words_in(tokens := tokens_of(plain, convention, _names_in(plain, index), index.calendar))
            period = timing_of(tokens).period or title_period
            title_period = title_period if carried.headings else period
            headings, subject = (*carried.headings[:1], said), (said,) if said else asked.subject
            carried = Carried(headings, subject, block.text, period=period, heading_period=period, scale=carried.scale)
            outer = period


def _follows_blank(block: Passage, text: str) -> bool:
    start = block.content.places[0] if block.content.places else 0
    return bool(re.search(r"\n[ \t\r]*\n[^\n]*$", text[max(0, start - 40) : start]))


def _json_statement(value: JsonValue, whole: str, index: Index) -> Statement:
    """Read a number of a JSON draft as a sentence of its keys and itself. A string is read as it stands."""
    content, convention = Text(whole[value.start : value.end], places=range(value.start, value.end)), Convention()
    said = [
        replace(token, start=0, end=0)
        for key in value.keys
        for token in tokens_of(key, convention, _names_in(key, index), index.calendar)
        if not token.figure
    ]
    periods = [
        token.period for token in tokens_of(", ".join(value.keys), convention, (), index.calendar) if token.period
    ]
    here = Carried((), (words_in(said),), " ".join(value.keys), period=periods[-1] if periods else None)
    tokens = tokens_of(content.text, convention, _names_in(content.text, index), index.calendar)
    if value.amount:
        span = 0, len(content.text)
        digits = content.text.startswith("-"), len(content.text)
        tokens = [Token("figure", *span, figure=Figure(value.amount, *span, digits, value.amount.value < 0))]
    if len(tokens) != 1 or not (figure := tokens[0].figure):
        return Statement(content, tokens, mentions_in(content.text, tokens, here))
    moves = [Token("change", 0, 0) for token in said if token.kind in MOVES][:1]
    tokens = [replace(tokens[0], figure=replace(figure, signed=figure.signed or bool(moves)))]
    mentions = mentions_in(content.text, [*(token for token in said if token.kind in _NAMING), *moves, *tokens], here)
    return Statement(content, tokens, [replace(mention, label=here.label, sign=None) for mention in mentions])


def _names_in(text: str, index: Index) -> list[Token]:
    """Return the sources' entities as words. With only one, to name it is to say no more than "the company"."""
    return [
        Token("word", start, end, tuple(words(entity.short_name)) if index.rival_entities else ("company",))
        for entity, start, end in companies_named(text, index)
    ]


def _sentences(
    content: Text, convention: Convention, carried: Carried, index: Index, asked: Carried = _NOTHING
) -> Generator[Statement, None, Carried]:
    """Yield the sentences of a text, and return what the next one takes over."""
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
        line, calendar = line_of(sentence.text, convention, given), index.calendar
        calendar = replace(calendar, now=_now(carried.period, calendar.now)) if carried.period else calendar
        given += (*line.equals, *_names_in(line.plain, index))
        tokens = line.scaled(tokens_of(line.plain, convention, given, calendar))
        carried = replace(carried, scale=line.scale or carried.scale)
        if line.kinds & {"conclusion", "rounding"} and not words_in(tokens):  # it turns back to the question
            carried = replace(carried, subject=asked.subject, label=asked.label, period=asked.period or carried.period)
        mentions = mentions_in(sentence.text, _with_listed(tokens, carried), carried)
        asides = [blanked(sentence.text[:stop], [(0, begin)]) for begin, stop in line.asides]
        apart = [one for aside in asides for one in mentions_in(aside, tokens_of(aside, convention), carried)]
        statement = Statement(sentence, [*tokens, *line.skipped], [*mentions, *apart], citations, line.steps, carried)
        yield replace(statement, remarks=line.kinds)
        carried = _after(carried, line, tokens, mentions)
    return carried


def _with_listed(tokens: Sequence[Token], carried: Carried) -> Sequence[Token]:
    """Return a sentence that lists a figure "for the same years" with the years that the one before listed."""
    said = {word for token in tokens for word in token.words}
    is_list = sum(bool(token.figure) for token in tokens) == len(carried.listed) > 1
    if not is_list or any(token.period for token in tokens) or said.isdisjoint(("years", "periods", "respectively")):
        return tokens
    periods = (token for one in carried.listed for token in (Token("period", 0, 0, period=one), Token("comma", 0, 0)))
    return [*periods, *tokens]


def _after(carried: Carried, line: Line, tokens: Sequence[Token], mentions: Sequence[Mention]) -> Carried:
    """Return what the next sentence takes over. One that leads in with a colon sets the period, as a heading does."""
    following = carried.after(tokens, mentions)
    following = replace(following, listed=tuple(listed_periods(tokens)) or carried.listed)
    if not mentions and not words_in(tokens):
        following = replace(carried, period=following.period)
    if line.leads_in and not mentions and (period := timing_of(tokens).period):
        following = replace(following, period=period, heading_period=period)
    return following


def _now(carried: Period, own: Period | None) -> Period:
    """Return what "Q2" and "year to date" count from: the period that the draft is at, or the sources' in that year."""
    is_own = own and (own.year < carried.year or (own.year == carried.year and not carried.quarter))
    return own if own and is_own else carried


def _cells(table: FactTable, carried: Carried, whole: str, index: Index) -> Iterator[Statement]:
    convention = table.setting.convention
    latest = max(filter(None, table.periods), key=lambda one: one.order, default=carried.period)
    for row, facts in zip(table.table.rows, table.grid, strict=True):
        yield from _sentences(row.label, convention, carried, index) if row.label else ()
        columns = zip(row.cells, facts, table.table.headers, table.periods, strict=False)
        for at, (cell, fact, header, period) in enumerate(columns):
            said = [t for t in tokens_of(f"{fact.label if fact else row.name} {header}", convention) if not t.figure]
            said = [*_referred_to(table.table.headers[: at + 1], convention), *said]
            when = (fact.period if fact else period) or timing_of(said).period or latest
            above = (words_in(tokens_of(heading, convention)) for heading in (fact.section if fact else ()))
            here = Carried((*carried.headings, *above), (words_in(said),), row.name, carried.words, when)
            if cell and fact and re.search(r"\d", cell.text):
                yield _cell(_with_citations(cell, whole), len(cell.text), fact, said, here, convention)
            elif cell:
                yield from _sentences(_with_citations(cell, whole), convention, here, index)


def _referred_to(headers: Sequence[str], convention: Convention) -> list[Token]:
    """A last header that is only "Growth", "Share" or "Margin" is that of the nearest column that names something."""

    def is_relative(header: str) -> bool:
        return all(t.kind in MOVES or _RELATIVE.fullmatch(" ".join(t.words)) for t in tokens_of(header, convention))

    before = (header.partition("(")[0] for header in reversed(headers[:-1]) if not is_relative(header))
    named = ([token for token in tokens_of(header, convention) if token.kind == "word"] for header in before)
    return next(filter(None, named), []) if is_relative(headers[-1]) else []


def _cell(cell: Text, end: int, fact: Fact, said: Sequence[Token], here: Carried, convention: Convention) -> Statement:
    """Read as a sentence of its row's label, its column's header and itself."""
    only_digits = re.sub(r"[^\d.,'’\s]", " ", cell.text[:end])
    number = next(find_numbers(only_digits, replace(convention, spaces=True)), None)
    is_neutral = any(token.kind in MOVES for token in said) and all(token.kind != "down" for token in said)
    signed = fact.amount.value < 0 or "+" in cell.text[:end] or is_neutral  # under "Change", no minus means a rise
    figure = Figure(fact.amount, 0, end, (number.start, number.end) if number else (0, end), signed)
    is_share = fact.amount.unit == PERCENT and bool(_SHARE.match(fact.column or ""))
    naming = [replace(token, start=0, end=0) for token in said if token.kind in _NAMING]
    naming = (
        [*(t for t in naming if not _RELATIVE.fullmatch(" ".join(t.words))), Token("part", 0, 0)]
        if is_share
        else naming
    )
    moves = [Token("change", 0, 0) for token in said if token.kind in MOVES][:1]
    is_points = _POINTS.search(f"{fact.column or ''} {cell.text[:end]}")
    token = Token("figure", 0, end, figure=figure, note="points" if is_points else None)
    mentions = [replace(m, label=fact.label, sign=None) for m in mentions_in(cell.text, [*naming, *moves, token], here)]
    return Statement(cell, [token], mentions, list(citations_in(cell.text, convention)))


def apart_from_citations(document: Document) -> Document:
    """Citations quote another document, so they do not show how this one writes numbers or sets out its tables."""

    def hidden(row: re.Match[str]) -> str:
        return AFTER_FIGURE.sub(lambda found: "\u200b" * len(found[0]), row[0])

    text, own = document.text, without_citations(document.text)
    if own == text:
        return document
    if (shown := re.sub(r"(?m)^ *\|.*", hidden, text)) != text:
        document = replace(read_markdown(shown, document.source, document.options), text=text)
    convention, doubts = convention_of(own, document.options)
    return replace(document, convention=convention, doubts=doubts)


def _with_citations(cell: Text, whole: str) -> Text:
    found = AFTER_FIGURE.match(whole, cell.places[-1] + 1)
    return replace(cell, text=cell.text + found[0], places=(*cell.places, *range(*found.span()))) if found else cell
