"""Running heads and page numbers in HTML that is set in pages, as filings are."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

from tieout.read.document import Block, Passage

_DEPTH = 4  # lines from the top and from the bottom
_LONGEST_LINE = 140
_FEWEST_PAGES, _LEAST_SHARE = 4, 0.1  # the notes have a running head of their own


def without_furniture(pages: Sequence[Sequence[Block]]) -> tuple[list[Block], list[Passage]]:
    """Return the body, and one copy of each line that recurs at the edge of many pages.

    The first of a running head stays in the body too, since it may be the title of the part that it runs over.
    """
    edges = [(_edge(page[:_DEPTH]), _edge(page[: -_DEPTH - 1 : -1])) for page in pages]
    seen = Counter(key for top, bottom in edges for key in {_key(block) for block in (*top, *bottom)})
    often = max(_FEWEST_PAGES, _LEAST_SHARE * len(pages))
    firsts: dict[str, Block] = {}
    running = set()
    for top, bottom in edges:
        for side in (top, bottom):
            for block in takewhile(lambda block: seen[_key(block)] >= often, side):
                if firsts.setdefault(_key(block), block) is not block or side is bottom:
                    running.add(id(block))
    body = [block for page in pages for block in page if id(block) not in running]
    return body, [Passage.of(block.lines) for block in firsts.values()]


def _edge(blocks: Sequence[Block]) -> list[Block]:
    """A footer may be set as a table of one row, with the page number in a cell of its own."""
    return list(takewhile(lambda block: len(block.lines) < 3 and len(_key(block)) < _LONGEST_LINE, blocks))


def _key(block: Block) -> str:
    return re.sub(r"\b\d{1,3}\b", "#", " ".join(line.text for line in block.lines))
