"""Settings come from flags, then TIEOUT_* variables, then tieout.toml. Every option that has a variable is one."""

import os
from pathlib import Path
from typing import Any, NamedTuple

import typer

from tieout.core.errors import UsageError

FILE = Path("tieout.toml")


class Setting(NamedTuple):
    value: Any  # text, a list of texts, or a flag's truth
    origin: str  # a variable's name, or the file's


def in_file(context: typer.Context) -> dict[str, Any]:
    if not FILE.is_file():
        return {}
    import tomllib

    try:
        settings = tomllib.loads(FILE.read_text(encoding="utf-8-sig"))
    except (OSError, UnicodeDecodeError, tomllib.TOMLDecodeError) as error:
        raise UsageError(f"{FILE}: {error}; mend or remove the file") from error
    options = options_of(context)
    if unknown := next((key for key in settings if key not in options), None):
        raise UsageError(f"{FILE}: {unknown!r} is not a setting; use {', '.join(options)}")
    return {key: _checked(key, value, options[key]) for key, value in settings.items()}


def in_variables(context: typer.Context) -> dict[str, Setting]:
    return {
        key: Setting(value.split() if option.multiple else value, option.envvar)
        for key, option in options_of(context).items()
        if (value := os.environ.get(option.envvar))
    }


def options_of(context: typer.Context) -> dict[str, Any]:
    commands = getattr(context.find_root().command, "commands", {}).values()
    return {str(option.name): option for command in commands for option in command.params if option.envvar}


def _checked(key: str, value: object, option: Any) -> object:
    """An option that may be repeated also takes a list."""
    if option.is_flag:
        if not isinstance(value, bool):
            raise UsageError(f"{FILE}: {key} must be true or false")
        return value
    values = value if option.multiple and isinstance(value, list) else [value]
    if not all(type(one) in (str, int, float) for one in values):
        raise UsageError(f"{FILE}: {key} must be a number or text in quotes")
    return [str(one) for one in values] if option.multiple else str(value)
