"""Sheets as an Excel workbook that can be sorted, filtered and read as it is."""

import io
from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from openpyxl import Workbook
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.worksheet import Worksheet

from tieout.core.amounts import PERCENT
from tieout.render.sheets import Cell, Sheet
from tieout.render.wording import printable

_LONGEST_CELL, _LONGEST_NOTE = 32_767, 255  # Excel's limits
_MOST_NOTES = 20_000  # different ones on a sheet; Excel allows 65,534, and is slow well before that
_WIDEST, _SAMPLE = 50, 200
_BOLD, _YELLOW = Font(name="Calibri", size=11, bold=True), PatternFill("solid", fgColor="FFF2B3")
_OVER_FIGURES = Alignment(horizontal="right", indent=2)  # clear of the filter's button


def to_xlsx(sheets: Sequence[Sheet]) -> bytes:
    book = Workbook()
    book.remove(book.worksheets[0])
    for sheet in sheets:
        page = book.create_sheet(sheet.name)
        _fill(page, sheet)
        _annotate(page, sheet)
        page.freeze_panes, page.auto_filter.ref = "B2", page.dimensions
        for column, cells in enumerate(zip(sheet.headers, *sheet.rows[:_SAMPLE], strict=True)):
            widest = max(_width(cell, sheet.units.get((row, column))) for row, cell in enumerate(cells, -1))
            page.column_dimensions[get_column_letter(column + 1)].width = min(_WIDEST, widest + 4)
            if any(isinstance(cell, Decimal | date) for cell in cells):
                page.cell(1, column + 1).alignment = _OVER_FIGURES
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def _fill(page: Worksheet, sheet: Sheet) -> None:
    for row, values in enumerate((sheet.headers, *sheet.rows), -1):
        for column, value in enumerate(values):
            cell = page.cell(row + 2, column + 1, printable(value)[:_LONGEST_CELL] if isinstance(value, str) else value)
            if isinstance(value, str):
                cell.data_type = "s"
            elif isinstance(value, Decimal):
                cell.number_format = _format(value, sheet.units.get((row, column)))
            if row < 0:
                cell.font = _BOLD
            elif (row, column) in sheet.doubtful:
                cell.fill = _YELLOW


def _annotate(page: Worksheet, sheet: Sheet) -> None:
    """As input messages, which unlike comments leave no mark on every cell."""
    cells: dict[str, list[str]] = {}
    for (row, column), note in sheet.notes.items():
        cells.setdefault(printable(note)[:_LONGEST_NOTE], []).append(f"{get_column_letter(column + 1)}{row + 2}")
    for note, names in list(cells.items())[:_MOST_NOTES]:
        page.add_data_validation(DataValidation(prompt=note, showInputMessage=True, sqref=" ".join(names)))


def _format(value: Decimal, unit: str | None) -> str:
    """The cell holds the bare number, and only shows the unit. Without one, 1936 may be a year."""
    if not unit and abs(value) < 10_000:
        return "General"
    decimals = min(6, max(0, -int(value.normalize().as_tuple().exponent)))
    decimals = 2 if decimals == 1 and unit and unit.isupper() else decimals  # 121.50 EUR
    shown = "" if not unit else "%" if unit == PERCENT else printable(unit).replace('"', "")
    return f"#,##0.{'0' * decimals}".rstrip(".") + (f'" {shown}"' if shown else "")


def _width(cell: Cell, unit: str | None) -> int:
    return len(f"{cell:,.2f}{unit or ''}") if isinstance(cell, Decimal) else len(str(cell or ""))
