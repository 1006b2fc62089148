"""A mail into a Document: its new text, with its attachments and its quoted history as documents of their own."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import replace
from html import escape

from tieout.core.findings import Finding
from tieout.read.assembly import document_of
from tieout.read.document import Block, Document, Table, Text
from tieout.read.flow.html import read_html
from tieout.read.limits import checked_text
from tieout.read.mail.history import quoted_lines
from tieout.read.mail.letter import Letter
from tieout.read.options import Options
from tieout.read.text import blocks_of_lines, lines_of

Split = Callable[[bool], list[Block]]  # gives the quoted blocks, or the others


def read_letter(letter: Letter, source: str, options: Options) -> Document:
    subject = next((value for name, value in letter.headers if name.lower() == "subject"), "")
    plain = "\n\n".join(text.strip("\r\n") for text, _ in letter.bodies if text.strip())
    checked_text(plain, source)
    page = _page(letter, source, options)
    unseen = [doubt for doubt in page.doubts if doubt.rule == "unseen_text"] if page else []
    has_table = page and any(isinstance(block, Table) for block in page.blocks)
    if page and (has_table or unseen or len(plain.split()) * 3 < len(page.text.split())):
        text, blocks = page.text, _of_page(page, subject)
    else:
        text, blocks = plain, _of_text(plain, subject)
    document = document_of(source, blocks(False), options, text)
    document = replace(document, headers=tuple(letter.headers), doubts=(*document.doubts, *unseen))
    if quoted := blocks(True):
        history = replace(document_of(f"{source}/quoted history", quoted, options, text), is_history=True)
        document = replace(document, attachments=(history,))
    if letter.is_cut_off:
        cut = Finding(
            "cut_off", "low", "The mail has no proper end, so it may be cut off.", suggestion="Save it again."
        )
        document = replace(document, doubts=(*document.doubts, cut))
    return document


def _page(letter: Letter, source: str, options: Options) -> Document | None:
    """HTML is read where it keeps a table or strikes a figure out, or where the plain text only points to it."""
    if not any(html for _, html in letter.bodies):
        return None
    return read_html("".join(html or f"<pre>{escape(text)}</pre>" for text, html in letter.bodies), source, options)


def _of_text(text: str, subject: str) -> Split:
    lines = lines_of(text)
    marks = quoted_lines([line.text for line in lines], subject)
    return lambda quoted: list(
        blocks_of_lines([line if mark == quoted else Text("") for line, mark in zip(lines, marks, strict=True)])
    )


def _of_page(page: Document, subject: str) -> Split:
    lines = lines_of(page.text)
    marks = quoted_lines([line.text for line in lines], subject)
    starts = lines[0].line_starts
    earlier = [marks[bisect_right(starts, block.lines[-1].cells[0].places[0]) - 1] for block in page.blocks]
    return lambda quoted: [block for block, mark in zip(page.blocks, earlier, strict=True) if mark == quoted]
