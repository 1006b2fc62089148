"""How well the period of a fact fits the one that is wanted."""

from tieout.core.dates import Period

UNDATED, _OTHER_YEAR, _OTHER_PART, NOT_CURRENT = 0.06, 0.1, 0.15, 0.12  # what each costs in fit


def mismatch(wanted: Period, found: Period) -> float | None:
    """How loosely a fact's period fits, or None if it is another period."""
    if wanted.year != found.year:
        return _OTHER_YEAR if found.end and not wanted.end and _may_go_by(wanted, found, found.end.month) else None
    if wanted.end and found.end and abs((wanted.end - found.end).days) > 31:
        return None
    if wanted.part == found.part:
        return 0.02 if found.end and not wanted.end and found.end.month != 12 else 0
    parts = {wanted.part, found.part}
    if None in parts:
        return 0.02 if wanted.end and found.end else UNDATED if wanted.part else _OTHER_PART
    return 0.02 if "3 months" in parts and any(str(part).startswith("Q") for part in parts) else None


def _may_go_by(wanted: Period, found: Period, month: int) -> bool:
    """A year that ends in January often goes by the one before, and an autumn quarter may open the next fiscal year."""
    if found.part == "3 months" and wanted.part in ("Q1", "Q2"):
        return found.year == wanted.year - 1 and month >= 9
    return not found.part and found.year == wanted.year + 1 and month < 3
