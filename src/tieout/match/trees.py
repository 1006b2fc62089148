"""Boosted trees over named features, run with NumPy alone."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from struct import Struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tieout.core.errors import TieoutError

Array = NDArray[Any]
Features = dict[str, float]
_STRIDE = 3  # levels that are gone down before those that have reached a leaf are set aside


@dataclass(frozen=True)
class Table:
    """A row for each candidate, and a column for each feature."""

    names: tuple[str, ...]
    values: Array

    @classmethod
    def of(cls, rows: Sequence[Features], shared: Features) -> "Table":
        """`shared` has the features that are the same for all rows."""
        own, values = Struct(f"{len(rows[0])}d"), np.empty((len(rows), len(rows[0]) + len(shared)), np.float32)
        packed = b"".join([own.pack(*row.values()) for row in rows])  # several times quicker than NumPy reads lists
        values[:, : len(rows[0])] = np.frombuffer(packed).reshape(len(rows), -1)
        values[:, len(rows[0]) :] = list(shared.values())
        return cls((*rows[0], *shared), values)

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

    @cached_property
    def _walk(self) -> tuple[tuple[str, ...], Array, Array, Array]:
        """The names, and the nodes as NumPy looks them up quickest. A leaf leads to itself."""
        is_leaf = self.children == 0
        children = np.where(is_leaf, np.arange(len(is_leaf)), self.children)
        columns, thresholds = np.where(is_leaf, 0, self.columns), np.where(is_leaf, np.inf, self.values)
        return tuple(self.names.tolist()), columns.astype(np.intp), thresholds, children.astype(np.intp)

    def scores(self, table: Table) -> Array:
        names, columns, thresholds, children = self._walk
        if names != table.names:
            changed = sorted(set(names) ^ set(table.names)) or ["their order"]
            raise TieoutError(f"the weights are for other features ({', '.join(changed)}); run training/train.py")
        rows, width = table.values.shape
        at = nodes = np.tile(self.roots.astype(np.intp), rows)
        starts, moving = np.repeat(np.arange(rows) * width, len(self.roots)), np.arange(len(nodes))
        while len(moving):
            for _ in range(_STRIDE):
                at = children.take(at) + (table.values.take(starts + columns.take(at)) > thresholds.take(at))
            nodes[moving] = at
            inner = np.flatnonzero(self.children.take(at))
            at, starts, moving = at.take(inner), starts.take(inner), moving.take(inner)
        scores: Array = self.values.take(nodes).reshape(rows, -1).sum(axis=1, dtype=np.float64)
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
