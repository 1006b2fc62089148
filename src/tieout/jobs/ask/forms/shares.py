"""Forms about a part and its whole."""

from dataclasses import replace
from itertools import product

from tieout.core.amounts import PERCENT
from tieout.core.periods import Period
from tieout.core.text import words
from tieout.facts.prose.phrase import Phrase, Words
from tieout.facts.terms import WEAK, terms_of
from tieout.jobs.ask import shapes
from tieout.jobs.ask.aptness import ideas_of
from tieout.jobs.ask.forms.comparisons import last_two
from tieout.jobs.ask.forms.terms import PRINTED, Pair, Terms, answer_of, as_levels, size
from tieout.jobs.ask.operands import Draft, Operand
from tieout.jobs.ask.question import PERIOD, Piece
from tieout.jobs.ask.sought import is_rate
from tieout.match.series import TimeSeries

_ONE_TABLE = 0.12  # what a part gains in fit for standing in the table of its whole
_WIDER = 12  # how many rows are tried that have the whole's words too


def share(terms: Terms) -> list[Draft] | None:
    """A table's share is taken as printed. A sentence's is rounded, so it gives way to one that can be worked out."""
    question = terms.question
    if not question.says("portion") and not (question.says("percent") and not terms.is_named):
        return None
    rates = [track for track in terms.tracks if is_rate(track) and not track.item.is_change]
    rates = [] if terms.request.names_place_only and terms.last and terms.last.shape == "ratio" else rates
    if printed := terms.printed(track for track in rates if not track.item.mentions):
        return printed
    if not terms.is_named:
        earlier = last_two(terms) if not question.periods else None
        pairs = [(min(earlier, key=size), max(earlier, key=size))] if earlier else []
    elif sides := _sides(terms):
        pairs = _parts_and_wholes(terms, *sides)
    elif terms.request.leans or question.says("that"):
        pairs = _of_last_whole(terms)
    else:  # "what is their share in the joint facility?"
        stated = [track for track in terms.lookup.meant if is_rate(track) and not terms.lookup.unmet(track)]
        return as_levels(terms.among(stated).levels(terms.period))
    computed = [Draft(shapes.RATIO, pair, in_percent=True) for pair in pairs]
    is_sound = any(min(a.fits.own, b.fits.own) > PRINTED and a.quantity.facts[0].column for a, b in pairs)
    return computed if is_sound else terms.printed(rates) or computed


def part(terms: Terms) -> list[Draft] | None:
    """ "How much of marketing was advertising?" asks for the part."""
    cut = terms.cut("how_much", "how_many")
    if not cut or not cut.after or cut.after[0].gloss != "of" or terms.question.says("that"):
        return None
    whole, *rest = terms.stretches(cut.after, "and") or [[]]
    if not rest or terms.printed(track for track in terms.tracks[:3] if not track.formula):
        return None
    pairs = _parts_and_wholes(terms, terms.of(piece for stretch in rest for piece in stretch), terms.of(whole))
    return as_levels(one for one, total in pairs if size(one) < size(total)) or None


def percent_applied(terms: Terms) -> list[Draft] | None:
    """After a percentage of the population, "how many people is that?"."""
    question, last = terms.question, terms.last
    if not last or not last.focus or last.focus.unit != PERCENT or last.shape != "level":
        return None
    if not (question.says("that") and question.counted and terms.request.telling <= ideas_of(last.focus)):
        return None
    wholes = [one for one in terms.figures(terms.last_period) if one.track and not is_rate(one.track)]
    return [Draft(shapes.PRODUCT, (answer_of(last), one)) for one in wholes]


def headcount(terms: Terms) -> list[Draft] | None:
    """ "How many people were of working age?", where a series gives their share of the population."""
    if not terms.lookup.sought.wants_count and "persons" not in terms.question.senses:
        return None
    for share in terms.levels(terms.period)[:1]:
        series = share.quantity.facts[0].series
        if series and series.entity and "% of total population" in (series.indicator or ""):
            people = terms.lookup.tracks(Phrase((tuple(words(series.entity)), ("population", "total"))))
            wholes = terms.among(one for one in people[:1] if not is_rate(one)).levels(share.quantity.period)
            return [Draft(shapes.PRODUCT, (share, whole)) for whole in wholes]
    return None


