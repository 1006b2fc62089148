"""Lines outside tables into paragraphs and headings."""

import re
from collections.abc import Iterator, Sequence

from tieout.read.document import Line, Passage
from tieout.read.layout.kinds import is_note_heading

_NUMBER = re.compile(r"(?:item )?(?:\d{1,2}[a-z]?|[a-z]|[ivx]+)[.)]|\(\w{1,2}\)", re.IGNORECASE)  # of a heading
_FULL_LINE = 40  # characters; shorter lines are items of a list, not a wrapped paragraph


def passages_of(lines: Sequence[Line], body_height: float) -> Iterator[Passage]:
    margins: dict[int, float] = {}  # how far right the lines that start in each half of the page reach
    for line in lines:
        margins[_half(line)] = max(margins.get(_half(line), 0), line.cells[-1].right)
    paragraph: list[Line] = []
    for line in lines:
        if paragraph and not _continues(paragraph[-1], line, margins[_half(paragraph[-1])]):
            yield Passage.of(paragraph, _is_heading(paragraph, body_height))
            paragraph = []
        paragraph.append(line)
    if paragraph:
        yield Passage.of(paragraph, _is_heading(paragraph, body_height))


def _half(line: Line) -> int:
    return line.cells[0].left > 270


def _continues(above: Line, line: Line, margin: float) -> bool:
    close = -0.5 * line.height < line.top - above.bottom < 0.8 * line.height
    if not close or len(line.cells) > 1 or abs(line.height - above.height) > 0.2 * line.height:
        return False
    first, text = line.cells[0].words[0], above.cells[-1].text
    if is_note_heading(above) and above.bold == line.bold and text.isupper() and line.text.isupper():
        return True
    if len(above.cells) > 1 or above.bold != line.bold or (is_note_heading(line) and text.endswith(".")):
        return False
    if first.text[0].islower() or (text.endswith((",", " och", " and", " samt")) and first.text[0].isalnum()):
        return len(text) > _FULL_LINE / 2
    would_not_fit = above.cells[0].right + (first.right - first.left) > margin - 4 * line.height
    is_prose = len(text) > _FULL_LINE and not text.isupper() and not (above.bold and len(text) < 2 * _FULL_LINE)
    return is_prose and would_not_fit and (first.text[0].isalnum() or first.text[0] in '($“"')


def _is_heading(paragraph: list[Line], body_height: float) -> bool:
    line, text = paragraph[0], paragraph[-1].text
    if len(paragraph) > 2 or len(line.text) > 110:
        return False
    if is_note_heading(line):
        return len(paragraph) == 1 or line.bold or text.isupper()
    stands_out = line.bold or line.height > 1.12 * body_height or text.isupper()
    is_one = len(line.cells) == 1 or (len(line.cells) < 4 and all(_NUMBER.fullmatch(c.text) for c in line.cells[:-1]))
    return is_one and stands_out and not text.endswith(",") and any(map(str.isalpha, text))
