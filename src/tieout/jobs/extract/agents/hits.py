"""From all the places where a look finds a value to its few readings, by what the look prefers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from tieout.calc.operations import table_sum
from tieout.core.amounts import Amount, plain
from tieout.core.evidence import Evidence
from tieout.jobs.extract.agents.cells import Cell, sheet_of
from tieout.jobs.extract.agents.spans import Span
from tieout.jobs.extract.agents.task import NEXT_CHOICE, Task
from tieout.jobs.extract.readings import Reading
from tieout.jobs.extract.values import native

_CONTESTED, _WEAK = 0.8, 0.68  # what is left of a confidence if another value fits as well, or if its shape is weak
_MOST_VALUES, _MOST_PLACES = 4, 3
_CLEAR_MAJORITY = 3


class Hit(NamedTuple):
    span: Span
    cell: Cell
    label: str = ""
    rank: int = 0
    under: bool = False

    @property
    def value(self) -> Any:
        return native(self.span.value)

    def evidence(self, task: Task) -> Evidence:
        found = self.cell.content.evidence(task.source.name, self.span.start, self.span.end)
        return replace(found, row=self.label or None)


def readings(task: Task, hits: Sequence[Hit]) -> Iterator[Reading]:
    """The best value at each place that prints it, then the next few as second choices. Without labels, only one."""
    by_value: dict[Any, dict[int, Hit]] = {}
    for hit in _best_first(task, hits):
        by_value.setdefault(hit.value, {}).setdefault(hit.cell.row, hit)
    groups = [list(group.values()) for group in by_value.values()]
    confidence = task.look.confidence * (_agreement(task, groups) if groups else 1)
    values, places = (_MOST_VALUES, _MOST_PLACES) if hits and hits[0].label else (1, 1)
    values = _MOST_VALUES if task.look.role == "confirms" else values
    for rank, group in enumerate(groups[:values]):
        for index, hit in enumerate(group[:places]):
            reading = task.reading(hit.span.value, [hit.evidence(task)])
            role = "backup" if (rank or index) and reading.role == "proposes" else reading.role
            yield replace(reading, role=role, confidence=confidence * NEXT_CHOICE ** (rank + bool(index)))


def added(task: Task, runs: Sequence[Sequence[Hit]]) -> Iterator[Reading]:
    """One amount for each different label on a page, added up: the taxes at each rate, or several fees."""
    best = [hit for run in runs if not (hit := _best_first(task, run)[0]).span.weak]
    terms = {(hit.label, hit.value): hit for hit in best if hit.cell.line.page == best[-1].cell.line.page}.values()
    amounts = [hit.span.value for hit in terms if isinstance(hit.span.value, Amount)]
    if amounts and len({amount.unit for amount in amounts} - {None}) < 2:
        program = " + ".join(plain(amount.value) for amount in amounts) if len(amounts) > 1 else None
        yield task.reading(table_sum(amounts), (hit.evidence(task) for hit in terms), program=program)


def _best_first(task: Task, hits: Sequence[Hit]) -> list[Hit]:
    """The hits come in reading order, and the sort keeps that among equals."""
    counts = Counter(hit.value for hit in hits for _ in range(1 if hit.span.weak else _CLEAR_MAJORITY))

    def key(hit: Hit) -> tuple[Any, ...]:
        if task.look.prefer == "commonest":
            return -counts[hit.value], hit.span.weak
        if task.look.prefer == "largest" and isinstance(hit.span.value, Amount):
            return hit.span.weak, -abs(hit.value), hit.rank
        return hit.span.weak, hit.rank, hit.under

    return sorted(reversed(hits) if task.look.prefer == "last" else hits, key=key)


def _agreement(task: Task, groups: list[list[Hit]]) -> float:
    """A label further down the list is no rival, unless labels are vague, size decides, or it is a reference.

    Documents cite each other, so a second reference under any of the labels may well be the one that is wanted.
    """
    best, rivals = groups[0][0], [group for group in groups[1:] if not group[0].span.weak]
    if best.span.weak and (
        task.spec.type == "reference" or (task.spec.type == "amount" and sheet_of(task.source).prints_cents)
    ):
        return _WEAK
    if task.look.prefer == "commonest":
        rivals = [group for group in rivals if len(group) * _CLEAR_MAJORITY > len(groups[0])]
    elif task.look.prefer != "largest" and task.look.role == "proposes" and task.spec.type != "reference":
        rivals = [group for group in rivals if (group[0].rank, group[0].under) == (best.rank, best.under)]
    return _CONTESTED if rivals else 1
