"""The extractor: the figures that a question may be about, with how well each fits."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import permutations

from tieout.core.amounts import PERCENT
from tieout.jobs.ask.forms import called_for
from tieout.jobs.ask.lookup import Lookup
from tieout.jobs.ask.operands import INDEX_BASE, Draft, Fits, Operand
from tieout.jobs.ask.supervisor import Turn
from tieout.match.quantities import Quantity
from tieout.match.series import TimeSeries
from tieout.match.subjects import KNOWN_FIT
from tieout.programs.ratios import per_unit, set_against

_RIVAL, _RIVAL_SERIES = 0.55, 0.8  # in a whole document, the share of the best fit that makes a candidate
_TRACKS, _RATIOS, _TURNS, _NUMBERS = 12, 3, 4, 3  # how many of each are taken
_PRINTED = 0.55  # the fit from which a printed ratio is taken to be the one that is meant
_NAMED = 0.8  # and from which a named metric is
_LONG_SERIES = 8  # figures


class Search(Lookup):
    """One question's look through the sources."""

    @cached_property
    def called_for(self) -> list[Draft] | None:
        """An excerpt's questions are left to the rankers, which learnt from such questions."""
        return None if self.is_excerpt else called_for(self)

    @cached_property
    def operands(self) -> list[Operand]:
        request = self.request
        is_new = not request.narrows and not request.question.says("that") and self.found[0]
        has_moved_on = not self.is_excerpt and is_new  # then of the earlier rows only the answers remain
        stands_alone = has_moved_on and request.question.sides[1:] and not request.leans
        answered = [] if stands_alone else [turn for turn in request.history if turn.quantity][:_TURNS]
        told = {id(turn.quantity.fact): turn for turn in reversed(answered) if turn.quantity and turn.quantity.fact}
        operands = []
        for track, fits in self._tracks(answered):
            is_left = has_moved_on and not fits.is_found
            for quantity in self._figures(track):
                if (turn := told.get(id(quantity.fact))) or not is_left:
                    operands.append(Operand(turn.quantity if turn and turn.quantity else quantity, track, turn, fits))
        operands += (
            Operand(turn.quantity, None, turn) for turn in answered if turn.quantity and not turn.quantity.fact
        )
        operands += (Operand(Quantity(number, None)) for number in self.request.question.numbers[:_NUMBERS])
        called = list(dict.fromkeys(one for draft in self.called_for or () for one in draft.operands))
        taken = {one.key for one in called}
        return [*called, *(one for one in operands if one.key not in taken), Operand(INDEX_BASE)]

    def _rivals(self, track: TimeSeries, best: TimeSeries) -> bool:
        return self.is_excerpt or track.fit >= best.fit * (_RIVAL_SERIES if best.item.group == "statistics" else _RIVAL)

    def _tracks(self, answered: Sequence[Turn]) -> Iterator[tuple[TimeSeries, Fits]]:
        found = [[one for one in tracks[:_TRACKS] if self._rivals(one, tracks[0])] for tracks in self.found]
        found[0] += self._ratios()
        if self.prescribed:
            has_sides = self.request.question.says("minus", "plus", "portion", "divided", "versus", "and")
            has_sides = has_sides and self.prescribed[0].fit != KNOWN_FIT and self.prescribed[0] not in self._shares
            found = [self.prescribed, [], *(tracks if has_sides else [] for tracks in found[2:])]
        fits = [{track.key: track.fit for track in reversed(tracks)} for tracks in found]
        everything = (TimeSeries.of(item, 0) for item in (self.index.items if self.is_excerpt else ()))
        carried = (track for turn in answered for track in turn.tracks)
        distinct = {track.key: track for track in (*everything, *carried, *(t for tracks in found for t in tracks))}
        for key, track in distinct.items():
            if track.formula:
                own, merged, *sides = (known.get(key, 0.0) for known in fits)
                precision, matched = 1.0, self.request.telling if own else frozenset()
            else:
                hits = [query.hit(track.item) for query in self.queries]
                apt = self.aptness(replace(track, fit=0))
                own, merged, *sides = (
                    max(known.get(key, 0), hit.fit * apt if query.weights else 0)
                    for hit, query, known in zip(hits, self.queries, fits, strict=True)
                )
                precision, matched = hits[0].precision, self.request.telling if own == KNOWN_FIT else hits[0].matched
            side, is_found = max(sides, default=own), any(key in known for known in fits)
            yield track, Fits(own, merged, side, sides.index(side) if sides else -1, precision, matched, is_found)

    @cached_property
    def prescribed(self) -> list[TimeSeries]:
        """Where the question says how its subject is computed, no other track will do."""
        question = self.request.question
        if question.defined:
            return [track for track in self.found[0] if track.follows(question.defined[0].formula)][:_RATIOS]
        best, others = self.found[0][:1], [track.fit for track in self.found[0] if not track.lags]
        if not self.is_excerpt and best and best[0].lags and best[0].fit > max(_NAMED, max(others, default=0) + 0.1):
            return [track for track in self.found[0] if track.formula == best[0].formula][:_RATIOS]
        if best and best[0].fit == KNOWN_FIT and not question.direction and not question.span:
            held = {period.year for period in best[0].periods}
            return best if held.issuperset(self.years) and not question.says("change", "max", "min", "from") else []
        is_printed = self.found[0] and self.found[0][0].unit == PERCENT and self.found[0][0].fit > _PRINTED
        return self._shares[:1] if question.says("average") and not self.is_excerpt and not is_printed else []

    @cached_property
    def _shares(self) -> list[TimeSeries]:
        """A share is a track of its own where it has to be followed over time: "its change", "its 3-year average"."""
        question, shares = self.request.question, []
        is_over_time = len(self.years) > 1 or question.span or question.says("change", "average", "up", "down")
        if is_over_time and question.says("portion", "ratio", "divided"):
            unit = PERCENT if question.says("portion", "percent") else None
            for part, whole in list(permutations(range(2, len(self.phrases)), 2))[:2]:
                other = self.phrases[whole].subject[0]
                phrase = replace(self.phrases[part], other=other, operations=("share",), unit=unit)
                shares += sorted(set_against(phrase, self.found[part], (), self.index), key=self._worth)[-1:]
        return shares

    def _worth(self, share: TimeSeries) -> float:
        return share.fit + sum(one.item.is_primary + min(3, len(one.periods)) for one in share.operands) / 10

    def _ratios(self) -> list[TimeSeries]:
        """What the report prints per square metre or per share is not computed again."""
        question, last = self.request.question, self.request.last
        if not self.is_excerpt and any("/" in one.unit and one.fit > _PRINTED for one in self.found[0][:3]):
            return self._shares
        tied = last.tracks[:1] if last and question.subject[:1] in (("per",), ("pro",)) else ()
        each = per_unit(self.phrases[0], [replace(track, fit=1) for track in tied], self.index, self.metrics)
        return [*sorted(each, key=lambda track: -track.fit)[:_RATIOS], *self._shares]

    def _figures(self, track: TimeSeries) -> list[Quantity]:
        """Of a long series, only the years that the conversation is near."""
        if len(track.periods) <= _LONG_SERIES or self.is_excerpt:
            return track.throughout()
        latest = track.periods[0].year
        near = {year + step for year in (*self.years, *self.request.last_years, latest) for step in (-1, 0)}
        near |= {max(self.years, default=latest) - self.request.question.span}
        return [quantity for period in track.periods if period.year in near for quantity in track.at(period)[:1]]
