"""What inline XBRL says of a document and of its numbers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import NamedTuple


class Member(NamedTuple):
    """One dimension of a tagged number, by local names: "StatementGeographicalAxis" and "EuropeMember"."""

    axis: str
    name: str


class Context(NamedTuple):
    start: date | None  # None for an instant
    end: date
    members: tuple[Member, ...]


class Tag(NamedTuple):
    """A tagged number. Its value is `number` times ten to the `scale`."""

    name: str  # of its concept, without the prefix
    number: Decimal  # as printed, with the tag's own sign
    scale: int
    unit: str  # "USD", "USD/shares", "pure"
    context: Context
    end: int  # where its printed text ends in the document's `text`


@dataclass(frozen=True, slots=True)
class Tags:
    numbers: Mapping[int, Tag] = field(default_factory=dict)  # by where each starts in the document's `text`
    texts: Mapping[str, str] = field(default_factory=dict)  # short tagged texts by concept, such as the company's name

    def within(self, span: tuple[int, int] | None) -> Tag | None:
        """Return the first tagged number that starts in a stretch of the document's text."""
        return next(filter(None, map(self.numbers.get, range(*span))), None) if span and self.numbers else None
