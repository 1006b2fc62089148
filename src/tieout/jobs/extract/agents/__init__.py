"""Agents: each is a list of looks in a schema, and each kind of look is a function from a task to readings."""

import re
from collections.abc import Callable, Iterable
from importlib import import_module
from typing import Any

from tieout.core.evidence import Evidence
from tieout.core.findings import Finding
from tieout.core.machine import collector_paused
from tieout.facts.source import Source
from tieout.jobs.extract.agents.exclusions import without_excluded
from tieout.jobs.extract.agents.task import Task, labels_of, spelt_out, synonyms_of
from tieout.jobs.extract.aspects import has_dimensions, has_period
from tieout.jobs.extract.readings import Reading
from tieout.jobs.extract.schema import NUMERIC, ExtractionRule, Schema, Way
from tieout.read.einvoice import EInvoice

# The module that has `read_<way>`. It is imported when a schema first looks that way, since most use few of them.
_MODULES: dict[Way, str] = {
    "row": "rows",
    "terms": "rows",
    "period": "rows",
    "tag": "tagged",
    "label": "labelled",
    "any": "labelled",
    "sum": "labelled",
    "pattern": "text",
    "below": "text",
    "passage": "text",
    "list": "lists",
    "items": "items",
    "people": "people",
    "signatures": "people",
    "sender": "sender",
    "einvoice": "einvoice",
    "claim": "debt",
}
_Reader = Callable[[Task], Iterable[Reading | Finding]]


def _reader(way: Way) -> _Reader:
    read: _Reader = getattr(import_module(f"{__name__}.{_MODULES[way]}"), f"read_{way}")
    return read


@collector_paused()
def run_agents(source: Source, schema: Schema) -> tuple[list[Reading], list[Finding]]:
    agents = [*_default_agent(source, schema).items(), *schema.agents.items()]
    memory: dict[object, Any] = {}
    tasks = [
        Task(source, schema, agent, look, name, memory)
        for agent, looks in agents
        for look in looks
        for name in look.fields
    ]
    stated, findings = _run(task for task in tasks if task.look.by == "einvoice")
    if stated and isinstance(source.document, EInvoice):  # there is no page to hold it against
        return stated, findings
    printed, more = _run(task for task in tasks if task.look.by != "einvoice")
    printed = without_excluded(schema, _of_right_aspects(source, schema, printed))
    if not stated:
        return printed, [*findings, *more]
    from tieout.jobs.extract.agents.einvoice import reconciled

    readings, mismatches = reconciled(source, schema, stated, printed)
    return readings, [*findings, *more, *mismatches]


def _run(tasks: Iterable[Task]) -> tuple[list[Reading], list[Finding]]:
    readings, findings = list[Reading](), list[Finding]()
    for task in tasks:
        try:
            found = list(_reader(task.look.by)(task))
            readings += [one for one in found if isinstance(one, Reading)]
            findings += [one for one in found if isinstance(one, Finding)]
        except Exception as error:  # one agent's failure must not cost the others' readings
            message = f"The {task.agent} agent failed while reading {task.name}: {type(error).__name__}: {error}"
            findings.append(Finding("agent_failed", "medium", message, (task.name,), (task.agent,)))
    return readings, findings


def _of_right_aspects(source: Source, schema: Schema, readings: list[Reading]) -> list[Reading]:
    """Drop what was found by its label alone, and is a figure of another period, part, basis or scenario."""
    numeric = {name: spec for name, spec in schema.unassigned.items() if spec.type in NUMERIC}
    tables = (table for section in source.sections for table in section.tables) if numeric else ()
    facts = {_place(fact.evidence): fact for table in tables for fact in table.facts}

    def fits(reading: Reading) -> bool:
        spec, fact = numeric.get(reading.field), facts.get(_place(reading.evidence[0]))
        if not spec or not fact:
            return not spec or not (spec.part or spec.period)
        is_dated = source.period and fact.period and fact.is_dated and (spec.period or source.calendar.month)
        return has_dimensions(fact, spec) and (not is_dated or has_period(fact.period, spec, source))

    return [reading for reading in readings if not reading.evidence or fits(reading)]


def _place(evidence: Evidence) -> tuple[object, ...]:
    """Return what two readings of one cell share, though one of them may leave out its currency sign."""
    digits = re.search(r"\d[\d ,.]*\d|\d", evidence.text)
    offset = evidence.span and digits and evidence.span[1] - len(evidence.text) + digits.end()
    return evidence.page, evidence.box and round(evidence.box.bottom), evidence.cell, offset, digits and digits[0]


def _default_agent(source: Source, schema: Schema) -> dict[str, tuple[ExtractionRule, ...]]:
    """A field that no agent is given is looked for by its labels, anywhere."""
    looks = []
    for name, spec in schema.unassigned.items():
        labels = _with_totals(name, schema) if spec.type in NUMERIC else ()
        looks.append(
            ExtractionRule(fields=(name,), by="items" if spec.type == "list" else "label", labels=labels, role="backup")
        )
        if spec.type in NUMERIC:
            looks.append(ExtractionRule(fields=(name,), undated=True, role="backup", confidence=0.6))
        if spec.type in NUMERIC and (
            spec.period or spec.part or _compares_periods(source)
        ):  # then only the latest counts
            looks.append(ExtractionRule(fields=(name,)))
        if spec.type == "currency":
            looks.append(ExtractionRule(fields=(name,), by="any", prefer="commonest", role="backup", confidence=0.75))
    return {"labels": tuple(looks)}


def _with_totals(name: str, schema: Schema) -> tuple[str, ...]:
    """A field's labels, and each with "total" before it, unless that is what another field is called."""
    own = synonyms_of(name, schema.fields[name])
    others = [labels_of(synonyms_of(other, spec), True) for other, spec in schema.fields.items() if other != name]
    totals = (f"total {label}" for label in spelt_out(own) if not label.startswith("!"))
    return (*own, *(total for total in totals if not any(total in labels for labels in others)))


def _compares_periods(source: Source) -> bool:
    tables = (table for section in source.sections for table in section.tables)
    return any(len({fact.period for fact in table.facts if fact.is_dated} - {None}) > 1 for table in tables)
