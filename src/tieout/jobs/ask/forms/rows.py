"""Forms that pick one printed figure: the subject's own, a decided change, a row's other column, a table's extreme."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tieout.core.amounts import PERCENT
from tieout.core.dates import YEAR, month_named
from tieout.core.periods import Period
from tieout.core.text import words
from tieout.facts.terms import terms_of
from tieout.jobs.ask import shapes
from tieout.jobs.ask.aptness import ideas_of
from tieout.jobs.ask.forms.terms import Terms, as_levels, size
from tieout.jobs.ask.operands import DOWN_COLUMN, Draft, Operand
from tieout.jobs.ask.sought import is_rate
from tieout.match.series import TimeSeries

_OPERATIONS = ("change", "up", "down", "minus", "divided", "times", "points", "max", "min", "cagr", "portion")
_EACH_DATE = 0.15  # what a sentence gains in fit for each of the question's months and years
_IN_LIST = 0.4  # the fit from which a row shows which list is meant


def level(terms: Terms) -> list[Draft] | None:
    question, last = terms.question, terms.last
    is_over_years = question.periods[1:] or (question.says("span") and not question.says("earlier", "later"))
    asks_again = terms.lookup.periods or question.says("latest", "now")
    if (
        last
        and not terms.is_named
        and set(question.glosses) <= {"and", "how_much", "how_many", "is", "that"}
        and question.says("how_much", "how_many")
    ):
        return as_levels(terms.referred(None))  # "which was highest, and how much?"
    if question.says(*_OPERATIONS) or is_over_years or not (terms.is_named or asks_again):
        return None
    found = terms.levels(terms.period)
    if "opening" in terms.request.telling and not any(one.fits.matched >= terms.request.telling for one in found):
        found = _opening(terms, terms.period)
    if question.is_about_part and last and last.quantity:
        found = [one for one in found if size(one) < abs(last.quantity.amount.value)]
    if question.says("percent"):
        found = [one for one in found if one.track and (is_rate(one.track) or "/" in one.track.formula)]
    return as_levels(found)


def _opening(terms: Terms, period: Period | None) -> list[Operand]:
    """A year opens with the balance that the year before closed with."""
    pieces = [
        piece for piece in terms.plain.question.pieces if "opening" not in {t.idea for t in terms_of(piece.words)}
    ]
    year = period.year if period else terms.lookup.index.latest_year
    found = terms.of(pieces).figures(Period(year - 1))
    balances = (one for one in found if one.track and one.track.item.statement == "balance_sheet")
    return [replace(one, track=replace(one.track, matched=terms.request.telling)) for one in balances if one.track]


def decided_change(terms: Terms) -> list[Draft] | None:
    """ "By how much will the fee go up in May?" asks for what a sentence says, not for two years' difference."""
    question, own = terms.question, terms.lookup.index.latest_year
    if not question.says("up", "down", "change") or not terms.is_named or question.says("amount", "versus"):
        return None
    if "decided" not in question.senses and not any(period.year > own for period in question.periods):
        return None
    years, months = _years_and_months(question.words)
    found: list[Operand] = []
    for track in terms.lookup.tracks(terms.lookup.phrases[0]):
        item = track.item
        if item.mentions and item.is_change and track.unit == PERCENT and track.matched & item.names[0].keys():
            its_years, its_months = _years_and_months(words(item.facts[0].sentence or ""))
            shared = years & (its_years or {own})
            moved = (one for one in track.throughout() if one.amount.value * question.direction >= 0)
            fit = track.fit + _EACH_DATE * (len(shared) + len(months & its_months))
            found += (terms.operand(track, one, fit) for one in moved if shared or not years)
    return as_levels(found) or None


def _years_and_months(said: Sequence[str]) -> tuple[set[int], set[int]]:
    return {int(word) for word in said if re.fullmatch(YEAR, word)}, set(filter(None, map(month_named, said)))


def same_row(terms: Terms) -> list[Draft] | None:
    """ "The rate on that loan" and "how big is that loan?" stay in the last answer's row of a list."""
    question, focus = terms.question, terms.last and terms.last.focus
    if not focus or focus.formula or question.says(*_OPERATIONS, "percent", "per", "span") or question.periods:
        return None
    refers = (question.says("that") or "its" in question.senses) and not question.is_about_part
    wants_rate = terms.lookup.sought.wants_rate or question.says("rate")
    if not refers or wants_rate == is_rate(focus) or not (wants_rate or question.says("how_much")):
        return None
    found = [one for one in _beside(terms, focus, wants_rate) if one.fits.matched >= terms.request.telling]
    return as_levels(found[:1]) or None


def extreme_row(terms: Terms) -> list[Draft] | None:
    """ "The highest rate", "the largest cost", or "the rate on the biggest loan"."""
    cut, question = terms.cut("max", "min"), terms.question
    is_over_time = terms.lookup.years[1:] or question.says("span", "from") or terms.request.group
    if (
        not cut
        or is_over_time
        or question.says("portion", "change", "versus")
        or not terms.tracks
        or terms.tracks[0].item.group == "statistics"
    ):
        return None
    ranked = terms.of(cut.after)
    is_by_size = ranked.is_named and not ranked.lookup.sought.wants_rate and "dear" not in question.senses
    if is_by_size and terms.of(cut.before).is_named and is_rate(terms.tracks[0]):
        rates = _peers(terms, terms.tracks[0])
        sizes = [size(one) for rate in rates if rate.track for one in list(_beside(terms, rate.track, False))[:1]]
        pick = max if cut.at.gloss == "max" else min
        return as_levels([rates[sizes.index(pick(sizes))]]) if rates and len(sizes) == len(rates) else []
    shape = shapes.MAX if cut.at.gloss == "max" else shapes.MIN
    lists = (_peers(terms, track) for track in terms.tracks if track.fit > _IN_LIST and not track.formula)
    return next(([Draft(shape, tuple(peers), DOWN_COLUMN)] for peers in lists if peers[1:]), [])


def _beside(terms: Terms, track: TimeSeries, wants_rate: bool) -> Iterator[Operand]:
    """The rates, or else the amounts, in the other columns of a row."""
    item = track.item
    for other in terms.lookup.index.groups[id(item.group)] if item.table_rows else ():
        if other.line == item.line and other is not item and is_rate(beside := TimeSeries.of(other, 1)) == wants_rate:
            yield from (terms.operand(beside, one) for one in beside.at(None)[:1])


def _peers(terms: Terms, lead: TimeSeries) -> list[Operand]:
    """A total's terms, or else the rows of a list that are no totals. A statement's rows are no list."""
    item, rows = lead.item, terms.lookup.index.groups[id(lead.item.group)]
    if not item.table_rows or (not item.terms and (item.is_primary or item.facts[0].is_total)):
        return []
    among = item.terms or next((total.terms for total in rows if item.line in total.terms), frozenset())
    peers = [one for one in rows if (one.line in among if among else not one.facts[0].is_total)]
    tracks = (TimeSeries.of(one, lead.fit, matched=ideas_of(lead)) for one in peers if one.column == item.column)
    return [terms.operand(track, one) for track in tracks for one in track.at(terms.period)[:1] if one.amount.value]
