"""A table of contents, whose numbers are pages and no facts."""

import re
from collections.abc import Iterator

from tieout.facts.vocabulary import PARTS, ROWS
from tieout.read.document import Table

_PAGE = re.compile(r"(\d{1,3})(?: ?[-–] ?\d{1,3})?")
_FEWEST_ENTRIES = 3


def page_columns(table: Table, *titles: str) -> Iterator[int]:
    """Those that are headed so; and the last, if it counts up under such a title or beside a report's parts."""
    yield from (at for at, header in enumerate(table.headers) if len(header) < 12 and header in ROWS["page"])
    if not table.headers or table.headers[-1]:
        return
    pages = []
    for cell in (row.cells[-1] for row in table.rows if row.cells and row.cells[-1]):
        if not (page := _PAGE.fullmatch(cell.text)):
            return
        pages.append(int(page[1]))
    if len(pages) >= _FEWEST_ENTRIES and pages == sorted(pages):
        names = [row.name for row in table.rows]
        parts = sum(any(name in known for known in PARTS.values()) for name in names)
        if parts > 1 or any(title in ROWS["contents"] for title in (*titles, names[0])):
            yield len(table.headers) - 1
