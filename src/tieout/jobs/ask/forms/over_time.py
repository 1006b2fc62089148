"""Forms that follow one thing over time: its change, its growth, and its average, sum or extreme over years."""

from itertools import pairwise

from tieout.core.amounts import PERCENT
from tieout.core.periods import Period
from tieout.jobs.ask.forms import shares
from tieout.jobs.ask.forms.terms import Terms, as_levels
from tieout.jobs.ask.operands import ALONG_ROW, Draft, Operand, called
from tieout.jobs.ask.question import PERIOD
from tieout.jobs.ask.supervisor import Turn, plain_period
from tieout.match import TimeSeries
from tieout.programs import operations
from tieout.programs.operations import CAGR, COMPARE, DIFFERENCE, GROWTH, RATIO, SHARE
from tieout.programs.over_time import period_before

_LISTS = {one.kind: one for one in operations.OF_LISTS}
_OVER_TIME = {one.kind: one for one in (DIFFERENCE, GROWTH, CAGR, *operations.OF_LISTS)}
_ASKING_ANEW = ("change", "up", "down", "minus", "plus", "divided", "times", "portion", "percent", "per", *_LISTS)


def repeated(terms: Terms) -> list[Draft] | None:
    """After a growth, an average or a share, "and Kuwait?" or "and in 2021?" asks for the same."""
    question, last, periods = terms.question, terms.last, terms.request.last_periods[::-1]
    if not last or not last.quantity or not last.focus or not terms.request.leans or question.says(*_ASKING_ANEW):
        return None
    if question.says("what", "how_much", "how_many", "is"):
        return None
    if last.kind == "ratio" and last.focus.formula == "a / b" and terms.request.telling and not question.periods:
        return _of_same_whole(terms, last.focus)
    if last.kind == "compare" and terms.is_named and not question.periods and periods[1:]:
        said = [plain_period(one.period) for one in last.quantity.operands if one.period]
        return [called(COMPARE, *operands) for operands in _levels_of(terms).series(said)]
    is_outright = last.question.subject or terms.is_named
    if not periods[1:] or last.kind not in _OVER_TIME or not is_outright or question.periods[1:]:
        return None
    if not terms.is_named and not terms.lookup.periods:
        return None
    if question.periods:  # the same step, up to another period
        new = terms.lookup.periods[0]
        is_yearly = len({period.order[1::2] for period in periods}) == 1
        starts = [new.years_on(one.year - periods[0].year) if is_yearly else new.before() for one in periods[1:]]
        periods = (new, *filter(None, starts))
    elif question.says("earlier"):
        periods = tuple(period.years_on(-1) for period in periods)
    found = _levels_of(terms.of(question.pieces, period=periods[0]) if terms.is_named else terms).series(periods)
    return [called(_OVER_TIME[last.kind], *operands) for operands in found if operands[1:]]


def _of_same_whole(terms: Terms, quotient: TimeSeries) -> list[Draft] | None:
    """Another line as a share of the same whole. Another country has a whole of its own."""
    if terms.is_owner_only and not quotient.operands[0].item.owners[: not quotient.operands[1].item.owners]:
        return None
    whole = quotient.operands[1].with_probability(1)
    parts = [one for one in terms.levels() if one.series and one.series.unit == quotient.operands[0].unit]
    wholes = [terms.operand(whole, one) for one in whole.at(terms.period)[:1]]
    return [called(SHARE if quotient.in_percent else RATIO, part, one) for part in parts for one in wholes] or None


