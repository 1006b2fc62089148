"""Extract, audit, check and tie. They answer in the same request, and store nothing."""

from functools import partial

from fastapi import APIRouter, Response

from tieout.web import shapes
from tieout.web.bodies import AuditRequest, CheckRequest, ExtractRequest, TieRequest, given
from tieout.web.jobs import Jobs
from tieout.web.routes import ties
from tieout.web.service import RATED, Served
from tieout.web.views import Json

router = APIRouter(tags=["jobs"], dependencies=RATED)


@router.post("/extract", response_model=shapes.Extraction)
async def extract(body: ExtractRequest, service: Served) -> Response:
    """Read a document's fields and cross-validate them."""
    job = partial(Jobs.extract, document=given(body.document), schema=body.schema_name, locale=body.locale)
    return Json(await service.readers.run(job))


@router.post("/audit", response_model=shapes.Extraction)
async def audit(body: AuditRequest, service: Served) -> Response:
    """Judge your values against a document."""
    document = given(body.document)
    job = partial(Jobs.audit, values=body.values, document=document, schema=body.schema_name, locale=body.locale)
    return Json(await service.readers.run(job))


@router.post("/check", response_model=shapes.Check)
async def check(body: CheckRequest, service: Served) -> Response:
    """Judge each number in a text."""
    return Json(await service.readers.run(partial(Jobs.check, **body.arguments())))


@router.post("/tie", response_model=shapes.TieOut)
async def tie(body: TieRequest, service: Served) -> Response:
    """Foot a report's tables, and agree its repeated figures and its comparatives."""
    return Json(await service.readers.run(partial(ties.record, **body.arguments())))
