"""One sheet's cells, as a file stores them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from tieout.core.findings import Finding
from tieout.read.colours import Colour, blends_in
from tieout.read.grid.cells import column_name
from tieout.read.runs import Run, standing
from tieout.read.sheets.figures import Figure

Place = tuple[int, int]  # row and column, from 0


@dataclass
class Sheet:
    name: str
    values: dict[Place, str | Figure] = field(default_factory=dict)
    merged: dict[Place, Place] = field(default_factory=dict)  # from a first cell to the row and column after the last
    paths: dict[Place, str] = field(default_factory=dict)  # for cells that have another name than "Sheet!B7"
    uncalculated: list[Place] = field(default_factory=list)
    struck: list[Place] = field(default_factory=list)  # wholly or in part; what is struck out is not in `values`
    blended: dict[Place, str] = field(default_factory=dict)  # what shows of cells with text in their ground's colour
    hidden: bool = False
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    doubts: tuple[Finding, ...] = ()

    @cached_property
    def prefix(self) -> str:
        """What stands before a cell's name. A CSV file has no name for its sheet."""
        name = self.name if re.fullmatch(r"\w*", self.name) else "'" + self.name.replace("'", "''") + "'"
        return name and f"{name}!"

    def address(self, place: Place) -> str:
        return self.paths.get(place) or f"{self.prefix}{column_name(place[1])}{place[0] + 1}"

    def put(self, place: Place, value: str | Figure | Sequence[Run], is_struck: bool = False) -> None:
        """Store what stands in a cell. Text in several styles says itself which of it is struck out."""
        if not isinstance(value, str | Figure):
            is_struck = any(run.is_struck and run.text.strip() for run in value)
            value = standing(value)
        elif is_struck:
            value = ""
        if is_struck:
            self.struck.append(place)
        if value != "":
            self.values[place] = value

    def colour(self, place: Place, value: str | Figure | Sequence[Run], ink: Colour, ground: Colour) -> None:
        """Note a cell whose colour hides all or some of it. `ink` is that of the runs that have none of their own."""
        if isinstance(value, str | Figure):
            self.blended |= {place: ""} if blends_in(ink, ground) else {}
        elif len(shown := [run for run in value if not blends_in(run.ink or ink, ground)]) < len(value):
            self.blended[place] = standing(shown).strip()

    def put_uncalculated(self, place: Place) -> None:
        """Mark a formula that has no value. It keeps its place, so that no sum passes over it."""
        self.uncalculated.append(place)
        self.values[place] = "#N/A"
