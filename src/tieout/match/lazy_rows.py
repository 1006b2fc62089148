"""Items for the rows of a long file of statistics. A row's figures become facts when a query first looks at them."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from string import digits

from tieout.core.amounts import Amount
from tieout.core.deferred import Deferred
from tieout.core.facts import Fact
from tieout.core.units import parse_cell
from tieout.facts.source import Source
from tieout.match.itemising import read_items
from tieout.match.items import STATISTICS, Item
from tieout.read.thinning import ThinnedBlocks


def lazy_items(source: Source) -> list[Item] | None:
    """Return those of its thin copy, with the other facts to come. None if it has no such copy, or needs them all."""
    if not source.sketch:
        return None
    items = read_items(source.sketch)
    rows = [item for item in items if not item.mentions]
    columns = {_column(fact.evidence.cell): fact for item in rows for fact in item.facts}
    if len({item.line for item in rows}) < len(rows) or not all(_is_regular(item, columns, source) for item in rows):
        return None
    for item in items:
        item.source = source
    for item in rows:
        first = item.facts[0]
        item.concept, item.facts = first.concept, Deferred([first], partial(_after, first, columns, source))
    return items


def _is_regular(item: Item, columns: Mapping[str, Fact], source: Source) -> bool:
    """Return whether a row says what its figures measure, and leaves it to the columns to say when."""
    first = item.facts[0]
    is_as_printed = first.amount == _amount(first.evidence.text, first, source)
    dated = (fact for fact in item.facts if fact.period and not fact.due)
    are_dated = sum(fact.period == columns[_column(fact.evidence.cell)].period for fact in dated) == len(item.facts)
    return item.group == STATISTICS and not item.column and is_as_printed and are_dated


def _after(first: Fact, columns: Mapping[str, Fact], source: Source) -> list[Fact]:
    """Return the facts after a row's first. Each is like that one, and like another of its own column."""
    blocks, facts = source.document.blocks, []
    assert isinstance(blocks, ThinnedBlocks)
    for cell in blocks.row_from(first.evidence.cell or "")[1:]:
        above = columns[_column(cell.cell)]
        evidence = cell.evidence(source.name, 0, None, first.evidence.row, above.evidence.column)
        amount, period, is_dated = _amount(cell.text, first, source), above.period, above.is_dated
        facts.append(
            replace(first, amount=amount, evidence=evidence, period=period, headers=above.headers, is_dated=is_dated)
        )
    return facts


def _amount(text: str, like: Fact, source: Source) -> Amount:
    parsed = parse_cell(text, source.document.convention)
    assert parsed
    return Amount.printed(parsed[0], like.amount.unit, like.amount.scale)


def _column(address: str | None) -> str:
    return (address or "").rstrip(digits)
