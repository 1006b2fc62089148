"""Schemas: typed fields, the agents that read them, and the checks that tie them together."""

import os
import re
import tomllib
from difflib import get_close_matches
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from tieout.calc import parse
from tieout.core.errors import CalculationError, SchemaError
from tieout.core.findings import Severity
from tieout.facts.parts import KINDS

FieldType = Literal[
    "amount", "number", "integer", "percent", "text", "reference", "currency", "name", "names", "date", "yes_no", "list"
]
Way = Literal[
    "row", "terms", "period", "label", "any", "sum", "pattern", "below", "passage", "list", "items",
    "people", "signatures", "sender", "einvoice",
]  # fmt: skip
Role = Literal["proposes", "backup", "confirms"]
NUMERIC = ("amount", "number", "integer", "percent")
REPORT_YEAR = "report_year"
MARGINS = "margins"
_VALUE = re.compile(r"\{value\}|\(\?P<value>")
_Texts = Annotated[tuple[str, ...], BeforeValidator(lambda given: (given,) if isinstance(given, str) else given)]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class FieldSpec(_Strict):
    type: FieldType = "amount"
    description: str = ""
    labels: _Texts = ()
    unit: str | None = None
    required: bool = False
    positive: bool = False
    zero_if_absent: bool = False
    estimate: bool = False
    derive: _Texts = ()
    plausible: str | None = None
    ignore: _Texts = ()
    columns: dict[str, "FieldSpec"] = {}


class Look(_Strict):
    """One way in which an agent looks for one or more fields."""

    fields: _Texts
    by: Way = "row"
    parts: _Texts = Field(default=(), validation_alias="in")
    under: _Texts = ()
    not_under: _Texts = ()
    labels: _Texts = ()
    patterns: _Texts = ()
    says: str | None = None
    who: Literal["chair", "board", "auditor", "audit_firm"] | None = None
    prefer: Literal["first", "last", "largest", "commonest"] = "first"
    adds: bool = False
    unit: str | None = None
    undated: bool = False
    role: Role = "proposes"
    confidence: Annotated[float, Field(gt=0, lt=1)] = 0.8


class Check(_Strict):
    """Expressions of which one should hold, or a built-in rule with the fields that it is given."""

    holds: _Texts = ()
    rule: Literal["among", "checksum", "swedish_address", "in_report_year"] | None = None
    fields: _Texts = ()
    chooses: _Texts = ()  # the only fields for which a failure may bring in a second choice; any, if none are named
    severity: Severity = "high"
    means: str = ""


class Schema(_Strict):
    name: str
    description: str = ""
    detect: _Texts = ()
    fields: Annotated[dict[str, FieldSpec], Field(min_length=1)]
    agents: dict[str, tuple[Look, ...]] = {}
    checks: dict[str, Check] = {}

    @model_validator(mode="after")
    def _names_exist(self) -> Self:
        for name, spec in self.fields.items():
            for expression in spec.derive:
                self._verify_expression(expression, f"fields.{name}.derive")
            if spec.plausible:
                self._verify_expression(spec.plausible, f"fields.{name}.plausible")
            if (spec.type == "list") != bool(spec.columns):
                raise ValueError(f"fields.{name}: a list, and only a list, has columns")
        for agent, looks in self.agents.items():
            for look in looks:
                self._verify_look(look, f"agents.{agent}")
        for name, check in self.checks.items():
            if bool(check.holds) == bool(check.rule):
                raise ValueError(f"checks.{name}: give either `holds` or `rule`")
            if check.rule and len(check.fields) != 1 + (check.rule == "among"):
                raise ValueError(f"checks.{name}.fields: `among` takes two fields and the other rules one")
            _verify(check.fields, [*self.fields], f"checks.{name}.fields", "field")
            _verify(check.chooses, [*self.fields], f"checks.{name}.chooses", "field")
            for expression in check.holds:
                self._verify_expression(expression, f"checks.{name}.holds")
        return self

    def _verify_look(self, look: Look, place: str) -> None:
        _verify(look.fields, [*self.fields], f"{place}.fields", "field")
        _verify(look.parts, [*KINDS, MARGINS], f"{place}.in", "part of a report")
        if look.by in ("people", "signatures") and not look.who:
            raise ValueError(f"{place}: say `who` is wanted")
        if look.by == "pattern" and not (look.patterns and all(look.says or _VALUE.search(p) for p in look.patterns)):
            raise ValueError(f"{place}: give `patterns`, each with {{value}} in it, or say what they mean with `says`")
        for pattern in look.patterns:
            try:
                re.compile(pattern)
            except re.error as error:
                raise ValueError(f"{place}.patterns: {error} in {pattern!r}") from error

    def _verify_expression(self, expression: str, place: str) -> None:
        try:
            names = parse(expression).names
        except CalculationError as error:
            raise ValueError(f"{place}: {error}") from error
        numeric = [name for name, spec in self.fields.items() if spec.type in NUMERIC]
        columns = [f"{name}.{column}" for name, spec in self.fields.items() for column in spec.columns]
        _verify(names, [*numeric, *columns, REPORT_YEAR], place, "numeric field")


def _verify(names: tuple[str, ...], known: list[str], place: str, what: str) -> None:
    for name in names:
        if name not in known:
            near = get_close_matches(name, known, 1)
            raise ValueError(f"{place}: {name!r} is not a {what}" + (f"; did you mean {near[0]!r}?" if near else ""))


@cache
def built_in() -> dict[str, Schema]:
    shipped = sorted(files("tieout.fields").joinpath("schemas").iterdir(), key=lambda file: file.name)
    schemas = [_from_toml(file.read_text(encoding="utf-8"), file.name) for file in shipped]
    return {schema.name: schema for schema in schemas}


def load_schema(schema: str | os.PathLike[str]) -> Schema:
    """A shipped schema by its name, or a TOML file."""
    if isinstance(schema, str) and schema in built_in():
        return built_in()[schema]
    if not Path(schema).is_file():
        raise SchemaError(f"{schema}: no such schema; give {', '.join(built_in())} or the path of a TOML file")
    try:
        return _from_toml(Path(schema).read_text(encoding="utf-8-sig"), os.fspath(schema))
    except (OSError, UnicodeDecodeError) as error:
        raise SchemaError(f"{schema}: cannot be read as UTF-8 text ({error}); save it as that") from error


def _from_toml(text: str, source: str) -> Schema:
    try:
        return Schema.model_validate({"name": Path(source).stem} | tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        raise SchemaError(f"{source}: not valid TOML: {error}") from error
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        cause = first["msg"].removeprefix("Value error, ").replace("Extra inputs are not permitted", "unknown key")
        raise SchemaError(f"{source}: {place}{': ' if place else ''}{cause}") from error
