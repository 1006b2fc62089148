"""What a caller can tell the readers."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

Skim = Callable[[Sequence[str]], Collection[int]]  # from the bare text of a long PDF's pages, the numbers of its core


@dataclass(frozen=True, slots=True)
class Options:
    password: str | None = field(default=None, repr=False)
    locale: str | None = None  # settles numbers and dates that a document leaves ambiguous
    as_prose: bool = field(default=False, kw_only=True)  # a draft is never mail or CSV, whatever it looks like
    progress: Callable[[int, int], None] | None = None  # told of slow pages: how many are done, and of how many
    skim: Skim | None = field(default=None, kw_only=True)
