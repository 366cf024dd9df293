"""Random ensembles in the package's tree format, and their games played by plain recursion."""

from itertools import product

import numpy as np

from whyglass.trees.format import Forest

LEVELS = 5


def random_forest(rng, features, trees, depth, leaf_chance=0.25):
    """Numeric and categorical splits on small whole numbers, with some leaves of no cover."""
    nodes = []

    def grow(levels_left):
        at = len(nodes)
        nodes.append(None)
        if levels_left == 0 or rng.random() < leaf_chance:
            nodes[at] = (-1, -1, 0, rng.integers(0, 4), rng.normal())
        else:
            left, right = grow(levels_left - 1), grow(levels_left - 1)
            nodes[at] = (left, right, rng.integers(features), nodes[left][3] + nodes[right][3], 0)
        return at

    roots = [grow(depth) for _ in range(trees)]
    left, right, feature, cover, value = map(np.array, zip(*nodes, strict=True))
    count = len(nodes)
    return Forest(
        roots=np.array(roots, np.int32),
        left=left.astype(np.int32),
        right=right.astype(np.int32),
        feature=feature.astype(np.int32),
        threshold=rng.integers(0, LEVELS, count).astype(float),
        missing_left=rng.random(count) < 0.5,
        level_start=np.arange(count, dtype=np.int32) * 4,
        level_count=(feature % 3 == 2).astype(np.int32) * 4,
        level_left=rng.random(4 * count) < 0.5,
        cover=cover.astype(float),
        value=value.astype(float),
        intercept=float(rng.normal()),
    )


def random_rows(rng, count, features):
    """Every value lies on a threshold, or is missing."""
    rows = rng.integers(0, LEVELS + 1, (count, features)).astype(float)
    return np.where(rng.random(rows.shape) < 0.1, np.nan, rows)


def goes_left(forest, node, x):
    missing, levels = np.isnan(x), forest.level_count[node]
    if levels:
        codes = np.minimum(np.where(missing, 0, x), levels - 1).astype(int)
        left = forest.level_left[forest.level_start[node] + codes]
    else:
        left = x <= forest.threshold[node]
    return np.where(missing, forest.missing_left[node], left)


def predict(forest, rows, known=None):
    """The forest's output. Features that are not ``known`` follow the cover."""

    def descend(node):
        left, right, feature = forest.left[node], forest.right[node], forest.feature[node]
        if left < 0:
            return np.full(len(rows), forest.value[node])
        if known is None or known[feature]:
            share = goes_left(forest, node, rows[:, feature])
        else:
            cover = forest.cover[left] + forest.cover[right]
            share = forest.cover[left] / cover if cover else 0.5
        return share * descend(left) + (1 - share) * descend(right)

    return forest.intercept + sum(descend(root) for root in forest.roots)


def worths(forest, owners, rows, background):
    """For each row, the worth of every coalition of the features' owners."""
    table = {}
    for present in product([False, True], repeat=owners.max(initial=-1) + 1):
        known = np.array(present, bool)[owners]
        if len(background):
            mixed = np.where(known, rows[:, None], background).reshape(-1, len(owners))
            worth = predict(forest, mixed).reshape(len(rows), -1).mean(axis=1)
        else:
            worth = predict(forest, rows, known)
        table[frozenset(np.flatnonzero(present).tolist())] = worth
    return [{coalition: worth[i] for coalition, worth in table.items()} for i in range(len(rows))]
