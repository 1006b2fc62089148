"""The facts of a creditor's table as entries, marked with what the table's own arithmetic shows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise, product

from tieout.core.facts import Fact
from tieout.core.units import CURRENCIES, find_currencies
from tieout.facts.tables import FactTable
from tieout.jobs.debts.pieces import NOUNS, Entry, Sentence, cues_in
from tieout.language.cues import folded
from tieout.read.document import Row

_WIDEST = 6  # amounts in a row whose last is tried as the result of the others
_LONG_DIGITS = re.compile(r"(?:\d\s?){6,}")
_BILL = re.compile(r"invoice|inv\.?|bill|rechnung|beleg|faktura|avi")  # over the first column, it means their numbers
_Row = dict[int, Fact]


def entries_by_row(table: FactTable, number: int) -> Iterator[tuple[Row, list[Entry]]]:
    """Yield each row with its entries, and a ledger's oldest booking first. A row without money has none."""
    rows = [{at: fact for at, fact in enumerate(facts) if fact and _is_money(fact)} for facts in table.grid]
    rows = _without_codes(_without_counts(rows))
    order = _oldest_first(rows)
    rows = _as_owed([rows[at] for at in order])
    filled = [at for at, row in enumerate(rows) if row]
    sums, above = dict[int, Decimal](), dict[int, Decimal]()
    for at, row in enumerate(rows):
        printed = table.table.rows[order[at]]
        cells = (printed.label, *(cell for column, cell in enumerate(printed.cells) if column not in row))
        text = folded(" ".join(cell.text for cell in cells if cell))
        sentence = Sentence(text, next(iter(row.values())).evidence, True) if row else None
        entries = []
        for column, fact in row.items():
            value, others = fact.amount.value, [one.amount.value for one in row.values() if one is not fact]
            marks = {
                "only row" if len(filled) == 1 else "last row" if at == filled[-1] else "row": True,
                "only cell" if not others else "last cell" if column == max(row) else "cell": True,
                "column's sum": value == sums.get(column) != above.get(column),
                "repeated": value == above.get(column),
                "running": column in above and abs(value - above[column]) in map(abs, others),
                "row's result": column == max(row) and _is_result(value, others),
            }
            sums[column], above[column] = sums.get(column, 0) + value, value
            held = frozenset(mark for mark, holds in marks.items() if holds)
            assert sentence
            entries.append(Entry(fact.amount, fact.evidence, sentence, len(text), len(text), (number, column), held))
        yield printed, entries


def _oldest_first(rows: list[_Row]) -> list[int]:
    """Return the rows' numbers, with the bookings turned round if their balance runs only from the bottom up."""
    booked = {at: [fact.amount.value for fact in row.values()] for at, row in enumerate(rows) if len(row) > 1}

    def runs(bookings: list[list[Decimal]]) -> bool:
        return all(abs(later[-1] - earlier[-1]) in map(abs, later[:-1]) for earlier, later in pairwise(bookings))

    is_turned = runs([*reversed(booked.values())]) and not runs([*booked.values()])
    turned = dict(zip(booked, reversed(booked), strict=True)) if is_turned else {}
    return [turned.get(at, at) for at in range(len(rows))]


def _is_money(fact: Fact) -> bool:
    """A dash is none, and nor are bare digits in a row that is called a number or an account."""
    printed = fact.evidence.text
    named = _cues_of(fact.label) if printed.isdigit() else set()
    is_code = "count" in named or ("account" in named and not named & NOUNS)
    return fact.amount.unit in (None, *CURRENCIES) and any(map(str.isdigit, printed)) and not is_code


def _cues_of(label: str | None) -> set[str]:
    return {cue.name for cue in cues_in(folded(label or ""))}


def _without_counts(rows: list[_Row]) -> list[_Row]:
    """Beside cents or currencies, a column of bare digits that no word calls money holds counts or codes."""
    facts = [(at, fact) for row in rows for at, fact in row.items()]
    marked = {at for at, fact in facts if not fact.evidence.text.isdigit()}
    names = {at: _cues_of(fact.column) for at, fact in dict(facts).items()}
    names |= {at: {"count"} for at, fact in facts[:1] if marked and _BILL.fullmatch(folded(fact.column or ""))}
    kept = {
        at for at, named in names.items() if at in marked or ((named & NOUNS or not marked) and "count" not in named)
    }
    return [{at: fact for at, fact in row.items() if at in kept} for row in rows]


def _without_codes(rows: list[_Row]) -> list[_Row]:
    """In a column that prints its currency, bare digits are an account's number."""
    priced = {at for row in rows for at, fact in row.items() if any(find_currencies(fact.evidence.text))}
    return [
        {at: fact for at, fact in row.items() if at not in priced or not _LONG_DIGITS.fullmatch(fact.evidence.text)}
        for row in rows
    ]


def _as_owed(rows: list[_Row]) -> list[_Row]:
    """Turn the signs of a bank's statement, which prints a debt and its interest with a minus."""
    facts = [fact for row in rows for fact in row.values()]
    if not facts or facts[-1].amount.value >= 0:
        return rows
    charges = [fact for fact in facts if _cues_of(fact.label) & {"interest", "costs"}]
    if not charges or any(fact.amount.value > 0 for fact in charges):
        return rows
    return [{at: replace(fact, amount=-fact.amount) for at, fact in row.items()} for row in rows]


def _is_result(value: Decimal, others: Sequence[Decimal]) -> bool:
    """The first of several may be no term, as a credit limit is not."""
    if len(others) > 2 and sum(others[1:]) == value:
        return True
    if not 0 < len(others) < _WIDEST:
        return False
    return any(sum(terms) == value for terms in product(*((other, -other) for other in others)))
