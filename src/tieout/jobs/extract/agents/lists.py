"""The look that reads a table's rows as a list of items, such as loans."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from tieout.core.amounts import PERCENT, Amount
from tieout.core.dates import find_dates
from tieout.core.evidence import Evidence
from tieout.facts.tables import FactTable
from tieout.jobs.extract.agents.task import Task, best_first, labels_of
from tieout.jobs.extract.readings import Reading
from tieout.jobs.extract.schema import FieldSpec
from tieout.jobs.extract.values import Item, Scalar, fitted, parse_value, same
from tieout.language.labels import is_total
from tieout.read.document import Text

_PERCENTAGE = re.compile(r"-?\d+(?:[.,]\d+)? ?%")
_NOT_A_NAME = re.compile(rf"{_PERCENTAGE.pattern}|\b[\d -]{{5,}}\b")


class _Entry(NamedTuple):
    item: Item
    evidence: tuple[Evidence, ...]


def read_list(task: Task) -> Iterator[Reading]:
    """All the tables that fit as one list, since long and short loans may have a note each; then each alone."""
    tables = [table for section in task.sections for table in section.tables]
    lists: list[list[_Entry]] = []
    for table in (table for table in tables if task.rank_of(table.setting.section) is not None):
        entries = list(_entries(task, table))
        if entries and not any(same(_items(entries), _items(other), task.spec) for other in lists):
            lists.append(entries)
    choices = [[entry for entries in lists for entry in entries], *lists] if len(lists) > 1 else lists
    return best_first(task.reading(_items(c), (e for entry in c for e in entry.evidence)) for c in choices)


def _items(entries: list[_Entry]) -> tuple[Item, ...]:
    return tuple(entry.item for entry in entries)


def _entries(task: Task, table: FactTable) -> Iterator[_Entry]:
    """A row is an item if it fills the required columns and has an amount that is not nil."""
    columns = {name: _column(task, table, spec) for name, spec in task.spec.columns.items()}
    label = None
    for index, row in enumerate(table.table.rows):
        label = row.label or label  # a lender is often named once for several loans
        if not row.cells or is_total(row.name):
            continue
        cells = {
            name: _cell(task, table, index, columns[name], spec, label) for name, spec in task.spec.columns.items()
        }
        item = {name: cell[0] if cell else None for name, cell in cells.items()}
        amounts = [item[name] for name, spec in task.spec.columns.items() if spec.type == "amount"]
        complete = all(item[name] is not None for name, spec in task.spec.columns.items() if spec.required)
        described = sum(value is not None for value in item.values()) > 2 or len(item) <= 2
        if complete and described and any(isinstance(amount, Amount) and amount.value for amount in amounts):
            yield _Entry(item, tuple(cell[1] for cell in cells.values() if cell))


def _column(task: Task, table: FactTable, spec: FieldSpec) -> int | None:
    """The column whose header fits best and whose cells are of the right type."""
    labels, ranked = labels_of(spec.labels), []
    excluded = labels_of(tuple(label[1:] for label in spec.labels if label.startswith("!")))
    for column, header in enumerate(table.table.headers):
        match, period = labels.match(re.sub(r"[\d-]{4,}", "", header)), table.periods[column]
        cells = [cell for row in table.table.rows if row.cells and (cell := row.cells[column])]
        amounts = [fact.amount for row in table.grid if row and (fact := row[column])]
        if spec.type == "amount":
            fits = any(fitted(amount, spec) and abs(amount.value) > 100 for amount in amounts)
            fits = fits and bool(task.source.is_current(period) if period else match)
        elif spec.type == "percent":
            small = bool(amounts) and all(abs(amount.value) <= 100 * amount.scale for amount in amounts)
            fits = small and (bool(match) or any(amount.unit == PERCENT for amount in amounts))
            fits = fits and (not period or task.source.is_current(period))
        else:
            fits = any(find_dates(cell.text) for cell in cells) if spec.type == "date" else bool(match)
        if fits and header not in excluded:
            ranked.append((match.rank if match else len(spec.labels), column))
    return min(ranked)[1] if ranked else None


def _cell(
    task: Task, table: FactTable, index: int, column: int | None, spec: FieldSpec, label: Text | None
) -> tuple[Scalar, Evidence] | None:
    row, convention = table.table.rows[index], task.source.document.convention
    if column is None:
        text, span = (
            (label, _in_label(label.text, spec)) if label and (row.label or spec.type == "text") else (None, None)
        )
    else:
        text, span = row.cells[column], None
        if (fact := table.grid[index][column]) and spec.type in ("amount", "percent", "number", "integer"):
            amount = fitted(fact.amount, spec)
            return (amount, fact.evidence) if amount and re.search(r"\d", fact.evidence.text) else None
    if not text or (column is None and not span):
        return None
    start, end = span or (0, len(text.text))
    value = parse_value(text.text[start:end], spec, convention)
    return (
        None if value is None else (value, replace(text.evidence(task.source.name, start, end), row=row.name or None))
    )


def _in_label(label: str, spec: FieldSpec) -> tuple[int, int] | None:
    """Where a row's label holds what has no column of its own: "Example Bank 4,91%"."""
    if spec.type == "text":
        return 0, len(_NOT_A_NAME.split(label)[0].rstrip(" ,"))
    if spec.type == "date":
        return next(((span.start, span.end) for span in find_dates(label)), None)
    found = _PERCENTAGE.search(label) if spec.type == "percent" else None
    return found.span() if found else None
