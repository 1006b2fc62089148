"""How a flow for a period that is not printed follows from periods that are."""

from collections import deque
from collections.abc import Iterator, Sequence
from string import ascii_lowercase

from tieout.core.periods import MONTH, QUARTER, YEAR_LONG, Period, nearest_month_end

Span = tuple[int, int]  # the month before a period's first, and its last, on one count of months
Term = tuple[int, Period]  # 1 to add it, -1 to subtract it


def derivation(wanted: Period, printed: Sequence[Period]) -> tuple[str, tuple[Period, ...]] | None:
    """Return the shortest formula over a, b, c... that gives a flow for a period, and the periods that they stand for.

    Q4 is "a - b" of the year and its first nine months. A printed period gives "a". It is None if no sum is exact.
    """
    for span_of in (_by_dates, _by_names):
        spans = {span: period for period in reversed(printed) if (span := span_of(period))}
        if (span := span_of(wanted)) and (terms := _shortest_path(span, spans)):
            terms.sort(key=lambda term: (-term[0], term[1].order))
            signed = (
                f"{'+' if sign > 0 else '-'} {name}" for (sign, _), name in zip(terms, ascii_lowercase, strict=False)
            )
            return " ".join(signed).removeprefix("+ "), tuple(period for _, period in terms)
    return None


def _by_dates(period: Period) -> Span | None:
    if not period.end or (period.months or 0) < MONTH:
        return None
    end = nearest_month_end(period.end)
    last = YEAR_LONG * end.year + end.month
    return last - (period.months or 0), last


def _by_names(period: Period) -> Span | None:
    """Return its place in fiscal years. A year that says nothing of its length is a whole one."""
    months = YEAR_LONG if period.months is None and not period.end and not period.quarter else period.months or 0
    quarter = period.quarter or (4 if months == YEAR_LONG else None)
    if not quarter or not QUARTER <= months <= YEAR_LONG:
        return None
    last = YEAR_LONG * period.year + QUARTER * quarter
    return last - months, last


def _shortest_path(wanted: Span, spans: dict[Span, Period]) -> list[Term] | None:
    """Return the fewest periods that lead from a span's start to its end. One that is walked backward is subtracted."""
    paths: dict[int, list[Term]] = {wanted[0]: []}
    waiting = deque(paths)
    while waiting and wanted[1] not in paths:
        here = waiting.popleft()
        for there, term in _steps_from(here, spans):
            if there not in paths and len(paths[here]) < YEAR_LONG:
                paths[there] = [*paths[here], term]
                waiting.append(there)
    return paths.get(wanted[1])


def _steps_from(month: int, spans: dict[Span, Period]) -> Iterator[tuple[int, Term]]:
    for (start, end), period in sorted(spans.items()):
        if month in (start, end):
            yield (end, (1, period)) if month == start else (start, (-1, period))
