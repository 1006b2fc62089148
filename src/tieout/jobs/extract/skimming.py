"""Laying out only the pages of a long report that a schema reads. On any doubt, all of it is read after all."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import tee

from tieout.core.cache import Records
from tieout.facts.parts import CORE
from tieout.facts.skims import has_statements, pages_of
from tieout.facts.source import Source
from tieout.jobs.extract.choice import fields_of
from tieout.jobs.extract.detection import schema_for, schema_of
from tieout.jobs.extract.extract import settled_by_core
from tieout.jobs.extract.narrowing import narrowed
from tieout.jobs.extract.results import Extraction
from tieout.jobs.extract.schema import Schema
from tieout.read import read_bytes
from tieout.read.options import Options, Skim


def extract_file(data: bytes, name: str, options: Options, named: Schema | None) -> tuple[Extraction, Source]:
    """A file's fields, and the source that they come from."""
    may_skim = data.startswith(b"%PDF-") and (named is None or narrowed(named))
    skim = Skim("fields", partial(_pages_for, named)) if may_skim else None
    source = Source(read_bytes(data, name, replace(options, skim=skim)))
    if not source.document.skipped:
        return fields_of(source, named)
    kept = Records[Extraction | None](source.document.cache_key)
    if result := kept.remembered(f"fields of {name} by {named!r}", partial(_from_skim, source, named)):
        return result, source
    return fields_of(Source(read_bytes(data, name, options)), named)


def _from_skim(source: Source, named: Schema | None) -> Extraction | None:
    if not (schema := named or schema_of(source)):
        return None
    wanted = {kind for look in schema.looks if look.role == "proposes" for kind in look.parts}
    return settled_by_core(source, schema) if has_statements(source, wanted) else None


def _pages_for(named: Schema | None, texts: Iterable[str]) -> Iterator[int]:
    texts, again = tee(texts)
    yield from pages_of(CORE, texts)
    if not named:
        read = list(again)
        if not ((schema := schema_for("\n".join(read))) and narrowed(schema)):
            yield from range(1, len(read) + 1)
