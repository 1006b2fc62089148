"""Lists and the review queue with 1,000 and with 100,000 items, from Python and from the web server.

1,000 mails are worked, a quarter of them doubtful, and the larger store has 100 copies of their rows. The two stores
take turns, and the median counts.
"""

import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from sqlalchemy import String, cast, select, text

sys.path += [str(Path(__file__).parent.parent / folder) for folder in ("tests", "examples")]
from example_inbox import QUESTION, mbox, numbered
from servers import Postgres
from web_server import serving

import tieout
from tieout.store.database import Database
from tieout.store.tables import checkpoints, items

COUNT, COPIES, PAGE, RUNS = 1000, 100, 50, 15
CALLS = {
    "the newest 50 items": lambda store: list(store.items(newest_first=True, limit=PAGE)),
    "the newest 50 in review": lambda store: list(store.items(review="open", newest_first=True, limit=PAGE)),
    "a filter that finds nothing": lambda store: list(store.items(status="failed", limit=PAGE)),
    "the queue's first 50": lambda store: store.queue(PAGE),
    "taking an item and putting it back": lambda store: store.release(store.take("anna"), "anna"),
    "`status`, which counts every item": lambda store: store.status(),
}
PAGES = ("/", "/?review=open", "/?cursor=500", "/review", "/api/documents", "/api/review", "/parts/figures")
REQUESTS = {f"`GET {page}`": lambda api, page=page: api.get(page).raise_for_status() for page in PAGES}


def filled(address, copies):
    store = tieout.Intake(address)
    store.submit(mbox(numbered(n) if n % 4 else QUESTION + b"%d\n" % n for n in range(COUNT)), "inbox")
    store.work()

    def copy(connection):
        for offset in range(COUNT, copies * COUNT, COUNT):
            for table, key in ((items, items.c.id), (checkpoints, checkpoints.c.item_id)):
                new = {key.name: key + offset, "digest": cast(key + offset, String)}
                rows = select(*(new.get(column.name, column) for column in table.c)).where(key <= COUNT)
                connection.execute(table.insert().from_select(table.c.keys(), rows))
        if connection.dialect.name == "postgresql":  # as the server does by itself within a minute
            connection.execute(text("ANALYZE"))

    db = Database(str(address))
    db.write(copy)
    db.close()
    return store


def milliseconds(call, store):
    started = time.perf_counter()
    call(store)
    return 1000 * (time.perf_counter() - started)


def compared(calls, small, large):
    for name, call in calls.items():
        turns = [(milliseconds(call, small), milliseconds(call, large)) for _ in range(RUNS)]
        yield name, "{:.0f}, {:.0f}".format(*map(median, zip(*turns, strict=True)))


def times(small, large):
    with filled(small, 1) as few, filled(large, COPIES) as many:
        assert many.status().done == COUNT * COPIES
        yield from compared(CALLS, few, many)
    with serving(small) as few, serving(large) as many:
        yield from compared(REQUESTS, few, many)


def measure(data: Path):
    with tempfile.TemporaryDirectory() as folder, Postgres() as postgres:
        alone = dict(times(Path(folder, "small"), Path(folder, "large")))
        for name, served in times(postgres.new_database(), postgres.new_database()):
            yield "lists", {"ms with 1,000 items, and with 100,000": name, "SQLite": alone[name], "PostgreSQL": served}
