"""Options that commands share. Settings come from flags, then TIEOUT_* variables, then tieout.toml."""

import tomllib
from pathlib import Path
from typing import Annotated

import typer

from tieout.core.errors import UsageError

_SETTINGS = {"schema": str, "locale": str, "password": str, "strict": bool, "tolerance": str, "require_citations": bool}
_FILE = Path("tieout.toml")

Files = Annotated[list[str], typer.Argument(metavar="FILE...", help="Files or folders; - is standard input.")]
Schema = Annotated[
    str | None,
    typer.Option(envvar="TIEOUT_SCHEMA", help="A shipped schema's name, or a TOML file. Detected if left out."),
]
Locale = Annotated[
    str | None,
    typer.Option(envvar="TIEOUT_LOCALE", help="How to read ambiguous numbers and dates, such as de-DE or en-US."),
]
Password = Annotated[str | None, typer.Option(envvar="TIEOUT_PASSWORD", help="Opens protected PDFs.")]
Strict = Annotated[bool, typer.Option("--strict", envvar="TIEOUT_STRICT", help="Exit with 1 if anything needs review.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON line for each input, and nothing else.")]
Out = Annotated[
    list[Path] | None,
    typer.Option(metavar="FILE", help="Write a .html, .json, .csv or .xlsx file. May be repeated."),
]


def load_settings(context: typer.Context) -> None:
    if not _FILE.is_file() or not context.invoked_subcommand:
        return
    try:
        settings = tomllib.loads(_FILE.read_text(encoding="utf-8-sig"))
    except (OSError, UnicodeDecodeError, tomllib.TOMLDecodeError) as error:
        raise UsageError(f"{_FILE}: {error}; mend or remove the file") from error
    for key, value in settings.items():
        if key not in _SETTINGS:
            raise UsageError(f"{_FILE}: {key!r} is not a setting; use {', '.join(_SETTINGS)}")
        if not isinstance(value, _SETTINGS[key]):
            raise UsageError(
                f"{_FILE}: {key} must be {'true or false' if _SETTINGS[key] is bool else 'text in quotes'}"
            )
    context.default_map = {context.invoked_subcommand: settings}
