"""Which columns each header of a table stands over.

The lines of a wrapped header are stacked first. Then, from the bottom up, each header takes the run of columns
that it is centred over, and no two that stand side by side take the same column.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median_low

from tieout.read.document import Line, Text
from tieout.read.layout.columns import NOTE_HEADER, Column
from tieout.read.layout.kinds import is_period, names_day, names_time
from tieout.read.layout.spacing import Spacing

_ALIGNED = 3  # points by which the lines of one header may be out of line
_EXACT = 0.75  # points by which a program misses the place that it aims at
_OFF_CENTRE = 4  # points by which a header may miss the middle of its columns
_HANGING = 6  # points that a cell may reach beyond its figures, to leave room for ")" or "%"
_REACH = 40  # points; a header this near to a column may be its own
_WIDE_SPACE = 1.25  # times the usual space of a cell: what may part two headers
_MARK = 0.7  # of the headers' height: a lower number is a footnote mark
_BESIDE = 0.35  # of a line's height that two headers share if neither is above the other
_MOST_SPANNED = 24  # columns that a header may reach on either side of those that it stands over


@dataclass(eq=False)
class _Header:
    pieces: list[Text]  # one for each of its lines, from the top down
    top: float
    bottom: float
    left: float
    right: float
    span: range = range(0)  # its columns

    @property
    def text(self) -> str:
        return Text.joined(self.pieces).text

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    def overlap(self, other: "_Header | Column") -> float:
        return min(self.right, other.right) - max(self.left, other.left)

    def is_beside(self, other: "_Header") -> bool:
        shared = min(self.bottom, other.bottom) - max(self.top, other.top)
        return other is not self and shared > _BESIDE * self.pieces[-1].height


def entitle(columns: list[Column], lines: Sequence[Line], spacing: Spacing) -> None:
    """Give each column its titles. `lines` hold the header cells, without those over the labels."""
    if not columns or not lines:
        return
    band = lines[-1].text if _is_band(lines) else None
    headers = _stacked(lines[:-1] if band else lines, columns, spacing)
    stacks: list[list[_Header]] = [[] for _ in columns]  # the headers over each column, from the top down
    for _, group in groupby(sorted(headers, key=lambda h: (-h.bottom, h.left)), key=lambda h: h.bottom):
        level = list(group)
        _place(level, headers, columns, stacks, spacing)
        for header in level:
            for at in header.span:
                stacks[at].insert(0, header)
    for column, stack in zip(columns, stacks, strict=True):
        column.titles = ([band] if band else []) + _path(stack)


def _is_band(lines: Sequence[Line]) -> bool:
    """Whether the last line is a period that stands below the columns' names, and speaks for all of them."""
    if len(lines) < 2 or len(lines[-1].cells) > 1 or len(lines[-2].cells) < 3 or not names_day(lines[-1].text):
        return False
    return lines[-1].top > lines[-2].bottom and not any(names_time(cell.text) for cell in lines[-2].cells)


def _stacked(lines: Sequence[Line], columns: list[Column], spacing: Spacing) -> list[_Header]:
    """Return the headers, each with all the lines that its spacing shows it to wrap over."""
    headers: list[_Header] = []
    small = _MARK * max(line.height for line in lines)
    for line in reversed(lines):
        cells = [cell for cell in line.cells if cell.height > small or not cell.text.strip("()").isdigit() or len(cell.text) > 3]
        below = [header for header in headers if header.top - line.bottom < line.height]
        for cell in [part for whole in cells for part in _parted(whole, columns, headers, below)]:
            new = _Header([cell], line.top, line.bottom, cell.left, cell.right)
            under = [header for header in below if header.overlap(new) > 0 and header.top > line.top]
            under = [header for header in under if spacing.is_tight(header.top - line.bottom, line.height)]
            if len(under) == 1 and _in_line(cell, under[0].pieces[0]) and not is_period(under[0].text):
                old = under[0]
                old.pieces.insert(0, cell)
                old.top, old.left, old.right = line.top, min(old.left, cell.left), max(old.right, cell.right)
            else:
                headers.append(new)
    return headers


def _in_line(one: Text, other: Text) -> bool:
    left, right = one.left - other.left, one.right - other.right
    return min(abs(left), abs(right), abs(left + right) / 4) < _ALIGNED  # a dropped footnote mark shifts the middle


def _parted(cell: Text, columns: list[Column], headers: list[_Header], below: list[_Header]) -> list[Text]:
    """Part a cell that is the headers of several columns, set close together. `below` are those on the next line."""
    under = [column for column in columns if column.overlap(cell) > 0]
    if len(under) < 2 or len(cell.words) < 2:
        return [cell]
    untitled = sum(all(header.overlap(column) <= -_HANGING for header in headers) for column in under)
    homes = [max(under, key=lambda column: column.overlap(word)) for word in cell.words]
    cuts = [at for at in range(1, len(homes)) if homes[at] is not homes[at - 1]]
    if not all(is_period(word.text) for word in cell.words) and (untitled < 2 or names_time(cell.text)):
        cuts = _cuts_in_line(cell, below) or [at for at in _wide_spaces(cell) if at in cuts]
    return [Text.of(cell.words[start:end], cell.page) for start, end in pairwise([0, *cuts, len(homes)])]


