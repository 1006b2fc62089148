"""The validator's rules against a nearby row, company or period in place of the one that is asked about."""

from collections.abc import Iterable

from tieout.core.facts import Fact
from tieout.core.periods import QUARTER
from tieout.core.text import words
from tieout.facts.groups import group_at
from tieout.jobs.ask.calculator import Plan
from tieout.jobs.ask.extractor import Search
from tieout.jobs.ask.operand_features import wording_of
from tieout.jobs.ask.operands import CHOSEN, Operand
from tieout.match.filters import allowed
from tieout.match.items import STATISTICS
from tieout.match.owners import companies_in, doubt_of
from tieout.match.periods import mismatch

_CERTAIN = 0.98  # the probability from which no other row may stand in for the one that the words call for
_LIKELY = 0.25  # and from which no other program may for an extreme, a product or a multiple


def other_period(operand: Operand, search: Search) -> str | None:
    """Besides the years that are named, a question may need the year before, or one that it was talking about."""
    period, asked, request, series = operand.quantity.period, search.years, search.request, operand.series
    if not period or not series or operand.turn or not asked:
        return None
    wording, question = wording_of(operand), request.question
    years = {*range(min(asked) - max(1, question.span), max(asked) + 1), *request.last_years}
    years |= {period.year for turn in request.history for period in turn.question.periods}
    if question.says("from", "latest") and len(asked) == 1:  # "since 2015"
        years |= {period.year for period in series.periods[:1]}
    printed = wording.years | (wording.years_around if series.item.mentions else frozenset())
    if period.year in years or not printed.isdisjoint(asked):
        return None
    return f"“{series.name}” is for {period.year}, and the question is about {_listed(asked)}"


def other_aspects(plan: Plan, search: Search) -> str | None:
    """A figure must not be known to be another company's, a part's, a budget's, or for another part of the year."""
    if search.stranger:
        return f"the sources have no figures for “{search.stranger}”"
    if doubt := _other_owner(plan, search):
        return doubt
    is_level = plan.kind == "level" and not plan.quantity.formula
    operands = [one for one in plan.draft.operands if one.series and (is_level or not one.turn)]
    query, request = search.in_context[is_level], search.request
    for series in (one.series for one in operands if one.series and not plan.draft.called):
        if not (request.group and series.item.group == STATISTICS) and not any(
            allowed(query, [series.item], search.index)
        ):
            return _about(series.item.facts[0])
    facts = [fact for one in operands if one.quantity.fact for fact in one.quantity.facts]
    makes_a_year = {fact.period.quarter for fact in facts if fact.period and fact.period.months == QUARTER} == {
        1,
        2,
        3,
        4,
    }
    others = (
        fact
        for fact in facts
        if not plan.draft.called and not makes_a_year and _is_other_length(fact, search, is_level)
    )
    return next(map(_about, others), None) or _other_quarter(plan, search)


def _other_owner(plan: Plan, search: Search) -> str | None:
    """An excerpt does not answer for the company that was named last, if it is shown to be another's."""
    if search.index.says_whose:
        return None
    asked = (search.request.question, *(turn.question for turn in search.request.history))
    named = next(filter(None, ([one for one in companies_in(turn.typed) if one.is_owner] for turn in asked)), [])
    named = named or list(companies_in(search.request.question.typed))
    places = [fact.evidence for fact in plan.quantity.facts]
    return doubt_of(named[0].name, places, search.index) if len(named) == 1 else None


def _other_quarter(plan: Plan, search: Search) -> str | None:
    """No arithmetic on other periods stands in for the quarter that is named."""
    question, operands = search.request.question, plan.draft.operands
    asked, found = question.periods, [one.quantity.period for one in operands if one.series]
    if len(asked) != 1 or asked[0].months != QUARTER or plan.draft.called or question.says("earlier", "later"):
        return None
    is_other = found and all(one and one.months and mismatch(asked[0], one) is None for one in found)
    return f"it has no figure for {asked[0]}" if is_other and not any(one.turn for one in operands) else None


def _about(fact: Fact) -> str:
    whose = fact.series.entity if fact.series else fact.entity
    return f"“{fact.label}” is for {', '.join(filter(None, (str(whose or ''), fact.about)))}"


