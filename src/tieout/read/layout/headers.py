"""Which columns each header of a table stands over.

From the bottom up, each header takes the widest run of columns that it is centred over. No two headers that stand
side by side take the same column.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from tieout.read.document import Line, Text
from tieout.read.layout.columns import NOTE_HEADER, Column
from tieout.read.layout.header_cells import HANGING, Header, in_line, stacked_headers
from tieout.read.layout.kinds import is_period, names_day, names_time
from tieout.read.layout.spacing import Spacing

_OFF_CENTRE = 4  # points by which a header may miss the middle of its columns
_REACH = 40  # points; a header this near to a column may be its own
_MOST_SPANNED = 24  # columns that a header may reach on either side of those that it stands over


def entitle(columns: list[Column], lines: Sequence[Line], spacing: Spacing) -> None:
    """Give each column its titles. `lines` hold the header cells, without those over the labels."""
    if not columns or not lines:
        return
    band = lines[-1].text if _is_band(lines) else None
    headers = stacked_headers(lines[:-1] if band else lines, columns, spacing)
    stacks: list[list[Header]] = [[] for _ in columns]  # the headers over each column, from the top down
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


def _place(
    level: list[Header], headers: list[Header], columns: list[Column], stacks: list[list[Header]], spacing: Spacing
) -> None:
    """Set the spans of headers that end on one line."""
    names = [" ".join(header.text for header in stack) for stack in stacks]
    counts = Counter(filter(None, names))
    spanning = []
    for header in level:
        header.span = _covered(
            header, level if header.right > columns[0].left or names_time(header.text) else headers, columns, stacks
        )
        if _may_span(header, columns, stacks, counts, spacing):
            spanning.append(header)
    periods = [header for header in level if header.span and not stacks[header.span[0]] and names_time(header.text)]
    if not all(header in spanning for header in periods):  # periods side by side are set alike
        spanning = [header for header in spanning if header not in periods]
    frees = [_free_columns(header, spanning, headers, columns, stacks) for header in spanning]
    choices = [list(_centred_spans(h, free, columns, stacks)) for h, free in zip(spanning, frees, strict=True)]
    centred = _best_spans(choices)
    are_alike = len({len(span) for span in centred}) == 1 and len(centred[0]) > 1
    if not spanning or (not are_alike and _share_repeats(spanning, frees, names)):
        return
    for header, span in zip(spanning, centred, strict=True):
        header.span = span or header.span
    for at, name in enumerate(names):  # a year needs its day, and twins need telling apart, however the header is set
        if name and not any(at in header.span for header in level):
            nearest = max(spanning, key=lambda header: header.overlap(columns[at]))
            is_twin = counts[name] > 1 and len(spanning) > 1 and 2 * len(counts) <= counts.total()
            is_twin = is_twin and (names_time(name) or not are_alike)
            span = range(min(at, nearest.span.start), max(at + 1, nearest.span.stop))
            if nearest.span and (is_twin or (name.isdecimal() and names_day(nearest.text))):
                free = _free_columns(nearest, [nearest], headers, columns, stacks)
                nearest.span = span if all(free[at] for at in span if at not in nearest.span) else nearest.span


def _covered(header: Header, rivals: list[Header], columns: list[Column], stacks: list[list[Header]]) -> range:
    """Return the columns that a header heads at the least: those that it stands right over, or else the nearest."""

    def overlap(at: int, header: Header = header) -> float:
        stack, with_figures = stacks[at], header.overlap(columns[at])
        return max(with_figures, header.overlap(stack[-1])) if stack and len(stack[-1].span) == 1 else with_figures

    nearest = max(range(len(columns)), key=overlap)
    if overlap(nearest) > 0 and stacks[nearest]:
        over = [at for at, stack in enumerate(stacks) if at == nearest or (stack and overlap(at) > HANGING)]
        return range(over[0], over[-1] + 1)
    is_anothers = any(overlap(nearest, other) > max(0, overlap(nearest)) for other in rivals)
    is_anothers = is_anothers and not (stacks[nearest] and names_time(header.text))
    if overlap(nearest) <= 0 and (overlap(nearest) < -_REACH or is_anothers or NOTE_HEADER.fullmatch(header.text)):
        return range(0)
    return range(nearest, nearest + 1)


def _may_span(
    header: Header, columns: list[Column], stacks: list[list[Header]], counts: Counter[str], spacing: Spacing
) -> bool:
    """Whether a header may reach beyond the columns that it covers, and is not just one line of a column's name."""
    if not header.span:
        return False
    stack = stacks[header.span[0]]
    if len(header.span) > 1:  # "Six months ended" reaches no further than the "June 30," that completes it
        is_wrap = bool(stack) and stack[0].span == header.span and in_line(header.pieces[-1], stack[0].pieces[0])
        return not (is_wrap and names_time(header.text) and names_day(stack[0].text) and not is_period(stack[0].text))
    if not stack:
        over = sum(header.overlap(column) > 0 for column in columns)
        return over != 1 or header.middle > columns[header.span[0]].right + HANGING
    if names_time(header.text) or len(stack[0].span) > 1 or not in_line(header.pieces[-1], stack[0].pieces[0]):
        return True
    at = header.span[0]
    if 0 < at < len(columns) - 1 and header.left < columns[at - 1].right and header.right > columns[at].right + HANGING:
        return True  # too wide for the column
    name = " ".join(below.text for below in stack)
    is_tight = spacing.is_tight(stack[0].top - header.bottom, header.pieces[-1].height)
    if is_period(name):
        return counts[name] > 1 or not is_tight
    return counts[name] > 1 and spacing.shows_wraps and not is_tight


def _share_repeats(headers: list[Header], frees: list[list[bool]], names: list[str]) -> bool:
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
    header: Header, free: list[bool], columns: list[Column], stacks: list[list[Header]]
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
            miss = max((least + right) / 2 - header.middle, header.middle - (most + right + HANGING) / 2, 0)
            holds = least - HANGING < header.left and header.right < right + 2 * HANGING
            if miss < _OFF_CENTRE and holds and is_seam[start] and is_seam[stop]:
                yield range(start, stop), miss + abs((most + right) / 2 - header.middle) / 10


def _anchor(header: Header, columns: list[Column]) -> int:
    return min(header.span, key=lambda at: abs(columns[at].left + columns[at].right - 2 * header.middle))


def _free_columns(
    header: Header, rivals: list[Header], headers: list[Header], columns: list[Column], stacks: list[list[Header]]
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


def _left_edge(at: int, columns: list[Column], stacks: list[list[Header]]) -> tuple[float, float]:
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


def _path(stack: list[Header]) -> list[str]:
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
