"""Finding each table among a page's lines: its body first, then the headers above it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from tieout.core.units import Measure, measure_declared
from tieout.read.document import Line, Text
from tieout.read.layout.kinds import Kind, is_figure, is_note_heading, is_sentence, kind_of, names_day, names_time

MOST_LABELS = 7  # lines without figures in a row that a table can hold
_MOST_HEADERS = 16  # lines
_HEADER_GAP, _BODY_GAP = 1.2, 4  # line heights between header lines, and between the last of them and the body
_ROW_GAP = 0.5  # line heights between rows that belong together
_HEADING_GAP = 0.7  # line heights between a heading and its first row
_ONE_ROW = 0.15  # line heights between the lines of one row
_TOUCHING = -0.05  # line heights between lines that overlap, as only those of one cell do
_LARGER = 1.15  # times the headers' height: a title
_CAPTION_LINES = 3  # that may stand over the labels, between two lines of headers
_OVERHANG = 40  # points by which a header may stand left of its figures
_LONGEST_HEADER = 45  # characters; a longer line may be a title
_LONGEST_HEADING = 16  # words in the heading of a group of rows
_NOTE_OR_ACCOUNT = re.compile(r"\d\d?|(?!19[5-9]|20[0-4])\d{4}")  # a number before a row's label, but not a year
_SHORTEST_INTRODUCTION = 8  # words
_INTRODUCTION = re.compile(r" (?:follow(?:s|ing)|tables?|below)\b")
_HEADER_TAIL = re.compile(r"\d\d?,?|\(\d\)|[%$]")


class Span(NamedTuple):
    """A table's lines."""

    top: int  # its first header line
    first: int  # its first body line
    end: int  # the line after its last


@dataclass
class Page:
    lines: list[Line]
    kinds: list[Kind]
    indent: float  # a first cell that starts right of this is a value, not a label
    body_height: float

    @classmethod
    def of(cls, lines: list[Line], body_height: float) -> "Page":
        left, right = min(line.cells[0].left for line in lines), max(line.cells[-1].right for line in lines)
        indent = left + max(0.25 * (right - left), 6 * body_height)
        page = cls(lines, [kind_of(line, indent) for line in lines], indent, body_height)
        for index in range(1, len(lines)):
            if page.kinds[index] is Kind.FIGURES and _ends_headers(page, index):
                page.kinds[index] = Kind.WORDS
        return page

    def values(self, line: Line) -> tuple[Text, ...]:
        """Return a line's cells after its label."""
        cells = line.cells
        if cells[0].left > self.indent:
            return cells
        named = len(cells) > 1 and is_note_heading(line) and len(cells[0].words) < 3
        numbered = len(cells) > 2 and _NOTE_OR_ACCOUNT.fullmatch(cells[0].text) and cells[1].text[0].isupper()
        return cells[2:] if numbered or (named and cells[1].text[0].isalpha()) else cells[1:]

    def gap_above(self, index: int) -> float:
        """Return the space above a line, in its own heights."""
        return (self.lines[index].top - self.lines[index - 1].bottom) / (self.lines[index].height or 1)


def _ends_headers(page: Page, index: int) -> bool:
    """Whether a line's only numbers are the ends of wrapped headers, as in "June / 30" and "Level / 1"."""
    if page.kinds[index - 1] not in (Kind.WORDS, Kind.PERIODS) or page.gap_above(index) > _ONE_ROW:
        return False
    touching = [line for line in page.lines[max(index - 2, 0) : index - 1] if line.bottom > page.lines[index].top - 1]
    above = [cell for line in (*touching, page.lines[index - 1]) for cell in line.cells]

    def ends_header(cell: Text) -> bool:
        over = next((c for c in above if c.left < cell.right and cell.left < c.right), None)
        if not _HEADER_TAIL.fullmatch(cell.text):
            return False
        is_mark = cell.height < 0.75 * above[-1].height
        return is_mark or bool(over and (is_tail or names_day(f"{over.words[-1].text} {cell.text}")))

    values = page.values(page.lines[index])
    figures = [cell for cell in values if is_figure(cell)]
    is_tail = page.gap_above(index) < 0 or (page.lines[index].bold and len(values) > 2 * len(figures))
    return all(map(ends_header, figures))


