"""Forms that put things together: quotients, amounts per unit, sums, differences, and figures for a group."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from tieout.core.amounts import Amount
from tieout.core.text import words
from tieout.facts.terms import terms_of
from tieout.jobs.ask.forms.terms import Cut, Pieces, Terms, answer_of, as_levels, rest_of, size
from tieout.jobs.ask.operands import OF_GROUP, Draft, Operand, called
from tieout.jobs.ask.question import SUBJECT, Piece
from tieout.match.quantities import Quantity
from tieout.match.series import TimeSeries
from tieout.programs import operations
from tieout.programs.operations import AVERAGE, DIFFERENCE, LEVEL, RATIO, SUM
from tieout.programs.ratios import divisors

_OVER_GROUP = {one.kind: one for one in operations.OF_LISTS} | {"total": SUM}
_LONG_AND_SHORT = {"current", "long"}  # together they say nothing
_WITH_OTHERS = ("change", "up", "down", "portion", "minus", "divided", "versus", "times", "cagr", "ratio")


def over_group(terms: Terms) -> list[Draft] | None:
    question, last = terms.question, terms.last
    if question.says(*_WITH_OTHERS) or terms.lookup.years[1:] or not (members := terms.members):
        return None
    goes_on = last if last and last.group else None
    said = next((kind for kind in _OVER_GROUP if question.says(kind)), goes_on.kind if goes_on else "")
    usual = AVERAGE if members[0].is_rate or members[0].is_per_unit else SUM
    latest = max(set.intersection(*(set(one.periods) for one in members)), key=lambda one: one.year, default=None)
    period = terms.period or (terms.last_period if goes_on and not question.says("latest") else latest)
    figures = [terms.operand(member, one) for member in members for one in member.at(period)[:1]]
    is_complete = period and len(figures) == len(members)
    return [called(_OVER_GROUP.get(said, usual), *figures, gathered=OF_GROUP)] if is_complete else []


def quotient(terms: Terms) -> list[Draft] | None:
    """ "A per B", "A divided by B" and "the ratio of A to B". What is printed so is not worked out again."""
    if cut := terms.cut("per"):
        amount = terms.of(piece for piece in cut.before if piece.gloss != "average")
        if not (unit := terms.of([cut.at, *cut.after])).is_named:
            return None
        carried = Piece(SUBJECT, terms.lookup.carried.narrowed((), is_elsewhere=False), names=True)
        whole = terms if amount.is_named else terms.of([carried, *unit.question.pieces], period=terms.last_period)
        printed = as_levels(whole.among(one for one in whole.found if one.is_per_unit or one.item.mentions).levels())
        return [*printed, *_per(terms, amount, unit, rest_of(printed))]
    if not (cut := terms.cut("divided") or (terms.cut("to") if terms.question.says("ratio") else None)):
        return None
    is_said = not terms.question.says("that")
    printed = terms.printed(lambda series: is_said and (series.is_rate or "/" in series.formula))
    before, after = ([piece for piece in side if piece.gloss != "ratio"] for side in (cut.before, cut.after))
    return [*printed, *(called(RATIO, *pair, given=rest_of(printed)) for pair in terms.pairs(before, after))]


def _per(terms: Terms, amount: Terms, unit: Terms, given: float) -> list[Draft]:
    """In "rent per square metre of premises", the rent is that of the premises too."""
    period = terms.period or (None if amount.is_named else terms.last_period)
    premises = [piece for piece in unit.question.pieces if {t.idea for t in terms_of(piece.words)} == {"premises"}]
    amount = terms.of([*amount.question.pieces, *premises * amount.is_named], period=period)
    query = amount.lookup.query(())
    counts = amount.among(divisors(unit.question.subject[1:], query, terms.lookup.index)).levels()
    if not counts and period:  # a report often counts its flats only once
        undated = replace(query, phrase=replace(query.phrase, period=None))
        found = amount.among(divisors(unit.question.subject[1:], undated, terms.lookup.index))
        counts = [one for [one] in found.series([None]) if not one.series or not one.series.periods[1:]]
    return [called(RATIO, one, count, given=given) for one in amount.figures() for count in counts]


def per_period(terms: Terms) -> list[Draft] | None:
    """ "And per month?", "weekly sales" or "per flat and month?", of a longer period's amount."""
    if not (in_a_year := terms.question.in_a_year) or terms.question.moves:
        return None
    rest = terms.of(piece for piece in terms.question.pieces if piece.gloss not in ("per_period", "average"))
    drafts = []
    for draft in quotient(rest) or as_levels(rest.figures()):
        lead = draft.operands[0]
        figure = draft.operation.of(*(one.quantity for one in draft.operands))
        if lead.series and (lead.series.is_rate or operations.is_printed_per_period(lead.series)):
            drafts.append(draft)
        elif figure and (count := operations.periods_in(figure, in_a_year, terms.lookup.index.calendar.now)):
            whole = lead if draft.operation is LEVEL else Operand(figure, None, lead.turn)
            divisor = Operand(Quantity(Amount(Decimal(count)), None, formula=str(count)))
            drafts.append(Draft(RATIO, (whole, divisor), called=draft.called) if count > 1 else draft)
    return drafts


