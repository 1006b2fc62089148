"""Running headers and footers, which would otherwise interrupt tables and lists that cross pages."""

import re
from collections import Counter
from itertools import takewhile

from tieout.core.units import Measure, is_amount, measure_declared
from tieout.read.document import Line
from tieout.read.layout.kinds import is_period

_DEPTH = 4  # lines from the top and from the bottom
_SECTION = 5  # pages that must repeat a section's head
_SECTION_HEAD = re.compile(r"\bcontinued\b|^notes to\b|\bdiscussion and analysis\b", re.IGNORECASE)


def without_margins(pages: list[list[Line]], skipped: int = 0) -> tuple[list[list[Line]], list[Line]]:
    """Each page's body, and one copy of each line that recurs at the same place on many pages."""
    edges = [_edge_lines(lines) for lines in pages]
    seen = Counter(key for top, bottom in edges for key in {_key(line) for line in top + bottom})
    feet = Counter(_key(bottom[0])[0] for _, bottom in edges if bottom)  # a short page's foot stands higher
    filled = sum(1 for lines in pages if lines)
    often = max(3, min(0.3 * (filled + skipped), 0.6 * filled))  # the pages of a skim are alike, and repeat titles
    bodies, margins = [], dict[tuple[str, int], Line]()
    for lines, sides in zip(pages, edges, strict=True):
        running = set()
        for side in sides:
            for line in side:
                shape, height = _key(line)
                recurs = sum(seen[shape, height + step] for step in (-1, 0, 1)) >= often
                recurs = recurs or (line is sides[1][0] and "#" in shape and len(shape) > 1 and feet[shape] >= often)
                if not (recurs or (line is side[0] and _is_page_number(line))) or _heads_columns(line):
                    break
                running.add(id(line))
                margins.setdefault((shape, 0 if shape == "#" else hash(re.sub(r"\b\d\d?\d?\b", "", line.text))), line)
        bodies.append([line for line in lines if id(line) not in running])
    return _without_section_heads(bodies), list(margins.values())


def _without_section_heads(pages: list[list[Line]]) -> list[list[Line]]:
    """Return the pages without the heads that one section repeats, such as "Notes to the Statements (continued)".

    The first of each stays, as the section's title, and so does every line that declares a unit.
    """
    counts = Counter(text for lines in pages for text in {line.text for line in lines[:_DEPTH]})
    bodies, seen = [], set[str]()
    for lines in pages:
        head = list(takewhile(lambda line: counts[line.text] >= _SECTION and len(line.cells) == 1, lines[:_DEPTH]))
        head = head if any(_SECTION_HEAD.search(line.text) for line in head) else []
        kept = [line for line in head if line.text not in seen or measure_declared(line.text) != Measure()]
        seen.update(line.text for line in head)
        bodies.append(kept + lines[len(head) :])
    return bodies


def _edge_lines(lines: list[Line]) -> tuple[list[Line], list[Line]]:
    downward = sorted(lines, key=lambda line: line.top)
    return downward[:_DEPTH], downward[: -_DEPTH - 1 : -1]


def _key(line: Line) -> tuple[str, int]:
    return re.sub(r"\d+", "#", line.text), round(line.top / 4)


def _is_page_number(line: Line) -> bool:
    return bool(re.fullmatch(r"\d{1,3}|[A-Z]-\d{1,3}", line.text)) and 270 < line.cells[0].left < 320


def _heads_columns(line: Line) -> bool:
    """Column headers and rows of figures recur too, and are not margins."""
    numbered = re.search(r"\d ?\(\d{1,3}\)$", line.text)  # "6 (15)" is a page number
    return not numbered and sum(is_amount(cell.text) or is_period(cell.text) for cell in line.cells) > 1