def over_years(terms: Terms) -> list[Draft] | None:
    question, years = terms.question, sorted(set(terms.lookup.years))
    kind = next((kind for kind in _LISTS if question.says(kind)), "sum" if question.says("total") else "")
    is_named_so = question.moves and any(one.item.label_is_change and one.probability > 1 / 2 for one in terms.found)
    if (
        not kind
        or (question.moves and not is_named_so)
        or (kind == "sum" and not terms.lookup.periods[1:] and not question.span)
    ):
        return None
    subject, named = _subject(terms), sorted(terms.lookup.periods, key=lambda period: period.order)
    held = sorted({period.year for series in subject.found[:1] for period in series.periods})
    is_range = question.says("from", "to", "dash", "span")
    if named[1:] and (not is_range or not years[1:]):
        periods = named
    elif years[1:]:
        periods = [named[0].years_on(step) for step in range(years[-1] - years[0] + 1)]
    elif held and question.span:
        periods = [Period((years or held)[-1] - back) for back in reversed(range(question.span))]
    elif held and (question.says("from") if years else kind != "average"):
        periods = [Period(year) for year in held if year >= min(years, default=0)]
    else:
        return None
    return [called(_LISTS[kind], *found, gathered=ALONG_ROW) for found in subject.series(periods[::-1]) if found[1:]]


def change(terms: Terms) -> list[Draft] | None:
    question = terms.question
    is_relative = question.says("percent", "portion", "rate") or "relative" in question.senses
    moves = question.moves or question.says("points") or "factor" in question.senses
    compares = question.says("versus", "divided") and terms.lookup.periods
    follows_change = not terms.is_named and is_relative and not terms.lookup.periods
    if follows_change and not question.says("sequential", "cagr", "portion") and (pair := _operands_of(terms.last)):
        return [_changed(terms, *pair, is_relative)]
    follows_change = follows_change and bool(_last_ends(terms))
    if not (moves or (compares and not terms.is_named) or follows_change):
        return None
    if question.says("minus") and question.sides[1:] and not question.periods[1:] and not question.direction:
        return None  # "the gap, women minus men"
    subject = _subject(terms)
    ends = _ends(terms, subject) if subject.found else []
    compares_periods = is_relative or question.periods[1:] or question.says("earlier", "versus") or not terms.is_named
    levels = subject.among(one for one in subject.found if compares_periods or not one.item.label_is_change)
    drafts = [_changed(terms, end, start, is_relative) for end, start in levels.series(ends)] if ends else []
    if question.is_yes_or_no or not terms.is_named:
        return drafts
    told = terms.among(one for one in terms.found if one.item.is_change or one.item.label_is_change)
    fitting = (one for one in told.levels() if not is_relative or one.quantity.amount.unit == PERCENT)
    return [*drafts, *as_levels(fitting)]


def relative_change(terms: Terms) -> list[Draft] | None:
    """ "That increase as a share of 2023's figure" and "the change over the 2023 value" ask for a growth."""
    question, glosses = terms.question, terms.question.glosses
    turn = next((turn for turn in terms.answered[:3] if turn.kind == "difference"), None)
    follows_that = any(pair[0] == "that" and pair[1] in ("change", "up", "down") for pair in pairwise(glosses))
    is_over = "over" in question.words and not terms.request.telling and not question.says("year", "span", "earlier")
    is_asked = (follows_that and question.says("divided", "portion")) or (is_over and not question.periods[1:])
    if not is_asked or not turn or not (pair := _operands_of(turn)):
        return None
    start = pair[1].quantity.period
    is_of_start = not question.periods or not start or start.year == question.periods[0].year
    of_rows = terms.request.telling & terms.lookup.index.label_ideas  # a word that no row has names no other row
    is_same_row = not of_rows.difference(*(one.ideas for one in turn.series))
    return [called(GROWTH, *pair)] if is_of_start and is_same_row else []


def _operands_of(turn: Turn | None) -> tuple[Operand, Operand] | None:
    """Return the two figures of an answer that is their difference, unless they are percentages."""
    if not turn or not turn.quantity or turn.kind != "difference" or turn.quantity.formula != DIFFERENCE.formula:
        return None
    series = turn.focus.with_probability(1) if turn.focus and not turn.series[1:] else None
    end, start = (Operand(one, series if one.fact else None) for one in turn.quantity.operands)
    return (end, start) if end.quantity.facts and start.quantity.facts and end.quantity.amount.unit != PERCENT else None


