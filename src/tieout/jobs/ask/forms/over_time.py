"""Forms that follow one thing over time: its change, its growth, and its average, sum or extreme over years."""

from tieout.core.periods import Period
from tieout.jobs.ask import shapes
from tieout.jobs.ask.forms import shares
from tieout.jobs.ask.forms.terms import Terms
from tieout.jobs.ask.operands import ALONG_ROW, Draft, Operand
from tieout.jobs.ask.shapes import Shape
from tieout.jobs.ask.sought import is_rate

_LISTS = {"average": shapes.AVERAGE, "max": shapes.MAX, "min": shapes.MIN, "sum": shapes.SUM}
_OVER_TIME = {"difference": shapes.DIFFERENCE, "growth": shapes.GROWTH, "cagr": shapes.CAGR, **_LISTS}
_ASKING_ANEW = ("change", "up", "down", "minus", "plus", "divided", "times", "portion", "percent", "per", *_LISTS)


def repeated(terms: Terms) -> list[Draft] | None:
    """After a growth or an average that was asked for outright, "and Kuwait?" or "and in 2021?" asks for the same."""
    question, last = terms.question, terms.last
    if not last or not last.quantity or not last.focus or not terms.request.leans or question.says(*_ASKING_ANEW):
        return None
    years = [one.period.year for one in last.quantity.operands if one.period]
    is_outright = last.question.subject or terms.is_named
    if len(set(years)) < 2 or last.shape not in _OVER_TIME or not is_outright or question.periods[1:]:
        return None
    if not terms.is_named and not terms.lookup.years:
        return None
    shift = question.periods[0].year - max(years) if question.periods else -question.says("earlier")
    shape = _OVER_TIME[last.shape]
    return [Draft(shape, tuple(found)) for found in terms.series([Period(year + shift) for year in years])]


def over_years(terms: Terms) -> list[Draft] | None:
    question, years = terms.question, sorted(set(terms.lookup.years))
    kind = next((kind for kind in _LISTS if question.says(kind)), "sum" if question.says("total") else "")
    moves = question.says("change", "up", "down", "cagr")
    if not kind or moves or (kind == "sum" and not years[1:] and not question.span):
        return None
    subject = _subject(terms)
    held = sorted({period.year for track in subject.tracks[:1] for period in track.periods})
    if not held:
        return None
    if years[1:]:
        years = list(range(years[0], years[-1] + 1)) if question.says("from", "to", "dash", "span") else years
    elif question.span:
        years = list(range((years or held)[-1] - question.span + 1, (years or held)[-1] + 1))
    elif years and question.says("from"):
        years = [year for year in held if year >= years[0]]
    elif not years and kind != "average":
        years = held
    else:
        return None
    found = subject.series([Period(year) for year in reversed(years)])
    return [Draft(_LISTS[kind], tuple(operands), ALONG_ROW) for operands in found if operands[1:]]


def change(terms: Terms) -> list[Draft] | None:
    question = terms.question
    is_relative = question.says("percent", "portion", "rate") or "relative" in question.senses
    moves = question.says("change", "up", "down", "cagr", "points") or "factor" in question.senses
    compares = question.says("versus", "divided") and terms.lookup.periods
    follows_change = not terms.is_named and is_relative and not terms.lookup.periods and _last_ends(terms)
    if not (moves or (compares and not terms.is_named) or follows_change):
        return None
    subject = _subject(terms)
    if not subject.tracks or not (ends := _ends(terms, subject)):
        return []
    return [_changed(terms, end, start, is_relative) for end, start in subject.series(ends)]


def _subject(terms: Terms) -> Terms:
    """A share is followed over time as one thing: "the three-year average of capex as a share of sales"."""
    if not terms.plain.is_named and terms.request.group:
        return terms.plain.among([terms.last.focus] if terms.last and terms.last.focus else [])
    tracks = shares.as_tracks(terms)
    return terms.plain.among(tracks) if tracks else terms.plain


def _last_ends(terms: Terms) -> list[int]:
    """The two years of the last answer if it is a change, or of the last two answers if they are about one thing."""
    turns = terms.answered[:2]
    if turns and turns[0].quantity and turns[0].shape in ("difference", "growth"):
        figures = list(turns[0].quantity.operands)
    elif turns[1:] and turns[0].focus and turns[1].focus and turns[0].subject == turns[1].subject:
        figures = [turn.quantity for turn in turns if turn.quantity]
    else:
        return []
    years = sorted({one.period.year for one in figures if one.period})
    return years if len(years) == 2 else []


def _ends(terms: Terms, subject: Terms) -> list[Period]:
    """The later period and the earlier."""
    question, named = terms.question, sorted(terms.lookup.periods, key=lambda period: period.year)
    if named[1:] and named[0].year != named[-1].year:
        return [named[-1], named[0]]
    current = next((one.period.year for one in subject.tracks[0].at(None) if one.period), None)
    focus = terms.last.focus if terms.last else None
    goes_on = not subject.is_named or bool(focus and focus.key == subject.tracks[0].key)
    known = terms.request.last_years[-1] if goes_on and terms.request.last_years else current
    if not known or not current:
        return []
    if question.says("earlier") and not question.periods:
        years = [known - (question.span or 1), known]
    elif named:
        year, is_base = named[0].year, question.says("from", "versus") or not subject.is_named
        others = [known, *(_last_ends(terms) if goes_on else ()), current] if is_base else []
        years = sorted([year, next((other for other in others if other != year), year - (question.span or 1))])
    elif goes_on and _last_ends(terms):
        years = _last_ends(terms)
    elif question.says("from", "now", "latest") and known < current:
        years = [known, current]
    else:
        years = [known - (question.span or 1), known]
    return [Period(years[1]), Period(years[0])]


def _changed(terms: Terms, end: Operand, start: Operand, is_relative: bool) -> Draft:
    """A rate changes in points."""
    question = terms.question
    years = (
        end.quantity.period.year - start.quantity.period.year if end.quantity.period and start.quantity.period else 0
    )
    if question.is_yes_or_no:
        years_said = [period.year for period in question.periods]
        is_turned = question.says("versus") and years_said != sorted(years_said, reverse=True)  # "in 2022 than 2023"
        return Draft(shapes.COMPARE, (start, end) if is_turned else (end, start))
    shape: Shape = shapes.DIFFERENCE
    if question.says("cagr") and years > 1:
        shape = shapes.CAGR
    elif question.says("times", "divided") or "factor" in question.senses:
        shape = shapes.RATIO
    elif is_relative and not question.says("points", "amount") and not (end.track and is_rate(end.track)):
        shape = shapes.GROWTH
    return Draft(shape, (end, start))
