"""What the Check page asks for: a draft file's text, the checked draft, and the checked Word file."""

from dataclasses import replace
from functools import partial
from typing import Any

from fastapi import APIRouter, Response

from tieout.api import claims
from tieout.read.options import scale_given
from tieout.render import html
from tieout.web.advice import for_page
from tieout.web.bodies import CheckRequest
from tieout.web.jobs import Jobs
from tieout.web.service import RATED, Served
from tieout.web.views import Json

router = APIRouter(prefix="/parts", dependencies=RATED)
_ADVICE = {
    "scale_unstated": "Edit the draft, and choose the scale under Options.",
    "ambiguous_number": "Edit the draft, and choose how numbers are written under Options.",
}


@router.post("/check")
async def check_part(body: CheckRequest, service: Served) -> Response:
    return Json({"html": await service.readers.run(partial(_panel, **body.arguments()), "check")})


def _panel(jobs: Jobs, text: str, documents: Any, locale: str | None, scale: str | int | None, **how: Any) -> str:
    sources = jobs._sources(documents, locale, scale=scale_given(scale))
    result = claims.check(text, sources, locale=locale, **how)
    result = replace(result, findings=for_page(result.findings, _ADVICE))
    return str(html.claims_panel(result, sources._sources, to_decide=True))
