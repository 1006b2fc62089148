"""Reads public_surface.txt, and lists what tieout offers today in the same words."""

import asyncio
import inspect
from pathlib import Path
from types import SimpleNamespace

import typer
from example_inbox import CONFLICT, worked

import tieout
from tieout.cli import app
from tieout.jobs.extract.loading import built_in
from tieout.jobs.extract.schema import Schema
from tieout.mcp.folders import Folders
from tieout.mcp.server import server_for
from tieout.panel.roster import Panel
from tieout.web.server import application


def pinned():
    """The pinned pairs of a heading and a word under it."""
    pairs, heading = set(), None
    for line in Path(__file__).with_suffix(".txt").read_text("utf-8").splitlines():
        if line.startswith(" "):
            pairs |= {(heading, word) for word in line.split()}
        elif line and not line.startswith("#"):
            heading = line
    return pairs


def offered(folder):
    """Every such pair that holds today. `folder` has the manual's example files."""
    parts = _calls(), _results(folder), _commands(), _http(), _mcp(folder), _files(folder)
    return {(heading, word) for part in parts for heading, words in part for word in words}


def _argument(name, required, default=None):
    """Each way to pin an argument: by its name, as optional, or with its default."""
    return [name] if required else [name, f"{name}?", f"{name}={default}"]


def _calls():
    yield "python tieout", tieout.__all__
    calls = {name: getattr(tieout, name) for name in tieout.__all__ if name != "TieoutError"}
    for kind in (tieout.Intake, tieout.Check):
        calls |= {f"{kind.__name__}.{name}": method for name, method in inspect.getmembers(kind, inspect.isfunction)}
    for name, call in calls.items():
        parameters = [one for one in inspect.signature(call).parameters.values() if one.name != "self"]
        for place, one in enumerate(parameters, 1):
            yield f"python {name}()", _argument(one.name, one.default is one.empty, one.default)
            if one.kind is one.POSITIONAL_OR_KEYWORD:
                yield f"python {name}()", [f"{place}:{one.name}"]


def _results(folder):
    """The attributes and JSON keys of one real result of each kind."""
    report, events = tieout.load(folder / "report.pdf"), []
    extraction, check = tieout.extract(report), tieout.check((folder / "memo.md").read_text("utf-8"), report)
    answer = tieout.Conversation(report).ask("How much did the heating cost change in 2024?")
    conversation = tieout.Conversation(folder / "statistics", on_event=events.append)
    briefing, models = conversation.ask("How is Qatar's labour market?"), tieout.Models("ollama:unused")
    results = {
        "extract": extraction,
        "field": extraction.fields["revenue"],
        "finding": tieout.audit({"revenue": 3337996}, report).findings[0],
        "check": check,
        "claim": check.claims[0],
        "conversation": conversation,
        "ask": answer,
        "step": answer.reasoning_chain[0],
        "briefing": briefing,
        "report": briefing.reports[0],
        "event": events[0],
        "triage": tieout.triage(folder / "reply.eml"),
        "models": models,
        "usage": models.usage,
    }
    with tieout.Intake(folder / "tieout.db") as intake:
        [receipt] = intake.ingest(folder / "reply.eml")
        [item] = worked(intake, CONFLICT)
        results |= {"intake": intake, "receipt": receipt, "item": item, "status": intake.status()}
        results["claim on file"] = intake.claims()[0]
    # JSON leaves out the keys that do not apply, so these two kinds need several samples.
    places = [*extraction.fields["revenue"].evidence, *briefing.evidence]
    places += [place for field in results["triage"].fields.values() for place in field.evidence]
    fields = extraction.fields.values()
    for name, result in [*results.items(), *(("evidence", one) for one in places), *(("field", one) for one in fields)]:
        yield f"attributes of {name}", dir(result)
        yield f"json {name}", result.to_dict() if hasattr(result, "to_dict") else ()
    statistic = briefing.to_dict()["facts"][0]
    yield "json statistic", statistic
    yield "json series", statistic["series"]


def _commands():
    group = typer.main.get_command(app)
    for name, command in {"tieout": group, **{f"tieout {name}": one for name, one in group.commands.items()}}.items():
        for one in command.params:
            for flag in one.opts:
                yield f"command {name}", [*_argument(flag, one.required, one.default), flag + "..." * one.multiple]
            if one.envvar == f"TIEOUT_{one.name.upper()}":
                yield "settings, in tieout.toml and as TIEOUT_ variables", [one.name]


def _http():
    spec = application(SimpleNamespace(intake=None, access=None)).openapi()

    def keys(shape, prefix):
        shape = spec["components"]["schemas"][shape["$ref"].rpartition("/")[2]] if "$ref" in shape else shape
        for name in shape.get("properties", {}):
            yield from _argument(f"{prefix}:{name}", name in shape.get("required", ()))
        for option in shape.get("anyOf", ()):
            yield from keys(option, prefix)

    for path, methods in spec["paths"].items():
        for method, route in methods.items():
            words = ["route", *route["responses"]]
            for one in route.get("parameters", ()):
                words += _argument(f"{one['in']}:{one['name']}", one["required"], one["schema"].get("default"))
            for kind, body in route.get("requestBody", {}).get("content", {}).items():
                words += [kind, *keys(body.get("schema", {}), "body")]
            for status, reply in route["responses"].items():
                for body in reply.get("content", {}).values() if status.startswith("2") else ():
                    words += keys(body.get("schema", {}), "reply")
            yield f"http {method.upper()} {path}", words


def _mcp(folder):
    for tool in asyncio.run(server_for(Folders([folder], None, None), None).list_tools()):
        for name in tool.input_schema["properties"]:
            yield f"mcp {tool.name}", _argument(name, name in tool.input_schema.get("required", ()))


def _files(folder):
    yield "schemas", built_in()
    for name in built_in():
        yield f"fields of {name}", tieout.extract(folder / "ledger.csv", name).fields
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
