"""The revenue of an income statement that has only one kind, and calls it by that: "Product revenues, net"."""

from collections.abc import Sequence

from tieout.core.facts import Fact
from tieout.core.text import words
from tieout.facts.tables import FactTable
from tieout.facts.terms import ideas_of

INCOME = "income_statement"


def only_revenue(table: FactTable) -> Sequence[Fact]:
    """Return the figures of an income statement's first row, if that is a revenue and the costs follow it at once."""
    rows = [facts for row in table.grid if (facts := [fact for fact in row if fact])]
    if table.setting.kind != INCOME or len(rows) < 2 or rows[0][0].concept not in (None, "revenue"):
        return ()
    first, second = (_ideas(row[0].label) for row in rows[:2])
    is_revenue = "revenue" in first and first.isdisjoint(("cost", "other", "interest"))
    is_cost = "cost" in second | _ideas(*rows[1][0].section[-1:]) - _ideas(*rows[0][0].section[-1:])
    has_more = any(row[0].concept == "revenue" for row in rows[1:])
    return rows[0] if is_revenue and is_cost and not has_more else ()


def _ideas(*texts: str) -> frozenset[str]:
    return ideas_of(tuple(words(text)) for text in texts)