def combined(terms: Terms) -> list[Draft] | None:
    """Sums and differences of things that are named, or of earlier answers."""
    question = terms.question
    if cut := terms.cut("minus", "plus"):
        return _with_operator(terms, cut)
    if not question.says("sum", "total") or question.says("percent"):
        return None
    if not terms.plain.request.telling:
        earlier = terms.answered[: 3 if "three" in question.senses else 2]
        is_about_them = question.says("sum", "that") or "both" in question.senses
        return [called(SUM, *map(answer_of, earlier[::-1]))] if earlier[1:] and is_about_them else None
    if not (cut := terms.cut("and")):
        return None
    listed = [*terms.stretches(cut.before, "comma")[-1:], *terms.stretches(cut.after, "sum")[:1]]
    stretches = [one for pieces in listed for one in terms.stretches(pieces, "sum")]
    named = [ideas for one in stretches if (ideas := terms.of(one).request.telling - _LONG_AND_SHORT)]
    printed = terms.printed(lambda series: all(ideas & series.ideas for ideas in named))
    return [*printed, *_summed(terms, stretches, rest_of(printed))]


def _summed(terms: Terms, stretches: Sequence[Pieces], given: float) -> list[Draft]:
    """In "short and long-term debt", the last stretch has the noun."""
    if len(stretches) < 2:
        return []
    final = terms.of(stretches[-1])
    each = (terms.of(stretch, final if terms.of(stretch).is_owner_only else None) for stretch in stretches[:-1])
    figures = {size(one): one for side in (*each, final) for one in side.figures()[:1]}
    return [called(SUM, *figures.values(), given=given)] if len(figures) == len(stretches) else []


def _with_operator(terms: Terms, cut: Cut) -> list[Draft] | None:
    """A result "without" a cost is that cost added back. A row's own label may have the "less" or "excluding"."""
    senses, is_left_named = terms.question.senses, terms.of(cut.before).is_named
    if "including" in senses and not terms.of(cut.before).request.telling and terms.last:  # "the total including 2022"
        return [called(SUM, answer_of(terms.last), one) for one in terms.of(cut.after).figures()]
    if "including" in senses if is_left_named else not terms.of(cut.after).is_named:
        return None
    printed = terms.printed(lambda series: is_left_named and cut.at.words[0][:4] in " ".join(words(series.name)))
    source = None if is_left_named else terms.cut("from", "to")  # "subtract A from B"
    if source and terms.of(source.after).is_named:
        pairs = terms.pairs(source.after, source.before)
    else:
        pairs = terms.pairs(cut.before, cut.after)
    if "without" in senses and pairs and _are_siblings(*map(_series_of, pairs[0])):  # the one is not in the other
        return as_levels(dict.fromkeys(first for first, _ in pairs))
    signed = [series and series.signed for series in map(_series_of, pairs[0])] if pairs else []
    adds = cut.at.gloss == "plus" or ("without" in senses and signed == [True, False])
    return [*printed, *(called(SUM if adds else DIFFERENCE, *pair, given=rest_of(printed)) for pair in pairs)]


def _are_siblings(one: TimeSeries | None, other: TimeSeries | None) -> bool:
    if not one or not other or one.formula or one.item.group is not other.item.group:
        return False
    return not one.item.facts[0].is_total and not one.item.terms and not one.signed and not one.item.mentions


def _series_of(operand: Operand) -> TimeSeries | None:
    return operand.series or (operand.turn.focus if operand.turn else None)
