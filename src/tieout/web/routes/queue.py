"""The review queue. The reviewer is whoever the token names."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, HTTPException, Response
from pydantic import BaseModel, Field

from tieout.intake.corrections import DoubtError
from tieout.intake.items import Item
from tieout.web import shapes
from tieout.web.bodies import Correction, Decision, Number, TakeRequest
from tieout.web.routes.documents import record_of
from tieout.web.service import PAGE, Cursor, Id, Limit, Served, Service, User
from tieout.web.views import Json

router = APIRouter(prefix="/review", tags=["review"])


class Seen(BaseModel, extra="forbid"):
    revision: Annotated[int | None, Field(description="As you saw it. If it has changed since, you get 409.")] = None


class Merge(Seen):
    into: Annotated[Number, Field(description="A document that states the other debt.")]


@router.get("", response_model=shapes.Page[shapes.Document])
def list_queue(service: Served, cursor: Cursor = None, limit: Limit = PAGE) -> Response:
    """What waits for a person, held or not, the most urgent first."""
    return Json(service.queue(cursor, limit).to_dict(record_of))


@router.post("/take", response_model=shapes.Document, responses={204: {"description": "Nothing waits."}})
def take(service: Served, user: User, body: TakeRequest | None = None) -> Response:
    """Hold a document for 15 minutes, in which nobody else gets it."""
    body = body or TakeRequest()
    item = service.intake.take(user, body.document, skip=body.skip)
    return Json(record_of(item)) if item else Response(status_code=204)


@router.post("/{id}/release", status_code=204)
def release(id: Id, service: Served, user: User) -> None:
    """Put back one that you hold, undecided."""
    service.intake.release(service.intake.item(id), user)


@router.post("/{id}/approve", response_model=shapes.Document)
def approve(id: Id, service: Served, user: User, body: Decision | None = None) -> Response:
    """Pass it as it is."""
    return Json(record_of(service.intake.approve(_as_seen(service, id, body), user, body.note if body else None)))


@router.post("/{id}/correct", response_model=shapes.Document)
def correct(id: Id, service: Served, user: User, body: Correction) -> Response:
    """Set some fields, the `intent`, the `currency` or the `debt`, and pass the rest. Null empties a field.

    One that breaks a check or looks like a slip gets 428, until you `confirm` it.
    """
    try:
        item = service.intake.correct(_as_seen(service, id, body), body.values, user, body.note, confirm=body.confirm)
    except DoubtError as error:
        raise HTTPException(428, str(error)) from error
    return Json(record_of(item))


@router.post("/{id}/reject", response_model=shapes.Document)
def reject(id: Id, service: Served, user: User, body: Decision | None = None) -> Response:
    """Keep it, but take its figure out of the debts on file."""
    return Json(record_of(service.intake.reject(_as_seen(service, id, body), user, body.note if body else None)))


@router.post("/{id}/undo", response_model=shapes.Document)
def undo(id: Id, service: Served, user: User, body: Seen | None = None) -> Response:
    """Take back the last decision on it, a merge or a split included."""
    return Json(record_of(service.intake.undo(_as_seen(service, id, body), user)))


@router.post("/{id}/merge", response_model=shapes.Document)
def merge(id: Id, service: Served, user: User, body: Merge) -> Response:
    """Make one debt of the one that it states and another."""
    return Json(record_of(service.intake.merge(_as_seen(service, id, body), body.into, user)))


@router.post("/{id}/split", response_model=shapes.Document)
def split(id: Id, service: Served, user: User, body: Seen | None = None) -> Response:
    """Make its statement a debt of its own."""
    return Json(record_of(service.intake.split(_as_seen(service, id, body), user)))


def _as_seen(service: Service, id: int, body: Decision | Seen | None) -> Item | int:
    return replace(service.intake.item(id), _revision=body.revision) if body and body.revision is not None else id
