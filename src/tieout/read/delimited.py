"""CSV and TSV, with any usual separator."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from itertools import islice, pairwise
from string import ascii_uppercase

from tieout.core.errors import UnreadableError
from tieout.core.machine import collector_paused
from tieout.read.assembly import document_of, doubts_about_cells, listed
from tieout.read.document import Block, Document, Table, Text
from tieout.read.grid import blocks_of_grid
from tieout.read.grid.cells import column_name, extent_of, figures_in, is_piece, is_value
from tieout.read.limits import ALL_CELLS, CELLS, COLUMNS, FIGURES, OBSERVATIONS
from tieout.read.options import Options
from tieout.read.sheets import Sheet, document_of_sheets
from tieout.read.sheets.statistics import TOP, heads_observations
from tieout.read.thinning import Records, ThinnedBlocks, convention_in, thinned

_SEPARATORS = "\t;|,"
_STATED = re.compile(r"\"?sep=(.)\"?[,;\t]*\r?\n", re.IGNORECASE)
_MARKDOWN = re.compile(r"^(?:[ \t]*\|.*\|[ \t]*$|(?=.*-{3})[ :-]*\|[ :|-]*$)", re.MULTILINE)
_SCIENTIFIC = re.compile(r"[-+]?\d(?:([.,])\d+)?[eE][-+]\d\d?")
_KEPT_AS_TEXT = re.compile(r"=\"(.*)\"|'(-?\d[^']*)")  # how spreadsheets are told to leave a cell alone
_SAMPLE_ROWS, _SAMPLE_LINES, _HEAD = 200, 2_000, 2_000_000  # the last in characters, of which one cell may take most


def separator_of(text: str, named_so: bool) -> str | None:
    """The separator that cuts most lines into cells with numbers, if the text is a table at all."""
    if stated := _STATED.match(text):
        return stated[1]
    sample = re.sub(r"\r\n?", "\n", "".join(islice(io.StringIO(text[:_HEAD], newline=""), _SAMPLE_LINES)))
    if not named_so and _MARKDOWN.search(sample):
        return None
    present = [separator for separator in _SEPARATORS if separator in sample]
    cutting = [separator for separator in present if any(len(row) > 1 for row in _sampled(sample, separator))]
    if not cutting or (named_so and not cutting[1:]):
        return next(iter(cutting), None)
    scores = {separator: _score(sample, separator, named_so) for separator in cutting}
    best = max(scores, key=lambda separator: scores[separator])
    return best if scores[best] > 0 else None


def _sampled(sample: str, separator: str) -> list[list[str]]:
    try:
        return [row for row in islice(_reader(sample, separator), _SAMPLE_ROWS) if any(row)]
    except csv.Error:
        return []


def _score(sample: str, separator: str, named_so: bool) -> float:
    rows = _sampled(sample, separator)
    cut = [row for row in rows if len(row) > 1]
    if any(map(heads_observations, cut[:TOP])) and not any("\t" in cell for cell in cut[0]):
        return math.inf
    values = sum(is_value(cell.strip()) for row in cut for cell in row[1:])
    uncut = sum(any(mark in cell for mark in "\t;|") for row in cut for cell in row)
    even = Counter(map(len, cut)).most_common(1)[0][1]
    if not named_so:
        sentences = sum(row[-1].endswith((".", "!", "?")) and " " in row[-1].strip() for row in rows)
        in_numbers = separator == "," and not re.search(r"[^\d\s],\S|\d,[^\d\s]|^,", sample, re.MULTILINE)
        is_padded = even == len(rows) > 2 < len(cut[0]) and values >= (even - 1) * (len(cut[0]) - 1)  # "Rent, 50, 40"
        in_numbers = in_numbers and not (is_padded and not re.search(r",\S", sample))
        if even < 2 or 2 * even <= len(rows) or 3 * sentences > len(rows) or in_numbers or not values:
            return 0
    return max(0.1, values + even - 2 * uncut)


def _reader(text: str, separator: str) -> Iterator[list[str]]:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))  # the text has its own limit
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)


@collector_paused()
def read_delimited(text: str, separator: str, source: str, options: Options) -> Document:
    ALL_CELLS.check(text.count(separator) + text.count("\n"), source)
    stated = _STATED.match(text)
    try:
        records = list(_reader(text[stated.end() :] if stated else text, separator))
    except csv.Error as error:
        raise UnreadableError(f"{source}: a quotation mark is never closed ({error}); close or remove it") from error
    COLUMNS.check(max(map(len, records), default=0), source)
    if any(map(heads_observations, records[:TOP])):
        OBSERVATIONS.check(len(records) - TOP, source)
        cells = {(row, at): cell for row, record in enumerate(records) for at, cell in enumerate(record) if cell}
        return document_of_sheets([Sheet("", {**cells})], source, options)
    CELLS.check(sum(len(record) - record.count("") for record in records), source)
    FIGURES.check(figures_in(records), source)
    return _document(records, separator, source, options)


def _document(records: list[list[str]], separator: str, source: str, options: Options) -> Document:
    thin = thinned(records)
    rows = _cells(thin or records)
    widths = Counter(len(record) for record in records if len(record) > 1)
    ragged = len(widths) > 2 and any(is_piece(cell) for row in rows[:_SAMPLE_ROWS] for cell in row)
    if thin:
        blocks = tuple(blocks_of_grid(rows, ragged=ragged))
        convention, doubts = convention_in(records, thin, options)
        document = Document(source, blocks, convention, options=options, doubts=doubts + doubts_about_cells(blocks))
    else:
        document = document_of(source, blocks_of_grid(rows, ragged=ragged), options)
    if spoilt := {} if ragged else _spoilt(records, document):
        rest = _document(_with_gaps(records, spoilt), separator, source, options)
        what = "These rows have more cells than there are headers, so their figures were not read"
        advice = "Put quotation marks around cells that hold the separator."
        overlong = listed("ragged_row", what, [f"row {at + 1}" for at in spoilt], advice)
        return replace(rest, unread=(*rest.unread, *overlong))
    broken = [cell for row in rows for cell in row if "\n" in cell.text]
    swallowed = [cell.cell or "" for cell in broken if _holds_rows(cell.text, separator)]
    unread = listed(
        "unread_rows", "A quotation mark that is not closed hides rows in", swallowed, "Close or remove it."
    )
    whole = ThinnedBlocks(partial(_blocks, records, ragged), document.blocks, records) if thin else document.blocks
    return replace(document, blocks=whole, unread=unread)


def _cells(records: Records) -> list[list[Text]]:
    return [
        [
            Text(_plain(cell), cell=f"{column_name(at)}{number}", columns=extent_of(at, at + 1))
            for at, cell in enumerate(row)
            if cell
        ]
        for number, row in enumerate(records, 1)
    ]


@collector_paused()
def _blocks(records: Records, ragged: bool) -> tuple[Block, ...]:
    return tuple(blocks_of_grid(_cells(records), ragged=ragged))


def _plain(cell: str) -> str:
    if cell[0] in "='" and (kept := _KEPT_AS_TEXT.fullmatch(cell)):
        return kept[1] or kept[2] or ""
    if ("e" in cell or "E" in cell) and (number := _SCIENTIFIC.fullmatch(cell)):
        return format(Decimal(cell.replace(",", ".")), "f").replace(".", number[1] or ".")
    return cell


def _holds_rows(cell: str, separator: str) -> bool:
    return bool(re.search(rf"\n.*{re.escape(separator)}\"?[-(]?\d", cell))


def _spoilt(records: Records, document: Document) -> dict[int, int]:
    """Return the rows whose figures may be cut up or in the wrong column, each with the number of its headers.

    A remark beyond the last header spoils nothing. Nor does a header that starts with a year and has no corner.
    """
    found: dict[int, int] = {}
    for table in (block for block in document.blocks if isinstance(block, Table) and block.header_lines):
        header, *body = (_row_of(line.cells[0]) for line in table.lines[table.header_lines - 1 :])
        width = len(records[header])
        beyond = [at for at in body if any(records[at][width:])]
        if len(beyond) < len(body) or not is_value(records[header][0]):
            shifted = (at for at in beyond if any(map(is_value, records[at][width:])) or _is_cut(records[at]))
            found |= dict.fromkeys(shifted, width)
    return found


def _row_of(cell: Text) -> int:
    return int((cell.cell or "").lstrip(ascii_uppercase)) - 1


def _is_cut(record: Sequence[str]) -> bool:
    return any(re.fullmatch(r"\D{,4}\d{1,3},\d{3}(?:\.\d+)?", f"{one},{other}") for one, other in pairwise(record))


def _with_gaps(records: list[list[str]], spoilt: dict[int, int]) -> list[list[str]]:
    """Return the records with the figures of some marked as missing, so that no sum passes over them."""
    return [
        [row[0], *("n/a" if is_value(cell) else cell for cell in row[1 : spoilt[at]])] if at in spoilt else row
        for at, row in enumerate(records)
    ]
