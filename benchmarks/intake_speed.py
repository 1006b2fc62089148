"""Plain-text mail through intake, beside an empty Dramatiq pipeline. Linux only.

The baseline has three actors that each commit one update to a row through SQLAlchemy, under Dramatiq's own command
with its defaults: a process for each core, eight threads in each. Both sides have warm workers, are timed from storing
the first input to committing the last stage, and use the same PostgreSQL and Redis. They take turns, and the median
counts. The processor time, which includes the servers', depends less on the machine's other load than the rate does.
"""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from statistics import median

import dramatiq
from dramatiq.brokers.redis import RedisBroker
from sqlalchemy import create_engine, text

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from example_inbox import mbox, numbered
from servers import Postgres, Redis, running, until

import tieout

COUNT, WARM_UP, RUNS = 500, 100, 3
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def empty_pipeline():
    """Dramatiq's command calls this in each of its processes."""
    dramatiq.set_broker(RedisBroker(url=os.environ["BASELINE_BROKER"]))
    engine = create_engine(os.environ["BASELINE_DB"].replace("postgresql:", "postgresql+psycopg:"), pool_size=8)

    def step(id):
        with engine.begin() as connection:
            return connection.scalar(text("UPDATE mails SET stage = stage + 1 WHERE id = :id RETURNING id"), {"id": id})

    def last(id):
        step(id)

    return engine, [dramatiq.actor(act, actor_name=f"step{at}") for at, act in enumerate((step, step, last))]


@contextmanager
def baseline(postgres, redis):
    os.environ.update(BASELINE_DB=postgres.new_database(), BASELINE_BROKER=redis.url)
    engine, (first, *rest) = empty_pipeline()
    with engine.begin() as connection:
        connection.execute(text("CREATE TABLE mails (id serial PRIMARY KEY, stage int)"))

    def is_done():
        with engine.connect() as connection:
            return not connection.scalar(text("SELECT count(*) FROM mails WHERE stage < 3"))

    def run(box, count):
        with engine.begin() as connection:
            rows = text("INSERT INTO mails (stage) SELECT 0 FROM generate_series(1, :count) RETURNING id")
            ids = connection.scalars(rows, {"count": count}).all()
        for id in ids:
            dramatiq.pipeline([first.message(id), *(actor.message() for actor in rest)]).run()
        until(is_done, 600, 0.1)

    line = [sys.executable, "-m", "dramatiq", "intake_speed:empty_pipeline"]
    with subprocess.Popen(line, cwd=Path(__file__).parent, **QUIET) as workers:
        try:
            yield run
        finally:
            workers.terminate()


@contextmanager
def intake(db, broker=None):
    def run(box, count):
        before = store.status()
        store.ingest(box)
        until(lambda: not list(store.items(status="pending", limit=1)), 600, 0.1)
        after = store.status()
        assert (after.done - before.done, after.review) == (count, 0), after

    options = ["--db", db, *(["--broker", broker] if broker else [])]
    with tieout.Intake(db, broker=broker) as store, running("worker", *options, **QUIET):
        yield run


def family(pid):
    """A process and all below it, as their folders in /proc."""
    yield Path(f"/proc/{pid}")
    with suppress(OSError):  # it has just ended
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in children.read_text().split():
                yield from family(child)


def processor_seconds():
    ticks = 0
    for process in family(os.getpid()):
        with suppress(OSError):
            ticks += sum(map(int, (process / "stat").read_text().rpartition(")")[2].split()[11:15]))
    return ticks / os.sysconf("SC_CLK_TCK")


def timed(run, box, count):
    """Mails a second, and processor milliseconds a mail."""
    spent, started = processor_seconds(), time.monotonic()
    run(box, count)
    return count / (time.monotonic() - started), 1000 * (processor_seconds() - spent) / count


def measure(data: Path):
    with tempfile.TemporaryDirectory() as folder, Postgres() as postgres, Redis() as redis, ExitStack() as stack:
        sides = {
            "an empty Dramatiq pipeline": stack.enter_context(baseline(postgres, redis)),
            "intake on PostgreSQL and Redis": stack.enter_context(intake(postgres.new_database(), redis.url)),
            "intake on SQLite": stack.enter_context(intake(Path(folder, "speed.db"))),
        }
        turns, box = [], Path(folder, "inbox.mbox")
        for at, count in enumerate([WARM_UP, *[COUNT] * RUNS]):
            box.write_bytes(mbox(numbered(at * COUNT + number) for number in range(count)))
            turns.append([timed(run, box, count) for run in sides.values()])
    for at, name in enumerate(sides):
        rates, costs = zip(*(turn[at] for turn in turns[1:]), strict=True)
        ratio = median(turn[at][0] / turn[0][0] for turn in turns[1:])
        figures = {"mails a second": median(rates), "ratio": ratio, "processor ms a mail": median(costs)}
        yield "intake", {"what": name} | figures
