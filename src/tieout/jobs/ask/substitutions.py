"""The validator's rules against a nearby row, country or year in place of the one that is asked about."""

from collections.abc import Iterable

from tieout.core.facts import Fact
from tieout.core.periods import QUARTER
from tieout.core.text import words
from tieout.facts.groups import group_at
from tieout.facts.terms import places, terms_of
from tieout.jobs.ask.calculator import Plan
from tieout.jobs.ask.clues import wording_of
from tieout.jobs.ask.extractor import Search
from tieout.jobs.ask.operands import CHOSEN, Operand
from tieout.match.periods import mismatch
from tieout.match.series import TimeSeries

_NEAR_BEST, _NEAR_BEST_SERIES = 0.75, 0.92  # the share of the best row's fit that will do
_BESIDE_CHANGES = 0.8  # the most that a row counts for where a sentence may give the change itself
_GOOD_FIT = 0.45  # from here on the best row shows what the words are about
_LOOKING_BACK = ("change", "up", "down", "percent", "return", "versus", "from", "cagr", "average", "that", "span")
_COMBINING = ("sum", "plus", "minus", "portion", "divided", "times")


def other_period(operand: Operand, search: Search) -> str | None:
    """Besides the years that are named, a question may need the year before, or one that it was talking about."""
    period, asked, request = operand.quantity.period, search.years, search.request
    if not period or not operand.track or (operand.turn and asked):
        return None
    wording, question = wording_of(operand), request.question
    if not asked:
        return _not_current(operand.track, period.year, search) if not search.is_excerpt else None
    allowed = set(range(min(asked), max(asked) + 1))
    if search.is_excerpt or request.leans or question.says(*_LOOKING_BACK, "earlier", "later", "latest", "start"):
        allowed |= {*range(min(asked) - max(1, question.span), min(asked)), *request.last_years}
        allowed |= {period.year for turn in request.history for period in turn.question.periods}
    if question.says("from", "latest") and len(asked) == 1:  # "since 2015"
        allowed |= {period.year for period in operand.track.periods[:1]}
    printed = wording.years | (wording.years_around if operand.track.item.mentions else frozenset())
    if period.year in allowed or not printed.isdisjoint(asked):
        return None
    return f"“{operand.track.name}” is for {period.year}, and the question is about {_listed(asked)}"


def _not_current(track: TimeSeries, year: int, search: Search) -> str | None:
    """A new subject with no year is asked about the report's own."""
    request, question = search.request, search.request.question
    if not request.telling or request.leans or question.says(*_LOOKING_BACK, *_COMBINING, "max", "min", "start"):
        return None
    own = {quantity.period.year for quantity in track.at(None) if quantity.period}
    return f"“{track.name}” is for {year}, and the question names no year" if own and year not in own else None


def other_aspects(plan: Plan, search: Search) -> str | None:
    """A figure must not be known to be another company's, a part's, a budget's, or for another part of the year."""
    is_level = plan.kind == "level" and not plan.quantity.formula
    operands = (one for one in plan.draft.operands if one.track and (is_level or not one.turn))
    facts = [fact for one in operands for fact in one.quantity.facts]
    quarters = {fact.period.quarter for fact in facts if fact.period and fact.period.months == QUARTER}
    makes_a_year = quarters == {1, 2, 3, 4}
    for fact in facts:
        if search.wanted.rules_out(fact) or (not makes_a_year and _is_other_length(fact, search, is_level)):
            return f"“{fact.label}” is for {', '.join(filter(None, (str(fact.entity or ''), fact.about)))}"
    return None


def _is_other_length(fact: Fact, search: Search, is_level: bool) -> bool:
    """An excerpt's questions often name only the year of a quarter, so there a bare year rules nothing out."""
    asked, found = search.periods, fact.period
    if not asked or not found or found.months is None or fact.sentence:
        return False
    if not found.months and "opening" in search.request.telling:
        return False  # a period opens with the balance that the one before closed with
    if not fact.entity and found.end and not any(period.months for period in asked):
        return False
    if is_level:
        return all(mismatch(period, found) is None for period in asked)
    is_other = all(period.interim != found.interim and (period.months or not period.end) for period in asked)
    return is_other and bool(found.months) and bool(fact.entity or not found.end)


