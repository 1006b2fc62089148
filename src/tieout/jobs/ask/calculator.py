"""The calculator: it proposes programs over the extractor's best operands."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import combinations, permutations

from tieout.calc import parse
from tieout.core.units import CURRENCIES
from tieout.jobs.ask import shapes
from tieout.jobs.ask.extractor import Search
from tieout.jobs.ask.operands import ALONG_ROW, CHOSEN, DOWN_COLUMN, INDEX_BASE, OF_GROUP, OF_LAST, Draft, Operand
from tieout.jobs.ask.question import Question
from tieout.jobs.ask.shapes import Shape
from tieout.match.quantities import Quantity, computed, over_all
from tieout.match.series import TimeSeries

_FIGURES, _LOOKED_UP, _OF_THREE, _LONGEST_LIST = 7, 10, 4, 40  # how many operands are tried
_DRAFTS = 200
_LISTS = (shapes.SUM, shapes.AVERAGE, shapes.MAX, shapes.MIN)
_FIT_ODDS = 25  # what a whole point of fit adds to the logarithm of a program's odds


@dataclass(frozen=True, slots=True)
class Plan:
    """A program that has been run. A comparison's quantity is the first operand's lead over the second."""

    draft: Draft
    kind: str
    quantity: Quantity
    promise: float
    signs: int = 0  # 1 if its operands are taken as printed, and 2 if without their signs

    @property
    def value(self) -> Decimal | str:
        if self.kind == "compare":
            return "yes" if self.quantity.amount.value > 0 else "no"
        return self.quantity.amount.value

    @property
    def tracks(self) -> tuple[TimeSeries, ...]:
        tracks = ((one.track,) if one.track else one.turn.tracks if one.turn else () for one in self.draft.operands)
        return tuple({track.key: track for some in tracks for track in some}.values())


def propose(search: Search, operands: Sequence[Operand], kinds: Mapping[str, float]) -> Iterator[Plan]:
    """The most promising first, by the chances of their kind and of their operands."""
    ranked = sorted(operands, key=lambda operand: -operand.score)
    odds = {operand: min(0.5, math.log((operand.score + 2e-3) / (1.5 - operand.score))) for operand in ranked}
    odds |= {one: odds[one] + 1.5 for one in ranked if one.quantity.amount in search.request.question.numbers}
    chances = {kind: math.log(chance + 2e-3) for kind, chance in kinds.items()}

    def promise(draft: Draft) -> float:
        own = [odds.get(operand, -3) for operand in draft.operands]
        return (
            chances[_kind(draft)]
            - draft.shape.rarity
            + (sum(own) if draft.gathered == CHOSEN else max(own) + sum(own) / len(own))
        )

    promising = sorted(((promise(draft), draft) for draft in _drafts(search, ranked)), key=lambda pair: -pair[0])
    for worth, draft in promising[:_DRAFTS]:
        for signs, quantities in _signed(draft.operands, search.is_excerpt):
            if quantity := _run(draft, quantities, search.request.question):
                yield Plan(draft, _kind(draft), quantity, worth, signs)


def prescribe(search: Search) -> Iterator[Plan]:
    """The programs that the form of the question calls for. Their promise is how well their rows fit."""
    for draft in search.called_for or ():
        if quantity := _run(draft, [one.quantity for one in draft.operands], search.request.question):
            yield Plan(draft, _kind(draft), quantity, _FIT_ODDS * sum(one.fits.own for one in draft.operands[:2]))


def _drafts(search: Search, ranked: Sequence[Operand]) -> Iterator[Draft]:
    question, figures = search.request.question, _distinct([one for one in ranked if one.track], _LOOKED_UP)
    others = [one for one in ranked if not one.track or one.turn]
    others = [one for one in others if search.is_excerpt or one.quantity is not INDEX_BASE]
    best = sorted(dict.fromkeys([*figures[:_FIGURES], *others]), key=lambda operand: -operand.score)
    pairs = [shape for shape in shapes.OF_TWO if _is_possible(shape, search)]
    for shape in pairs:
        for pair in (permutations if shape.is_ordered else combinations)(best, 2):
            yield Draft(shape, pair)
    if question.is_yes_or_no:
        return
    yield from (Draft(shapes.LEVEL, (one,)) for one in dict.fromkeys([*figures, *others]) if one.quantity.facts)
    for shape in (shape for shape in shapes.OF_THREE if _is_possible(shape, search)):
        for a, b, c in permutations(best[:_OF_THREE], 3):
            if shape.is_ordered or best.index(a) < best.index(b):
                yield Draft(shape, tuple({"a": a, "b": b, "c": c}[name] for name in parse(shape.formula).names))
    for gathered, some in _lists(search, best, ranked):
        yield from (Draft(shape, some, gathered) for shape in _LISTS if _is_possible(shape, search))
    yield from _over_years(figures[:2], ranked) if question.says("average") else ()


def _is_possible(shape: Shape, search: Search) -> bool:
    """A whole document has a figure for any program, so only what the words call for, or was last done, is tried."""
    request, question = search.request, search.request.question
    if (shape is shapes.COMPARE) != question.is_yes_or_no:
        return False
    is_repeated = request.last and request.last.shape == shape.kind and request.leans
    is_usual = shape.kind not in ("max", "min", "cagr") and (search.is_excerpt or shape is shapes.COMPARE)
    is_cumulative = (
        shape.kind == "sum" and question.says("total") and (search.years[1:] or request.group or question.span)
    )
    said = question.glosses[question.glosses[:1] == ("and",) :]  # an opening "and" adds nothing up
    return bool(is_usual or is_repeated or is_cumulative or set(said) & set(shapes.SAYING.get(shape.kind, ())))


def _distinct(operands: Sequence[Operand], most: int) -> list[Operand]:
    """A report prints one figure in many places, which must not crowd out the second choice."""
    seen: dict[object, int] = {}
    kept = []
    for one in operands:
        key = abs(one.quantity.amount.value), one.quantity.period and one.quantity.period.year
        seen[key] = seen.get(key, 0) + 1
        if seen[key] <= 2:
            kept.append(one)
    return kept[:most]


def _lists(
    search: Search, best: Sequence[Operand], ranked: Sequence[Operand]
) -> Iterator[tuple[int, tuple[Operand, ...]]]:
    figures, last = [one for one in best if one.track], search.request.last
    known = {id(one.quantity.fact): one for one in ranked if one.quantity.fact}

    def operand(quantity: Quantity, track: TimeSeries | None, like: Operand) -> Operand:
        return known.get(id(quantity.fact)) or Operand(quantity, track, None, like.fits, like.score)

    lists: list[tuple[int, tuple[Operand, ...]]] = [(CHOSEN, some) for some in combinations(best[:_OF_THREE], 3)]
    lists += ((CHOSEN, tuple(figures[:count])) for count in (4, 5) if len(figures) >= count)
    for lead in figures[:3]:
        assert lead.track
        lists.append((ALONG_ROW, tuple(operand(q, lead.track, lead) for q in _along_row(lead.track, search))))
        gathered = OF_GROUP if search.request.group else DOWN_COLUMN
        peers = _members(lead, search) if gathered == OF_GROUP else _down_column(lead, search)
        lists.append((gathered, tuple(operand(quantity, track, lead) for quantity, track in peers)))
    if last and last.quantity and (terms := _terms(last.quantity))[1:]:
        lists += ((OF_LAST, tuple(operand(term, None, one) for term in terms)) for one in ranked if one.turn is last)
    seen = set()
    for gathered, some in lists:
        key = gathered, frozenset(id(one.quantity.fact or one.quantity) for one in some)
        if 1 < len(some) <= _LONGEST_LIST and key not in seen:
            seen.add(key)
            yield gathered, some


def _along_row(track: TimeSeries, search: Search) -> list[Quantity]:
    """Over the years that are asked for. If one of them is missing there is no such list."""
    years, span = search.years, search.request.question.span
    if not track.periods or (not span and len(set(years)) < 2):
        return track.throughout()
    last = max(years, default=track.periods[0].year)
    first = min(years) if len(set(years)) > 1 else last - span + 1
    within = [q for q in track.throughout() if q.period and first <= q.period.year <= last]
    return within if len({q.period.year for q in within if q.period}) == last - first + 1 else []


def _down_column(lead: Operand, search: Search) -> Iterator[tuple[Quantity, TimeSeries]]:
    fact, item = lead.quantity.fact, lead.track.item if lead.track else None
    is_asked = search.is_excerpt or search.request.question.says("max", "min", "average", "sum")
    if not fact or not item or item.group == "statistics" or not is_asked:
        return
    for peer in search.index.groups[id(item.group)]:
        track = TimeSeries.of(peer, 0)
        for quantity in track.throughout() if peer.column == item.column else ():
            other = quantity.fact
            if other and not other.is_total and (other.column, other.section) == (fact.column, fact.section):
                yield quantity, track


def _members(lead: Operand, search: Search) -> list[tuple[Quantity, TimeSeries]]:
    """The same figure for each member of the group. Without one of them, the group's figure is unknown."""
    group, fact, found = search.request.group, lead.quantity.fact, []
    if not group or not fact or not fact.series or not lead.track:
        return []
    for member in group.members:
        for track in search.for_country(lead.track, member)[:1]:
            found += [(quantity, track) for quantity in track.at(fact.period)[:1]]
    return found if len(found) == len(group.members) else []


