"""Single cells: tidied, mended where a filing cut them up, and told apart by what they hold."""

import random
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import pairwise
from string import ascii_uppercase

from tieout.core.units import is_amount
from tieout.read.document import Text
from tieout.read.layout.kinds import is_period
from tieout.read.runs import SYMBOL_FONT, symbol_meant

Cells = list[Text]  # a row's cells that hold something, each knowing its columns

_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\u200b-\u200f\u202a-\u202e\u2060\ufeff\xad\x00-\x08\x0e-\x1b]")
_SPACES = re.compile(r"\s{2,}|[^\S \xa0\u202f\u2009]")
_DECOMPOSED = re.compile("[^\u0300-\u036f][\u0300-\u036f]+|[\uff01-\uff5e]")  # or at full width
_BAR = re.compile("[―‒]")
_HAIR_SPACE = re.compile(r"(?<=[\d.,(])[\u200a\u2006](?=[\d.,)])")
_UNTIDY = re.compile(
    "|".join(
        (
            _INVISIBLE.pattern,
            _SPACES.pattern,
            _BAR.pattern,
            SYMBOL_FONT.pattern,
            "[\u0300-\u036f\uff01-\uff5e]",
            r"^\s|\s$",
        )
    )
)
_ODD = re.compile("[―‒\u0300-\u036f\uff01-\uff5e]")  # all of that which `isprintable` lets pass
_SAMPLED = 30_000  # cells
_OPENS = re.compile(r"(?:[A-Z]{0,2}\$|[€£¥₹]) ?\(?|\(")
_CLOSES = re.compile(r"\) ?%?|% ?\)?|€|\([A-Za-z]\)")
_NO_VALUE = re.compile(
    r"\.{2,3}|…|:|\*{1,2}|\?+|n[./]? ?[am]\.?|nan|null|none|#[a-z/0]+[!?]?|t\.?b\.?[dac]\.?|k\. ?a\.|n\. ?v\.|i\. ?u\.",
    re.IGNORECASE,
)
_NOT_YET = re.compile(
    r"pending|unknown|missing|withheld|confidential|suppressed|not (?:yet )?\w+|to (?:be \w+|come|follow)|no data|"
    r"saknas|okänt|offen|unbekannt|folgt|\[?x\]?",
    re.IGNORECASE,
)
_ERROR = re.compile(r"#(?!N/A)[A-Z]")  # of a formula
_LIKE_A_FIGURE = re.compile(r"[^\w(]{0,2} ?\(?(?:\d+[.,])+\d+\)? ?[A-Za-z]{1,3}")  # "100.00 est"
_HEADS = re.compile(r"\d ?(?:years?|år|jahre?)$|^20[0-4]\d ?[^\d\s.,%)]", re.IGNORECASE)  # "5 years", "2019 €m"
_SURELY_FIGURE = re.compile(  # a short cut past the parser, for shapes that no year or date has
    r"(?=.{1,24}$)-?(?:[0-9]+(?:[.,][0-9]+|(?<![0-9]{4}))|[0-9]{5,7}|[0-9]{9,}|[1-9][0-9]{0,2}(?:,[0-9]{3})+\.[0-9]+)"
)


@cache
def column_name(column: int) -> str:
    """As spreadsheets name them, from 0: A, B, ... Z, AA."""
    return (column_name(column // 26 - 1) if column >= 26 else "") + ascii_uppercase[column % 26]


@lru_cache(maxsize=1024)
def extent_of(start: int, end: int) -> tuple[int, int]:
    """Return a pair that all the cells of a column share, to save memory."""
    return start, end


def tidy(cell: Text) -> Text:
    """Without invisible characters, and with single spaces."""
    text = cell.text
    is_plain = text.isprintable() and "  " not in f" {text} " and (text.isascii() or not _ODD.search(text))
    if is_plain or not _UNTIDY.search(text):
        return cell
    cell = cell.sub(_INVISIBLE).sub(_HAIR_SPACE).sub(_SPACES, " ").sub(_BAR, "—")
    cell = cell.sub(SYMBOL_FONT, symbol_meant)
    cell = cell.sub(_DECOMPOSED, lambda match: unicodedata.normalize("NFKC", match[0]))
    return cell.part(len(cell.text) - len(cell.text.lstrip()), len(cell.text.rstrip()))


def is_piece(cell: Text) -> bool:
    return (
        len(cell.text) < 5
        and not cell.text.isalnum()
        and bool(_OPENS.fullmatch(cell.text) or _CLOSES.fullmatch(cell.text))
    )


def mended(row: Cells) -> Cells:
    """Filings set "$", ")" and "%" in cells of their own. The amount keeps its own cell's name."""
    if not any(map(is_piece, row)):
        return row
    cells: Cells = []
    for cell in row:
        last = cells[-1] if cells else None
        heads_years = len(cells) == 1 and counts_up(row)  # "$" in the corner of a table
        if last and _OPENS.fullmatch(last.text) and is_amount(cell.text) and not heads_years:
            cells[-1] = replace(Text.joined([last, cell], ""), cell=cell.cell)
        elif last and _CLOSES.fullmatch(cell.text) and is_figure(last.text) and not is_piece(last):
            cells[-1] = replace(Text.joined([last, cell], ""), columns=last.columns)
        else:
            cells.append(cell)
    return cells


@lru_cache(maxsize=4096)
def is_figure(text: str) -> bool:
    """An amount, or a mark that stands in for one. A bare year may be either, and is not counted."""
    if len(text) >= 60 or _SURELY_FIGURE.fullmatch(text):
        return len(text) < 60
    stands_in = _NO_VALUE.fullmatch(text) or (_LIKE_A_FIGURE.fullmatch(text) and not is_amount(text))
    return bool(stands_in) or (is_amount(text) and not is_period(text) and not _HEADS.search(text))


def figures_in(rows: Sequence[Sequence[str]]) -> int:
    """Return about how many figures some rows of cells have, from a sample. Too few to matter count as none."""
    if (cells := sum(map(len, rows))) < _SAMPLED:
        return 0
    sample = random.Random(0).sample(rows, max(1, len(rows) * _SAMPLED // cells))
    figures = sum(is_figure(text) and not is_gap(text) for row in sample for text in row if text)
    return figures * len(rows) // len(sample)


def is_value(text: str) -> bool:
    return is_figure(text) or is_amount(text)


@lru_cache(maxsize=1024)
def is_gap(text: str) -> bool:
    """Return whether a cell says that its figure is missing."""
    return bool(_NO_VALUE.fullmatch(text) or _NOT_YET.fullmatch(text))


def is_unreadable(text: str) -> bool:
    """Neither an amount or a date, nor a sign that there is none."""
    if _SURELY_FIGURE.fullmatch(text):
        return False
    return bool(_ERROR.match(text)) or not (_NO_VALUE.fullmatch(text) or is_amount(text) or is_period(text))


def counts_up(cells: Sequence[Text]) -> bool:
    """Whether cells are years side by side, each next to the last or the same as another."""
    years = sorted({int(cell.text) for cell in cells if cell.text.isdecimal() and is_period(cell.text)})
    return len(years) > 1 and all(later - earlier == 1 for earlier, later in pairwise(years))
