"""From a library's nodes, laid end to end, to an `Ensemble`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from whyglass.arrays import Bools, Floats, Ints
from whyglass.trees.format import Ensemble, Forest, Importance
from whyglass.trees.levels import LevelSplits, rank_codes, tabulate


@dataclass(frozen=True)
class Nodes:
    """All the trees of a model, one after another and each with its root first."""

    sizes: Ints  # the number of nodes in each tree
    left: Ints  # position within the tree; negative at a leaf
    right: Ints
    feature: Ints  # as the reader numbers them; anything at a leaf
    threshold: Floats  # a row goes left when `x <= threshold`
    missing_left: Bools
    cover: Floats
    levels: LevelSplits | None = None
    has_orphans: bool = False  # whether there are nodes that no root reaches


class Leaves(NamedTuple):
    """What one output adds up: `value` has an entry for each node, read only at leaves."""

    value: Floats
    intercept: float = 0.0
    trees: Bools | None = None  # the trees that count; by default all


def assemble(
    nodes: Nodes,
    leaves: Callable[[int], Leaves],
    features: Callable[[Any, Ints], Floats],
    source: Ints,
    importance: Callable[[], Importance],
) -> Ensemble:
    """Join the trees, and renumber the features that they use.

    Parameters
    ----------
    leaves
        From the position of an output to its leaves.
    features
        From the estimator's input and some of the reader's features to a new matrix of their
        values, where a level is its code.
    source
        For each of the reader's features, the input column from which it is computed.
    """
    roots, left, right, live = _join(nodes)
    split = (left >= 0) & live

    # A feature that is split both by value and by level is encoded once for each.
    key = 2 * nodes.feature[split]
    if nodes.levels is not None:
        key += nodes.levels.by_level[split]
    is_used = np.zeros(2 * len(source), dtype=bool)
    is_used[key] = True
    used = np.flatnonzero(is_used) // 2
    feature = np.zeros(len(left), dtype=np.int32)
    feature[split] = (np.cumsum(is_used, dtype=np.int32) - 1)[key]

    table = tabulate(nodes.levels, feature, split)
    whole = Forest(
        roots=roots,
        left=left,
        right=right,
        feature=feature,
        threshold=np.array(nodes.threshold, dtype=np.float64),
        missing_left=np.array(nodes.missing_left, dtype=bool),
        level_start=table.start,
        level_count=table.size,
        level_left=table.left,
        cover=np.array(nodes.cover, dtype=np.float64),
        value=np.zeros(0),
        intercept=0.0,
    )

    def forest(output: int) -> Forest:
        value, intercept, trees = leaves(output)
        value = np.where(split, 0.0, value).astype(np.float64, copy=False)
        kept = live if trees is None else live & np.repeat(trees, nodes.sizes)
        return _keep(whole._replace(value=value, intercept=float(intercept)), kept)

    def encode(X: Any) -> Floats:
        matrix = np.ascontiguousarray(features(X, used), dtype=np.float64)
        for position, codes in table.codes.items():
            matrix[:, position] = rank_codes(matrix[:, position], codes)
        return matrix

    return Ensemble(forest, encode, source[used].astype(np.int32), importance)


def boosted(
    value: Floats, intercepts: Floats, tree_output: Ints | None, binary: bool
) -> Callable[[int], Leaves]:
    """The leaves of a boosted model.

    Either ``tree_output`` names the output of each tree, or ``value`` has a column for each
    output. A ``binary`` classifier stores only its second class; the first is the negation.
    """

    def leaves(output: int) -> Leaves:
        stored, sign = (0, (-1.0, 1.0)[output]) if binary else (output, 1.0)
        trees = None if tree_output is None else tree_output == stored
        own = value[:, stored] if value.ndim == 2 else value
        return Leaves(sign * own, sign * intercepts[stored], trees)

    return leaves


def count_splits(nodes: Nodes, gain: Floats, source: Ints, n_columns: int) -> Importance:
    """Add up each node's gain and cover by input column."""
    _, left, _, live = _join(nodes)
    split = (left >= 0) & live
    return totals(source[nodes.feature[split]], n_columns, gain[split], nodes.cover[split])


def totals(group: Ints, n_groups: int, gain: Floats, cover: Floats) -> Importance:
    """Add up the splits of each group."""
    amounts = gain, cover, np.ones(len(group))
    return Importance(*(np.bincount(group, own, n_groups).astype(np.float64) for own in amounts))


def starts(sizes: Ints) -> Ints:
    """Where each part begins, when parts of these sizes are laid end to end."""
    return np.cumsum(sizes) - sizes


def _join(nodes: Nodes) -> tuple[Ints, Ints, Ints, Bools]:
    """Roots and children as positions among all nodes, and which nodes a root reaches."""
    roots = starts(nodes.sizes).astype(np.int32)
    offset = np.repeat(roots, nodes.sizes)
    is_leaf = nodes.left < 0
    left = np.where(is_leaf, -1, nodes.left + offset).astype(np.int32, copy=False)
    right = np.where(is_leaf, -1, nodes.right + offset).astype(np.int32, copy=False)
    live = np.full(len(left), not nodes.has_orphans)
    reached = roots if nodes.has_orphans else roots[:0]
    while len(reached):
        live[reached] = True
        parents = reached[~is_leaf[reached]]
        reached = np.concatenate([left[parents], right[parents]])
    return roots, left, right, live


def _keep(forest: Forest, kept: Bools) -> Forest:
    """The forest with only these nodes, which must include their own children."""
    if kept.all():
        return forest
    # The extra last entry sends a leaf's child, -1, to -1.
    moved = np.append(np.cumsum(kept) - 1, -1).astype(np.int32)
    at = np.flatnonzero(kept)
    return forest._replace(
        roots=moved[forest.roots[kept[forest.roots]]],
        left=moved[forest.left[at]],
        right=moved[forest.right[at]],
        feature=forest.feature[at],
        threshold=forest.threshold[at],
        missing_left=forest.missing_left[at],
        level_start=forest.level_start[at],
        level_count=forest.level_count[at],
        cover=forest.cover[at],
        value=forest.value[at],
    )
