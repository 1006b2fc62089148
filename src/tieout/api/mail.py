"""Triage: what a mail is, and what it claims."""

from tieout.api.sources import Inputs, file_of
from tieout.intake.results import Triage
from tieout.intake.stages import Original, run_stages
from tieout.jobs.extract.loading import Given, load_schema
from tieout.llm import Models, as_models
from tieout.read.options import Options


def triage(
    mail: Inputs,
    schema: Given | None = None,
    *,
    model: Models | str | None = None,
    password: str | None = None,
    locale: str | None = None,
) -> Triage:
    """Classify a mail, extract from its body and each attachment, and consolidate. Nothing is stored."""
    name, data = file_of(mail, "one saved mail or document")
    named = None if schema is None else load_schema(schema)
    return run_stages(Original(name, data, named, Options(password, locale), as_models(model)))
