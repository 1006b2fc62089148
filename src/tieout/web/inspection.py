"""One stored item for a person to look at: its fields, its wording, and for each field what they may choose from."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, get_args

from tieout.core.evidence import Evidence
from tieout.facts.source import Source
from tieout.intake.items import INTENT, Item
from tieout.intake.results import Intent, Triage, rivals_of
from tieout.jobs.extract.results import Field
from tieout.jobs.extract.schema import NUMERIC, Schema
from tieout.jobs.extract.values import in_words, native, to_json
from tieout.render.stored import opening_of
from tieout.render.triage import with_intent
from tieout.render.viewer import Viewer, with_attached
from tieout.render.wording import value_lines

_MOST_LINES, _MOST_CANDIDATES = 300, 9
_HINTS = {"date": "2025-12-31", "names": "One name; another", "integer": "42", "percent": "3.5", "yes_no": "yes or no"}
# In place of suggestions that speak of the command.
_ADVICE = {"unknown_document": "To name its kind, choose “Read again” on its page.", "missing_field": None}


@dataclass
class Candidate:
    """`value` is what a correction would send, as JSON."""

    words: str
    value: str
    is_current: bool
    evidence: list[Evidence] = field(default_factory=list)
    agents: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Choice:
    name: str
    is_doubted: bool
    candidates: list[Candidate]
    hint: str | None  # of what to type; None for a table, which can only be picked
    options: Sequence[str]


def of(item: Item, schema: Schema, sources: Sequence[Source], to_decide: bool) -> dict[str, Any]:
    """The values of its template."""
    result = item.result
    if result:
        findings = (replace(one, suggestion=_ADVICE.get(one.rule, one.suggestion)) for one in result.findings)
        result = replace(result, findings=tuple(findings))
    if result and result.intent != "document" and INTENT not in schema.fields:
        result = with_intent(result)
    choices = sorted(_choices(item, result, schema), key=lambda one: not one.is_doubted) if result and to_decide else []
    texts = [opening_of(source.document, _MOST_LINES) for source in with_attached(sources)]
    return {"item": item, "result": result, "viewer": Viewer(sources), "choices": choices, "texts": texts}


def _choices(item: Item, result: Triage, schema: Schema) -> Iterator[Choice]:
    standing = (f for f in result.findings if not f.resolved and (f.severity != "low" or f.rule == "missing_field"))
    doubted = {name for finding in standing for name in finding.fields}
    doubted |= {name for name, found in result.fields.items() if found.status == "review"}
    doubted |= {name for name, spec in schema.fields.items() if spec.required and item.status == "failed"}
    for name, spec in schema.fields.items():
        candidates = _candidates(result.fields.get(name, Field()), spec.type in NUMERIC)
        hint = None if spec.type == "list" else _HINTS.get(spec.type, "1234.50" if spec.type in NUMERIC else "")
        yield Choice(name, name in doubted, candidates, hint, spec.choices)
    if INTENT in result.fields and INTENT not in schema.fields:
        yield Choice(INTENT, INTENT in doubted, _candidates(result.fields[INTENT], False), "", get_args(Intent))


def _candidates(found: Field, is_number: bool) -> list[Candidate]:
    """The value that stands, and then each other value that an agent read."""

    def sent(value: Any) -> str:
        written = to_json(value)  # "1.234" would be refused, since a person may mean 1234 by it
        return json.dumps(f"{written}0" if is_number and re.search(r"\.\d{3}$", written) else written)

    by_value: dict[str, Candidate] = {}
    if found.value is not None:
        agents = [reading.agent for reading in found._readings]
        words, value = "; ".join(value_lines(found)), sent(found.value)
        by_value[value] = Candidate(words, value, True, list(found.evidence), agents)
    for reading in rivals_of(found):
        value = sent(native(reading.value))
        candidate = by_value.setdefault(value, Candidate(in_words(reading.value), value, False))
        candidate.evidence += reading.evidence
        candidate.agents.append(reading.agent)
    return list(by_value.values())[:_MOST_CANDIDATES]
