"""The reports of many companies, among which a text is looked up only in those of the companies that it names."""

from collections.abc import Sequence, Set
from pathlib import PurePath

from tieout.core.text import words
from tieout.facts.chunks import Chunk
from tieout.facts.prose.phrase import Phrase
from tieout.facts.source import Source
from tieout.match import Index, Query
from tieout.match.entities import find_entities
from tieout.read.document_cache import packed

FEW = 8  # companies, whose reports are all searched at once
_LONGEST_CHUNK = 100  # blocks


class Portfolio:
    """Companies go by their entities' keys. Knowing whose a report is takes none of its facts."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self._sources = sources
        reports = [one for one in sources if _is_whole_report(one)] if sources[FEW:] else []
        self._owners = {one: one.entity.key for one in reports if one.entity and not one.attached}
        self.is_large = len(set(self._owners.values())) > FEW
        self.covers = Index(list(self._owners) if self.is_large else [], items=())  # their names and calendars

    def named_in(self, text: str) -> frozenset[str]:
        """Return the companies that a text names, or whose files it names. In a small portfolio there are none."""
        if not self.is_large:
            return frozenset()
        named = {entity.key for entity, _, _ in find_entities(text, self.covers.entities)}
        cited = (key for source, key in self._owners.items() if _is_cited(source, text)) if named else ()
        return frozenset((*named, *cited))

    def asked_about(self, question: str) -> frozenset[str]:
        """Return the companies that a question names, where people do not always type capitals."""
        return self.named_in(question) or Query(Phrase((tuple(words(question)),))).entities(self.covers.entities)

    def of(self, companies: Set[str]) -> list[Source]:
        """Return the sources that are no company's, and copies of some companies' reports, to unpack and let go."""
        chosen = (one for one in self._sources if one not in self._owners or self._owners[one] in companies)
        return [packed_away(one) if one in self._owners else one for one in chosen]


def packed_away(source: Source) -> Source:
    """Return a long PDF with its pages packed, since its words take far more room than the file. Others stay."""
    if not source.document.cache_key or source.document.slants:
        return source
    small = Source(packed(source.document))
    small._outline = source._outline
    return small


def _is_whole_report(source: Source) -> bool:
    """A retriever's chunks are few and short, and their caller has chosen them already."""
    return (not isinstance(source, Chunk) or len(source.document.blocks) > _LONGEST_CHUNK) and source.is_report


def _is_cited(source: Source, text: str) -> bool:
    path = PurePath(source.name)
    return path.name in text or f"[{path.stem}]" in text
