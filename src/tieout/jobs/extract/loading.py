"""Finding a schema by its name, file or model, and saying where a mistake in it is."""

import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from tieout.core.errors import SchemaError
from tieout.jobs.extract.mistakes import not_a_schema, not_toml
from tieout.jobs.extract.models import as_table
from tieout.jobs.extract.schema import Schema
from tieout.read.decoding import decode

Given = str | os.PathLike[str] | type[BaseModel]


class _Shipped(Mapping[str, Schema]):
    """The schemas that ship, by name. Each is read when it is first asked for."""

    def __init__(self) -> None:
        shipped = sorted(files("tieout.jobs.extract").joinpath("schemas").iterdir(), key=lambda file: file.name)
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

    def text_of(self, name: str) -> str:
        return self._texts[name]

    def telltales(self, name: str) -> list[str]:
        """Its `detect`, which stands above the first table."""
        patterns: list[str] = tomllib.loads(self._texts[name].partition("\n[")[0]).get("detect", [])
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
        raise SchemaError(not_toml(error, source, text)) from error
    return _validated({"name": Path(source).stem} | _extended(table, source), source, text)


def _extended(table: dict[str, Any], source: str) -> dict[str, Any]:
    """Return a schema's table with what it takes from the shipped schema that it `extends`."""
    if "extends" not in table:
        return table
    name = table.pop("extends")
    if not isinstance(name, str) or name not in built_in():
        raise SchemaError(f"{source}: extends: {name!r} is no shipped schema; give one of {', '.join(built_in())}")
    base = _extended(tomllib.loads(built_in().text_of(name)), name)
    return _merged({key: base[key] for key in ("fields", "agents", "checks") if key in base}, table, depth=3)


def _merged(base: dict[str, Any], own: dict[str, Any], depth: int) -> dict[str, Any]:
    """Return two tables as one. A field gains or changes keys, and an agent gains looks."""
    merged = dict(base)
    for key, value in own.items():
        if isinstance(value, dict) and isinstance(base.get(key), dict):
            value = _merged(base[key], value, depth - 1)
        elif depth == 2 and isinstance(value, list) and all(isinstance(look, dict) for look in value):
            value = [*value, *base.get(key, [])]  # its own first, so that a mistake in one is told by its place
        merged[key] = value
    return merged


def _validated(table: dict[str, Any], source: str, text: str = "") -> Schema:
    try:
        return Schema.model_validate(table)
    except ValidationError as error:
        raise SchemaError(not_a_schema(error, source, text)) from error