def table_spans(page: Page) -> Iterator[Span]:
    done = index = 0
    while index < len(page.lines):
        if page.kinds[index] is not Kind.FIGURES:
            index += 1
            continue
        end = _body_end(page, index)
        yield Span(*_head(page, done, index, end), end)
        done = index = end


def _figures(page: Page, start: int, end: int) -> list[Text]:
    """Return the amounts. Short ones are left out where there are others: they may be note references."""
    cells = [cell for line in page.lines[start:end] for cell in page.values(line)]
    return [cell for cell in cells if (len(cell.text) > 2 or not cell.text.isdecimal()) and is_figure(cell)] or cells[
        -1:
    ]


def _is_label(page: Page, index: int, figures: list[Text], figures_left: float) -> bool:
    """Whether a line without figures can stand inside a table, as a group's heading or part of a row."""
    line = page.lines[index]
    if page.kinds[index] is Kind.WORDS:  # a centred heading, or a label with only its note reference
        centred = len(line.cells) == 1 and line.cells[0].left < figures_left - 60 and not is_title(line)
        centred = centred and not names_day(line.text) and (line.text.isupper() or line.cells[0].right < figures_left)
        noted = len(line.cells) == 2 and is_note_heading(Line(line.cells[1:]))
        return centred or noted or _is_wrapped_words(page, index, figures)
    fits = line.cells[-1].right < figures_left + 2 * line.height and line.height < 1.45 * page.body_height
    if page.kinds[index] is not Kind.TEXT or not fits or is_note_heading(line) or is_sentence(line):
        return False
    return len(line.cells[0].words) < _SHORTEST_INTRODUCTION or not introduces_table(line.text)


def _is_wrapped_words(page: Page, index: int, figures: list[Text]) -> bool:
    """Whether a line is part of a row that has cells of words: it stands close to it, and over no figure."""
    cells = page.values(page.lines[index])
    if index and page.gap_above(index) < 0 and not any(cell.text.strip("%) ") for cell in cells):
        return True  # the signs of figures too wide for their cells
    if any(c.words[0].bold or (c.left < f.right and f.left < c.right) for c in cells for f in figures):
        return False
    if (
        index
        and cells
        and page.gap_above(index) < _ROW_GAP
        and cells[-1].right < min(figure.left for figure in figures)
    ):
        return True
    for step in (1, -1):
        at = index + step
        while 0 <= at < len(page.lines) and page.gap_above(max(at, at - step)) < _ONE_ROW:
            if page.kinds[at] is Kind.FIGURES:
                return True
            at += step
    return False


def _is_long_heading(page: Page, index: int) -> bool:
    """Whether a line that runs on over the figures' columns may still head a group of rows."""
    line = page.lines[index]
    if page.kinds[index] is not Kind.TEXT or len(line.cells[0].words) > _LONGEST_HEADING or is_sentence(line):
        return False
    is_plain = line.height < 1.1 * page.lines[index - 1].height and not is_note_heading(line)
    is_close = index + 1 < len(page.lines) and page.gap_above(index + 1) < _HEADING_GAP
    return is_plain and is_close and not introduces_table(line.text) and not line.text[0].islower()


def introduces_table(text: str) -> bool:
    """Whether a text speaks of a table to come, as "The following table shows" does."""
    return bool(_INTRODUCTION.search(text))


def _body_end(page: Page, start: int) -> int:
    lines, end = page.lines, start + 1
    for index in range(start + 1, len(lines)):
        if page.kinds[index] is Kind.FIGURES and not is_note_heading(lines[index]):
            end = index + 1
            continue
        belongs = _follows_row(page, index, start, end) or (index == end and _is_long_heading(page, index))
        is_larger = lines[index].height > 1.25 * lines[end - 1].height and lines[index].text[0].isupper()
        if index - end >= MOST_LABELS or not belongs or is_larger:
            break
    tail = end  # of the last row's label
    while tail < len(lines) and page.gap_above(tail) <= (_ROW_GAP if lines[tail].text[0].islower() else _TOUCHING):
        if not _follows_row(page, tail, start, end):
            break
        tail += 1
    return tail


