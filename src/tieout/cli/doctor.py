"""`tieout doctor`."""

from typing import Annotated

import typer

from tieout.cli import settings
from tieout.cli.output import json_line, one_line
from tieout.cli.store import AsJson

_MARKS = {"ok": "✓", "absent": "–", "broken": "✗"}


def doctor(
    context: typer.Context,
    db: Annotated[str | None, typer.Option(metavar="FILE|URL", help="Try this store, not the configured one.")] = None,
    broker: Annotated[str | None, typer.Option(metavar="URL", help="Try this broker.")] = None,
    as_json: AsJson = False,
) -> None:
    """Tell what is installed and configured. Exits with 1 if something of it does not work."""
    from tieout.cli.health import examine, without_secrets

    flags = {key: settings.Setting(value, f"--{key}") for key, value in (("db", db), ("broker", broker)) if value}
    parts, given = examine(context, flags)
    shown = {key: {"value": without_secrets(key, value), "origin": origin} for key, (value, origin) in given.items()}
    ok = all(part.status != "broken" for part in parts.values())
    if as_json:
        states = {name: part._asdict() for name, part in parts.items()}
        print(json_line({"version": version_of("tieout"), "ok": ok, "parts": states, "settings": shown}))
    else:  # not a table, since a command that is wrapped cannot be copied
        print(f"tieout {version_of('tieout')}\n")
        for name, part in parts.items():
            print(one_line(f"{_MARKS[part.status]} {name:<10} {part.detail}"))
        if shown:
            print("\nSettings:")
        for key, setting in shown.items():
            print(one_line(f"  {key} = {setting['value']}  (from {setting['origin']})"))
    raise typer.Exit(int(not ok))


def version_of(package: str) -> str:
    from importlib.metadata import PackageNotFoundError, version

    try:
        return version(package)
    except PackageNotFoundError:
        return "(not installed)"
