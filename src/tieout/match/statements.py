"""A long report's statements alone, and the texts that name nothing else and so need none of its other pages."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, groupby, pairwise

from tieout.core.evidence import Evidence
from tieout.core.numbers import Convention
from tieout.core.periods import UNKNOWN_CALENDAR
from tieout.facts.parts import MOST_PAGES_APART, STATEMENTS
from tieout.facts.prose import sentences
from tieout.facts.prose.roles import MOVES
from tieout.facts.prose.token import Token
from tieout.facts.prose.tokens import tokens_of
from tieout.facts.skims import has_statements, pages_of
from tieout.facts.source import Source
from tieout.facts.terms import ideas_of
from tieout.match.entities import find_entities
from tieout.match.index import Index
from tieout.match.itemising import table_items
from tieout.match.items import Item, ideas_in
from tieout.match.stored_items import kept
from tieout.read.assembly import convention_of
from tieout.read.document import LONG
from tieout.read.options import Skim
from tieout.taxonomy import concepts

_COVER = 3  # pages, which say whose report it is
_NEEDED = ("income_statement", "balance_sheet", "cash_flow")
_IDLE = "total, GAAP basis, balance, how much"  # words that choose no line
_CAPITALISED = re.compile(r"\b\d*[A-ZÅÄÖÜ][\w&]*")
_END = Token("break", 0, 0)
_POINTS_ELSEWHERE = re.compile(r'[\["“【]')  # a citation or a quotation
SKIM = Skim("statements", lambda texts: chain(range(1, _COVER + 1), pages_of(STATEMENTS, texts)))


def statements_index(report: Source) -> Index | None:
    """Return the index of a long PDF's statements, which is the same for its `SKIM`. None if they are not all there."""
    is_long = report.document.page_count >= LONG and not report.attached
    return Index([report], items) if is_long and (items := kept(report, "lines", _lines)) else None


def _lines(report: Source) -> list[Item]:
    """Return none if the other pages may have a say in how the statements are read."""
    # Only they tell by which year one goes that ends in January or February.
    if not has_statements(report, _NEEDED) or (report.document.skipped and report.calendar.month in (1, 2)):
        return []
    statements, document = [section for section in report.sections if section.kind in STATEMENTS], report.document
    printed = [line for section in statements for block, _ in section.blocks for line in block.lines]
    _, doubts = convention_of("\n".join(cell.text for line in printed for cell in line.cells), document.options)
    pages = sorted({line.page or 0 for line in printed})
    if doubts or not document.unseen.isdisjoint(pages) or any(b - a > MOST_PAGES_APART for a, b in pairwise(pages)):
        return []
    return [item for section in statements for item in table_items(report, section, section.tables)]


def may_name_lines(text: str) -> bool:
    """Return whether a text names only lines that statements may have, and perhaps a company. It needs no report."""
    company = ideas_in(" ".join(_CAPITALISED.findall(text)))
    return not _POINTS_ELSEWHERE.search(text) and all(
        said <= company or any(said - company <= name <= said for name in _usual_names())
        for said in _subjects(_tokens(text, None))
    )


def cells_named(text: str, index: Index, is_claim: bool) -> set[Evidence] | None:
    """Return the cells of the lines that a text names, or None if it names anything else or a year that they lack.

    A claim that something rose or fell cannot be tested for a line's first year, so those cells are left out.
    """
    tokens, cells = list(_tokens(text, index)), set[Evidence]()
    moves = is_claim and any(token.kind in MOVES for token in tokens)
    years = {token.period.year for token in tokens if token.period}
    for said in filter(None, _subjects(tokens)):
        lines = [item for item in index.items if item.periods and said in _names_of(item)]
        printed = {period.year for item in lines for period in item.periods}
        printed -= {min(printed)} if moves and printed else set()
        if not printed or not printed >= years or "other" in said:  # a report has many lines of other things
            return None
        facts = (fact for item in lines for fact in item.facts)
        cells.update(fact.evidence for fact in facts if fact.period and fact.period.year in printed)
    return None if any(token.kind == "name" for token in tokens) or _may_name_a_part(text, index) else cells


def _may_name_a_part(text: str, index: Index) -> bool:
    """A company that goes by both halves of its name, as Acme Brant does, may have a segment called by either."""
    named = ((entity, text[start:end].split()) for entity, start, end in find_entities(text, index.entities))
    return any(not said[1:] and entity.short_name.split()[-1] in entity.short_names[1:] for entity, said in named)


def _tokens(text: str, index: Index | None) -> Iterator[Token]:
    """Yield a text's tokens without the company's names, and an end after each sentence."""
    for sentence in (line[start:end] for line in text.splitlines() for start, end in sentences(line)):
        names = (
            [Token("word", start, end) for _, start, end in find_entities(sentence, index.entities)] if index else []
        )
        yield from tokens_of(sentence, Convention(), names, index.calendar if index else UNKNOWN_CALENDAR)
        yield _END


def _subjects(tokens: Iterable[Token]) -> Iterator[frozenset[str]]:
    """Yield the ideas of the words between one figure and the next, which must be one line's name."""
    for is_words, run in groupby(tokens, lambda token: not token.figure and token is not _END):
        if is_words:
            yield ideas_of([tuple(word for token in run for word in token.words)]) - ideas_in(_IDLE)


def _names_of(item: Item) -> set[frozenset[str]]:
    """A part's row, such as "Product sales", does not go by the names of its concept."""
    own = {frozenset(name) - ideas_in(_IDLE) for name in item.names}
    return own | _names_of_concept(item.concept) if item.concept and not item.owners else own


@cache
def _names_of_concept(id: str) -> set[frozenset[str]]:
    return {ideas_in(name) - ideas_in(_IDLE) for name in concepts()[id].wordings}


@cache
def _usual_names() -> set[frozenset[str]]:
    lines = (one for one in concepts().values() if one.statements and one.unit in ("money", "per_share", "shares"))
    return {name for one in lines for name in _names_of_concept(one.id)}
