"""Markdown and plain text. Every character that is read keeps its offset in the text as it was given."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tieout.read.assembly import document_of
from tieout.read.document import Block, Document, Line, Passage, Text
from tieout.read.grid import blocks_of_grid
from tieout.read.grid.cells import is_figure, tidy
from tieout.read.layout.kinds import is_note_heading
from tieout.read.options import Options
from tieout.read.text.inline import unmarked
from tieout.read.text.tables import RULE, piped_table, spaced_table

_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|$)")
_QUOTE = re.compile(r"(?: {0,3}>(?![\d=]) ?)+")
_HEADING = re.compile(r" {0,3}#{1,6}\s+")
_CLOSING_HASHES = re.compile(r"\s#+\s*$")
_ITEM = re.compile(r"\s*(?:[-*+•◦▪]|\d{1,3}[.)]|\[\^\w+\]:)\s+(?:\[[ xX]\]\s+)?(?=\S)")
_DAY_FIRST = re.compile(r"\s*\d\d?\. (?:jan|feb|mär|apr|mai|jun|jul|aug|sep|okt|nov|dez)\w*\.? \d{4}", re.IGNORECASE)
_NOT_SHOWN = re.compile(r"\s*(?:```|~~~|\[[^\]^]+\]:\s+\S+(?:\s+\".*\")?\s*$)")
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_UNDERLINE = re.compile(r" {0,3}(?:={3,}|-{3,})\s*")
_ALL_BOLD = re.compile(r"\s*(\*\*|__)[^*_]+\1:?\s*")
_LABELLED = re.compile(r"[^\W\d][^:,;]{0,40}: +\S")
_WRAPPED = range(45, 135)  # characters in a line that an editor or a mail program has wrapped
_LONGEST_HEADING = 90


def read_markdown(text: str, source: str, options: Options) -> Document:
    """Read a string as Markdown, which plain text is too. Spans are offsets into that very string."""
    return document_of(source, blocks_of_lines(lines_of(text)), options, text)


def lines_of(text: str) -> list[Text]:
    shown = _COMMENT.sub(lambda comment: re.sub(r"[^\r\n]", "\u200b", comment[0]), text)
    found = list(_LINE.finditer(shown))
    starts = [line.start() for line in found]
    return [Text(line[1], places=range(*line.span(1)), line_starts=starts) for line in found]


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
    """A line break ends a paragraph unless the text was wrapped there: addresses and lists have no blank lines."""
    above, first = paragraph[-1].text.strip(), line.lstrip(" \t*_[")[:1]
    if _marker(line) or _HEADING.match(above) or _ALL_BOLD.fullmatch(above) or above.isupper():
        return False
    if _ITEM.match(paragraph[0].text) and line[0].isspace():
        return True
    if _LABELLED.match(line.strip()) and (_LABELLED.match(above) or not first.islower()):
        return False
    if len(above) in _WRAPPED and (not _LABELLED.match(above) or len(above.split()) > 8):
        return not (line.isupper() or above.endswith(":") or (above.istitle() and first.isupper()))
    unfinished = above.split()[-1].islower() and above[-1].isalpha() and not first.isupper()
    return len(above.split()) > 2 and above[-1] not in ".:!?" and (first.islower() or unfinished)


def _passage(paragraph: list[Text], underlined: bool = False) -> Iterator[Passage]:
    first = paragraph[0]
    marker, hashes = _marker(first.text), bool(_HEADING.match(first.text))
    opening = first.part(marker.end()) if marker else first
    shown = [tidy(unmarked(line)) for line in (opening.sub(_CLOSING_HASHES) if hashes else opening, *paragraph[1:])]
    if lines := [Line((line,)) for line in shown if line.text]:
        passage = Passage.of(lines)
        stands_out = (
            underlined or _ALL_BOLD.fullmatch(first.text) or passage.text.isupper() or is_note_heading(lines[0])
        )
        yield replace(passage, heading=hashes or bool(stands_out and not marker and _could_head(passage)))


def _could_head(passage: Passage) -> bool:
    text = passage.text
    figures = any(
        is_figure(word) for word in text.split()[2 * is_note_heading(passage.lines[0]) :] if word[-1] not in "-–—"
    )
    return len(passage.lines) == 1 and len(text) < _LONGEST_HEADING and text[-1] not in ".," and not figures
