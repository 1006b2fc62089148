"""What tieout offers today, as the words of public_surface.txt. Run it to pin what is new; it removes nothing."""

import asyncio
import dataclasses
import inspect
import sys
import tempfile
import textwrap
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from types import SimpleNamespace

sys.path.append(str(Path(__file__).parent.parent / "examples"))

import typer
from example_folder import write_folder
from example_inbox import CONFLICT, WRONG_SUM, worked

import tieout
from tieout.cli import app
from tieout.fields.loading import built_in
from tieout.fields.schema import Schema
from tieout.mcp.folders import Folders
from tieout.mcp.server import server_for
from tieout.panel.roster import Panel
from tieout.web.server import application

PINNED = Path(__file__).with_suffix(".txt")
_NAMED_BY_THE_DATA = {"fields", "units", "corrections", "values", "value"}  # JSON objects, by their key
_ALIKE_EVERYWHERE = {"evidence", "findings", "fields", "checks"}


def pinned():
    """Pairs of a heading and a word under it."""
    pairs, heading = set(), None
    for line in PINNED.read_text("utf-8").splitlines():
        if line.startswith(" "):
            pairs |= {(heading, word) for word in line.split()}
        elif line and not line.startswith("#"):
            heading = line
    return pairs


def offered(folder):
    """The same pairs, in a reader's order."""
    results = _results(write_folder(folder))
    parts = _python(results), _json(results), _commands(), _http(), _mcp(folder), _files(folder)
    return list(dict.fromkeys((heading, word) for part in parts for heading, words in part for word in words))


def _results(folder):
    """What each call gives, for inputs that fill its lists."""
    report, events = tieout.load(folder / "report.pdf"), []
    statistics = tieout.load(folder / "statistics")
    results = {
        "extract": [tieout.extract(report), tieout.extract(folder / "invoice.pdf")],
        "audit": tieout.audit({"revenue": 3337996}, report),
        "check": [
            tieout.check((folder / "memo.md").read_text("utf-8"), report, require_citations=True),
            tieout.check("Unemployment in Qatar was 77% in 2024.", statistics),
        ],
        "ask": tieout.Conversation(report).ask("How much did the heating cost change in 2024?"),
        "briefing": tieout.Conversation(statistics, on_event=events.append).ask("How is Qatar's labour market?"),
        "event": [event for event in events if event.step != "answer"],
        "triage": tieout.triage(folder / "reply.eml"),
        "Models.usage": tieout.Models("ollama:unused").usage,
    }
    with tieout.Intake(folder / "tieout.db") as intake:
        results["Intake.ingest"] = intake.ingest(folder / "reply.eml")
        disputed, _ = worked(intake, CONFLICT, WRONG_SUM)
        results["Intake.item"] = intake.correct(disputed, {"total_claim": "1250"}, by="anna", note="By phone")
        results["Intake.events"] = intake.events(disputed.id)
        results["Intake.claims"], results["Intake.status"] = intake.claims(), intake.status()
    return results


def _python(results):
    yield "python tieout", sorted(tieout.__all__)
    named = {getattr(tieout, name): f"tieout.{name}" for name in sorted(tieout.__all__)}
    for thing, name in named.items():
        if not (inspect.isclass(thing) and issubclass(thing, Exception)):
            yield f"python {name}()", _parameters(thing)
    for path, result in results.items():
        _name_classes(result, path, named)
    for thing, name in named.items():
        members = {member: getattr(thing, member, None) for member in _members(thing)} if inspect.isclass(thing) else {}
        methods = {member: method for member, method in members.items() if inspect.isroutine(method)}
        if name.startswith("<"):  # only its data is public
            yield f"python {name}", [member for member in members if member not in methods or member == "to_dict"]
        else:
            yield f"python {name}", members
            yield from ((f"python {name}.{member}()", _parameters(method)) for member, method in methods.items())


def _name_classes(value, path, named):
    """A class that is only ever returned goes by the first way to reach it, so it may be renamed."""
    if dataclasses.is_dataclass(value):
        named.setdefault(type(value), f"<{path}>")
        for field in dataclasses.fields(value):
            if not field.name.startswith("_"):
                _name_classes(getattr(value, field.name), f"{path}.{field.name}", named)
    elif isinstance(value, Mapping | list | tuple):
        for one in value.values() if isinstance(value, Mapping) else value:
            _name_classes(one, path, named)


def _members(kind):
    own = {name for base in kind.__mro__ if base.__module__.startswith("tieout") for name in vars(base)}
    own |= {field.name for field in dataclasses.fields(kind)} if dataclasses.is_dataclass(kind) else set()
    return sorted(name for name in own if name[0] != "_" or name in ("__enter__", "__len__", "__bool__", "__iter__"))


