"""How well the period of a fact fits the one that is wanted."""

from tieout.core.periods import INSTANT, MONTH, TO_DATE, Period

_ALIKE, UNDATED, _OTHER_YEAR, NOT_CURRENT = 0.02, 0.06, 0.1, 0.12  # what each costs in fit


def mismatch(wanted: Period, found: Period) -> float | None:
    """Return how loosely a fact's period fits, or None if it is another period."""
    end, length = _end_mismatch(wanted, found), _length_mismatch(wanted, found)
    return None if end is None or length is None else max(end, length)


def _end_mismatch(wanted: Period, found: Period) -> float | None:
    if wanted.end and found.end:
        days = 15 if MONTH in (wanted.months, found.months) else 31
        return 0 if abs((wanted.end - found.end).days) <= days else None
    if wanted.year != found.year:
        return _OTHER_YEAR if found.end and _may_go_by(wanted, found, found.end.year, found.end.month) else None
    if wanted.quarter and found.quarter:
        return 0 if wanted.quarter == found.quarter else None
    if wanted.quarter and found.end:  # the fiscal calendar is not known
        return _ALIKE if wanted.quarter == (found.end.month + 2) // 3 else UNDATED
    if wanted.end and found.quarter and found.interim:
        return _ALIKE if found.quarter == (wanted.end.month + 2) // 3 else UNDATED
    is_year_end = found.quarter == 4 if found.quarter else not found.end or found.end.month == 12
    return 0 if is_year_end or wanted.end else _ALIKE


def _may_go_by(wanted: Period, found: Period, year: int, month: int) -> bool:
    """Return whether a date may go by another year than its fiscal one, as it does in a calendar that is not known."""
    if wanted.end or wanted.year == year:
        return wanted.year == year and not wanted.quarter and not found.interim
    if found.months == 3 and wanted.quarter in (1, 2):  # an autumn quarter may open the next fiscal year
        return not found.quarter and year == wanted.year - 1 and month >= 9
    return not found.interim and not found.quarter and year == wanted.year + 1 and month < 3


def _length_mismatch(wanted: Period, found: Period) -> float | None:
    if found.months == INSTANT or wanted.interim == found.interim:
        return 0
    if not found.interim:  # a year, or a figure that does not say how long a time it is for
        return None if found.months else _ALIKE if wanted.end and found.end else UNDATED
    if TO_DATE in (wanted.months, found.months):
        return _ALIKE if wanted.interim else None
    return _ALIKE if wanted.end and not wanted.months else None
