"""A mail taken out of its container, whichever that was."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Enclosure(NamedTuple):
    name: str
    content: "bytes | Letter"
    charset: str | None = None


@dataclass
class Letter:
    """`bodies` are read one after the other. Each has its plain text, its HTML, or both."""

    headers: list[tuple[str, str]] = field(default_factory=list)
    bodies: list[tuple[str, str]] = field(default_factory=list)
    enclosures: list[Enclosure] = field(default_factory=list)
    is_cut_off: bool = False
