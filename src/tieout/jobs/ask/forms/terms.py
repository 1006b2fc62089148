"""A question's terms as figures: "that", a subject, or the words on one side of "plus" or "as a share of"."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from itertools import dropwhile, groupby, product
from typing import NamedTuple

from tieout.core.periods import Period
from tieout.core.text import words
from tieout.jobs.ask.lookup import Lookup
from tieout.jobs.ask.operands import Draft, Operand, called
from tieout.jobs.ask.question import PERIOD, Piece
from tieout.jobs.ask.supervisor import Turn
from tieout.match.items import STATISTICS
from tieout.match.quantities import Quantity, over_all
from tieout.match.series import TimeSeries
from tieout.programs.operations import LEVEL

_LEAST = 0.01  # the probability from which a series makes a reading
_READINGS = 3
_WITHIN_TERM = ("", "of", "open", "close", "dash", "year", "amount", "scale", "group", PERIOD)
_KEPT_IN_TERM = ("of", "and", "from", "to", "how_many", "group", PERIOD)
_OPERATING = ("how_many", "from", "to", "average", "rate", PERIOD)
Pieces = Sequence[Piece]
Pair = tuple[Operand, Operand]


class Cut(NamedTuple):
    before: Pieces
    at: Piece
    after: Pieces


class Terms:
    """For a whole question, or for a stretch of one."""

    def __init__(self, lookup: Lookup, found: Iterable[TimeSeries] | None = None) -> None:
        self.lookup, self.request, self.question = lookup, lookup.request, lookup.request.question
        self.period, self._chosen = lookup.period, None if found is None else list(found)
        self.answered = [turn for turn in self.request.history if turn.quantity]  # the latest first
        self.last = self.answered[0] if self.answered else None

    @property
    def is_named(self) -> bool:
        return bool(self.question.subject or self.question.group)

    @property
    def last_period(self) -> Period | None:
        return next(reversed(self.request.last_periods), None)

    @cached_property
    def found(self) -> list[TimeSeries]:
        """What it may mean, the likeliest first."""
        if self._chosen is not None:
            return self._chosen
        if self.question.group and (members := self.members):
            is_mean = self.question.says("average") or members[0].is_rate or members[0].is_per_unit
            formula, first = over_all("table_average" if is_mean else "table_sum", len(members)), members[0]
            return [TimeSeries(first.item, first.name, formula, tuple(members)).with_probability(first.probability)]
        return [series for series in self.lookup.meant.series if series.probability >= _LEAST]

    @cached_property
    def members(self) -> list[TimeSeries]:
        """The subject's series for each country of the group, or none if one is missing."""
        group = self.request.group
        best = next(iter(self.lookup.meant.nearest), None) if group else None
        best = best.operands[0] if best and best.formula.startswith("table_") and best.operands else best
        if not group or not best or best.item.group != STATISTICS:
            return []
        members = [one for country in group.members for one in self.lookup.for_country(best, tuple(words(country)))]
        return members if len(members) == len(group.members) else []

    # ---- Parts of the question

    def of(self, pieces: Iterable[Piece], after: "Terms | None" = None, period: Period | None = None) -> "Terms":
        """In "GDP in Oman than in Qatar", the second stretch goes on from the first as a follow-up would."""
        question = self.question.only([piece for piece in pieces if piece.names or piece.gloss in _KEPT_IN_TERM])
        request = replace(self.request, question=question)
        if after and after.is_named and (question.subject or question.group):
            best = next(iter(after.found), None)
            figure = next(iter(best.at(after.period)), None) if best else None
            turn = Turn(after.question, after.lookup.subject, "level", figure, (best,) if best else (), focus=best)
            request = replace(request, history=(turn, *request.history), follows=True)
        return Terms(Lookup(request, self.lookup.index, period or self.period))

    def among(self, found: Iterable[TimeSeries]) -> "Terms":
        return Terms(self.lookup, found)

    @cached_property
    def plain(self) -> "Terms":
        """The subject alone, without the words that say what to do with it."""
        operating = _OPERATING if self.request.telling else (*_OPERATING, "ratio")
        return self.of(piece for piece in self.question.pieces if piece.gloss not in operating)

    def cut(self, *glosses: str) -> Cut | None:
        """Part it at the first piece with one of these glosses."""
        pieces = self.question.pieces
        for at, piece in enumerate(pieces):
            if piece.gloss in glosses:
                return Cut(pieces[:at], piece, list(dropwhile(lambda one: one.gloss in glosses, pieces[at:])))
        return None

    def stretches(self, pieces: Pieces, *within: str) -> list[list[Piece]]:
        """Return the runs of pieces that name something. `within` are further glosses that do not end a run."""
        runs = groupby(pieces, lambda piece: piece.names or piece.gloss in (*_WITHIN_TERM, *within))
        return [run for run in (list(run) for _, run in runs) if self.of(run).is_named]

    # ---- Figures

    def figures(self) -> list[Operand]:
        """Return the best readings of the subject. With no subject, the last answer."""
        return self.levels() if self.is_named or self.question.periods else self.referred(self.period)

    def pairs(self, before: Pieces, after: Pieces) -> list[Pair]:
        """A side that names only a country or the like takes the rest of its subject from the other."""
        first, second = self.of(before), self.of(after)
        period = self.period or (self.last_period if first.request.narrows else None)
        first = self.of(before, second if first.request.narrows and not second.request.narrows else None, period)
        second = self.of(after, first if second.is_owner_only else None, period or _period_of(first))
        return [(a, b) for a, b in product(first.figures(), second.figures()) if size(a) != size(b)]

    @property
    def is_owner_only(self) -> bool:
        """Whether it says only whose figure is meant."""
        return self.request.narrows or self.request.telling <= self.lookup.index.owners.keys()

    def referred(self, period: Period | None) -> list[Operand]:
        """Return the last answer. After a change, "it" with a year is the thing that changed."""
        last = self.last
        if not last or not last.quantity:
            return []
        years = {one.period.year for one in last.quantity.leaves if one.period}
        is_dated = period and any(map(str.isdecimal, self.question.words)) and years != {period.year}
        if last.focus and (is_dated or (len(years) > 1 and "itself" in self.question.senses)):
            return [self.operand(last.focus.with_probability(1), one) for one in last.focus.at(period)[:1]]
        return [answer_of(last)]

    def printed(self, is_fit: Callable[[TimeSeries], object]) -> list[Draft]:
        """Return the whole subject's figures of some kind, which need not be worked out again."""
        if not self.is_named or self.question.words[0] == "as":
            return []
        return as_levels(self.among(filter(is_fit, self.found)).levels())

    def levels(self) -> list[Operand]:
        return [one for [one] in self.series([self.period])]

    def series(self, periods: Sequence[Period | None]) -> list[list[Operand]]:
        """Return for each of the best readings of the subject its figure for every one of the periods."""
        readings: list[list[Operand]] = []
        for operands in (one for series in self.found for one in self._along(series, periods)):
            if not any(all(map(_is_same, operands, other)) for other in readings):
                readings.append(operands)
            if len(readings) == _READINGS:
                break
        return readings

    def operand(self, series: TimeSeries, quantity: Quantity) -> Operand:
        told = (
            turn for turn in self.answered if turn.quantity and quantity.fact and turn.quantity.fact is quantity.fact
        )
        return Operand(quantity, series, next(told, None))

    def _along(self, series: TimeSeries, periods: Sequence[Period | None]) -> Iterator[list[Operand]]:
        """A row or a sentence may have several figures for one period, and then none of them is sure."""
        first, *rest = found = [_at(series, period) for period in periods]
        first = list({one.amount.value: one for one in reversed(first)}.values())[::-1] if all(found) else []
        first = first if all(some[0].period for some in rest if some) else []  # an undated figure is no earlier one
        first = [one for one in first if not one.fact or all(one.fact is not some[0].fact for some in rest)]
        for one in first[: 1 if rest else 2]:
            shared = replace(series, probability=series.probability / len(first))
            yield [self.operand(shared, quantity) for quantity in (one, *(some[0] for some in rest))]


