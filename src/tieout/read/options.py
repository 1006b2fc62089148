"""What a caller can tell the readers."""

from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Options:
    password: str | None = field(default=None, repr=False)
    locale: str | None = None  # settles numbers and dates that a document leaves ambiguous
    as_prose: bool = field(default=False, kw_only=True)  # a draft is never mail or CSV, whatever it looks like
    progress: Callable[[int, int], None] | None = None  # told of slow pages: how many are done, and of how many
