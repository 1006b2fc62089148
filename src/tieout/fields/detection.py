"""Telling which shipped schema a document is for."""

import re

from tieout.core.errors import UsageError
from tieout.core.text import bare
from tieout.facts.source import Source
from tieout.fields.loading import built_in
from tieout.fields.schema import Schema


def detect(source: Source) -> Schema:
    document = source.document
    if schema := schema_for(source.text):
        return schema
    unread = "" if document.blocks else " ".join(finding.message for finding in document.unread)
    cause = unread.rstrip(".") or f"it does not look like any of {', '.join(built_in())}"
    raise UsageError(f"{source.name}: {cause}; name a schema with --schema, or see what was read with `tieout show`")


def schema_for(text: str) -> Schema | None:
    """The one with the largest share of its telltale patterns in the text, if that is over half."""
    folded, best, lead = bare(text).lower(), None, 0.5
    for name in built_in():
        patterns = built_in().telltales(name)
        if (share := sum(bool(re.search(bare(pattern), folded)) for pattern in patterns) / len(patterns)) > lead:
            best, lead = name, share
        if share == 1:
            break
    return built_in()[best] if best else None
