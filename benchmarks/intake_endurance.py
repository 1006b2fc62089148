"""100,000 mails through PostgreSQL and Redis, while workers are killed and both servers crash. Linux only.

Each mail is a generated plain-text statement with its own amount, and we tuned for speed on such mails. It passes all
three stages and is filed, and two make a debt. At the end, every item's amount, the number of checkpoints and every
debt's history are compared with the mails.

Two `tieout worker`s run, with one process each. One is killed with -9 again and again. The other is never touched, and
its process must outlive both servers' crashes, so its resident memory is that of one process over the whole run. The
readers' bounded caches take some 20,000 mails in one process to fill, so growth is measured over the second half.
"""

import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from sqlalchemy import func, select

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from example_inbox import amount_of, mbox, numbered, total_of
from intake_speed import QUIET, family
from servers import Postgres, Redis, running, until

import tieout
from tieout.store.tables import checkpoints, items

# What happens when that many tenths of the mails are done.
EVENTS = {
    1: "kill",
    2: "PostgreSQL",
    3: "kill",
    4: "Redis",
    5: "kill",
    6: "PostgreSQL",
    7: "kill",
    8: "Redis",
    9: "kill",
}


def megabytes(process):
    return int(re.search(r"VmRSS:\s*(\d+)", (process / "status").read_text())[1]) / 1000


def counted(store, query):
    return store._db.read(lambda connection: connection.scalar(query))


def endure(store, count, options, servers):
    """Work through the store, and return the untouched process's megabytes at each tenth."""
    with ExitStack() as stack:

        def worker():
            return stack.enter_context(running("worker", "--processes", 1, "--log-level", "error", *options, **QUIET))

        steady, victim, sizes = worker(), worker(), []
        [watched] = until(lambda: list(family(steady.pid))[1:])
        done = select(func.count()).where(items.c.status != "pending")
        for tenth in range(1, 11):
            until(lambda tenth=tenth: 10 * counted(store, done) >= tenth * count, 3600, max(0.2, count / 20_000))
            sizes.append(megabytes(watched))
            event, held = EVENTS.get(tenth, ""), counted(store, select(func.count(items.c.worker)))
            print(f"{counted(store, done):>9,} done, {held:>2} held, {sizes[-1]:5.1f} MB  {event}", file=sys.stderr)
            if event == "kill":
                os.killpg(victim.pid, signal.SIGKILL)
                victim = worker()
            elif event:
                servers[event].stop()
                time.sleep(1)
                servers[event].start()
    return sizes


def faults(store, count):
    """Yield what is wrong in the store."""
    found = [(item.status, item.review, item.result and total_of(item)) for item in store.items()]
    if found != [("done", None, amount_of(number)) for number in range(count)]:
        yield f"the {len(found):,} items are not the {count:,} mails, each done and with its amount"
    if (made := counted(store, select(func.count()).select_from(checkpoints))) != 3 * count:
        yield f"there are {made:,} checkpoints"
    histories = sorted([one.amount for one in debt.history] for debt in store.claims())
    if histories != [[amount_of(number), amount_of(number + 1)] for number in range(0, count, 2)]:
        yield f"the {len(histories):,} debts are not the mails' pairs"


def rows(count, sizes, wrong):
    """`sizes` are the untouched process's megabytes at each tenth, and `wrong` the faults that were found."""
    kills = [*EVENTS.values()].count("kill")
    measured = {
        "mails": count,
        "workers killed": kills,
        "servers crashed": len(EVENTS) - kills,
        "lost, doubled or misfiled": "; ".join(wrong) or "none",
        "a worker's MB half way": sizes[4],
        "its MB at the end": sizes[-1],
        "their ratio": sizes[-1] / sizes[4],
    }
    return [("endurance", {"what": what, "measured": value}) for what, value in measured.items()]


def measure(data: Path, count: int = 100_000):
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers are stopped
    with tempfile.TemporaryDirectory() as folder, Postgres() as postgres, Redis() as redis:
        db, box = postgres.new_database(), Path(folder, "inbox.mbox")
        options = "--db", db, "--broker", redis.url
        box.write_bytes(mbox(map(numbered, range(count))))
        with running("ingest", box, *options, stdout=subprocess.DEVNULL) as ingest:
            assert ingest.wait() == 0
        with tieout.Intake(db) as store:
            sizes = endure(store, count, options, {"PostgreSQL": postgres, "Redis": redis})
            wrong = list(faults(store, count))
    yield from rows(count, sizes, wrong)
