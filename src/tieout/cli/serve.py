"""`tieout serve` and `tieout mcp`."""

import math
import signal
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tieout.cli.models import with_models
from tieout.cli.options import Locale, Password, Processes
from tieout.cli.review import reviewer_name
from tieout.cli.store import DEFAULT, TIME_LIMIT, Broker, CloseAfter, Db, LogLevel, opened
from tieout.core import extras

if TYPE_CHECKING:
    from tieout.llm import Models


@with_models
def serve(
    db: Db = DEFAULT,
    host: Annotated[
        str, typer.Option(envvar="TIEOUT_HOST", metavar="ADDRESS", help="Any but loopback needs --token.")
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(envvar="TIEOUT_PORT", min=0, max=65_535, metavar="N", help="0 takes a free one.")
    ] = 8000,
    token: Annotated[
        list[str] | None,
        typer.Option(envvar="TIEOUT_TOKEN", metavar="NAME=SECRET", help="Let only these in. May be repeated."),
    ] = None,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(envvar="TIEOUT_ALLOW_HOST", metavar="NAME", help="A name that it is reached by. May be repeated."),
    ] = None,
    reviewer: Annotated[
        str | None, typer.Option(envvar="TIEOUT_REVIEWER", metavar="NAME", help="Who reviews, if there are no tokens.")
    ] = None,
    max_upload: Annotated[
        int, typer.Option(envvar="TIEOUT_MAX_UPLOAD", min=1, max=500, metavar="MB", help="For one request.")
    ] = 50,
    rate_limit: Annotated[
        int,
        typer.Option(envvar="TIEOUT_RATE_LIMIT", min=1, metavar="N", help="Uploads and jobs a minute, by name."),
    ] = 300,
    broker: Broker = None,
    password: Password = None,
    processes: Processes = None,
    time_limit: Annotated[
        float,
        typer.Option(envvar="TIEOUT_TIME_LIMIT", min=1, max=10**6, metavar="SECONDS", help="For a stage or job."),
    ] = TIME_LIMIT,
    close_after: CloseAfter = None,
    log_level: LogLevel = "warning",
    models: "Models | None" = None,
) -> None:
    """Serve the workbench and the HTTP API, and work on what is pending in the store."""
    extras.require("server", "the workbench")
    from tieout.web.access import Access, tokens_in
    from tieout.web.jobs import Setup
    from tieout.web.readers import Readers
    from tieout.web.server import listening, run
    from tieout.web.service import Service

    tokens = tokens_in(token or ())
    access = Access(host, allow_host or (), tokens, "" if tokens else reviewer_name(reviewer), max_upload, rate_limit)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with (
        suppress(KeyboardInterrupt),
        listening(access, port) as socket,
        opened(db, broker, close_after, log_level, create=True) as intake,
        opened(db, log_level=log_level) as for_workers,
        Readers(Setup(intake._db.address, password, models), time_limit) as readers,
        nullcontext() if broker else for_workers._workers(processes, time_limit, password, models) as workers,
    ):
        for_workers._db.patience = math.inf  # the work outwaits its database, but a request does not
        run(Service(intake, readers, access, workers), socket)


@with_models
def mcp(
    folders: Annotated[
        list[Path] | None, typer.Argument(metavar="FOLDER...", help="The only folders that the tools may read.")
    ] = None,
    password: Password = None,
    locale: Locale = None,
    models: "Models | None" = None,
) -> None:
    """Offer extract, audit, check and ask to an assistant, by the Model Context Protocol on standard input."""
    extras.require("mcp", "the MCP server")
    from tieout.mcp.folders import Folders

    allowed = Folders(folders or (), password, locale)
    from tieout.mcp.server import server_for

    with suppress(KeyboardInterrupt):
        server_for(allowed, models).run()
