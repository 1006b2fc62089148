"""Excel workbooks from before 2007."""

import io
from collections.abc import Iterator

import xlrd

from tieout.core.errors import UnreadableError
from tieout.read.colours import WHITE, Colour, in_digits
from tieout.read.runs import Run
from tieout.read.sheets.figures import LAST_DAY, Figure, day_written
from tieout.read.sheets.sheet import Sheet

_SUPERSCRIPT, _SOLID = 1, 1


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
        rows, columns = worksheet.rowinfo_map.items(), worksheet.colinfo_map.items()
        sheet.hidden_rows = {at for at, row in rows if row.hidden or not (row.height or row.has_default_height)}
        sheet.hidden_columns = {at for at, column in columns if column.hidden or not column.width}
        for row in range(worksheet.nrows):
            for column, cell in ((at, cell) for at, cell in enumerate(worksheet.row(row)) if cell.value != ""):
                style = book.xf_list[cell.xf_index or 0]
                font, changes = book.font_list[style.font_index], worksheet.rich_text_runlist_map.get((row, column))
                value = (
                    _runs(str(cell.value), [(0, style.font_index), *changes], book) if changes else _value(cell, book)
                )
                sheet.put((row, column), value, bool(font.struck_out))
                sheet.colour((row, column), value, _colour(font.colour_index, book), _ground(style, book))
        yield sheet


def _runs(text: str, changes: list[tuple[int, int]], book: xlrd.Book) -> list[Run]:
    """Return a text's runs, from the offset at which each font takes over."""
    ends = [*(start for start, _ in changes[1:]), len(text)]
    fonts = [(text[start:end], book.font_list[font]) for (start, font), end in zip(changes, ends, strict=True)]
    return [
        Run(piece, bool(font.struck_out), font.escapement == _SUPERSCRIPT, _colour(font.colour_index, book))
        for piece, font in fonts
    ]


def _colour(index: int, book: xlrd.Book) -> Colour:
    return in_digits(book.colour_map.get(index))


def _ground(style: xlrd.formatting.XF, book: xlrd.Book) -> Colour:
    if (fill := style.background) is None or not fill.fill_pattern:
        return WHITE
    return _colour(fill.pattern_colour_index, book) if fill.fill_pattern == _SOLID else None


def _value(cell: xlrd.sheet.Cell, book: xlrd.Book) -> str | Figure:
    if isinstance(cell.value, str):
        return cell.value
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code[int(cell.value)]
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return str(bool(cell.value))
    display = book.format_map.get(book.xf_list[cell.xf_index or 0].format_key)
    code = (display and display.format_str) or ""
    if cell.ctype == xlrd.XL_CELL_DATE and 0 <= cell.value <= LAST_DAY:
        moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
        return day_written(moment if cell.value >= 1 else moment.time(), code)
    return Figure.of(cell.value, code)
