"""What `import tieout` offers."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import Any

from tieout.claims import check_draft
from tieout.claims.results import Check, Claim
from tieout.core.errors import TieoutError, UsageError
from tieout.core.evidence import Evidence
from tieout.core.findings import Finding
from tieout.facts.search import Index
from tieout.facts.source import Source
from tieout.fields.audit import audit_values
from tieout.fields.choice import chosen
from tieout.fields.extract import extract_fields
from tieout.fields.loading import Given, load_schema
from tieout.fields.models import rules_of
from tieout.fields.results import Extraction, Field
from tieout.fields.schema import Schema
from tieout.fields.validation import Rule
from tieout.read import read_file
from tieout.read.document import Document
from tieout.read.options import Options
from tieout.read.text import read_markdown

__all__ = [
    "Check",
    "Claim",
    "Evidence",
    "Extraction",
    "Field",
    "Finding",
    "Sources",
    "TieoutError",
    "audit",
    "check",
    "extract",
    "load",
]

StrPath = str | os.PathLike[str]


class Sources:
    """Documents that have been read once, to hand to any job. `tieout.load` makes them."""

    def __init__(self, sources: Iterable[Source]) -> None:
        self._sources = tuple(sources)

    @cached_property
    def _index(self) -> Index:
        return Index(self._sources)

    def __len__(self) -> int:
        return len(self._sources)

    def __repr__(self) -> str:
        return f"<Sources {[source.name for source in self._sources]}>"


Inputs = StrPath | Iterable[StrPath] | Sources


def load(paths: Inputs, *, password: str | None = None, locale: str | None = None) -> Sources:
    """Read files, and the files in folders."""
    if isinstance(paths, Sources):
        return paths
    given = [paths] if isinstance(paths, str | os.PathLike) else paths
    return Sources(Source(read_file(path, Options(password, locale))) for path in files_in(given))


def extract(
    source: Inputs,
    schema: Given | None = None,
    *,
    rules: Sequence[Rule] = (),
    password: str | None = None,
    locale: str | None = None,
) -> Extraction:
    """Read a document's fields and cross-validate them. With no schema, the document's kind is detected."""
    return extract_fields(*_prepared(source, schema, password, locale), [*rules, *rules_of(schema)])


def audit(
    values: Mapping[str, Any],
    source: Inputs,
    schema: Given | None = None,
    *,
    rules: Sequence[Rule] = (),
    password: str | None = None,
    locale: str | None = None,
) -> Extraction:
    """Judge someone else's values against a document. `values` may also be a result's `to_dict()`."""
    if not isinstance(values, Mapping):
        raise UsageError(f"the values are a {type(values).__name__}; give an object of field names and values")
    return audit_values(values, *_prepared(source, schema, password, locale), [*rules, *rules_of(schema)])


def check(
    text: str | os.PathLike[str],
    sources: Inputs,
    *,
    tolerance: float | Decimal = 0,
    require_citations: bool = False,
    password: str | None = None,
    locale: str | None = None,
) -> Check:
    """Judge each number in a text. A `str` is the text itself, read as Markdown; a `Path` is a file to read."""
    if not isinstance(text, str | os.PathLike):
        raise UsageError(f"the text is a {type(text).__name__}; give a string, or a pathlib.Path to a draft")
    options = Options(locale=locale, as_prose=True)
    draft = read_markdown(text, "text", options) if isinstance(text, str) else read_file(text, options)
    return check_document(draft, load(sources, password=password, locale=locale), tolerance, require_citations)


def check_document(draft: Document, sources: Sources, tolerance: float | Decimal, require_citations: bool) -> Check:
    if not isinstance(tolerance, int | float | Decimal) or not 0 <= float(tolerance) < 1:
        raise UsageError(f"the tolerance is {tolerance!r}; give a share from 0 up to 1, such as 0.02 for 2%")
    if draft.blocks and not draft.text:
        raise UsageError(f"{draft.source}: a draft is Markdown, plain text, HTML or Word; save it as one of those")
    if not sources:
        raise UsageError("there are no sources to check against; give a file or a folder")
    return check_draft(draft, sources._sources, sources._index, Decimal(str(tolerance)), require_citations)


def files_in(paths: Iterable[StrPath]) -> Iterator[StrPath]:
    """Each file as given, and each folder's files in order of name, less hidden ones."""
    for path in paths:
        if not isinstance(path, str | os.PathLike):
            raise UsageError(f"{path!r:.60} is not a path; give a file, a folder or what tieout.load returned")
        if not Path(path).is_dir():
            yield path
            continue
        inside = [file for file in sorted(Path(path).rglob("*")) if file.is_file()]
        visible = [file for file in inside if not any(part[0] == "." for part in file.relative_to(path).parts)]
        if not visible:
            raise UsageError(f"{path}: the folder has no files; give one that does")
        yield from visible


def _prepared(source: Inputs, schema: Given | None, password: str | None, locale: str | None) -> tuple[Source, Schema]:
    named = None if schema is None else load_schema(schema)
    sources = load(source, password=password, locale=locale)._sources
    if len(sources) != 1:
        raise UsageError(f"fields come from one document, not {len(sources)}; make one call for each")
    return chosen(sources[0], named)
