"""The extractor: the figures that a question may be about, with how likely the matcher finds each."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property

from tieout.core.amounts import PERCENT
from tieout.jobs.ask.forms import called_for
from tieout.jobs.ask.lookup import Lookup
from tieout.jobs.ask.operands import INDEX_BASE, Draft, Operand, Relevance
from tieout.jobs.ask.supervisor import Turn
from tieout.match import Match, match
from tieout.match.filters import allowed
from tieout.match.items import STATISTICS
from tieout.match.quantities import Quantity
from tieout.match.series import TimeSeries
from tieout.programs.ratios import narrowed

_SERIES, _ROWS_BESIDE, _TURNS, _NUMBERS, _SIDES = 24, 14, 4, 3, 3  # how many of each are taken
_LONG_SERIES = 8  # figures


class Search(Lookup):
    """One question's look through the sources."""

    @cached_property
    def called_for(self) -> list[Draft] | None:
        """The programs that the question's form calls for. None if it has no known form."""
        return called_for(self)

    @cached_property
    def side_matches(self) -> list[Match]:
        """One for each part of a subject that has several."""
        sides, query = self.request.question.sides[:_SIDES], self.query(self.subjects[0])
        query = replace(query, phrase=replace(query.phrase, context=query.phrase.subject))
        return [match(narrowed(query, (side,), None), self.index) for side in sides] if sides[1:] else []

    @cached_property
    def _probabilities(self) -> list[dict[object, TimeSeries]]:
        """The series of its own match, of that for its words with the last turn's, and of each side's."""
        request = self.request
        earlier = request.history[0].subject if request.history and not request.narrows else ()
        query = self.query(tuple(dict.fromkeys((*self.subjects[0], *earlier))) if earlier else self.subjects[0])
        if query.phrase.unit == PERCENT and not request.question.moves:  # a percentage is worked out from amounts
            query = replace(query, phrase=replace(query.phrase, unit=None, operations=("level",)))
        merged = match(query, self.index) if earlier or request.question.subject else self.meant
        found = (self.meant, merged, *self.side_matches)
        return [{series.key: series for series in (*one.nearest, *one.series)} for one in found]

    def relevance(self, series: TimeSeries) -> Relevance:
        key = series.key
        own, merged, *sides = (one[key].probability if key in one else 0 for one in self._probabilities)
        side = max(sides, default=own)
        return Relevance(own, merged, side, sides.index(side) if sides and side else -1)

    @cached_property
    def operands(self) -> list[Operand]:
        """Those of the programs that are called for come first."""
        answered = [turn for turn in self.request.history if turn.quantity][:_TURNS]
        told = {id(turn.quantity.fact): turn for turn in reversed(answered) if turn.quantity and turn.quantity.fact}
        found = list(dict.fromkeys(one for draft in self.called_for or () for one in draft.operands))
        for series in self._series(answered):
            for quantity in self._figures(series):
                turn = told.get(id(quantity.fact))
                found.append(Operand(turn.quantity if turn and turn.quantity else quantity, series, turn))
        found += (Operand(turn.quantity, None, turn) for turn in answered if turn.quantity and not turn.quantity.fact)
        found += (Operand(Quantity(number, None)) for number in self.request.question.numbers[:_NUMBERS])
        distinct: dict[object, Operand] = {}
        for one in (*found, Operand(INDEX_BASE)):
            distinct.setdefault(one.key, one)
        called: dict[object, float] = {}
        for draft in self.called_for or ():
            called |= {one.key: max(called.get(one.key, 0), draft.called) for one in draft.operands}
        relevance = cache(self.relevance)
        for key, one in distinct.items():
            one.relevance = relevance(one.series) if one.series else Relevance()
            if key in called:
                one.relevance = one.relevance._replace(called=called[key])
        return list(distinct.values())

    def _series(self, answered: Sequence[Turn]) -> Iterator[TimeSeries]:
        """The likeliest for each query, the rows near the best of them, and those of earlier answers."""
        likeliest = _likeliest(self._probabilities)[:_SERIES]
        carried = [series for turn in answered for series in turn.series]
        lead = next((one.item for one in (*likeliest, *carried) if one.item.table_rows), None)
        rows = self.index.group_of(lead) if lead and lead.group != STATISTICS else []
        middle = rows.index(lead) if lead and rows else 0
        start = max(0, min(middle - _ROWS_BESIDE // 2, len(rows) - _ROWS_BESIDE))
        near = map(TimeSeries.of, allowed(self.query(self.subjects[0]), rows[start : start + _ROWS_BESIDE], self.index))
        yield from {series.key: series for series in (*likeliest, *near, *carried)}.values()

    def _figures(self, series: TimeSeries) -> list[Quantity]:
        """Of a long series, only the years that the conversation is near."""
        if len(series.periods) <= _LONG_SERIES:
            return series.throughout()
        latest = series.periods[0].year
        near = {year + step for year in (*self.years, *self.request.last_years, latest) for step in (-1, 0)}
        near |= {max(self.years, default=latest) - self.request.question.span}
        return [quantity for period in series.periods if period.year in near for quantity in series.at(period)[:1]]


def _likeliest(matches: Sequence[Mapping[object, TimeSeries]]) -> list[TimeSeries]:
    """Return the best of each match, then the second of each, and so on."""
    ranked = [sorted(found.values(), key=lambda series: -series.probability) for found in matches]
    in_turn = (some[at] for at in range(max(map(len, ranked))) for some in ranked if at < len(some))
    return list({series.key: series for series in in_turn}.values())
