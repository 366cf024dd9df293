"""scikit-learn's HistGradientBoosting."""

from typing import Any

import numpy as np
from sklearn.base import is_classifier

from whyglass.arrays import Floats, Ints
from whyglass.trees.assemble import Nodes, assemble, boosted, count_splits, starts
from whyglass.trees.columns import numbers
from whyglass.trees.format import Ensemble
from whyglass.trees.levels import LevelSplits, set_bits


def read(model: Any) -> Ensemble:
    """The trees of every fitted iteration."""
    trees = [tree for iteration in model._predictors for tree in iteration]
    sizes = np.array([len(tree.nodes) for tree in trees])
    # Joining bytes spares NumPy a comparison of the record types for each tree.
    stored = np.frombuffer(b"".join(tree.nodes.tobytes() for tree in trees), trees[0].nodes.dtype)
    source, levels = np.arange(model.n_features_in_), None
    if model.is_categorical_ is not None:
        # The model moves its categorical columns to the front.
        source = np.argsort(~model.is_categorical_, kind="stable")
        levels = _level_splits(trees, sizes, stored)
    nodes = Nodes(
        sizes=sizes,
        left=np.where(stored["is_leaf"], -1, stored["left"].astype(np.int32)),
        right=stored["right"].astype(np.int32),
        feature=stored["feature_idx"],
        threshold=stored["num_threshold"],
        missing_left=stored["missing_go_to_left"],
        cover=stored["count"],
        levels=levels,
    )
    n_margins = model.n_trees_per_iteration_
    leaves = boosted(
        stored["value"],
        model._baseline_prediction.ravel(),
        np.arange(len(trees)) % n_margins,
        binary=is_classifier(model) and n_margins == 1,
    )

    def features(X: Any, used: Ints) -> Floats:
        return numbers(model._preprocess_X(X, reset=False), used, np.float64)

    return assemble(
        nodes,
        leaves,
        features,
        source,
        lambda: count_splits(nodes, stored["gain"], source, len(source)),
    )


def _level_splits(trees: list[Any], sizes: Ints, stored: Any) -> LevelSplits:
    by_level = (stored["is_categorical"] > 0) & (stored["is_leaf"] == 0)
    bitsets = [tree.raw_left_cat_bitsets for tree in trees]
    first = np.repeat(starts(np.array([len(own) for own in bitsets])), sizes)
    row, code = set_bits(np.concatenate(bitsets)[(first + stored["bitset_idx"])[by_level]])
    return LevelSplits(by_level, np.flatnonzero(by_level)[row], code)
