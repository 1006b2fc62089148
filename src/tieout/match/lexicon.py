"""What a wording suggests of the row that it means, whatever the source: "took in" suggests revenue.

It is a bag of words with one small hidden layer, learned from many phrasings of known rows.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from tieout.core.periods import INSTANT
from tieout.match.items import Item
from tieout.match.query import Query
from tieout.match.trees import Array, logistic

_LEAST = 0.02  # the probability below which a trait is left out
_REMEMBERED = 16  # guesses, since each step of a match asks for the same


def traits_of(item: Item) -> list[str]:
    """Return what can be guessed of a row: its label's ideas, its concept, its statement, and if it is a balance."""
    period = item.facts[0].period
    kind = "" if not period or period.months is None else "balance" if period.months == INSTANT else "flow"
    return [*item.names[0], f"={item.concept or ''}", f"in:{item.statement if item.is_primary else ''}", f"is:{kind}"]


@dataclass(frozen=True)
class Lexicon:
    cues: Array
    traits: Array
    inner: Array  # by cue
    outer: Array  # by hidden unit and trait
    bias: Array

    @cached_property
    def _places(self) -> Mapping[str, int]:
        return {cue: at for at, cue in enumerate(self.cues.tolist())}

    @cached_property
    def _guesses(self) -> Callable[[tuple[str, ...]], Mapping[str, float]]:
        return lru_cache(_REMEMBERED)(self._guess)

    def knows(self, cue: str) -> bool:
        return cue in self._places

    def guess(self, query: Query) -> Mapping[str, float]:
        """Return the probability of each likely trait of the row that a query means."""
        return self._guesses(query.cues)

    def _guess(self, cues: Sequence[str]) -> Mapping[str, float]:
        known = [self._places[cue] for cue in cues if cue in self._places]
        hidden = np.maximum(self.inner[known].sum(axis=0, dtype=np.float32) / np.sqrt(len(known) or 1), 0)
        chances = logistic(hidden @ self.outer + self.bias)
        likely = np.flatnonzero(chances > _LEAST)
        return dict(zip(self.traits[likely].tolist(), chances[likely].tolist(), strict=True))
