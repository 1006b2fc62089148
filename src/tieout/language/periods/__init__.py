"""The one period parser, for headers, sentences and questions.

`scanning` finds the pieces, such as "three months" and "June 30, 2024", and `joining` joins those that stand together.
Headers are read here. `sentences` reads running text, with the `idioms` that only it has.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from tieout.core.dates import YEAR
from tieout.core.numbers import Convention
from tieout.core.periods import MONTH, UNKNOWN_CALENDAR, FiscalCalendar, Period
from tieout.core.text import bare
from tieout.language.periods.joining import IN_HEADER, joined
from tieout.language.periods.scanning import pieces_in
from tieout.language.periods.words import NOTHING, PeriodWords

_USUAL = Convention()
_SHORT_DATE = re.compile(r"(?<![\d.,])([0-4]\d)([01]\d)([0-3]\d)(?![\d.,])")
_NUMBERED_MONTH = re.compile(rf"({YEAR})(?:-?m|-)(0[1-9]|1[0-2])|(0?[1-9]|1[0-2])[/.]({YEAR})")
_AROUND_PERIOD = re.compile(r"\b(?:fiscal|year|fy|cy|ended|ending|as of|as at|at|per|yr\d*)\b|\(\w\)|[\W_]")


@lru_cache(maxsize=16384)
def period_words(text: str, convention: Convention = _USUAL) -> tuple[PeriodWords, ...]:
    """Return what a header, label or caption says of each period that it names."""
    folded = _SHORT_DATE.sub(r"20\1-\2-\3 ", bare(text).lower())
    if month := _numbered_month(folded):
        return (month,)
    return tuple(piece.words for piece in joined(folded, pieces_in(folded, convention), IN_HEADER))


def header_words(path: Sequence[str], convention: Convention = _USUAL) -> PeriodWords:
    """Return what the headers over a column say together. One that sets two periods against each other says nothing."""
    said = NOTHING
    for words in period_words(" ".join(path), convention)[::-1]:
        if words.year and said.year and words.year != said.year:
            return NOTHING
        said = said.within(words)
    return said


def parse_period(text: str, calendar: FiscalCalendar = UNKNOWN_CALENDAR) -> Period | None:
    """Return the one period that a header names."""
    return header_words((text,)).period(calendar)


@lru_cache(maxsize=16384)
def without_periods(text: str) -> str:
    """Return what a header or label says besides its periods."""
    folded = bare(text).lower()
    if _numbered_month(folded):
        return ""
    for _, start, end in reversed(joined(folded, pieces_in(folded, _USUAL), IN_HEADER)):
        text = f"{text[:start]} {text[end:]}"
    return " ".join(text.split()).strip(" ,:-–/")


@lru_cache(maxsize=16384)
def is_only_period(text: str) -> bool:
    """Return whether a text names a period with its year, and nothing else."""
    if len(text) > 60 or not any(map(str.isdigit, text)) or not any(words.year for words in period_words(text)):
        return False
    return not _AROUND_PERIOD.sub("", _SHORT_DATE.sub("", without_periods(text)).lower())


def _numbered_month(folded: str) -> PeriodWords | None:
    """Read "2024-03", "2024M03" and "3/2024". "2011-12" is left to be a broken year."""
    if not (found := _NUMBERED_MONTH.fullmatch(folded)):
        return None
    year, month = int(found[1] or found[4]), int(found[2] or found[3])
    is_broken_year = folded[4:5] == "-" and folded[5:].isdigit() and (year + 1) % 100 == month
    return None if is_broken_year else PeriodWords(year, month, months=MONTH)
