"""A report's fiscal calendar and its own period, from the headers of its statements and from its cover."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta

from tieout.core.periods import QUARTER, UNKNOWN_CALENDAR, YEAR_LONG, FiscalCalendar, Period, nearest_month_end
from tieout.facts.dimensions import dimensions_in
from tieout.facts.parts import STATEMENTS, Part
from tieout.facts.periods import column_words
from tieout.facts.tagged import period_of
from tieout.language.periods import period_words
from tieout.language.periods.words import NOTHING, PeriodWords
from tieout.read.document import Document, Passage

_COVER_BLOCKS, _COVER_LINE = 40, 160
_CAPTION_BLOCKS = 3
_COVER = re.compile(r"(?i)\b(?:end(?:ed|ing)|report|results|räkenskapsår|rapport|bericht|accounts|earnings)")
_FISCAL_YEAR = re.compile(r"(?i)\b(?:fiscal(?: year)?|FY) ?(20\d\d)\b")
_WEEK = timedelta(7)


def calendar_of(parts: Sequence[Part], document: Document) -> FiscalCalendar:
    """Return the calendar. Its `month` stays unknown unless a statement or a stated length shows when years end."""
    statements = [part for part in parts if part.kind in STATEMENTS]
    columns = Counter[Period]()
    latest = Counter[Period]()
    for periods, rows in _tables(statements or parts, document):
        columns.update(periods)
        latest[max(periods, key=lambda period: period.order[:3])] += rows
    if not any(period.end for period in columns):
        latest = Counter(_tagged(document)) or latest
        columns = latest if document.tags.numbers else columns
    cover = _on_cover(document)
    now = _own_period(latest, columns, cover)
    if not now:
        return UNKNOWN_CALENDAR
    ends = tuple(sorted({period.end for period in columns if period.end}))
    month = _year_end_month(now, list(columns), cover, bool(statements))
    if not month:
        return FiscalCalendar(ends=ends, now=now)
    calendar = FiscalCalendar(month, 0, ends)
    calendar = replace(calendar, lag=_lag(calendar.named(now), month, list(columns), document))
    return replace(calendar, now=calendar.dated(_with_length(calendar.named(now), list(columns))))


def _tables(parts: Sequence[Part], document: Document) -> Iterator[tuple[list[Period], int]]:
    """Yield the periods of each table's columns of actual figures, and how many rows it has."""
    for part in parts:
        above: list[str] = []
        for block in part.blocks:
            if isinstance(block, Passage):
                above = [*above[1 - _CAPTION_BLOCKS :], block.text[-_COVER_LINE:]]
                continue
            said = zip(column_words(block, above, document.convention), block.headers, strict=True)
            actual = (words for words, header in said if words.year and not dimensions_in(header).scenario)
            if periods := [period for words in actual if (period := words.period(UNKNOWN_CALENDAR))]:
                yield periods, len(block.rows)


def _tagged(document: Document) -> Iterator[Period]:
    """Yield the period of each tagged number that ends when the latest tagged duration does."""
    contexts = [tag.context for tag in document.tags.numbers.values() if not tag.context.members]
    end = max(
        (context.end for context in contexts if context.start), default=max((c.end for c in contexts), default=None)
    )
    return (period_of(context, UNKNOWN_CALENDAR) for context in contexts if context.end == end)


def _on_cover(document: Document) -> PeriodWords:
    """Return the period in the title, as in "for the third quarter of fiscal 2024, ended June 29, 2024"."""
    for block in document.blocks[:_COVER_BLOCKS]:
        if isinstance(block, Passage) and len(block.text) < _COVER_LINE and _COVER.search(block.text):
            said = period_words(block.text, document.convention)
            if any(words.has_length for words in said) and any(words.year for words in said):
                first, *others = sorted(said, key=lambda words: not words.day)
                return first.within(others[0]) if others else first
    return NOTHING


def _own_period(latest: Counter[Period], columns: Counter[Period], cover: PeriodWords) -> Period | None:
    """Return the latest period of most tables. One with a date goes before one that has only its year."""
    titled = cover.period(UNKNOWN_CALENDAR)
    years = Counter[int]()
    for period, rows in latest.items():
        years[period.year] += rows
    if not years:
        return titled
    year = years.most_common(1)[0][0]
    dated = [period for period in latest if period.end and period.year == year]
    dated = dated or [p for p in latest if p.end and p.year == year + 1 and p.end.month <= QUARTER]
    own = max(dated or (period for period in latest if period.year == year), key=latest.__getitem__)
    if titled and not own.end and titled.year == own.year and own.quarter in (None, titled.quarter or own.quarter):
        return titled if not own.months else replace(own, end=titled.end)
    alike = (period for period in columns if period.months and period.order[:3] == own.order[:3])
    return min(alike, key=lambda period: (period.months != YEAR_LONG or not period.quarter, period.months), default=own)


def _year_end_month(now: Period, columns: Sequence[Period], cover: PeriodWords, has_statements: bool) -> int | None:
    if not now.end:
        return None
    month = nearest_month_end(now.end).month
    lengths = {period.months for period in columns if period.end == now.end} | {now.months}
    earlier = [p.end for p in columns if p.end and not p.months and 2 * _WEEK < now.end - p.end < 49 * _WEEK]
    if so_far := max(lengths & {6, 9} or {0}):  # type: ignore[type-var]
        return (month - so_far - 1) % 12 + 1
    is_report = has_statements or bool(lengths & {QUARTER, YEAR_LONG})
    if is_report and len(set(earlier)) == 1 and (QUARTER in lengths or lengths == {None}):
        return nearest_month_end(earlier[0]).month  # an interim balance sheet looks back to the year's end
    if quarter := now.quarter or (cover.quarter if cover.month == now.end.month else None):
        return (month - QUARTER * quarter - 1) % 12 + 1
    named = [period for period in columns if period.quarter and period.months == QUARTER and not period.end]
    if named and (latest := max(named, key=lambda period: period.order)).quarter and QUARTER in lengths:
        return (month - QUARTER * latest.quarter - 1) % 12 + 1  # "2Q24" beside "three months ended June 30"
    is_annual = any(months and months >= YEAR_LONG for months in lengths) or (has_statements and QUARTER not in lengths)
    return month if is_annual else None


def _lag(now: Period, month: int, columns: Sequence[Period], document: Document) -> int:
    """Return 1 if a year that ends in January or February goes by the one before, as many retailers' do."""
    if month > 2:
        return 0
    if named := [period.year for period in columns if not period.end]:
        return int(max(named) == now.year - 1)
    texts = (line.text for block in document.blocks for line in block.lines)
    said = Counter(int(year) for text in texts for year in _FISCAL_YEAR.findall(text))
    return int(2 * said[now.year] < said[now.year - 1])


def _with_length(now: Period, columns: Sequence[Period]) -> Period:
    """A report that ends a year is about that year, though it may have the last quarter too."""
    lengths = {period.months for period in columns if _ends_with(period, now.end)}
    if now.quarter == 4 and (YEAR_LONG in lengths or not now.months):
        return now if (now.months or 0) >= YEAR_LONG else replace(now, months=YEAR_LONG, start=None)
    return now if now.months else replace(now, months=now.quarter and QUARTER * now.quarter)


def _ends_with(period: Period, end: date | None) -> bool:
    return bool(end and period.end and abs(period.end - end) <= _WEEK)
