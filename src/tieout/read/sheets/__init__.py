"""Workbooks, and whatever else stores typed values in rows: each sheet is a grid."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from tieout.core.findings import Finding
from tieout.core.machine import collector_paused
from tieout.core.numbers import Convention
from tieout.read.assembly import convention_of, doubts_about_cells, left_out, listed
from tieout.read.document import Block, Document, Line, Passage, Text
from tieout.read.grid import blocks_of_grid
from tieout.read.grid.cells import extent_of, figures_in
from tieout.read.limits import CELLS, FIGURES
from tieout.read.options import Options
from tieout.read.sheets.hidden import without_hidden
from tieout.read.sheets.sheet import Sheet as Sheet
from tieout.read.sheets.statistics import as_observations

_UNNAMED = re.compile(r"(?:sheet|blad|tabelle|feuil|hoja|ark|data|table) ?\d*", re.IGNORECASE)
_LONGEST_MERGE = 200  # rows that a merged label is repeated for


@collector_paused()
def document_of_sheets(found: Iterable[Sheet], source: str, options: Options) -> Document:
    """Only what is typed as text can show the convention, or be in doubt."""
    sheets, count, figures = [], 0, 0
    for sheet in found:
        CELLS.check(count := count + len(sheet.values), source)
        texts = [[value] for value in sheet.values.values() if isinstance(value, str)]
        FIGURES.check(figures := figures + len(sheet.values) - len(texts) + figures_in(texts), source)
        sheets.append(sheet)
    struck = left_out([sheet.address(place) for sheet in sheets for place in sheet.struck], "Struck-out text")
    sheets, hidden = (sheets, tuple[Finding, ...]()) if options.hidden else without_hidden(sheets)
    unread = listed(
        "uncalculated_formula",
        "Formulas that were saved without their values",
        [sheet.address(place) for sheet in sheets for place in sheet.uncalculated],
        "Open the workbook in a spreadsheet program and save it again.",
    )
    sheets = [as_observations(sheet) or sheet for sheet in sheets]
    typed = (value for sheet in sheets for value in sheet.values.values() if isinstance(value, str))
    convention, doubts = convention_of("\n".join(typed), options)
    if not any(doubt.rule == "ambiguous_number" for doubt in doubts):
        convention = replace(convention, decimal_guessed=False)
    blocks = tuple(block for sheet in sheets for block in _blocks(sheet, convention))
    own = (doubt for sheet in sheets for doubt in sheet.doubts)
    doubts = (*doubts, *hidden, *struck, *own, *doubts_about_cells(blocks))
    return Document(source, blocks, convention, unread=unread, options=options, doubts=doubts)


def _blocks(sheet: Sheet, convention: Convention) -> Iterator[Block]:
    if sheet.values and sheet.name.strip() and not _UNNAMED.fullmatch(sheet.name):
        title = Text(sheet.name.strip(), cell=sheet.address(min(sheet.values)))
        yield Passage.of([Line((title,))], heading=True)
    rows: dict[int, list[Text]] = {}
    for (row, column), value in sheet.values.items():
        below, beyond = sheet.merged.get((row, column), (row + 1, column + 1))
        text = value if isinstance(value, str) else value.written(convention)
        cell = Text(text, cell=sheet.address((row, column)), columns=extent_of(column, beyond))
        repeats = isinstance(value, str) and beyond == column + 1  # a label for several rows; a figure counts once
        for at in range(row, min(below, row + _LONGEST_MERGE) if repeats else row + 1):
            rows.setdefault(at, []).append(cell)
    sheet.values.clear()  # a large sheet is not held twice
    grid: list[list[Text]] = []
    for at in sorted(rows):
        grid += [[]] * (at - 1 not in rows)
        grid.append(sorted(rows[at], key=lambda cell: cell.columns))
    yield from blocks_of_grid(grid)
