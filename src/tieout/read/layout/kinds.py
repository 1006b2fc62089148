"""What a line looks like on its own."""

import re
from enum import Enum, auto
from functools import lru_cache
from itertools import pairwise

from tieout.core.dates import DATE, DAY_OF_YEAR, YEAR
from tieout.core.patterns import lazy
from tieout.core.text import bare
from tieout.core.units import is_amount
from tieout.read.document import Line, Text

NOTE_HEADING = re.compile(r"(?:not|note)\.? ?(?:nr\.? ?)?\d{1,2}[a-z]?(?![\d%]|[.,]\d)[\s.,:–—-]*", re.IGNORECASE)
_PART = r"(?:q[1-4]|[1-4]q|h[12]|[12]h)"  # of a year
_SHORT = rf"(?:{_PART}[ -]?(?:fy ?)?['’]?(?:{YEAR}|\d\d)|(?:fy ?)?{YEAR}[ -]?{_PART}|fy ?['’]?\d\d(?: {_PART})?)"
_WHEN = rf"(?:{DATE}|{_SHORT}|(?:fy ?|fiscal )?{YEAR}(?: ?[-/] ?(?:{YEAR}|\d\d))?|\d{{6}} ?- ?\d{{6}})"
_PERIODS = lazy(rf"(?:- ?)?{_WHEN}(?:(?: ?-{{1,2}} ?| ){_WHEN})*(?: ?-| ?\*+| ?\(\w\))?", re.IGNORECASE)
_MAY_BE_PERIOD = re.compile(r"\d{4}|\d\D+\d\d(?!\d)|[Ff][Yy]")  # spares most amounts and labels the long pattern
_TIME_WORDS = re.compile(
    r"\b(?:ended|ending|as (?:of|at)|(?:months|weeks|quarters?|half|year.to.date)$)", re.IGNORECASE
)
_DURATION = re.compile(r"[<>]? ?\d[\d –-]* (?:year|month|day)s?", re.IGNORECASE)  # as over a column of maturities
_REMARKS = re.compile(
    r"locat|classif|line item|caption|comment|remark|status|\bunits?\b|\btype|rating|currency|kommentar|enhet|einheit",
    re.IGNORECASE,
)
_PROSE_CELLS = 6
_DIGITS = r"[1-9]\d{0,2}(?:,\d{3})*(?:\.\d\d?)?"
_PLAIN_FIGURE = re.compile(rf"(?:\$ )?(?:{_DIGITS}|\({_DIGITS}\))", re.ASCII)  # spares most cells the parser
_ANY_YEAR = re.compile(rf"\b{YEAR}\b")


class Kind(Enum):
    FIGURES = auto()  # a row of a table
    PERIODS = auto()  # years or dates side by side
    WORDS = auto()  # several cells of words: headers, or a list of names and roles
    TEXT = auto()  # one stretch of words


@lru_cache(maxsize=8192)
def is_period(text: str) -> bool:
    return len(text) < 80 and bool(_MAY_BE_PERIOD.search(text) and _PERIODS.fullmatch(bare(text)))


def is_figure(cell: Text) -> bool:
    return len(cell.text) < 40 and _is_figure(cell.text)


@lru_cache(maxsize=8192)
def _is_figure(text: str) -> bool:
    return bool(_PLAIN_FIGURE.fullmatch(text)) or (is_amount(text) and not is_period(text))


def names_day(text: str) -> bool:
    return bool(DAY_OF_YEAR.search(bare(text)))


@lru_cache(maxsize=8192)
def names_time(text: str) -> bool:
    """Whether a header is a period or a part of one, such as "Six months ended" or "June 30,"."""
    return bool(_TIME_WORDS.search(text) or _ANY_YEAR.search(text)) or is_period(text) or names_day(text)


def kind_of(line: Line, indent: float) -> Kind:
    """`indent` is how far right a first cell must start to be a value rather than a label."""
    values = line.cells if line.cells[0].left > indent else line.cells[1:]
    if not values or (values is not line.cells and _is_prose(line)):
        return Kind.TEXT
    periods, figures = sum(is_period(cell.text) for cell in values), [cell for cell in values if is_figure(cell)]
    if periods and all(len(cell.text) == 1 and cell is values[0] for cell in figures):  # one may be a note reference
        return Kind.PERIODS
    is_header = values is line.cells or (line.bold and len(values) > 2 * len(figures))
    if figures and not (is_header and all(_DURATION.fullmatch(cell.text) for cell in figures)):
        return Kind.FIGURES
    return Kind.TEXT if len(line.cells) == 2 and is_note_heading(line) else Kind.WORDS


def _is_prose(line: Line) -> bool:
    """Whether a line is running text, which wide spaces have parted into cells."""
    cells = line.cells
    if len(cells) < _PROSE_CELLS or sum(len(cell.text) > 2 and cell.text.islower() for cell in cells[1:]) < 2:
        return False
    return all(after.left - before.right < line.height for before, after in pairwise(cells))


def heads_remarks(text: str) -> bool:
    """Whether a header is over words about each row, which may stand between its figures, and not over labels."""
    return len(text) < 60 and bool(_REMARKS.search(text))


def is_note_heading(line: Line) -> bool:
    return bool(NOTE_HEADING.match(line.cells[0].text)) and not line.text.endswith((").", ")"))


def is_sentence(line: Line) -> bool:
    words = line.text.split()
    return len(words) > 4 and words[-1].endswith(".") and len(words[-1]) > 4
