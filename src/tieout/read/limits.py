"""How much one input may hold. Each limit is far above what people really bring, and is tested before the work."""

from typing import NamedTuple

from tieout.core.errors import UnreadableError


class OverLimitError(UnreadableError):
    """An input holds more than a limit allows."""


class Limit(NamedTuple):
    most: int
    of: str
    remedy: str

    def check(self, count: float, source: str) -> None:
        if count > self.most:
            raise self.passed(source)

    def passed(self, source: str) -> UnreadableError:
        return OverLimitError(f"{source}: over the limit of {self.most:,} {self.of}; {self.remedy}")


MEGABYTE = 1_000_000

_FEWER = "keep only the rows and columns that you need"

FILE_SIZE = Limit(500, "MB for a file", "split it")
TEXT_SIZE = Limit(100, "MB of text", "split it")
UNPACKED_SIZE = Limit(500, "MB when unpacked", "save the sheets or chapters that you need as a file of their own")
CHARACTERS = Limit(5_500_000, "characters of text", "split it")
LINES = Limit(500_000, "lines or paragraphs", "split it")
MAIL_LINES = Limit(2_000_000, "lines in a mail with its attachments", "save those that you need and give them")
PAGES = Limit(5_000, "pages", "split it")
PIXELS = Limit(150_000_000, "pixels for a picture", "scan it at 300 dpi")
ALL_CELLS = Limit(5_000_000, "cells, empty ones included", _FEWER)
CELLS = Limit(1_000_000, "cells", _FEWER)
TEXT_CELLS = Limit(300_000, "cells in a text's tables", "save the tables as CSV")
FIGURES = Limit(600_000, "figures in tables", _FEWER)
COLUMNS = Limit(16_384, "columns", "put the records in rows")
OBSERVATIONS = Limit(150_000, "observations", "download only the places and years that you need")
ELEMENTS = Limit(5_000_000, "XML elements", "split it")
TAGS = Limit(1_000_000, "tags of HTML or RTF", "split it")
NESTING = Limit(10, "levels of attachments", "save the inner attachment and give that")
ATTACHMENTS = Limit(500, "attachments", "save those that you need and give them")
DEPTH = Limit(200, "levels of elements inside one another", "save it again in a simpler form")


def checked_text(text: str, source: str) -> str:
    """Return a plain text that is within the limits. Pipes and tabs may part the cells of its tables."""
    CHARACTERS.check(len(text), source)
    LINES.check(lines := max(text.count("\n"), text.count("\r")), source)
    TEXT_CELLS.check(text.count("|") + text.count("\t") - lines, source)
    return text
