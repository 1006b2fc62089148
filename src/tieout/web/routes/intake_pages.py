"""The workbench's pages for stored documents and their review, and under /parts what those pages fetch."""

from functools import partial
from typing import Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from tieout.intake.items import ItemStatus, ReviewState
from tieout.jobs.extract.loading import built_in
from tieout.web.jobs import Jobs
from tieout.web.routes.documents import About
from tieout.web.service import PAGE, Cursor, Id, Served
from tieout.web.views import page

router = APIRouter(include_in_schema=False)


@router.get("/")
def documents_page(
    request: Request,
    service: Served,
    status: ItemStatus | Literal[""] = "",
    review: ReviewState | Literal[""] = "",
    about: About = None,
    cursor: Cursor = None,
) -> Response:
    found = service.documents(cursor, PAGE, status=status or None, review=review or None, about=about)
    shown = {"status": status, "review": review, "about": about or ""}
    return page(request, "documents.html", found=found, cursor=cursor, shown=shown, schemas=built_in())


@router.get("/documents/{id}")
def document_page(request: Request, id: Id, service: Served) -> Response:
    item, events = service.intake.item(id), service.intake.events(id)
    return page(request, "document.html", item=item, events=events, schemas=built_in())


@router.get("/review")
def queue_page(request: Request, service: Served, cursor: Cursor = None) -> Response:
    return page(request, "queue.html", found=service.queue(cursor, PAGE), cursor=cursor)


@router.get("/review/{id}")
def review_page(request: Request, id: Id, service: Served) -> Response:
    item = service.intake.item(id)
    if item.status == "pending":
        return RedirectResponse(f"/documents/{id}", 303)
    return page(request, "review.html", item=item)


@router.get("/parts/figures")
def figures_part(request: Request, service: Served) -> Response:
    """Apart from the page, since counting takes longer as the store grows."""
    return page(request, "figures.html", figures=service.intake.status())


@router.get("/parts/documents/{id}")
async def item_part(id: Id, service: Served, to_decide: bool = False) -> Response:
    return HTMLResponse(await service.readers.run(partial(Jobs.item_panel, id=id, to_decide=to_decide), id))
