"""A long report's items, kept on disk: making them takes seconds, and loading them a tenth of one."""

from collections.abc import Callable, Iterator
from dataclasses import fields
from itertools import groupby

from tieout.core.cache import Records
from tieout.facts.source import Source
from tieout.match.itemising import read_items
from tieout.match.items import Entry, Item
from tieout.match.lazy_rows import lazy_items


def items_of(source: Source) -> Iterator[Item]:
    """Those of its attachments too."""
    yield from lazy_items(source) or kept(source, "items", read_items)
    for attached in source.attached:
        yield from items_of(attached)


def kept(source: Source, name: str, make: Callable[[Source], list[Item]]) -> list[Item]:
    """Return the items that `make` gives, from disk if they were kept there under this name."""
    if not source.document.cache_key:
        return make(source)
    records, part = Records[list[list[Entry]]](source.document.cache_key), f"{name} of {source.name}"
    if (groups := records.get(part)) is not None:
        return [item for entries in groups for item in _as_one_group(entries, source)]
    items = make(source)
    records.put(part, [list(map(_entry, group)) for _, group in groupby(items, key=lambda item: id(item.group))])
    return items


def _entry(item: Item) -> Entry:
    return Entry(*(getattr(item, field.name) for field in fields(Entry)))


def _as_one_group(entries: list[Entry], source: Source) -> list[Item]:
    group = object()
    return [Item(**vars(entry), source=source, group=group) for entry in entries]
