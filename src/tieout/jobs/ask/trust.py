"""What code can verify of a model's answer: faults that rule it out, and features that say how likely it is right."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from tieout.jobs.ask.calculator import SAYING, Plan
from tieout.jobs.ask.extractor import Search
from tieout.jobs.ask.judgement import Decision
from tieout.jobs.ask.operand_features import kinds_of, phrases_of, stems, wording_of
from tieout.jobs.ask.operands import Operand
from tieout.jobs.ask.validator import is_dated_for_sure, objections
from tieout.jobs.ask.weights import buckets_of, shipped
from tieout.jobs.check.steps.arithmetic import base_of
from tieout.match.trees import Features, log_of
from tieout.match.trust import NONE, row_features, share
from tieout.programs.operations import KINDS, LEVEL, OPERATIONS

_CLOSE = Decimal("1e-9")
_DOUBTS = ("row", "reference", "type")  # the validator's rules that rest on the planner's own reading of the words
_OF_TIME = ("period", "year")
_ARITHMETIC = ("per_period", "times", "divided", "plus", "minus", "average", "percent", "portion")
_OPENING = frozenset({"opening", "start", "beginning"})
_CERTAIN = 0.9  # the probability from which the words call for one printed figure
_FEW = 1 / 3  # of a question's words
_LIKELIEST = 12  # operands


class Verified(NamedTuple):
    """A plan that nothing rules out. `doubts` are the validator's rules that only make it less likely."""

    plan: Plan
    doubts: frozenset[str]


def verified(plan: Plan, search: Search) -> Verified | str:
    """Return a plan with the doubts about it, or in words why it cannot be the answer."""
    against = list(objections(plan, search))
    if fatal := next((one for one in against if _rules_out(one.rule, plan, search)), None):
        return fatal.reason
    if _is_altered(plan, search):
        return "the question asks for no arithmetic on that figure"
    if _is_far_off(plan, search):
        return "its row has few of the question's words, and another has them all"
    if _is_of_other_time(plan, search):
        return f"it is for {plan.quantity.period}, which is not the period in question"
    return Verified(plan, frozenset(one.rule for one in against))


def _rules_out(rule: str, plan: Plan, search: Search) -> bool:
    """Return whether an objection rests on what is known of the figures, and not on how the planner took the words."""
    if rule == "row":  # the words are sure to call for another row, and have nothing of these
        is_foreign = all(search.request.telling.isdisjoint(series.ideas) for series in plan.series)
        return is_foreign and plan.kind not in ("max", "min")
    if rule in _OF_TIME:
        return _has_other_year(plan, search)
    return not _is_plain(plan, search) if rule == "aspects" else rule not in _DOUBTS


def _is_altered(plan: Plan, search: Search) -> bool:
    """Return whether a plan makes another number of the one figure that is meant, with no word that calls for it."""
    question, operands = search.request.question, plan.draft.operands
    if question.numbers or question.says(*_ARITHMETIC):
        return False
    if not operands[1:]:
        return abs(plan.quantity.amount.value) != abs(operands[0].quantity.amount.value)
    if question.says("per") and plan.kind == "ratio":
        return False
    if plan.kind == "sum" and question.says("sum", "total") and (question.sides[1:] or "both" in question.senses):
        return False
    if search.request.points_back:
        return False
    sure = (one for one in (search.called_for or ())[:1] if one.called >= _CERTAIN and one.operation is LEVEL)
    printed = [one.operands[0].quantity.fact for one in sure]
    return any(fact is one for fact in plan.quantity.facts for one in printed) or _has_unasked_term(plan, search)


def _has_unasked_term(plan: Plan, search: Search) -> bool:
    """Return whether a report's row that has all the words is added to, or lessened by, a figure that none call for."""
    request, rows = search.request, plan.series
    if plan.kind not in ("sum", "difference") or not all(one.item.source.entity for one in rows):
        return False
    if not rows[1:]:
        years = {leaf.year for leaf in plan.quantity.leaves}
        return plan.kind == "sum" and len(years) > 1 and len(search.years) <= 1 and not request.question.says("span")
    if request.question.says("sum", "total") and plan.kind == "sum":
        return False
    said = request.telling - search.index.company_ideas
    found = [said & one.ideas for one in rows]
    return any(own == frozenset().union(*found) and 2 * len(own) > len(said) for own in found)


