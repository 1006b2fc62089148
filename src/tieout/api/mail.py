"""Triage: what a mail is, and what it claims."""

import os

from tieout.api.sources import Inputs, each_source, file_of, load
from tieout.api.texts import Text, may_be_mail
from tieout.core.errors import UsageError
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
    named, options = None if schema is None else load_schema(schema), Options(password, locale)
    given = [mail] if isinstance(mail, str | os.PathLike) else list(each_source(mail))
    if len(given) != 1:
        raise UsageError(f"triage takes one mail or document, not {len(given)}; make one call for each")
    if isinstance(one := given[0], str | os.PathLike) or (isinstance(one, Text) and may_be_mail(one)):
        return run_stages(Original(*file_of(one, "one saved mail or document"), named, options, as_models(model)))
    [source] = load(one, password=password, locale=locale)._sources
    return run_stages(Original(source.name, b"", named, options, as_models(model), source))