def _terms(quantity: Quantity) -> list[Quantity]:
    if not quantity.formula.startswith("table_sum"):
        return [quantity]
    return [term for operand in quantity.operands for term in _terms(operand)]


def _over_years(leads: Sequence[Operand], ranked: Sequence[Operand]) -> Iterator[Draft]:
    for track in {one.track for one in leads}:
        dated = sorted((one for one in ranked if one.track is track and one.quantity.period), key=_year, reverse=True)
        if len(dated) > 2:
            yield Draft(shapes.SHIFT_OF_AVERAGE, (dated[0], dated[1], dated[1], dated[2]), ALONG_ROW)


def _year(operand: Operand) -> int:
    return operand.quantity.period.year if operand.quantity.period else 0


def _kind(draft: Draft) -> str:
    """A difference over what was subtracted is a growth, in however many turns it was built."""
    if draft.shape is shapes.RATIO:
        a, b = (operand.quantity for operand in draft.operands)
        if a.formula == "a - b" and abs(a.operands[1].amount.value) == abs(b.amount.value):
            return "growth"
    return draft.shape.kind


def _signed(operands: Sequence[Operand], is_excerpt: bool) -> Iterator[tuple[int, list[Quantity]]]:
    """In a whole report a cost is positive and a loss negative. An excerpt may not show which a row is."""
    usual = [operand.quantity for operand in operands]
    yield 0, usual
    if not is_excerpt or all(0 <= q.amount.value == q.fact.amount.value for q in usual if q.fact):
        return
    seen = [[q.amount.value for q in usual]]
    for signs, turn in ((1, lambda value: value), (2, abs)):
        turned = [replace(q, amount=replace(q.amount, value=turn(q.fact.amount.value))) if q.fact else q for q in usual]
        if (values := [q.amount.value for q in turned]) not in seen:
            seen.append(values)
            yield signs, turned


