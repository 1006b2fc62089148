"""The learned parts, run with NumPy alone. `training/train.py` makes the file."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from typing import Any, get_type_hints

import numpy as np
from numpy.typing import NDArray

from tieout.jobs.ask.clues import Clues
from tieout.jobs.ask.shapes import KINDS

Array = NDArray[Any]
BUCKETS = 2**17


def table_of(rows: Sequence[Clues], shared: Clues) -> Array:
    """One line for each row, with the clues that all rows share at its end."""
    own = np.array([list(row.values()) for row in rows], np.float32)
    return np.hstack([own, np.tile(np.array(list(shared.values()), np.float32), (len(rows), 1))])


def buckets_of(phrases: Sequence[str]) -> list[int]:
    return sorted({zlib.crc32(phrase.encode(errors="replace")) % BUCKETS for phrase in phrases})


def softmax(scores: Array) -> Array:
    powers: Array = np.exp(scores - scores.max(axis=-1, keepdims=True))
    powers /= powers.sum(axis=-1, keepdims=True)
    return powers


def logistic(scores: Array) -> Array:
    chances: Array = 1 / (1 + np.exp(-np.clip(scores, -30, 30)))
    return chances


@dataclass(frozen=True)
class Trees:
    """Boosted trees in flat arrays. A node's children stand side by side, and a leaf has none."""

    names: Array  # of the clues, in the order of a table's columns
    roots: Array
    columns: Array
    values: Array  # a node's threshold, or a leaf's score
    children: Array

    def scores(self, table: Array) -> Array:
        nodes = np.tile(self.roots, len(table))
        starts = np.repeat(np.arange(len(table)) * table.shape[1], len(self.roots))
        moving, flat = np.flatnonzero(self.children[nodes]), table.ravel()
        while len(moving):
            at = nodes[moving]
            nodes[moving] = at = self.children[at] + (flat[starts[moving] + self.columns[at]] > self.values[at])
            moving = moving[self.children[at] > 0]
        scores: Array = self.values[nodes].reshape(len(table), -1).sum(axis=1, dtype=np.float64)
        return scores


@dataclass(frozen=True)
class Net:
    """One hidden layer. It sees which thresholds the clues pass, and the question's runs of words."""

    columns: Array
    thresholds: Array
    inner: Array  # by threshold
    bias: Array
    buckets: Array  # those of the runs that it knows, in order
    words: Array  # by known bucket
    outer: Array

    @cached_property
    def _inner(self) -> Array:
        """It is stored at half the width, which is slow to multiply."""
        return self.inner.astype(np.float32)

    def scores(self, table: Array, buckets: Sequence[int]) -> Array:
        said = self.words[np.isin(self.buckets, buckets)].sum(axis=0, dtype=np.float32)
        passed = (table[:, self.columns] > self.thresholds).astype(np.float32)
        scores: Array = np.maximum(passed @ self._inner + self.bias + said, 0) @ self.outer
        return scores


@dataclass(frozen=True)
class Weights:
    """Trees and a net err differently, so the two rankers take the mean of both."""

    phrases: Array  # by bucket, what a run of words says for each kind of program
    operand_trees: Trees
    operand_net: Net
    plan_trees: Trees
    plan_net: Net
    right: Trees  # whether the chosen program is right
    absent: Trees  # whether the sources lack what was asked for

    def kinds(self, buckets: Sequence[int]) -> dict[str, float]:
        chances = softmax(self.phrases[list(buckets)].sum(axis=0, dtype=np.float64))
        return dict(zip(KINDS, chances.tolist(), strict=True))

    def needed(self, table: Array, buckets: Sequence[int]) -> Array:
        """For each operand, the chance that the answer needs it."""
        return logistic((self.operand_trees.scores(table) + self.operand_net.scores(table, buckets)) / 2)

    def chosen(self, table: Array, buckets: Sequence[int]) -> Array:
        """For each program, the chance that it is the one."""
        return softmax((self.plan_trees.scores(table) + self.plan_net.scores(table, buckets)) / 2)


@cache
def shipped() -> Weights:
    with (
        files("tieout.jobs.ask").joinpath("weights.npz").open("rb") as file,
        np.load(file, allow_pickle=False) as saved,
    ):
        kinds = list(get_type_hints(Weights).items())[1:]
        parts = {name: kind(*(saved[f"{name}.{key}"] for key in kind.__match_args__)) for name, kind in kinds}
        return Weights(saved["phrases"], **parts)
