"""Options of the commands that work on a store, and opening it."""

from typing import TYPE_CHECKING, Annotated

import typer

from tieout.core import extras
from tieout.core.errors import UsageError

if TYPE_CHECKING:
    from tieout.api.intake import Intake

DEFAULT = "tieout.db"
TIME_LIMIT = 900  # seconds
_LEVELS = ("info", "warning", "error")

Db = Annotated[str, typer.Option(envvar="TIEOUT_DB", metavar="FILE|URL", help="A SQLite file, or postgresql://...")]
CloseAfter = Annotated[
    float | None,
    typer.Option(envvar="TIEOUT_CLOSE_AFTER", metavar="DAYS", help="How long a review waits. The store remembers it."),
]
Broker = Annotated[
    str | None, typer.Option(envvar="TIEOUT_BROKER", metavar="URL", help="redis://..., to leave the work to workers.")
]
TimeLimit = Annotated[
    float, typer.Option(envvar="TIEOUT_TIME_LIMIT", min=1, metavar="SECONDS", help="For one stage of one item.")
]
LogLevel = Annotated[
    str, typer.Option(envvar="TIEOUT_LOG_LEVEL", metavar="LEVEL", help="info, warning or error, on standard error.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else.")]


def exists(db: str) -> bool:
    extras.require("server", "the store")
    from tieout.store.database import file_of, url_of

    file = file_of(url_of(db))
    return not file or file.exists()


def opened(
    db: str,
    broker: str | None = None,
    close_after: float | None = None,
    log_level: str = "warning",
    *,
    create: bool = False,
) -> "Intake":
    """Only commands that fill a store make one, so that a mistyped name is not taken for an empty store."""
    from tieout.api.intake import Intake
    from tieout.store.logs import log_to_stderr

    if log_level.lower() not in _LEVELS:
        raise UsageError(f"{log_level!r} is not a log level; give {', '.join(_LEVELS)}")
    if not create and not exists(db):
        raise UsageError(f"{db}: there is no store here; check --db, or start one with `tieout ingest`")
    log_to_stderr(log_level.upper())
    return Intake(db, broker=broker, close_after=close_after)