def _run(draft: Draft, operands: Sequence[Quantity], question: Question) -> Quantity | None:
    shape = draft.shape
    given = {one.amount.unit for one in operands if not one.facts} & CURRENCIES
    cited = {one.amount.unit for one in operands if one.facts} & CURRENCIES
    if not any(operand.facts for operand in operands) or (given and cited and given != cited):
        return None
    if given and not cited:  # a working cites no unit for a given number
        operands = [one if one.facts else replace(one, amount=replace(one.amount, unit=None)) for one in operands]
    operands = operands[::-1] if shape is shapes.COMPARE and question.direction < 0 else operands  # "is a below b?"
    first, last, formula = operands[0], operands[-1], shape.formula
    wants_percent = draft.in_percent or question.says("percent", "portion")
    is_percent = (
        shape.kind in ("growth", "cagr") or formula.endswith("/ 100") or (shape.kind == "ratio" and wants_percent)
    )
    if shape is shapes.LEVEL:
        return computed("a", [first], True) or first if wants_percent and "/" in first.formula else first
    if shape.kind == "product" and "/" in first.formula and not last.facts and last.amount.value == 100:
        return computed("a", [first], True) or first  # "times 100" asks for it in percent
    if shape is shapes.PRODUCT and draft.is_called_for and not last.amount.unit:
        formula = "a / 100% * b"  # or a percentage of a count would stay a percentage
    elif shape is shapes.CAGR:
        years = first.period.year - last.period.year if first.period and last.period else 0
        if years < 1:
            return None
        formula = formula.replace("n", str(years))
    elif shape is shapes.GROWTH and last.amount.value < 0 <= first.amount.value:
        formula = "(a - b) / -b"  # or a loss that turned into a profit would have fallen
    elif "(" not in formula and formula.startswith("table_"):
        formula = over_all(formula, len(operands))
    per_unit = computed(formula, operands) if shape.kind == "ratio" and last.facts and not draft.in_percent else None
    return per_unit if per_unit and per_unit.amount.unit else leniently(formula, operands, is_percent)


def leniently(formula: str, operands: Sequence[Quantity], in_percent: bool) -> Quantity | None:
    plain = map(_without_laid_on_unit, operands)
    return computed(formula, operands, in_percent) or computed(formula, list(plain), in_percent)


def _without_laid_on_unit(quantity: Quantity) -> Quantity:
    """A table lays its currency on its counts too."""
    fact = quantity.fact
    is_laid_on = quantity.amount.unit == "items" or (fact and not fact.sentence and quantity.amount.unit in CURRENCIES)
    return replace(quantity, amount=replace(quantity.amount, unit=None)) if is_laid_on else quantity
