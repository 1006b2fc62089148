"""Extracting and auditing fields."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from tieout.api.sources import Inputs, as_path, load
from tieout.core.errors import UsageError
from tieout.facts.source import Source
from tieout.jobs.extract.audit import audit_values
from tieout.jobs.extract.choice import chosen
from tieout.jobs.extract.extract import extract_fields
from tieout.jobs.extract.loading import Given, load_schema
from tieout.jobs.extract.models import rules_of
from tieout.jobs.extract.results import Extraction
from tieout.jobs.extract.schema import Schema
from tieout.jobs.extract.skimming import extract_file
from tieout.jobs.extract.validation import Rule
from tieout.llm import Models, as_models
from tieout.read import bytes_of
from tieout.read.options import Options


def extract(
    source: Inputs,
    schema: Given | None = None,
    *,
    rules: Sequence[Rule] = (),
    model: Models | str | None = None,
    password: str | None = None,
    locale: str | None = None,
) -> Extraction:
    """Read a document's fields and cross-validate them. With no schema, the document's kind is detected."""
    models, rules = as_models(model), [*rules, *rules_of(schema)]
    if isinstance(source, str | os.PathLike) and not Path(as_path(source)).is_dir() and not models and not rules:
        named = None if schema is None else load_schema(schema)
        return extract_file(bytes_of(source), os.fspath(source), Options(password, locale), named)[0]
    return extract_fields(*_prepared(source, schema, password, locale), rules, models)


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


def _prepared(source: Inputs, schema: Given | None, password: str | None, locale: str | None) -> tuple[Source, Schema]:
    named = None if schema is None else load_schema(schema)
    sources = load(source, password=password, locale=locale)._sources
    if len(sources) != 1:
        raise UsageError(f"fields come from one document, not {len(sources)}; make one call for each")
    return chosen(sources[0], named)