def _at(series: TimeSeries, period: Period | None) -> list[Quantity]:
    """In "9 (11) meetings" only last year's figure has a date."""
    undated = [one for one in series.throughout() if not one.period] if series.item.mentions and not period else []
    return undated or series.at(period)


def _period_of(terms: Terms) -> Period | None:
    """Return the period of a side that names none, where that is a part of a year or a statistic's latest."""
    period = next((one.quantity.period for one in terms.figures() if one.series), None)
    return period if period and (period.interim or terms.lookup.index.places) else None


def _is_same(one: Operand, likelier: Operand) -> bool:
    """Return whether a figure is another's, printed again as exactly or less so."""
    ours, theirs = one.quantity.amount, likelier.quantity.amount
    return ours.slack >= theirs.slack and (theirs.agrees(ours) or theirs.agrees(-ours)) and ours.unit == theirs.unit


def as_levels(operands: Iterable[Operand], given: float = 1) -> list[Draft]:
    return [called(LEVEL, one, given=given) for one in operands]


def rest_of(drafts: Iterable[Draft]) -> float:
    """Return the probability that none of some drafts is meant."""
    return max(0, 1 - sum(draft.called for draft in drafts))


def answer_of(turn: Turn) -> Operand:
    assert turn.quantity
    return Operand(turn.quantity, turn.focus.with_probability(1) if turn.focus and turn.quantity.fact else None, turn)


def size(operand: Operand) -> Decimal:
    return abs(operand.quantity.amount.value)
