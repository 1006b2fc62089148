"""Checking the numbers in a text."""

import os
from decimal import Decimal
from pathlib import Path

from tieout.api.sources import Inputs, Sources, load
from tieout.core.errors import UsageError
from tieout.core.paths import files_in, is_same_file
from tieout.jobs.check import check_draft
from tieout.jobs.check.results import Check
from tieout.read import read_file
from tieout.read.document import Document
from tieout.read.options import Options
from tieout.read.text import read_markdown


def check(
    text: str | os.PathLike[str],
    sources: Inputs,
    *,
    tolerance: float | Decimal = 0,
    require_citations: bool = False,
    password: str | None = None,
    locale: str | None = None,
    scale: str | int | None = None,
) -> Check:
    """Judge each number in a text. A `str` is the text itself, read as Markdown; a `Path` is a file to read."""
    if not isinstance(text, str | os.PathLike):
        raise UsageError(f"the text is a {type(text).__name__}; give a string, or a pathlib.Path to a draft")
    options = Options(locale=locale, as_prose=True)
    draft = read_markdown(text, "text", options) if isinstance(text, str) else read_file(text, options)
    if not isinstance(text, str):
        sources = _without(Path(text), sources)
    loaded = load(sources, password=password, locale=locale, scale=scale)
    return check_document(draft, loaded, tolerance, require_citations)


def _without(draft: Path, sources: Inputs) -> Inputs:
    """A draft that lies in a folder of sources must not bear itself out."""
    if isinstance(sources, Sources):
        others = [source for source in sources._sources if not is_same_file(source.name, draft)]
        return sources if len(others) == len(sources) else Sources(others)
    given = [sources] if isinstance(sources, str | os.PathLike) else sources
    return [path for path in files_in(given) if not is_same_file(path, draft)]


def check_document(draft: Document, sources: Sources, tolerance: float | Decimal, require_citations: bool) -> Check:
    if not isinstance(tolerance, int | float | Decimal) or not 0 <= float(tolerance) < 1:
        raise UsageError(f"the tolerance is {tolerance!r}; give a share from 0 up to 1, such as 0.02 for 2%")
    if draft.blocks and not draft.text:
        raise UsageError(f"{draft.source}: a draft is Markdown, plain text, HTML or Word; save it as one of those")
    if not sources:
        raise UsageError("there are no sources to check against; give a file or a folder")
    return check_draft(draft, sources._sources, sources._index, Decimal(str(tolerance)), require_citations)
