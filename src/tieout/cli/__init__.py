"""The `tieout` command. Readers and renderers are imported inside each command, to keep its start quick."""

import atexit
import gc
import os
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from tieout.cli import ask, check, debts, doctor, fields, intake, review, serve, settings, show, tie
from tieout.cli.cache import cache
from tieout.cli.output import complain
from tieout.cli.streams import spare_narrow_encodings
from tieout.core.errors import TieoutError
from tieout.core.machine import collect_garbage_rarely

_COMMANDS: dict[str, tuple[Callable[..., None], ...]] = {
    "Documents": (fields.extract, fields.audit, check.check, ask.ask, tie.tie, tie.tables, show.show, fields.triage),
    "Intake": (
        intake.ingest,
        intake.status,
        review.review,
        debts.debts,
        intake.export,
        intake.replay,
        debts.erase,
        intake.worker,
    ),
    "Servers and setup": (serve.serve, serve.mcp, doctor.doctor),
}

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, help="Tie every number to its source.")
for heading, commands in _COMMANDS.items():
    for command in commands:
        app.command(rich_help_panel=heading)(command)
app.add_typer(cache, name="cache", rich_help_panel="Servers and setup")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"tieout {doctor.version_of('tieout')}")
        raise typer.Exit


@app.callback()
def _before_any_command(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version and exit.")
    ] = False,
) -> None:
    if context.invoked_subcommand not in (None, "doctor"):  # which tells of a broken file itself
        context.default_map = {str(context.invoked_subcommand): settings.in_file(context)}


def main() -> None:
    collect_garbage_rarely()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are small, and its threads slow every start
    atexit.register(gc.freeze)  # or Python would go over every document once more on its way out
    spare_narrow_encodings()
    try:
        app()
    except TieoutError as error:
        complain(str(error))
        sys.exit(2)
    except Exception as error:  # exit status 1 is a verdict on the documents, which this is not
        cause = "ran out of memory" if isinstance(error, MemoryError) else f"failed ({error!r})"
        complain(f"the command {cause}; please report it")
        sys.exit(2)
