"""Numbers in running text into facts."""

import re
from collections.abc import Iterator

from tieout.core.amounts import Amount
from tieout.core.dates import DAY_OF_YEAR, Period, find_dates, find_years
from tieout.core.facts import Fact
from tieout.core.numbers import Number, find_numbers
from tieout.core.text import bare
from tieout.core.units import Measure, measure_around
from tieout.facts.tables import Setting
from tieout.read.document import Text

_SENTENCE_END = re.compile(r"(?<=[^\W\d_]{2}[.!?]|.[\d%)][.!?]) (?=[A-ZÅÄÖÜ“\"•])")
_IDENTIFIER = re.compile(
    r"\d{6}[-–]\d{4}|\b\d{4}:\d+|\b\d+[-–][A-Z]\b|\b(?:not|note|item|sida|page|nr|no|section|rule)\.? \d[\d.]*", re.I
)
_LABEL_WORDS = 12


def sentences(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    for end in _SENTENCE_END.finditer(text):
        yield start, end.start()
        start = end.end()
    yield start, len(text)


def amount_at(text: str, number: Number) -> tuple[Amount, int, int]:
    """A number in a sentence with the unit and scale written around it, and the span of it all."""
    measure, start, end = measure_around(text, number.start, number.end)
    return Amount.printed(number.value, measure.unit, measure.scale or 1), start, end


def read_prose(content: Text, setting: Setting) -> Iterator[Fact]:
    """A table's scale never reaches prose: a sentence spells out its own."""
    for offset, end in sentences(content.text):
        sentence = content.text[offset:end]
        numbers = list(find_numbers(sentence, setting.convention))
        if not numbers:
            continue
        dates = [(span.value.year, span.start, span.end) for span in find_dates(sentence) if span.value]
        years = [year for year in find_years(sentence) if not any(d[1] <= year[1] < d[2] for d in dates)]
        names = [m.span() for pattern in (_IDENTIFIER, DAY_OF_YEAR) for m in pattern.finditer(bare(sentence))]
        lead = 0
        for number in numbers:
            has_unit = measure_around(sentence, number.start, number.end)[0] != Measure()
            taken = [*names, *(when[1:] for when in (dates if has_unit else dates + years))]
            if any(start <= number.end - 1 < stop for start, stop in taken):
                continue
            amount, start, stop = amount_at(sentence, number)
            label = " ".join(sentence[lead:start].split()[-_LABEL_WORDS:]) or " ".join(sentence[stop:].split()[:4])
            evidence = content.evidence(setting.source, offset + start, offset + stop)
            yield Fact(
                amount, label, setting.section, _nearest(dates + years, start, stop), evidence, sentence=sentence
            )
            lead = stop


def _nearest(years: list[tuple[int, int, int]], start: int, end: int) -> Period | None:
    others = [year for year in years if year[2] <= start or year[1] >= end]
    return Period(min(others, key=lambda year: max(year[1] - end, start - year[2]))[0]) if others else None
