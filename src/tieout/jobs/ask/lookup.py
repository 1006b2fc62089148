"""The rows, sentences, sums and metrics that a question's words may mean."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from tieout.core.periods import Period
from tieout.core.text import words
from tieout.facts.prose.phrase import Phrase, Words
from tieout.facts.terms import WEAK, is_listed, places, terms_of
from tieout.jobs.ask.aptness import aptness, ideas_of
from tieout.jobs.ask.chatter import without_chatter
from tieout.jobs.ask.question import WORDING, Question
from tieout.jobs.ask.sought import Sought
from tieout.jobs.ask.supervisor import Request, Turn
from tieout.match.fit import Query
from tieout.match.index import Index
from tieout.match.metrics import Metric
from tieout.match.series import TimeSeries
from tieout.match.subjects import KNOWN_FIT, tracks_for
from tieout.match.wanted import Wanted

_EXCERPT = 130  # items
_UNSAID = tuple(WORDING["unsaid"].split())
_SIDES = 3
_KIN = 1.3  # what a row gains in a follow-up for standing with the last answer
_LACKING = 0.88  # what is left of the fit of a row that lacks a word which another row has
_BEST_ROW = 1.06
_SCOPED = 0.55  # the fit from which a segment has the figure that a follow-up names


def is_excerpt(index: Index) -> bool:
    """Whether the sources are only a table or a page, so short that every figure is a candidate."""
    is_whole = (item.source.is_report or item.group == "statistics" for item in index.items)
    return len(index.items) <= _EXCERPT and not any(is_whole)


@dataclass(frozen=True)
class Lookup:
    request: Request
    index: Index
    known: tuple[Metric, ...] = ()  # figures that have been extracted

    @classmethod
    def after(cls, turns: Sequence[Turn], question: Question, index: Index, known: tuple[Metric, ...] = ()) -> Self:
        return cls(Request.after(turns, question if is_excerpt(index) else without_chatter(question)), index, known)

    @cached_property
    def is_excerpt(self) -> bool:
        return is_excerpt(self.index)

    @cached_property
    def metrics(self) -> tuple[Metric, ...]:
        return *self.known, *self.request.metrics

    @cached_property
    def periods(self) -> tuple[Period, ...]:
        if self.request.keeps_years and not self.is_excerpt:
            return tuple(map(self.request.like_last, self.request.last_years))
        return self.request.periods(self.index.latest_year if self.index.latest_year < 9999 else None)

    @cached_property
    def years(self) -> list[int]:
        return [period.year for period in self.periods]

    @cached_property
    def phrases(self) -> list[Phrase]:
        """Its own words, those with the carried ones, and each part of its subject."""
        request, question = self.request, self.request.question
        member = (tuple(words(request.group.members[0])),) if request.group else ()
        sides = question.sides[:_SIDES] if len(question.sides) > 1 else ()

        background = request.carried if self.is_excerpt or request.leans else ()

        def phrase(subject: Words, *context: Words) -> Phrase:
            runs = tuple(filter(None, (subject, *member)))
            said = *runs, *context, question.context, *([] if self.is_excerpt else [_UNSAID])
            return Phrase(runs, (), said, (background,), lists=question.says("and", "plus"))

        shared = request.carried if request.narrows else ()
        own = phrase(request.subject if request.telling and not request.narrows else question.subject)
        return [own, phrase(request.merged), *(phrase((*side, *shared), question.subject) for side in sides)]

    @cached_property
    def queries(self) -> list[Query]:
        return [self.index.query(phrase) for phrase in self.phrases]

    @cached_property
    def wanted(self) -> Wanted:
        """The aspects that the question names. Those that it is silent on may be named by the one before."""
        earlier = tuple(turn.question.words for turn in self.request.history)
        phrase = replace(self.phrases[0], context=(self.request.question.words,), background=earlier[::-1])
        return Wanted.of(phrase, self.index.rival_entities)

    @cached_property
    def found(self) -> list[list[TimeSeries]]:
        """For each phrase, the best first."""
        return [self.tracks(phrase) for phrase in self.phrases]

    @cached_property
    def sought(self) -> Sought:
        return Sought(self.request.question)

    @cached_property
    def meant(self) -> list[TimeSeries]:
        """What the subject stands for in this conversation, the best first."""
        request, question = self.request, self.request.question
        last = request.last.focus if request.last else None
        if not question.subject and not question.group and request.last and request.last.subject == request.subject:
            return [replace(last, fit=1)] if last else []
        is_series = not last or last.item.group == "statistics"
        if request.narrows and (is_series or request.leans or question.says("that") or request.telling):
            return self._with_kin(self.tracks(self.phrases[1]))
        own = self.tracks(self.phrases[0])
        if question.defined and (prescribed := [track for track in own if track.follows(question.defined[0].formula)]):
            return prescribed
        if question.is_about_part:
            own = [*own, *(track for track in self.tracks(self.phrases[1]) if not self.unmet(track))]
        return (
            self._in_scope()
            or self._for_other_scope()
            or (self._with_kin(own) if request.leans or question.is_about_part else own)
        )

    def tracks(self, phrase: Phrase) -> list[TimeSeries]:
        if phrase not in self._looked_up:
            self._looked_up[phrase] = self._apt(phrase)
        return self._looked_up[phrase]

    def unmet(self, track: TimeSeries) -> frozenset[str]:
        """The subject's telling ideas that a track lacks."""
        return self.request.telling - ideas_of(track)

    def aptness(self, track: TimeSeries) -> float:
        return 1 if self.is_excerpt else aptness(track, self.sought)

    def for_country(self, track: TimeSeries, country: str) -> list[TimeSeries]:
        """The same statistic, from the same file."""
        indicator = getattr(track.item.facts[0].series, "indicator", None)
        query = self.index.query(Phrase((tuple(words(country)), tuple(words(indicator or "")))))
        items = (hit.item for hit in self.index.search(query, most=20) if hit.item.source is track.item.source)
        return [
            TimeSeries.of(item, 1) for item in items if getattr(item.facts[0].series, "indicator", None) == indicator
        ]

    @cached_property
    def _looked_up(self) -> dict[Phrase, list[TimeSeries]]:
        return {}

    def _apt(self, phrase: Phrase) -> list[TimeSeries]:
        plain = tuple(tuple(word for word in run if word != "average") for run in phrase.subject)
        is_mean = not self.is_excerpt and (len(self.years) > 1 or self.request.question.span or self.request.group)
        phrase = replace(phrase, subject=plain) if is_mean else phrase
        found = tracks_for(phrase, self.index, self.metrics) if phrase.subject else []
        if self.is_excerpt:
            return found
        said = {term.idea for run in phrase.subject for term in terms_of(run) if self.index.has(term.idea)} - WEAK
        lacking = [len(said - ideas_of(track)) for track in found]
        apt = [
            replace(track, fit=_capped(track, self.aptness(track) * (_LACKING if lacks > min(lacking) else 1)))
            for track, lacks in zip(found, lacking, strict=True)
        ]
        return sorted(apt, key=lambda track: -track.fit)

    def _with_kin(self, tracks: Sequence[TimeSeries]) -> list[TimeSeries]:
        """A follow-up is likeliest about a row of a table that prints the last answer, or one under the same words."""
        last = self.request.last
        if not last or not last.quantity or any(track.item.group == "statistics" for track in last.tracks):
            return list(tracks)
        printed = (pair for fact in last.quantity.facts for pair in self.index.printing(fact.evidence.text))
        values = {abs(fact.amount.value) for fact in last.quantity.facts}
        tables = {id(item.group) for item, fact in printed if abs(fact.amount.value) in values}
        about = {term.idea for term in terms_of(last.subject)} - WEAK

        def kinship(track: TimeSeries) -> float:
            shared = (id(track.item.group) in tables) + (bool(about) and about <= ideas_of(track))
            return 1 if self.unmet(track) == self.request.telling != set() else _KIN ** (shared / 2 + bool(shared) / 2)

        return sorted((replace(track, fit=track.fit * kinship(track)) for track in tracks), key=lambda one: -one.fit)

    def _in_scope(self) -> list[TimeSeries]:
        """After a segment's revenue, "and its margin?" is the segment's."""
        request, question, last = self.request, self.request.question, self.request.last
        points_back = request.leans or "its" in question.senses
        if not last or not points_back or "whole" in question.senses or any(map(self._names_scope, question.subject)):
            return []
        scopes = (tuple(filter(self._names_scope, turn.subject)) for turn in request.history)
        held = ideas_of(last.focus) if last.focus else frozenset()
        scope = next((one for one in scopes if one and all(term.idea in held for term in terms_of(one))), None)
        if not scope:
            return []
        wanted = request.telling | {term.idea for term in terms_of(scope)}
        found = self.tracks(Phrase(((*scope, *question.subject),), context=(question.context,)))
        return [track for track in found if track.fit >= _SCOPED and wanted <= ideas_of(track)]

    def _for_other_scope(self) -> list[TimeSeries]:
        """After one segment's revenue, "and Cloud?" is that segment's revenue."""
        request = self.request
        if not request.last or not request.leans or not request.telling or any(map(is_listed, request.telling)):
            return []
        measured = [word for word in request.last.subject if any(is_listed(term.idea) for term in terms_of((word,)))]
        found = self.tracks(Phrase(((*request.question.subject, *measured),))) if measured else []
        wanted = request.telling | {term.idea for term in terms_of(tuple(measured))} - WEAK
        return self._with_kin([track for track in found if track.fit >= _SCOPED and wanted <= ideas_of(track)])

    def _names_scope(self, word: str) -> bool:
        ideas = [term.idea for term in terms_of((word,))]
        return self.index.is_segment(word) and all(idea in places() or not is_listed(idea) for idea in ideas)


def _capped(track: TimeSeries, factor: float) -> float:
    """No row is a rival of one that extraction has cross-validated."""
    return track.fit * factor if track.fit >= KNOWN_FIT else min(_BEST_ROW, track.fit * factor)
