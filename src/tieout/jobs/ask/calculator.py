"""The calculator: it runs the programs that a question calls for, and tries others over the best operands."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache, lru_cache
from itertools import combinations, permutations
from operator import itemgetter

from tieout.calc import parse
from tieout.core.amounts import PERCENT
from tieout.core.text import words
from tieout.core.units import CURRENCIES
from tieout.jobs.ask.extractor import Search
from tieout.jobs.ask.operands import ALONG_ROW, CHOSEN, DOWN_COLUMN, OF_GROUP, OF_LAST, Draft, Operand
from tieout.jobs.ask.question import Question
from tieout.match.items import STATISTICS
from tieout.match.quantities import Quantity, computed
from tieout.match.series import TimeSeries
from tieout.programs import operations
from tieout.programs.operations import COMPARE, LEVEL, RATIO, SHARE, Operation

Operands = tuple[Operand, ...]
_FIGURES, _LOOKED_UP, _OF_THREE, _LONGEST_LIST, _DRAFTS = 7, 10, 4, 40, 200  # how many of each are tried
_UNLIKELY = 2e-3  # a probability that stands for none, where its logarithm is taken
# The glosses that may call for each kind of operation.
SAYING = {
    "difference": ("change", "up", "down", "minus", "versus", "points"),
    "growth": ("percent", "rate", "return", "up", "down", "change"),
    "ratio": ("portion", "percent", "ratio", "divided", "per", "times"),
    "sum": ("sum", "plus", "and", "total"),
    "product": ("times",),
    **{kind: (kind,) for kind in ("average", "max", "min", "cagr")},
}


@dataclass(frozen=True, slots=True)
class Plan:
    """A program that has been run. A comparison's quantity is the first operand's lead over the second."""

    draft: Draft
    kind: str
    quantity: Quantity
    promise: float = 0  # the logarithm of its odds, by its operation and its operands alone
    signs: int = 0  # 1 if its operands are taken as printed, and 2 if without their signs

    @property
    def value(self) -> Decimal | str:
        if self.kind == "compare":
            return "yes" if self.quantity.amount.value > 0 else "no"
        return self.quantity.amount.value

    @property
    def digits(self) -> str:
        """The same for a share and its percentage."""
        return self.value if isinstance(self.value, str) else f"{self.value:.4e}".partition("e")[0]

    @property
    def series(self) -> tuple[TimeSeries, ...]:
        found = ((one.series,) if one.series else one.turn.series if one.turn else () for one in self.draft.operands)
        return tuple({series.key: series for some in found for series in some}.values())


def prescribe(search: Search, chances: Mapping[Operation, float]) -> list[Plan]:
    """Run the programs that the question's form calls for. A printed percentage backs the working that gives it."""
    known, plans = {one.key: one for one in search.operands if one.relevance.called}, list[Plan]()
    for draft in search.called_for or ():
        draft = draft._replace(operands=tuple(known.get(one.key, one) for one in draft.operands))
        if quantity := _run(draft, [one.quantity for one in draft.operands], search.request.question):
            plans.append(Plan(draft, _kind(draft), quantity, _promise(draft, chances)))
    pooled: list[Plan] = []
    for plan in sorted(plans, key=lambda plan: plan.kind == "level"):
        if (at := next((at for at, other in enumerate(pooled) if _repeats(plan, other)), None)) is None:
            pooled.append(plan)
        else:
            together = min(1, pooled[at].draft.called + plan.draft.called)
            pooled[at] = replace(pooled[at], draft=pooled[at].draft._replace(called=together))
    return sorted(pooled, key=lambda plan: -plan.draft.called)


def _repeats(plan: Plan, other: Plan) -> bool:
    """Return whether a plan gives another's result, or prints it rounded. An amount per unit stands as printed."""
    amount, worked = plan.quantity.amount, other.quantity.amount
    is_printed = plan.kind == "level" != other.kind and (amount.unit == PERCENT or other.kind != "ratio")
    is_rounded = amount.unit == worked.unit and abs(amount.value - worked.value) <= amount.slack
    return plan.digits == other.digits or (is_printed and is_rounded)


def propose(search: Search, operands: Sequence[Operand], chances: Mapping[Operation, float]) -> Iterator[Plan]:
    """Yield other programs, the most promising first."""
    ranked, question = sorted(operands, key=lambda operand: -operand.score), search.request.question
    together = cache(_together)  # the same operands come with many operations
    promising = [
        (odds + together(some, gathered), operation, some, gathered)
        for operation, choices, gathered in _tried(search, ranked)
        for odds in [_odds_of(operation, chances)]
        for some in choices
    ]
    for promise, operation, some, gathered in sorted(promising, key=itemgetter(0), reverse=True)[:_DRAFTS]:
        draft = Draft(operation, some, gathered)
        for signs, quantities in _signed(some):
            if quantity := _run(draft, quantities, question):
                yield Plan(draft, _kind(draft), quantity, promise, signs)


