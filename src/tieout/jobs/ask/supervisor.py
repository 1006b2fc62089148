"""The supervisor: it keeps the conversation, and says what a question's "that" and "the year before" stand for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from tieout.core.periods import Period
from tieout.facts.groups import Group
from tieout.facts.prose.phrase import Words
from tieout.facts.terms import WEAK, country_names, places, terms_of
from tieout.jobs.ask.question import Question
from tieout.match.metrics import SHIPPED, Line, Metric
from tieout.match.quantities import Quantity
from tieout.match.series import TimeSeries

_REMEMBERED = 6  # turns
_COMPARING = ("versus", "from", "change", "up", "down", "and")
_RIVALS = (frozenset({"male", "female", "total"}), frozenset({"urban", "rural"}), frozenset({"current", "long"}))


@dataclass(frozen=True, slots=True)
class Turn:
    """A question, and unless it was refused, its answer with the rows that went into it."""

    question: Question
    subject: Words
    shape: str = ""
    quantity: Quantity | None = None
    tracks: tuple[TimeSeries, ...] = ()
    support: float = 1  # how much of the ranker's belief the answer had
    group: Group | None = None
    focus: TimeSeries | None = None  # what the answer measures, to be taken for another year
    is_sure: bool = True
    field: str | None = None  # the extracted field that it asked for, if it was no figure


@dataclass(frozen=True)
class Request:
    """A question with the state of the conversation, as every role sees it."""

    question: Question
    history: tuple[Turn, ...] = ()  # the latest first

    @classmethod
    def after(cls, turns: Sequence[Turn], question: Question) -> "Request":
        return cls(question, tuple(reversed(turns[-_REMEMBERED:])))

    @cached_property
    def last(self) -> Turn | None:
        return next((turn for turn in self.history if turn.quantity), None)

    @cached_property
    def telling(self) -> frozenset[str]:
        """The ideas of the question's own subject, less those that most labels have."""
        return frozenset(term.idea for term in terms_of(self.question.subject)) - WEAK

    @cached_property
    def narrows(self) -> bool:
        """Whether it changes only whose figure is meant: "and Kuwait?", "just young women?"."""
        ideas = {term.idea for term in terms_of(_without_places(self.question.subject))}
        is_in_report = self.last and any(track.item.source.document.page_count for track in self.last.tracks)
        is_whole = self.question.says("what", "how_much") and self.question.says("is", "does")
        if is_in_report and is_whole and len(ideas) > 1 and not self.question.says("that"):
            return False  # "what is the current ratio?"
        return ideas <= WEAK.union(*_RIVALS, {"youth"})

    @property
    def names_place_only(self) -> bool:
        return self.narrows and bool(self.telling & _places())

    @cached_property
    def carried(self) -> Words:
        """The last subject, less the country or the like that this question replaces."""
        said = {term.idea for term in terms_of(self.question.subject)}
        replaced = frozenset[str]().union(*(kind for kind in _RIVALS if kind & said))
        is_elsewhere = bool(self.question.group or self.telling & _places())
        subject = self.history[0].subject if self.history else ()
        return tuple(
            word
            for word in (_without_places(subject) if is_elsewhere else subject)
            if replaced.isdisjoint(term.idea for term in terms_of((word,)))
        )

    @cached_property
    def merged(self) -> Words:
        return (*self.question.subject, *self.carried)

    @cached_property
    def subject(self) -> Words:
        """What the next question inherits. In statistics, a country stays until another is named."""
        if self.narrows:
            return tuple(dict.fromkeys(self.merged))
        is_statistic = self.last and any(track.item.group == "statistics" for track in self.last.tracks)
        stays = is_statistic and not self.telling & _places() and not self.question.group
        return *self.question.subject, *(w for w in self.carried if stays and w not in _without_places(self.carried))

    @cached_property
    def last_years(self) -> tuple[int, ...]:
        """Those of the last answer, or of the last question if it was refused."""
        for turn in self.history:
            periods = [fact.period for fact in turn.quantity.facts if fact.period] if turn.quantity else []
            if years := {period.year for period in periods or turn.question.periods}:
                return tuple(sorted(years))
        return ()

    def like_last(self, year: int) -> Period:
        """Return the part of a year that the question or the last answer is about: the same quarter, or all of it."""
        facts = self.last.quantity.facts if self.last and self.last.quantity else ()
        said = self.question.periods or [fact.period for fact in facts if fact.period and not fact.sentence]
        model = max(said, key=lambda period: period.order, default=None)
        is_part = model and model.interim and all(period.order[1::2] == model.order[1::2] for period in said)
        return model.years_on(year - model.year) if model and is_part else Period(year)

    @cached_property
    def metrics(self) -> tuple[Metric, ...]:
        """A formula that the user has spelt out stands for the rest of the conversation, in place of ours."""
        asked = (self.question, *(turn.question for turn in self.history))
        own = [_with_synonyms(one) for question in asked for one in question.defined]
        taken = {ideas - WEAK for metric in own for ideas in metric.ideas.values()}
        taken |= {ideas | {"margin"} for ideas in taken}
        metrics = [*own, *(one for one in SHIPPED if taken.isdisjoint(ideas - WEAK for ideas in one.ideas.values()))]
        subject = tuple(word for word in self.question.subject if word != "average")
        if "margin" in subject[1:] and all(self.telling != i - WEAK for one in metrics for i in one.ideas.values()):
            lines = Line(subject[: subject.index("margin")]), Line(("revenue",))
            metrics.append(Metric((" ".join((*lines[0].words, "margin")),), "a / b", lines, in_percent=True))
        return tuple(metrics)

    @property
    def summary(self) -> str:
        periods = ", ".join(map(str, self.periods(None))) or "not named"
        formulas = "".join(f" Took a formula for “{metric.names[0]}”." for metric in self.question.defined)
        last = self.last.quantity.written(in_figures=False) if self.last and self.last.quantity else ""
        return (
            f"Subject: {' '.join(self.subject) or 'not named'}. Period: {periods}.{formulas}"
            + f" Last answer: {last}" * bool(last)
        )

    @cached_property
    def leans(self) -> bool:
        """Whether it may ask the last thing again, for another year, country or row."""
        is_whole = self.question.says("what", "is", "does", "how_much", "how_many")
        return self.narrows or (self.question.glosses[:1] in (("and",), ("about",)) and not is_whole)

    @cached_property
    def group(self) -> Group | None:
        if "members" in self.question.senses and not self.question.group:
            return next((turn.group for turn in self.history if turn.group), None)
        stays = self.history and self.narrows and not self.telling & _places()
        return self.question.group or (self.history[0].group if stays else None)

    @cached_property
    def keeps_years(self) -> bool:
        """As "and Kuwait?" and "what were costs that year?" do."""
        question = self.question
        moves = question.says("latest", "now", "earlier", "later", "change", "up", "down", "span")
        follows = (self.leans or question.says("that")) and (question.subject or question.group) and not moves
        return bool((follows or question.says("same_year")) and not question.periods)

    def periods(self, own: int | None) -> tuple[Period, ...]:
        """The periods that are asked for, by name or as "the year before". `own` is the sources' latest year."""
        question = self.question
        known = [period.year for period in question.periods] or self.last_years or [own or 0]
        is_reports_own = "last_year" in question.senses and self.telling and not question.says(*_COMPARING)
        if not known[0] or not question.says("earlier", "later") or is_reports_own:
            return question.periods
        back = question.span or 1
        return *question.periods, self.like_last(min(known) - back if question.says("earlier") else max(known) + back)


def _with_synonyms(metric: Metric) -> Metric:
    """A formula for FCF is one for free cash flow."""
    same = (one for one in SHIPPED if not set(one.ideas.values()).isdisjoint(metric.ideas.values()))
    return replace(metric, names=tuple(dict.fromkeys((*metric.names, *(name for one in same for name in one.names)))))


def _places() -> frozenset[str]:
    """Statistics have a row for the world too."""
    return places() | {"world"}


def _without_places(subject: Words) -> Words:
    """A country's name may have three words."""
    kept, at = list[str](), 0
    while at < len(subject):
        length = next((n for n in (3, 2, 1) if _is_place(subject[at : at + n])), 0)
        kept += subject[at : at + 1] if not length else ()
        at += length or 1
    return tuple(kept)


def _is_place(said: Words) -> bool:
    ideas = tuple(term.idea for term in terms_of(said))
    return ideas in country_names() or (len(said) == len(ideas) == 1 and ideas[0] in _places())
