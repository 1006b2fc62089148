"""The stages as a Dramatiq pipeline on Redis. Redis has only the next few hundred item numbers, and may lose them."""

from collections.abc import Callable
from functools import partial

import dramatiq
import redis
from dramatiq.brokers.redis import RedisBroker
from dramatiq.middleware import Pipelines

from tieout.core.errors import UsageError
from tieout.intake import leases
from tieout.intake.items import STAGES
from tieout.store.database import Database, setting
from tieout.store.logs import fault, log

_QUEUE = "intake"
_LOW, _BATCH = 8, 16  # messages: when the queue is topped up, and by how many
_PREFETCH = 4


class Broker:
    """`run` works on some of a parcel's items, and gives those that it took. Without it the broker only sends."""

    def __init__(self, url: str, db: Database, run: Callable[[leases.Parcel], list[int]] = lambda _: []) -> None:
        try:
            self._client = redis.Redis.from_url(url, socket_timeout=3, socket_connect_timeout=3)
        except ValueError:
            raise UsageError("the broker is not a Redis address; give one like redis://HOST:6379/0") from None
        self._db, self._is_up = db, True
        # No retries and no time limit: the database counts attempts, and only killing a process stops a native call.
        self._broker = RedisBroker(  # type: ignore[no-untyped-call]
            client=self._client,
            namespace=f"tieout-{db.read(partial(setting, name='store'))}",
            middleware=[Pipelines()],
            heartbeat_timeout=10_000,
            maintenance_chance=100_000,
        )

        def step(stage: str, ids: list[int]) -> list[int]:
            """Only numbers go on to the next actor. A message that came twice finds nothing to take."""
            taken = set[int]()
            while (left := [id for id in ids if id not in taken]) and (more := run(leases.Parcel(stage, left))):
                taken.update(more)
            return sorted(taken)

        self._actors = {
            stage: dramatiq.actor(actor_name=stage, queue_name=_QUEUE, broker=self._broker)(partial(step, stage))
            for stage in STAGES
        }

    def feed(self) -> None:
        """Top the queue up from the database. New items and stalled ones take this same way."""
        try:
            if self._client.llen(f"{self._broker.namespace}:{_QUEUE}") < _LOW:
                for stage, ids in self._db.write(lambda connection: leases.due(connection, _BATCH, self._db.now())):
                    first, last = self._actors[stage], self._actors[STAGES[-1]]
                    steps = [first.message(ids)] if first is last else [first.message(ids), last.message()]
                    dramatiq.pipeline(steps, broker=self._broker).run()  # type: ignore[no-untyped-call]
        except redis.RedisError as error:
            if self._is_up:
                log.warning("the broker cannot be reached; items wait in the store", cause=fault(error))
            self._is_up = False
        else:
            self._is_up = True

    def consume(self) -> None:
        """In the background, on one thread, so that a crash or a hang points to one item."""
        worker = dramatiq.Worker(self._broker, worker_threads=1, worker_timeout=100)
        worker.queue_prefetch = _PREFETCH
        worker.start()

    def close(self) -> None:
        self._client.close()
