"""A report's comparatives against the figures that the earlier report printed for those periods."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from tieout.core.facts import Fact
from tieout.facts.duplicates import agree
from tieout.facts.parts import STATEMENTS
from tieout.facts.tables import FactTable
from tieout.jobs.tie.line_items import ByValue, LineItem, line_items, name_of
from tieout.jobs.tie.relation import Relation, bits_of
from tieout.jobs.tie.sums import TableSums

Pairs = list[tuple[LineItem, LineItem]]
_SAME_TABLE, _RENAMED = 12, 9  # bits of agreeing figures that make two tables one, and two rows with other labels
_KEYS: tuple[Callable[[LineItem], Hashable], ...] = (
    lambda item: (item.name, item.headings, item.column),
    lambda item: (item.name, item.column),
)


def comparatives(items: Sequence[LineItem], earlier: Sequence[LineItem], sums: Sequence[Relation]) -> list[Relation]:
    """Return a relation for each figure that both reports print. `sums` are the later report's own relations."""
    by_value, old_tables = ByValue(earlier), _by_table(earlier)
    found = [
        relation
        for ours in _by_table(items).values()
        for relation in _of_table(
            ours, [old_tables[table] for table in _forerunners(ours, by_value, old_tables)], by_value
        )
    ]
    unmoved = _under_unchanged_totals(found, sums)
    return [
        one if one.holds else replace(one, change="reclassified" if id(one.figure) in unmoved else "restated")
        for one in found
    ]


def continued(items: list[LineItem], earlier: Sequence[TableSums]) -> Iterator[tuple[TableSums, Pairs]]:
    """Yield the earlier table that some items continue, and each with its own item there. A statement may be two."""
    tables = {sums.table: some for sums in earlier if (some := line_items(sums.table))}
    by_value = ByValue(item for some in tables.values() for item in some)
    for table in _forerunners(items, by_value, tables) if items else ():
        if pairs := _paired(items, tables[table]):
            yield next(sums for sums in earlier if sums.table is table), pairs
            names = {item.name for item, _ in pairs}
            items = [item for item in items if item.is_stated and item.name not in names]


def _by_table(items: Sequence[LineItem]) -> dict[FactTable, list[LineItem]]:
    tables: dict[FactTable, list[LineItem]] = {}
    for item in items:
        tables.setdefault(item.table, []).append(item)
    return tables


def _forerunners(ours: list[LineItem], by_value: ByValue, tables: dict[FactTable, list[LineItem]]) -> list[FactTable]:
    """Return the earlier tables that a table may continue, the likeliest first: by its figures, or by its labels."""
    bits: dict[FactTable, float] = {}
    for item in ours:
        for when, fact in item.figures.items():
            same = (old for old, other in by_value.like(fact.amount) if old.figures.get(when) is other)
            for table in {old.table for old in same if old.name == item.name}:
                bits[table] = bits.get(table, 0) + bits_of(fact.amount)
    setting, names = ours[0].table.setting, {item.name for item in ours}
    likeness = {table: _overlap(names, {item.name for item in theirs}) for table, theirs in tables.items()}

    def is_same(table: FactTable) -> bool:
        if setting.kind in STATEMENTS:
            return table.setting.kind == setting.kind
        is_titled_alike = name_of(table.setting.title) == name_of(setting.title) and len(names) > 2
        is_proven = bits.get(table, 0) >= _SAME_TABLE
        return (is_proven and likeness[table] > 1 / 3) or (is_titled_alike and likeness[table] > 2 / 3)

    return sorted(filter(is_same, tables), key=lambda table: (-bits.get(table, 0), -likeness[table]))


def _overlap(ours: set[str], theirs: set[str]) -> float:
    return len(ours & theirs) / len(ours | theirs)


def _of_table(ours: list[LineItem], forerunners: list[list[LineItem]], by_value: ByValue) -> Iterator[Relation]:
    """Yield a table's relations to the first of its forerunners that has each period."""
    done: set[Hashable] = set()
    for theirs in forerunners:
        cells = [
            (item, old, when)
            for item, old in _paired(ours, theirs)
            for when in item.figures
            if when in old.figures and when not in done
        ]
        agreeing = Counter((item.column, when) for item, old, when in cells if _agree(item, old, when))
        for item, old, when in cells:
            fact, before = item.figures[when], old.figures[when]
            if agree(fact, before):
                yield Relation.of_same("prior", fact, before)
            elif not item.is_stated and (moved := _elsewhere(item, when, by_value)):
                yield Relation.of_same("prior", fact, moved)
            elif _is_restated(fact, before, old, agreeing[item.column, when]):
                yield Relation("prior", "same", fact, (before,), before.amount, (Decimal(1),))
        done.update(when for *_, when in cells)


def _elsewhere(item: LineItem, when: Hashable, by_value: ByValue) -> Fact | None:
    """Return the same figure under the same label in any earlier table: notes use a label again and again."""
    fact = item.figures[when]
    same = (
        other for old, other in by_value.like(fact.amount) if old.name == item.name and old.figures.get(when) is other
    )
    return next(same, None) if bits_of(fact.amount) >= _RENAMED else None


def _agree(item: LineItem, old: LineItem, when: Hashable) -> bool:
    return bool(item.figures[when].amount.value) and agree(item.figures[when], old.figures[when])


def _is_restated(fact: Fact, before: Fact, old: LineItem, agreeing: int) -> bool:
    """Return whether two figures are for one thing. `agreeing` counts those that are unchanged in their column."""
    if old.is_stated:
        return True
    is_near = abs(abs(fact.amount.value) - abs(before.amount.value)) * 4 < abs(before.amount.value)
    return fact.is_dated and before.is_dated and (agreeing > 0 or is_near)


def _paired(ours: list[LineItem], theirs: list[LineItem]) -> Pairs:
    """Pair two tables' items: first those that agree under one label, then by label alone, then by figures alone."""
    pairs: Pairs = []
    ours, theirs = list(ours), list(theirs)
    tests: list[Callable[[LineItem, LineItem], bool]] = [
        lambda item, old: _KEYS[1](item) == _KEYS[1](old) and _bits(item, old) > 0,
        lambda item, old: _bits(item, old) >= _RENAMED and item.column == old.column,
    ]
    for test in tests:
        for item in list(ours):
            if old := next((old for old in theirs if test(item, old)), None):
                pairs.append((item, old))
                ours.remove(item)
                theirs.remove(old)
    for key in _KEYS:
        counts, named = Counter(map(key, (*ours, *theirs))), {key(old): old for old in theirs}
        found = {item: named[key(item)] for item in ours if item.name and key(item) in named and counts[key(item)] == 2}
        pairs += found.items()
        ours, theirs = [one for one in ours if one not in found], [one for one in theirs if one not in found.values()]
    return pairs


def _bits(item: LineItem, old: LineItem) -> float:
    same = (fact for when, fact in item.figures.items() if when in old.figures and agree(fact, old.figures[when]))
    return sum(bits_of(fact.amount) for fact in same)


def _under_unchanged_totals(found: Sequence[Relation], sums: Sequence[Relation]) -> set[int]:
    """Return the ids of the figures that add up, at any remove, to a total that is as it was."""
    terms: dict[int, list[Fact]] = {}
    for relation in (one for one in sums if one.kind == "foot" and one.holds):
        terms.setdefault(id(relation.figure), []).extend(relation.operands)
    waiting, unmoved = [one.figure for one in found if one.holds], set[int]()
    while waiting:
        below = [term for term in terms.get(id(waiting.pop()), ()) if id(term) not in unmoved]
        unmoved.update(map(id, below))
        waiting += below
    return unmoved
