"""What a caller can tell the readers."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from tieout.core.errors import UsageError

SCALES = {"thousands": 10**3, "millions": 10**6, "billions": 10**9}


class Skim(NamedTuple):
    """A way to read only some pages of a long PDF."""

    name: str  # tells it from other ways in the cache
    pages: Callable[[Iterable[str]], Iterable[int]]  # their numbers, from the bare text of all


@dataclass(frozen=True, slots=True)
class Options:
    password: str | None = field(default=None, repr=False)
    locale: str | None = None  # settles numbers and dates that a document leaves ambiguous
    as_prose: bool = field(default=False, kw_only=True)  # a draft is never mail or CSV, whatever it looks like
    progress: Callable[[int, int], None] | None = None  # told of slow pages: how many are done, and of how many
    skim: Skim | None = field(default=None, kw_only=True)
    scale: int | None = field(default=None, kw_only=True)  # of the tables that state none
    hidden: bool = field(default=False, kw_only=True)  # whether a workbook's hidden cells are read too


def scale_given(scale: object) -> int | None:
    """Return the factor of a scale that a caller gives, by name or as a number."""
    if isinstance(scale, str) and scale in SCALES:
        return SCALES[scale]
    if scale is None or (isinstance(scale, int) and scale in SCALES.values()):
        return scale
    raise UsageError(f"the scale is {scale!r:.40}; give thousands, millions or billions")
