"""Options that commands share."""

from pathlib import Path
from typing import Annotated

import typer

from tieout.cli import completion

Schema = Annotated[
    str | None,
    typer.Option(
        envvar="TIEOUT_SCHEMA",
        autocompletion=completion.schemas,
        help="A shipped schema's name, or a TOML file. Detected if left out.",
    ),
]
Locale = Annotated[
    str | None,
    typer.Option(envvar="TIEOUT_LOCALE", help="How to read ambiguous numbers and dates, such as de-DE or en-US."),
]
Scale = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The scale of tables that state none: thousands, millions or billions."),
]
Hidden = Annotated[bool, typer.Option("--hidden", help="Read a workbook's hidden sheets, rows and columns too.")]
Password = Annotated[str | None, typer.Option(envvar="TIEOUT_PASSWORD", help="Opens protected PDFs.")]
Queries = Annotated[
    str | None,
    typer.Option(envvar="TIEOUT_QUERIES", metavar="FILE", help="A TOML file of SQL queries, as one more source."),
]
Strict = Annotated[bool, typer.Option("--strict", envvar="TIEOUT_STRICT", help="Exit with 1 if anything needs review.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON line for each input, and nothing else.")]
Out = Annotated[
    list[Path] | None,
    typer.Option(metavar="FILE", help="Write a .html, .json, .csv or .xlsx file. May be repeated."),
]
Processes = Annotated[
    int | None, typer.Option(envvar="TIEOUT_PROCESSES", min=1, metavar="N", help="One for each core if left out.")
]
