"""One stored item for a person to look at: its fields, its wording, and for each field what they may choose from."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, get_args

from tieout.core.evidence import Evidence
from tieout.facts.source import Source
from tieout.intake.corrections import CURRENCY, DEBT, INTENT
from tieout.intake.items import Item
from tieout.intake.results import CLAIM, TOTAL, Intent, Triage, rivals_of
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
_ADVICE = {
    "unknown_document": "To name its kind, choose “Read again” on its page.",
    "missing_field": None,
    "unsure_debt": None,
}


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
    read = item._read or result
    if item._rivals or "claim_changed" in {finding.rule for finding in result.findings}:
        yield Choice(DEBT, bool(item._rivals), _debts(item), None, ())
    for name, spec in schema.fields.items():
        candidates = _candidates(result.fields.get(name, Field()), spec.type in NUMERIC, read.fields.get(name, Field()))
        hint = None if spec.type == "list" else _HINTS.get(spec.type, "1234.50" if spec.type in NUMERIC else "")
        yield Choice(name, name in doubted, candidates, hint, spec.choices)
    if INTENT in result.fields and INTENT not in schema.fields:
        yield Choice(
            INTENT,
            INTENT in doubted,
            _candidates(result.fields[INTENT], False, Field(read.intent)),
            "",
            get_args(Intent),
        )
    if schema.name == CLAIM:
        units = (Field(one.fields.get(TOTAL, Field()).unit) for one in (result, read))
        yield Choice(CURRENCY, False, _candidates(next(units), False, next(units)), "EUR", ())


def _debts(item: Item) -> list[Candidate]:
    """Return the debts that an item may be of. Where that is in doubt none is current, so a person has to pick."""
    others = [Candidate(f"The same as {debt}", str(debt.id), False) for debt in item._rivals[: _MOST_CANDIDATES - 1]]
    return [*(others or [Candidate("The debt on file", "null", True)]), Candidate("Another debt", str(item.id), False)]


def _candidates(found: Field, is_number: bool, read: Field) -> list[Candidate]:
    """Return the value that stands, the one that was read if a person has replaced it, and those that lost to that."""

    def sent(value: Any) -> str:
        written = to_json(value)  # "1.234" would be refused, since a person may mean 1234 by it
        return json.dumps(f"{written}0" if is_number and re.search(r"\.\d{3}$", written) else written)

    by_value: dict[str, Candidate] = {}
    for one in (one for one in (found, read) if one.value is not None):
        agents = [reading.agent for reading in one._readings]
        words, value = "; ".join(value_lines(one)), sent(one.value)
        by_value.setdefault(value, Candidate(words, value, one is found, list(one.evidence), agents))
    for reading in rivals_of(read):
        value = sent(native(reading.value))
        candidate = by_value.setdefault(value, Candidate(in_words(reading.value), value, False))
        candidate.evidence += reading.evidence
        candidate.agents.append(reading.agent)
    return list(by_value.values())[:_MOST_CANDIDATES]
