"""Agents: each is a list of looks in a schema, and each kind of look is a function from a task to readings."""

from collections.abc import Callable, Iterable

from tieout.core.findings import Finding
from tieout.facts.source import Source
from tieout.fields.agents.lists import read_list
from tieout.fields.agents.people import read_people, read_signatures
from tieout.fields.agents.rows import read_period, read_row, read_terms
from tieout.fields.agents.task import Task
from tieout.fields.agents.text import read_below, read_beside, read_passage, read_pattern
from tieout.fields.readings import Reading
from tieout.fields.schema import NUMERIC, Look, Schema

_LOOKS: dict[str, Callable[[Task], Iterable[Reading]]] = {
    "row": read_row,
    "terms": read_terms,
    "period": read_period,
    "pattern": read_pattern,
    "below": read_below,
    "beside": read_beside,
    "passage": read_passage,
    "list": read_list,
    "people": read_people,
    "signatures": read_signatures,
}


def run_agents(source: Source, schema: Schema) -> tuple[list[Reading], list[Finding]]:
    readings, failures = list[Reading](), list[Finding]()
    for agent, looks in (_default_agent(schema) | schema.agents).items():
        for look in looks:
            for name in look.fields:
                try:
                    readings += list(_LOOKS[look.by](Task(source, agent, look, name, schema.fields[name])))
                except Exception as error:  # one agent's failure must not cost the others' readings
                    message = f"The {agent} agent failed while reading {name}: {type(error).__name__}: {error}"
                    failures.append(Finding("agent_failed", "medium", message, (name,), (agent,)))
    return readings, failures


def _default_agent(schema: Schema) -> dict[str, tuple[Look, ...]]:
    """A field that no agent is given is looked for by its labels, anywhere."""
    given = {name for looks in schema.agents.values() for look in looks for name in look.fields}
    looks = []
    for name, spec in schema.fields.items():
        if name in given or (spec.derive and not spec.labels):
            continue
        if spec.type == "list":
            looks.append(Look(fields=(name,), by="list"))
            continue
        if spec.type in NUMERIC:
            looks.append(Look(fields=(name,), undated=True))
        looks.append(Look(fields=(name,), by="beside", role="backup"))
        looks.append(Look(fields=(name,), by="below", role="backup", confidence=0.72))
    return {"labels": tuple(looks)}
