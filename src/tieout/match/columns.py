"""Features as columns over all candidates. They share much, so a feature is worked out once for what it rests on."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from struct import Struct
from typing import TypeVar

import numpy as np

from tieout.match.trees import Array, Features

Columns = dict[str, Array]
T = TypeVar("T")


def by(describe: Callable[[T], Features], things: Sequence[T], keys: Sequence[Hashable] = ()) -> Columns:
    """Return the features of each thing. Equal things, or those with equal `keys`, are described only once."""
    distinct = dict(zip(keys or things, things, strict=True))
    rows = list(map(describe, distinct.values()))
    pack = Struct(f"{len(rows[0])}d").pack  # several times quicker than NumPy reads lists
    packed = dict(zip(distinct, [pack(*row.values()) for row in rows], strict=True))
    values = np.frombuffer(b"".join(map(packed.__getitem__, keys or things))).reshape(len(things), -1)
    return dict(zip(rows[0], values.T, strict=True))


def numbered(keys: Iterable[Hashable]) -> Array:
    """Return a number for each key, the same for equal ones."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


def best_in(groups: Array, column: Array, least: float = 0) -> Array:
    """Return for each row the largest value in its group. The groups are `numbered`."""
    best = np.full(len(groups), least, np.float64)
    np.maximum.at(best, groups, column)
    return best.take(groups)


def row_of(columns: Columns, at: int) -> Features:
    return {name: column.item(at) for name, column in columns.items()}