def other_country(operand: Operand, search: Search) -> str | None:
    track = operand.track
    if not track or operand.turn or track.item.group != "statistics" or search.request.group:
        return None
    said = {idea for query in search.queries for idea in query.weights}
    named = (said | {term.idea for turn in search.request.history[:1] for term in terms_of(turn.subject)}) & places()
    is_other = said & places() and named.isdisjoint(track.item.around)
    return f"“{track.name}” is for another country than the one that is asked about" if is_other else None


def other_row(plan: Plan, search: Search) -> str | None:
    """In a whole document, words that name a row must be met by one that fits them about as well as any."""
    request, operands, is_level = search.request, plan.draft.operands, plan.kind == "level"
    if search.is_excerpt:
        return None
    if search.prescribed:
        is_used = any(track.key == one.key for track in plan.tracks for one in search.prescribed)
        return None if is_used else f"it leaves out “{search.prescribed[0].name}”"
    sides = [one.fits.side_at for one in operands if one.track]
    if plan.kind == "sum" and request.question.sides[1:] and not search.years[1:] and len(sides) > len(set(sides)) == 1:
        return "it adds up one of the things that are named, and not the other"
    if any(not search.index.has(term.idea) for term in terms_of(request.question.counted)) and not request.narrows:
        return f"nothing counts {' '.join(request.question.counted)}" if _is_money(plan) else None
    if not request.question.subject and not request.question.group:
        return _row_changed(plan, search)
    is_unmet = request.telling.isdisjoint(idea for one in operands for idea in one.fits.matched)
    if is_unmet and not request.narrows and (is_level or not request.question.says(*_LOOKING_BACK, *_COMBINING)):
        return "its row has none of the question's words"
    carried = {track.key for turn in request.history for track in turn.tracks}
    for one in operands if plan.draft.gathered == CHOSEN and not is_level else ():
        if one.track and not one.fits.is_found and one.track.key not in carried and one.fits.side < _GOOD_FIT:
            return f"no word of the question names “{one.track.name}”"
    found = search.found[1] if request.narrows else search.found[0]
    if not found or found[0].fit < _GOOD_FIT:
        return None
    least = min(found[0].fit, _BESIDE_CHANGES if request.question.direction else 1) * (
        _NEAR_BEST_SERIES if found[0].item.group == "statistics" else _NEAR_BEST
    )
    is_met = any((one.fits.merged if request.narrows else one.fits.own) >= least for one in operands)
    is_met_in_part = any(one.fits.side >= least for one in operands) or request.narrows or request.question.says("that")
    if is_met or (is_met_in_part and not is_level):
        return None
    return f"“{found[0].name}” fits the question better than any of its rows"


def _is_money(plan: Plan) -> bool:
    return (plan.quantity.amount.unit or "").isupper()


def _row_changed(plan: Plan, search: Search) -> str | None:
    """A question that names nothing is about the rows of the answers before it, or about what was just refused."""
    history = search.request.history
    if history and not any(turn.quantity and turn.subject == history[0].subject for turn in history):
        found = search.found[1]
        is_met = found and any(
            one.fits.merged >= max(_GOOD_FIT, _NEAR_BEST * found[0].fit) for one in plan.draft.operands
        )
        return None if is_met else "its row is not what the last question was about"
    last = search.request.last.tracks if search.request.last else ()
    if plan.kind == "level" and len(last) == 1 and search.periods and last[0].at(search.periods[-1]):
        return None if plan.tracks[0].key == last[0].key else f"“{last[0].name}” is what the last answer was about"
    names = {track.name for turn in history for track in turn.tracks}
    other = next((track for track in plan.tracks if track.name not in names), None)
    is_same = any(track.name in names for track in plan.tracks) and (plan.kind == "ratio" or search.request.group)
    return f"“{other.name}” is not what the conversation is about" if other and names and not is_same else None


