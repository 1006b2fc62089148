"""How well the period of a fact fits the one that is wanted."""

from enum import IntEnum

from tieout.core.periods import INSTANT, MONTH, QUARTER, TO_DATE, Period


class PeriodFit(IntEnum):
    """From the closest fit to the loosest."""

    EXACT = 0
    ALIKE = 1  # one of the two leaves something unsaid, and the usual reading makes them agree
    UNDATED = 2  # the fact does not say enough to tell
    OTHER_YEAR = 3  # they agree only if the fiscal year goes by another year than its last day's
    NOT_CURRENT = 4  # no period was named, and the fact is not for the report's own


def mismatch(wanted: Period, found: Period) -> PeriodFit | None:
    """Return how loosely a fact's period fits, or None if it is another period."""
    end, length = _end_mismatch(wanted, found), _length_mismatch(wanted, found)
    return None if end is None or length is None else max(end, length)


def _end_mismatch(wanted: Period, found: Period) -> PeriodFit | None:
    if wanted.end and found.end:
        days = 15 if MONTH in (wanted.months, found.months) else 31
        return PeriodFit.EXACT if abs((wanted.end - found.end).days) <= days else None
    if wanted.year != found.year:
        may_fit = found.end and _may_go_by(wanted, found, found.end.year, found.end.month)
        return PeriodFit.OTHER_YEAR if may_fit else None
    if wanted.quarter and found.quarter:
        return PeriodFit.EXACT if wanted.quarter == found.quarter else None
    if wanted.quarter and found.end:  # the fiscal calendar is not known
        if wanted.quarter == (found.end.month + 2) // 3:
            return PeriodFit.ALIKE
        return None if found.months == INSTANT else PeriodFit.UNDATED
    if wanted.end and found.quarter and found.interim:
        return PeriodFit.ALIKE if found.quarter == (wanted.end.month + 2) // 3 else PeriodFit.UNDATED
    is_year_end = found.quarter == 4 if found.quarter else not found.end or found.end.month == 12
    if is_year_end or wanted.end:
        return PeriodFit.EXACT
    is_whole_year = wanted.months and not wanted.interim
    return None if is_whole_year and found.quarter else PeriodFit.ALIKE


def _may_go_by(wanted: Period, found: Period, year: int, month: int) -> bool:
    """Return whether a date may go by another year than its fiscal one, as it does in a calendar that is not known."""
    if wanted.end or wanted.year == year:
        is_not_midyear = not wanted.months or found.quarter in (None, 4)
        return wanted.year == year and not wanted.quarter and not found.interim and is_not_midyear
    if found.months == QUARTER and wanted.quarter in (1, 2):  # an autumn quarter may open the next fiscal year
        return not found.quarter and year == wanted.year - 1 and month >= 9
    return not found.interim and not found.quarter and year == wanted.year + 1 and month < 3


def _length_mismatch(wanted: Period, found: Period) -> PeriodFit | None:
    if found.months == INSTANT or wanted.interim == found.interim:
        return PeriodFit.EXACT
    if not found.interim:  # a year, or a figure that does not say how long a time it is for
        return None if found.months else PeriodFit.ALIKE if wanted.end and found.end else PeriodFit.UNDATED
    if TO_DATE in (wanted.months, found.months):
        other = found if wanted.months == TO_DATE else wanted
        is_from_start = other.months != QUARTER or other.quarter == 1
        is_placed = wanted.months != QUARTER or found.end or found.quarter
        return PeriodFit.ALIKE if wanted.interim and is_from_start and is_placed else None
    return PeriodFit.ALIKE if wanted.end and not wanted.months else None
