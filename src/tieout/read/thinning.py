"""A long file with a column for each period, less most of its figures.

Plain figures say nothing of a table's layout or meaning. So both are read from a thin copy, which has the first
figure of each row and of each column, and the other figures stay text until they are needed.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import accumulate, dropwhile
from string import ascii_uppercase

from tieout.core.deferred import Deferred
from tieout.core.findings import Finding
from tieout.core.numbers import MAY_SHOW_SPACES, Convention
from tieout.read.assembly import convention_of
from tieout.read.document import Block, Text
from tieout.read.grid.cells import column_name, extent_of, is_figure
from tieout.read.options import Options

Records = Sequence[Sequence[str]]

_FEWEST, _TOP = 2000, 8  # cells; rows, among which the headers are
_PERIOD = re.compile(r"(?:19|20)\d\d(?:[- ]?[QMH]\d\d?|-\d\d| \[YR\d{4}\])?")
_PLAIN = re.compile(r"(?:-?+[0-9]{1,20}+(?:\.[0-9]{1,20}+)?+;|;)*+")  # cells, each with ";" after it
_LONGEST = 24  # characters of a number
_OPENING = 20_000  # characters, by which a language and an order of dates are told


class ThinnedBlocks(Deferred[Block]):
    """A file's blocks, which `read` makes when they are first looked at, and those of its thin copy."""

    def __init__(self, read: Callable[[], Sequence[Block]], thin: Sequence[Block], records: Records) -> None:
        super().__init__((), read)
        self.thin, self._records = thin, records

    def row_from(self, address: str) -> list[Text]:
        """Return a cell such as "E7", and those to the right of it."""
        number = address.lstrip(ascii_uppercase)
        cells = (
            Text(text, cell=f"{column_name(at)}{number}", columns=extent_of(at, at + 1))
            for at, text in enumerate(self._records[int(number) - 1])
            if text
        )
        return list(dropwhile(lambda cell: cell.cell != address, cells))


def thinned(records: Records) -> Records | None:
    """Return the thin copy, or None unless the file is long and has only plain figures under its periods."""
    if sum(map(len, records)) < _FEWEST or not (found := _headers(records)):
        return None
    top, start = found
    width = max(at for at, header in enumerate(records[top]) if header) + 1
    thin, lacking = list(records[: top + 1]), set(range(start, width))
    for record in records[top + 1 :]:
        figures = record[start:]
        if any(record[width:]) or not _are_plain(figures):
            return None
        first = next((at for at, text in enumerate(figures, start) if text and is_figure(text)), width)
        kept = list(record[: first + 1])
        for at in sorted(at for at in lacking if at < len(record) and record[at]):
            kept += [""] * (at + 1 - len(kept))
            kept[at] = record[at]
            lacking -= {at} if is_figure(record[at]) else set()
        thin.append(kept)
    return thin


def convention_in(records: Records, thin: Records, options: Options) -> tuple[Convention, tuple[Finding, ...]]:
    """Return the whole file's convention and its doubts, mostly from its opening and its thin copy.

    A plain figure can only speak for a decimal point and against spaces between thousands, if there are any.
    """
    lines = ["\n".join(filter(None, record)) for record in records]
    opening = bisect_left(list(accumulate(map(len, lines))), _OPENING) + 1
    rest = ("\n".join(filter(None, record)) for record in thin[opening:])
    short, whole = ("\n".join(filter(None, some)) for some in ((*lines[:opening], *rest), lines))
    convention, doubts = convention_of(short, options)
    is_settled = convention.decimal == "." and not convention.decimal_guessed and not MAY_SHOW_SPACES.search(short)
    return (convention, doubts) if is_settled or short.count(".") == whole.count(".") else convention_of(whole, options)


def _headers(records: Records) -> tuple[int, int] | None:
    """Return the row that ends in periods, and the column of the first."""
    for top, record in enumerate(records[:_TOP]):
        start = next((at for at, text in enumerate(record) if _PERIOD.fullmatch(text)), 0)
        periods = list(filter(None, record[start:]))
        if start and periods[2:] and all(record[start : start + len(periods)]) and all(map(_PERIOD.fullmatch, periods)):
            return top, start
    return None


def _are_plain(cells: Sequence[str]) -> bool:
    joined = ";".join((*cells, ""))
    is_short = max(map(len, cells), default=0) <= _LONGEST
    return is_short and joined.count(";") == len(cells) and bool(_PLAIN.fullmatch(joined))
