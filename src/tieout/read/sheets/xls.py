"""Excel workbooks from before 2007."""

import io
from collections.abc import Iterator

import xlrd

from tieout.core.errors import UnreadableError
from tieout.read.sheets import Sheet
from tieout.read.sheets.figures import Figure, day_written

_LAST_DAY = 2_958_465  # 9999-12-31


def xls_sheets(data: bytes, source: str) -> Iterator[Sheet]:
    try:
        book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    except xlrd.biffh.XLRDError as error:
        if "encrypted" not in str(error):
            raise
        raise UnreadableError(f"{source}: the workbook is password-protected; save a copy without one") from error
    for worksheet in book.sheets():
        sheet = Sheet(worksheet.name, hidden=bool(worksheet.visibility))
        sheet.merged = {(top, left): (below, beyond) for top, below, left, beyond in worksheet.merged_cells}
        for row in range(worksheet.nrows):
            for column, cell in enumerate(worksheet.row(row)):
                if cell.value != "":
                    sheet.values[row, column] = _value(cell, book)
        yield sheet


def _value(cell: xlrd.sheet.Cell, book: xlrd.Book) -> str | Figure:
    if isinstance(cell.value, str):
        return cell.value
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code[int(cell.value)]
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return str(bool(cell.value))
    display = book.format_map.get(book.xf_list[cell.xf_index or 0].format_key)
    code = (display and display.format_str) or ""
    if cell.ctype == xlrd.XL_CELL_DATE and 0 <= cell.value <= _LAST_DAY:
        moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
        return day_written(moment if cell.value >= 1 else moment.time(), code)
    return Figure.of(cell.value, code)
