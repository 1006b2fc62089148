"""The Check, Tie and Ask pages, and under /parts what they fetch once they are shown."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Path, Query, Request, Response
from fastapi.responses import HTMLResponse

from tieout.core.errors import NotFoundError
from tieout.intake.items import Item
from tieout.store import conversations
from tieout.web.bodies import Number
from tieout.web.jobs import Jobs
from tieout.web.routes import drafts, ties
from tieout.web.routes.documents import About
from tieout.web.service import PAGE, Cursor, Served, Service, Stored, User
from tieout.web.views import Json, page

router = APIRouter(include_in_schema=False)
router.include_router(drafts.router)
router.include_router(ties.router)
Chosen = Annotated[list[Number], Query(alias="document", max_length=1000, default_factory=list)]


@router.get("/check")
def check_page(request: Request, service: Served, chosen: Chosen) -> Response:
    return page(request, "check.html", chosen=_still_there(service, chosen))


@router.get("/tie")
def tie_page(request: Request, service: Served, chosen: Chosen) -> Response:
    return page(request, "tie.html", chosen=_still_there(service, chosen))


@router.get("/ask")
def ask_page(request: Request, service: Served, user: User, chosen: Chosen, cursor: Cursor = None) -> Response:
    earlier = service.sessions(user, cursor, PAGE)
    return page(request, "ask.html", chosen=_still_there(service, chosen), earlier=earlier)


@router.get("/ask/{session_id}")
def conversation_page(request: Request, session: Stored, service: Served) -> Response:
    turns = service.intake._db.read(lambda connection: conversations.turns_after(connection, session, 0))
    sources = _still_there(service, session.documents)
    return page(request, "conversation.html", session=session, turns=turns, sources=sources)


@router.get("/parts/sources")
def sources_part(request: Request, service: Served, chosen: Chosen, about: About = None) -> Response:
    found = service.documents(None, PAGE, about=about)
    return page(request, "sources.html", chosen=_still_there(service, chosen), found=found, about=about)


@router.get("/parts/sessions/{session_id}")
def news_part(session: Stored, service: Served, after: Annotated[int, Query(ge=0)] = 0) -> Response:
    """The turns that a page lacks, and the question that is being answered."""
    asked = service.progress.of(session)  # first, or one that ends just now would be in neither
    turns = service.intake._db.read(lambda connection: conversations.turns_after(connection, session, after))
    stored = [{"turn": turn.number, "input": turn.question, "text": turn.answer["text"]} for turn in turns]
    return Json({"stored": stored, "asked": vars(asked) if asked and asked.turn > after + len(turns) else None})


@router.get("/parts/sessions/{session_id}/{number}")
async def turn_part(session: Stored, number: Annotated[int, Path(ge=1)], service: Served) -> Response:
    job = partial(Jobs.turn_panel, session=session, number=number)
    return HTMLResponse(await service.readers.run(job, session.name))


def _still_there(service: Service, ids: Iterable[int]) -> list[Item]:
    """Return the items with these numbers. A kept draft or a conversation may name one that the store has not."""
    found = []
    for id in ids:
        with suppress(NotFoundError):
            found.append(service.intake.item(id))
    return found