def _follows_row(page: Page, index: int, start: int, end: int) -> bool:
    """Whether a line without figures can stand in a table whose rows so far are from `start` to `end`."""
    figures = _figures(page, end - 1, end)
    return _is_label(page, index, figures, max(figures[0].left, page.indent if end > start + 1 else 0))


def _head(page: Page, floor: int, start: int, end: int) -> tuple[int, int]:
    """Return where the headers and the body begin, looking up from the first line of figures."""
    first, figures = start, _figures(page, start, end)
    figures_left = min(cell.left for cell in figures)
    while first > floor and start - first < MOST_LABELS:
        is_heading = first - 1 > floor and _is_long_heading(page, first - 1) and _is_header(page, first - 2)
        if not is_heading and not _is_label(page, first - 1, figures, figures_left):
            break
        first -= 1
    top = _headers_top(page, floor, first, figures_left)
    if top < first:
        return top, first + (first < start and is_unit_caption(page.lines[first].text))
    if first > 0:  # no headers: of the lines above, only the nearest belong to the table
        nearest = max(first, start - 2)
        while nearest > first and page.gap_above(nearest) < _TOUCHING:
            nearest -= 1
        first = nearest
    return first, first


def _headers_top(page: Page, floor: int, first: int, figures_left: float) -> int:
    """Return the first of the header lines above a body, or `first` if there are none."""
    lines, top = page.lines, first
    for index in range(first - 1, max(floor, first - _MOST_HEADERS) - 1, -1):
        line, kind, gap = lines[index], page.kinds[index], lines[index + 1].top - lines[index].bottom
        if gap > (_HEADER_GAP if top < first else _BODY_GAP) * line.height or (
            len(line.cells) < 3 and is_sentence(line)
        ):
            break
        if top < first and line.text.endswith(":") and line.text[0].islower():
            break  # the end of the sentence that introduces the table
        is_crowded = top < first and line.cells[0].left > figures_left - line.height and gap < 0  # run into one cell
        if line.cells[-1].right > figures_left - _OVERHANG and (kind in (Kind.PERIODS, Kind.WORDS) or is_crowded):
            is_larger = len(line.cells) == 1 and line.height > _LARGER * lines[top].height and not names_time(line.text)
            if top == first or not (is_title(line, figures_left) or is_larger):
                top = index
            elif not (line.text.startswith("(") and index > floor and _is_header(page, index - 1)):
                break  # a title, and not a unit between two lines of headers
        elif kind is not Kind.TEXT or line.cells[-1].right > figures_left:
            break
        elif gap < _TOUCHING * line.height and index == top - 1 and top < first:
            top = index  # a caption that wraps beside the headers
        elif index < top - 1 and gap > 0 and lines[top].top - line.top > _CAPTION_LINES * line.height:
            break
    return top


def _is_header(page: Page, index: int) -> bool:
    """Whether a line surely holds headers: several of them, or a period."""
    line = page.lines[index]
    is_dated = page.kinds[index] is Kind.WORDS and names_time(line.text) and not is_title(line)
    return page.kinds[index] is Kind.PERIODS or is_dated or (page.kinds[index] is Kind.WORDS and len(line.cells) > 2)


def stranded_headers(page: Page, floor: int) -> int:
    """Return where the headers begin that end a page, their table's body being on the next."""
    lines, end = page.lines, len(page.lines)
    while end > floor and len(lines) - end < 3 and page.kinds[end - 1] is Kind.TEXT and not is_sentence(lines[end - 1]):
        end -= 1
    top = end
    while top > floor and page.kinds[top - 1] in (Kind.WORDS, Kind.PERIODS) and end - top < _MOST_HEADERS:
        top -= 1
    return top if any(_is_header(page, index) for index in range(top, end)) else len(lines)


def is_unit_caption(text: str) -> bool:
    return text.startswith("(") and text.endswith(")") and measure_declared(text) != Measure()


def is_title(line: Line, figures_left: float = float("inf")) -> bool:
    """Whether a line is a centred title or caption, which looks like a header that spans columns."""
    text = line.text
    if len(line.cells) > 1:
        return False
    if text.startswith("("):
        return len(text.split()) > 2 or "audited" in text.lower() or is_unit_caption(text)
    return "statement" in text.lower() or (
        len(text) > _LONGEST_HEADER and line.cells[0].left < figures_left - _OVERHANG
    )
