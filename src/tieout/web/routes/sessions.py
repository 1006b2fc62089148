"""Conversations. Each turn is stored, so one goes on after a restart, or on another server."""

import asyncio
import json
from collections.abc import AsyncIterator
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from tieout.core.errors import UsageError
from tieout.store import conversations
from tieout.store.conversations import Session
from tieout.web import shapes
from tieout.web.bodies import SessionRequest, StartRequest, TurnRequest, given
from tieout.web.failures import status_and_message
from tieout.web.jobs import File, Jobs, Record, Tell
from tieout.web.service import PAGE, RATED, Cursor, Limit, Page, Served, Service, Stored, User
from tieout.web.views import Json

router = APIRouter(prefix="/sessions", tags=["conversations"])
_NEWEST, _QUIET, _STREAM = 20, 15, "text/event-stream"  # documents; seconds


@router.post("/start", response_model=shapes.FirstTurn, dependencies=RATED)
async def start_session(body: StartRequest, service: Served, user: User) -> Response:
    """Start a conversation, and answer its first question."""
    session = await run_in_threadpool(_started, service, body)
    return Json(await _answered(service, session, body.input, user) | {"documents": session.documents})


@router.post("", status_code=201, response_model=shapes.Session, dependencies=RATED)
def create_session(body: SessionRequest, service: Served) -> Response:
    """Start one with no question yet, so that its first answer can be streamed too."""
    return Json(_started(service, body).to_dict(), 201)


@router.get("", response_model=shapes.Page[shapes.Session])
def list_sessions(
    service: Served,
    user_id: Annotated[str | None, Query(max_length=200)] = None,
    cursor: Cursor = None,
    limit: Limit = PAGE,
) -> Response:
    """The newest first."""
    return Json(service.sessions(user_id, cursor, limit).to_dict(Session.to_dict))


@router.get("/{session_id}", response_model=shapes.Session)
def get_session(session: Stored) -> Response:
    """What it is about, and how many turns it has had."""
    return Json(session.to_dict())


@router.get("/{session_id}/turns", response_model=shapes.Page[shapes.Turn])
def list_turns(session: Stored, service: Served, cursor: Cursor = None, limit: Limit = PAGE) -> Response:
    """Its history, the oldest first, with each answer as it was given."""
    found = service.intake._db.read(lambda c: conversations.turns_after(c, session, int(cursor or 0), limit + 1))
    page = Page.of(found, limit, lambda turn: turn.number)
    return Json(page.to_dict(lambda turn: {"session_id": session.name, **turn.to_dict()}))


@router.post("/{session_id}/turns", response_model=shapes.Turn, dependencies=RATED)
async def take_turn(body: TurnRequest, session: Stored, service: Served, user: User) -> Response:
    """Answer a question, which may build on those before it."""
    return Json(await _answered(service, session, body.input, user))


@router.post(
    "/{session_id}/stream",
    response_class=StreamingResponse,
    responses={200: {"content": {_STREAM: {}}}},
    dependencies=RATED,
)
async def stream_turn(body: TurnRequest, session: Stored, service: Served, user: User) -> Response:
    """Take a turn as server-sent events: `step` and `chat` as they happen, and last `answer` or `error`."""
    loop, events = asyncio.get_running_loop(), asyncio.Queue[tuple[str, Record]]()

    def tell(event: Record) -> None:
        loop.call_soon_threadsafe(events.put_nowait, ("chat" if event["step"] == "chat" else "step", event))

    async def answer() -> None:
        try:
            events.put_nowait(("answer", await _answered(service, session, body.input, user, tell)))
        except Exception as error:
            status, message = status_and_message(error)
            events.put_nowait(("error", {"error": message, "status": status}))

    async def sent(answering: asyncio.Task[None]) -> AsyncIterator[str]:
        while not (answering.done() and events.empty()):
            try:
                kind, data = await asyncio.wait_for(events.get(), _QUIET)
                yield f"event: {kind}\ndata: {json.dumps(data)}\n\n"
            except TimeoutError:
                yield ": still working\n\n"  # or a proxy may take it for dead

    return StreamingResponse(sent(asyncio.create_task(answer())), 200, {"X-Accel-Buffering": "no"}, _STREAM)


async def _answered(service: Service, session: Session, question: str, by: str, tell: Tell | None = None) -> Record:
    job = partial(Jobs.ask, session=session, question=question, by=by)
    with service.progress.asking(session, question) as record:
        return await service.readers.run(job, session.name, lambda event: (record(event), tell and tell(event)))


def _started(service: Service, body: SessionRequest) -> Session:
    intake, documents = service.intake, list(map(given, body.documents))
    for item in (intake.item(one) for one in documents if isinstance(one, int)):
        if item.status == "failed":
            raise UsageError(f"document {item.id} could not be read; leave it out")
    ids: list[int] = []
    for one in documents:
        ids += [r.item for r in intake.submit(one.data, one.name) if r.item] if isinstance(one, File) else [one]
    if not documents:
        newest = intake.items(newest_first=True, limit=_NEWEST)
        ids = sorted(item.id for item in newest if item.status != "failed" and item.review != "rejected")
    about = body.user_id, list(dict.fromkeys(ids)), body.panel
    return intake._db.write(lambda connection: conversations.start(connection, *about, intake._db.now()))
