"""The debts on file, by client; and erasing."""

from datetime import date
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from tieout.intake import debts, erasing
from tieout.intake.upkeep import keep_up
from tieout.web import shapes
from tieout.web.routes.documents import About
from tieout.web.service import PAGE, Cursor, Id, Limit, Page, Served, Service, User
from tieout.web.views import Json

router = APIRouter()
Name = Annotated[str, Query(min_length=1, max_length=400, description="The client's name, in any case and order.")]
Born = Annotated[date | None, Query(description="Their date of birth, which is needed if several have the name.")]


class Sum(BaseModel):
    amount: str
    currency: str | None


class Person(BaseModel):
    name: str | None
    born: date | None


class Client(Person):
    total: list[Sum] = Field(description="Of the trusted figures.")
    provisional: list[Sum] = Field(description="Of the debts that have no trusted figure.")
    debts: list[dict[str, Any]] = Field(description="Each as `tieout export --claims` gives it.")
    may_be: list[Person] = Field(description="Other clients who may be the same person.")


class Erasure(BaseModel):
    item: int
    by: str | None = Field(description="Null if its retention period ran out.")
    at: str


class Erased(BaseModel):
    erased: list[Erasure]


def clients_page(service: Service, about: str | None, cursor: str | None, limit: int) -> Page[debts.Client]:
    keep_up(db := service.intake._db)
    skip = int(cursor or 0)
    return Page.of(db.read(lambda c: debts.clients(c, about, skip, limit + 1)), limit, lambda _: skip + limit)


def erasures_page(service: Service, cursor: str | None, limit: int) -> Page[erasing.Erasure]:
    skip = int(cursor or 0)
    return Page.of(service.intake._db.read(lambda c: erasing.log_of(c, skip, limit + 1)), limit, lambda _: skip + limit)


@router.get("/clients", response_model=shapes.Page[Client], tags=["debts"])
def list_clients(service: Served, about: About = None, cursor: Cursor = None, limit: Limit = PAGE) -> Response:
    """Each client's debts, with their sum and their histories."""
    return Json(clients_page(service, about, cursor, limit).to_dict(debts.Client.to_dict))


@router.delete("/documents/{id}", response_model=Erased, tags=["erasing"])
def erase_document(id: Id, service: Served, user: User) -> Response:
    """Delete it for good, with its results and the conversations about it."""
    return Json({"erased": [erasure.to_dict() for erasure in service.intake.erase(id, user)]})


@router.delete("/clients", response_model=Erased, tags=["erasing"])
def erase_client(name: Name, service: Served, user: User, born: Born = None) -> Response:
    """Delete all of a client's documents for good."""
    return Json({"erased": [erasure.to_dict() for erasure in service.intake.erase_client(name, user, born=born)]})


@router.get("/erasures", response_model=shapes.Page[Erasure], tags=["erasing"])
def list_erasures(service: Served, cursor: Cursor = None, limit: Limit = PAGE) -> Response:
    """Who erased which document and when, the newest first."""
    return Json(erasures_page(service, cursor, limit).to_dict(erasing.Erasure.to_dict))
