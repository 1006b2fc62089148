"""Figures that go by the name of a line in the statements but differ from it, and so are not the whole company's.

"Net sales 1,230" in a note or a sentence is some part's, if the income statement has 4,890. That holds whether or not
the part's name was recognised. Only words that tell the two apart, such as the heading's, can mean such a figure.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import groupby

from tieout.core.amounts import PERCENT, Amount
from tieout.core.periods import Period
from tieout.facts.terms import WEAK, is_listed, places
from tieout.match.index import Index
from tieout.match.items import Item, Name, ideas_in
from tieout.match.query import Query
from tieout.match.series import printed

_UNSAID = frozenset({"total", "net", "year", "period", "group"})  # a line is the same with these words and without
_SCALES = tuple(Decimal(1000) ** power for power in range(3))  # a table's scale may have been missed


def telling_words(query: Query, item: Item, index: Index) -> frozenset[str] | None:
    """Return the ideas by which a query means a lookalike and not the statements' line. None for any other item."""
    if (lines := index.made.get(_Lines)) is None:
        lines = index.made[_Lines] = _Lines(index)
    rivals = lines.overruling(item, query.phrase.period)
    if not rivals or (query.basis and query.basis != item.facts[0].dimensions.basis):
        return None  # an adjusted figure differs too, and a sentence may not say that it is one
    shared = index.untelling.union(index.company_ideas, *(line.ideas for line in rivals))
    own = item.ideas.difference(shared, *item.names)
    lead = ideas_in(item.paragraph.partition(item.facts[0].sentence or "\n")[0]) - shared - lines.ideas
    names = frozenset(idea for idea in own | lead if not is_listed(idea) or idea in places() or idea in index.owners)
    if _is_under_part(item):
        return names & query.background & (query.names | index.owners.keys())  # no other words make it the whole's
    return (own & query.sentence) | (lead & query.own) | (names & query.background)


class _Lines:
    """The lines that the sources' statements have for the whole company, and how other items compare with them."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._named: dict[Hashable, list[Item]] = defaultdict(list)
        self._lines: set[Item] = set()
        stated = (item for item in index.items if item.is_primary and not item.owners)
        for _, rows in groupby(stated, key=lambda item: (item.source, item.statement)):
            self._enter(rows)
        self.ideas = frozenset[str]().union(*(line.names[0] for line in self._lines))
        self._found: dict[tuple[Item, Period | None], Sequence[Item]] = {}
        self._of_parts: dict[object, Sequence[Item]] = {}

    def _enter(self, rows: Iterable[Item]) -> None:
        """Take in a statement's rows. Another revenue after its result opens a table that only stands below it."""
        has_result = False
        for row in rows:
            if has_result and any(line.concept == "revenue" for line in self.of(row)) and self._agrees(row) is False:
                return
            has_result = has_result or row.concept == "net_result"
            self._lines.add(row)
            for key in _keys(row, row.names[: 2 if row.concept else 1]) if not row.is_change else ():
                self._named[key].append(row)

    def of(self, item: Item) -> list[Item]:
        """Return the lines that have an item's name, as their label or as their concept's."""
        found = (line for key in _keys(item, item.names[:1]) for line in self._named.get(key, ()))
        unit = item.facts[0].amount.unit
        return [line for line in found if item.is_change or line.facts[0].amount.unit == unit]

    def overruling(self, item: Item, period: Period | None) -> Sequence[Item]:
        """Return the lines that show an item not to be the whole company's."""
        if not self._named or item in self._lines or (item.owners and not item.mentions):
            return ()
        if (item, period) not in self._found:
            agrees = self._agrees(item, period)
            is_other = agrees is False or (agrees is None and item.owners)
            self._found[item, period] = () if agrees else (is_other and self.of(item)) or self._for_part(item)
        return self._found[item, period]

    def _agrees(self, item: Item, period: Period | None = None) -> bool | None:
        """Return whether an item has a line's figure for a period, or else for any. None if they cannot be compared."""
        if not (lines := self.of(item)):
            return None
        if item.is_change and not item.mentions:
            return None
        asked = [one.fact for one in printed(item, period) if one.fact] if period else []
        for facts in (asked, item.facts):
            pairs = [
                (fact.amount, other)
                for fact in facts
                for line in lines
                if fact.amount.value and (fact.period or item.mentions)
                for other in _figures(line, fact.period, item.is_change, fact.amount.unit == PERCENT)
            ]
            if pairs:
                return any(_are_alike(*pair) for pair in pairs)
        return None

    def _for_part(self, item: Item) -> Sequence[Item]:
        """Return the line for revenue, if an item's table or paragraph has another revenue and no line's figure.

        So it does for a sentence right under the name of a part that has a revenue of its own.
        """
        if _is_under_part(item) and not self._sellers.isdisjoint(item.owners):
            return self._named.get((item.source, frozenset({"revenue"}), None, None), ())
        key = item.paragraph or id(item.group)
        if key not in self._of_parts:
            beside = self._paragraphs[item.paragraph] if item.paragraph else self._index.group_of(item)
            compared = [(one, self._agrees(one)) for one in beside if not one.is_change and one not in self._lines]
            differing = (line for one, agrees in compared if agrees is False for line in self.of(one))
            is_whole = any(agrees for _, agrees in compared)
            self._of_parts[key] = [line for line in differing if line.concept == "revenue" and not is_whole]
        return self._of_parts[key]

    @cached_property
    def _sellers(self) -> set[str]:
        rows = (item for item in self._index.items if item.owners and not item.mentions and "revenue" in item.ideas)
        return {part for row in rows for part in row.owners}

    @cached_property
    def _paragraphs(self) -> dict[str, list[Item]]:
        found = defaultdict(list)
        for item in self._index.items:
            found[item.paragraph].append(item)
        return found


def _is_under_part(item: Item) -> bool:
    return any(part in heading for part in item.owners for heading in item.facts[0].section[-1:])


def _keys(item: Item, names: Iterable[Name]) -> Iterator[Hashable]:
    """Yield what an item has in common with the same line of its report, on the same basis."""
    _, basis, scenario = item.facts[0].dimensions
    for name in (name for name in names if name.keys() - WEAK):
        yield item.source, frozenset(name.keys() - _UNSAID), None if basis == "restated" else basis or None, scenario


def _figures(line: Item, period: Period | None, is_change: bool, in_percent: bool) -> Iterator[Amount]:
    """Yield a line's figures, or their changes from its earlier ones, for a period or else for all."""
    for end in [one.fact for one in printed(line, period) if one.fact] if period else line.facts:
        if not is_change:
            yield end.amount
            continue
        for start in (one for one in line.facts if one.period and end.period and one.period.order < end.period.order):
            step, slack = end.amount.value - start.amount.value, end.amount.slack + start.amount.slack
            if per := abs(start.amount.value) / 100 if in_percent else 1:
                yield Amount(step / per, slack=slack / per)


def _are_alike(own: Amount, stated: Amount) -> bool:
    """A summary may cut its thousands short in place of rounding them."""
    scales = _SCALES if own.scale == 1 and own.unit != PERCENT else _SCALES[:1]
    return any(abs(abs(own.value) * n - abs(stated.value)) <= 2 * max(own.slack * n, stated.slack) for n in scales)
