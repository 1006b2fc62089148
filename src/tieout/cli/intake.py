"""The commands that fill and work the store: `ingest`, `worker`, `replay`, `status` and `export`."""

import math
import signal
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tieout.cli import completion
from tieout.cli.models import with_models
from tieout.cli.options import Locale, Password, Processes, Schema, Strict
from tieout.cli.output import complain, display, json_line
from tieout.cli.store import (
    DEFAULT,
    TIME_LIMIT,
    AsJson,
    Broker,
    CloseAfter,
    Db,
    LogLevel,
    TimeLimit,
    exists,
    opened,
)
from tieout.core.errors import UsageError

if TYPE_CHECKING:
    from tieout.api.intake import Intake
    from tieout.intake.admission import Receipt
    from tieout.llm import Models

_LOOK_EVERY = 1  # seconds
_FAILURES_SHOWN = 5


@with_models
def ingest(
    paths: Annotated[
        list[str],
        typer.Argument(metavar="PATH...", help="Files, folders, Maildirs, mboxes, imaps://USER@HOST/FOLDER, or -."),
    ],
    schema: Schema = None,
    db: Db = DEFAULT,
    broker: Broker = None,
    watch: Annotated[bool, typer.Option("--watch", help="Go on taking what arrives, until stopped.")] = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print a JSON line for each input once it is stored.")
    ] = False,
    strict: Strict = False,
    password: Password = None,
    locale: Locale = None,
    processes: Processes = None,
    time_limit: TimeLimit = TIME_LIMIT,
    close_after: CloseAfter = None,
    log_level: LogLevel = "warning",
    models: "Models | None" = None,
) -> None:
    """Store mail and documents, extract their fields, and queue the doubtful ones for review."""
    local = [path for path in paths if not path.lower().startswith(("imap://", "imaps://"))]
    if watch and (absent := next((path for path in local if not Path(path).exists()), None)):
        raise UsageError(f"{absent}: no such folder or file to watch; create it first")
    with opened(db, broker, close_after, log_level, create=True) as intake:
        from tieout.intake.inbox import watcher

        asked = intake._asked(schema, locale)
        if watch:
            look, admit = watcher(local, intake._db.files), partial(intake._admit, asked=asked)
            with _until_stopped(intake), ExitStack() as stack:
                mailboxes = list(map(stack.enter_context, intake._mailboxes(paths)))
                workers = (
                    None if broker else stack.enter_context(intake._workers(processes, time_limit, password, models))
                )
                while True:
                    receipts = chain(admit(look()), *(mailbox.look(admit) for mailbox in mailboxes))
                    _acknowledge(receipts, as_json, quietly=True)
                    (workers.wait if workers else time.sleep)(_LOOK_EVERY)
            return
        refused = _acknowledge(intake._ingest(paths, asked), as_json, quietly=False)
        waiting = _finish(intake, processes, time_limit, password, models, as_json)
    raise typer.Exit(2 if refused else int(strict and waiting))


@with_models
def worker(
    db: Db = DEFAULT,
    broker: Broker = None,
    password: Password = None,
    processes: Processes = None,
    time_limit: TimeLimit = TIME_LIMIT,
    close_after: CloseAfter = None,
    log_level: LogLevel = "info",
    models: "Models | None" = None,
) -> None:
    """Work on whatever is pending in a store, until stopped."""
    with (
        opened(db, broker, close_after, log_level, create=True) as intake,
        _until_stopped(intake),
        intake._workers(processes, time_limit, password, models) as workers,
    ):
        while True:
            workers.wait(_LOOK_EVERY)


