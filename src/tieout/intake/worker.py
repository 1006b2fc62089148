"""One worker process. It gets its orders on standard input, and ends when its parent closes that or dies."""

import math
import os
import pickle
import sys
import time
from dataclasses import dataclass, field
from threading import Thread
from typing import NoReturn

from tieout.core.errors import TieoutError
from tieout.intake.leases import Parcel
from tieout.intake.pipeline import Runner
from tieout.llm import Models
from tieout.store.database import Database
from tieout.store.logs import fault, log, log_to_stderr

CANNOT_WORK = 70  # the exit status for a fault that is no document's
_IDLE = 0.25  # seconds


@dataclass(frozen=True, slots=True)
class Orders:
    db: str = field(repr=False)
    broker: str | None = field(repr=False)
    password: str | None = field(repr=False)
    models: Models | None
    log_level: int


def main() -> None:
    name, orders = pickle.load(sys.stdin.buffer)
    log_to_stderr(orders.log_level)
    Thread(target=_end_with_parent, daemon=True).start()
    try:
        runner = Runner(Database(orders.db, patience=math.inf), name, orders.password, orders.models)
    except TieoutError as error:
        _give_up(error)

    def run(wanted: Parcel | None = None) -> list[int]:
        try:
            return runner.run(wanted)
        except Exception as error:
            _give_up(error)

    if orders.broker:
        from tieout.intake.broker import Broker

        Broker(orders.broker, runner.db, run).consume()
    while True:
        if orders.broker or not run():
            time.sleep(_IDLE)


def _give_up(error: Exception) -> NoReturn:
    log.error("a worker process cannot work", cause=str(error) if isinstance(error, TieoutError) else fault(error))
    os._exit(CANNOT_WORK)


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)