def _is_far_off(plan: Plan, search: Search) -> bool:
    row = plan.series[0] if len(plan.series) == 1 else None
    if not row or not row.item.source.entity or search.request.points_back or plan.kind != "level":
        return False
    fit = row_features(row, search.query(search.subjects[0]), search.meant, search.index)
    return fit["rival_recall"] == 1 and 0 < fit["recall"] < _FEW


def _is_of_other_time(plan: Plan, search: Search) -> bool:
    """A report's figure that is simply looked up is for the period named, the last one, or else the report's own."""
    request, series, period = search.request, plan.draft.operands[0].series, plan.quantity.period
    is_looked_up = plan.quantity.fact and period and _OPENING.isdisjoint(request.question.words)
    if not is_looked_up or not series or not series.item.source.entity or series.item.mentions:
        return False
    meant = (search.period, *search.periods, *(() if request.question.periods else request.last_periods))
    return not request.question.says("max", "min") and all(one.period != period for p in meant for one in series.at(p))


def _has_other_year(plan: Plan, search: Search) -> bool:
    """A question may name more years than it needs, and a year opens with the balance of the one before."""
    asked = set(search.years)
    if not _OPENING.isdisjoint(search.request.question.words):
        asked |= {year - 1 for year in asked}
    own = (one for one in plan.draft.operands if not one.turn or plan.kind == "level")
    years = {leaf.period.year for one in own for leaf in one.quantity.leaves if leaf.period}
    return not years <= asked and is_dated_for_sure(plan, search.index)


def _is_plain(plan: Plan, search: Search) -> bool:
    """Return whether neither question nor figures have a company, part, basis or part of a year to mistake.

    Then the validator can only have guessed at the kind of figure, such as a count or a cost.
    """
    query, facts = search.query(search.subjects[0]), plan.quantity.facts
    periods = (*search.periods, *(fact.period for fact in facts if fact.period))
    scenario = query.scenario and plan.kind == "level"  # what would happen is worked out from what did
    has_aspects = (query.basis, scenario, query.is_parents, query.names - search.index.company_ideas)
    if search.stranger or search.index.rival_entities or any(has_aspects) or any(one.interim for one in periods):
        return False
    return not any(fact.series or any(fact.dimensions) for fact in facts)


def same_value(one: Plan, other: Plan) -> bool:
    """A share is the same as its percentage."""
    if isinstance(one.value, str) or isinstance(other.value, str):
        return one.value == other.value
    a, b = base_of(one.quantity.amount), base_of(other.quantity.amount)
    return abs(a - b) <= _CLOSE * abs(a)


def features_of(reading: Verified | None, offline: Decision, search: Search) -> Features:
    """Describe a model's plan, or with None its word that there is no such figure, beside the planner's decision."""
    request, first, plan = search.request, next(iter(offline.readings), None), reading.plan if reading else None
    kinds = kinds_of(shipped().operations(buckets_of(phrases_of(request))))
    unknown = [idea for idea in request.telling if not search.index.has(idea)]
    shared = {
        "planner_confidence": offline.confidence if first else -offline.confidence,
        "planner_support": first.support if first else 0,
        "planner_called": first.plan.draft.called if first else 0,
        "planner_kind_chance": kinds[first.plan.kind] if first else NONE,
        "agrees": same_value(plan, first.plan) if plan and first else not plan and not first,
        "finds_none": not plan,
        "is_of_report": any(source.entity or source.document.page_count for source in search.index.sources),
        "unknown_share": len(unknown) / (len(request.telling) or 1),
        "is_follow_up": request.points_back,
        "earlier_turns": len(request.history),
        "planner_second": offline.readings[1].support if offline.readings[1:] else 0,
        "planner_operands": len(first.plan.draft.operands) if first else 0,
        "planner_least_score": min(one.score for one in first.plan.draft.operands) if first else NONE,
    }
    if not reading:
        return shared
    own = _of_program(reading, search, kinds) | _of_figures(reading.plan, search)
    return shared | _beside_planner(reading.plan, offline) | own


