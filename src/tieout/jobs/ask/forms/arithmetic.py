"""Forms that put things together: quotients, amounts per unit, sums, differences, and figures for a group."""

from dataclasses import replace
from decimal import Decimal

from tieout.core.amounts import Amount
from tieout.core.text import words
from tieout.facts.prose.phrase import Phrase
from tieout.facts.terms import WEAK, terms_of
from tieout.jobs.ask import shapes
from tieout.jobs.ask.aptness import ideas_of
from tieout.jobs.ask.forms.terms import Cut, Pieces, Terms, answer_of, as_levels, size
from tieout.jobs.ask.operands import OF_GROUP, Draft, Fits, Operand
from tieout.jobs.ask.question import Piece
from tieout.jobs.ask.sought import is_per_unit, is_rate
from tieout.match.quantities import Quantity, computed
from tieout.match.series import TimeSeries
from tieout.programs.ratios import per_unit

_OVER_GROUP = {"average": shapes.AVERAGE, "max": shapes.MAX, "min": shapes.MIN, "sum": shapes.SUM, "total": shapes.SUM}
_WITH_OTHERS = ("change", "up", "down", "portion", "minus", "divided", "versus", "times", "cagr", "ratio")
LONG_AND_SHORT = frozenset({"current", "long"})  # together they say nothing
_MONTH = {"month", "monthly", "manad", "manaden", "monat"}
_TWELVE = Quantity(Amount(Decimal(12)), None, formula="12")
_WHOLE = 0.85  # the fit from which a row is taken to be both long and short-term


def over_group(terms: Terms) -> list[Draft] | None:
    question, last = terms.question, terms.last
    if question.says(*_WITH_OTHERS) or terms.lookup.years[1:] or not (members := terms.members):
        return None
    goes_on = last if last and last.group else None
    said = next((kind for kind in _OVER_GROUP if question.says(kind)), goes_on.shape if goes_on else "")
    usual = shapes.AVERAGE if is_rate(members[0]) or is_per_unit(members[0]) else shapes.SUM
    latest = max(set.intersection(*(set(one.periods) for one in members)), key=lambda one: one.year, default=None)
    period = terms.period or (terms.last_period if goes_on and not question.says("latest") else latest)
    figures = [terms.operand(member, one) for member in members for one in member.at(period)[:1]]
    is_complete = period and len(figures) == len(members)
    return [Draft(_OVER_GROUP.get(said, usual), tuple(figures), OF_GROUP)] if is_complete else []


def quotient(terms: Terms) -> list[Draft] | None:
    """ "A per B", "A divided by B" and "the ratio of A to B"."""
    if any(
        track.follows(one.formula) and not terms.lookup.unmet(track)
        for one in terms.question.defined[:1]
        for track in terms.tracks[:1]
    ):
        return None
    if cut := terms.cut("per"):
        amount = terms.of(piece for piece in cut.before if piece.gloss != "average")
        unit = terms.of([cut.at, *cut.after])
        return (_printed_per(terms, amount, unit) or _per(terms, amount, unit)) if unit.is_named else None
    if not (cut := terms.cut("divided") or (terms.cut("to") if terms.question.says("ratio") else None)):
        return None
    if printed := terms.printed(track for track in terms.tracks if is_rate(track) or "/" in track.formula):
        return printed
    before, after = ([piece for piece in side if piece.gloss != "ratio"] for side in (cut.before, cut.after))
    return [Draft(shapes.RATIO, pair) for pair in terms.pairs(before, after)]


def _printed_per(terms: Terms, amount: Terms, unit: Terms) -> list[Draft]:
    said = amount.question.subject or (terms.last.subject if terms.last else ())
    ideas = {term.idea for term in terms_of(said)} - WEAK | {term.idea for term in terms_of(unit.question.subject)[1:2]}
    needed = set(filter(terms.lookup.index.has, ideas))
    found = terms.tracks if amount.is_named else terms.lookup.tracks(Phrase((said, unit.question.subject)))
    priced = (one for one in found if is_per_unit(one) or (one.item.mentions and "per" in one.item.around))
    fitting = (one for one in priced if said and needed <= ideas_of(one) and _is_per_area(one) == ("m2" in needed))
    return as_levels(terms.among(fitting).levels(terms.period))


def _is_per_area(track: TimeSeries) -> bool:
    return track.unit.endswith("/m2") or "m2" in track.item.names[0]