def _cuts_in_line(cell: Text, below: list[_Header]) -> list[int]:
    """Return where to cut a cell so that every part is centred over, or flush with, a header below, if it can be."""
    ends, start = [], 0
    for end, word in enumerate(cell.words, 1):
        middle = (cell.words[start].left + word.right) / 2
        tops = (header.pieces[0] for header in below)
        if any(min(abs((top.left + top.right) / 2 - middle), abs(top.right - word.right)) < _EXACT for top in tops):
            ends.append(start := end)
    return ends[:-1] if start == len(cell.words) else []


def _wide_spaces(cell: Text) -> list[int]:
    """Return the positions of the capitalised words that follow a wider space than the cell's others."""
    spaces = [after.left - before.right for before, after in pairwise(cell.words)]
    wide = _WIDE_SPACE * median_low(spaces)
    return [at for at, space in enumerate(spaces, 1) if space > wide and cell.words[at].text[0].isupper()]


def _place(
    level: list[_Header], headers: list[_Header], columns: list[Column], stacks: list[list[_Header]], spacing: Spacing
) -> None:
    """Set the spans of headers that end on one line."""
    names = [" ".join(header.text for header in stack) for stack in stacks]
    counts = Counter(filter(None, names))
    spanning = []
    for header in level:
        header.span = _covered(header, level if header.right > columns[0].left else headers, columns, stacks)
        if _may_span(header, columns, stacks, counts, spacing):
            spanning.append(header)
    periods = [header for header in level if header.span and not stacks[header.span[0]] and names_time(header.text)]
    if not all(header in spanning for header in periods):  # periods side by side are set alike
        spanning = [header for header in spanning if header not in periods]
    frees = [_free_columns(header, spanning, headers, columns, stacks) for header in spanning]
    if not spanning or _share_repeats(spanning, frees, names):
        return
    choices = [list(_centred_spans(header, free, columns, stacks)) for header, free in zip(spanning, frees, strict=True)]
    for header, span in zip(spanning, _best_spans(choices), strict=True):
        header.span = span or header.span
    for at, name in enumerate(names):  # a year needs its day, and twins need telling apart, however the header is set
        if name and not any(at in header.span for header in level):
            nearest = max(spanning, key=lambda header: header.overlap(columns[at]))
            is_twin = counts[name] > 1 and len(spanning) > 1 and 2 * len(counts) <= counts.total()
            span = range(min(at, nearest.span.start), max(at + 1, nearest.span.stop))
            if nearest.span and (is_twin or (name.isdecimal() and names_day(nearest.text))):
                free = _free_columns(nearest, [nearest], headers, columns, stacks)
                nearest.span = span if all(free[at] for at in span if at not in nearest.span) else nearest.span


def _covered(header: _Header, rivals: list[_Header], columns: list[Column], stacks: list[list[_Header]]) -> range:
    """Return the columns that a header heads at the least: those that it stands right over, or else the nearest."""

    def overlap(at: int, header: _Header = header) -> float:
        own = [below for below in stacks[at][-1:] if len(below.span) == 1]
        return max([header.overlap(columns[at]), *map(header.overlap, own)])

    nearest = max(range(len(columns)), key=overlap)
    if overlap(nearest) > 0 and stacks[nearest]:
        over = [at for at, stack in enumerate(stacks) if at == nearest or (stack and overlap(at) > _HANGING)]
        return range(over[0], over[-1] + 1)
    is_anothers = any(overlap(nearest, other) > max(0, overlap(nearest)) for other in rivals)
    is_anothers = is_anothers and not (stacks[nearest] and names_time(header.text))
    if overlap(nearest) <= 0 and (overlap(nearest) < -_REACH or is_anothers or NOTE_HEADER.fullmatch(header.text)):
        return range(0)
    return range(nearest, nearest + 1)


def _may_span(
    header: _Header, columns: list[Column], stacks: list[list[_Header]], counts: Counter[str], spacing: Spacing
) -> bool:
    """Whether a header may reach beyond the columns that it covers, and is not just one line of a column's name."""
    if len(header.span) != 1:
        return bool(header.span)
    stack = stacks[header.span[0]]
    if not stack:
        over = sum(header.overlap(column) > 0 for column in columns)
        return over != 1 or header.middle > columns[header.span[0]].right + _HANGING
    if names_time(header.text) or len(stack[0].span) > 1 or not _in_line(header.pieces[-1], stack[0].pieces[0]):
        return True
    at = header.span[0]
    if (
        0 < at < len(columns) - 1
        and header.left < columns[at - 1].right
        and header.right > columns[at].right + _HANGING
    ):
        return True  # too wide for the column
    name = " ".join(below.text for below in stack)
    is_tight = spacing.is_tight(stack[0].top - header.bottom, header.pieces[-1].height)
    if is_period(name):
        return counts[name] > 1 or not is_tight
    return counts[name] > 1 and spacing.shows_wraps and not is_tight


