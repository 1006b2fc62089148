"""A housing co-operative's table of changes in equity."""

from typing import TYPE_CHECKING

from invented.layouts import Table
from invented.world import SV, digits

if TYPE_CHECKING:
    from invented.reports import Report


def equity_table(report: "Report") -> Table:
    """Return each part of equity at the year's start and end, with the parts down the side or across the top."""
    spec = report.spec["equity"]
    rows = [["", *map(report.pick, spec["steps"])]]
    for key in (key for key in spec["keys"] if not report.lacks(key)):
        account = report.books.accounts[key]
        old, new = (report.cell(account, when, "", 1, 0) for when in (report.now.years_back(), report.now))
        change = digits(new - old, 0, SV) if new != old else ""
        rows.append([report.labels[key], digits(old, 0, SV), change, digits(new, 0, SV)])
    if report.chance.random() < 0.6:
        rows = [list(column) for column in zip(*rows, strict=True)]
    return Table([], rows[0], rows[1:])
