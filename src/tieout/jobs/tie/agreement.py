"""One fact in several tables. Two line items are the same if their names and figures agree beyond chance."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations
from math import log2

from tieout.core.facts import Fact
from tieout.core.periods import INSTANT
from tieout.facts.duplicates import agree, aspects_of
from tieout.jobs.tie.line_items import ByValue, LineItem
from tieout.jobs.tie.relation import Certainty, Relation, bits_of
from tieout.jobs.tie.slips import may_be_for, slip_between
from tieout.jobs.tie.sums import TableSums
from tieout.jobs.tie.words import STATED_TWICE

# The bits of agreeing figures that make two items one: with one name, with a word in common, and with neither.
_NAMED, _RELATED, _UNRELATED = 5, 11, 19
_SURE = 9  # and those that it takes to call a difference between namesakes an error
_MOST_NAMESAKES = 12


def agreements(items: Sequence[LineItem], by_value: ByValue, footed: set[int]) -> Iterator[Relation]:
    """Yield a relation for each figure that is printed before, or in a statement. `footed` are those in good sums."""
    rank = {item: (not item.is_stated, at) for at, item in enumerate(items)}
    pairs = {
        (item, other) if rank[item] < rank[other] else (other, item)
        for item in items
        for when, fact in item.figures.items()
        for other, same in by_value.like(fact.amount)
        if other is not item and other.figures.get(when) is same
    }
    pairs.update(_namesakes(items))
    found: dict[Hashable, Relation] = {}
    for first, second in sorted(pairs, key=lambda pair: (rank[pair[0]], rank[pair[1]])):
        for one in _Pair(first, second).relations(footed, by_value):
            key = id(one.figure) if one.holds else frozenset(abs(fact.amount.value) for fact in one.figures)
            if key not in found or one.certainty > found[key].certainty:
                found[key] = one
    return iter(found.values())


def _namesakes(items: Sequence[LineItem]) -> Iterator[tuple[LineItem, LineItem]]:
    """Yield each line of a statement with the items that have its aspects, whether or not any figure agrees."""
    groups: dict[Hashable, list[LineItem]] = {}
    for item in sorted(items, key=lambda item: not item.is_stated):
        for fact in item.figures.values():
            if key := aspects_of(replace(fact, concept="total_assets") if _is_balancing(fact) else fact):
                groups.setdefault(key, []).append(item)
    for group in groups.values():
        yield from (pair for pair in combinations(group[:_MOST_NAMESAKES], 2) if pair[0].is_stated)


def _is_balancing(fact: Fact) -> bool:
    return fact.concept in ("total_assets", "equity_and_liabilities")


class _Pair:
    """Two line items that may be one. The first is the one in a statement, or else the earlier one."""

    def __init__(self, first: LineItem, second: LineItem) -> None:
        self.first, self.second = first, second
        shared = [(second.figures[when], fact) for when, fact in first.figures.items() if when in second.figures]
        shared = [pair for pair in shared if _end_together(*pair)]
        self.same = [pair for pair in shared if agree(*pair)]
        self.differing = [pair for pair in shared if not agree(*pair)]
        ours, theirs = first.first, second.first
        self.is_named = first.name == second.name and any(map(str.isalpha, first.name))
        self.is_alike = ours.dimensions == theirs.dimensions
        self.is_one_concept = bool(ours.concept) and ours.concept == theirs.concept and self.is_alike
        self.balances = _is_balancing(ours) and _is_balancing(theirs) and first.is_stated and second.is_stated

    @cached_property
    def bits(self) -> float:
        """How unlikely its agreeing figures are to do so by chance."""
        return sum({abs(a.amount.value): min(bits_of(a.amount), bits_of(b.amount)) for a, b in self.same}.values())

    @cached_property
    def is_linked(self) -> bool:
        if self.is_named or self.is_one_concept or self.balances:
            return self.bits >= _NAMED
        return self.bits >= (_RELATED if self.first.words & self.second.words else _UNRELATED)

    def relations(self, footed: set[int], by_value: ByValue) -> Iterator[Relation]:
        if self.first.table is self.second.table and self.first.first.evidence.row == self.second.first.evidence.row:
            return  # a total of one term, or a basic and a diluted figure that happen to be equal
        if self.is_linked:
            yield from (Relation.of_same("agree", *pair) for pair in self.same if pair[0].amount.value)
        for one, two in self.differing if self.is_linked or self.is_one_concept or self.balances else ():
            if (one.is_dated and two.is_dated) or self.is_one_concept:
                relation = Relation.of_same("agree", one, two)
                yield replace(relation, certainty=self._certainty(relation, footed, by_value))

    def _certainty(self, relation: Relation, footed: set[int], by_value: ByValue) -> Certainty:
        """Return how sure it is that a difference is an error. Namesakes often differ by what one of them includes."""
        figure = relation.figure
        is_odd = len(self.differing) <= len(self.same) and self.is_linked and self.bits >= _SURE
        slips = {slip_between(fact.amount, mend) for fact, mend in relation.mends() if id(fact) not in footed} - {None}
        # Figures of few digits are often a slip apart by chance.
        is_like = self.is_named or self.is_one_concept or "two digits swapped" in slips
        is_telling = bits_of(figure.amount) > log2(1000 if is_like else 10_000) or (is_odd and self.first.is_stated)
        if self.balances or (slips and is_telling and len(self.differing) == 1):
            return Certainty.SURE
        is_twin = is_odd and self.is_alike and (self.is_named or self.is_one_concept)
        if not is_twin or not may_be_for(figure.amount, relation.expected) or self._is_reconciled(relation, by_value):
            return Certainty.GUESS
        is_whole = figure.is_total or (id(figure) not in footed and self.is_named)
        if self.second.is_stated:  # a cash flow statement's depreciation may include what is in the cost of sales
            is_whole = figure.concept in STATED_TWICE
        is_sure = (
            self.first.is_stated and self.is_one_concept and is_whole and relation.is_far and len(self.differing) == 1
        )
        return Certainty.SURE if is_sure else Certainty.QUERY

    def _is_reconciled(self, relation: Relation, by_value: ByValue) -> bool:
        """Return whether a table prints the difference, or both figures have their place in the report."""
        tables, (figure, other) = (self.first.table, self.second.table), relation.figures
        gap = replace(figure.amount, value=relation.gap, slack=max(figure.amount.slack, other.amount.slack))
        is_printed = any(
            _end_together(fact, figure) and (item.table in tables or bits_of(gap) >= _SURE)
            for item, fact in by_value.like(gap)
        )
        twins = (item for item, fact in by_value.like(other.amount) if fact is not other and _end_together(fact, other))
        is_stated = any(
            item.is_stated and fact is not figure and _end_together(fact, figure)
            for item, fact in by_value.like(figure.amount)
        )
        return (
            is_printed
            or (is_stated and not self.second.is_stated)
            or any(item.table is self.second.table for item in twins)
        )


def _end_together(one: Fact, other: Fact) -> bool:
    if not one.period or not other.period:
        return False
    ends = one.period.end, other.period.end
    return abs((ends[0] - ends[1]).days) < 8 if ends[0] and ends[1] else one.period.year == other.period.year


def carried_forward(sums: TableSums) -> Iterator[Relation]:
    """Yield each opening balance of a roll-forward against the closing one of the period before."""
    totals = {formula.total for formula in sums.down if formula.holds}
    for formula in (one for one in sums.down if one.holds and one.proof >= 0 and one.is_plain):
        if all(_is_balance(fact) for line, _ in formula.terms for fact in sums.rows[line] if fact):
            continue  # nothing moves in it
        closings = list(zip(sums.names, sums.rows[formula.total], strict=True))
        balances = {(name, fact.period): fact for name, fact in closings if fact and _is_balance(fact)}
        for line in (line for line, _ in formula.terms if line not in totals):  # a total is an adjusted opening
            for (name, own), opening in zip(closings, sums.rows[line], strict=True):
                before = balances.get((name, opening.period)) if opening and own and _precedes(opening, own) else None
                if opening and before:
                    yield _carried(opening, before, sums)


def _precedes(one: Fact, other: Fact) -> bool:
    return bool(one.period and other.period and one.period.order < other.period.order)


def _is_balance(fact: Fact) -> bool:
    return bool(fact.period and fact.period.months == INSTANT and fact.is_dated)


def _carried(opening: Fact, closing: Fact, sums: TableSums) -> Relation:
    relation = Relation.of_same("agree", opening, closing)
    if relation.holds:
        return relation
    is_reconciled = any(abs(fact.amount.value) == abs(relation.gap) for fact in sums.table.facts)
    is_sure = relation.is_far and may_be_for(opening.amount, relation.expected) and opening.section == closing.section
    return replace(relation, certainty=Certainty.SURE if is_sure and not is_reconciled else Certainty.GUESS)
