"""Triage: what a mail is, and what it claims."""

import os

from tieout.api.sources import StrPath
from tieout.core.errors import UsageError
from tieout.intake.results import Triage
from tieout.intake.stages import Original, run_stages
from tieout.jobs.extract.loading import Given, load_schema
from tieout.llm import Models, as_models
from tieout.read import bytes_of
from tieout.read.options import Options


def triage(
    mail: StrPath,
    schema: Given | None = None,
    *,
    model: Models | str | None = None,
    password: str | None = None,
    locale: str | None = None,
) -> Triage:
    """Classify a mail, extract from its body and each attachment, and consolidate. Nothing is stored."""
    if not isinstance(mail, str | os.PathLike):
        raise UsageError(f"{mail!r:.60} is not a path; give one saved mail or document")
    named = None if schema is None else load_schema(schema)
    return run_stages(Original(os.fspath(mail), bytes_of(mail), named, Options(password, locale), as_models(model)))
