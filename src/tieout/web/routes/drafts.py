"""What the Check page asks for: a draft file's text, the checked draft, and the checked Word file. None is stored."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from fastapi import APIRouter, Response

from tieout.api import claims
from tieout.api.sources import Sources
from tieout.core.errors import UsageError
from tieout.core.findings import Finding
from tieout.facts.source import Source
from tieout.jobs.check.copies import without_copies
from tieout.jobs.check.results import Check
from tieout.read.document import Document
from tieout.read.drafts import read_draft
from tieout.read.options import Options, scale_given
from tieout.read.text import read_markdown
from tieout.render import html
from tieout.render.word import checked_docx, is_word
from tieout.web.advice import for_page
from tieout.web.bodies import CheckRequest, InlineFile, Locale, given
from tieout.web.jobs import File, Given, Jobs, Record
from tieout.web.service import RATED, Served
from tieout.web.views import Json

router = APIRouter(prefix="/parts", dependencies=RATED)
_WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
_LONGEST = 200_000  # characters, as in a request
_ADVICE = {
    "scale_unstated": "Choose Edit, and then the scale under Options.",
    "ambiguous_number": "Choose Edit, and then how numbers are written under Options.",
}


class DraftFile(InlineFile):
    locale: Locale | None = None


class WordRequest(CheckRequest):
    file: InlineFile


@router.post("/draft")
async def draft_part(body: DraftFile, service: Served) -> Response:
    return Json(await service.readers.run(partial(_opened, file=given(body), locale=body.locale)))


@router.post("/check")
async def check_part(body: CheckRequest, service: Served) -> Response:
    return Json({"html": await service.readers.run(partial(_panel, **body.arguments()), "check")})


@router.post("/check/word")
async def word_part(body: WordRequest, service: Served) -> Response:
    settings: Record = body.arguments() | {"file": given(body.file)}
    job = partial(_word_file, **settings)
    return Response(await service.readers.run(job, "check"), media_type=_WORD)


def _opened(jobs: Jobs, file: File, locale: str | None) -> Record:
    text = claims.draft_text(file.data, file.name, jobs._setup.password, locale)
    if not text.strip():
        raise UsageError(f"{file.name} has no text; open another file")
    if len(text) > _LONGEST:
        raise UsageError(f"{file.name} has {len(text):,} characters, and a draft may have {_LONGEST:,}; split it")
    return {"text": re.sub(r"\r\n?", "\n", text), "is_word": is_word(file.data)}  # as a text area holds it


def _panel(jobs: Jobs, text: str, **settings: Any) -> str:
    draft = read_markdown(text, claims.UNNAMED, Options(locale=settings["locale"], as_prose=True))
    result, sources = _checked(jobs, draft, **settings)
    return str(html.claims_panel(result, sources._sources, to_decide=True))


def _word_file(jobs: Jobs, file: File, text: str, **settings: Any) -> bytes:
    """The file itself is checked, since the comments go by places in it and not in the page's `text`."""
    draft = read_draft(file.data, file.name, jobs._setup.password, settings["locale"])
    return checked_docx(file.data, _checked(jobs, draft, **settings)[0])


def _checked(
    jobs: Jobs, draft: Document, documents: Sequence[Given], locale: str | None, scale: str | int | None, **how: Any
) -> tuple[Check, Sources]:
    others, left_out = list[Source](), list[Finding]()
    for source in jobs._sources(documents, locale, scale=scale_given(scale))._sources:
        # A pasted draft has no name to know its earlier versions by, so any source may be one.
        kept, findings = without_copies(replace(draft, source=source.name), True, [source])
        others += kept
        left_out += findings
    if not others:
        raise UsageError("the draft cannot be its own source; tick the documents that its figures come from")
    result = claims.check_document(draft, sources := Sources(others), model=jobs._setup.models, **how)
    return replace(result, findings=for_page((*left_out, *result.findings), _ADVICE)), sources