def _share_repeats(headers: list[_Header], frees: list[list[bool]], names: list[str]) -> bool:
    """Where the names below repeat once for each header, give each header its round. Return whether they do."""
    first = next((at for at, name in enumerate(names) if name and not NOTE_HEADER.fullmatch(name)), 0)
    size, rest = divmod(len(names) - first, len(headers))
    if len(headers) < 2 or size < 2 or rest or names[first:] != names[first : first + size] * len(headers):
        return False
    spans = [range(start, start + size) for start in range(first, len(names), size)]
    for header, free, span in zip(headers, frees, spans, strict=True):
        if header.span[0] not in span or not all(free[at] for at in span if at not in header.span):
            return False
    for header, span in zip(headers, spans, strict=True):
        header.span = span
    return True


def _centred_spans(
    header: _Header, free: list[bool], columns: list[Column], stacks: list[list[_Header]]
) -> Iterator[tuple[range, float]]:
    """Yield each run of columns that a header is centred over, with how many points it misses the middle by."""
    anchor = _anchor(header, columns)
    is_seam = [True, *(not (a and b and a[0] is b[0]) for a, b in pairwise(stacks)), True]
    for start in range(anchor, max(anchor - _MOST_SPANNED, -1), -1):
        if not free[start] and start != anchor:
            break
        least, most = _left_edge(start, columns, stacks)
        for stop in range(anchor + 1, min(anchor + _MOST_SPANNED, len(columns)) + 1):
            if not free[stop - 1] and stop - 1 != anchor:
                break
            right = max([columns[stop - 1].right, *(below.right for below in stacks[stop - 1][-1:])])
            miss = max((least + right) / 2 - header.middle, header.middle - (most + right + _HANGING) / 2, 0)
            holds = least - _HANGING < header.left and header.right < right + 2 * _HANGING
            if miss < _OFF_CENTRE and holds and is_seam[start] and is_seam[stop]:
                yield range(start, stop), miss + abs((most + right) / 2 - header.middle) / 10


def _anchor(header: _Header, columns: list[Column]) -> int:
    return min(header.span, key=lambda at: abs(columns[at].left + columns[at].right - 2 * header.middle))


def _free_columns(
    header: _Header, rivals: list[_Header], headers: list[_Header], columns: list[Column], stacks: list[list[_Header]]
) -> list[bool]:
    """Return, for each column, whether a header may reach over it."""
    taken = {_anchor(rival, columns) for rival in rivals if rival is not header}
    for other in headers:
        if other.is_beside(header) and other not in rivals:
            taken.update(other.span or (at for at, column in enumerate(columns) if other.overlap(column) > 0))
    # "June 30," heads no column with a day of its own, and "Change" no year, unless it stands right over one.
    clashes = names_day if names_day(header.text) else None if names_time(header.text) else is_period
    clashing = {at for at, stack in enumerate(stacks) if clashes and any(clashes(below.text) for below in stack)}
    if _anchor(header, columns) not in clashing:
        taken |= clashing
    return [at not in taken for at in range(len(columns))]


def _left_edge(at: int, columns: list[Column], stacks: list[list[_Header]]) -> tuple[float, float]:
    """Return the bounds between which a column's cells begin. Figures are set flush right, and do not show it."""
    most = min([columns[at].left, *(below.left for below in stacks[at][-1:])])
    if at:
        return min(most, columns[at - 1].right), most
    pitch = columns[1].right - columns[0].right if len(columns) > 1 else 0
    return min(most, columns[0].right - pitch), most


def _best_spans(choices: list[list[tuple[range, float]]]) -> list[range]:
    """Choose a span for each header, from left to right and without overlap, so that most columns are headed."""
    best: dict[int, tuple[float, list[range]]] = {0: (0, [])}  # by the first column that is still free
    for spans in choices:
        after = {free: (worth, [*chosen, range(0)]) for free, (worth, chosen) in best.items()}
        for free, (worth, chosen) in best.items():
            for span, miss in spans:
                total = worth + len(span) + 2 - miss / _OFF_CENTRE
                if span.start >= free and total > after.get(span.stop, (-1,))[0]:
                    after[span.stop] = total, [*chosen, span]
        best = after
    return max(best.values(), key=lambda option: option[0])[1]


def _path(stack: list[_Header]) -> list[str]:
    """Return a column's titles. Headers over the same columns are the lines of one, but a period stays apart."""
    titles = [[*header.pieces] for header in stack[:1]]
    for above, header in pairwise(stack):
        dated = [text for text in (above.text, header.text) if names_time(text)]
        is_apart = len(dated) == 1 and (is_period(dated[0]) or (len(header.span) > 1 and names_day(dated[0])))
        if above.span == header.span and not is_apart:
            titles[-1] += header.pieces
        else:
            titles.append([*header.pieces])
    return [Text.joined(pieces).text for pieces in titles]
