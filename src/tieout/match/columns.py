"""Features as columns over all candidates. They share much, so a feature is worked out once for what it rests on."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import count
from struct import Struct
from typing import TypeVar

import numpy as np

from tieout.match.trees import Array, Features

Columns = dict[str, Array]
T = TypeVar("T")


def by(describe: Callable[[T], Features], things: Sequence[T], keys: Sequence[Hashable] = ()) -> Columns:
    """Return the features of each thing. Equal things, or those with equal `keys`, are described only once."""
    firsts: dict[Hashable, int] = {}
    places = list(map(firsts.setdefault, keys or things, count()))
    rows = {at: describe(things[at]) for at in firsts.values()}
    pack = Struct(f"{len(rows[0])}d").pack  # several times quicker than NumPy reads lists
    packed = {at: pack(*row.values()) for at, row in rows.items()}
    values = np.frombuffer(b"".join(map(packed.__getitem__, places))).reshape(len(things), -1)
    return dict(zip(rows[0], values.T, strict=True))


def numbered(keys: Iterable[Hashable]) -> Array:
    """Return for each key the place where it first comes."""
    firsts: dict[Hashable, int] = {}
    return np.fromiter(map(firsts.setdefault, keys, count()), np.intp)


def best_in(groups: Array, column: Array, least: float = 0) -> Array:
    """Return for each row the largest value in its group. The groups are `numbered`."""
    best = np.full(len(groups), least, np.float64)
    np.maximum.at(best, groups, column)
    return best.take(groups)


def row_of(columns: Columns, at: int) -> Features:
    return {name: column.item(at) for name, column in columns.items()}