def _subject(terms: Terms) -> Terms:
    """A share is followed over time as one thing: "the three-year average of capex as a share of sales"."""
    if not terms.plain.is_named and terms.request.group:
        return terms.among([terms.last.focus.with_probability(1)] if terms.last and terms.last.focus else [])
    found = shares.as_series(terms)
    return terms.among(found) if found else _levels_of(terms if terms.plain.is_named else terms.plain)


def _levels_of(terms: Terms) -> Terms:
    return terms.among(series for series in terms.found if not series.item.is_change)


def _last_ends(terms: Terms) -> list[Period]:
    """Return the two periods of the last answer if it is a change, or of the last two if they are about one thing."""
    turns = terms.answered[:2]
    if turns and turns[0].quantity and turns[0].kind in ("difference", "growth"):
        figures = list(turns[0].quantity.operands)
    elif turns[1:] and turns[0].focus and turns[1].focus and turns[0].focus.name == turns[1].focus.name:
        figures = [turn.quantity for turn in turns if turn.quantity]
    else:
        return []
    periods = sorted({plain_period(one.period) for one in figures if one.period}, key=lambda one: one.order)
    return periods[::-1] if len(periods) == 2 and periods[0].interim == periods[1].interim else []


def _ends(terms: Terms, subject: Terms) -> list[Period]:
    """Return the later period and the earlier."""
    question, best = terms.question, subject.found[0]
    named = sorted(terms.request.named_periods(terms.lookup.index.calendar.now), key=lambda period: period.order)
    if named[1:]:
        return [named[-1], named[0]]
    current = next((plain_period(one.period) for one in best.at(None) if one.period), None)
    goes_on = not subject.is_named or terms.request.points_back
    earlier_ends = _last_ends(terms) if goes_on and not question.says("earlier", "sequential") else []
    known = (terms.last_period if goes_on else None) or current

    def from_before(end: Period) -> list[Period]:
        end = next((plain_period(one.period) for one in best.at(end) if one.period), end)  # as the source names it
        if question.span or (question.says("earlier") and not question.says("sequential") and end.quarter):
            return [end, end.years_on(-(question.span or 1))]
        return [end, period_before(best, end, question.says("sequential"))]

    if named:
        is_base = not {("from", PERIOD), ("versus", PERIOD)}.isdisjoint(pairwise(question.glosses))
        is_base = (is_base or not subject.is_named) and not question.says("earlier")
        others = [known, *earlier_ends, current] if is_base else []
        other = next((one for one in others if one and one.order[:2] != named[0].order[:2]), None)
        if other and other.interim and not named[0].months and not named[0].end:  # "from 2023", of a quarter
            named[0] = other.years_on(named[0].year - other.year)
        return sorted([named[0], other], key=lambda one: one.order)[::-1] if other else from_before(named[0])
    if not known or earlier_ends:
        return earlier_ends
    is_since = question.says("from", "now", "latest") and not question.says("earlier")
    return [current, known] if is_since and current and known.year < current.year else from_before(known)


def _changed(terms: Terms, end: Operand, start: Operand, is_relative: bool) -> Draft:
    """A rate changes in points."""
    question, first, last = terms.question, start.quantity.period, end.quantity.period
    if question.is_yes_or_no:
        said = [period.order for period in question.periods]
        is_turned = question.says("versus") and said != sorted(said, reverse=True)  # "in 2022 than in 2023"
        return called(COMPARE, *((start, end) if is_turned else (end, start)))
    if question.says("cagr") and first and last and last.year - first.year > 1:
        return called(CAGR, end, start)
    if question.says("times", "divided") or "factor" in question.senses:
        return called(RATIO, end, start)
    is_rate = end.series and end.series.is_rate
    is_growth = (is_relative or question.says("cagr")) and not question.says("points", "amount") and not is_rate
    return called(GROWTH if is_growth else DIFFERENCE, end, start)
