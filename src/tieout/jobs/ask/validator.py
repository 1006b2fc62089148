"""The validator: it criticises a program that has been run, and says which role has to do better."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from tieout.core.amounts import PERCENT
from tieout.core.text import words
from tieout.core.units import CURRENCIES
from tieout.facts.grammar import CLASSES, STEPS
from tieout.jobs.ask.calculator import Plan
from tieout.jobs.ask.extractor import Search
from tieout.jobs.ask.operands import CHOSEN, Operand
from tieout.jobs.ask.substitutions import group_left_out, other_aspects, other_period, other_row, other_years
from tieout.match import Index, TimeSeries
from tieout.match.quantities import Quantity

_MOST_GROWTH, _MOST_SHARE = 1_000_000, 100_000  # percent
# A plan that is called for has the question's periods.
_OF_ANY_PLAN = ("definition", "units", "magnitude", "aspects", "step")


@dataclass(frozen=True, slots=True)
class Objection:
    """The extractor withdraws every operand, and the calculator every program, that the rule objects to."""

    role: Literal["extractor", "calculator"]
    rule: str
    reason: str


def criticise(plan: Plan, search: Search) -> Objection | None:
    return next(objections(plan, search), None)


def objections(plan: Plan, search: Search) -> Iterator[Objection]:
    """Yield one objection for each rule that a plan breaks."""
    is_tried = not plan.draft.called
    chosen = plan.draft.operands if is_tried and plan.draft.gathered == CHOSEN else ()
    for rule, fault in OF_OPERANDS.items():
        if reason := next(filter(None, (fault(operand, search) for operand in chosen)), None):
            yield Objection("extractor", rule, reason)
    for rule, flaw in OF_PLANS.items():
        if (is_tried or rule in _OF_ANY_PLAN) and (reason := flaw(plan, search)):
            yield Objection("calculator", rule, reason)


def is_fatal(objection: Objection, plan: Plan, search: Search) -> bool:
    """Return whether the question must be refused if the objection to this plan stands."""
    if objection.rule not in ("period", "year"):
        return objection.rule in ("definition", "aspects", "group")
    known = {period.year for series in plan.series for period in series.periods}
    return is_dated_for_sure(plan, search.index) and not known.issuperset(search.years)


def is_dated_for_sure(plan: Plan, index: Index) -> bool:
    """Return whether each of its rows has several periods, or is of a source that says whose and which report it is."""

    def is_dated(series: TimeSeries) -> bool:
        row = (fact.period for item in index.row_of(series.item) for fact in item.facts if fact.period)
        return bool(series.periods and (series.item.source.entity or len({*series.periods, *row}) > 1))

    return all(not series.item.mentions and is_dated(series) for series in plan.series)


def _formula_ignored(plan: Plan, search: Search) -> str | None:
    defined = search.request.question.defined
    if not defined or any(series.follows(defined[0].formula) for series in plan.series):
        return None
    return f"it does not follow the question's formula for “{defined[0].names[0]}”"


def _step_ignored(plan: Plan, search: Search) -> str | None:
    """A printed figure is not "daily revenue", or "revenue stripped of one-offs", unless its own words say so."""
    if plan.kind == "compare" and "always" in search.request.question.senses:
        return "it makes one comparison, and the question is about every period"
    if not (fact := plan.quantity.fact):
        return None
    said = [word for piece in search.request.question.pieces for word in piece.words or ("",)]  # a period has none
    printed = set(words(" ".join((fact.sentence or fact.label, fact.column or "", *fact.section))))
    if not printed.isdisjoint(CLASSES["excluding"]):
        return None
    steps = (said[at : at + hit[1]] for at in range(len(said)) if (hit := STEPS.at(said, at)) and hit[0] != "joining")
    ignored = next((step for step in steps if not printed.issuperset(step)), None)
    return f"it leaves out the step “{' '.join(ignored)}”" if ignored else None


def _that_ignored(plan: Plan, search: Search) -> str | None:
    """ "That" beside a number can only be the last answer."""
    request, question = search.request, search.request.question
    is_set_against = question.says("portion", "divided", "times", "minus", "plus") and not question.periods
    if not request.last or not question.says("that") or not is_set_against or not question.numbers or question.subject:
        return None
    uses = (one.turn is request.last or one.quantity == request.last.quantity for one in plan.draft.operands)
    return None if any(uses) else "it does not build on the last answer"


def _wrong_type(plan: Plan, search: Search) -> str | None:
    question = search.request.question
    if plan.kind in ("growth", "ratio") and question.says("points"):
        return "the question asks for points, and this gives a relative change"
    is_level = plan.kind == "level" and not any(one.item.is_change or one.item.label_is_change for one in plan.series)
    is_gap = question.says("points") and question.direction and not plan.quantity.formula
    return "the question asks for a gap in points, and this gives a level" if is_level and is_gap else None


def _mixed_units(plan: Plan, search: Search) -> str | None:
    units = {operand.quantity.amount.unit for operand in plan.draft.operands if operand.quantity.facts}
    adds = plan.kind in ("difference", "sum", "average", "growth", "compare", "max", "min")
    if len(units - {None}) > 1 and (units <= CURRENCIES or (adds and PERCENT in units)):
        return f"{' and '.join(sorted(filter(None, units)))} do not combine"
    return None


def _implausible(plan: Plan, search: Search) -> str | None:
    quantity, amount = plan.quantity, plan.quantity.amount
    if plan.kind in ("growth", "cagr") and amount.unit == PERCENT and abs(amount.value) > _MOST_GROWTH:
        return "no figure grows that much; the operands are of different scales"
    if plan.kind == "ratio" and amount.unit == PERCENT and abs(amount.value) > _MOST_SHARE:
        return "no part is that much larger than its whole"
    if plan.kind in ("ratio", "difference") and _are_one_figure(quantity.operands):
        return "it sets a figure against itself"
    only_adds = plan.kind == "sum" and all(
        one.formula.startswith("table_sum") for one in quantity.operands if one.formula
    )
    if only_adds and sum(bool(leaf.fact) for leaf in quantity.leaves) > len(quantity.facts):
        return "it counts a figure twice"
    return None


def _are_one_figure(operands: Sequence[Quantity]) -> bool:
    """A report prints one figure in several places. Two rows that are equal by chance have other concepts."""
    first, last = (operands[0].fact, operands[-1].fact) if len(operands) == 2 else (None, None)
    if not first or not last:
        return False
    ours, theirs = ((one.concept, one.entity, one.period, one.dimensions, one.amount.value) for one in (first, last))
    return first is last or bool(first.concept and first.period and ours == theirs)


OF_OPERANDS: dict[str, Callable[[Operand, Search], str | None]] = {"period": other_period}
OF_PLANS: dict[str, Callable[[Plan, Search], str | None]] = {
    "definition": _formula_ignored,
    "aspects": other_aspects,
    "group": group_left_out,
    "year": other_years,
    "row": other_row,
    "step": _step_ignored,
    "reference": _that_ignored,
    "units": _mixed_units,
    "type": _wrong_type,
    "magnitude": _implausible,
}
