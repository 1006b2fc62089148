"""The questions that this server is working on, so that any page of their conversation can show them."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

from tieout.store.conversations import Session
from tieout.web.advice import without_flags
from tieout.web.failures import status_and_message

_KEPT_FAILURE = 60  # seconds; a failure is not stored, and a page that was reloaded must still learn of it


@dataclass
class Asked:
    """A question that has no stored answer."""

    turn: int
    input: str
    id: str = field(default_factory=lambda: uuid4().hex)
    events: list[dict[str, Any]] = field(default_factory=list)
    error: str | None = None


class Progress:
    def __init__(self) -> None:
        self._asked: dict[str, Asked] = {}

    def of(self, session: Session) -> Asked | None:
        return self._asked.get(session.name)

    @contextmanager
    def asking(self, session: Session, question: str) -> Iterator[Callable[[dict[str, Any]], None]]:
        """Show a question while it is answered. Gives the function that records its events."""
        asked = self._asked[session.name] = Asked(session.turns + 1, question)
        try:
            yield asked.events.append
        except Exception as error:
            asked.error = without_flags(status_and_message(error)[1])
            raise
        finally:
            asyncio.get_running_loop().call_later(_KEPT_FAILURE if asked.error else 0, self._drop, session, asked)

    def _drop(self, session: Session, asked: Asked) -> None:
        if self.of(session) is asked:
            del self._asked[session.name]
