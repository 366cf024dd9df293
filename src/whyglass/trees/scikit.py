"""scikit-learn's decision trees, and the ensembles that are made of them."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.base import is_classifier
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.ensemble import (
    AdaBoostClassifier,
    AdaBoostRegressor,
    BaggingClassifier,
    BaggingRegressor,
    ExtraTreesClassifier,
    ExtraTreesRegressor,
    GradientBoostingClassifier,
    GradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.tree import BaseDecisionTree
from sklearn.utils.validation import validate_data

from whyglass.arrays import Floats, Ints
from whyglass.trees.assemble import Leaves, Nodes, assemble, boosted, count_splits, starts
from whyglass.trees.columns import numbers
from whyglass.trees.format import Ensemble, Importance, UnreadableTrees
from whyglass.trees.levels import LevelSplits, set_bits

_FORESTS = (
    RandomForestClassifier,
    RandomForestRegressor,
    ExtraTreesClassifier,
    ExtraTreesRegressor,
)
_BITSET, _HASH = 1, 2


def read(model: Any) -> Ensemble | None:
    """The trees of a decision tree, a forest, or bagged or boosted trees."""
    if isinstance(model, BaseDecisionTree):
        return _read_forest(model, [model], lambda X: model._validate_X_predict(X, True))
    if isinstance(model, _FORESTS):
        return _read_forest(model, model.estimators_, model._validate_X_predict)
    if isinstance(model, GradientBoostingClassifier | GradientBoostingRegressor):
        return _read_boosting(model)
    if isinstance(model, BaggingClassifier | BaggingRegressor) and _has_trees(model):
        return _read_bagging(model)
    if isinstance(model, AdaBoostClassifier | AdaBoostRegressor) and _has_trees(model):
        return _read_adaboost(model)
    return None


def margin_factor(model: Any) -> float:
    """From a boosted model's raw score to the margin that its sigmoid or softmax takes."""
    if isinstance(model, AdaBoostClassifier):
        return 1 / (model.n_classes_ - 1)
    # Exponential loss fits half the log-odds.
    return 2.0 if model.loss == "exponential" else 1.0


def _has_trees(model: Any) -> bool:
    return all(isinstance(member, BaseDecisionTree) for member in model.estimators_)


def _refuse_own_categories(model: Any, importance: Callable[[], Importance]) -> None:
    if getattr(model.estimators_[0], "is_categorical_", None) is not None:
        raise UnreadableTrees("each of its trees codes the categories in its own way", importance)


def _read_forest(model: Any, members: list[Any], validate: Callable[[Any], Any]) -> Ensemble:
    trees = [member.tree_ for member in members]
    nodes = replace(_nodes(trees), levels=_level_splits(model, trees))
    n_classes = np.atleast_1d(model.n_classes_) if is_classifier(model) else [1] * model.n_outputs_
    places = [(target, k) for target, count in enumerate(n_classes) for k in range(count)]

    def leaves(output: int) -> Leaves:
        target, k = places[output]
        return Leaves(np.concatenate([tree.value[:, target, k] for tree in trees]) / len(trees))

    importance = _importance(model, trees, nodes, np.ones(len(trees)))
    return _assemble(model, nodes, leaves, validate, importance)


def _read_bagging(model: Any) -> Ensemble:
    trees = [member.tree_ for member in model.estimators_]
    nodes = _nodes(trees)
    drawn = model.estimators_features_
    first = np.repeat(starts(np.array([len(own) for own in drawn])), nodes.sizes)
    nodes = replace(nodes, feature=np.concatenate(drawn)[first + np.maximum(nodes.feature, 0)])
    importance = _importance(model, trees, nodes, np.ones(len(trees)))
    _refuse_own_categories(model, importance)

    def leaves(output: int) -> Leaves:
        # A member that drew no row of a class has no column for it.
        values = [
            member.tree_.value[:, 0] @ (getattr(member, "classes_", np.zeros(1)) == output)
            for member in model.estimators_
        ]
        return Leaves(np.concatenate(values) / len(trees))

    def validate(X: Any) -> Any:
        return validate_data(model, X, accept_sparse="csr", ensure_all_finite=False, reset=False)

    return _assemble(model, nodes, leaves, validate, importance)


def _read_adaboost(model: Any) -> Ensemble:
    trees = [member.tree_ for member in model.estimators_]
    nodes = _nodes(trees)
    weights = model.estimator_weights_[: len(trees)] / model.estimator_weights_.sum()
    importance = _importance(model, trees, nodes, weights)
    if not is_classifier(model):
        raise UnreadableTrees("it predicts the median of its trees", importance)
    _refuse_own_categories(model, importance)
    if model.n_classes_ == 1:
        raise UnreadableTrees("it has only one class", importance)
    vote = np.concatenate([tree.value[:, 0].argmax(axis=1) for tree in trees])
    # With two classes, the margin is the difference between their scores.
    weight = np.repeat(weights, nodes.sizes) * (
        2 if model.n_classes_ == 2 else margin_factor(model)
    )

    def leaves(output: int) -> Leaves:
        return Leaves(weight * np.where(vote == output, 1, -1 / (model.n_classes_ - 1)))

    return _assemble(model, nodes, leaves, model._check_X, importance)


