"""Where a paragraph of text ends, and whether it is a heading."""

import re

from tieout.read.document import Passage
from tieout.read.grid.cells import is_figure
from tieout.read.layout.kinds import is_note_heading

_LABELLED = re.compile(r"[^\W\d][^:,;]{0,40}: +\S")
_WRAPPED = range(45, 135)  # characters in a line that an editor or a mail program has wrapped
_LONGEST_HEADING = 90


def size_of_level(level: int) -> float:
    """Return the size that stands for a heading's level, from 1 to 6."""
    return 1000 - level


def runs_on(above: str, line: str) -> bool:
    """A line break ends a paragraph unless the text was wrapped there: addresses and lists have no blank lines."""
    first = line.lstrip("*_[")[:1]
    if above.isupper() or (_LABELLED.match(line) and (_LABELLED.match(above) or not first.islower())):
        return False
    if len(above) in _WRAPPED and (not _LABELLED.match(above) or len(above.split()) > 8):
        return not (line.isupper() or above.endswith(":") or (above.istitle() and first.isupper()))
    unfinished = above.split()[-1].islower() and above[-1].isalpha() and not first.isupper()
    return len(above.split()) > 2 and above[-1] not in ".:!?" and (first.islower() or unfinished)


def could_head(passage: Passage, stands_out: bool) -> bool:
    """Whether a line that is not marked as a heading is one. It must state no figure, for a heading gives no facts."""
    text = passage.text
    if len(passage.lines) > 1 or len(text) > _LONGEST_HEADING or text[-1] in ".,":
        return False
    is_note = is_note_heading(passage.lines[0])
    figures = any(is_figure(word) for word in text.split()[2 * is_note :] if word not in "-–—")
    return (stands_out or is_note or text.isupper()) and not figures