@with_models
def replay(
    stage: Annotated[
        str,
        typer.Option(
            "--from", metavar="STAGE", autocompletion=completion.stages, help="classify, extract or consolidate."
        ),
    ],
    ids: Annotated[list[int] | None, typer.Argument(metavar="[ITEM]...", help="All items if left out.")] = None,
    failed: Annotated[bool, typer.Option("--failed", help="Only items that failed.")] = False,
    new_schema: Annotated[
        str | None,
        typer.Option(
            "--schema",
            metavar="SCHEMA",
            autocompletion=completion.schemas,
            help="Use this schema for them from now on.",
        ),
    ] = None,
    db: Db = DEFAULT,
    broker: Broker = None,
    as_json: AsJson = False,
    password: Password = None,
    processes: Processes = None,
    time_limit: TimeLimit = TIME_LIMIT,
    log_level: LogLevel = "warning",
    models: "Models | None" = None,
) -> None:
    """Redo stored items from a stage on. People's decisions are kept, and what somebody holds is left alone."""
    with opened(db, broker, log_level=log_level) as intake:
        count = intake.replay(stage, ids or None, failed=failed, schema=new_schema)
        print(json_line({"replayed": count}) if as_json else f"Replaying {count:,} from {stage}.", flush=True)
        _finish(intake, processes, time_limit, password, models, as_json)


def status(db: Db = DEFAULT, as_json: AsJson = False, close_after: CloseAfter = None) -> None:
    """Count the items, and say how the review queue is doing."""
    is_there = exists(db)
    from tieout.intake.status import Status
    from tieout.render import stored

    if is_there:
        with opened(db, close_after=close_after) as intake:
            figures = intake.status()
    else:  # a monitor may start before the first mail comes
        complain(f"{db}: there is no store here yet")
        figures = Status()
    print(json_line(figures.to_dict())) if as_json else display([stored.status(figures)])


def export(
    db: Db = DEFAULT,
    out: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Write a .jsonl, .csv or .xlsx file. May be repeated.")
    ] = None,
    claims: Annotated[bool, typer.Option("--claims", help="The debts on file, with their history.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON Lines, as without --out.")] = False,
) -> None:
    """Give out every item, with its corrections and the state of its review."""
    with opened(db) as intake:
        for target in out or ():
            intake.export(target, claims=claims)
            print(f"Wrote {target}", file=sys.stderr)
        if as_json or not out:
            for record in intake.claims() if claims else intake.items():
                print(json_line(record.to_dict()))


def _acknowledge(receipts: Iterable["Receipt"], as_json: bool, quietly: bool) -> int:
    """Gives the number of inputs that were not stored."""
    new = known = refused = erased = 0
    for receipt in receipts:
        if receipt.error:
            complain(receipt.error)
        if as_json:
            print(json_line(receipt.to_dict()), flush=True)
        new, refused = new + receipt.new, refused + bool(receipt.error)
        known, erased = known + bool(receipt.item and not receipt.new), erased + receipt.erased
    if not as_json and (new or not quietly):
        again = f"; {known:,} there already, which only `tieout replay` redoes" if known else ""
        print(f"Stored {new:,} new{again}{f'; {erased:,} left out as erased' * bool(erased)}.", flush=True)
    return refused


def _finish(
    intake: "Intake", processes: int | None, limit: float, password: str | None, models: "Models | None", as_json: bool
) -> bool:
    """Do what is pending, unless there are workers for that. Gives whether anything waits for a person."""
    from tieout.cli.progress import Bars
    from tieout.render.stored import counts
    from tieout.render.wording import printable

    if not intake._broker:
        with Bars(total := intake.status().pending, "Working") as bars:
            intake._work(processes, limit, password, models, lambda left: bars.reach(total - left))
    figures = intake.status()
    waiting = figures.review + figures.failed_in_review
    if not as_json:
        for item in intake.items(status="failed", review="open", newest_first=True, limit=_FAILURES_SHOWN):
            print(printable(f"Item {item.id} failed: {item.error}"))
        advice = f" {waiting:,} to look at with `tieout review`." if waiting else ""
        print(f"In the store, {counts(figures)}{' for `tieout worker`' * bool(figures.pending)}.{advice}")
    return bool(waiting)


@contextmanager
def _until_stopped(intake: "Intake") -> Iterator[None]:
    """A service outwaits its database, and ends cleanly on Ctrl-C or SIGTERM."""
    intake._db.patience = math.inf
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        yield
