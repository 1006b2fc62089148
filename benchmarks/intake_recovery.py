"""1,000 mails through each kind of crash. It fails if one is lost, doubled or done again.

The wait runs from the crash until each item that was then in a process or in Redis has its next checkpoint. It includes
starting the killed command again. PostgreSQL and Redis must be installed; this starts its own.
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from ordeals import STAGES, Ordeal
from servers import Postgres, Redis

COUNT = 1000
KILLS = {"`kill -9` of `ingest` while it stores": None} | {
    f"`kill -9` of the command and its processes at {stage}": partial(Ordeal.kill_all_at, stage=stage)
    for stage in STAGES
}
OUTAGES = {
    "Redis flushed": Ordeal.flush_redis,
    "Redis killed and restarted": lambda ordeal: ordeal.restart(ordeal.redis),
    "PostgreSQL stopped at once and restarted": lambda ordeal: ordeal.restart(ordeal.postgres),
}


def waited(crash, *servers) -> float:
    with tempfile.TemporaryDirectory() as folder:
        db = servers[0].new_database() if servers else Path(folder, "tieout.db")
        with Ordeal(Path(folder), COUNT, db, *servers) as ordeal:
            if not crash:
                ordeal.kill_ingest_while_storing()
            ordeal.start()
            if crash:
                crash(ordeal)
            return ordeal.verify()


def measure(data: Path):
    with Postgres() as postgres, Redis() as redis:
        for name, crash in (KILLS | OUTAGES).items():
            alone, served = waited(crash) if name in KILLS else None, waited(crash, postgres, redis)
            yield "recovery", {"seconds of waiting after": name, "SQLite": alone, "PostgreSQL and Redis": served}
