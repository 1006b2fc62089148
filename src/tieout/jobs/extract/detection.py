"""Telling which shipped schema a document is for."""

import re

from tieout.core.errors import UsageError
from tieout.core.text import bare
from tieout.facts.source import Source
from tieout.jobs.extract.loading import built_in
from tieout.jobs.extract.schema import Schema


def detect(source: Source) -> Schema:
    document = source.document
    if schema := schema_of(source):
        return schema
    unread = "" if document.blocks else " ".join(finding.message for finding in document.unread)
    cause = unread.rstrip(".") or f"it does not look like any of {', '.join(built_in())}"
    raise UsageError(f"{source.name}: {cause}; name a schema with --schema, or see what was read with `tieout show`")


def schema_of(source: Source) -> Schema | None:
    """Return the schema that a source's words call for. An interim report has an annual one's, but not its periods."""
    is_tagged = bool(source.document.tags.numbers)  # then it is a report, and only all of a schema's words say which
    schema = schema_for(source.text, needs_all=is_tagged) or (built_in()["annual-report"] if is_tagged else None)
    is_interim = schema and schema.name == "annual-report" and source.period and source.period.interim
    return built_in()["quarterly-report"] if is_interim else schema


def schema_for(text: str, *, needs_all: bool = False) -> Schema | None:
    """The one with the largest share of its telltale patterns in the text, which must be over half, or all."""
    folded, best, lead = bare(text).lower(), None, 0.5
    for name in built_in():
        if not (patterns := built_in().telltales(name)):
            continue
        if (share := sum(bool(re.search(bare(pattern), folded)) for pattern in patterns) / len(patterns)) > lead:
            best, lead = name, share
        if share == 1:
            break
    return built_in()[best] if best and (lead == 1 or not needs_all) else None
