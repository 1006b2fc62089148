"""The form that sets two things against each other: how much one is above the other, or how many times as large."""

from tieout.core.amounts import PERCENT
from tieout.core.periods import MONTH
from tieout.jobs.ask.forms.terms import Pair, Terms, answer_of, size
from tieout.jobs.ask.operands import Draft, called
from tieout.programs.operations import COMPARE, DIFFERENCE, GROWTH, RATIO, SHARE


def compared(terms: Terms) -> list[Draft] | None:
    question = terms.question
    is_multiple = "factor" in question.senses or (question.says("ratio") and not terms.plain.is_named)
    is_gap = "gap" in question.senses or question.says("points", "versus")
    if (
        not (is_multiple or is_gap)
        or terms.lookup.periods[1:]
        or question.says("earlier", "sequential", "cagr", "minus")
    ):
        return None
    if (pairs := _pairs(terms, is_multiple)) is None:
        return None
    if question.is_yes_or_no:
        return [called(COMPARE, *pair) for pair in pairs]
    if is_multiple:
        return [called(RATIO, *sorted(pair, key=size, reverse=True)) for pair in pairs]
    if question.says("percent") and not question.says("points"):
        return [called(GROWTH if question.direction else SHARE, *pair) for pair in pairs]
    is_signed = not question.direction and question.says("versus")
    return [called(DIFFERENCE, *(pair if is_signed else _larger_first(pair))) for pair in pairs]


def last_two(terms: Terms) -> Pair | None:
    """Return the last two answers, if they are of different things at one time."""
    if not terms.answered[1:]:
        return None
    last, before = map(answer_of, terms.answered[:2])
    figures = [one.quantity for one in (last, before)]
    figures = [
        *figures,
        *(
            part
            for turn in terms.answered[:2]
            if turn.quantity and turn.kind != "level"
            for part in turn.quantity.operands
        ),
    ]
    ends = {(one.period.order[:2], one.period.months == MONTH and one.period.end) for one in figures if one.period}
    is_alike = (last.quantity.amount.unit == PERCENT) == (before.quantity.amount.unit == PERCENT)
    return (last, before) if len(ends) < 2 and is_alike and size(last) != size(before) else None


def _larger_first(pair: Pair) -> Pair:
    return pair if pair[0].quantity.amount.value >= pair[1].quantity.amount.value else (pair[1], pair[0])


def _pairs(terms: Terms, is_multiple: bool) -> list[Pair] | None:
    """The two things that a comparison names or refers to. None if it is of one thing over time."""
    cut = terms.cut("versus") or (terms.cut("from") and terms.cut("and"))
    first, second = (terms.of(cut.before), terms.of(cut.after)) if cut else (None, None)
    if cut and first and second and first.is_named and second.is_named:
        return terms.pairs(cut.before, cut.after)
    if second and not second.is_named and second.question.periods:
        return None
    if is_multiple and (stretches := terms.stretches(terms.question.pieces))[1:]:
        return terms.pairs(stretches[0], [piece for stretch in stretches[1:] for piece in stretch])
    if terms.plain.is_named:
        return _with_last(terms, is_multiple or bool(cut), comes_first=bool(first and first.is_named))
    earlier = last_two(terms)
    return [earlier] if earlier and not terms.question.periods else None


def _with_last(terms: Terms, has_two_sides: bool, comes_first: bool) -> list[Pair] | None:
    """One thing is named. It is one of the last two answers, or else is set against the last."""
    named, earlier, question = terms.plain, last_two(terms), terms.question
    refers = has_two_sides or question.says("that") or named.request.names_place_only
    if not earlier and not (refers and terms.last):
        return None
    if earlier and named.request.narrows and terms.request.group and not question.group:
        return [earlier]
    found = terms.of(named.question.pieces, period=terms.period or terms.last_period).figures()
    for pair in (earlier, (earlier[1], earlier[0])) if earlier else ():
        if size(pair[0]) in map(size, found):
            return [pair if comes_first or not refers else (pair[1], pair[0])]
    pairs = [(one, last) for one in found for last in terms.referred(terms.period) if size(one) != size(last)]
    return [(one, last) if comes_first else (last, one) for one, last in pairs if refers] or None
