"""What the routes share: the store, the readers, who is asking, and lists a page at a time."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Annotated, Any, Generic, TypeVar

from fastapi import Depends, HTTPException, Path, Query, Request

from tieout.api.intake import Intake
from tieout.intake import review
from tieout.intake.items import Item
from tieout.intake.supervisor import WorkerSupervisor
from tieout.store import conversations
from tieout.store.conversations import Session
from tieout.web.access import Access
from tieout.web.progress import Progress
from tieout.web.readers import Readers

T = TypeVar("T")
PAGE = 50
_LONGEST_NAME = 200


@dataclass(frozen=True)
class Page(Generic[T]):
    items: Sequence[T]
    next: str | None  # the cursor of the page after it

    @classmethod
    def of(cls, found: Sequence[T], limit: int, cursor_of: Callable[[T], object]) -> "Page[T]":
        """`found` has one more than the limit if there is a next page."""
        return cls(found[:limit], str(cursor_of(found[limit - 1])) if found[limit:] else None)

    def to_dict(self, record_of: Callable[[T], dict[str, Any]]) -> dict[str, Any]:
        return {"items": list(map(record_of, self.items)), "next": self.next}


@dataclass(frozen=True)
class Service:
    intake: Intake
    readers: Readers
    access: Access
    workers: WorkerSupervisor | None  # None where workers elsewhere do the work
    progress: Progress = field(default_factory=Progress)

    def documents(self, cursor: str | None, limit: int, **which: Any) -> Page[Item]:
        found = list(self.intake.items(**which, newest_first=True, after=int(cursor or 0), limit=limit + 1))
        return Page.of(found, limit, lambda item: item.id)

    def queue(self, cursor: str | None, limit: int) -> Page[Item]:
        """A cursor is an item's number and then one digit for its priority."""
        if cursor:
            id, priority = divmod(int(cursor), 10)
            found = self.intake._page(review.queue_after((priority, id)).limit(limit + 1))
        else:
            found = self.intake.queue(limit + 1)
        return Page.of(found, limit, lambda item: "{1}{0}".format(*review.place_of(item)))

    def sessions(self, user_id: str | None, cursor: str | None, limit: int) -> Page[Session]:
        before = int(cursor or 0)
        found = self.intake._db.read(lambda c: conversations.sessions_before(c, before, user_id, limit + 1))
        return Page.of(found, limit, lambda session: session.id)


def file_name(given: str | None, otherwise: str = "document") -> str:
    """Only ever a label: without folders and control characters, and with its ending if it is cut."""
    name = PurePosixPath(re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", " ", given or "").replace("\\", "/")).name.strip()
    return (name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 11]}…{name[-10:]}") or otherwise


async def _service(request: Request) -> Service:
    return request.app.state.service  # type: ignore[no-any-return]


async def _user(request: Request) -> str:
    return request.state.user  # type: ignore[no-any-return]


Served = Annotated[Service, Depends(_service)]
User = Annotated[str, Depends(_user)]
Id = Annotated[int, Path(ge=1, le=2**53 - 1, description="A document's number.")]
Cursor = Annotated[str | None, Query(pattern=r"^[0-9]{1,18}$", description="The `next` of the page before.")]
Limit = Annotated[int, Query(ge=1, le=200)]


def _session(session_id: str, service: Served) -> Session:
    return service.intake._db.read(lambda connection: conversations.session_named(connection, session_id))


async def _within_rate(service: Served, user: User) -> None:
    if seconds := service.access.wait_for(user):
        message = f"over the limit of {service.access.rate_limit} uploads and jobs a minute; wait {seconds} s"
        raise HTTPException(429, message, {"Retry-After": str(seconds)})


Stored = Annotated[Session, Depends(_session)]
RATED = [Depends(_within_rate)]
