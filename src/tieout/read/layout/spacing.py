"""What the space between a table's lines says of where its rows begin."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_high, median_low

from tieout.read.document import Line

_TIGHTER = 1.0  # points by which the lines of one cell stand closer than rows do
_LEADING = 0.15  # of a line's height: the most space that there is between the lines of one cell


@dataclass(frozen=True)
class Spacing:
    row_gap: float  # points between rows that stand close
    shows_wraps: bool  # whether some lines stand closer than that, as where cells are padded

    @classmethod
    def of(cls, lines: Sequence[Line], has_figures: Sequence[bool]) -> "Spacing":
        """Measure a table's lines, its headers included."""
        gaps = [below.top - above.bottom for above, below in pairwise(lines)]
        full = [figures and len(line.cells) > 1 for line, figures in zip(lines, has_figures, strict=True)]
        between = [gap for at, gap in enumerate(gaps) if full[at] and full[at + 1] and gap > -0.3 * lines[at].height]
        around = [max(gaps[max(at - 1, 0) : at + 1], default=0) for at in range(len(lines)) if has_figures[at]]
        row_gap = median_low(between) if len(between) > 1 else median_high(around or [0])
        tight = cls(row_gap, False).is_tight
        return cls(row_gap, any(tight(gap, line.height) for gap, line in zip(gaps, lines, strict=False)))

    def is_tight(self, gap: float, height: float) -> bool:
        """Whether two lines this far apart are lines of one cell."""
        return gap < min(self.row_gap - _TIGHTER, _LEADING * height)
