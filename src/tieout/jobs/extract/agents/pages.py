"""The few pages of a document that a model needs to see for some fields."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from tieout.facts.source import Source
from tieout.facts.terms import WEAK, terms
from tieout.jobs.extract.agents.cells import sheet_of
from tieout.jobs.extract.agents.task import Task
from tieout.jobs.extract.readings import Reading

_LINES = 50  # stand for a page, where there are none
_FOR_EACH_FIELD, _MOST = 2, 6


@dataclass(frozen=True, eq=False)
class Page:
    number: int | None
    text: str

    @cached_property
    def ideas(self) -> frozenset[str]:
        return _ideas(self.text)

    def __str__(self) -> str:
        return f"[page {self.number}]\n{self.text}" if self.number else self.text


class Pages:
    def __init__(self, source: Source, readings: Sequence[Reading]) -> None:
        self._pages = list(_pages_of(source))
        self._read_at = {(r.field, e.page) for r in readings for e in r.evidence if e.page and r.role != "confirms"}

    def relevant(self, tasks: Sequence[Task]) -> list[Page]:
        """Those that the most fields point to come first, since a small context takes only the first."""
        if len(self._pages) <= 1:
            return self._pages
        votes = Counter[Page]()
        for task in tasks:
            for rank, page in enumerate(self._likely(task)[:_FOR_EACH_FIELD]):
                votes[page] += _FOR_EACH_FIELD - rank
        return [page for page, _ in votes.most_common(_MOST)]

    def _likely(self, task: Task) -> list[Page]:
        """Where a reader found the field, then the look's part of the report, then the rarer words of its labels."""
        wanted = _ideas(" ".join((task.name, task.spec.description, *task.spec.columns, *task.synonyms)))
        counts = {idea: sum(idea in page.ideas for page in self._pages) for idea in sorted(wanted)}
        weights = {idea: math.log(1 + len(self._pages) / count) for idea, count in counts.items() if count}
        in_part = {line.page for block in task.blocks for line in block.lines}

        def fit(page: Page) -> tuple[bool, bool, float]:
            score = sum(weight for idea, weight in weights.items() if idea in page.ideas)
            return (task.name, page.number) in self._read_at, page.number in in_part, score

        best, *others = sorted(self._pages, key=fit, reverse=True)
        return [best, *(page for page in others if fit(page)[0] or all(fit(page)[1:]))]


def _pages_of(source: Source) -> Iterator[Page]:
    for number, rows in groupby(sheet_of(source).rows, lambda row: row[0].line.page):
        lines = [" | ".join(cell.text for cell in row) for row in rows]
        step = len(lines) if number else _LINES
        yield from (Page(number, "\n".join(lines[at : at + step])) for at in range(0, len(lines), step))


def _ideas(text: str) -> frozenset[str]:
    return frozenset(term.idea for term in terms(text)) - WEAK
