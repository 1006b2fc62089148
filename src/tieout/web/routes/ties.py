"""What the Tie page asks for: the marked report, and its files. None is stored."""

from functools import partial
from typing import Any, Literal

from fastapi import APIRouter, Response

from tieout.core.errors import UsageError
from tieout.facts.source import Source
from tieout.jobs.tie.report import tie_out
from tieout.jobs.tie.results import TieOut
from tieout.read.options import scale_given
from tieout.web.bodies import TieRequest
from tieout.web.jobs import Given, Jobs, Record
from tieout.web.service import RATED, Served
from tieout.web.views import Json

router = APIRouter(prefix="/parts/tie", dependencies=RATED)
Output = Literal["workpaper", "statements", "pdf"]
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


@router.post("")
async def panel_part(body: TieRequest, service: Served) -> Response:
    return Json(await service.readers.run(partial(_panel, **body.arguments()), "tie"))


@router.post("/{output}")
async def file_part(output: Output, body: TieRequest, service: Served) -> Response:
    content = await service.readers.run(partial(_file, output=output, **body.arguments()), "tie")
    return Response(content, media_type="application/pdf" if output == "pdf" else _XLSX)


def _sources(jobs: Jobs, documents: list[Given], locale: str | None, scale: str | int | None) -> list[Source]:
    sources = jobs._sources(documents, locale, scale=scale_given(scale))._sources
    if len(sources) < len(documents):
        raise UsageError("the earlier report is the report itself; give that of the period before")
    return list(sources)


def record(jobs: Jobs, **request: Any) -> Record:
    """Return the API's answer."""
    return tie_out(*_sources(jobs, **request)).to_dict()


def _tied(jobs: Jobs, **request: Any) -> tuple[TieOut, list[Source]]:
    """Return the tie-out of the later report: the page lets people tick two in any order."""
    sources = sorted(_sources(jobs, **request), key=lambda one: one.period.order if one.period else (), reverse=True)
    return tie_out(*sources), sources


def _panel(jobs: Jobs, **request: Any) -> Record:
    from tieout.render.ticks import ticks_panel

    result, sources = _tied(jobs, **request)
    is_pdf = sources[0].document.original.startswith(b"%PDF-")
    return {"html": str(ticks_panel(result, sources)), "name": result.source, "is_pdf": is_pdf}


def _file(jobs: Jobs, output: Output, **request: Any) -> bytes:
    from tieout.api.tables import tables_of
    from tieout.render.marked_pdf import marked_pdf
    from tieout.render.ties import workpaper
    from tieout.render.workbook import to_xlsx

    if output == "statements":
        return tables_of(_sources(jobs, **request)).to_xlsx()
    result, sources = _tied(jobs, **request)
    return marked_pdf(result, sources[0].document) if output == "pdf" else to_xlsx(workpaper(result))
