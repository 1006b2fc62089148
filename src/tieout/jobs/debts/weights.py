"""The learned parts of reading a creditor's mail, run with NumPy alone. `training/mail.py` makes the file."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import get_type_hints

import numpy as np

from tieout.core.errors import TieoutError
from tieout.match.trees import Array, Trees, load_arrays, softmax

Described = Mapping[str, Iterable[str]]  # for each kind of feature, the values that it has
Chances = dict[str, float]


def features_in(described: Described) -> set[str]:
    return {f"{kind}={value}" for kind, values in described.items() for value in values}


@dataclass(frozen=True)
class Classifier:
    """Logistic regression over named features."""

    kinds: Array  # of the features that it was trained on
    classes: Array
    names: Array
    weights: Array  # by name and class

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {name: at for at, name in enumerate(self.names.tobytes().decode().split("\n"))}

    def knows(self, feature: str) -> bool:
        return feature in self._rows

    def chances(self, described: Described, cues: Sequence[str]) -> Chances:
        """Return the probability of each class. `cues` are the names of the word lists that features are made of."""
        if changed := sorted({*described, *cues} ^ set(self.kinds.tolist())):
            raise TieoutError(f"the weights are for other features ({', '.join(changed)}); run training/mail.py")
        rows = sorted(self._rows[name] for name in features_in(described) if name in self._rows)
        scores = self.weights[rows].sum(axis=0, dtype=np.float64)
        return dict(zip(self.classes.tolist(), softmax(scores).tolist(), strict=True))


@dataclass(frozen=True)
class Weights:
    roles: Classifier  # what an amount is
    acts: Classifier  # what a sentence does
    chosen: Trees  # which candidate is the total, against none
    sure: Trees  # whether a candidate is right, and the mail leaves no doubt of it
    intents: Classifier


@cache
def shipped() -> Weights:
    saved, kinds = load_arrays("tieout.jobs.debts"), get_type_hints(Weights).items()
    return Weights(**{name: kind(*(saved[f"{name}.{key}"] for key in kind.__match_args__)) for name, kind in kinds})
