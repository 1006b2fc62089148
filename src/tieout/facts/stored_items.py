"""A long report's items, kept on disk: making them takes seconds, and loading them a tenth of one."""

from collections.abc import Iterator
from itertools import groupby

from tieout.core.cache import Cache, code_version
from tieout.facts.itemising import read_items
from tieout.facts.items import Entry, Item
from tieout.facts.source import Source

_LONG = 30  # pages


def items_of(source: Source) -> Iterator[Item]:
    """Those of its attachments too."""
    yield from _kept(source) if source.document.page_count >= _LONG else read_items(source)
    for attached in source.attached:
        yield from items_of(attached)


def _kept(source: Source) -> list[Item]:
    document = source.document
    reading = f"{code_version()} {document.convention} {len(document.blocks)} {document.unread}"  # OCR may be added
    cache = Cache("items", list[list[Entry]], document.original, reading, secret=bool(document.options.password))
    if groups := cache.get(source.name):
        return [item for entries in groups for item in _as_one_group(entries, source)]
    items = list(read_items(source))
    cache.put(source.name, [list(group) for _, group in groupby(items, key=lambda item: id(item.group))])
    cache.trim()
    return items


def _as_one_group(entries: list[Entry], source: Source) -> list[Item]:
    group = object()
    return [Item(**vars(entry), source=source, group=group) for entry in entries]
