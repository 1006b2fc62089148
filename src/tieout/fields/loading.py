"""Finding a schema by its name, file or model, and saying where a mistake in it is."""

import os
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from tieout.core.errors import SchemaError
from tieout.fields.models import as_table
from tieout.fields.schema import Check, FieldSpec, Look, MistakeError, Schema, suggestion
from tieout.read.decoding import decode

Given = str | os.PathLike[str] | type[BaseModel]
Place = Sequence[str | int]
_TABLES: dict[str | int, type[BaseModel]] = {"fields": FieldSpec, "agents": Look, "checks": Check}
_WANTED = {"tuple_type": "a list", "string_type": "a text in quotes", "dict_type": "a table", "model_type": "a table"}


class _Shipped(Mapping[str, Schema]):
    """The schemas that ship, by name. Each is read when it is first asked for."""

    def __init__(self) -> None:
        shipped = sorted(files("tieout.fields").joinpath("schemas").iterdir(), key=lambda file: file.name)
        self._texts = {file.name.removesuffix(".toml"): file.read_text(encoding="utf-8") for file in shipped}
        self._read: dict[str, Schema] = {}

    def __getitem__(self, name: str) -> Schema:
        if name not in self._read:
            self._read[name] = from_toml(self._texts[name], f"{name}.toml")
        return self._read[name]

    def __contains__(self, name: object) -> bool:
        return name in self._texts

    def __iter__(self) -> Iterator[str]:
        return iter(self._texts)

    def __len__(self) -> int:
        return len(self._texts)

    def telltales(self, name: str) -> list[str]:
        """Its `detect`, which stands above the first table."""
        patterns: list[str] = tomllib.loads(self._texts[name].partition("\n[")[0])["detect"]
        return patterns


@cache
def built_in() -> _Shipped:
    return _Shipped()


def load_schema(schema: Given) -> Schema:
    """A shipped schema by its name, a TOML file, or a pydantic model."""
    if isinstance(schema, type) and issubclass(schema, BaseModel):
        return _validated(as_table(schema), schema.__name__)
    if not isinstance(schema, str | os.PathLike):
        raise SchemaError(f"{schema!r:.60} is not a schema; give a name, a TOML file's path or a pydantic model class")
    if isinstance(schema, str) and schema in built_in():
        return built_in()[schema]
    return from_toml(toml_in(schema), os.fspath(schema))


def toml_in(schema: str | os.PathLike[str]) -> str:
    if not os.path.isfile(schema):  # noqa: PTH113 - unlike Path's, it is calm about a name that is too long
        raise SchemaError(f"{schema}: no such schema; give {', '.join(built_in())} or the path of a TOML file")
    try:
        data = Path(schema).read_bytes()
    except OSError as error:
        raise SchemaError(
            f"{schema}: {(error.strerror or 'cannot be opened').lower()}; give a readable file"
        ) from error
    return re.sub("\r\n?", "\n", decode(data))


def from_toml(text: str, source: str) -> Schema:
    try:
        table = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise SchemaError(f"{source}: not valid TOML: {error}") from error
    return _validated({"name": Path(source).stem} | table, source, text)


def _validated(table: dict[str, Any], source: str, text: str = "") -> Schema:
    try:
        return Schema.model_validate(table)
    except ValidationError as error:
        place, cause = _explained(min(error.errors(), key=lambda one: one["type"] != "extra_forbidden"))
        line = f", line {number}" if (number := _line_of(place, text)) else ""
        path = "".join(f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in place)
        raise SchemaError(f"{source}{line}: {path.removeprefix('.')}: {cause}") from error


def _explained(error: Any) -> tuple[Place, str]:
    place, kind = error["loc"], error["type"]
    if isinstance(mistake := error.get("ctx", {}).get("error"), MistakeError):
        return mistake.place, mistake.cause
    if kind == "extra_forbidden":
        table = _TABLES[place[0]] if len(place) > 1 else Schema
        keys = [str(field.validation_alias or name) for name, field in table.model_fields.items()]
        return place, f"unknown key; {suggestion(place[-1], keys)}"
    if kind == "literal_error":
        choices = re.findall(r"'(\w+)'", error["ctx"]["expected"])
        return place, f"{error['input']!r} is not a choice; {suggestion(str(error['input']), choices)}"
    if kind == "tuple_type" and place[0] == "agents" and len(place) == 2:
        return place, f"an agent is a list of looks; write [[agents.{place[1]}]] with double brackets"
    if kind in ("missing", "too_short"):
        return place, "missing; give at least one"
    return place, f"give {_WANTED[kind]}" if kind in _WANTED else error["msg"].replace("Input should", "it should")


def _line_of(place: Place, text: str) -> int | None:
    """The parser keeps no positions, so the file is read a statement further at a time until the place exists."""
    lines, done, deepest, found = text.split("\n"), 0, 0, None
    for end in range(1, len(lines) + 1):
        try:
            depth = _depth(tomllib.loads("\n".join(lines[:end])), place)
        except tomllib.TOMLDecodeError:
            continue
        if depth > deepest:
            deepest, found = depth, done + 1
        done = end
    return found


def _depth(table: Any, place: Place) -> int:
    try:
        return 0 if isinstance(table, str) else 1 + _depth(table[place[0]], place[1:])
    except (LookupError, TypeError):
        return 0
