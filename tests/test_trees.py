"""The shipped trees score many rows at once as they score each one, followed node by node."""

import numpy as np
import pytest

from tieout import match
from tieout.match.trees import Table


def leaf_of(trees, node, row):
    while trees.children[node]:
        node = trees.children[node] + (row[trees.columns[node]] > trees.values[node])
    return float(trees.values[node])


@pytest.mark.parametrize("count", [1, 64, 67])
def test_rows_get_the_sum_of_their_leaves_whatever_the_order_of_the_columns(count):
    trees, chance = match.shipped().trees, np.random.default_rng(count)
    thresholds = [trees.values[(trees.children > 0) & (trees.columns == at)] for at in range(len(trees.names))]
    rows = np.float32([chance.choice([*some, 1e9], count) for some in thresholds]).T  # just on a threshold, or over all
    backward = Table(trees.features[::-1], rows[:, ::-1])
    assert trees.scores(backward).tolist() == [sum(leaf_of(trees, root, row) for root in trees.roots) for row in rows]
