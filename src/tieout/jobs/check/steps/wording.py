"""What a writer says about a working, from wording.toml: remarks, scales, and the words for operations."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tieout.core.knowledge import load_toml
from tieout.core.patterns import lazy
from tieout.core.units import measure_declared

_DATA = load_toml("tieout.jobs.check.steps", "wording.toml")


def _compiled(pattern: str) -> re.Pattern[str]:
    return lazy(_spelt_out(pattern), re.IGNORECASE)


def _spelt_out(pattern: str) -> str:
    """Return a pattern with its parts filled in, on one line."""
    return re.sub(r"(?<!P)<([a-z]+)>", lambda part: _spelt_out(_DATA["parts"][part[1]]), re.sub(r"\n *", "", pattern))


_REMARKS = [
    (kind, _compiled(pattern))
    for kind, patterns in (*_DATA["remarks"].items(), ("scale", _DATA["scales"]["declared"]))
    for pattern in patterns
]
OPERATORS: dict[str, str] = _DATA["operators"]
GIVES: str = _DATA["links"]["gives"]
DECLINES = _compiled(_DATA["answers"]["declines"])
YES_OR_NO = _compiled(_DATA["answers"]["yes_or_no"])
NAMES_OPERAND = _compiled(_DATA["links"]["names_operand"])
AFTER_CONSTANT = _compiled(_DATA["links"]["after_constant"])
IN_COLUMN = {sign: _compiled(pattern) for sign, pattern in _DATA["column"].items()}
TOLD = {operation: _compiled(pattern) for operation, pattern in _DATA["told"].items()}


class Remark(NamedTuple):
    kind: str
    start: int
    end: int
    scale: int | None = None


def remarks_in(text: str) -> Iterator[Remark]:
    """Yield what a sentence says about its working, such as "rounded to two decimal places". They may overlap."""
    for kind, pattern in _REMARKS:
        for found in pattern.finditer(text):
            yield Remark(kind, *found.span(), measure_declared(f"({found[0]})").scale if kind == "scale" else None)


def without_remarks(text: str) -> str:
    return blanked(text, [(remark.start, remark.end) for remark in remarks_in(text)])


def blanked(text: str, spans: list[tuple[int, int]], blank: str = " ") -> str:
    """Return a text with blanks in place of some stretches, so that all offsets stay."""
    letters = list(text)
    for start, end in spans:
        letters[start:end] = blank * (end - start)
    return "".join(letters)
