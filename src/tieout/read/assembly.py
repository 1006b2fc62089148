"""The last step of reading: the convention that a document follows, and what that leaves in doubt."""

from collections.abc import Iterable

from tieout.core.ambiguity import ambiguities
from tieout.core.findings import Finding
from tieout.core.numbers import Convention
from tieout.read.document import Block, Document
from tieout.read.options import Options


def document_of(source: str, blocks: Iterable[Block], options: Options, text: str = "") -> Document:
    blocks = tuple(blocks)
    printed = printed_text(blocks)
    convention = Convention.of(printed, options.locale)
    doubts = tuple(ambiguities(printed, convention))
    return Document(source, blocks, convention, options=options, text=text, doubts=doubts)


def printed_text(blocks: Iterable[Block]) -> str:
    """A line for each cell, so that neighbours never run together into one number."""
    return "\n".join(cell.text for block in blocks for line in block.lines for cell in line.cells)


def listed(rule: str, what: str, places: list[str], suggestion: str) -> tuple[Finding, ...]:
    """One finding for all the places that have the same trouble, if any do."""
    more = f" and {len(places) - 5} more" if len(places) > 5 else ""
    message = f"{what}: {', '.join(places[:5])}{more}."
    return (Finding(rule, "medium", message, suggestion=suggestion),) if places else ()
