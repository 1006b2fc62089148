"""Which rows of a list are its items, and which its totals."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from tieout.jobs.extract.agents.claim.figures import ASIDE, COMPONENTS, TOTALS, Figure, closes, signed

_FEWEST_UNNAMED = 3  # rows. Fewer amounts that no word explains may be any two facts of an account


def items_and_totals(rows: Sequence[Figure]) -> tuple[list[Figure], list[Figure]]:
    """Subtotals are neither."""
    rows = _as_owed(rows)
    if len(rows) > 2 and rows[-1].role in (None, *TOTALS) and any(row.role in ASIDE for row in rows):
        for role in (None, "payments"):
            whole = [replace(row, role=role) if row.role in ASIDE else row for row in rows[:-1]]
            if closes(whole, rows[-1:]):  # they are items after all
                return whole, list(rows[-1:])
    if rows and rows[-1].role == "subtotal" and all(row.role not in TOTALS for row in rows):  # a page may be missing
        rows = [row.marked("partial") for row in rows]
    rows = _without_asides([row for row in rows if row.role != "subtotal"])
    items, totals = _sorted_out(rows)
    if len(totals) > 1 and items:
        opening = replace(totals[-2], role="principal")
        later = [row for row in rows[rows.index(totals[-2]) + 1 :] if row not in totals]
        if closes([opening, *later], totals[-1:]):  # the earlier one is a balance brought forward
            return [opening, *later], totals[-1:]
    if len(totals) == 1 and all(_only_describes(item, totals[0], rows) for item in items):
        return [], totals
    if not totals and len(items) < _FEWEST_UNNAMED and not any(item.role for item in items):
        return [item.marked("partial") for item in items], totals
    return items, totals


def _sorted_out(rows: Sequence[Figure]) -> tuple[list[Figure], list[Figure]]:
    items, totals, summed = list[Figure](), list[Figure](), None
    last_item = max((at for at, row in enumerate(rows) if row.role not in TOTALS), default=0)
    for at, row in enumerate(rows):
        is_last = at >= last_item
        may_sum = row.role in ("origin", *TOTALS) or "adds" in row.marks
        repeats = (is_last or may_sum) and _repeats(row, items)
        if repeats and not is_last:
            summed = (list(items), row) if row.role in TOTALS and closes(items, [row]) else summed
            continue
        sums_all = at == len(rows) - 1 and not totals and row.role != "payments" and closes(items, [row])
        ends_list = is_last and row.role in (*TOTALS, None) and (repeats or row.role == "claim")
        is_current = row.role == "claim" and "now" in row.marks
        if sums_all or ends_list or is_current or row.role in ("total", "sum"):
            totals.append(row)
        elif not (repeats and "adds" in row.marks):
            items.append(replace(row, role=None) if row.role in TOTALS else row)
    if summed and not totals:  # the rows below a list's only sum may or may not belong to the claim
        return summed[0], [summed[1].marked("partial", "hedge")]
    return items, totals


def _only_describes(item: Figure, total: Figure, rows: Sequence[Figure]) -> bool:
    """Beside a plain balance, what was lent and what is overdue are facts of the account, and no items of a sum."""
    is_overdue = any(row.evidence == item.evidence and row.role == "claim" for row in rows)
    is_part = is_overdue and item.amount.value < total.amount.value
    return total.role == "total" and (is_part or item.role == "origin" or "former" in item.marks)


def _as_owed(rows: Sequence[Figure]) -> Sequence[Figure]:
    """A bank prints a debt and its interest with a minus."""
    charges = [row.amount.value for row in rows if row.role in ("interest", "costs")]
    is_turned = charges and max(charges) < 0 and rows[-1].role in TOTALS and rows[-1].amount.value < 0
    return [replace(row, amount=-row.amount) for row in rows] if is_turned else rows


def _without_asides(rows: Sequence[Figure]) -> list[Figure]:
    """A list may be read only in part if a row in its midst is passed over, or if it ends in a row of unknown kind."""
    kept = [row for row in rows if row.role not in ASIDE]
    is_torn = any(row.role in ASIDE for row in rows[: len(kept)])
    is_open = len(kept) > 2 and kept[-1].role is None and any(row.role in COMPONENTS[1:] for row in kept)
    return [row.marked("partial") if is_open or (is_torn and row.role != "total") else row for row in kept]


def _repeats(row: Figure, items: Sequence[Figure]) -> bool:
    """Whether a row is the sum of those just above it."""
    running = Decimal(0)
    for count, item in enumerate(reversed(items), 1):
        running += signed(item)
        if abs(running) == abs(row.amount.value) and (count > 1 or row.role is not None):
            return True
    return False
