"""How the store and its review queue stand."""

from collections import Counter
from dataclasses import asdict, dataclass
from statistics import mean
from typing import Any

from sqlalchemy import Connection, func, select

from tieout.intake.items import BY_PEOPLE
from tieout.store.tables import items


@dataclass(frozen=True, slots=True)
class Status:
    """`items` is `done`, `failed` and `pending` together. A rate is None while there is nothing to measure."""

    items: int = 0
    done: int = 0
    failed: int = 0
    pending: int = 0
    review: int = 0  # done, and waiting for a person
    failed_in_review: int = 0
    approved: int = 0
    corrected: int = 0
    rejected: int = 0
    auto_closed: int = 0
    median_wait_seconds: float | None = None  # from entering the queue to a person's decision
    resolution_rate: float | None = None  # of the items that entered the queue, those that a person decided
    correction_rate: float | None = None  # of people's decisions, the corrections

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def status_of(connection: Connection) -> Status:
    """Every count can be read from an index alone."""
    counted, review, status = Counter[Any](), items.c.review, items.c.status
    for state, count in connection.execute(select(status, func.count()).group_by(status)):
        counted.update({"items": count, state: count})
    reviews = select(review, status, func.count(), func.count(items.c.queued_at)).where(review.is_not(None))
    for outcome, state, count, were_queued in connection.execute(reviews.group_by(review, status)):
        counted.update({outcome: count, (state, outcome): count, "queued": were_queued})
    queued = counted["queued"]
    resolved = connection.execute(select(func.count()).where(items.c.waited.is_not(None))).scalar_one()
    waits = select(items.c.waited).where(items.c.waited.is_not(None)).order_by(items.c.waited)
    middle = connection.scalars(waits.offset((resolved - 1) // 2).limit(2 - resolved % 2)).all() if resolved else ()
    decided = sum(counted[outcome] for outcome in BY_PEOPLE)
    return Status(
        **{name: counted[name] for name in ("items", "done", "failed", "pending", *BY_PEOPLE, "auto_closed")},
        review=counted["done", "open"],
        failed_in_review=counted["failed", "open"],
        median_wait_seconds=round(mean(middle), 1) if middle else None,
        resolution_rate=round(resolved / queued, 4) if queued else None,
        correction_rate=round(counted["corrected"] / decided, 4) if decided else None,
    )