def _promise(draft: Draft, chances: Mapping[Operation, float]) -> float:
    return _odds_of(draft.operation, chances) + _together(draft.operands, draft.gathered)


def _odds_of(operation: Operation, chances: Mapping[Operation, float]) -> float:
    return math.log(chances[operation] + _UNLIKELY / 10)


def _together(operands: Sequence[Operand], gathered: int) -> float:
    odds = [_odds(one.score) for one in operands]
    return sum(odds) if gathered == CHOSEN else max(odds) + sum(odds) / len(odds)


@lru_cache(maxsize=1024)
def _odds(score: float) -> float:
    """Return the logarithm of an operand's odds, held near 0 at the top, so that more operands gain little."""
    return math.log((score + _UNLIKELY) / (1.5 - score))


def _tried(search: Search, ranked: Sequence[Operand]) -> Iterator[tuple[Operation, Iterable[Operands], int]]:
    """Yield operations, each with its choices of operands and how those were gathered."""
    question, figures = search.request.question, _distinct([one for one in ranked if one.series], _LOOKED_UP)
    others = [one for one in ranked if not one.series or one.turn]
    best = sorted(dict.fromkeys([*figures[:_FIGURES], *others]), key=lambda operand: -operand.score)
    for operation in (one for one in operations.OF_TWO if _is_possible(one, search)):
        yield operation, permutations(best, 2) if operation.is_ordered else combinations(best, 2), CHOSEN
    if question.is_yes_or_no:
        return
    yield LEVEL, [(one,) for one in dict.fromkeys([*figures, *others]) if one.quantity.facts], CHOSEN
    threes = list(permutations(best[:_OF_THREE], 3))
    unordered = [some for some in threes if best.index(some[0]) < best.index(some[1])]
    for operation in operations.OF_THREE:
        as_named = itemgetter(*map("abc".index, parse(operation.formula).names))
        yield operation, map(as_named, threes if operation.is_ordered else unordered), CHOSEN
    of_lists = [one for one in operations.OF_LISTS if _is_possible(one, search)]
    for gathered, some in _lists(search, best, ranked):
        yield from ((one, [some], gathered) for one in of_lists)
    if question.says("average"):
        yield operations.SHIFT_OF_AVERAGE, _over_years(figures[:2], ranked), ALONG_ROW


def _is_possible(operation: Operation, search: Search) -> bool:
    """An extreme or a compound rate is tried only if it is named, or was last asked for."""
    request, question = search.request, search.request.question
    if (operation is COMPARE) != question.is_yes_or_no:
        return False
    if operation in (RATIO, SHARE):
        return (operation is SHARE) == question.says("percent", "portion")
    is_repeated = request.last and request.last.kind == operation.kind and request.leans
    return bool(operation.kind not in ("max", "min", "cagr") or is_repeated or question.says(operation.kind))


def _distinct(operands: Sequence[Operand], most: int) -> list[Operand]:
    """A report prints one figure in many places, which must not crowd out the second choice."""
    seen: dict[object, int] = {}
    kept: list[Operand] = []
    for one in operands:
        key = abs(one.quantity.amount.value), one.quantity.period and one.quantity.period.year
        seen[key] = seen.get(key, 0) + 1
        if seen[key] <= 2:
            kept.append(one)
        if len(kept) == most:
            break
    return kept


def _lists(search: Search, best: Sequence[Operand], ranked: Sequence[Operand]) -> Iterator[tuple[int, Operands]]:
    figures, last = [one for one in best if one.series], search.request.last
    known = {id(one.quantity.fact): one for one in ranked if one.quantity.fact}

    def operand(quantity: Quantity, series: TimeSeries | None, like: Operand) -> Operand:
        return known.get(id(quantity.fact)) or Operand(quantity, series, None, like.relevance, like.score)

    lists: list[tuple[int, Operands]] = [(CHOSEN, some) for some in combinations(best[:_OF_THREE], 3)]
    lists += ((CHOSEN, tuple(figures[:count])) for count in (4, 5) if len(figures) >= count)
    for lead in figures[:3]:
        assert lead.series
        lists.append((ALONG_ROW, tuple(operand(q, lead.series, lead) for q in _along_row(lead.series, search))))
        gathered = OF_GROUP if search.request.group else DOWN_COLUMN
        peers = _members(lead, search) if gathered == OF_GROUP else _down_column(lead, search)
        lists.append((gathered, tuple(operand(quantity, series, lead) for quantity, series in peers)))
    if last and last.quantity and (terms := _terms(last.quantity))[1:]:
        lists += ((OF_LAST, tuple(operand(term, None, one) for term in terms)) for one in ranked if one.turn is last)
    seen = set()
    for gathered, some in lists:
        key = gathered, frozenset(id(one.quantity.fact or one.quantity) for one in some)
        if 1 < len(some) <= _LONGEST_LIST and key not in seen:
            seen.add(key)
            yield gathered, some


