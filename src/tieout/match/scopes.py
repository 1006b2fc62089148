"""Which items speak for a part only: a segment, a region, or a note such as the one on accrued costs."""

import re
from collections.abc import Iterator, Sequence

from tieout.core.text import words
from tieout.facts.grammar import CLASSES, FILLER
from tieout.facts.source import Source
from tieout.facts.terms import NARROWING, WEAK, is_listed, places, terms_of
from tieout.match.items import Item, ideas_in, name_of, whose
from tieout.read.document import Passage

Ideas = frozenset[str]
_LONGEST_HEADING = 70  # characters
_CAPITALS = re.compile(r"\b[A-Z]{3,6}\b")


def mark_scopes(items: Sequence[Item], source: Source) -> None:
    """A segment is known by being both a row in one table and the heading over another."""
    idle = WEAK | whose(source) | {term.idea for term in terms_of(tuple(sorted(CLASSES["segment"])))}
    rows = {frozenset(item.names[0]) - idle for item in items if not item.mentions}
    headings = {heading: frozenset(name_of(heading)) - idle for item in items for heading in _headings(item)}
    segments = {ideas for ideas in headings.values() if ideas in rows and not all(map(is_listed, ideas))}
    acronyms = _acronyms_in(source)
    for item in items:
        over = [headings[heading] for heading in _headings(item)]
        named = (segment for segment in segments if segment in over or segment <= item.names[0].keys())
        scope = places().intersection(item.names[0]).union(*named, *(ideas & places() for ideas in over))
        short = frozenset(idea for text in _headings(item) for idea in _initials(text, acronyms))
        if not item.is_primary and not item.facts[0].series:
            item.scope = scope | (short if scope else frozenset()) | _kind_of_note(item, over)
        elif item.is_movement and "tax" not in item.names[0]:
            item.scope = frozenset({"cash", "flow"})
        own = () if item.mentions else _initials(item.facts[0].label, acronyms)
        item.names += tuple({idea: idea} for idea in own)
        item.around = item.around.union(short, own)


def _headings(item: Item) -> Iterator[str]:
    return (heading for heading in item.facts[0].section if len(heading) < _LONGEST_HEADING)


def _kind_of_note(item: Item, headings: Sequence[Ideas]) -> Ideas:
    return frozenset() if item.mentions else NARROWING.intersection(idea for ideas in headings for idea in ideas)


def _acronyms_in(source: Source) -> Ideas:
    """The words that a report's paragraphs print in capitals, and that mean nothing else."""
    blocks = source.document.blocks if source.document.page_count else ()
    texts = (block.text for block in blocks if isinstance(block, Passage) and not block.text.isupper())
    found = {word.lower() for text in texts for word in _CAPITALS.findall(text)}
    return frozenset(word for word in found - FILLER if not any(map(is_listed, ideas_in(word))))


def _initials(text: str, acronyms: Ideas) -> Ideas:
    """The idea of "EMEA", for "Europe, Middle East & Africa"."""
    initials = "".join(word[0] for word in words(text.partition("(")[0]) if word not in ("and", "of"))
    return ideas_in(initials) if initials in acronyms else frozenset()
