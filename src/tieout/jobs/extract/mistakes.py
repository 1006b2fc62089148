"""What is wrong in a schema, where it stands, and how to mend it."""

import re
import tomllib
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, ValidationError

from tieout.jobs.extract.schema import Check, ExtractionRule, FieldSpec, MistakeError, Schema, suggestion

Place = Sequence[str | int]
_TABLES: dict[str | int, type[BaseModel]] = {"fields": FieldSpec, "agents": ExtractionRule, "checks": Check}
_WANTED = {"tuple_type": "a list", "string_type": "a text in quotes", "dict_type": "a table", "model_type": "a table"}
_EXAMPLES = {
    "fields": 'write [fields], and under it a line for each, such as total = "amount"',
    "checks": 'write [checks], and under it a line for each, such as adds_up = "net + tax = total"',
    "columns": 'write columns = { item = "text", price = "amount" }',
}
_OTHER_NAMES = {
    **dict.fromkeys(("money", "decimal", "float", "price"), "amount"),
    **dict.fromkeys(("str", "string"), "text"),
    **dict.fromkeys(("bool", "boolean"), "yes_no"),
    **dict.fromkeys(("array", "table"), "list"),
    "id": "reference",
}
_SLIPS = {  # on the line where the parser stopped
    "[“”‘’]": "use straight quotation marks",
    r'"[^"]*\\': "put a pattern in single quotes, where a backslash is itself",
    r"=\s*(?:True|False)\b": "write true and false in lower case",
    r"\{[^}]*$": "keep { ... } on one line, or write the field as a table of its own, [fields.NAME]",
    r'^[^="]*:|^\s*\{': f"a schema is TOML, not YAML or JSON: {_EXAMPLES['fields']}",
    r"^\s*\w+ +\w[\w ]*=": "a name has no spaces; join its words with _",
    r"=\s*(?!true|false)[^\W\d]": "put texts in quotation marks",
}


def not_toml(error: tomllib.TOMLDecodeError, source: str, text: str) -> str:
    stopped = re.search(r"at line (\d+)", str(error))
    line = text.split("\n")[int(stopped[1]) - 1 if stopped else -1]
    remedy = next((remedy for slip, remedy in _SLIPS.items() if re.search(slip, line)), None)
    return f"{source}: not valid TOML: {error}" + (f"; {remedy}" if remedy else "")


def not_a_schema(error: ValidationError, source: str, text: str) -> str:
    place, cause = _explained(min(error.errors(), key=lambda one: one["type"] != "extra_forbidden"))
    line = f", line {number}" if (number := _line_of(place, text)) else ""
    path = "".join(f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in place)
    return f"{source}{line}: {path.removeprefix('.')}: {cause}"


def _explained(error: Any) -> tuple[Place, str]:
    place, kind = error["loc"], error["type"]
    if isinstance(mistake := error.get("ctx", {}).get("error"), MistakeError):
        return mistake.place, mistake.cause
    if kind == "extra_forbidden":
        return place, f"unknown key; {_instead_of_key(place)}"
    if kind == "literal_error":
        choices = re.findall(r"'(\w+)'", error["ctx"]["expected"])
        return place, f"{error['input']!r} is not a choice; {_instead_of_choice(place, error['input'], choices)}"
    if kind == "tuple_type" and place[0] == "agents" and len(place) == 2:
        return place, f"an agent is a list of looks; write [[agents.{place[1]}]] with double brackets"
    if kind == "dict_type" and place[-1] in _EXAMPLES:
        return place, f"give a table; {_EXAMPLES[place[-1]]}"
    if kind in ("missing", "too_short"):
        return place, "missing; give at least one"
    return place, f"give {_WANTED[kind]}" if kind in _WANTED else error["msg"].replace("Input should", "it should")


def _instead_of_key(place: Place) -> str:
    if place[0] == "fields" and place[-1] in ("pattern", "patterns", "regex"):
        return f'patterns go in a look: [[agents.mine]] with fields = "{place[1]}", by = "pattern" and patterns = [...]'
    table = _TABLES[place[0]] if len(place) > 1 else Schema
    keys = [str(field.validation_alias or name) for name, field in table.model_fields.items()]
    advice = suggestion(str(place[-1]), keys)
    return advice if len(place) > 1 or advice.endswith("?") else f"put fields under a line [fields], or {advice}"


def _instead_of_choice(place: Place, given: object, choices: list[str]) -> str:
    if place[-1] != "type":
        return suggestion(str(given), choices)
    if place[-2] == "checks":
        return _EXAMPLES["checks"]
    if isinstance(given, list) or " " in str(given):
        return f"if that is what documents call it, write {place[-2]} = {{ labels = {given!r} }}"
    return suggestion(_OTHER_NAMES.get(str(given).lower(), str(given)), choices)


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
