"""What the validator holds against a program over a whole document, though it has no better one to offer."""

from tieout.core.amounts import PERCENT
from tieout.facts.terms import is_listed, terms_of
from tieout.jobs.ask.aptness import ideas_of
from tieout.jobs.ask.calculator import Plan
from tieout.jobs.ask.extractor import Search
from tieout.jobs.ask.forms.arithmetic import LONG_AND_SHORT
from tieout.jobs.ask.sought import is_rate
from tieout.jobs.ask.substitutions import group_left_out

_SURE_SUPPORT = 0.5
_LOOSE, _SURE_SUM = 0.45, 0.7  # of fit
_DEFINING = {"kwh", "m3", "forecast", "appraisal", "arrears"}  # no figure that lacks one of these can stand in


def unmet(plan: Plan, search: Search) -> frozenset[str]:
    """The subject's telling ideas that none of the program's rows has."""
    given = (one.fits.matched for one in plan.draft.operands if not one.track)
    telling = search.request.telling.difference(*given)
    return (telling - LONG_AND_SHORT if telling >= LONG_AND_SHORT else telling).difference(*map(ideas_of, plan.tracks))


def stands_in(plan: Plan, search: Search) -> str | None:
    """Why its figure is only the nearest to one that the sources lack."""
    lacking, request = unmet(plan, search), search.request
    if search.is_excerpt:
        return None
    if plan.kind == "level" and request.telling and all(search.sought.is_wrong_kind(track) for track in plan.tracks):
        return "its figure is not of the kind that is asked for"
    if not lacking:
        return None
    names = {term.idea for term in terms_of(request.question.names) if not is_listed(term.idea)}
    is_series = any(track.item.group == "statistics" for track in plan.tracks)
    if lacking & (names | _DEFINING) or (is_series and any(map(is_listed, lacking))):
        return "its rows lack a word that makes the figure another"
    is_foreign = not plan.draft.is_called_for or any(
        not is_listed(idea) or not search.index.has(idea) for idea in lacking
    )
    if is_foreign and min(one.fits.own for one in plan.draft.operands) < _LOOSE and plan.kind in ("level", "ratio"):
        return "its rows fit loosely, and lack a word that may be the very thing asked for"
    return "its rows have none of the question's words" if lacking == request.telling and plan.kind == "level" else None


def doubt(plan: Plan, search: Search) -> str | None:
    """Why it can be no more than unsure."""
    if search.is_excerpt:
        return None
    request = search.request
    carried = [one.turn for one in plan.draft.operands if one.turn and not one.track]
    if request.last and (request.narrows or request.question.says("that")):
        carried += [request.last] if {one.key for one in plan.tracks} & {one.key for one in request.last.tracks} else []
    if any(not turn.is_sure or turn.support < _SURE_SUPPORT for turn in carried):
        return "it builds on a doubtful answer"
    if search.called_for is not None and not plan.draft.is_called_for:
        return "the program that the question calls for could not be built"
    if unmet(plan, search):
        return "its rows lack some of the question's words"
    return _left_undone(plan, search)


def _left_undone(plan: Plan, search: Search) -> str | None:
    """A form attends to its own words, and the question may have others."""
    question, quantity = search.request.question, plan.quantity
    is_relative = quantity.amount.unit == PERCENT or "/" in quantity.formula or any(map(is_rate, plan.tracks))
    if question.says("percent", "portion", "points") and not is_relative and plan.kind != "compare":
        return "the question speaks of a percentage, and this gives an amount"
    years = {leaf.period.year for leaf in quantity.leaves if leaf.period}
    if question.says("same_year") and len(years) > max(1, len(search.request.last_years)):
        return "the question is about one year"
    if plan.kind == "sum" and "including" in question.senses and not any(one.turn for one in plan.draft.operands):
        return "what is included may be in the first figure already"
    entities = {fact.series.entity for fact in quantity.facts if fact.series}
    if (
        search.request.group
        and len(entities) < len(search.request.group.members)
        and (reason := group_left_out(plan, search))
    ):
        return reason
    sums = (track for track in plan.tracks if track.formula.startswith("table_sum") and track.fit < _SURE_SUM)
    if any(len({one.name for one in track.operands}) > 1 and track.item.group != "statistics" for track in sums):
        return "it adds up rows that only share a word"
    return None
