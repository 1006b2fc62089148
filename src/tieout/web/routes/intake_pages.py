"""The workbench's pages for stored documents, their review and the debts, and under /parts what those pages fetch."""

from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from tieout.api.intake import LEASE
from tieout.core.errors import NotFoundError
from tieout.intake import debts, review
from tieout.intake.items import State
from tieout.jobs.extract.loading import built_in
from tieout.store.database import setting
from tieout.web.bodies import Number
from tieout.web.jobs import Jobs
from tieout.web.routes.debts import Born, clients_page, erasures_page
from tieout.web.routes.documents import About
from tieout.web.service import PAGE, Cursor, Id, Served, User
from tieout.web.views import page

router = APIRouter(include_in_schema=False)
Tab = Annotated[str, Query(pattern=r"^[0-9]{1,40}$")]


@router.get("/")
def documents_page(
    request: Request, service: Served, state: State | Literal[""] = "", about: About = None, cursor: Cursor = None
) -> Response:
    found = service.documents(cursor, PAGE, state=state or None, about=about)
    shown = {"state": state, "about": about or ""}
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
    return page(request, "review.html", item=item, events=service.intake.events(id))


@router.get("/debts")
def debts_page(request: Request, service: Served, about: About = None, cursor: Cursor = None) -> Response:
    return page(
        request, "debts.html", found=clients_page(service, about, cursor, PAGE), cursor=cursor, about=about or ""
    )


@router.get("/debts/{id}")
def client_page(request: Request, id: Id, service: Served) -> Response:
    """A client is addressed by any of their documents."""
    item = service.intake.item(id)
    if not (client := service.intake._db.read(lambda connection: debts.client_of(connection, item.id))):
        raise NotFoundError(f"document {id} states no debt on file")
    return page(request, "client.html", client=client)


@router.get("/erase")
def erase_page(
    request: Request, service: Served, document: Number | None = None, client: str = "", born: Born = None
) -> Response:
    doomed = [service.intake.item(document)] if document else service.intake.items_of(client, born=born)
    others = () if document else service.intake._spelt_otherwise(doomed)
    return page(request, "erase.html", doomed=doomed, others=others, client="" if document else client, born=born)


@router.get("/erased")
def erased_page(request: Request, service: Served, cursor: Cursor = None) -> Response:
    days = float(service.intake._db.read(partial(setting, name="erase_after")))
    return page(request, "erasures.html", found=erasures_page(service, cursor, PAGE), cursor=cursor, days=days)


@router.post("/parts/review/{id}/open", status_code=204)
def open_tab(id: Id, tab: Tab, service: Served, user: User) -> None:
    """Hold an item for as long as any of the user's pages shows it."""
    db = service.intake._db
    db.write(lambda connection: review.take(connection, user, LEASE, db.now(), id, tab=tab))


@router.post("/parts/review/{id}/close", status_code=204)
def close_tab(id: Id, tab: Tab, service: Served, user: User) -> None:
    service.intake._db.write(lambda connection: review.leave(connection, id, user, tab))


@router.get("/parts/figures")
def figures_part(request: Request, service: Served) -> Response:
    """Apart from the page, since counting takes longer as the store grows."""
    return page(request, "figures.html", figures=service.intake.status())


@router.get("/parts/documents/{id}")
async def item_part(id: Id, service: Served, to_decide: bool = False) -> Response:
    return HTMLResponse(await service.readers.run(partial(Jobs.item_panel, id=id, to_decide=to_decide), id))
