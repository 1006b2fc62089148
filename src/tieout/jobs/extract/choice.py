"""Which document of a mail or an archive the fields come from."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from tieout.core.cache import Records
from tieout.core.errors import UsageError
from tieout.core.findings import Finding
from tieout.facts.source import Source
from tieout.jobs.extract.detection import detect
from tieout.jobs.extract.extract import extract_fields
from tieout.jobs.extract.results import Extraction
from tieout.jobs.extract.schema import Schema


def fields_of(source: Source, named: Schema | None) -> tuple[Extraction, Source]:
    """The fields of the chosen document, and that document. A long report's are kept on disk."""
    if key := source.document.cache_key:
        kept, part = Records[Extraction](key), f"fields of {source.name} by {named!r}"
        return kept.remembered(part, lambda: extract_fields(source, named or detect(source))), source
    source, schema = chosen(source, named)
    return extract_fields(source, schema), source


def chosen(source: Source, named: Schema | None) -> tuple[Source, Schema]:
    """The one that yields most, with its schema. If another is complete too, a person has to look."""
    if named and _reads_whole_mail(source, named):
        return source, named
    held = list(_held(source))
    tried: list[tuple[Source, Schema, Extraction]] = []
    for one in held if len(held) > 1 else ():
        with suppress(UsageError):  # its kind was not detected
            schema = named or detect(one)
            tried.append((one, schema, extract_fields(one, schema)))
    if not tried:
        return source, named or detect(source)
    best, schema, _ = max(tried, key=lambda trial: _yield(trial[2]))
    if _reads_whole_mail(source, schema):
        return source, schema
    others = [one for one in held if one is not best and one.document.blocks]
    rivals = any(not result.needs_review for one, _, result in tried if one is not best and not one.document.headers)
    message = f"Fields come from {best.name} alone, and not from {', '.join(one.name for one in others)}."
    note = [
        Finding("other_documents", "medium" if rivals else "low", message, suggestion="Save one to extract from it.")
    ]
    unread = (*(finding for one in held for finding in one.document.unread), *note * rivals)
    doubts = (*best.document.doubts, *note * (bool(others) and not rivals))
    return Source(replace(best.document, unread=unread, doubts=doubts)), schema


def _reads_whole_mail(source: Source, schema: Schema) -> bool:
    """A creditor's covering note may know better than the statement that it encloses."""
    return bool(source.document.headers) and any(look.by == "claim" for look in schema.looks)


def _held(source: Source) -> Iterator[Source]:
    """An invoice embedded in a PDF is a reading of that PDF, and quoted history is out of date."""
    yield source
    for one in () if source.document.page_count else source.attached:
        yield from () if one.document.is_history else _held(one)


def _yield(result: Extraction) -> tuple[int, int]:
    statuses = [field.status for field in result.fields.values()]
    return statuses.count("accepted"), statuses.count("review")
