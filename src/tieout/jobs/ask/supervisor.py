"""The supervisor: it keeps the conversation, and says what a question's "that" and "the year before" stand for."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from tieout.core.periods import Period
from tieout.facts.groups import Group
from tieout.facts.prose.phrase import Words
from tieout.facts.terms import WEAK, is_listed, places, terms_of
from tieout.jobs.ask.question import Question
from tieout.jobs.ask.subjects import names_place, only_narrows
from tieout.match.metrics import SHIPPED, Line, Metric
from tieout.match.quantities import Quantity
from tieout.match.series import TimeSeries

_REMEMBERED = 6  # turns
_OF_SEVERAL = ("difference", "growth", "cagr", "sum", "average", "max", "min", "compare", "ratio")  # kinds
_COMPARING = ("versus", "from", "change", "up", "down", "and")


@dataclass(frozen=True, slots=True)
class Turn:
    """A question, and unless it was refused, its answer with the rows that went into it."""

    question: Question
    subject: Words  # with what it took over from the turn before
    kind: str = ""  # of its operation
    quantity: Quantity | None = None
    series: tuple[TimeSeries, ...] = ()
    support: float = 1  # how much of the ranker's belief the answer had
    group: Group | None = None
    focus: TimeSeries | None = None  # what the answer measures, to be taken for another period
    confidence: float = 1
    field: str | None = None  # the extracted field that it asked for, if it was no figure


@dataclass(frozen=True)
class Request:
    """A question with the state of the conversation, as every role sees it."""

    question: Question
    history: tuple[Turn, ...] = ()  # the latest first
    follows: bool = False  # whether it goes on from the last turn, whatever its words

    @classmethod
    def after(cls, turns: Sequence[Turn], question: Question) -> "Request":
        return cls(question, tuple(reversed(turns[-_REMEMBERED:])))

    @cached_property
    def last(self) -> Turn | None:
        return next((turn for turn in self.history if turn.quantity), None)

    @cached_property
    def open_turns(self) -> list[Turn]:
        """The answers that no later one has built on, the latest first. A working goes on from those."""
        found, used = [], list[Quantity]()
        for turn in self.history:
            if quantity := turn.quantity:
                if all(one.amount.value != quantity.amount.value for one in used):
                    found.append(turn)
                used += (quantity, *quantity.operands)
        return found

    @cached_property
    def telling(self) -> frozenset[str]:
        """The ideas of the question's own subject, less those that most labels have."""
        return frozenset(term.idea for term in terms_of(self.question.subject)) - WEAK

    @cached_property
    def narrows(self) -> bool:
        """Whether it changes only whose figure is meant, or which form of it: "and Kuwait?", "just young women?"."""
        question = self.question
        is_whole = question.says("what", "how_much") and not question.says("that", "about")
        return only_narrows(question.subject, is_whole)

    @property
    def names_place_only(self) -> bool:
        return self.narrows and names_place(self.question.subject)

    @cached_property
    def leans(self) -> bool:
        """Whether it may ask the last thing again, for another period, country or row."""
        is_whole = self.question.says("what", "is", "does", "how_much", "how_many")
        return self.follows or self.narrows or (self.question.glosses[:1] in (("and",), ("about",)) and not is_whole)

    @property
    def points_back(self) -> bool:
        """Whether it has to be read with the last turn in mind."""
        question = self.question
        is_said = question.glosses[:1] == ("and",) or question.says("that") or question.is_about_part
        return bool(self.history) and (self.leans or is_said or "its" in question.senses)

    @cached_property
    def group(self) -> Group | None:
        if "members" in self.question.senses and not self.question.group:
            return next((turn.group for turn in self.history if turn.group), None)
        stays = self.history and self.narrows and not names_place(self.question.subject)
        return self.question.group or (self.history[0].group if stays else None)

    # ---- Periods

    @cached_property
    def last_periods(self) -> tuple[Period, ...]:
        """Those of the last answer, or of the last question if it was refused. The earliest comes first."""
        for turn in self.history:
            figures = (
                (turn.quantity.operands if turn.kind in _OF_SEVERAL else (turn.quantity,)) if turn.quantity else ()
            )
            if periods := [one.period for one in figures if one.period] or turn.question.periods:
                return tuple(sorted({plain_period(period) for period in periods}, key=lambda period: period.order))
        return ()

    @property
    def last_years(self) -> list[int]:
        return sorted({period.year for period in self.last_periods})

    def periods(self, now: Period | None) -> tuple[Period, ...]:
        """Return the periods that are asked for, by name, as "the year before", or by going on from the last turn.

        `now` is the sources' own period.
        """
        question, named = self.question, self.named_periods(now)
        if not named and self._keeps_periods:
            return self.last_periods
        is_reports_own = "last_year" in question.senses and self.telling and not question.says(*_COMPARING)
        if not question.says("earlier", "later") or (is_reports_own and not (now and now.interim)):
            return named
        is_new = self.telling and not self.points_back
        known = named or (() if is_new and now else self.last_periods) or ((plain_period(now),) if now else ())
        if not known:
            return ()
        first, last = min(known, key=lambda one: one.order), max(known, key=lambda one: one.order)
        if question.says("later"):
            return *named, last.years_on(question.span or 1)
        return *named, (question.says("sequential") and first.before()) or first.years_on(-(question.span or 1))

    def named_periods(self, now: Period | None) -> tuple[Period, ...]:
        """Return those that it names. In a follow-up, "Q2" and "year to date" are of the last answer's year."""
        question = self.question
        has_year = re.search(r"\d\d", question.text) or question.says("that", "now", "latest")
        if has_year or not now or not self.last_periods or not self.points_back:
            return question.periods
        years = self.last_periods[-1].year - now.year
        return tuple(period.years_on(years) if period.year >= now.year else period for period in question.periods)

    @property
    def _keeps_periods(self) -> bool:
        """As "and Kuwait?" and "what were costs that year?" do."""
        question = self.question
        moves = question.says("latest", "now", "earlier", "later", "change", "up", "down", "span")
        goes_on = (self.leans or question.says("that")) and (question.subject or question.group) and not moves
        return bool(goes_on or question.says("same_year"))

    # ---- Formulas

    @cached_property
    def defined(self) -> tuple[Metric, ...]:
        """The formulas that the user has spelt out, which stand for the rest of the conversation."""
        asked = (self.question, *(turn.question for turn in self.history))
        return tuple(_with_synonyms(one) for question in asked for one in question.defined)

    @cached_property
    def metrics(self) -> tuple[Metric, ...]:
        """The user's formulas, ours that have other names, and the margin of any line."""
        taken = {ideas - WEAK for metric in self.defined for ideas in metric.ideas.values()}
        taken |= {ideas | {"margin"} for ideas in taken}
        ours = (one for one in SHIPPED if not taken or taken.isdisjoint(ideas - WEAK for ideas in one.ideas.values()))
        metrics = (*self.defined, *ours)
        return *metrics, *self._margin(metrics)

    def _margin(self, known: Sequence[Metric]) -> Iterator[Metric]:
        """Yield a line's share of revenue, as for "R&D margin", unless a known margin is named."""
        subject = tuple(word for word in self.question.subject if word != "average")
        if "margin" not in subject[1:] or not any(map(is_listed, self.telling - {"margin"} - places())):
            return
        said = {term.idea for term in terms_of(subject)}
        if not any({"margin"} < ideas <= said for metric in known for ideas in metric.ideas.values()):
            lines = Line(subject[: subject.index("margin")]), Line(("revenue",))
            yield Metric((" ".join((*lines[0].words, "margin")),), "a / b", lines, in_percent=True)


def plain_period(period: Period) -> Period:
    """Return a period as another row may share it: a whole year by its name alone, a part of one as it is."""
    is_part = period.interim or period.quarter in (1, 2, 3)
    return period if is_part else Period(period.year)


def _with_synonyms(metric: Metric) -> Metric:
    """A formula for FCF is one for free cash flow."""
    same = (one for one in SHIPPED if not set(one.ideas.values()).isdisjoint(metric.ideas.values()))
    return replace(metric, names=tuple(dict.fromkeys((*metric.names, *(name for one in same for name in one.names)))))
