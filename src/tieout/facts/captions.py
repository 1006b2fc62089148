"""What to call a source, where its file's name says nothing."""

from collections.abc import Iterator

from tieout.facts.records import Keys, origin_of
from tieout.facts.source import Source
from tieout.read.document import Document, Table

_MOST_INDICATORS, _LONGEST = 3, 300


def caption_of(source: Source) -> str | None:
    """Return a statistic's indicators, or whose report it is and for when: "Acme Inc. · Q3 2024". Mail has none."""
    if source.document.headers:
        return None
    if indicators := list(dict.fromkeys(_indicators(source.document))):
        more = len(indicators[_MOST_INDICATORS:])
        return "; ".join(indicators[:_MOST_INDICATORS])[:_LONGEST] + (f" and {more} more" if more else "")
    if not source.entity:
        return None
    return " · ".join(str(one) for one in (source.entity, source.period) if one)[:_LONGEST]


def _indicators(document: Document) -> Iterator[str]:
    origin = origin_of(document)
    for table in () if document.page_count else (block for block in document.blocks if isinstance(block, Table)):
        if (keys := Keys(table, origin)).is_statistics:
            yield from (r.series.indicator for r in keys.records(table.rows) if r.series and r.series.indicator)
