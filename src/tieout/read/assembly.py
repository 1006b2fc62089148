"""The last step of reading: the convention that a document follows, and what that leaves in doubt."""

from collections.abc import Iterable

from tieout.core.ambiguity import ambiguities
from tieout.core.findings import Finding, Severity
from tieout.core.numbers import Convention
from tieout.read.document import Block, Document, Table, Text
from tieout.read.grid.cells import is_figure, is_unreadable
from tieout.read.options import Options

_SAMPLE = 400  # cells; enough to tell what a column holds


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


def listed(
    rule: str, what: str, places: list[str], suggestion: str | None, severity: Severity = "medium"
) -> tuple[Finding, ...]:
    """One finding for all the places that have the same trouble, if any do."""
    more = f" and {len(places) - 5} more" if len(places) > 5 else ""
    message = f"{what}: {', '.join(places[:5])}{more}."
    return (Finding(rule, severity, message, suggestion=suggestion),) if places else ()
