"""Stored conversations: what each is about, and every question with the answer that was given."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import uuid4

from sqlalchemy import Connection, func, select

from tieout.core.errors import ConflictError, NotFoundError
from tieout.store.database import insert_new, storable
from tieout.store.tables import conversations, turns

_ITS = turns.c.conversation_id == conversations.c.id
_SESSIONS = select(
    conversations,
    select(func.count()).where(_ITS).scalar_subquery().label("turns"),
    select(turns.c.question).where(_ITS, turns.c.number == 1).scalar_subquery().label("title"),
)


@dataclass(frozen=True, slots=True)
class Session:
    id: int
    name: str
    user_id: str
    started_at: datetime
    documents: list[int]
    panel: str | None
    turns: int
    title: str | None  # its first question

    def to_dict(self) -> dict[str, Any]:
        known = {name: getattr(self, name) for name in ("user_id", "documents", "panel", "turns", "title")}
        return {"session_id": self.name, "started_at": self.started_at.isoformat(), **known}


@dataclass(frozen=True, slots=True)
class Turn:
    number: int
    question: str
    asked_by: str
    answered_at: datetime
    answer: dict[str, Any]
    display: dict[str, Any]

    def to_dict(self) -> dict[str, Any]:
        asked = {"turn": self.number, "input": self.question, "asked_by": self.asked_by}
        return asked | {"answered_at": self.answered_at.isoformat(), "answer": self.answer}


def start(connection: Connection, user_id: str, documents: Sequence[int], panel: str | None, now: datetime) -> Session:
    about = {"user_id": storable(user_id), "documents": list(documents), "panel": panel}
    connection.execute(conversations.insert(), {"name": (name := uuid4().hex), "started_at": now, **about})
    return session_named(connection, name)


def session_named(connection: Connection, name: str) -> Session:
    if not (row := connection.execute(_SESSIONS.where(conversations.c.name == storable(name))).first()):
        raise NotFoundError(f"there is no conversation {name!r:.40}; check its id, or start a new one")
    return Session(**row._asdict())


def sessions_before(connection: Connection, id: int | None, user_id: str | None, limit: int) -> list[Session]:
    """The newest first."""
    query = _SESSIONS.order_by(conversations.c.id.desc()).limit(limit)
    query = query.where(conversations.c.id < id) if id else query
    query = query.where(conversations.c.user_id == storable(user_id)) if user_id else query
    return [Session(**row._asdict()) for row in connection.execute(query)]


def delete_about(connection: Connection, documents: Set[int]) -> None:
    """Delete the conversations that have any of these documents, since each question and answer may quote them."""
    for id, its in connection.execute(select(conversations.c.id, conversations.c.documents)).all():
        if not documents.isdisjoint(its):
            connection.execute(conversations.delete().where(conversations.c.id == id))


def turns_after(connection: Connection, session: Session, number: int, limit: int | None = None) -> list[Turn]:
    later = (turns.c.conversation_id == session.id) & (turns.c.number > min(number, 2**31 - 1))
    query = select(*turns.c[Turn.__match_args__]).where(later).order_by(turns.c.number).limit(limit)
    return [Turn(*row) for row in connection.execute(query)]


def add_turn(connection: Connection, session: Session, turn: Turn) -> None:
    """Refused if another has taken its number, since its answer did not build on that one."""
    session_named(connection, session.name)  # one of its documents may have been erased meanwhile
    record = {name: getattr(turn, name) for name in Turn.__match_args__} | {"conversation_id": session.id}
    if not connection.execute(insert_new(connection, turns).returning(turns.c.number), record).first():
        raise ConflictError("another question was answered in the meantime; ask again")
