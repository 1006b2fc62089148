"""The last step of reading: the convention that a document follows, and what that leaves in doubt."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from tieout.core.ambiguity import ambiguities
from tieout.core.currencies import currency_of, may_mean
from tieout.core.findings import Finding, Severity
from tieout.core.numbers import Convention
from tieout.core.units import CURRENCIES, parse_cell
from tieout.read.document import Block, Document, Table, Text
from tieout.read.grid.cells import is_figure, is_unreadable
from tieout.read.options import Options

_OF_CURRENCIES = re.compile(r"currency(?: code)?|ccy|valuta|währung|devise", re.IGNORECASE)
_MARKED = re.compile(r"(?=.{,30}\d).{,30}[^\d\s.,()/:+-]")  # spares words and bare numbers the parser
_SAMPLE = 400  # cells; enough to tell what a column holds


def document_of(source: str, blocks: Iterable[Block], options: Options, text: str = "") -> Document:
    blocks = tuple(blocks)
    # A line for each cell, so that neighbours never run together into one number.
    printed = "\n".join(cell.text for block in blocks for line in block.lines for cell in line.cells)
    convention, doubts = convention_of(printed, options)
    return Document(source, blocks, convention, options=options, text=text, doubts=doubts + doubts_about_cells(blocks))


def convention_of(text: str, options: Options) -> tuple[Convention, tuple[Finding, ...]]:
    convention = Convention.of(text, options.locale)
    return convention, tuple(ambiguities(text, convention))


def doubts_about_cells(blocks: Sequence[Block]) -> tuple[Finding, ...]:
    signs = [_quoted(cell) for block in blocks if isinstance(block, Table) for cell in _in_other_currency(block)]
    what = "The column of currencies was followed, though these show another"
    return (*_unreadable_cells(blocks), *listed("currency_conflict", what, signs, "Make the two agree."))


def _in_other_currency(table: Table) -> Iterator[Text]:
    """Yield an amount of each row whose amounts all have a sign that cannot be the currency that the row names."""
    named = (at for at, header in enumerate(table.headers) if _OF_CURRENCIES.fullmatch(header))
    if (column := next(named, None)) is None:
        return
    for row in table.rows:
        if row.cells and (said := row.cells[column]) and (code := currency_of(said.text)) in CURRENCIES:
            parsed = (
                (cell, parse_cell(cell.text, Convention())) for cell in row.cells if cell and _MARKED.match(cell.text)
            )
            signed = {cell: found[1].unit for cell, found in parsed if found and found[1].unit in CURRENCIES}
            if not any(unit == code or may_mean(cell.text, code or "") for cell, unit in signed.items()):
                yield from islice(signed, 1)


def _unreadable_cells(blocks: Iterable[Block]) -> tuple[Finding, ...]:
    """Cells that stand among figures, yet hold no one amount."""
    places = []
    for table in (block for block in blocks if isinstance(block, Table)):
        for column in zip(*(row.cells for row in table.rows if row.cells), strict=True):
            cells = [cell for cell in column if cell]
            if 2 * sum(is_figure(cell.text) for cell in cells[:_SAMPLE]) >= len(cells[:_SAMPLE]):
                places += [_quoted(cell) for cell in cells if is_unreadable(cell.text)]
    return listed("unread_cell", "Not read as amounts", places, "Write one number in each, if they matter.", "low")


def _quoted(cell: Text) -> str:
    place = cell.evidence("").place
    return f"“{cell.text[:40]}”" + (f" ({place})" if place else "")


def left_out_text(pieces: list[str]) -> tuple[Finding, ...]:
    """Return a finding that quotes those pieces of struck-out or hidden text that have a digit."""
    figures = (" ".join(piece.split())[:40] for piece in pieces if re.search(r"\d", piece))
    return left_out([f"“{piece}”" for piece in figures], "Struck-out or hidden text")


def left_out(places: list[str], what: str) -> tuple[Finding, ...]:
    """Return a finding for text that is in the file, but that its reader would not see or would not count."""
    return listed("unseen_text", f"{what} was left out", places, None, "low")


def listed(
    rule: str, what: str, places: list[str], suggestion: str | None, severity: Severity = "medium"
) -> tuple[Finding, ...]:
    """One finding for all the places that have the same trouble, if any do."""
    more = f" and {len(places) - 5} more" if len(places) > 5 else ""
    message = f"{what}: {', '.join(places[:5])}{more}."
    return (Finding(rule, severity, message, suggestion=suggestion),) if places else ()