def _along_row(series: TimeSeries, search: Search) -> list[Quantity]:
    """Return its figures for the years that are asked for. If one of them is missing there is no such list."""
    years, span = search.years, search.request.question.span
    if not series.periods or (not span and len(set(years)) < 2):
        return series.throughout()
    last = max(years, default=series.periods[0].year)
    first = min(years) if len(set(years)) > 1 else last - span + 1
    within = [q for q in series.throughout() if q.period and first <= q.period.year <= last]
    return within if len({q.period.year for q in within if q.period}) == last - first + 1 else []


def _down_column(lead: Operand, search: Search) -> Iterator[tuple[Quantity, TimeSeries]]:
    fact, item = lead.quantity.fact, lead.series.item if lead.series else None
    if not fact or not item or item.group == STATISTICS:
        return
    for peer in search.index.group_of(item)[: 4 * _LONGEST_LIST]:
        for at, other in enumerate(peer.facts if peer.column == item.column else ()):
            if other.column == fact.column and other.section == fact.section and not other.is_total:
                yield (series := TimeSeries.of(peer)).throughout()[at], series


def _members(lead: Operand, search: Search) -> list[tuple[Quantity, TimeSeries]]:
    """Return the same figure for each member of the group. Without one of them, the group's figure is unknown."""
    group, fact = search.request.group, lead.quantity.fact
    if not group or not fact or not fact.series or not lead.series:
        return []
    members = (one for member in group.members for one in search.for_country(lead.series, tuple(words(member))))
    found = [(quantity, series) for series in members for quantity in series.at(fact.period)[:1]]
    return found if len(found) == len(group.members) else []


def _terms(quantity: Quantity) -> list[Quantity]:
    if not quantity.formula.startswith("table_sum"):
        return [quantity]
    return [term for operand in quantity.operands for term in _terms(operand)]


def _over_years(leads: Sequence[Operand], ranked: Sequence[Operand]) -> Iterator[Operands]:
    for series in dict.fromkeys(one.series for one in leads):
        dated = [one for one in ranked if one.series is series and one.quantity.period]
        dated.sort(key=lambda one: one.quantity.year, reverse=True)
        if len(dated) > 2:
            yield dated[0], dated[1], dated[1], dated[2]


def _kind(draft: Draft) -> str:
    """A difference over what was subtracted is a growth, in however many turns it was built."""
    if draft.operation in (RATIO, SHARE):
        a, b = (operand.quantity for operand in draft.operands)
        if a.formula == "a - b" and abs(a.operands[1].amount.value) == abs(b.amount.value):
            return "growth"
    return draft.operation.kind


def _signed(operands: Sequence[Operand]) -> Iterator[tuple[int, list[Quantity]]]:
    """A cost is positive and a loss negative, but a table that does not say whose it is may not show which a row is."""
    usual = [operand.quantity for operand in operands]
    yield 0, usual
    facts = [(q, q.fact) for q in usual if q.fact]
    if any(fact.entity or fact.series for _, fact in facts) or all(
        0 <= q.amount.value == f.amount.value for q, f in facts
    ):
        return
    seen = [[q.amount.value for q in usual]]
    for signs, turn in ((1, lambda value: value), (2, abs)):
        turned = [replace(q, amount=replace(q.amount, value=turn(q.fact.amount.value))) if q.fact else q for q in usual]
        if (values := [q.amount.value for q in turned]) not in seen:
            seen.append(values)
            yield signs, turned


def _run(draft: Draft, operands: Sequence[Quantity], question: Question) -> Quantity | None:
    operation = draft.operation
    given = {one.amount.unit for one in operands if not one.facts} & CURRENCIES
    cited = {one.amount.unit for one in operands if one.facts} & CURRENCIES
    if not any(operand.facts for operand in operands) or (given and cited and given != cited):
        return None
    if given and not cited:  # a working cites no unit for a given number
        operands = [one if one.facts else replace(one, amount=replace(one.amount, unit=None)) for one in operands]
    operands = operands[::-1] if operation is COMPARE and question.direction < 0 else operands  # "is a below b?"
    first, last, wants_percent = operands[0], operands[-1], question.says("percent", "portion")
    is_times_hundred = operation.kind == "product" and not last.facts and last.amount.value == 100
    if "/" in first.formula and (is_times_hundred or (operation is LEVEL and wants_percent)):
        return computed("a", [first], True) or first
    is_tried_quotient = operation.kind == "ratio" and not draft.called and last.facts
    if is_tried_quotient and (each := computed(operation.formula, operands)) and each.amount.unit:
        return each  # an amount per unit, whatever the words say of percentages
    is_percent = _kind(draft) == "growth" or (operation.kind == "ratio" and operation is not RATIO and wants_percent)
    if is_percent and not operation.in_percent:
        operation = operation._replace(in_percent=True)
    return operation.of(*operands)
