"""A long report's items, kept on disk: making them takes seconds, and loading them a tenth of one."""

from collections.abc import Iterator
from dataclasses import fields
from itertools import groupby

from tieout.core.cache import Records
from tieout.facts.source import Source
from tieout.match.itemising import read_items
from tieout.match.items import Entry, Item
from tieout.match.lazy_rows import lazy_items


def items_of(source: Source) -> Iterator[Item]:
    """Those of its attachments too."""
    yield from _kept(source) if source.document.cache_key else lazy_items(source) or read_items(source)
    for attached in source.attached:
        yield from items_of(attached)


def _kept(source: Source) -> list[Item]:
    records, part = Records[list[list[Entry]]](source.document.cache_key), f"items of {source.name}"
    if groups := records.get(part):
        return [item for entries in groups for item in _as_one_group(entries, source)]
    items = read_items(source)
    records.put(part, [list(map(_entry, group)) for _, group in groupby(items, key=lambda item: id(item.group))])
    return items


def _entry(item: Item) -> Entry:
    return Entry(*(getattr(item, field.name) for field in fields(Entry)))


def _as_one_group(entries: list[Entry], source: Source) -> list[Item]:
    group = object()
    return [Item(**vars(entry), source=source, group=group) for entry in entries]
