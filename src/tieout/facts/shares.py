"""Columns of percentages that print no sign, and stand under the same header as the amounts that they are shares of."""

from collections.abc import Iterable, Iterator
from decimal import Decimal

from tieout.core.amounts import PERCENT, Amount
from tieout.read.document import Table

_Rows = list[list[Amount | None]]


def with_unsigned_shares(table: Table, figures: Iterable[list[Amount | None]]) -> _Rows:
    """Return a table's amounts, with a column as percentages if it has the shares of the column before it.

    One that is in proportion and has a currency's sign has the amounts per share instead.
    """
    rows, before, headers = list(figures), -1, table.headers
    for at, header in enumerate(headers):
        is_beside = before >= 0 and header in (headers[before], "")
        pairs = list(_pairs(rows, before, at) if is_beside else ())
        if _are_shares(pairs) or (header and _have_one_whole(pairs)):
            is_money = prints_currency(table, at)
            for row in (row for row in rows if row):
                row[at] = (one := row[at]) and Amount.printed(
                    _printed(one), f"{one.unit}/share" if is_money else PERCENT
                )
        elif any(row and row[at] for row in rows):
            before = at
    return rows


def prints_currency(table: Table, at: int) -> bool:
    """Return whether any cell of a column starts with a currency's sign."""
    return any(row.cells and (cell := row.cells[at]) and cell.text[0] in "$€£" for row in table.rows)


def _pairs(rows: _Rows, left: int, right: int) -> Iterator[tuple[Decimal, Amount]]:
    both = ((row[left], row[right]) for row in rows if row)
    given = ((one, share) for one, share in both if one and share and one.value and share.value)
    return ((one.value, share) for one, share in given if share.unit in (one.unit, PERCENT, None))  # no translation


def _printed(amount: Amount) -> Decimal:
    return (amount.value / amount.scale).quantize((2 * amount.slack / amount.scale).normalize())


def _have_one_whole(pairs: list[tuple[Decimal, Amount]]) -> bool:
    """Return whether all are shares of one whole that is not printed. It takes decimals to show that."""
    if len(pairs) < 2 or any(2 * share.slack >= share.scale or not 0 < share.value < value for value, share in pairs):
        return False
    least = max(value / (share.value + 2 * share.slack) for value, share in pairs)
    is_one = all(least * (share.value - 2 * share.slack) <= value for value, share in pairs)
    return is_one and sum(share.value / share.scale for _, share in pairs) < 100


def _are_shares(pairs: list[tuple[Decimal, Amount]]) -> bool:
    """The whole is the row at 100, or else the sum. Half must agree, since some may be shares of something else."""
    if len(pairs) < 2 or all(share.unit == PERCENT for _, share in pairs):
        return False
    parts = [(value, share) for value, share in pairs if share.value != 100 * share.scale]
    whole = next((value for value, share in pairs if share.value == 100 * share.scale), sum(v for v, _ in pairs))
    if not whole or any(value == share.value for value, share in parts):
        return False
    agreeing = sum(abs(abs(100 * v / whole * share.scale) - abs(share.value)) <= 2 * share.slack for v, share in parts)
    return agreeing >= max(2, len(parts) / 2)
