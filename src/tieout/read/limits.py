"""How much one input may hold. Each limit is far above what people really bring, and is tested before the work."""

from typing import NamedTuple

from tieout.core.errors import UnreadableError


class Limit(NamedTuple):
    most: int
    of: str
    remedy: str

    def check(self, count: float, source: str) -> None:
        if count > self.most:
            raise self.passed(source)

    def passed(self, source: str) -> UnreadableError:
        return UnreadableError(f"{source}: over the limit of {self.most:,} {self.of}; {self.remedy}")


MEGABYTE = 1_000_000

FILE_SIZE = Limit(500, "MB for a file", "split it")
TEXT_SIZE = Limit(100, "MB of text", "split it")
CHARACTERS = Limit(10_000_000, "characters of running text", "split it")
UNPACKED_SIZE = Limit(500, "MB when unpacked", "save the sheets or chapters that you need as a file of their own")
PAGES = Limit(5_000, "pages", "split it")
PIXELS = Limit(150_000_000, "pixels for a picture", "scan it at 300 dpi")
CELLS = Limit(1_500_000, "cells", "keep only the rows and columns that you need")
FIGURES = Limit(500_000, "figures in tables", "keep only the rows and columns that you need")
TEXT_CELLS = Limit(500_000, "cells in Word or HTML tables", "save the tables as CSV")
COLUMNS = Limit(25_000, "columns", "put the records in rows")
LINES = Limit(500_000, "lines or paragraphs", "split it")
SEPARATORS = Limit(10_000_000, "cells, empty ones included", "keep only the rows and columns that you need")
ELEMENTS = Limit(8_000_000, "elements of XML", "split it")
OBSERVATIONS = Limit(200_000, "observations of statistics", "download only the places and years that you need")
TAGS = Limit(1_500_000, "HTML tags", "split it")
NESTING = Limit(10, "levels of attachments", "save the inner attachment and give that")
ATTACHMENTS = Limit(500, "attachments", "save those that you need and give them")
DEPTH = Limit(200, "levels of elements inside one another", "save it again in a simpler form")
