"""The rows of a table, with labels that wrap over several lines made whole."""

import re
from collections.abc import Sequence
from itertools import pairwise

from tieout.read.document import Line, Row, Text
from tieout.read.layout.kinds import names_day, names_time
from tieout.read.layout.spacing import Spacing

_UNFINISHED = re.compile(
    r"(?:[,;/&-]|\b(?:och|av|för|till|på|i|med|från|samt|före|per|and|of|for|to|in|on|from|by|the|before|und|der))$",
    re.IGNORECASE,
)
_INDENT = 2  # points, at the least
_OPEN_RANGE = re.compile(r"(?:(?:19|20)\d\d|[\d.,]+ ?%) [-–]")
_SPACE = 0.5  # of a line's height: a space, and the slack of a cell
_GROUPED, _LAST_GROUP = re.compile(r"\D?\d{1,3}(?: \d{3})+"), re.compile(r"\d{3}(?:,\d\d)?")


def rows_of(
    lines: Sequence[Line], labels: Sequence[Text | None], cells: Sequence[tuple[Text | None, ...]], spacing: Spacing
) -> list[Row]:
    """One label and one tuple of cells for each line come in; a row may take several lines."""
    groups: list[list[int]] = []
    cells = _unwrapped(lines, labels, cells)
    margin = max((label.right for label in labels if label), default=0)
    wall = min((cell.left for row in cells for cell in row if cell), default=margin)
    margin = max((label.right for label in labels if label and label.right < wall), default=wall)

    def wraps(begun: Text, label: Text, index: int) -> bool:
        """Whether a label goes on in a line that stands closer than a row would, or after a line that was full."""
        line, following = lines[index], next(filter(None, labels[index + 1 :]), begun)
        gap = line.top - lines[index - 1].bottom
        if begun.text.endswith(":") or begun.words[-1].bold != label.words[0].bold:
            return False
        reach = begun.right + label.words[0].right - label.left + _SPACE * line.height
        if spacing.is_tight(gap, line.height):
            return reach > margin or gap < 0
        if reach < max(margin, wall - line.height) or names_time(begun.text) or any(cells[index - 1]):
            return False  # a period heads the rows below it
        if label.left > begun.left + _INDENT:
            is_first_of_group = any(cells[index]) and abs(following.left - label.left) < _INDENT
            return not is_first_of_group
        return label.left > begun.left - _INDENT and not spacing.shows_wraps

    def continues(group: list[int], index: int) -> bool:
        above, line, label = lines[index - 1], lines[index], labels[index]
        has_figures, brings_figures = any(any(cells[i]) for i in group), any(cells[index])
        begun = next((text for i in reversed(group) if (text := labels[i])), None)
        if has_figures and brings_figures:  # one row only if some cells wrap and the others stand halfway
            free = not any(new and old for i in group for new, old in zip(cells[index], cells[i], strict=True))
            return free and not (label and begun) and line.top < above.bottom - 0.3 * line.height
        if line.top - above.bottom > 0.7 * line.height:
            return False
        if not label or not begun:
            return not has_figures or line.top < above.bottom - 0.2 * line.height
        if wraps(begun, label, index):
            return True
        if has_figures and not labels[index - 1] and line.top < above.bottom - 0.2 * line.height:
            return True  # the figures stand halfway between the label's two lines
        if has_figures:
            return _runs_on(begun, label) and not _starts_next(index)
        is_aside = label.text.startswith("(") and label.text.endswith(")") and brings_figures  # such as "(Note 4)"
        return (is_aside or _runs_on(begun, label)) and not begun.text.endswith(":")

    def _starts_next(index: int) -> bool:
        label, following = labels[index], labels[index + 1] if index + 1 < len(lines) else None
        return bool(label and following and any(cells[index + 1]) and _runs_on(label, following))

    for index in range(len(lines)):
        if groups and continues(groups[-1], index):
            groups[-1].append(index)
        else:
            groups.append([index])

    rows = []
    for group in groups:
        pieces, first = [label for index in group if (label := labels[index])], lines[group[0]]
        filled = tuple(next(filter(None, column), None) for column in zip(*(cells[i] for i in group), strict=True))
        filled = filled if any(filled) else ()
        style = (first.cells[0].text.isupper(), round(first.height), first.bold, -round(first.cells[0].left / 4))
        if pieces or filled:
            rows.append(Row(Text.joined(pieces) if pieces else None, filled, style))
    return rows


def _unwrapped(
    lines: Sequence[Line], labels: Sequence[Text | None], cells: Sequence[tuple[Text | None, ...]]
) -> list[tuple[Text | None, ...]]:
    """An amount too wide for its cell has its last group on the next line, closer than rows are to each other."""
    grid = [list(row) for row in cells]
    tops = [line.top for line, label, row in zip(lines, labels, cells, strict=True) if label and any(row)]
    pitch = min((below - above for above, below in pairwise(tops)), default=0)
    for index in range(1, len(lines)):
        tails = {column: cell for column, cell in enumerate(grid[index]) if cell}
        if labels[index] or not all(_LAST_GROUP.fullmatch(cell.text) for cell in tails.values()):
            continue
        for column, tail in tails.items():
            above = next((at for at in (index - 1, index - 2) if at >= 0 and grid[at][column]), index)
            head, step = grid[above][column], lines[index].top - lines[above].top
            if head and 0 < step < min(1.3 * tail.height, 0.85 * pitch) and _GROUPED.fullmatch(head.text):
                grid[above][column], grid[index][column] = Text.joined([head, tail]), None
    for upper, lower in pairwise(grid):  # ranges that wrap after their dash
        for column, (head, end) in enumerate(zip(upper, lower, strict=True)):
            if head and end and _OPEN_RANGE.fullmatch(head.text) and not _OPEN_RANGE.fullmatch(end.text):
                upper[column], lower[column] = None, Text.joined([head, end])
    return [tuple(row) for row in grid]


def _runs_on(begun: Text, label: Text) -> bool:
    starts_low = label.text.lstrip("(")[:1].islower() and not label.text.startswith(("varav", "of which", "summa"))
    splits_day = label.text[0].isdigit() and names_day(f"{begun.text.rpartition(' ')[2]} {label.text[:3]}")
    return (
        starts_low
        or splits_day
        or bool(_UNFINISHED.search(begun.text))
        or begun.text.count("(") > begun.text.count(")")
    )
