"""The panel's side of a conversation: which questions it takes, and what they follow on from."""

import os
from collections.abc import Sequence
from dataclasses import replace

from tieout.facts.source import Source
from tieout.llm import Models
from tieout.match.index import Index
from tieout.match.items import ideas_in
from tieout.panel.events import Timeline
from tieout.panel.library import Library
from tieout.panel.question import is_open, turned_to
from tieout.panel.results import Briefing


class PanelRouter:
    def __init__(
        self, sources: Sequence[Source], index: Index, panel: str | os.PathLike[str] | None, models: Models | None
    ) -> None:
        self._library, self._models = Library(sources, index), models
        self._forced = None
        if panel is not None:
            from tieout.panel.roster import load_panel  # late, since it is slow to import

            self._forced = load_panel(panel)
        self._last = ""  # the question before this one, if the panel took it

    def turn_to(self, sources: Sequence[Source], index: Index) -> None:
        """Go on with other sources."""
        self._library = Library(sources, index)

    def briefing(self, text: str, timeline: Timeline) -> Briefing | None:
        """Return the panel's briefing, or None for a question that wants one figure."""
        if not (whole := self.taken(text)):
            return None
        from tieout.panel.run import brief  # late, since most questions never need the panel

        return replace(brief(whole, self._library, self._forced, self._models, timeline), question=text)

    def taken(self, text: str) -> str:
        """Return the question with the one that it follows on from, or nothing if it is not for the panel."""
        if self._last and self._is_known(turned_to(text)):
            return f"{text} (As before: {self._last})"
        self._last = text if self._forced or is_open(text) else ""
        return self._last

    def _is_known(self, name: str) -> bool:
        ideas, library = ideas_in(name), self._library
        owners = (ideas_in(name) for report in library.reports for name in report.names)
        return bool(ideas) and (ideas in library.places or ideas in owners)
