"""The charts and key figures on a draft's pages, which the layout would take for tables and paragraphs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from tieout.read.document import Block, Line, Passage, Table, Text, Word
from tieout.read.layout.blocks import blocks_of

_FIGURE = re.compile(r"(?P<minus>[-−(])?[$€£+]?(?P<digits>\d[\d,.]*)(?:%|[kKmMbB]n?|x)?\)?")
_YEAR = re.compile(r"(?:19|20)\d\d")
_FEWEST_TICKS = 4
_UNEVEN = 0.15  # the share by which the gaps between an axis's ticks may differ


def without_graphics(blocks: Sequence[Block]) -> tuple[list[Block], list[int]]:
    """Return the blocks without charts and with each key figure after its label, and the pages that have a chart."""
    kept, pages = list[Block](), list[int]()
    for page, group in groupby(blocks, key=lambda block: block.lines[0].page or 0):
        own = list(group)
        charted = _charted(own)
        lines = [rest for block in own for line in block.lines if (rest := _less(line, charted))]
        boxes = [at for at in range(len(lines) - 1) if _are_boxes(lines, at)]
        kept += _laid_out(lines, boxes) if charted or boxes else own
        pages += [page] * bool(charted)
    return kept, pages


def _charted(blocks: Sequence[Block]) -> set[Word]:
    """Return the ticks of a page's axes, and the bare figures beside them, whose periods cannot be told."""
    loose = [block for block in blocks if not (isinstance(block, Table) and block.header_lines)]
    bare = [cell.words[0] for block in loose for line in block.lines for cell in _before_words(line)]
    charts = (block for block in blocks if _is_level_axis(block.lines[-1].words))
    found = {word for block in charts for line in block.lines for word in line.words if _FIGURE.fullmatch(word.text)}
    for axis in _upright_axes(bare):
        top, bottom = 2 * axis[0].top - axis[1].top, axis[-1].bottom
        found.update(word for word in bare if top <= word.top <= bottom and word.right >= axis[0].left)
    return found


def _before_words(line: Line) -> Iterator[Text]:
    """Yield a line's lone figures, up to its first label."""
    for cell in line.cells:
        if not _is_figure(cell):
            return
        yield cell


def _is_figure(cell: Text) -> bool:
    return len(cell.words) == 1 and bool(_FIGURE.fullmatch(cell.text)) and not _YEAR.fullmatch(cell.text)


def _upright_axes(bare: Sequence[Word]) -> Iterator[list[Word]]:
    """Yield each run of figures, one above the other, that fall by even steps at even gaps."""
    for first in bare:
        column = [
            word for word in bare if word.top >= first.top and word.left < first.right and first.left < word.right
        ]
        column.sort(key=lambda word: word.top)
        length = _FEWEST_TICKS - 1
        while length < len(column) and _is_scale(column[length::-1], [-word.top for word in column[length::-1]]):
            length += 1
        if length >= _FEWEST_TICKS:
            yield column[:length]


def _is_level_axis(words: Sequence[Word]) -> bool:
    if len(words) < _FEWEST_TICKS or not all(_FIGURE.fullmatch(word.text) for word in words):
        return False
    return 0 in map(_value, words) and _is_scale(words, [(word.left + word.right) / 2 for word in words])


def _is_scale(ticks: Sequence[Word], places: Sequence[float]) -> bool:
    """Return whether some figures rise by one step, and stand evenly apart."""
    steps = {round(_value(second) - _value(first), 6) for first, second in pairwise(ticks)}
    gaps = [second - first for first, second in pairwise(places)]
    return len(steps) == 1 and min(steps) > 0 and max(gaps) - min(gaps) <= _UNEVEN * max(gaps)


def _value(word: Word) -> float:
    """Return a tick's value. Only its steps matter, so a comma is a decimal mark unless three digits follow it."""
    found = _FIGURE.fullmatch(word.text)
    assert found
    whole, _, fraction = re.sub(r"[,.](?=\d{3}\b)", "", found["digits"]).replace(",", ".").partition(".")
    return float(f"{whole}.{fraction.replace('.', '')}0") * (-1 if found["minus"] else 1)


def _less(line: Line, charted: set[Word]) -> Line | None:
    cells = tuple(cell for cell in line.cells if not cell.words or not charted.issuperset(cell.words))
    return replace(line, cells=cells) if cells else None


def _are_boxes(lines: Sequence[Line], at: int) -> bool:
    """Return whether a line is a row of key figures, each above its label, and is not under labels itself."""
    figures = lines[at].cells
    is_row = len(figures) > 1 and all(
        cell.words and _FIGURE.match(cell.text) and len(cell.words) < 3 for cell in figures
    )
    is_dates = any(_YEAR.fullmatch(cell.text) for cell in figures)
    return (
        is_row and not is_dates and _labels(lines[at + 1], lines[at]) and not (at and _labels(lines[at - 1], lines[at]))
    )


def _labels(line: Line, figures: Line) -> bool:
    """Return whether a line has a label just above or below each figure of another."""
    is_near = abs(line.top - figures.top) < 3 * max(line.height, figures.height)
    pairs = zip(line.cells, figures.cells, strict=False)
    are_labels = all(
        label.text[0].isalpha() and label.left < cell.right and cell.left < label.right for label, cell in pairs
    )
    return is_near and len(line.cells) == len(figures.cells) and are_labels


def _laid_out(lines: list[Line], boxes: Sequence[int]) -> Iterator[Block]:
    """Yield the blocks of a page's lines. `boxes` are the places of its rows of key figures."""
    done = 0
    for at in boxes:
        yield from blocks_of([lines[done:at]])
        for figure, label in zip(lines[at].cells, lines[at + 1].cells, strict=True):
            yield Passage(Text(f"{label.text}: {figure.text}"), (lines[at], lines[at + 1]))
        done = at + 2
    yield from blocks_of([lines[done:]])
