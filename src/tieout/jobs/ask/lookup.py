"""A question's subject as queries for the matcher, in the light of the conversation."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from tieout.core.amounts import PERCENT
from tieout.core.periods import Period
from tieout.core.text import words
from tieout.facts.prose.phrase import Operation, Phrase, Words
from tieout.facts.terms import is_listed, terms_of
from tieout.jobs.ask.filler_words import without_filler
from tieout.jobs.ask.question import NUMBER, PERIOD, Question
from tieout.jobs.ask.subjects import Subject, names_place, owner_ideas, without_companies
from tieout.jobs.ask.supervisor import Request, Turn
from tieout.match import Index, Match, Query, TimeSeries, match
from tieout.match.entities import stranger_in
from tieout.match.filters import is_place_named
from tieout.match.items import STATISTICS
from tieout.match.periods import PeriodFit
from tieout.match.query import COUNT, MONEY, names_in

_MARKS = {PERIOD: ("@",), NUMBER: ("#",)}


@dataclass(frozen=True)
class Lookup:
    request: Request
    index: Index
    default_period: Period | None = None  # for a stretch of a question, the whole question's

    @classmethod
    def after(cls, turns: Sequence[Turn], question: Question, index: Index) -> Self:
        return cls(Request.after(turns, without_filler(question)), index)

    @cached_property
    def periods(self) -> tuple[Period, ...]:
        return self.request.periods(self.index.calendar.now)

    @cached_property
    def years(self) -> list[int]:
        return [period.year for period in self.periods]

    @cached_property
    def period(self) -> Period | None:
        """The one for which a row must have a figure."""
        question, request = self.request.question, self.request
        if self.default_period and not question.periods:
            return self.default_period
        if self.periods:
            is_relative = question.says("earlier", "later") and not question.moves
            return self.periods[-1] if is_relative else max(self.periods, key=lambda period: period.order)
        refers = question.says("that") or not (question.subject or question.group)
        return next(reversed(request.last_periods), None) if refers and not question.says("latest", "now") else None

    # ---- What it is about

    @cached_property
    def carried(self) -> Subject:
        """What the last turn was about."""
        history = self.request.history
        return Subject.of(history[0].subject, history[0].focus, self.index) if history else Subject()

    @cached_property
    def subjects(self) -> list[Words]:
        """What it may be about. Each is meant if the sources lack those before it."""
        request, question, carried = self.request, self.request.question, self.carried
        said = without_companies(question.subject, self.index)
        if not request.history:
            return [question.subject]
        telling, owners = request.telling & {term.idea for term in terms_of(said)}, owner_ideas(said, self.index)
        is_other_company = said != question.subject
        is_elsewhere = bool(owners or question.group or names_place(said)) or is_other_company
        is_elsewhere = is_elsewhere or ("whole" in question.senses and not self._is_about_statistics)
        if request.narrows or (request.points_back and telling <= owners):
            may_be_a_row = owners and not names_place(said) and all(map(is_listed, owners))  # "and services?"
            return [carried.narrowed(said, is_elsewhere), *([said] if may_be_a_row else [])]
        if is_elsewhere or not carried.owner or not (request.points_back or self._is_about_statistics):
            return [question.subject]
        stays = "its" in question.senses or self._is_about_statistics
        return [(*carried.owner, *said), *([] if stays else [said])]

    @property
    def _is_about_statistics(self) -> bool:
        """Then a country stays until another is named."""
        last = self.request.last
        return bool(last and any(series.item.group == STATISTICS for series in last.series))

    @cached_property
    def companies(self) -> frozenset[str]:
        """The keys of those that it names, or else that the latest question did which named any."""
        asked = (self.request.question, *(turn.question for turn in self.request.history))
        named = (Query(Phrase((one.words,))).entities(self.index.rival_entities) for one in asked)
        return next(filter(None, named), frozenset[str]()) if self.index.rival_entities else frozenset()

    @cached_property
    def stranger(self) -> str | None:
        """A company that it asks about, and that the sources are not about."""
        return stranger_in(self.request.question.text, set(self.request.question.subject), self.index)

    @cached_property
    def in_context(self) -> dict[bool, Query]:
        """Its query with all that was said as background, by whether a figure must be in the unit asked for."""
        query, request = self.query(self.subjects[0]), self.request
        said = (*(turn.subject for turn in reversed(request.history)), request.question.words, *query.phrase.background)
        units = {True: query.phrase.unit, False: None}  # a percentage is worked out from amounts
        return {key: replace(query, phrase=replace(query.phrase, background=said, unit=units[key])) for key in units}

    def query(self, subject: Words) -> Query:
        """Return the query for its own subject, for a part of that, or for one that goes on from the last turn's."""
        if subject not in self._queries:
            self._queries[subject] = self._query(subject)
        return self._queries[subject]

    @cached_property
    def _queries(self) -> dict[Words, Query]:
        return {}

    def _query(self, subject: Words) -> Query:
        request, question, last = self.request, self.request.question, self.request.last
        is_own = subject[-len(question.subject) :] == question.subject
        wording = tuple(word for piece in question.pieces for word in _MARKS.get(piece.gloss, piece.words) if word)
        member = (tuple(words(request.group.members[0])),) if request.group else ()
        is_mean = len(self.years) > 1 or question.span or request.group
        company = (tuple(words(one.short_name)) for one in self.index.rival_entities if one.key in self.companies)
        operation: Operation = "change" if question.moves else "level"
        phrase = Phrase(
            (tuple(word for word in subject if word != "average" or not is_mean), *member),
            context=(question.context,),
            background=(*((self.carried.measure,) if request.points_back else ()), *company),
            period=self.period,
            base=min(self.periods, key=lambda period: period.order) if self.periods[1:] else None,
            operations=("level", "share") if question.says("portion") and not question.moves else (operation,),
            lists="and" in question.glosses[1:] or question.says("plus"),
            unit=_unit_of(question),
            scenario="forecast" if "future" in question.senses and not question.moves else None,
            wording=wording if is_own and not request.narrows else subject,
        )
        beside = last.series if last and request.points_back else ()
        is_computed = question.names_statement or bool(request.defined)
        names = names_in(question.text, self.index)
        if "its" in question.senses:
            names |= {term.idea for term in terms_of(self.carried.owner)}
        return Query(phrase, (), beside, request.metrics, is_question=True, names=names, is_computed=is_computed)

    @cached_property
    def matches(self) -> list[Match]:
        """One for each of its subjects."""
        if self.stranger:
            return [Match((), 1)]
        return [self._repeated() or match(self.query(subject), self.index) for subject in self.subjects]

    @cached_property
    def meant(self) -> Match:
        first, *rest = self.matches
        return first.or_else(rest[0]) if rest else first

    @cached_property
    def subject(self) -> Words:
        """The one of its subjects that the next question inherits."""
        return self.subjects[-1 if self.matches[0].none > 0.5 > self.matches[-1].none else 0]

    def _repeated(self) -> Match | None:
        """The last answer's own series, where only the period or the country is another."""
        request, question = self.request, self.request.question
        focus = request.history[0].focus if request.history else None
        if not focus or question.group:
            return None
        is_place = request.names_place_only and Subject.of(question.subject, None, self.index).is_owner_only
        if question.subject and not (is_place and focus.item.group == STATISTICS and not focus.formula):
            return None
        found = self.for_country(focus, question.subject) if is_place else [focus]
        found = [one.with_probability(1) for one in found]
        figures = (one for series in found for one in series.at(self.period))
        if found and (not self.period or any(one.fit != PeriodFit.UNDATED for one in figures)):
            return Match(found, 0, found)
        return Match((), 1, found) if is_place else None  # another row of a report may have the period

    def for_country(self, series: TimeSeries, country: Words) -> list[TimeSeries]:
        """Return the same statistic from the same file, for the country that some words name most fully."""
        said, own = frozenset(term.idea for term in terms_of(country)), series.item.facts[0].series
        alike = self.index.statistics.get((series.item.source, own.indicator if own else None), ())
        named = sorted(
            (item for item in alike if is_place_named(said, item.owners[0])), key=lambda item: -len(said & item.ideas)
        )
        return [replace(TimeSeries.of(item), probability=series.probability) for item in named[:1]]

    @property
    def summary(self) -> str:
        request, periods = self.request, ", ".join(map(str, self.periods)) or "not named"
        formulas = "".join(f" Took a formula for “{metric.names[0]}”." for metric in request.question.defined)
        last = request.last.quantity.written(in_figures=False) if request.last and request.last.quantity else ""
        said = " ".join(self.subjects[0]) or "not named"
        return f"Subject: {said}. Period: {periods}.{formulas}" + f" Last answer: {last}" * bool(last)


def _unit_of(question: Question) -> str | None:
    is_of_money = question.says("how_much", "per", "amount") or "rate_of_money" in question.senses
    if question.says("percent", "portion", "points") or (question.says("rate") and not is_of_money):
        return PERCENT
    if question.says("how_many") and not question.says("amount", "scale"):
        return COUNT
    return MONEY if question.says("amount", "scale", "how_much") or "cost" in question.senses else None
