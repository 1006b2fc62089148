"""Markdown and plain text. Every character that is read keeps its offset in the text as it was given."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tieout.read.assembly import document_of
from tieout.read.document import Block, Document, Line, Passage, Text
from tieout.read.grid import blocks_of_grid
from tieout.read.grid.cells import tidy
from tieout.read.options import Options
from tieout.read.text.flat import cells_of, flat_tables, piped_rows
from tieout.read.text.inline import unmarked
from tieout.read.text.paragraphs import could_head, runs_on, size_of_level
from tieout.read.text.tables import RULE, piped_table, spaced_table

_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|$)")
_QUOTE = re.compile(r"(?: {0,3}>(?![\d=]) ?)+")
_HEADING = re.compile(r" {0,3}#{1,6}\s+")
_CLOSING_HASHES = re.compile(r"\s#+\s*$")
_ITEM = re.compile(r"\s*(?:[-*+•◦▪]|\d{1,3}[.)]|\[\^\w+\]:)\s+(?:\[[ xX]\]\s+)?(?=\S)")
_DAY_FIRST = re.compile(r"\s*\d\d?\. (?:jan|feb|mär|apr|mai|jun|jul|aug|sep|okt|nov|dez)\w*\.? \d{4}", re.IGNORECASE)
_NOT_SHOWN = re.compile(r"\s*(?:```|~~~|\[[^\]^]+\]:\s+\S+(?:\s+\".*\")?\s*$)")
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_PADDING = re.compile(r"[ \xa0]{2,}")  # a web page keeps its columns apart with no-break spaces
_UNDERLINE = re.compile(r" {0,3}(?:={3,}|-{3,})\s*")
_ALL_BOLD = re.compile(r"\s*(\*\*|__)[^*_]+\1:?\s*")


def read_markdown(text: str, source: str, options: Options) -> Document:
    """Read a string as Markdown, which plain text is too. Spans are offsets into that very string."""
    if options.as_prose:
        return document_of(source, blocks_of_lines(lines_of(text)), options, text)
    spaced = _PADDING.sub(lambda gap: " " * len(gap[0]), text) if "\xa0" in text else text
    return document_of(source, _with_flat_tables(_located(spaced)), options, text)


def lines_of(text: str) -> list[Text]:
    return _lines(_located(text))


def _located(text: str) -> Text:
    shown = _COMMENT.sub(lambda comment: re.sub(r"[^\r\n]", "\u200b", comment[0]), text)
    return Text(shown, places=range(len(shown)), line_starts=[line.start() for line in _LINE.finditer(shown)])


def _lines(whole: Text) -> list[Text]:
    found, starts = _LINE.finditer(whole.text), whole.line_starts
    return [Text(line[1], places=whole.places[slice(*line.span(1))], line_starts=starts) for line in found]


def _with_flat_tables(whole: Text) -> Iterator[Block]:
    def between(start: int, end: int | None) -> Iterator[Block]:
        return blocks_of_lines([row for line in _lines(whole.part(start, end)) for row in piped_rows(line)])

    done = 0
    for table in flat_tables(whole.text):
        yield from between(done, table.start)
        yield from (passage for title in table.titles for passage in _passages([tidy(whole.part(*title))]))
        yield from blocks_of_grid([cells_of(whole, row) for row in table.rows])
        done = table.end
    yield from between(done, None)


def blocks_of_lines(lines: Sequence[Text]) -> Iterator[Block]:
    lines = [line.part(quote.end()) if (quote := _QUOTE.match(line.text)) else line for line in lines]
    done = at = 0
    while at < len(lines):
        table = piped_table(lines, at) or spaced_table(lines, at)
        if table:
            yield from _passages(lines[done:at])
            yield from blocks_of_grid(table.rows, ragged=table.ragged)
            done = table.end
        at = table.end if table else at + 1
    yield from _passages(lines[done:])


def _passages(lines: Sequence[Text]) -> Iterator[Passage]:
    paragraph: list[Text] = []
    for line in (*lines, Text("")):
        if len(paragraph) == 1 and _UNDERLINE.fullmatch(line.text) and not _ITEM.match(paragraph[0].text):
            yield from _passage(paragraph, underlined=True)
            paragraph = []
        blank = not tidy(line).text or RULE.fullmatch(line.text) or _NOT_SHOWN.match(line.text)
        if paragraph and (blank or not _continues(paragraph, line.text)):
            yield from _passage(paragraph)
            paragraph = []
        if not blank:
            paragraph.append(line)


def _marker(line: str) -> re.Match[str] | None:
    return _HEADING.match(line) or (None if _DAY_FIRST.match(line) else _ITEM.match(line))


def _continues(paragraph: list[Text], line: str) -> bool:
    above = paragraph[-1].text.strip()
    if _marker(line) or _HEADING.match(above) or _ALL_BOLD.fullmatch(above):
        return False
    return bool(_ITEM.match(paragraph[0].text) and line[0].isspace()) or runs_on(above, line.strip())


def _passage(paragraph: list[Text], underlined: bool = False) -> Iterator[Passage]:
    first = paragraph[0]
    marker, hashes = _marker(first.text), bool(_HEADING.match(first.text))
    opening = first.part(marker.end()) if marker else first
    shown = [tidy(unmarked(line)) for line in (opening.sub(_CLOSING_HASHES) if hashes else opening, *paragraph[1:])]
    if lines := [Line((line,)) for line in shown if line.text]:
        passage = Passage.of(lines)
        stands_out = underlined or bool(_ALL_BOLD.fullmatch(first.text))
        size = size_of_level(marker[0].count("#")) if marker and hashes else 0
        is_heading = hashes or (not marker and could_head(passage, stands_out))
        yield replace(passage, heading=is_heading, prominence=(size, passage.text.isupper(), stands_out))
