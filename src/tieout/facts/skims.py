"""Which pages of a long PDF hold its statements, told from their bare text, and whether they are enough."""

import re
from collections.abc import Collection, Iterable, Iterator

from tieout.facts.parts import STATEMENTS, is_scope, kind_of_title, opens_report
from tieout.facts.source import Source

_FIGURE = re.compile(r"\d[\d,.]+")
_FEWEST_FIGURES = 8  # on the page of a statement, with the years of its headers
_TABULAR = 60  # characters for each figure, at most, on a page that is mostly a table
_LONGEST_TITLE = 130  # characters
_MOST_ON_DIVIDER = 300  # characters, with its margins
_RUN_ON = re.compile(r" (?:(?<=[a-z] )[A-Z]{2}|[(\d]|For the |Years? Ended)")  # PDFium may join two lines


def pages_of(kinds: Collection[str], texts: Iterable[str]) -> Iterator[int]:
    """Yield each page with figures and the title of such a part, and those after it as long as that part may go on.

    A page on which a second report may open is kept too, since that ends the first. So is one that only
    says whose statements follow.
    """
    goes_on, part = False, ""
    for number, text in enumerate(texts, 1):
        titles = {title: kind for title in _titles(text) if (kind := kind_of_title(title))}
        figures = len(_FIGURE.findall(text)) if titles or goes_on else 0
        is_divider = len(text) < _MOST_ON_DIVIDER and any(map(is_scope, text.splitlines()))
        is_titled = figures >= _FEWEST_FIGURES and any(kind in kinds for kind in titles.values())
        if is_titled or goes_on or is_divider or any(opens_report(kind, title) for title, kind in titles.items()):
            yield number
        part = [part, *titles.values()][-1]
        goes_on = is_titled or (goes_on and (len(text) <= _TABULAR * figures or part == "overview"))


def has_statements(skimmed: Source, kinds: Collection[str]) -> bool:
    """Return whether it has these statements, each with its scale. What it lacks may be on a page that was left out."""
    statements = [section for section in skimmed.sections if section.kind in STATEMENTS]
    is_scaled = all(table.setting.measure.scale for section in statements for table in section.tables)
    return is_scaled and {section.kind for section in statements}.issuperset(kinds)


def _titles(text: str) -> Iterator[str]:
    lines = (line for line in map(str.lstrip, text.split("\r\n")) if line[:1].isupper())  # a bare "\n" is a space
    for line in (" ".join(line.split()) for line in lines):
        title = line[: cut.start()] if (cut := _RUN_ON.search(line)) else line
        if 3 < len(title) <= _LONGEST_TITLE and title[-1] not in ".,":
            yield from (title, line) if len(line) <= _LONGEST_TITLE and not line[-1].isdigit() else (title,)
