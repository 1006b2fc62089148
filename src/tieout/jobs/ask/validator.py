"""The validator: it criticises a program that has been run, and says which role has to do better."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from tieout.core.amounts import PERCENT
from tieout.core.text import words
from tieout.core.units import CURRENCIES
from tieout.jobs.ask import shapes
from tieout.jobs.ask.calculator import Plan
from tieout.jobs.ask.extractor import Search
from tieout.jobs.ask.operands import CHOSEN, Operand
from tieout.jobs.ask.question import SUBJECT, Question
from tieout.jobs.ask.substitutions import (
    country_left_out,
    group_left_out,
    other_aspects,
    other_country,
    other_period,
    other_row,
    other_years,
)

_MOST_GROWTH, _MOST_SHARE = 1_000_000, 100_000  # percent
_SUBSTITUTIONS = ("definition", "period", "year", "country", "countries", "row", "group", "aspects")
# A plan that is called for has its rows and years from the words.
_OF_ANY_PLAN = ("definition", "units", "magnitude", "aspects")


@dataclass(frozen=True, slots=True)
class Objection:
    """The extractor withdraws every operand, and the calculator every program, that the rule objects to."""

    role: Literal["extractor", "calculator"]
    rule: str
    reason: str


def criticise(plan: Plan, search: Search) -> Objection | None:
    is_tried = not plan.draft.is_called_for
    chosen = plan.draft.operands if is_tried and plan.draft.gathered == CHOSEN else ()
    for rule, fault in OF_OPERANDS.items():
        if reason := next(filter(None, (fault(operand, search) for operand in chosen)), None):
            return Objection("extractor", rule, reason)
    for rule, flaw in OF_PLANS.items():
        if (is_tried or rule in _OF_ANY_PLAN) and (reason := flaw(plan, search)):
            return Objection("calculator", rule, reason)
    return None


def is_fatal(objection: Objection, plan: Plan, search: Search) -> bool:
    """Whether the question must be refused if the objection to this plan stands."""
    if not search.is_excerpt or objection.rule in ("definition", "aspects"):
        return objection.rule in _SUBSTITUTIONS
    # An excerpt's years are often misread, unless they head the columns of a table.
    is_dated = all(len(track.periods) > 1 and not track.item.mentions for track in plan.tracks)
    known = {period.year for track in plan.tracks for period in track.periods}
    return objection.rule in ("period", "year") and is_dated and plan.kind == "level" and known.isdisjoint(search.years)


def _formula_ignored(plan: Plan, search: Search) -> str | None:
    defined = search.request.question.defined
    if not defined or any(track.follows(defined[0].formula) for track in plan.tracks):
        return None
    return f"it does not follow the question's formula for “{defined[0].names[0]}”"


def _that_ignored(plan: Plan, search: Search) -> str | None:
    """ "That" beside a number or a new subject can only be the last answer."""
    request, question = search.request, search.request.question
    is_set_against = question.says("portion", "divided", "times", "minus", "plus") and not question.periods
    has_other = (question.numbers and not question.subject) or (question.subject and not search.is_excerpt)
    is_implied = question.words[:1] == ("as",) and not question.sides[1:]  # "as a share of sales?"
    if not request.last or not (question.says("that") or is_implied) or not is_set_against or not has_other:
        return None
    uses = [one.turn is request.last or one.quantity == request.last.quantity for one in plan.draft.operands]
    if not any(uses) or (plan.kind == "level" and not question.numbers):
        return "it does not build on the last answer"
    is_part = ("portion", SUBJECT) in pairwise(question.glosses) and plan.draft.shape is shapes.RATIO
    return "it divides by the part" if is_part and not uses[0] else None


def _wrong_type(plan: Plan, search: Search) -> str | None:
    question, unit = search.request.question, plan.quantity.amount.unit
    if question.says("points") and plan.kind in ("growth", "ratio"):
        return "the question asks for points, and this gives a relative change"
    if search.is_excerpt:  # a page lays its currency on percentages too, and may print any result
        return None
    wants_percent = question.says("percent", "portion", "points") and not question.says("times", "amount", "scale", "N")
    if unit in CURRENCIES and wants_percent:
        return f"the question asks for a percentage, and this gives {unit}"
    is_list = search.request.group or len(search.years) > 1 or (question.span and not question.says("earlier"))
    asked = [kind for kind in ("cagr", "max", "min", "average") if question.says(kind) and is_list]
    if asked and plan.kind not in asked and not question.says("up", "down", "change", "minus"):
        return f"the question asks for the {asked[0]}, and this gives a {plan.kind}"
    compares = question.says("change", "minus") or (question.direction and question.says("versus", "points", "by"))
    if compares and plan.kind in ("sum", "average", "max", "min") and question.says("points", "versus"):
        return f"the question compares, and this gives a {plan.kind}"
    is_printed = any(one.formula or one.item.is_change or one.item.label_is_change for one in plan.tracks)
    if (
        compares
        and plan.kind == "level"
        and not is_printed
        and not plan.quantity.formula
        and not _is_named(plan, question)
    ):
        return "the question compares, and this gives one figure"
    return None


def _is_named(plan: Plan, question: Question) -> bool:
    """As where "less" or "change" is a word of the row's own label."""
    said = {word for piece in question.pieces if piece.gloss in ("change", "minus") for word in piece.words}
    return any(not said.isdisjoint(words(track.name)) for track in plan.tracks)


def _mixed_units(plan: Plan, search: Search) -> str | None:
    units = {operand.quantity.amount.unit for operand in plan.draft.operands if operand.quantity.facts}
    adds = plan.kind in ("difference", "sum", "average", "growth", "compare", "max", "min")
    if (
        (adds or units <= CURRENCIES)
        and len(units - {None}) > 1
        and (PERCENT in units or units <= CURRENCIES or not search.is_excerpt)
    ):
        return f"{' and '.join(sorted(filter(None, units)))} do not combine"
    return None


def _implausible(plan: Plan, search: Search) -> str | None:
    quantity, amount, operands = plan.quantity, plan.quantity.amount, plan.draft.operands
    if plan.kind in ("growth", "cagr") and amount.unit == PERCENT and abs(amount.value) > _MOST_GROWTH:
        return "no figure grows that much; the operands are of different scales"
    if plan.draft.shape is shapes.RATIO and amount.unit == PERCENT and abs(amount.value) > _MOST_SHARE:
        return "no part is that much larger than its whole"
    only_adds = plan.kind == "sum" and all(
        one.formula.startswith("table_sum") for one in quantity.operands if one.formula
    )
    if only_adds and sum(bool(leaf.fact) for leaf in quantity.leaves) > len(quantity.facts):
        return "it counts a figure twice"
    figures = {(abs(one.quantity.amount.value), one.quantity.period and one.quantity.period.year) for one in operands}
    if len(operands) > len(figures) == 1 and not search.is_excerpt:
        return "it sets a figure against itself"
    return None


OF_OPERANDS: dict[str, Callable[[Operand, Search], str | None]] = {"period": other_period, "country": other_country}
OF_PLANS: dict[str, Callable[[Plan, Search], str | None]] = {
    "definition": _formula_ignored,
    "row": other_row,
    "countries": country_left_out,
    "group": group_left_out,
    "year": other_years,
    "reference": _that_ignored,
    "units": _mixed_units,
    "type": _wrong_type,
    "magnitude": _implausible,
    "aspects": other_aspects,
}