def country_left_out(plan: Plan, search: Search) -> str | None:
    """ "And Kuwait?" and "how far below Kuwait?" ask for Kuwait's figure of the same statistic."""
    request, series = (
        search.request,
        [fact.series for fact in plan.quantity.facts if fact.series and fact.series.entity],
    )
    if not series or not request.narrows or not request.telling & places():
        return None
    if not any(request.telling & places() & track.item.around for track in plan.tracks):
        return "it has no figure for the country that is named"
    if request.telling <= places() and len({one.indicator for one in series}) > 1:
        return "it sets unlike statistics against each other"
    compares = request.question.direction and not request.question.says("from", "and") and not search.years[1:]
    return "it has only one of the countries" if compares and len({one.entity for one in series}) < 2 else None


def group_left_out(plan: Plan, search: Search) -> str | None:
    """A source may have a row for the group itself, as it does for the European Union."""
    group = search.request.group
    entities = {fact.series.entity for fact in plan.quantity.facts if fact.series and fact.series.entity}
    picks = plan.draft.gathered == CHOSEN and any(one.track and not one.turn for one in plan.draft.operands)
    if not group or not entities or (len(entities) >= len(group.members) and not picks):
        return None
    if any(group_at(said, 0) for said in filter(None, map(words, entities))):
        return None
    return f"it is not a figure for all {len(group.members)} members of {group.name}"


def other_years(plan: Plan, search: Search) -> str | None:
    """Only a table's header, or a report's own year, is sure enough of its period to say so."""
    leaves, question, asked = [one for one in plan.quantity.leaves if one.fact], search.request.question, search.years
    years = {leaf.period.year for leaf in leaves if leaf.period}
    newest = {track.periods[0].year for track in plan.tracks if track.periods}
    if question.says("latest") and not search.is_excerpt and newest and newest.isdisjoint(years):
        return "it has not the latest figure"
    dated = [one for one in plan.draft.operands if one.quantity.period and one.quantity.fact]
    mixes = (
        plan.kind in ("sum", "ratio") and len({one.quantity.period.year for one in dated if one.quantity.period}) > 1
    )
    is_meant = len(set(asked)) > 1 or question.span or question.says("from") or all(one.turn for one in dated)
    if mixes and not is_meant and not search.is_excerpt:
        return "it mixes years, and the question is about one"
    if not asked or (search.is_excerpt and not all(leaf.period for leaf in leaves)):
        return None
    is_list = plan.kind in ("sum", "average", "max", "min") and len(set(asked)) > 1
    own = {one.quantity.period.year for one in plan.draft.operands if one.quantity.fact and one.quantity.period}
    if is_list and own - set(range(min(asked), max(asked) + 1)) and years.issuperset(asked):
        return f"it has other years than {_listed(asked)}"
    is_as_of = "as of" in question.text.lower() and not all(period.end for period in search.periods)
    wanted = [period.year for period in search.periods if not (is_as_of and period.end)]  # "as of 2007, due in 2008"
    if is_list and not search.is_excerpt and (question.says("from", "dash", "to") or question.span):
        wanted = list(range(min(asked), max(asked) + 1))
    elif len(leaves) == 1 and any(track.item.is_change or track.item.label_is_change for track in plan.tracks):
        wanted = [max(asked)]
    elif question.says("earlier", "later") and plan.kind == "level":
        wanted = asked[-1:]
    missing = set(wanted) - years - _years_implied(plan, search)
    return f"it has no figure for {_listed(missing)}" if missing else None


def _years_implied(plan: Plan, search: Search) -> set[int]:
    """Those in its labels and sentences. An undated figure is for the report's year, or in a sentence for the next."""
    years = set[int]()
    for item in (track.item for track in plan.tracks if not all(fact.period for fact in track.item.facts)):
        own = item.source.period if item.source.document.page_count else None
        years |= {own.year, own.year + bool(item.mentions)} if own else set(search.years)
    for operand in plan.draft.operands:
        wording = wording_of(operand)
        years |= wording.years | (wording.years_around if operand.track and operand.track.item.mentions else set())
    return years


def _listed(years: Iterable[int]) -> str:
    return " and ".join(map(str, sorted(set(years))))
