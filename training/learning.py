"""Fitting the three kinds of model, and turning LightGBM's trees into flat arrays."""

import multiprocessing
import os
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import lightgbm
import numpy as np
from scipy import sparse

from tieout.jobs.ask.weights import BUCKETS, Net
from tieout.match.trees import Trees, logistic, softmax
from tieout.programs.operations import OPERATIONS

_COMMON = {"seed": 0, "deterministic": True, "force_col_wise": True, "verbose": -1, "max_bin": 63, "num_threads": 1}
_COMMON |= {"use_missing": False, "feature_pre_filter": False}
_HIDDEN, _BATCH, _LEAST_SAID = 96, 32, 12


class Lesson(NamedTuple):
    """One question's rows of features, which of them are right, and its runs of words."""

    fold: int
    table: np.ndarray
    truth: np.ndarray
    buckets: Sequence[int] = ()
    names: Sequence[str] = ()  # of the features


def each(job: Callable, over: Sequence) -> list:
    """In forked processes, which see what this one has read."""
    global _job
    _job = lambda at: job(over[at])  # noqa: E731
    with multiprocessing.get_context("fork").Pool() as pool:
        return pool.map(_run, range(len(over)), chunksize=1 + len(over) // 200)


def _run(at: int):
    return _job(at)


class Shards:
    """A process for each core, which makes something of its share of the work, and keeps that between stages."""

    def __init__(self, make: Callable, over: Sequence) -> None:
        count, forking = os.cpu_count() or 1, multiprocessing.get_context("fork")
        self.pools = [forking.Pool(1, _keep, (make, over[at::count])) for at in range(count)]

    def gathered(self, job: Callable, *given) -> list:
        """Return all that a job yields for each share."""
        waiting = [pool.apply_async(_on_kept, (job, given)) for pool in self.pools]
        return [one for result in waiting for one in result.get()]

    def __enter__(self) -> "Shards":
        return self

    def __exit__(self, *_) -> None:
        for pool in self.pools:
            pool.terminate()


def _keep(make: Callable, share: Sequence) -> None:
    global _kept
    _kept = cache(lambda: make(share))


def _on_kept(job: Callable, given: Sequence) -> list:
    return list(job(_kept(), *given))


class Adam:
    """It changes `weights` in place, by steps that shrink to nothing."""

    def __init__(self, weights: np.ndarray, rate: float, steps: int) -> None:
        self.weights, self.rate, self.steps, self.done = weights, rate, steps, 0
        self.speed, self.spread = np.zeros_like(weights), np.zeros_like(weights)

    @property
    def left(self) -> float:
        return 1 - self.done / self.steps

    def step(self, slope: np.ndarray) -> None:
        self.done += 1
        self.speed, self.spread = 0.9 * self.speed + 0.1 * slope, 0.99 * self.spread + 0.01 * slope**2
        size = np.sqrt(self.spread / (1 - 0.99**self.done)) + 1e-7
        self.weights -= self.rate * self.left * self.speed / (1 - 0.9**self.done) / size


def fit_operations(lessons: list[Lesson], steps: int = 100, decay: float = 1.5) -> np.ndarray:
    """Logistic regression on hashed runs of words. Runs that occur once are left out."""
    buckets, kinds = [one.buckets for one in lessons], [one.truth for one in lessons]
    rows = np.repeat(np.arange(len(buckets)), list(map(len, buckets)))
    table = sparse.csr_matrix(
        (np.ones(len(rows), np.float32), (rows, np.concatenate(buckets))), (len(buckets), BUCKETS)
    )
    common = np.flatnonzero(table.getnnz(axis=0) > 1)
    table, truth = table[:, common], np.eye(len(OPERATIONS), dtype=np.float32)[kinds]
    adam = Adam(np.zeros((len(common), len(OPERATIONS)), np.float32), 0.05, steps)
    for _ in range(steps):
        adam.step(table.T @ (softmax(table @ adam.weights) - truth) + decay * adam.weights)
    found = np.zeros((BUCKETS, len(OPERATIONS)), np.float16)
    found[common] = adam.weights
    return found


def competing(scores: np.ndarray, truth: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The loss's slope and bend, where each table's rows compete and all its right rows count together."""
    starts = np.cumsum(sizes) - sizes

    def shares(values: np.ndarray) -> np.ndarray:
        return values / np.repeat(np.add.reduceat(values, starts), sizes)

    powers = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes)) + 1e-12
    chances = shares(powers)
    return chances - shares(powers * truth), np.maximum(chances * (1 - chances), 1e-5)


def against_none(scores: np.ndarray, truth: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The same with one more row for each table, which stands for none and always scores 0."""
    ends = np.cumsum(sizes) - 1
    slope, bend = competing(np.insert(scores, ends - np.arange(len(ends)), 0), truth, sizes)
    return np.delete(slope, ends), np.delete(bend, ends)


def apart(scores: np.ndarray, truth: np.ndarray, _: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The same where each row is judged alone. A truth of -n is a wrong row that stands for n of its like."""
    chances, weight = logistic(scores), np.abs(truth) + (truth == 0)
    return weight * (chances - (truth > 0)), weight * np.maximum(chances * (1 - chances), 1e-5)


def fit_trees(lessons: list[Lesson], loss, rounds: int, **settings) -> Trees:
    sizes, truth = np.array([len(one.truth) for one in lessons]), np.concatenate([one.truth for one in lessons])
    table = np.vstack([one.table for one in lessons])
    data = lightgbm.Dataset(table, np.zeros(len(table)), params=_COMMON)
    settings["objective"] = lambda scores, _: loss(scores, truth, sizes)
    return flattened(lightgbm.train(_COMMON | settings, data, rounds), lessons[0].names)


def fit_net(lessons: list[Lesson], loss, epochs: int, word_rate: float) -> Net:
    """At each step a quarter of the thresholds and half of the words are hidden, so that it leans on none."""
    chance, sample = np.random.default_rng(0), np.vstack([one.table for one in lessons[::5]])
    cuts = [(column, cut) for column, values in enumerate(sample.T) for cut in _thresholds(values)]
    columns, thresholds = np.array([c for c, _ in cuts], np.int16), np.array([cut for _, cut in cuts], np.float32)
    usual = (sample[:, columns] > thresholds).mean(axis=0, dtype=np.float32)
    buckets = np.flatnonzero(np.bincount(np.concatenate([one.buckets for one in lessons])) >= _LEAST_SAID)
    passed = [np.ascontiguousarray(one.table[:, columns] > thresholds) for one in lessons]
    said = [np.flatnonzero(np.isin(buckets, one.buckets)) for one in lessons]
    inner, outer = (chance.normal(0, 0.05, size).astype(np.float32) for size in ((len(cuts), _HIDDEN), _HIDDEN))
    bias, words = np.zeros(_HIDDEN, np.float32), np.zeros((len(buckets), _HIDDEN), np.float32)
    order = np.concatenate([chance.permutation(len(lessons)) for _ in range(epochs)])
    batches = np.array_split(order, len(order) // _BATCH)
    adams = [Adam(part, 0.002, len(batches)) for part in (inner, bias, outer)]
    for batch in batches:
        sizes, truth = np.array([len(passed[at]) for at in batch]), np.concatenate([lessons[at].truth for at in batch])
        inputs = np.vstack([passed[at] for at in batch]) - usual
        shown = np.float32(chance.random((len(cuts), 1)) < 0.75) / 0.75
        heard = [said[at][chance.random(len(said[at])) < 0.5] for at in batch]
        of_words = np.repeat([2 * words[some].sum(axis=0) for some in heard], sizes, axis=0)
        hidden = np.maximum(inputs @ (inner * shown) + bias + of_words, 0)
        slope = np.float32(loss(hidden @ outer, truth, sizes)[0] / len(batch))
        back = np.outer(slope, outer) * (hidden > 0)
        for some, own in zip(heard, np.add.reduceat(back, np.cumsum(sizes) - sizes), strict=True):
            words[some] -= word_rate * adams[0].left * own
        inner *= 1 - 0.0006 * adams[0].left
        for adam, part in zip(adams, (inputs.T @ back * shown, back.sum(axis=0), hidden.T @ slope), strict=True):
            adam.step(part)
    return Net(
        columns, thresholds, inner.astype(np.float16), bias - usual @ inner, buckets, words.astype(np.float16), outer
    )


def _thresholds(values: np.ndarray) -> np.ndarray:
    distinct, eighths = np.unique(values), np.arange(1, 8) / 8
    return (distinct[:-1] + distinct[1:]) / 2 if len(distinct) <= 24 else np.unique(np.quantile(values, eighths))


def flattened(model: lightgbm.Booster, names: Sequence[str]) -> Trees:
    nodes = [tree["tree_structure"] for tree in model.dump_model()["tree_info"]]
    roots, children = np.arange(len(nodes)), []
    for node in nodes:  # the list grows as it is walked
        children.append(len(nodes) if "left_child" in node else 0)
        nodes += (node["left_child"], node["right_child"]) if "left_child" in node else ()
    columns = np.array([node.get("split_feature", 0) for node in nodes], np.int16)
    values = np.array([node.get("threshold", node.get("leaf_value")) for node in nodes], np.float32)
    return Trees(np.array(names), roots, columns, values, np.array(children, np.int32))
