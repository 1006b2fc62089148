"""A question's terms as figures: "that", a subject, or the words on one side of "plus" or "as a share of"."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from itertools import dropwhile, groupby, product
from typing import NamedTuple

from tieout.core.amounts import PERCENT
from tieout.core.periods import Period
from tieout.jobs.ask import shapes
from tieout.jobs.ask.aptness import ideas_of
from tieout.jobs.ask.forms.twins import are_alike, twins_of
from tieout.jobs.ask.lookup import Lookup
from tieout.jobs.ask.operands import Draft, Fits, Operand
from tieout.jobs.ask.question import PERIOD, Piece
from tieout.jobs.ask.sought import is_per_unit, is_rate
from tieout.jobs.ask.supervisor import Turn
from tieout.match.quantities import Quantity, over_all
from tieout.match.series import TimeSeries

PRINTED = 0.5  # the fit from which a row with all the words is taken before any program
_LEAST_FIT = 0.3
_RIVAL, _RIVAL_SERIES = 0.9, 0.98  # the share of the best fit that makes a second reading
_STAND_IN, _STAND_IN_SERIES = 0.8, 0.97  # and that will do where the best row lacks the year
_EACH_DIGIT, _AHEAD = 0.04, 0.1  # what a count gains in fit, and what a later year than the report's loses
_TRIED, _READINGS = 24, 4
_WITHIN_TERM = ("", "of", "open", "close", "dash", "year", "amount", "scale", "group", PERIOD)
_KEPT_IN_TERM = ("of", "and", "from", "to", "how_many", "how_much", "group", PERIOD)
_OPERATING = ("how_many", "from", "to", "average", "rate", PERIOD)
Pieces = Sequence[Piece]
Pair = tuple[Operand, Operand]


class Cut(NamedTuple):
    before: Pieces
    at: Piece
    after: Pieces


class Terms:
    """For a whole question, or for a stretch of one."""

    def __init__(self, lookup: Lookup, tracks: Iterable[TimeSeries] | None = None) -> None:
        self.lookup, self.request, self.question = lookup, lookup.request, lookup.request.question
        self._chosen = None if tracks is None else list(tracks)
        self.answered = [turn for turn in self.request.history if turn.quantity]  # the latest first
        self.last = self.answered[0] if self.answered else None

    @property
    def is_named(self) -> bool:
        return bool(self.question.subject or self.question.group)

    @cached_property
    def tracks(self) -> list[TimeSeries]:
        """What it may mean, the best first."""
        if self._chosen is not None:
            return self._chosen
        if self.question.group and (members := self.members):
            is_mean = self.question.says("average") or is_rate(members[0]) or is_per_unit(members[0])
            formula = over_all("table_average" if is_mean else "table_sum", len(members))
            return [TimeSeries(members[0].fit, members[0].item, members[0].name, formula, tuple(members))]
        return [track for track in self.lookup.meant[:_TRIED] if track.fit >= _LEAST_FIT]

    @cached_property
    def members(self) -> list[TimeSeries]:
        """The subject's series for each country of the group, or none if one is missing."""
        group = self.request.group
        found = self.lookup.found[self.request.narrows] if group else []
        if not group or not found or found[0].item.group != "statistics":
            return []
        members = [track for country in group.members for track in self.lookup.for_country(found[0], country)[:1]]
        return [replace(track, fit=found[0].fit) for track in members] if len(members) == len(group.members) else []

    @cached_property
    def period(self) -> Period | None:
        """The one that is asked for, or else that of an answer that is referred to."""
        if self.lookup.periods:
            return self.lookup.periods[-1]
        refers = self.question.says("that") or not self.is_named
        return self.last_period if refers and not self.question.says("latest", "now") else None

    @property
    def last_period(self) -> Period | None:
        return self.request.like_last(self.request.last_years[-1]) if self.request.last_years else None

    # ---- Parts of the question

    def of(self, pieces: Iterable[Piece], after: "Terms | None" = None) -> "Terms":
        """In "GDP in Oman than in Qatar", the second stretch follows on from the first."""
        question = self.question.only([piece for piece in pieces if piece.names or piece.gloss in _KEPT_IN_TERM])
        before = [Turn(after.question, after.request.subject)] if after and after.is_named else []
        request = replace(self.request, question=question, history=(*before, *self.request.history))
        return Terms(Lookup(request, self.lookup.index, self.lookup.known))

    def among(self, tracks: Iterable[TimeSeries]) -> "Terms":
        return Terms(self.lookup, tracks)

    @cached_property
    def plain(self) -> "Terms":
        """The subject alone, without the words that say what to do with it."""
        operating = _OPERATING if self.request.telling else (*_OPERATING, "ratio")
        return self.of(piece for piece in self.question.pieces if piece.gloss not in operating)

    def cut(self, *glosses: str) -> Cut | None:
        """At the first piece with one of these glosses."""
        pieces = self.question.pieces
        for at, piece in enumerate(pieces):
            if piece.gloss in glosses:
                return Cut(pieces[:at], piece, list(dropwhile(lambda one: one.gloss in glosses, pieces[at:])))
        return None

    def stretches(self, pieces: Pieces, *within: str) -> list[list[Piece]]:
        """The runs of pieces that name something. `within` are further glosses that do not end a run."""
        runs = groupby(pieces, lambda piece: piece.names or piece.gloss in (*_WITHIN_TERM, *within))
        return [run for run in (list(run) for _, run in runs) if self.of(run).is_named]

    # ---- Figures

    def figures(self, period: Period | None) -> list[Operand]:
        """The best readings of the subject. With no subject, the last answer."""
        if not self.is_named and not self.question.periods:
            return self.referred(period)
        return self.levels(period or next(iter(self.question.periods), None))

    def pairs(self, before: Pieces, after: Pieces) -> list[Pair]:
        """A side that names only a country or the like takes the rest of its subject from the other."""
        first, second = self.of(before), self.of(after)
        if second.request.narrows:
            second = self.of(after, first)
        elif first.request.narrows:
            first = self.of(before, second)
        period = self.period or (self.last_period if first.request.narrows else None)
        return [(a, b) for a, b in product(first.figures(period), second.figures(period)) if size(a) != size(b)]

    def referred(self, period: Period | None) -> list[Operand]:
        """The last answer. After a change, "it" with a year is the thing that changed."""
        last = self.last
        if not last or not last.quantity:
            return []
        years = {one.period.year for one in last.quantity.leaves if one.period}
        is_dated = period and any(map(str.isdecimal, self.question.words)) and years != {period.year}
        if last.focus and (is_dated or (len(years) > 1 and "itself" in self.question.senses)):
            return [self.operand(last.focus, one, 1) for one in last.focus.at(period)[:1]]
        return [answer_of(last)]

    def printed(self, tracks: Iterable[TimeSeries]) -> list[Draft]:
        """What the source prints, or a named metric gives, is not worked out again."""
        if self.question.says("that") or not self.is_named or self.question.words[0] == "as":
            return []
        complete = self.among(track for track in tracks if track.fit >= PRINTED and not self.lookup.unmet(track))
        return as_levels(complete.levels(self.period))

    def levels(self, period: Period | None) -> list[Operand]:
        found = [one for [one] in self.series([period])]
        return next(([better] for one in found[:1] for better in self._in_table(one)), found)

    def series(self, periods: Sequence[Period | None]) -> list[list[Operand]]:
        """For each of the best readings of the subject, its figure for every one of the periods."""
        if not self.tracks or not periods:
            return []
        lead, *others = self.tracks
        if lead.lags and all(map(lead.at, periods)):  # of a metric, its usual formula, over the fewest tables
            usual = [one for one in self.tracks if (one.name, one.formula) == (lead.name, lead.formula)]
            closest = min(usual, key=lambda one: len({id(line.item.group) for line in one.operands}) - 10 * one.fit)
            lead, others = closest, [one for one in others if one.name != lead.name]
        whole = (found for track in (lead, *self._twins(lead, periods)) if (found := list(self._along(track, periods))))
        found = [*next(whole, ()), *(one for track in others for one in self._along(track, periods))]
        best, is_series = max(map(_fit, found), default=0), lead.item.group == "statistics"
        if best < min(1, lead.fit) * (_STAND_IN_SERIES if is_series else _STAND_IN):
            return []
        rivals: dict[object, list[Operand]] = {}
        for operands in sorted(found, key=_fit, reverse=True):
            if _fit(operands) >= best * (_RIVAL_SERIES if is_series else _RIVAL):
                rivals.setdefault(tuple(one.quantity.amount.value for one in operands), operands)
        return list(rivals.values())[:_READINGS]

    def operand(self, track: TimeSeries, quantity: Quantity, fit: float | None = None) -> Operand:
        fit = (track.fit if fit is None else fit) - quantity.doubt
        if self.lookup.sought.wants_count:  # of several counts that fit alike, the largest is that of the whole
            fit += _EACH_DIGIT * min(6, quantity.amount.value.adjusted())
        is_ahead = quantity.period and quantity.period.year > self.lookup.index.latest_year
        fit -= _AHEAD * bool(is_ahead and not self.lookup.years and not track.item.is_change)
        fits = Fits(fit, fit, fit, -1, track.precision, self.request.telling & ideas_of(track), is_found=True)
        told = (
            turn for turn in self.answered if quantity.fact and turn.quantity and turn.quantity.fact is quantity.fact
        )
        return Operand(quantity, track, next(told, None), fits)

    def _twins(self, track: TimeSeries, periods: Sequence[Period | None]) -> Iterator[TimeSeries]:
        if not all(map(track.at, periods)):
            yield from twins_of(track, self.lookup.index)

    def _along(self, track: TimeSeries, periods: Sequence[Period | None]) -> Iterator[list[Operand]]:
        """A sentence may have several figures for one period."""
        first, *rest = found = [_at(track, period) for period in periods]
        for one in first[: 1 if rest else 2] if all(found) else ():
            yield [self.operand(track, one), *(self.operand(track, some[0]) for some in rest)]

    def _in_table(self, found: Operand) -> Iterator[Operand]:
        """A table's own figure for a metric, or for what a sentence rounds, unless the question says how to get it."""
        track, amount = found.track, found.quantity.amount
        is_metric = track and track.lags and not self.question.defined and not self.question.names_statement
        is_rounded = track and track.item.mentions and amount.scale > 1
        for row in self.lookup.meant[:_TRIED] if is_metric or is_rounded else ():
            is_its_name = is_metric and row.item.names[0].keys() - {"total"} == self.lookup.queries[0].weights.keys()
            is_row = (
                row.item.table_rows and not (row.formula or row.item.label_is_change) and not self.lookup.unmet(row)
            )
            for one in row.at(found.quantity.period)[:1] if is_row and row.unit == (amount.unit or "") else ():
                is_same = one.amount.agrees(amount) if is_metric else are_alike(one.amount, amount)
                if is_same or (is_its_name and row.unit != PERCENT):
                    yield self.operand(row, one, found.fits.own)


def _at(track: TimeSeries, period: Period | None) -> list[Quantity]:
    """In "9 (11) meetings" only last year's figure has a date."""
    undated = [one for one in track.throughout() if not one.period] if track.item.mentions and not period else []
    return undated or track.at(period)


def _fit(operands: Sequence[Operand]) -> float:
    return operands[0].fits.own


def as_levels(operands: Iterable[Operand]) -> list[Draft]:
    return [Draft(shapes.LEVEL, (one,)) for one in operands]


def answer_of(turn: Turn) -> Operand:
    assert turn.quantity
    return Operand(turn.quantity, turn.focus if turn.quantity.fact else None, turn, Fits(1, 1, 1, is_found=True))


def size(operand: Operand) -> Decimal:
    return abs(operand.quantity.amount.value)
