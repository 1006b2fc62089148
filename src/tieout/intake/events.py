"""What has happened to an item, by whom and when."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, select

from tieout.intake.items import row_of
from tieout.store.tables import checkpoints, decisions


@dataclass(frozen=True, slots=True)
class Event:
    """`step` is "ingest", a stage or "review". A stage is listed only with its latest run."""

    at: datetime
    step: str
    outcome: str
    by: str | None = None
    corrections: Mapping[str, Any] = field(default_factory=dict)
    note: str | None = None
    undone: bool = False

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__match_args__} | {"at": self.at.isoformat()}


def events_of(connection: Connection, id: int) -> list[Event]:
    item = row_of(connection, id)
    stages = select(*checkpoints.c["finished_at", "stage", "status"]).where(checkpoints.c.item_id == id)
    events = [Event(item.received_at, "ingest", "stored"), *(Event(*row) for row in connection.execute(stages))]
    for one in connection.execute(select(decisions).where(decisions.c.item_id == id).order_by(decisions.c.id)):
        values = {name: correction["value"] for name, correction in (one.corrections or {}).items()}
        events.append(Event(one.decided_at, "review", one.outcome, one.reviewer, values, one.note, bool(one.undone_at)))
        if one.undone_at:
            events.append(Event(one.undone_at, "review", "undone", one.undone_by))
    if item.review == "auto_closed":
        events.append(Event(item.closed_at, "review", item.review))
    return sorted(events, key=lambda event: event.at)
