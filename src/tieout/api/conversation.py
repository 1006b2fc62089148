"""Asking questions."""

import os
import threading
from collections.abc import AsyncIterator
from dataclasses import replace
from functools import partial

from tieout.api.sources import Inputs, Sources, load
from tieout.core.errors import UsageError
from tieout.jobs.ask.chain import Chain
from tieout.jobs.ask.dialogue import Dialogue
from tieout.jobs.ask.results import Answer
from tieout.llm import Models, as_models
from tieout.panel.events import Event, Listener, Timeline, streamed
from tieout.panel.results import Briefing
from tieout.panel.router import PanelRouter

_LONGEST_QUESTION = 4000  # characters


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
        self._sources, models = load(sources, password=password, locale=locale, scale=scale), as_models(model)
        if not self._sources:
            raise UsageError("there are no sources to ask about; give a file or a folder")
        first = Sources(()) if self._sources._portfolio.is_large else self._sources  # until a question says whose
        self._dialogue = Dialogue(first._fields, models=models)
        self._router = PanelRouter(first._sources, first._index, panel, models)
        self._named: frozenset[str] | None = None  # the companies that were last named; None before any question
        self._unread = tuple(finding for source in self._sources._sources for finding in source.document.unread)
        self._listeners = [on_event] if on_event else []
        self._one_at_a_time = threading.Lock()

    def ask(self, question: str) -> Answer | Briefing:
        return self._answer(question)

    def stream(self, question: str) -> AsyncIterator[Event]:
        """Each step's events, and then one with the step "answer", whose `result` is what `ask` would return."""
        return streamed(partial(self._answer, question))

    def _recall(self, question: str) -> Answer | None:
        """Go over an earlier question, so that the next can build on it. The panel need not run again for that."""
        self._turn_to(question)
        return None if self._router.taken(question) else self._dialogue.answer(question)

    def _turn_to(self, question: str) -> None:
        """Among many companies, open the reports of those that a question names, and of those that it goes on from."""
        portfolio, before = self._sources._portfolio, self._named
        if not portfolio.is_large or (not (named := portfolio.asked_about(question)) and before is not None):
            return
        self._named = named
        if before is not None and self._dialogue.goes_on(question, portfolio.covers):
            named = before and before | named
        sources = self._sources._about(named)
        self._dialogue.turn_to(sources._fields)
        self._router.turn_to(sources._sources, sources._index)

    def _answer(self, question: str, *listeners: Listener, overhear: Listener | None = None) -> Answer | Briefing:
        if not isinstance(question, str) or not question.strip():
            raise UsageError("the question is empty, or is no text; give one such as 'What was revenue in 2023?'")
        if len(question) > _LONGEST_QUESTION:
            raise UsageError(f"the question has {len(question)} characters; shorten it to {_LONGEST_QUESTION}")
        timeline = Timeline([*listeners, *self._listeners], overhear)
        with self._one_at_a_time:
            self._turn_to(question.strip())
            if briefing := self._router.briefing(question.strip(), timeline):
                return briefing
            with timeline.step("ask") as step:
                answer = self._dialogue.answer(question.strip(), Chain(partial(timeline.said, "reason")))
                step.end(answer.status)
        return replace(answer, findings=(*answer.findings, *self._unread))
