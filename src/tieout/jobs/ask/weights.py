"""The planner's learned parts, run with NumPy alone. `training/train.py` makes the file."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import get_type_hints

import numpy as np

from tieout.match.trees import Array, Table, Trees, load_arrays, logistic, softmax
from tieout.programs.operations import OPERATIONS, Operation

BUCKETS = 2**17


def buckets_of(phrases: Sequence[str]) -> list[int]:
    return sorted({zlib.crc32(phrase.encode(errors="replace")) % BUCKETS for phrase in phrases})


@dataclass(frozen=True)
class Net:
    """One hidden layer. It sees which thresholds the features pass, and the question's runs of words."""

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

    @cached_property
    def _places(self) -> dict[int, int]:
        return {bucket: at for at, bucket in enumerate(self.buckets.tolist())}

    def scores(self, table: Table, buckets: Sequence[int]) -> Array:
        said = self.words[[self._places[one] for one in buckets if one in self._places]].sum(axis=0, dtype=np.float32)
        passed = (table.values[:, self.columns] > self.thresholds).astype(np.float32)
        scores: Array = np.maximum(passed @ self._inner + self.bias + said, 0) @ self.outer
        return scores


@dataclass(frozen=True)
class Weights:
    """Trees and a net err differently, so the two rankers take the mean of both."""

    phrases: Array  # by bucket, what a run of words says for each operation
    operand_trees: Trees
    operand_net: Net
    plan_trees: Trees
    plan_net: Net
    right: Trees  # whether the chosen program is right
    absent: Trees  # whether the sources lack what was asked for

    def operations(self, buckets: Sequence[int]) -> dict[Operation, float]:
        """Return the probability of each operation, by a question's words alone."""
        chances = softmax(self.phrases[list(buckets)].sum(axis=0, dtype=np.float64))
        return dict(zip(OPERATIONS, chances.tolist(), strict=True))

    def needed(self, table: Table, buckets: Sequence[int]) -> Array:
        """Return for each operand the probability that the answer needs it."""
        return logistic(_mean(self.operand_trees, self.operand_net, table, buckets))

    def chosen(self, table: Table, buckets: Sequence[int]) -> Array:
        """Return for each program the probability that it is the one."""
        return softmax(_mean(self.plan_trees, self.plan_net, table, buckets))


def _mean(trees: Trees, net: Net, table: Table, buckets: Sequence[int]) -> Array:
    table = table.in_order(trees.features)  # both were trained on the same
    scores: Array = (trees.scores(table) + net.scores(table, buckets)) / 2
    return scores


@cache
def shipped() -> Weights:
    saved, kinds = load_arrays("tieout.jobs.ask"), list(get_type_hints(Weights).items())[1:]
    parts = {name: kind(*(saved[f"{name}.{key}"] for key in kind.__match_args__)) for name, kind in kinds}
    return Weights(saved["phrases"], **parts)
