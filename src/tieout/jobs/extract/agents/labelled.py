"""Looks for letters and forms: a value by the label that leads to it, or by how it stands out without one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations, pairwise, takewhile

from tieout.core.text import bare
from tieout.jobs.extract.agents.cells import CENTS, Cell, Sheet, sheet_of
from tieout.jobs.extract.agents.hits import Hit, added, readings
from tieout.jobs.extract.agents.leads import Named, is_label, named, wording
from tieout.jobs.extract.agents.spans import Span, find_values
from tieout.jobs.extract.agents.task import Task, labels_of
from tieout.jobs.extract.agents.text import compiled
from tieout.jobs.extract.readings import Reading
from tieout.jobs.extract.schema import NUMERIC, ExtractionRule
from tieout.language.labels import Labels
from tieout.read.document import Passage

_BEFORE_A_DATE = re.compile(r"\W*(?:\w+, ?|\w{2,3}\.? )?")  # a weekday or a place
_BY_LABEL = ExtractionRule(fields=())
_HALF_A_LABEL = 16  # characters
_TERMS_REACH = 6  # amounts before a sum among which its terms are looked for


def read_label(task: Task) -> Iterator[Reading]:
    """A value after its label, in the cells to the right of it, or under it."""
    form = _Form(task, sheet_of(task.source), labels_of(task.synonyms, every_word=True))
    runs = [run for cell in _cells(task) if (run := form.labelled(cell))]
    return added(task, runs) if task.look.adds else readings(task, [hit for run in runs for hit in run])


def read_any(task: Task) -> Iterator[Reading]:
    """Any value of the field's type, unless the look's labels rule out what leads to it."""
    return readings(task, list(_unlabelled(task)))


def read_sum(task: Task) -> Iterator[Reading]:
    """An amount that two others add up to, whatever they are called. They come just before it, or side by side."""
    hits = list(_unlabelled(task))
    values = [hit.value for hit in hits]
    anywhere = {a + b for a, b in pairwise(values) if a * b > 0 and a != b}

    def is_sum(index: int) -> bool:
        pairs = combinations(values[max(0, index - _TERMS_REACH) : index], 2)
        return values[index] in anywhere or any(a * b > 0 and a + b == values[index] for a, b in pairs)

    return readings(task, [hit for index, hit in enumerate(hits) if is_sum(index)])


def _cells(task: Task) -> Iterator[Cell]:
    margins = () if task.look.parts else task.source.document.margins
    allowed = {id(block) for block in (*task.blocks, *margins)}
    return (cell for cell in sheet_of(task.source).cells if id(cell.block) in allowed)


def _values(task: Task, cell: Cell) -> Iterator[Span]:
    """Those of the field's type, and of one of the look's patterns if it has any."""
    shapes = [compiled(pattern, task.spec.type) for pattern in task.look.patterns]
    for span in find_values(cell, task.spec, sheet_of(task.source)):
        if not shapes or any(shape.fullmatch(bare(cell.text), span.start, span.end) for shape in shapes):
            yield span


def _unlabelled(task: Task) -> Iterator[Hit]:
    sheet, ruled_out = sheet_of(task.source), labels_of(task.look.labels, every_word=True)
    for cell in _cells(task):
        for span in _values(task, cell):
            leads = map(wording, (cell.text[: span.start], *(other.text for other in sheet.before(cell))))
            like_money = CENTS.search(cell.text, span.start, span.end) or getattr(span.value, "unit", None)
            if (like_money or task.spec.type != "amount") and not ruled_out.excludes(next(filter(None, leads), "")):
                yield Hit(span, cell)


@dataclass(frozen=True)
class _Form:
    """One field's labels on one sheet."""

    task: Task
    sheet: Sheet
    labels: Labels

    @property
    def _is_numeric(self) -> bool:
        return self.task.spec.type in NUMERIC

    def labelled(self, cell: Cell) -> list[Hit]:
        """The run of values that a label in this cell leads to."""
        if not wording(cell.text):
            return []
        run = self._inline(cell) or self._over_line_break(cell)
        if run and not self._is_numeric:
            return run
        if (label := self._named(cell, cell.text)) and not self._heads_column(cell):
            run += self._beside(cell, label)
        return run or (self._under(cell, label) if label else [])

    @property
    def _is_words(self) -> bool:
        """Whether a label could be taken for the field's value."""
        return self.task.spec.type in ("text", "name")

    def _values(self, cell: Cell) -> list[Span]:
        return list(_values(self.task, cell))

    def _heads_column(self, cell: Cell) -> bool:
        """In a row of headers, the next is no value. It shows in figures below, where pairs would have a label."""
        row, below = self.sheet.rows[cell.row], self.sheet.rows[cell.row + 1 : cell.row + 2]
        if not self._is_words or len(row) < 3 or not below or any(re.search(r"\d|:$", other.text) for other in row):
            return False
        figures = [bool(re.search(r"\d", other.text)) for other in below[0]]
        return len(figures) == len(row) and (figures[0] or any(figures[2::2]))

    def _labels_another_field(self, cell: Cell) -> bool:
        others = (replace(self.task, name=name, look=_BY_LABEL) for name in self.task.schema.fields)
        labels = (labels_of(other.synonyms, every_word=True) for other in others if other.name != self.task.name)
        return any((match := one.match(cell.text)) and one.is_spelt_out(match) for one in labels)

    def _inline(self, cell: Cell) -> list[Hit]:
        leads = ((span, self._named(cell, cell.text[: span.start])) for span in self._values(cell))
        hits = [Hit(span, cell, *label) for span, label in leads if label]
        if self._is_numeric:  # among amounts with cents, "Net 30" is none
            bare_ones = not self.sheet.prints_cents
            return [hit for hit in hits if bare_ones or not hit.span.weak or ":" in cell.text[: hit.span.start][-3:]]
        labels_end = len(hits) > 1 and cell.text[hits[0].span.start : hits[1].span.start].strip().isalpha()
        return hits[labels_end:][:1]  # "12" rather than "NO 12"

    def _over_line_break(self, cell: Cell) -> list[Hit]:
        """In a paragraph, a label or its first words may be on the line before."""
        if not isinstance(cell.block, Passage) or cell.line is cell.block.lines[0] or cell.index:
            return []
        above = self.sheet.rows[cell.row - 1][-1]
        spans = self._values(cell)[:1] if above.block is cell.block and len(above.text) > 2 * _HALF_A_LABEL else []
        leads = ((span, named(f"{above.text} {cell.text[: span.start]}", self.labels)) for span in spans)
        return [Hit(span, cell, *label) for span, label in leads if label and self.task.spec.type != "text"]

    def _named(self, cell: Cell, lead: str) -> Named | None:
        """Wide spacing may have cut a label in two, and "No." may lean on the title "Invoice" above it."""
        if (label := named(lead, self.labels)) or not 0 < len(wording(lead)) < _HALF_A_LABEL:
            return label
        left = self.sheet.before(cell)
        if self._is_numeric:
            starts = [other.text for other in left[:1] if not re.search(r"\d|:$", other.text)]
        else:
            starts = [" ".join(other.text for other in left[:count][::-1]) for count in range(1, min(len(left), 3) + 1)]
            starts += [other.text for other in self.sheet.above(cell) if not re.search(r"\d|: \w", other.text)]
        wholes = (f"{start} {lead}" for start in starts if wording(start))
        return next((Named(w.strip(" :"), m.rank) for w in wholes if (m := self.labels.match(wording(w)))), None)

    def _unled(self, cell: Cell) -> list[Span]:
        """The values of a cell that has no label of its own."""
        spans = self._values(cell)
        if self._is_numeric:
            return [span for span in spans if len(wording(cell.text[: span.start])) < 2]
        if self.task.spec.type == "date":
            return [span for span in spans[:1] if _BEFORE_A_DATE.fullmatch(cell.text[: span.start])]
        if self.task.spec.type != "reference" and ":" in cell.text.lstrip(": "):
            return []
        if self._is_words and self._labels_another_field(cell):
            return []
        leads = {wording(cell.text[: span.start]): span for span in reversed(spans)}
        return [leads[lead] for lead in ("no", "") if lead in leads][:1]

    def _beside(self, start: Cell, label: Named) -> list[Hit]:
        hits: list[Hit] = []
        for cell in self.sheet.after(start):
            found = self._unled(cell)
            hits += [Hit(span, cell, *label) for span in found]
            if (found and not self._is_numeric) or (not found and is_label(cell.text)):
                break
        return [hit for hit in hits if not hit.span.weak] or hits

    def _under(self, start: Cell, label: Named) -> list[Hit]:
        """The value under a label; of a column of amounts, also the last, which may be their sum."""
        if self._is_numeric and not named(start.text, self.labels):  # two headers side by side, not one label
            return []
        if re.search(r"\d{3}", start.text) or CENTS.search(start.text) or self._heads_items(start):
            return []
        hits, cell = list[Hit](), self.sheet.below(start)
        while cell and (spans := self._unled(cell)[:1]) and self._stands_alone(cell, spans[0]):
            hits.append(Hit(spans[0], cell, *label, under=True))
            cell = self.sheet.below(cell) if self._is_numeric else None
        return hits[:1] + hits[1:][-1:]

    def _stands_alone(self, cell: Cell, span: Span) -> bool:
        """Not a street's number, another label, or a value with a label of its own."""
        after_colon = any(other.text.endswith(":") for other in self.sheet.before(cell)[:1] if self._is_numeric)
        before_colon = any(other.text.startswith(":") for other in self.sheet.after(cell)[:1])
        return len(wording(cell.text[span.end :])) < 4 and not after_colon and not before_colon

    def _heads_items(self, cell: Cell) -> bool:
        """Under the "Total" that heads a column of items stands an item's total, not the document's."""
        columns = [column for spec in self.task.schema.fields.values() for column in spec.columns.values()]
        telling = [labels_of(column.labels, True) for column in columns if column.type in ("text", "number")]
        wrapped = takewhile(lambda other: not re.search(r"\d", other.line.text), self.sheet.column(cell, -1, -2))
        header = [other for head in (cell, *wrapped) for other in self.sheet.rows[head.row]]
        return any(wording(other.text) in labels for other in header for labels in telling)