def _is_other_length(fact: Fact, search: Search, is_level: bool) -> bool:
    """People name only the year of a quarter when they see nothing else, so a bare year rules out only a report's."""
    asked, found = search.periods, fact.period
    if not asked or not found or found.months is None or fact.sentence:
        return False
    if not found.months and "opening" in search.request.telling:
        return False  # a period opens with the balance that the one before closed with
    if not fact.entity and found.end and not any(period.months for period in asked):
        return False
    if is_level:
        return all(mismatch(period, found) is None for period in asked)
    return bool(found.months) and all(one.interim != found.interim and (one.months or not one.end) for one in asked)


def other_row(plan: Plan, search: Search) -> str | None:
    """Where the words are sure to call for one row, a program must use it. A total is not its largest term."""
    draft = next(iter(search.called_for or ()), None)
    kinds = ("max", "min", "product", *["ratio"] * ("factor" in search.request.question.senses))
    if draft and draft.operation.kind in kinds and draft.called >= _LIKELY and not plan.draft.called:
        return f"the question asks for the {draft.operation.kind} of other figures"
    is_simple = plan.kind in ("difference", "sum") or (plan.kind == "growth" and _years_between(plan) > 1)
    if is_simple and not {"cagr", "compound"}.isdisjoint(search.request.question.words):
        return "the question asks for a compound rate"
    if not draft or draft.called < _CERTAIN or not search.request.telling:
        return None
    used = {abs(leaf.amount.value) for leaf in plan.quantity.leaves}
    if any(abs(leaf.amount.value) in used for one in draft.operands for leaf in one.quantity.leaves):
        return None
    return next(
        (f"“{one.series.name}” fits the question better than any of its rows" for one in draft.operands if one.series),
        None,
    )


def _years_between(plan: Plan) -> int:
    years = [leaf.period.year for leaf in plan.quantity.leaves if leaf.period]
    return max(years, default=0) - min(years, default=0)


def group_left_out(plan: Plan, search: Search) -> str | None:
    """A source may have a row for the group itself, as it does for the European Union."""
    group = search.request.group
    entities = {fact.series.entity for fact in plan.quantity.facts if fact.series and fact.series.entity}
    picks = plan.draft.gathered == CHOSEN and any(one.series and not one.turn for one in plan.draft.operands)
    if not group or not entities or (len(entities) >= len(group.members) and not picks):
        return None
    if any(group_at(said, 0) for said in filter(None, map(words, entities))):
        return None
    return f"it is not a figure for all {len(group.members)} members of {group.name}"


def other_years(plan: Plan, search: Search) -> str | None:
    """A program over dated figures must have those of the years that are asked for, and of a list no others."""
    leaves, question, asked = [one for one in plan.quantity.leaves if one.fact], search.request.question, search.years
    if not asked or not all(leaf.period for leaf in leaves):
        return None
    years = {leaf.period.year for leaf in leaves if leaf.period}
    is_list = plan.kind in ("sum", "average", "max", "min") and len(set(asked)) > 1
    own = {one.quantity.period.year for one in plan.draft.operands if one.quantity.fact and one.quantity.period}
    if is_list and own - set(range(min(asked), max(asked) + 1)) and years.issuperset(asked):
        return f"it has other years than {_listed(asked)}"
    is_as_of = "as of" in question.text.lower() and not all(period.end for period in search.periods)
    wanted = [period.year for period in search.periods if not (is_as_of and period.end)]  # "as of 2007, due in 2008"
    if len(leaves) == 1 and any(one.item.is_change or one.item.label_is_change for one in plan.series):
        wanted = [max(asked)]
    elif question.says("earlier", "later") and plan.kind == "level":
        wanted = asked[-1:]
    elif not question.periods and not question.says("earlier", "later"):  # those of the last turn are only likely
        wanted = []
    for operand in plan.draft.operands:
        wording = wording_of(operand)
        years |= wording.years | (wording.years_around if operand.series and operand.series.item.mentions else set())
    return f"it has no figure for {_listed(missing)}" if (missing := set(wanted) - years) else None


def _listed(years: Iterable[int]) -> str:
    return " and ".join(map(str, sorted(set(years))))
