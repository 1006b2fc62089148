"""Drafts. Whatever its format, a draft has one text that its claims point into, with headers and footers last."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from tieout.core.errors import UnreadableError, UsageError
from tieout.read import read_bytes
from tieout.read.assembly import listed
from tieout.read.document import Block, Document, Passage, Table
from tieout.read.graphics import without_graphics
from tieout.read.options import Options
from tieout.read.text import blocks_of_lines, lines_of


def read_draft(data: bytes, name: str, password: str | None = None, locale: str | None = None) -> Document:
    document = read_bytes(data, name, Options(password, locale, as_prose=True))
    if document.unread and not document.blocks:
        raise UnreadableError(f"{name}: {document.unread[0].message} {document.unread[0].suggestion or ''}".strip())
    if document.page_count:
        return _written_out(document)
    if not document.text and (document.blocks or document.attachments):
        raise UsageError(f"{name}: a draft is Markdown, text, HTML, Word, PowerPoint or PDF; save it as one of those")
    return document


def is_markdown(draft: Document) -> bool:
    """Return whether its text is the Markdown that it was read from."""
    return not draft.blocks or bool(draft.blocks[0].lines[0].cells[0].line_starts)


def markdown_of(blocks: Iterable[Block]) -> Iterator[str]:
    """Yield the blocks as Markdown, line by line, with a blank line after each block."""
    for block in blocks:
        if isinstance(block, Table):
            yield from (f"| {' | '.join(map(_escaped, row))} |\n" for row in _rows(block))
            yield "\n"
        else:
            yield f"{'## ' * block.heading}{_escaped(block.text)}\n\n"


def _rows(table: Table) -> Iterator[list[str]]:
    yield [table.stub, *table.headers]
    yield ["---"] * (1 + len(table.headers))
    for row in table.rows:
        yield [row.name, *(cell.text if cell else "" for cell in row.cells or [None] * len(table.headers))]


def _escaped(text: str) -> str:
    return text.replace("|", "\\|")


def _ends_in_footer(pages: Document) -> bool:
    """A lone page's footer does not repeat, and shows by the space above it."""
    if pages.page_count > 1 or len(pages.blocks) < 2 or not isinstance(last := pages.blocks[-1], Passage):
        return False
    return len(last.lines) < 3 and last.lines[0].top - pages.blocks[-2].lines[-1].bottom > 8 * last.lines[0].height


def _written_out(pages: Document) -> Document:
    """Return a document with pages as the Markdown that it shows."""
    blocks, charted = without_graphics(pages.blocks)
    pages = replace(pages, blocks=blocks)
    last = len(pages.blocks) - _ends_in_footer(pages)
    body = "".join(markdown_of(pages.blocks[:last]))
    text = body + "".join(markdown_of([*pages.blocks[last:], *pages.margins]))
    lines, count = lines_of(text), body.count("\n")
    margins = tuple(block for block in blocks_of_lines(lines[count:]) if isinstance(block, Passage))
    read = Document(pages.source, tuple(blocks_of_lines(lines[:count])), pages.convention, margins, text=text)
    advice = "Check the PowerPoint file, if there is one, which has the charts' values."
    charts = listed("unread_picture", "Charts were not read", [f"page {page}" for page in charted], advice, "low")
    return replace(read, unread=pages.unread, doubts=(*pages.doubts, *charts), options=pages.options)
