"""The matcher's choice among rows that answer to one field. It sees only their tables, since a long report is slow."""

from collections.abc import Set

from tieout.core.evidence import Evidence
from tieout.core.periods import Period
from tieout.core.text import words
from tieout.facts.prose.phrase import Phrase
from tieout.facts.tables import FactTable
from tieout.jobs.extract.agents.task import Task
from tieout.match import Index, Query, match
from tieout.match.itemising import table_items
from tieout.taxonomy import concepts

_LIKELY = 0.7  # the probability from which a row goes before those that the order of labels would put first


def likely_places(task: Task, tables: Set[FactTable], period: Period | None) -> set[Evidence]:
    """Return where some tables print the figure that a field most likely means, or nothing if the matcher is unsure."""
    key = Index, frozenset(tables)
    if key not in task.memory:
        held = ((section, [table for table in section.tables if table in tables]) for section in task.sections)
        items = [item for section, own in held if own for item in table_items(task.source, section, own)]
        task.memory[key] = Index([task.source], items)
    name = concepts()[task.name].name if task.name in concepts() else task.name.replace("_", " ")
    phrase = Phrase((tuple(words(f"{task.spec.part or ''} {name}")),), period=period)
    found = match(Query(phrase, is_question=True), task.memory[key]).series
    return {fact.evidence for row in found if row.probability >= _LIKELY and not row.formula for fact in row.item.facts}
