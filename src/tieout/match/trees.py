"""Boosted trees over named features, run with NumPy alone."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tieout.core.errors import TieoutError

Array = NDArray[Any]
Features = dict[str, float]


@dataclass(frozen=True)
class Table:
    """A row for each candidate, and a column for each feature."""

    names: tuple[str, ...]
    values: Array

    @classmethod
    def of(cls, rows: Sequence[Features], shared: Features) -> "Table":
        """`shared` has the features that are the same for all rows."""
        own = np.array([list(row.values()) for row in rows], np.float32)
        rest = np.tile(np.array(list(shared.values()), np.float32), (len(rows), 1))
        return cls((*rows[0], *shared), np.hstack([own, rest]))

    def column(self, name: str) -> Array:
        return self.values[:, self.names.index(name)]


@dataclass(frozen=True)
class Trees:
    """In flat arrays. A node's children stand side by side, and a leaf has none."""

    names: Array  # of the features that they were trained on
    roots: Array
    columns: Array
    values: Array  # a node's threshold, or a leaf's score
    children: Array

    def scores(self, table: Table) -> Array:
        if self.names.tolist() != list(table.names):
            changed = sorted(set(self.names.tolist()) ^ set(table.names)) or ["their order"]
            raise TieoutError(f"the weights are for other features ({', '.join(changed)}); run training/train.py")
        rows, width = table.values.shape
        nodes, starts = np.tile(self.roots, rows), np.repeat(np.arange(rows) * width, len(self.roots))
        moving, flat = np.flatnonzero(self.children[nodes]), table.values.ravel()
        while len(moving):
            at = nodes[moving]
            nodes[moving] = at = self.children[at] + (flat[starts[moving] + self.columns[at]] > self.values[at])
            moving = moving[self.children[at] > 0]
        scores: Array = self.values[nodes].reshape(rows, -1).sum(axis=1, dtype=np.float64)
        return scores

    def probability(self, features: Features) -> float:
        """Return the score of one row of features, where that is a logarithm of odds, as a probability."""
        return float(logistic(self.scores(Table.of([features], {})))[0])


def load_arrays(package: str) -> Mapping[str, Array]:
    """Return the arrays of a package's weights.npz, which holds no pickles."""
    with files(package).joinpath("weights.npz").open("rb") as file, np.load(file, allow_pickle=False) as saved:
        return dict(saved)


def log_of(probability: float) -> float:
    """Return a probability on a scale that tells small ones apart."""
    return math.log10(probability + 1e-7)


def softmax(scores: Array) -> Array:
    powers: Array = np.exp(scores - scores.max(axis=-1, keepdims=True))
    powers /= powers.sum(axis=-1, keepdims=True)
    return powers


def logistic(scores: Array) -> Array:
    chances: Array = 1 / (1 + np.exp(-np.clip(scores, -30, 30)))
    return chances
