"""The workbench's pages, and under /parts what they fetch once they are shown. They change things through the API."""

from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Path, Query, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from tieout.intake.items import ItemStatus, ReviewState
from tieout.jobs.extract.loading import built_in
from tieout.store import conversations
from tieout.web.access import COOKIE, cookie_for
from tieout.web.bodies import CheckRequest, Number
from tieout.web.jobs import Jobs
from tieout.web.routes.documents import About
from tieout.web.service import PAGE, RATED, Cursor, Id, Served, Stored, User
from tieout.web.views import Json, page

router = APIRouter(include_in_schema=False)
Chosen = Annotated[list[Number], Query(alias="document", max_length=100, default_factory=list)]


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


@router.get("/check")
def check_page(request: Request, service: Served, chosen: Chosen) -> Response:
    return page(request, "check.html", chosen=list(map(service.intake.item, chosen)))


@router.get("/ask")
def ask_page(request: Request, service: Served, user: User, chosen: Chosen, cursor: Cursor = None) -> Response:
    earlier = service.sessions(user, cursor, PAGE)
    return page(request, "ask.html", chosen=list(map(service.intake.item, chosen)), earlier=earlier)


@router.get("/ask/{session_id}")
def conversation_page(request: Request, session: Stored, service: Served) -> Response:
    turns = service.intake._db.read(lambda connection: conversations.turns_after(connection, session, 0))
    sources = list(map(service.intake.item, session.documents))
    return page(request, "conversation.html", session=session, turns=turns, sources=sources)


@router.get("/parts/figures")
def figures_part(request: Request, service: Served) -> Response:
    """Apart from the page, since counting takes longer as the store grows."""
    return page(request, "figures.html", figures=service.intake.status())


@router.get("/parts/sources")
def sources_part(request: Request, service: Served, about: About = None) -> Response:
    return page(request, "sources.html", found=service.documents(None, PAGE, about=about), about=about)


@router.get("/parts/documents/{id}")
async def item_part(id: Id, service: Served, to_decide: bool = False) -> Response:
    return HTMLResponse(await service.readers.run(partial(Jobs.item_panel, id=id, to_decide=to_decide), id))


@router.post("/parts/check", dependencies=RATED)
async def check_part(body: CheckRequest, service: Served) -> Response:
    return Json(await service.readers.run(partial(Jobs.check_panel, **body.arguments())))


@router.get("/parts/sessions/{session_id}/{number}")
async def turn_part(session: Stored, number: Annotated[int, Path(ge=1)], service: Served) -> Response:
    job = partial(Jobs.turn_panel, session=session, number=number)
    return HTMLResponse(await service.readers.run(job, session.name))


@router.post("/sign-in")
def sign_in(request: Request, service: Served, token: Annotated[str, Form()] = "") -> Response:
    if not service.access.user(f"Bearer {token}"):
        return Json({"error": "that token is not known; ask whoever runs this server for yours"}, 401)
    response, is_https = Response(status_code=204), request.headers.get("origin", "").startswith("https:")
    response.set_cookie(COOKIE, cookie_for(token.strip()), secure=is_https, httponly=True, samesite="lax")
    return response


@router.post("/sign-out")
def sign_out() -> Response:
    response = RedirectResponse("/", 303)
    response.delete_cookie(COOKIE)
    return response