def _per(terms: Terms, amount: Terms, unit: Terms) -> list[Draft]:
    lookup, period = terms.lookup, terms.period or (None if amount.is_named else terms.last_period)
    narrower = terms.of([*amount.question.pieces, *(piece for piece in unit.question.pieces if _qualifies(piece))])
    is_qualified = amount.is_named and narrower.tracks and not narrower.lookup.unmet(narrower.tracks[0])
    drafts = []
    for one in (narrower if is_qualified else amount).figures(period):
        tied = [replace(track, fit=1) for track in [_track_of(one)] if track]
        each = per_unit(Phrase((unit.question.subject,)), tied, lookup.index, lookup.metrics)
        counts = unit.among(sorted((track.operands[1] for track in each), key=lambda track: -track.fit))
        drafts += [Draft(shapes.RATIO, (one, count)) for count in counts.figures(period) or counts.figures(None)]
    return drafts


def _qualifies(piece: Piece) -> bool:
    """In "rent per square metre of premises", the rent is that of the premises too."""
    return {term.idea for term in terms_of(piece.words)} == {"premises"}


def monthly(terms: Terms) -> list[Draft] | None:
    """ "And per month?" or "per flat and month?", after a year's amount."""
    question, last = terms.question, terms.last
    said = [piece for piece in question.pieces if piece.names and not _MONTH.intersection(piece.words)]
    first = next((piece for piece in said if piece.gloss), None)
    if "monthly" not in question.senses or not last or (first and first.gloss != "per"):
        return None
    unit, twelve = terms.of(said), Operand(_TWELVE, fits=Fits(1, 1, 1, matched=terms.request.telling))
    if not unit.request.telling:
        return [Draft(shapes.RATIO, (answer_of(last), twelve))]
    each = (computed("a / b", [one.quantity for one in draft.operands]) for draft in _per(terms, terms.of(()), unit))
    wholes = (replace(answer_of(last), quantity=one, track=None) for one in each if one)
    return [Draft(shapes.RATIO, (whole, twelve)) for whole in wholes]


def combined(terms: Terms) -> list[Draft] | None:
    """Sums and differences of things that are named, or of earlier answers."""
    question = terms.question
    if cut := terms.cut("minus", "plus"):
        return _with_operator(terms, cut)
    if not question.says("sum", "total"):
        return None
    if not terms.plain.request.telling:
        earlier = terms.answered[: 3 if "three" in question.senses else 2]
        is_about_them = question.says("sum", "that") or "both" in question.senses
        return [Draft(shapes.SUM, tuple(map(answer_of, earlier[::-1])))] if earlier[1:] and is_about_them else None
    if not (cut := terms.cut("and")):
        return None
    listed = [*terms.stretches(cut.before, "comma")[-1:], *terms.stretches(cut.after, "sum")[:1]]
    return _printed_sum(terms) or _summed(terms, [one for pieces in listed for one in terms.stretches(pieces, "sum")])


def _printed_sum(terms: Terms) -> list[Draft]:
    """ "Debt, short and long-term" is the row that is neither."""
    if not terms.request.telling >= LONG_AND_SHORT:
        return terms.printed(track for track in terms.tracks[:3] if not track.formula or track.lags)
    wholes = terms.among(one for one in terms.tracks if one.formula or LONG_AND_SHORT.isdisjoint(one.item.names[0]))
    return as_levels(one for one in wholes.levels(terms.period) if one.fits.own > _WHOLE)


def _summed(terms: Terms, stretches: list[Pieces]) -> list[Draft] | None:
    """In "short and long-term debt", the last stretch has the noun."""
    if len(stretches) < 2:
        return None
    final = terms.of(stretches[-1])
    each = (terms.of(stretch, final if terms.of(stretch).request.narrows else None) for stretch in stretches[:-1])
    figures = {size(one): one for side in (*each, final) for one in side.figures(terms.period)[:1]}
    return [Draft(shapes.SUM, tuple(figures.values()))] if len(figures) == len(stretches) else None


def _with_operator(terms: Terms, cut: Cut) -> list[Draft] | None:
    """A result "without" a cost is that cost added back."""
    rows = [track for track in terms.tracks[:3] if not track.formula]
    senses, is_left_named = terms.question.senses, terms.of(cut.before).is_named
    if printed := terms.printed(one for one in rows if cut.at.words[0][:4] in " ".join(words(one.name))):
        return printed
    if "including" in senses if is_left_named else not terms.of(cut.after).is_named:
        return None
    source = None if is_left_named else terms.cut("from", "to")  # "subtract A from B"
    if source and terms.of(source.after).is_named:
        pairs = terms.pairs(source.after, source.before)
    else:
        pairs = terms.pairs(cut.before, cut.after)
    signed = [track and track.signed for track in map(_track_of, pairs[0])] if pairs else []
    adds = cut.at.gloss == "plus" or ("without" in senses and signed == [True, False])
    return [Draft(shapes.SUM if adds else shapes.DIFFERENCE, pair) for pair in pairs]


def _track_of(operand: Operand) -> TimeSeries | None:
    return operand.track or (operand.turn.focus if operand.turn else None)
