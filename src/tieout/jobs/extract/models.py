"""A pydantic model as a schema: its fields are looked for, and its own validators judge what is found."""

from collections.abc import Iterator, Mapping
from datetime import date
from decimal import Decimal
from difflib import get_close_matches
from enum import Enum
from functools import partial
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic.fields import FieldInfo

from tieout.core.errors import SchemaError
from tieout.core.findings import Finding
from tieout.core.text import words
from tieout.jobs.extract.schema import FieldSpec
from tieout.jobs.extract.validation import Rule

_TYPES = {bool: "yes_no", Enum: "text", int: "integer", Decimal: "amount", float: "amount", date: "date", str: "text"}


def as_table(model: type[BaseModel]) -> dict[str, Any]:
    """What a TOML file would say. The class variables `checks` and `agents` are taken as they are."""
    tables = {name: getattr(model, name) for name in ("checks", "agents") if name in model.__class_vars__}
    return {"name": model.__name__, "fields": _fields(model, model.__name__)} | tables


def _fields(model: type[BaseModel], place: str, in_list: bool = False) -> dict[str, Any]:
    for name in ("checks", "agents"):
        if name in model.model_fields and isinstance(model.model_fields[name].default, dict):
            raise SchemaError(f"{place}: {name}: pydantic takes it for a field; write {name}: ClassVar = {{...}}")
    return {name: _field(info, f"{place}: {name}", in_list) for name, info in model.model_fields.items()}


def _field(info: FieldInfo, place: str, in_list: bool) -> dict[str, Any]:
    kind, optional = _unwrapped(info.annotation)
    spec: dict[str, Any] = {"required": info.is_required() and not optional, "description": info.description or ""}
    if labels := [label for label in (info.title, info.alias) if label]:
        spec["labels"] = [label.replace("_", " ") for label in labels]
    extra = info.json_schema_extra if isinstance(info.json_schema_extra, dict) else {}
    # Other tools keep keys there too. One that is nearly ours is passed on, to be reported as a slip.
    ours = {key: value for key, value in extra.items() if get_close_matches(key, FieldSpec.model_fields, 1, 0.8)}
    return spec | ({} if "type" in ours else _typed(kind, place, in_list)) | ours


def _typed(kind: Any, place: str, in_list: bool) -> dict[str, Any]:
    item = next(iter(get_args(kind)), None)
    if get_origin(kind) in (list, tuple) and isinstance(item, type) and issubclass(item, BaseModel) and not in_list:
        return {"type": "list", "columns": _fields(item, place, in_list=True)}
    kind = type(item) if get_origin(kind) is Literal else kind
    if isinstance(kind, type) and (known := [name for base, name in _TYPES.items() if issubclass(kind, base)]):
        return {"type": known[0]}
    if isinstance(kind, type) and issubclass(kind, BaseModel):
        raise SchemaError(f"{place}: {kind.__name__} cannot be read inside another model; move its fields up a level")
    name = kind.__name__ if isinstance(kind, type) else kind
    raise SchemaError(f"{place}: {name} cannot be read; use Decimal, float, int, str, date, bool or a list of models")


def _unwrapped(kind: Any) -> tuple[Any, bool]:
    """The type inside `Annotated` and `| None`, and whether it may be None."""
    if get_origin(kind) is Annotated:
        return _unwrapped(get_args(kind)[0])
    if get_origin(kind) in (Union, UnionType):
        first = next(choice for choice in get_args(kind) if choice is not NoneType)
        return _unwrapped(first)[0], NoneType in get_args(kind)
    return kind, False


def rules_of(schema: object) -> list[Rule]:
    """The rule that a schema brings with it, if it is a model."""
    return [partial(_objections, schema)] if isinstance(schema, type) and issubclass(schema, BaseModel) else []


def _objections(model: type[BaseModel], values: Mapping[str, Any]) -> Iterator[Finding]:
    """What the model's constraints and validators object to. A missing field has its own finding."""
    names = {_key(name, info): name for name, info in model.model_fields.items()}
    try:
        model.model_validate(_given(model, values), strict=False)
    except ValidationError as error:
        for fault in (fault for fault in error.errors() if fault["type"] != "missing"):
            named = [names[key] for key in fault["loc"][:1] if isinstance(key, str) and key in names]
            message = f"{'.'.join(map(str, fault['loc'])) or model.__name__}: {fault['msg'].rstrip('.')}."
            yield Finding("model", "high", message, tuple(named or (n for n in values if values[n] is not None)))


def _given(model: type[BaseModel], values: Mapping[str, Any]) -> dict[str, Any]:
    given: dict[str, Any] = {}
    for name, info in model.model_fields.items():
        (kind, optional), value = _unwrapped(info.annotation), values.get(name)
        if isinstance(value, str):
            value = next((choice for choice in _choices(kind) if words(choice) == words(value)), value)
        if isinstance(value, tuple):
            value = [_given(get_args(kind)[0], item) if isinstance(item, dict) else item for item in value]
        if value is not None or (optional and info.is_required()):
            given[_key(name, info)] = value
    return given


def _choices(kind: Any) -> list[str]:
    """The texts that a `Literal` or an `Enum` allows. A document may spell one in another case."""
    is_enum = isinstance(kind, type) and issubclass(kind, Enum)
    allowed = [member.value for member in kind] if is_enum else get_args(kind) if get_origin(kind) is Literal else ()
    return [choice for choice in allowed if isinstance(choice, str)]


def _key(name: str, info: FieldInfo) -> str:
    return info.validation_alias if isinstance(info.validation_alias, str) else name
