"""Workbooks, and whatever else stores typed values in rows: each sheet is a grid."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from tieout.core.findings import Finding
from tieout.core.machine import collector_paused
from tieout.core.numbers import Convention
from tieout.read.assembly import convention_of, listed, unreadable_cells
from tieout.read.delimited import column_name
from tieout.read.document import Block, Document, Line, Passage, Text
from tieout.read.grid import blocks_of_grid
from tieout.read.limits import CELLS
from tieout.read.options import Options
from tieout.read.sheets.figures import Figure

Place = tuple[int, int]  # row and column, from 0

_UNNAMED = re.compile(r"(?:sheet|blad|tabelle|feuil|hoja|ark|data|table) ?\d*", re.IGNORECASE)
_LONGEST_MERGE = 200  # rows that a merged label is repeated for


@dataclass
class Sheet:
    name: str
    values: dict[Place, str | Figure] = field(default_factory=dict)
    merged: dict[Place, Place] = field(default_factory=dict)  # from a first cell to the row and column after the last
    paths: dict[Place, str] = field(default_factory=dict)  # for cells that have another name than "Sheet!B7"
    uncalculated: list[Place] = field(default_factory=list)
    hidden: bool = False

    def address(self, place: Place) -> str:
        name = self.name if re.fullmatch(r"\w+", self.name) else "'" + self.name.replace("'", "''") + "'"
        return self.paths.get(place) or f"{name}!{column_name(place[1])}{place[0] + 1}"


@collector_paused()
def document_of_sheets(found: Iterable[Sheet], source: str, options: Options) -> Document:
    """Only what is typed as text can show the convention, or be in doubt."""
    sheets, count = [], 0
    for sheet in found:
        CELLS.check(count := count + len(sheet.values), source)
        sheets.append(sheet)
    texts = (value for sheet in sheets for value in sheet.values.values() if isinstance(value, str))
    convention, doubts = convention_of("\n".join(texts), options)
    if not any(doubt.rule == "ambiguous_number" for doubt in doubts):
        convention = replace(convention, decimal_guessed=False)
    blocks = tuple(block for sheet in sheets for block in _blocks(sheet, convention))
    unread = listed(
        "uncalculated_formula",
        "Formulas that were saved without their values",
        [sheet.address(place) for sheet in sheets for place in sheet.uncalculated],
        "Open the workbook in a spreadsheet program and save it again.",
    )
    hidden = [
        Finding("hidden_sheet", "low", f"The sheet “{sheet.name}” is hidden. It was read like the others.")
        for sheet in sheets
        if sheet.hidden and sheet.values
    ]
    doubts = (*doubts, *hidden, *unreadable_cells(blocks))
    return Document(source, blocks, convention, unread=unread, options=options, doubts=doubts)


def _blocks(sheet: Sheet, convention: Convention) -> Iterator[Block]:
    if sheet.values and sheet.name.strip() and not _UNNAMED.fullmatch(sheet.name):
        title = Text(sheet.name.strip(), cell=sheet.address(min(sheet.values)))
        yield Passage.of([Line((title,))], heading=True)
    rows: dict[int, list[Text]] = {}
    for (row, column), value in sheet.values.items():
        below, beyond = sheet.merged.get((row, column), (row + 1, column + 1))
        text = value if isinstance(value, str) else value.written(convention)
        cell = Text(text, cell=sheet.address((row, column)), columns=(column, beyond))
        repeats = isinstance(value, str) and beyond == column + 1  # a label for several rows; a figure counts once
        for at in range(row, min(below, row + _LONGEST_MERGE) if repeats else row + 1):
            rows.setdefault(at, []).append(cell)
    grid: list[list[Text]] = []
    for at in sorted(rows):
        grid += [[]] * (at - 1 not in rows)
        grid.append(sorted(rows[at], key=lambda cell: cell.columns))
    yield from blocks_of_grid(grid)
