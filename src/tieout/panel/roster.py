"""Panels and their agents, as TOML files describe them."""

import os
from collections.abc import Sequence
from functools import cache, cached_property
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from tieout.calc import parse
from tieout.core.errors import CalculationError, UsageError
from tieout.core.text import words
from tieout.facts.grammar import Phrasebook
from tieout.panel.files import Table, read_table

Analysis = Literal["levels", "trends", "gaps", "ranks", "outliers", "correlations"]
BEFORE = " before"  # in a note's condition, "[revenue before]" is the figure that its trend starts from


def _has_words(text: str) -> str:
    if not all(map(words, text.split("|"))):
        raise ValueError("it has no words")
    return text


Words = Annotated[str, AfterValidator(_has_words)]


def names_of(measure: str) -> list[str]:
    """Return a measure's names, which are parted by bars. The first is the one that it goes by."""
    return [name.strip() for name in measure.split("|")]


class Note(Table):
    """What to say, and to recommend, when a comparison of measures holds."""

    when: str
    say: str
    advise: str = ""


class Agent(Table):
    name: Words
    role: str  # for a model: who it is, and what it looks for
    title: str = ""
    only_for: tuple[Words, ...] = ()  # words or places, one of which the question must name
    measures: tuple[Words, ...] = ()  # each is reported, if only as NOT IN DATA
    optional: tuple[Words, ...] = ()  # each is reported if the sources have it
    analyses: tuple[Analysis, ...] = ()  # what it does without a model
    gaps: tuple[tuple[Words, Words], ...] = ()
    notes: tuple[Note, ...] = ()

    @property
    def heading(self) -> str:
        return self.title or self.name.capitalize()


class Panel(Table):
    name: str
    about: tuple[Words, ...] = ()  # phrases that ask for all of it
    agents: Annotated[tuple[Agent, ...], Field(min_length=1)]
    local_names: dict[str, dict[str, Words]] = Field(default_factory=dict)  # what a measure is called in each place

    @cached_property
    def cues(self) -> Phrasebook[str]:
        return Phrasebook(dict.fromkeys(self.about, self.name))

    def is_cued_by(self, said: Sequence[str]) -> bool:
        return any(self.cues.at(said, at) for at in range(len(said)))

    @cached_property
    def measures(self) -> dict[str, list[str]]:
        """Each measure's names, by its first name."""
        listed = (m for agent in self.agents for m in (*agent.measures, *agent.optional, *sum(agent.gaps, ())))
        found: dict[str, list[str]] = {}
        for names in map(names_of, listed):
            found[names[0]] = list(dict.fromkeys((*found.get(names[0], ()), *names)))
        return found

    @model_validator(mode="after")
    def _hangs_together(self) -> Self:
        if len({agent.name for agent in self.agents}) < len(self.agents):
            raise ValueError("two agents have the same name")
        for note in (note for agent in self.agents for note in agent.notes):
            try:
                unknown = {name.removesuffix(BEFORE) for name in parse(note.when).names} - self.measures.keys()
            except CalculationError as error:
                raise ValueError(str(error)) from error
            if unknown:
                raise ValueError(f"the note {note.when!r} names {min(unknown)!r}, which is no agent's measure")
        return self


@cache
def shipped() -> dict[str, Panel]:
    paths = sorted(str(file) for file in files("tieout.panel").joinpath("panels").iterdir())
    return {Path(path).stem: read_table(Panel, path, name=Path(path).stem) for path in paths}


def load_panel(panel: str | os.PathLike[str]) -> Panel:
    """Load a shipped panel by its name, or one from a TOML file."""
    if isinstance(panel, str) and panel in shipped():
        return shipped()[panel]
    if not isinstance(panel, str | os.PathLike) or not os.path.isfile(panel):  # noqa: PTH113 - calm about long names
        raise UsageError(f"{panel!s:.80}: no such panel; give {', '.join(shipped())} or the path of a TOML file")
    return read_table(Panel, panel, name=Path(panel).stem)
