"""The look that reads a bill's items: the lines between the column headers and the totals."""

import re
from collections.abc import Iterator, Sequence

from tieout.core.dates import day_near
from tieout.core.evidence import Evidence
from tieout.core.units import is_amount
from tieout.jobs.extract.agents.cells import CENTS, Cell, Sheet, sheet_of
from tieout.jobs.extract.agents.leads import wording
from tieout.jobs.extract.agents.spans import find_values
from tieout.jobs.extract.agents.task import Task, labels_of
from tieout.jobs.extract.readings import Reading
from tieout.jobs.extract.schema import FieldSpec
from tieout.jobs.extract.values import Scalar, native, parse_value
from tieout.language.labels import Labels, is_total

Entry = dict[str, tuple[Scalar, Evidence]]
Row = Sequence[Cell]
_QUANTITY = re.compile(r"-?\d+(?:[.,' ]\d+)*(?= ?[^\W\d]|$)")  # "2 pcs", "1,5 h"


def read_items(task: Task) -> Iterator[Reading]:
    """A line with one of the look's labels ends the list, and one that they exclude is passed over.

    Where there are no headers, as on a receipt, an item is any line with words and an amount.
    """
    sheet, ends = sheet_of(task.source), labels_of(task.look.labels, every_word=True)
    entries = list(_under_headers(task, sheet, ends)) or _without_headers(task, sheet, ends)
    if entries:
        items = tuple({name: e[name][0] if name in e else None for name in task.spec.columns} for e in entries)
        yield task.reading(items, (evidence for entry in entries for _, evidence in entry.values()))


def _under_headers(task: Task, sheet: Sheet, ends: Labels) -> Iterator[Entry]:
    header: Row = ()
    columns: dict[str, Cell] = {}
    words: Cell | None = None  # of a line above, for figures that stand on a line of their own
    for row in sheet.rows:
        if found := _columns(task, sheet, row):
            header, columns, words = row, found, None
        elif columns and _is_end(row, ends):
            columns = {}
        elif columns and not any(ends.excludes(wording(cell.text)) for cell in row):
            cells = {name: _under(row, header, head) for name, head in columns.items()}
            own = _description(row, cells, task)
            if entry := _entry(task, sheet, cells, own or words):
                yield entry
            words = None if entry else words or own


def _columns(task: Task, sheet: Sheet, row: Row) -> dict[str, Cell]:
    """Each column's header, if this line heads a list. Of headers that fit alike, the rightmost counts."""
    if len(row) < 2 or any(is_amount(cell.text) for cell in row):
        return {}
    found: dict[str, Cell] = {}
    for name, spec in task.spec.columns.items():
        labels = labels_of(spec.labels or (name.replace("_", " "),), every_word=True)
        free = [cell for cell in row if cell not in found.values()]
        matches = [(match.rank, cell) for cell in free if (match := labels.match(wording(cell.text)))]
        if matches:
            found[name] = min(matches[::-1] if spec.type == "amount" else matches, key=lambda match: match[0])[1]
    for name, spec in task.spec.columns.items():
        if spec.required and spec.type == "amount" and name not in found and len(found) > 1:
            last = next((other for other, cell in found.items() if cell is row[-1]), None)
            if last is None or task.spec.columns[last].type == "amount":  # "Price" in the last place is the line's
                found = {other: cell for other, cell in found.items() if other != last} | {name: row[-1]}
    complete = all(name in found for name, spec in task.spec.columns.items() if spec.required)
    describes = any(task.spec.columns[name].type != "amount" for name in found)
    return found if complete and describes and len(found) > 1 else {}


def _is_end(row: Row, ends: Labels) -> bool:
    has_figure = any(CENTS.search(cell.text) or is_amount(cell.text) for cell in row)
    wordy = [cell for cell in row if wording(cell.text)]
    texts = (cell.text for cell in (wordy if len(row) < 5 or not has_figure else wordy[:1]))
    return any(wording(language) in ends or is_total(language) for text in texts for language in text.split(" / "))


def _under(row: Row, header: Row, head: Cell) -> Cell | None:
    """The cell of a row that is nearer to this header than to any other. A full row needs no measuring."""
    if len(row) == len(header):
        return row[head.index]
    own = [cell for cell in row if max(header, key=cell.overlap) is head and cell.overlap(head) > -60]
    figures = [cell for cell in own if is_amount(cell.text)]
    return max(figures or own, key=head.overlap, default=None)


def _description(row: Row, cells: dict[str, Cell | None], task: Task) -> Cell | None:
    figures = [cell for name, cell in cells.items() if cell and task.spec.columns[name].type != "text"]
    wordy = [cell for cell in row if len(wording(cell.text)) > 2 and cell not in figures]
    named = [cell for name, cell in cells.items() if task.spec.columns[name].type == "text"]
    return max(wordy, key=lambda cell: (cell in named, len(wording(cell.text))), default=None)


def _entry(task: Task, sheet: Sheet, cells: dict[str, Cell | None], description: Cell | None) -> Entry:
    described = next((name for name, spec in task.spec.columns.items() if spec.type == "text"), None)
    cells = cells | ({described: description} if described else {})
    read = {name: _value(task, sheet, cell, task.spec.columns[name]) for name, cell in cells.items() if cell}
    entry = {name: value for name, value in read.items() if value}
    complete = all(name in entry for name, spec in task.spec.columns.items() if spec.required)
    has_figure = any(not isinstance(value, str) for value, _ in entry.values())
    return entry if complete and has_figure and len(entry) > 1 else {}


def _value(task: Task, sheet: Sheet, cell: Cell, spec: FieldSpec) -> tuple[Scalar, Evidence] | None:
    if spec.type == "number" and (count := _QUANTITY.match(cell.text)):
        value = parse_value(count[0], spec, sheet.convention)
        return (value, cell.content.evidence(task.source.name, *count.span())) if value else None
    spans = find_values(cell, spec, sheet)
    if spec.type == "date" and not spans and (day := day_near(cell.text, sheet.days)):
        return day, cell.content.evidence(task.source.name)
    if spec.type == "amount":
        spans = spans[-1:] if len(wording(cell.text)) < 4 else []
    return next(((s.value, cell.content.evidence(task.source.name, s.start, s.end)) for s in spans), None)


def _without_headers(task: Task, sheet: Sheet, ends: Labels) -> list[Entry]:
    """With nothing else to show that lines are a list, the document has to print their sum."""
    priced = next((name for name, spec in task.spec.columns.items() if spec.required and spec.type == "amount"), "")
    entries: list[Entry] = []
    for index, row in enumerate(sheet.rows if priced else ()):
        figures = [cell for cell in row[1:] if CENTS.search(cell.text)]
        if _is_end(row, ends) and entries:
            total = sum(native(entry[priced][0]) for entry in entries)
            rest = (cell for below in sheet.rows[index:] for cell in below)
            printed = (_value(task, sheet, cell, task.spec.columns[priced]) for cell in rest)
            return entries if any(found and native(found[0]) == total for found in printed) else []
        if figures and not _is_end(row, ends):
            cells: dict[str, Cell | None] = {priced: figures[-1]}
            description = _description(row, cells, task) or _description(sheet.rows[max(0, index - 1)], {}, task)
            entries += filter(None, [_entry(task, sheet, cells, description)])
    return []