def _beside_planner(plan: Plan, offline: Decision) -> Features:
    same = next((one for one in offline.readings if same_value(plan, one.plan)), None)
    features = {"support": log_of(same.support if same else 0), "called": same.plan.draft.called if same else 0}
    if not offline.readings:
        return features
    theirs = offline.readings[0].plan
    facts, others = ({id(fact) for fact in one.quantity.facts} for one in (plan, theirs))
    return features | {
        "same_kind": plan.kind == theirs.kind,
        "same_rows": {one.key for one in plan.series} == {one.key for one in theirs.series},
        "shared_facts": len(facts & others) / len(facts | others),
        "more_facts": len(facts) - len(others),
        "other_sign": base_of(plan.quantity.amount) == -base_of(theirs.quantity.amount),
    }


def _of_program(reading: Verified, search: Search, kinds: Mapping[str, float]) -> Features:
    """Whether the operation fits the words."""
    plan, against = reading
    question, operands, amount = search.request.question, plan.draft.operands, plan.quantity.amount
    used = {abs(leaf.amount.value) for leaf in plan.quantity.leaves}
    first, last = operands[0].quantity.period, operands[-1].quantity.period
    return {
        "kind": KINDS.index(plan.kind),
        "kind_chance": log_of(kinds[plan.kind]),
        "level_chance": kinds["level"],
        "kind_is_said": question.says(*SAYING.get(plan.kind, ())),
        "is_known_operation": plan.draft.operation in OPERATIONS,
        "operands": len(operands),
        "numbers_unused": sum(abs(number.value) not in used for number in question.numbers),
        "percent_missed": question.says("percent", "portion") and plan.kind in ("level", "difference", "sum"),
        "scales": len({fact.amount.scale for fact in plan.quantity.facts}),
        "size": log_of(float(abs(base_of(amount)))) if plan.kind in ("ratio", "growth") else NONE,
        "is_negative": amount.value < 0,
        "direction": question.direction,
        "later_first": (first.order > last.order) - (first.order < last.order) if first and last else NONE,
        "uses_last": any(one.turn is search.request.last for one in operands) if search.request.last else NONE,
        **{f"objects_{rule}": rule in against for rule in (*_DOUBTS, "aspects")},
        "objects_time": not against.isdisjoint(_OF_TIME),
    }


def _of_figures(plan: Plan, search: Search) -> Features:
    """Whether the figures' rows and periods fit the words. A row is described for the least likely figure."""
    operands, asked = plan.draft.operands, set(stems(search.request.question.subject))
    used = {abs(one.amount.value) for one in (*plan.quantity.leaves, *(one.quantity for one in operands))}
    likeliest = sorted(search.operands, key=lambda one: -one.score)[:_LIKELIEST]
    wordings = [wording_of(one) for one in operands]
    features = {
        "least_score": log_of(min(one.score for one in operands)),
        "most_score": max(one.score for one in operands),
        "unused_score": max((one.score for one in likeliest if abs(one.quantity.amount.value) not in used), default=0),
        "words_near": share(asked, set[str]().union(*(one.near | one.label for one in wordings))),
        "words_around": share(asked, set[str]().union(*(one.near | one.label | one.around for one in wordings))),
    }
    if not (own := [one for one in operands if one.series and (not one.turn or plan.kind == "level")]):
        return features
    weakest = min(own, key=lambda one: one.score)
    assert weakest.series
    query = search.query(search.subjects[0])
    return (
        features
        | {"in_period": _in_period(own, search)}
        | row_features(weakest.series, query, search.meant, search.index)
    )


def _in_period(operands: Sequence[Operand], search: Search) -> float:
    """Return whether a figure is its row's for the period in question, which is the report's own if none is named."""
    dated = [one for one in operands if one.quantity.period]
    meant = (found.period for one in dated if one.series for found in one.series.at(search.period))
    return not {one.quantity.period for one in dated}.isdisjoint(meant) if dated else NONE
