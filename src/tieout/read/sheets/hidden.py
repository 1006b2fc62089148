"""The sheets, rows, columns and cells that a workbook does not show."""

from bisect import bisect_left
from collections.abc import Iterator

from tieout.core.findings import Finding
from tieout.read.assembly import listed
from tieout.read.grid.cells import column_name
from tieout.read.sheets.figures import Figure
from tieout.read.sheets.sheet import Place, Sheet

_REMEDY = "Give --hidden to read them too."


def without_hidden(sheets: list[Sheet]) -> tuple[list[Sheet], tuple[Finding, ...]]:
    """Return the sheets as they are shown, and findings that name what that leaves out."""
    shown, places = [], list[str]()
    for sheet in (sheet for sheet in sheets if not sheet.hidden):
        unseen = {place for place, value in sheet.values.items() if _is_hidden(sheet, place, value)}
        blended = {at: rest for at, rest in sheet.blended.items() if at in sheet.values and rest != sheet.values[at]}
        places += _named(sheet, unseen | blended.keys())
        unseen |= {place for place, rest in blended.items() if not rest}
        sheet.values |= blended
        shown.append(_closed_up(sheet, unseen) if unseen or sheet.hidden_columns else sheet)
    names = [f"“{sheet.name}”" for sheet in sheets if sheet.hidden and sheet.values]
    return shown, (
        *listed("hidden_sheet", "Hidden sheets were left out", names, _REMEDY, "low"),
        *listed("hidden_cells", "Hidden rows, columns or cells were left out", places, _REMEDY, "low"),
    )


def _is_hidden(sheet: Sheet, place: Place, value: str | Figure) -> bool:
    """A merged cell shows while any of its rows and any of its columns does."""
    if place[0] not in sheet.hidden_rows and place[1] not in sheet.hidden_columns:
        return isinstance(value, Figure) and value.is_blanked
    below, beyond = sheet.merged.get(place, (place[0] + 1, place[1] + 1))
    rows, columns = range(place[0], below), range(place[1], beyond)
    return all(at in sheet.hidden_rows for at in rows) or all(at in sheet.hidden_columns for at in columns)


def _named(sheet: Sheet, unseen: set[Place]) -> Iterator[str]:
    rows = {row for row, column in unseen if column not in sheet.hidden_columns} & sheet.hidden_rows
    columns = {column for _, column in unseen} & sheet.hidden_columns
    yield from (f"{sheet.prefix}{row + 1}:{row + 1}" for row in sorted(rows))
    yield from (f"{sheet.prefix}{name}:{name}" for name in map(column_name, sorted(columns)))
    yield from (sheet.address(at) for at in sorted(unseen) if at[0] not in rows and at[1] not in columns)


def _closed_up(sheet: Sheet, unseen: set[Place]) -> Sheet:
    """Move the cells together, since an empty row or column may part two tables. Each keeps its name."""
    rows, columns = sorted(sheet.hidden_rows), sorted(sheet.hidden_columns)

    def moved(place: Place) -> Place:
        return place[0] - bisect_left(rows, place[0]), place[1] - bisect_left(columns, place[1])

    kept = {moved(place): place for place in sheet.values if place not in unseen}
    return Sheet(
        sheet.name,
        {new: sheet.values[old] for new, old in kept.items()},
        {new: moved(sheet.merged[old]) for new, old in kept.items() if old in sheet.merged},
        {new: sheet.address(old) for new, old in kept.items() if new != old},
        [moved(place) for place in sheet.uncalculated if place not in unseen],
    )
