"""Named figures that a report need not print: the taxonomy's formulas, over lines that are looked up by their ids."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from tieout.calc import parse
from tieout.core.text import words
from tieout.facts.prose.phrase import Words
from tieout.facts.terms import terms
from tieout.taxonomy import Concept, concepts


class Line(NamedTuple):
    """What a name in a formula stands for: the words to look up, and how many years before the metric's own."""

    words: Words
    lag: int = 0


@dataclass(frozen=True)
class Metric:
    names: tuple[str, ...]
    formula: str
    lines: tuple[Line, ...]  # one for each of the formula's names
    in_percent: bool = False
    concept: str | None = None  # None for a formula that a user gave

    @cached_property
    def ideas(self) -> dict[str, frozenset[str]]:
        """Those of each name."""
        sides = {name: name.split(" to ") for name in self.names}  # or "liabilities to equity" would be their total
        found = {name: frozenset(term.idea for side in sides[name] for term in terms(side)) for name in self.names}
        return {name: ideas for name, ideas in found.items() if ideas}


def _line(name: str) -> Line:
    id, _, prior = name.partition(".")
    return Line(tuple(words(concepts()[id].name if id in concepts() else id)), int(bool(prior)))


def _metrics(concept: Concept) -> Iterator[Metric]:
    names = (concept.name, *concept.names)
    for formula in concept.formulas:
        yield Metric(names, formula, tuple(map(_line, parse(formula).names)), concept.unit == "percent", concept.id)


# A figure per square metre is left to `per_unit`, which takes the area that the sentence means.
SHIPPED = tuple(metric for one in concepts().values() if one.unit != "per_area" for metric in _metrics(one))
