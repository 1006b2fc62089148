"""Asking questions."""

import os
import threading
from collections.abc import AsyncIterator
from dataclasses import replace
from functools import partial

from tieout.api.sources import Inputs, Sources
from tieout.api.statements import is_answered, is_one_report, opened, statements_for
from tieout.core.errors import UsageError
from tieout.core.evidence import Evidence
from tieout.jobs.ask.chain import Chain
from tieout.jobs.ask.dialogue import Dialogue
from tieout.jobs.ask.filler_words import without_padding
from tieout.jobs.ask.results import Answer
from tieout.llm import Models, as_models
from tieout.panel.events import Event, Listener, Timeline, streamed
from tieout.panel.question import is_open
from tieout.panel.results import Briefing
from tieout.panel.router import PanelRouter

_LONGEST_QUESTION = 4000  # characters
_OF_ONE_LINE = ("level", "difference", "growth")  # other pages may have more years for an average or a highest


class Conversation:
    """Questions about some sources. Each may build on those before it.

    An open question gets a panel's `Briefing`. With `panel`, a name or a TOML file, every question does.
    `on_event` is called as each step starts and ends.
    """

    def __init__(
        self,
        sources: Inputs,
        *,
        password: str | None = None,
        locale: str | None = None,
        scale: str | int | None = None,
        model: Models | str | None = None,
        panel: str | os.PathLike[str] | None = None,
        on_event: Listener | None = None,
    ) -> None:
        self._sources, models = opened(sources, password, locale, scale), as_models(model)
        if not self._sources:
            raise UsageError("there are no sources to ask about; give a file or a folder")
        none = Sources(())  # until a question says which it needs
        self._dialogue = Dialogue(none._fields, models=models)
        self._router = PanelRouter(none._sources, none._index, panel, models)
        may_open = models is None and panel is None and is_one_report(self._sources)
        self._opening = _Opening(self._sources) if may_open else None
        self._named: frozenset[str] | None = None  # the companies that were last named; None before any is open
        self._listeners = [on_event] if on_event else []
        self._one_at_a_time = threading.Lock()

    def ask(self, question: str) -> Answer | Briefing:
        return self._answer(question)

    def stream(self, question: str) -> AsyncIterator[Event]:
        """Each step's events, and then one with the step "answer", whose `result` is what `ask` would return."""
        return streamed(partial(self._answer, question))

    def _recall(self, question: str) -> Answer | None:
        """Go over an earlier question, so that the next can build on it. The panel need not run again for that."""
        if answer := self._by_statements(question):
            return answer
        self._turn_to(question)
        return None if self._router.taken(question) else self._dialogue.answer(question)

    def _by_statements(self, question: str) -> Answer | None:
        """Return the answer for as long as the statements settle every question. Then go over those with all pages."""
        if not self._opening:
            return None
        if answer := self._opening.answer(question):
            return answer
        earlier, self._opening = self._opening.asked, None
        for one in earlier:
            self._recall(one)
        return None

    def _turn_to(self, question: str) -> None:
        """Open the sources. Among many companies, only of those that a question names or goes on from."""
        portfolio, before = self._sources._portfolio, self._named
        named = portfolio.asked_about(question) if portfolio.is_large else frozenset()
        if not named and before is not None:
            return
        opening = named
        if before is not None and self._dialogue.goes_on(question, portfolio.covers):
            opening = before and before | named
        sources = self._sources._about(opening)
        self._dialogue.turn_to(sources._fields)
        self._router.turn_to(sources._sources, sources._index)
        self._named = named

    def _answer(self, question: str, *listeners: Listener, overhear: Listener | None = None) -> Answer | Briefing:
        if not isinstance(question, str) or not question.strip():
            raise UsageError("the question is empty, or is no text; give one such as 'What was revenue in 2023?'")
        if len(question) > _LONGEST_QUESTION:
            raise UsageError(f"the question has {len(question)} characters; shorten it to {_LONGEST_QUESTION}")
        question, timeline = question.strip(), Timeline([*listeners, *self._listeners], overhear)
        with self._one_at_a_time:
            if answer := self._by_statements(question):
                with timeline.step("ask") as step:
                    for reason in answer.reasoning_chain:
                        timeline.said("reason", reason.role, reason.text)
                    step.end(answer.status)
                return answer
            self._turn_to(question)
            if briefing := self._router.briefing(question, timeline):
                return briefing
            with timeline.step("ask") as step:
                answer = self._dialogue.answer(question, Chain(partial(timeline.said, "reason")))
                step.end(answer.status)
        return _with_unread(answer, self._sources)


class _Opening:
    """The first questions about a long report, while they name only lines of its statements."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._dialogue: Dialogue | None = None
        self._cells: set[Evidence] = set()  # of the lines that have been named
        self.asked: list[str] = []

    def answer(self, question: str) -> Answer | None:
        """Return the answer by the statements alone, if it is sure and rests only on lines that were named."""
        if is_open(question) or not (plain := statements_for(without_padding(question), self._sources, is_claim=False)):
            return None
        statements, cells = plain
        self._cells |= cells
        self._dialogue = self._dialogue or Dialogue(statements._fields)
        answer = self._dialogue.answer(question)
        if not is_answered(answer, self._cells) or any(turn.kind not in _OF_ONE_LINE for turn in self._dialogue._turns):
            return None
        self.asked.append(question)
        return _with_unread(answer, statements)


def _with_unread(answer: Answer, sources: Sources) -> Answer:
    unread = (finding for source in sources._sources for finding in source.document.unread)
    return replace(answer, findings=(*answer.findings, *unread))