def as_tracks(terms: Terms) -> list[TimeSeries]:
    """The share as a thing to follow over time, where the question names both the part and the whole."""
    sides = _sides(terms)
    if not sides or not all(side.is_named for side in sides):
        return []
    rates = [one for one in terms.tracks[:3] if is_rate(one) and one.fit > PRINTED and not terms.lookup.unmet(one)]
    pairs = ((a.track, b.track) for a, b in _parts_and_wholes(terms, *sides, is_dated=False) if a.track and b.track)
    return rates or [
        TimeSeries(min(a.fit, b.fit), a.item, f"{a.name} / {b.name}", "a / b", (a, b), True, True) for a, b in pairs
    ]


def _sides(terms: Terms) -> tuple[Terms, Terms] | None:
    """The part and the whole of "A as a share of B" and "what share of B is A". One that names nothing is "that"."""
    question = terms.question
    if not (cut := terms.cut("portion")):
        return None
    before, stretches = [piece for piece in cut.before if piece.gloss != "average"], terms.stretches(cut.after, "and")
    said = [piece for piece in cut.after if piece.gloss not in ("", "of", "year", PERIOD)]
    if said and said[0].gloss == "that" and not any(piece.names for piece in said[1:2]):
        return (terms.of([*before, *cut.after]), terms.of(())) if stretches or terms.of(before).is_named else None
    if not stretches or not (said[0].names or said[0].gloss == "group") or "of" not in question.senses:
        return None
    if terms.of(before).is_named:
        return terms.of(before), terms.of(cut.after)
    if question.says("that") and terms.last and not question.periods:
        return terms.of(()), terms.of(cut.after)
    return terms.of(piece for stretch in stretches[1:] for piece in stretch), terms.of(stretches[0])


def _parts_and_wholes(terms: Terms, part: Terms, whole: Terms, is_dated: bool = True) -> list[Pair]:
    refers = not part.is_named or not whole.is_named
    period = (terms.period or (terms.last_period if refers else None)) if is_dated else None
    counted = [Piece("how_many")] if not part.is_named and terms.last and terms.last.question.counted else []
    whole = terms.of([*counted, *(piece for piece in whole.question.pieces if not piece.period)])
    part = terms.of(
        (piece for piece in part.question.pieces if not piece.period), whole if part.request.names_place_only else None
    )
    if not part.is_named and whole.request.narrows and (totals := _totals_over_last(terms)):  # "of the total?"
        whole = whole.among(totals)
    said = whole.question.subject
    pairs = ((one, total) for total in whole.figures(period) for one in _as_part(part, total, said, period))
    return [(one, total) for one, total in pairs if size(one) != size(total)]


def _of_last_whole(terms: Terms) -> list[Pair]:
    """ "And Kuwait's share?" is of the whole that the last share was of."""
    if not (last := terms.last):
        return []
    wholes = [answer_of(last)]
    if last.focus and last.focus.formula == "a / b":
        whole = last.focus.operands[1]
        wholes = [terms.operand(whole, one, 1) for one in whole.at(terms.last_period)[:1]]
    return [pair for one in wholes for pair in product(_as_part(terms.plain, one, (), terms.last_period), [one])]


def _totals_over_last(terms: Terms) -> list[TimeSeries]:
    focus = terms.last.focus if terms.last else None
    if not focus or focus.formula or focus.item.group == "statistics":
        return []
    rows = terms.lookup.index.groups[id(focus.item.group)]
    below = (item for item in rows[rows.index(focus.item) + 1 :] if item.column == focus.item.column)
    return [TimeSeries.of(item, 1) for item in below if item.facts[0].is_total][:1]


def _as_part(part: Terms, total: Operand, said: Words, period: Period | None) -> list[Operand]:
    """In "what share of sales is Europe?", Europe's sales are meant: a row under the whole's words or in its table."""
    if not part.is_named or any(track.item.group == "statistics" for track in part.tracks[:1]):
        return part.figures(period)
    said = said or (total.turn.subject if total.turn else ())
    about, table = {term.idea for term in terms_of(said)} - WEAK, total.track and total.track.item.group
    wider = part.lookup.tracks(Phrase((part.question.subject, said)))[:_WIDER] if said else []
    under = [track for track in wider if not part.lookup.unmet(track) and about <= ideas_of(track)]
    amounts = (track for track in (*part.tracks, *under) if not is_rate(track))
    fitted = (replace(track, fit=track.fit + _ONE_TABLE * (track.item.group is table)) for track in amounts)
    return part.among(sorted(fitted, key=lambda track: -track.fit)).figures(period)
