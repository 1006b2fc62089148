"""The last step of reading: the convention that a document follows, and what that leaves in doubt."""

import re
from collections.abc import Iterable

from tieout.core.ambiguity import ambiguities
from tieout.core.findings import Finding, Severity
from tieout.core.numbers import Convention
from tieout.read.document import Block, Document, Table, Text
from tieout.read.grid.cells import is_value
from tieout.read.layout.kinds import is_period
from tieout.read.options import Options

_ERROR = re.compile(r"#(?!N/A)[A-Z]|Err:")
_SUSPECT = re.compile(rf"\d|^(?:{_ERROR.pattern})")


def document_of(source: str, blocks: Iterable[Block], options: Options, text: str = "") -> Document:
    blocks = tuple(blocks)
    # A line for each cell, so that neighbours never run together into one number.
    printed = "\n".join(cell.text for block in blocks for line in block.lines for cell in line.cells)
    convention, doubts = convention_of(printed, options)
    return Document(source, blocks, convention, options=options, text=text, doubts=doubts + unreadable_cells(blocks))


def convention_of(text: str, options: Options) -> tuple[Convention, tuple[Finding, ...]]:
    convention = Convention.of(text, options.locale)
    return convention, tuple(ambiguities(text, convention))


def unreadable_cells(blocks: Iterable[Block]) -> tuple[Finding, ...]:
    """Cells that stand among figures and have digits or a formula's error in them, yet hold no one amount."""
    places = []
    for table in (block for block in blocks if isinstance(block, Table)):
        for column in zip(*(row.cells for row in table.rows if row.cells), strict=True):
            cells = [cell for cell in column if cell]
            odd = [cell for cell in cells if _ERROR.match(cell.text) or not is_value(cell.text)]
            if 2 * len(odd) <= len(cells):
                places += [_quoted(cell) for cell in odd if _SUSPECT.search(cell.text) and not is_period(cell.text)]
    return listed("unread_cell", "Not read as amounts", places, "Write one number in each, if they matter.", "low")


def _quoted(cell: Text) -> str:
    place = cell.evidence("").place
    return f"“{cell.text[:40]}”" + (f" ({place})" if place else "")


def listed(
    rule: str, what: str, places: list[str], suggestion: str | None, severity: Severity = "medium"
) -> tuple[Finding, ...]:
    """One finding for all the places that have the same trouble, if any do."""
    more = f" and {len(places) - 5} more" if len(places) > 5 else ""
    message = f"{what}: {', '.join(places[:5])}{more}."
    return (Finding(rule, severity, message, suggestion=suggestion),) if places else ()
