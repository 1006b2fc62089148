"""Errors seeded in a report after it has been read, for `tie` to find."""

import random
from dataclasses import replace

from tieout.facts.source import Source
from tieout.read.document import Table, Text

STATEMENTS = ("income_statement", "balance_sheet", "cash_flow")
ERRORS = 3  # in one copy of a report


def swapped(digits: str, draw: random.Random) -> str:
    """Two neighbours swapped, but neither the first digit nor the last."""
    at = draw.randrange(1, len(digits) - 2)
    return digits[:at] + digits[at + 1] + digits[at] + digits[at + 2 :]


def redrawn(digits: str, draw: random.Random) -> str:
    """Another figure with the same first digit, as a stale one would have."""
    return digits[0] + "".join(draw.choices("0123456789", k=len(digits) - 1))


def spoilt(source: Source, in_statements: bool, spoil, draw: random.Random) -> tuple[Source, list[str]]:
    """Return the source with errors in some amounts of four digits or more, and those as they are now printed."""
    cells = [
        cell
        for section in source.sections
        for table in section.tables
        for row, facts in zip(table.table.rows, table.grid, strict=True)
        for cell, fact in zip(row.cells, facts, strict=False)
        if (section.kind in STATEMENTS) == in_statements and fact and (fact.amount.unit or "USD").isupper()
        if sum(map(str.isdigit, cell.text)) > 3
    ]
    changed: dict[int, Text] = {}
    for cell in draw.sample(cells, len(cells)):
        old = "".join(filter(str.isdigit, cell.text))
        if len(changed) < ERRORS and (new := spoil(old, draw))[:-1] != old[:-1]:
            digits = iter(new)
            changed[id(cell)] = replace(cell, text="".join(next(digits) if c.isdigit() else c for c in cell.text))

    def with_errors(table: Table) -> Table:
        rows = (replace(row, cells=tuple(changed.get(id(cell), cell) for cell in row.cells)) for row in table.rows)
        return replace(table, rows=tuple(rows))

    blocks = [with_errors(block) if isinstance(block, Table) else block for block in source.document.blocks]
    return Source(replace(source.document, blocks=blocks, slants={})), [cell.text for cell in changed.values()]


# Whether an error is in the statements, and how it is made.
KINDS = {
    "two digits swapped, in a statement": (True, swapped),
    "another figure, in a statement": (True, redrawn),
    "two digits swapped, in another table": (False, swapped),
}
