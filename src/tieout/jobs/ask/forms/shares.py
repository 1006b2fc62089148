"""Forms about a part and its whole."""

from itertools import product

from tieout.core.amounts import PERCENT
from tieout.core.text import words
from tieout.jobs.ask.forms.comparisons import last_two
from tieout.jobs.ask.forms.terms import Pair, Terms, answer_of, as_levels, rest_of, size
from tieout.jobs.ask.operands import Draft, called
from tieout.jobs.ask.question import PERIOD, SUBJECT, Piece
from tieout.match import TimeSeries
from tieout.programs.operations import PERCENT_OF, SHARE
from tieout.programs.ratios import combined, totals_over


def share(terms: Terms) -> list[Draft] | None:
    """A share is worked out from the part and the whole, or else taken as it is printed."""
    question = terms.question
    if not question.says("portion") and not (question.says("percent") and not terms.is_named):
        return None
    if question.says("return") and not question.says("divided"):  # "the percentage return" is a growth
        return None
    pairs, is_another_country = (
        list[Pair](),
        terms.request.names_place_only and terms.last and terms.last.kind == "ratio",
    )
    is_said = not question.says("that") and not is_another_country
    sides = _sides(terms) if terms.is_named else None
    printed = terms.printed(lambda series: _is_share_of(series, sides)) if is_said else []
    if not terms.is_named:
        earlier = last_two(terms) if not question.periods else None
        pairs = [(min(earlier, key=size), max(earlier, key=size))] if earlier else []
    elif sides:
        pairs = _parts_and_wholes(terms, *sides)
        if not sides[0].is_named and not sides[1].request.telling and not pairs and (earlier := last_two(terms)):
            pairs = [(min(earlier, key=size), max(earlier, key=size))]  # "the total" was the answer before
    elif terms.request.leans or question.says("that"):
        pairs = _of_last_whole(terms)
    return [*printed, *(called(SHARE, *pair, given=rest_of(printed)) for pair in pairs)]


def part(terms: Terms) -> list[Draft] | None:
    """ "How much of marketing was advertising?" asks for the part."""
    cut = terms.cut("how_much", "how_many")
    if not cut or not cut.after or cut.after[0].gloss != "of" or terms.question.says("that"):
        return None
    whole, *rest = terms.stretches(cut.after, "and") or [[]]
    if not rest:
        return None
    pairs = _parts_and_wholes(terms, terms.of(piece for stretch in rest for piece in stretch), terms.of(whole))
    return as_levels(dict.fromkeys(one for one, total in pairs if size(one) < size(total))) or None


def percent_applied(terms: Terms) -> list[Draft] | None:
    """After a percentage of the population, "how many people is that?"."""
    question, last = terms.question, terms.last
    if not last or not last.focus or last.focus.unit != PERCENT or last.kind != "level":
        return None
    if not (question.says("that") and question.counted and terms.request.telling <= last.focus.item.ideas):
        return None
    wholes = (one for one in terms.figures() if one.series and not one.series.is_rate)
    return [called(PERCENT_OF, answer_of(last), one) for one in wholes]


def headcount(terms: Terms) -> list[Draft] | None:
    """ "How many people were of working age?", where a series gives their share of the population."""
    if not terms.question.wants_count and "persons" not in terms.question.senses:
        return None
    for share in terms.plain.levels()[:1]:
        series = share.quantity.facts[0].series
        if series and series.entity and "% of total population" in (series.indicator or ""):
            said = Piece(SUBJECT, (*words(series.entity), "total", "population"), names=True)
            wholes = terms.of([said], period=share.quantity.period).levels()
            return [called(PERCENT_OF, share, one) for one in wholes if one.series and not one.series.is_rate]
    return None


def as_series(terms: Terms) -> list[TimeSeries]:
    """Return the share as a thing to follow over time, where the question names both the part and the whole."""
    sides = _sides(terms)
    if not sides or not all(side.is_named for side in sides):
        return []
    rates = [one for one in terms.found if _is_share_of(one, sides)]
    rest = max(0, 1 - sum(one.own_probability for one in rates))
    shares = (combined(SHARE, a.series, b.series) for a, b in _parts_and_wholes(terms, *sides) if a.series and b.series)
    found = (*rates, *(one.with_probability(rest * one.probability) for one in shares))
    return sorted(found, key=lambda one: -one.probability)


def _is_share_of(series: TimeSeries, sides: tuple[Terms, Terms] | None) -> bool:
    """Return whether a series is a rate, and has a word of the part that is named. The whole may go unsaid."""
    part = sides[0].request.telling if sides else frozenset()
    return (
        series.is_rate
        and not series.item.is_change
        and (not part or bool(series.formula) or not part.isdisjoint(series.ideas))
    )


def _sides(terms: Terms) -> tuple[Terms, Terms] | None:
    """Return the part and the whole of "A as a share of B" and "what share of B is A". An unnamed one is "that"."""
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


def _parts_and_wholes(terms: Terms, part: Terms, whole: Terms) -> list[Pair]:
    """In "what share of sales is Europe?", Europe's sales are meant, as they are in "sales? And Europe?"."""
    period = terms.period or (terms.last_period if not part.is_named or not whole.is_named else None)
    counted = [Piece("how_many")] if not part.is_named and terms.last and terms.last.question.counted else []
    wholes, parts = ([piece for piece in side.question.pieces if not piece.period] for side in (whole, part))
    is_bare = whole.request.narrows and not whole.request.telling and whole.is_named and not whole.question.group
    if is_bare and (focus := next(iter(part.found), None) if part.is_named else terms.last and terms.last.focus):
        part = terms.of(parts, period=period)
        whole = terms.of(wholes, part, period)
        if not focus.item.owners:  # a segment's total is the company's figure, and a row's is the one below it
            whole = whole.among([] if focus.formula else totals_over(focus, terms.lookup.index)[:1])
    else:
        whole = terms.of([*counted, *wholes], period=period)
        part = terms.of(parts, whole, period)
    amounts = [one for one in part.figures() if not (one.series and one.series.is_rate and part.is_named)]
    return [(one, total) for one, total in product(amounts, whole.figures()) if size(one) != size(total)]


def _of_last_whole(terms: Terms) -> list[Pair]:
    """ "And Kuwait's share?" is of the whole that the last share was of."""
    if not (last := terms.last):
        return []
    wholes = [answer_of(last)]
    if last.focus and last.focus.formula == "a / b":
        whole = last.focus.operands[1].with_probability(1)
        wholes = [terms.operand(whole, one) for one in whole.at(terms.last_period)[:1]]
    return list(product(terms.of(terms.plain.question.pieces, period=terms.last_period).figures(), wholes))
