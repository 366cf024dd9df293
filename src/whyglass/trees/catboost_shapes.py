"""CatBoost's two shapes of tree, symmetric and nested, as plain binary trees."""

from collections.abc import Callable
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from whyglass.arrays import Floats, Ints
from whyglass.trees.assemble import starts


class Shape(NamedTuple):
    """Trees laid end to end, each with its root first.

    A *test* is one of the model's yes-or-no questions, by its ``split_index``; yes goes right.
    ``splits`` gives the test, the gain and the cover of each split as CatBoost counts them.
    """

    sizes: Ints
    left: Ints  # position within the tree; -1 at a leaf
    right: Ints
    test: Ints
    cover: Floats
    value: Floats  # nodes by outputs
    splits: Callable[[], tuple[Ints, Floats, Floats]]


def symmetric(trees: list[dict[str, Any]], n_margins: int) -> Shape:
    """Trees in which all the nodes of one depth ask the same question.

    A tree's split ``d`` sets bit ``d`` of the leaf's number. The last goes at the root, where
    CatBoost's own path-dependent SHAP has it.
    """
    listed = [tree["splits"] or [] for tree in trees]
    depths = np.array([len(own) for own in listed], dtype=np.intp)
    tests = np.array([split["split_index"] for split in chain(*listed)], dtype=np.intp)
    weights = np.fromiter(chain.from_iterable(tree["leaf_weights"] for tree in trees), float)
    flat = np.fromiter(chain.from_iterable(tree["leaf_values"] for tree in trees), float)
    values = flat.reshape(-1, n_margins)

    sizes = 2 ** (depths + 1) - 1
    tree, place = _places(sizes)
    height = depths[tree] + 1 - np.frexp(place + 1)[1]
    is_leaf = height == 0
    test = np.zeros(len(place), dtype=np.intp)
    test[~is_leaf] = tests[(starts(depths)[tree] + height - 1)[~is_leaf]]
    cover, value = np.zeros(len(place)), np.zeros((len(place), n_margins))
    cover[is_leaf], value[is_leaf] = weights, values
    is_blank = (cover == 0) & ~value.any(axis=1)
    for above in range(1, depths.max(initial=0) + 1):
        at = np.flatnonzero(height == above)
        left = at + place[at] + 1
        cover[at] = cover[left] + cover[left + 1]
        is_blank[at] = is_blank[left] & is_blank[left + 1]

    def splits() -> tuple[Ints, Floats, Floats]:
        owner, leaf = _places(2**depths)
        gain = np.zeros(len(tests))
        for bit in range(depths.max(initial=0)):
            yes = np.flatnonzero(leaf >> bit & 1)
            _, spread = _merge(values, weights, yes - 2**bit, yes)
            gain += np.bincount(starts(depths)[owner[yes]] + bit, spread, len(tests))
        return tests, gain, np.repeat(cover[starts(sizes)], depths)

    # Most of a deep tree is often branches that saw no row and add nothing: one leaf will do.
    left = np.where(is_leaf | is_blank, -1, 2 * place + 1)
    return Shape(sizes, left, left + 1, test, cover, value, splits)


def nested(trees: list[dict[str, Any]], n_margins: int) -> Shape:
    """Trees of any shape, which the dump holds as one object within another."""
    layers = [trees]
    while layers[-1]:
        parents = [node for node in layers[-1] if "split" in node]
        layers.append([node[side] for node in parents for side in ("left", "right")])
    found = list(chain(*layers))
    test = np.array([node["split"]["split_index"] if "split" in node else -1 for node in found])
    is_split = test >= 0
    ends = [node for node in found if "split" not in node]
    cover, value = np.zeros(len(found)), np.zeros((len(found), n_margins))
    cover[~is_split] = [node["weight"] for node in ends]
    value[~is_split] = np.reshape([node["value"] for node in ends], (-1, n_margins))

    # Layer by layer, the children of the n-th split are the n-th pair after the roots.
    left = len(trees) + 2 * (np.cumsum(is_split) - 1)
    depth = np.repeat(np.arange(len(layers)), [len(layer) for layer in layers])
    by_depth = [np.flatnonzero(is_split & (depth == own)) for own in range(len(layers))]
    tree, gain = np.arange(len(found)), np.zeros(len(found))
    for at in by_depth:
        tree[left[at]] = tree[left[at] + 1] = tree[at]
    for at in reversed(by_depth):
        cover[at] = cover[left[at]] + cover[left[at] + 1]
        value[at], gain[at] = _merge(value, cover, left[at], left[at] + 1)

    order, sizes = np.argsort(tree, kind="stable"), np.bincount(tree)
    place = np.empty(len(found), dtype=np.intp)
    place[order] = _places(sizes)[1]
    child = np.where(is_split, place[np.where(is_split, left, 0)], -1)[order]
    counted = test[is_split], gain[is_split], cover[is_split]
    return Shape(sizes, child, child + 1, test[order], cover[order], value[order], lambda: counted)


def _places(sizes: Ints) -> tuple[Ints, Ints]:
    """For parts of these sizes laid end to end, each entry's part and its place within it."""
    part = np.repeat(np.arange(len(sizes)), sizes)
    return part, np.arange(len(part)) - starts(sizes)[part]


def _merge(value: Floats, weight: Floats, one: Ints, other: Ints) -> tuple[Floats, Floats]:
    """The weighted mean of each pair, and its weighted squared deviation from that mean."""
    total = weight[one] + weight[other]
    share = np.divide(weight[other], total, out=np.zeros(len(total)), where=total > 0)
    step = value[other] - value[one]
    return value[one] + share[:, None] * step, weight[one] * share * (step**2).sum(axis=1)