def _parameters(function):
    given = [one for one in inspect.signature(function).parameters.values() if one.name != "self"]
    for place, one in enumerate(given, 1):
        position = {one.KEYWORD_ONLY: "", one.VAR_POSITIONAL: "*", one.VAR_KEYWORD: "**"}.get(one.kind, f"{place}:")
        if not one.name.startswith("_"):
            yield f"{position}{one.name}{'' if one.default is one.empty else _default(one.default)}"


def _default(value):
    return f"={value!r}".replace(" ", "")


def _json(results):
    for path, result in results.items():
        for one in result if isinstance(result, list) else [result]:
            if hasattr(one, "to_dict"):
                yield from _keys(one.to_dict(), path)


def _keys(value, path):
    if isinstance(value, dict):
        free = path.rpartition(".")[2] in _NAMED_BY_THE_DATA
        yield f"json {path}", [] if free else list(value)
        for key, one in value.items():
            yield from _keys(one, f"{path}.*" if free else key if key in _ALIKE_EVERYWHERE else f"{path}.{key}")
    elif isinstance(value, list):
        for one in value:
            yield from _keys(one, path)


def _commands():
    group = typer.main.get_command(app)
    yield "command tieout", [*group.commands, *_flags(group)]
    for name, command in group.commands.items():
        yield f"command tieout {name}", _flags(command)
    settings = {one.envvar: one.name for command in group.commands.values() for one in command.params if one.envvar}
    yield "settings, as a variable and in tieout.toml", [f"{name}/{key}" for name, key in sorted(settings.items())]


def _flags(command):
    for place, one in enumerate((one for one in command.params if one.param_type_name == "argument"), 1):
        yield f"{place}:{'required' if one.required else 'optional'}{'...' * (one.nargs == -1)}"
    for one in (one for one in command.params if one.param_type_name == "option"):
        value = "" if one.is_flag else "=VALUE" if one.default is None else _default(one.default)
        yield from (f"{flag}{value}{'...' * one.multiple}{'!' * one.required}" for flag in one.opts)
        yield from [f"${one.envvar}"] if one.envvar else []


def _http():
    spec = application(SimpleNamespace(intake=None, access=None)).openapi()

    def keys(shape, path, mark):
        shape = spec["components"]["schemas"][shape["$ref"].rpartition("/")[2]] if "$ref" in shape else shape
        for name in shape.get("properties", {}):
            yield f"{path}{name}{mark * (name in shape.get('required', ()))}"
        for option in shape.get("anyOf", ()):
            yield from keys(option, path, mark)

    for path, methods in spec["paths"].items():
        for method, route in methods.items():
            words = [f"{one['in']}:{one['name']}{'!' * one['required']}" for one in route.get("parameters", ())]
            for kind, body in route.get("requestBody", {}).get("content", {}).items():
                words += [kind, *keys(body.get("schema", {}), "body:", "!")]
            for status, reply in route["responses"].items():
                for body in reply.get("content", {}).values() if status < "3" else ():
                    words += keys(body.get("schema", {}), "reply:", "")
            yield f"http {method.upper()} {path}", [*(status for status in route["responses"] if status < "3"), *words]


def _mcp(folder):
    for tool in asyncio.run(server_for(Folders([folder], None, None), None).list_tools()):
        required = tool.input_schema.get("required", ())
        yield f"mcp {tool.name}", [f"{name}{'!' * (name in required)}" for name in tool.input_schema["properties"]]


def _files(folder):
    for name in built_in():
        yield f"fields of the schema {name}", tieout.extract(folder / "ledger.csv", name).fields
    for name, model in (("schema", Schema), ("panel", Panel)):
        shape = model.model_json_schema()
        yield from _toml_keys(shape, name, shape["$defs"], ())


def _toml_keys(shape, path, definitions, within):
    if (reference := shape.get("$ref")) and reference not in within:
        yield from _toml_keys(definitions[reference.rpartition("/")[2]], path, definitions, (*within, reference))
    yield f"toml {path}", [*shape.get("properties", ()), *(repr(value) for value in shape.get("enum", ()))]
    for key, one in shape.get("properties", {}).items():
        yield from _toml_keys(one, f"{path}.{key}", definitions, within)
    for one in (*shape.get("anyOf", ()), shape.get("items"), shape.get("additionalProperties")):
        if isinstance(one, dict):
            yield from _toml_keys(one, path, definitions, within)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        today = offered(Path(temporary))
    sections = defaultdict(list)
    for heading, word in [*today, *sorted(pinned().difference(today))]:
        sections[heading].append(word)
    lines = [line for line in PINNED.read_text("utf-8").splitlines() if line.startswith("#")]
    for heading, words in sections.items():
        wrapped = textwrap.wrap(" ".join(words), 116, break_long_words=False, break_on_hyphens=False)
        lines += [heading, *(f"    {line}" for line in wrapped)]
    PINNED.write_text("\n".join(lines) + "\n", "utf-8")
