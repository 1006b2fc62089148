"""Where something is printed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from pathlib import PurePath
from typing import Any, NamedTuple


class Box(NamedTuple):
    """A rectangle in points, measured from the top left corner of the page as it is displayed."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, boxes: Iterable[Sequence[float]]) -> "Box":
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))


@dataclass(frozen=True, slots=True)
class Evidence:
    """A piece of printed text and its place in a source."""

    source: str
    text: str
    page: int | None = None
    box: Box | None = None
    cell: str | None = None
    span: tuple[int, int] | None = None
    row: str | None = None
    column: str | None = None
    certainty: float | None = None  # how sure OCR is of the text; None where it was typed
    line: int | None = None  # from 1, in a text file

    @property
    def place(self) -> str:
        """The place in words, for messages."""
        if self.page:
            return f"page {self.page}"
        return self.cell or (f"line {self.line}" if self.line else PurePath(self.source).name)

    def to_dict(self) -> dict[str, Any]:
        known = {field.name: value for field in fields(self) if (value := getattr(self, field.name)) is not None}
        if self.box:
            known["box"] = [round(edge, 1) for edge in self.box]
        if self.span:
            known["span"] = list(self.span)
        return known
