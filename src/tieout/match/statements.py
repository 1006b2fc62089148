"""A long report's statements alone, and the texts that name nothing else and so need none of its other pages."""

import re
from collections.abc import Iterator, Set
from functools import cache
from itertools import chain, groupby

from tieout.core.evidence import Evidence
from tieout.core.numbers import Convention
from tieout.facts.parts import STATEMENTS
from tieout.facts.prose import sentences
from tieout.facts.prose.tokens import tokens_of
from tieout.facts.skims import has_statements, pages_of
from tieout.facts.source import Source
from tieout.facts.terms import ideas_of
from tieout.match.index import Index
from tieout.match.itemising import table_items
from tieout.match.items import Item, ideas_in
from tieout.match.stored_items import kept
from tieout.read.document import LONG
from tieout.read.options import Skim
from tieout.taxonomy import concepts

_COVER = 3  # pages, which say whose report it is
_NEEDED = ("income_statement", "balance_sheet", "cash_flow")
_IDLE = "total, GAAP basis, balance, how much"  # words that choose no line
_CAPITALISED = re.compile(r"\b\d*[A-ZÅÄÖÜ][\w&]*")
_POINTS_ELSEWHERE = re.compile(r'[\["“【]')  # a citation or a quotation
SKIM = Skim("statements", lambda texts: chain(range(1, _COVER + 1), pages_of(STATEMENTS, texts)))


def statements_index(report: Source) -> Index | None:
    """Return the index of a long PDF's statements, which is the same for its `SKIM`. None if they are not all there."""
    is_long = report.document.page_count >= LONG and not report.attached
    return Index([report], items) if is_long and (items := kept(report, "lines", _lines)) else None


def _lines(report: Source) -> list[Item]:
    """Return none where the whole report has something to say of them, as it has of text that was struck out."""
    # Only the other pages tell by which year one goes that ends in January or February.
    if not has_statements(report, _NEEDED) or (report.document.skipped and report.calendar.month in (1, 2)):
        return []
    statements = (section for section in report.sections if section.kind in STATEMENTS)
    lines = [item for section in statements for item in table_items(report, section, section.tables)]
    return [] if any(item.facts[0].evidence.page in report.document.unseen for item in lines) else lines


def may_name_lines(text: str) -> bool:
    """Return whether a text has only the names of lines that statements may have, and of what may be a company."""
    return not _POINTS_ELSEWHERE.search(text) and all(
        _are_all_of(said, _usual_names(), ideas_in(" ".join(_CAPITALISED.findall(sentence))))
        for sentence, said in _said(text)
    )


def lines_named(text: str, index: Index) -> set[Evidence] | None:
    """Return the cells of the lines that a text names in full, or None if it names anything else but their company."""
    cells, names = set[Evidence](), {item: _names_of(item) for item in index.items}
    for _, said in _said(text):
        if not _are_all_of(said, set().union(*names.values()), index.company_ideas):
            return None
        named = (item for item in index.items if any(name and name <= said for name in names[item]))
        cells.update(fact.evidence for item in named for fact in item.facts)
    return cells


def _are_all_of(said: frozenset[str], names: Set[frozenset[str]], company: frozenset[str]) -> bool:
    return said <= company.union(*(name for name in names if name <= said))


def _said(text: str) -> Iterator[tuple[str, frozenset[str]]]:
    """Yield each sentence with its ideas, apart from those of figures and periods."""
    for sentence in (line[start:end] for line in text.splitlines() for start, end in sentences(line)):
        runs = groupby(tokens_of(sentence, Convention()), lambda token: not token.figure and not token.period)
        words = (tuple(word for token in run for word in token.words) for is_words, run in runs if is_words)
        yield sentence, ideas_of(words) - ideas_in(_IDLE)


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