def _read_boosting(model: Any) -> Ensemble:
    trees = [member.tree_ for member in model.estimators_.ravel()]
    nodes = _nodes(trees)
    importance = _importance(model, trees, nodes, None)
    start = model.init_
    is_constant = isinstance(start, str | DummyRegressor) or (
        isinstance(start, DummyClassifier) and start.strategy != "stratified"
    )
    if not is_constant:
        raise UnreadableTrees("it starts from another model's predictions", importance)
    factor, n_margins = margin_factor(model), model.estimators_.shape[1]
    leaves = boosted(
        np.concatenate([tree.value[:, 0, 0] for tree in trees]) * (factor * model.learning_rate),
        factor * model._raw_predict_init(np.zeros((1, model.n_features_in_)))[0],
        np.arange(len(trees)) % n_margins,
        binary=is_classifier(model) and n_margins == 1,
    )

    def validate(X: Any) -> Any:
        return validate_data(model, X, dtype=np.float32, accept_sparse="csr", reset=False)

    return _assemble(model, nodes, leaves, validate, importance)


def _assemble(
    model: Any,
    nodes: Nodes,
    leaves: Callable[[int], Leaves],
    validate: Callable[[Any], Any],
    importance: Callable[[], Importance],
) -> Ensemble:
    def features(X: Any, used: Ints) -> Floats:
        return numbers(validate(X), used, np.float32)

    return assemble(nodes, leaves, features, np.arange(model.n_features_in_), importance)


def _gather(trees: list[Any], field: str, dtype: Any) -> Any:
    return np.concatenate([getattr(tree, field) for tree in trees], dtype=dtype, casting="unsafe")


def _nodes(trees: list[Any]) -> Nodes:
    return Nodes(
        sizes=np.array([tree.node_count for tree in trees]),
        left=_gather(trees, "children_left", np.int32),
        right=_gather(trees, "children_right", np.int32),
        feature=_gather(trees, "feature", np.int32),
        threshold=_gather(trees, "threshold", np.float64),
        missing_left=_gather(trees, "missing_go_to_left", bool),
        cover=_gather(trees, "weighted_n_node_samples", np.float64),
    )


def _level_splits(model: Any, trees: list[Any]) -> LevelSplits | None:
    if getattr(model, "is_categorical_", None) is None:
        return None
    kind = _gather(trees, "split_kind", np.int8)
    feature = _gather(trees, "feature", np.int32)
    words = _gather(trees, "_left_cat_bitset", np.uint32)
    listed = np.flatnonzero(kind == _BITSET)
    row, code = set_bits(words[listed])
    nodes, codes = [listed[row]], [code]
    known = model._categorical_encoder.categories_
    for column, levels in zip(np.flatnonzero(model.is_categorical_), known, strict=True):
        hashed = np.flatnonzero((kind == _HASH) & (feature == column))
        row, code = np.nonzero(
            _mix(words[hashed, :1] ^ np.arange(len(levels), dtype=np.uint32)) & 1
        )
        nodes.append(hashed[row])
        codes.append(code)
    return LevelSplits(kind > 0, np.concatenate(nodes), np.concatenate(codes))


def _mix(words: Any) -> Any:
    """The lowbias32 hash, whose low bit sends a level left in an extra tree."""
    words = (words ^ (words >> 16)) * np.uint32(0x7FEB352D)
    words = (words ^ (words >> 15)) * np.uint32(0x846CA68B)
    return words ^ (words >> 16)


def _importance(
    model: Any, trees: list[Any], nodes: Nodes, weights: Floats | None
) -> Callable[[], Importance]:
    """Gain is the decrease in impurity, weighted by the split's share of its tree's rows.

    Where the model's own ``feature_importances_`` is a mean of its trees' shares, ``weights``
    are those of that mean, and the total is divided among the trees accordingly.
    """

    def importance() -> Importance:
        roots = starts(nodes.sizes)
        root = np.repeat(roots, nodes.sizes)
        impurity = _gather(trees, "impurity", np.float64) * nodes.cover / nodes.cover[root]
        after = impurity[root + nodes.left] + impurity[root + nodes.right]
        gain = np.where(nodes.left < 0, 0.0, impurity - after)
        by_tree = np.add.reduceat(gain, roots)
        if weights is not None and by_tree.any():
            due = weights * by_tree.sum() / weights[by_tree != 0].sum()
            gain *= np.repeat(due / np.where(by_tree == 0, 1, by_tree), nodes.sizes)
        return count_splits(nodes, gain, np.arange(model.n_features_in_), model.n_features_in_)

    return importance
