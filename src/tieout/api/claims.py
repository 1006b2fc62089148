"""Checking the numbers in a text."""

import os
from dataclasses import replace
from decimal import Decimal
from itertools import filterfalse
from typing import TYPE_CHECKING

from tieout.api.sources import Inputs, Sources, each_source, file_of
from tieout.api.statements import is_settled, opened, statements_for
from tieout.api.texts import Text
from tieout.core.errors import UsageError
from tieout.core.paths import StrPath, is_same_file
from tieout.facts.chunks import Chunk
from tieout.facts.source import Source
from tieout.jobs.check import check_draft
from tieout.jobs.check.copies import without_copies
from tieout.jobs.check.json_answers import with_json
from tieout.jobs.check.margins import with_margins
from tieout.jobs.check.markers import Markers
from tieout.jobs.check.results import Check, Claim
from tieout.match.index import Index
from tieout.read.document import Document
from tieout.read.drafts import is_markdown, markdown_of, read_draft
from tieout.read.options import Options
from tieout.read.text import read_markdown

if TYPE_CHECKING:
    from tieout.llm import Models

OWN_SOURCE = "the draft cannot be its own source; give the documents that its figures come from"
UNNAMED = "text"  # the name of a draft that is no file


def check(
    text: str | Inputs,
    sources: Inputs,
    *,
    question: str | None = None,
    tolerance: float | Decimal = 0,
    require_citations: bool = False,
    password: str | None = None,
    locale: str | None = None,
    scale: str | int | None = None,
    model: "Models | str | None" = None,
) -> Check:
    """Judge each number in a text. A `str` is the text itself, read as Markdown; a `Path` is a file to read.

    A dictionary, a list or a pydantic model is checked as its JSON. With a `question`, the text must also answer it.
    A `model` says what the words of doubtful claims mean.
    """
    if (written := _written(text)) is not None:
        draft = read_markdown(written, UNNAMED, Options(locale=locale, as_prose=True))
    else:
        name, data = file_of(text, "a string, or a pathlib.Path to a draft")
        draft = read_draft(data, name, password, locale)
    if isinstance(text, os.PathLike):
        sources = _without(text, sources)
    return check_document(
        draft, opened(sources, password, locale, scale), tolerance, require_citations, question, model
    )


async def acheck(
    text: str | Inputs,
    sources: Inputs,
    *,
    question: str | None = None,
    tolerance: float | Decimal = 0,
    require_citations: bool = False,
    password: str | None = None,
    locale: str | None = None,
    scale: str | int | None = None,
    model: "Models | str | None" = None,
) -> Check:
    """Run `check` in a thread, so that an event loop goes on meanwhile."""
    import asyncio

    return await asyncio.to_thread(
        check,
        text,
        sources,
        question=question,
        tolerance=tolerance,
        require_citations=require_citations,
        password=password,
        locale=locale,
        scale=scale,
        model=model,
    )


def _without(draft: os.PathLike[str], sources: Inputs) -> Inputs:
    """Return the sources less the draft's own file, which need not be read to be known."""

    def is_draft(one: StrPath | Text | Source) -> bool:
        return not isinstance(one, Text | Chunk) and is_same_file(one.name if isinstance(one, Source) else one, draft)

    given = list(each_source(sources))
    others = list(filterfalse(is_draft, given))
    if given and not others:
        raise UsageError(OWN_SOURCE)
    return sources if isinstance(sources, Sources) and others == given else others


def _written(text: object) -> str | None:
    """Return a model's output as text, or None for a file."""
    if isinstance(text, dict | list) or hasattr(text, "model_dump"):
        from pydantic_core import PydanticSerializationError, to_json

        try:
            return to_json(text, inf_nan_mode="null").decode()
        except PydanticSerializationError as error:
            raise UsageError(f"the text cannot be written as JSON ({error}); give a string") from error
    return text if isinstance(text, str) else None


def draft_text(data: bytes, name: str, password: str | None = None, locale: str | None = None) -> str:
    """Return a draft's file as Markdown, with its headers and footers last."""
    draft = read_draft(data, name, password, locale)
    return draft.text if is_markdown(draft) else "".join(markdown_of([*draft.blocks, *draft.margins])).rstrip() + "\n"


def check_document(
    draft: Document,
    given: Sources,
    tolerance: float | Decimal,
    require_citations: bool,
    question: str | None = None,
    model: "Models | str | None" = None,
) -> Check:
    """Judge a draft's body, its margins and its citation markers, by the sources that are not the draft itself."""
    if not isinstance(tolerance, int | float | Decimal) or not 0 <= float(tolerance) < 1:
        raise UsageError(f"the tolerance is {tolerance!r}; give a share from 0 up to 1, such as 0.02 for 2%")
    share = Decimal(str(tolerance))
    if (
        question is None
        and model is None
        and not draft.margins
        and (plain := statements_for(draft.text, given, is_claim=True))
    ):
        statements, cells = plain
        if is_settled(result := _checked(draft, statements, share, require_citations), cells):
            return result
    return _checked(draft, given, share, require_citations, question, model)


def _checked(
    draft: Document,
    given: Sources,
    share: Decimal,
    require_citations: bool,
    question: str | None = None,
    model: "Models | str | None" = None,
) -> Check:
    others, left_out = without_copies(draft, draft.source != UNNAMED, given._sources)
    if not others:
        raise UsageError(OWN_SOURCE if left_out else "there are no sources to check against; give a file or a folder")
    sources = Sources(others) if left_out else given
    near = sources._about(sources._portfolio.named_in(f"{question or ''}\n{draft.text}"))
    markers, opinions = Markers(draft, given._sources), None
    if model is not None:
        from tieout.jobs.check.opinions import Opinions  # late, since its prompts are slow to import

        opinions = Opinions(model, is_secret=bool(draft.options.password))
    review = opinions.reviewed if opinions else None

    def claims(document: Document = markers.draft, index: Index = near._index) -> tuple[Claim, ...]:
        return check_draft(document, sources._sources, index, share, require_citations, review=review).claims

    if question is None:
        result = check_draft(markers.draft, sources._sources, near._index, share, require_citations, review=review)
    else:
        from tieout.api.questions import check_answer  # late, since it loads all that answers a question

        result = check_answer(question, markers.draft, near, share, require_citations, review)
    result = with_json(result, draft, near._index, claims)
    result = with_margins(markers.applied(result, near._index, lambda index: claims(index=index)), draft, claims)
    if opinions:
        result = replace(result, findings=(*result.findings, *opinions.findings), usage=opinions.usage)
    return replace(result, findings=(*result.findings, *left_out))
