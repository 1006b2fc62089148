"""Boosted trees over named features, run with NumPy alone."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from importlib.resources import files
from struct import Struct
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tieout.core.errors import TieoutError

Array = NDArray[Any]
Features = dict[str, float]
_BITS = 64  # rows that are scored at once
_IN_BYTE = np.unpackbits(np.arange(256, dtype=np.uint8)).reshape(256, 8).astype(np.float64)
_GRAIN = 2.0**-46  # multiples of it add up exactly in any order, so equal rows get equal scores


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

    @classmethod
    def of_columns(cls, columns: Mapping[str, Array], shared: Features) -> "Table":
        own = np.concatenate(list(columns.values()), dtype=np.float32).reshape(len(columns), -1)
        same = np.array(list(shared.values()), np.float32)[:, None].repeat(own.shape[1], axis=1)
        return cls((*columns, *shared), np.concatenate([own, same]).T)

    def in_order(self, names: tuple[str, ...]) -> "Table":
        """Return it with its columns as some weights were trained on them."""
        return self if names == self.names else Table(names, self.values.T.take(_places(names, self.names), axis=0).T)

    def column(self, name: str) -> Array:
        return self.values[:, self.names.index(name)]


@lru_cache(maxsize=16)
def _places(wanted: tuple[str, ...], names: tuple[str, ...]) -> Array:
    if changed := sorted(set(wanted) ^ set(names)):
        raise TieoutError(f"the weights are for other features ({', '.join(changed)}); run training/train.py")
    return np.array([names.index(name) for name in wanted])


class _Walk(NamedTuple):
    """Some trees, laid out so that all rows go down all of them at once."""

    columns: Array  # of each distinct test
    thresholds: Array
    ways: Array  # for each node, what leads to it, among the failures of the tests and then their passes
    levels: list[tuple[slice, Array]]  # the nodes of each depth under the roots, and their parents
    leaves: Array
    scores: Array  # of the leaves


@dataclass(frozen=True)
class Trees:
    """In flat arrays, level by level from the roots. A node's children stand side by side, and a leaf has none."""

    names: Array  # of the features that they were trained on
    roots: Array
    columns: Array
    values: Array  # a node's threshold, or a leaf's score
    children: Array

    @cached_property
    def features(self) -> tuple[str, ...]:
        return tuple(self.names.tolist())

    @cached_property
    def _walk(self) -> _Walk:
        inner, leaves, roots = np.flatnonzero(self.children), np.flatnonzero(self.children == 0), len(self.roots)
        keys = self.columns[inner].astype(np.int64) << 32 | self.values[inner].view(np.uint32)
        tests, test_of = np.unique(keys, return_inverse=True)
        ways = np.append(np.full(roots, -1), np.column_stack([test_of, test_of + len(tests) + 1]))
        parents, levels, start = np.repeat(inner, 2), [], roots
        while start < (end := roots + int(np.searchsorted(parents, start))):
            levels.append((slice(start, end), parents[start - roots : end - roots]))
            start = end
        scores = np.round(self.values[leaves].astype(np.float64) / _GRAIN) * _GRAIN
        return _Walk(tests >> 32, tests.astype(np.uint32).view(np.float32)[:, None], ways, levels, leaves, scores)

    def scores(self, table: Table) -> Array:
        rows = table.in_order(self.features).values
        return np.concatenate([self._scores(rows[at : at + _BITS]) for at in range(0, len(rows), _BITS)])

    def _scores(self, rows: Array) -> Array:
        """A set of rows is the bits of one number. A node gets those of its parent that its test lets through."""
        walk, count = self._walk, len(rows)
        passes = np.zeros((len(walk.columns) + 1, _BITS), np.bool_)
        np.greater(rows.T.take(walk.columns, axis=0), walk.thresholds, out=passes[:-1, :count])
        passes[-1, :count] = True  # all rows reach the roots
        passed = np.packbits(passes).view(np.uint64)
        reached = np.concatenate([~passed, passed]).take(walk.ways)
        for nodes, parents in walk.levels:
            reached[nodes] &= reached.take(parents)
        ends = reached.take(walk.leaves)
        (used,) = (ends != 0).nonzero()
        eights, scores = ends.take(used).view(np.uint8).reshape(-1, 8).T, walk.scores.take(used)
        # For each eight rows, the leaves are first added up by which of those rows they have.
        sums: Array = np.array([np.bincount(eight, scores, 256) for eight in eights[: (count + 7) // 8]]) @ _IN_BYTE
        return sums.ravel()[:count]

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
