"""CatBoost's models."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import catboost
import numpy as np
import orjson
import pandas as pd

from whyglass.arrays import Bools, Floats, Ints
from whyglass.trees.assemble import Nodes, assemble, boosted, starts, totals
from whyglass.trees.catboost_shapes import Shape, nested, symmetric
from whyglass.trees.columns import for_library, numbers, series, take_rows
from whyglass.trees.format import Ensemble, Importance, UnreadableTrees

_SEVERAL_LABELS = ("MultiLogloss", "MultiCrossEntropy")


class Task(NamedTuple):
    """What a CatBoost model predicts."""

    loss: str
    n_margins: int
    gives_probabilities: bool

    @property
    def classifies(self) -> bool:
        """Whether it picks one class for each row."""
        return self.gives_probabilities and self.loss not in _SEVERAL_LABELS

    @property
    def binary(self) -> bool:
        """Whether one margin stands for two classes."""
        return self.classifies and self.n_margins == 1


class _Features(NamedTuple):
    """What the tests ask about: the numeric columns, then what is derived from categories.

    A derived feature is a one-hot level or a target statistic. Its value is the number of its
    own tests that a row passes.
    """

    columns: list[list[int]]  # the input columns behind each feature
    n_numeric: int
    n_tests: Ints  # of each feature; tests are numbered in the order of their features
    threshold: Floats  # of each test
    missing_left: Bools  # of each feature


def describe(model: Any) -> Task | None:
    """The task of a model; None for any other object of the library."""
    if not isinstance(model, catboost.CatBoost):
        return None
    loss = model._object._get_loss_function_name()
    gives_probabilities = isinstance(model, catboost.CatBoostClassifier) or (
        not isinstance(model, catboost.CatBoostRegressor | catboost.CatBoostRanker)
        and loss
        in ("Logloss", "CrossEntropy", "MultiClass", "MultiClassOneVsAll", *_SEVERAL_LABELS)
    )
    n_margins = len(model.get_leaf_values()) // int(model.get_tree_leaf_counts().sum())
    return Task(loss, n_margins, gives_probabilities)


def read(model: Any) -> Ensemble | None:
    """The trees of a model whose splits each depend on one column."""
    task = describe(model)
    if task is None:
        return None
    if model.get_text_feature_indices() or model.get_embedding_feature_indices():
        raise UnreadableTrees("it has text or embedding features")
    with TemporaryDirectory() as folder:
        path = Path(folder, "model.json")
        model.save_model(str(path), format="json")
        dump = orjson.loads(path.read_bytes())
    if "trees" in dump:
        shape = nested(dump.pop("trees"), task.n_margins)
    else:
        shape = symmetric(dump.pop("oblivious_trees"), task.n_margins)
    known = _features(dump["features_info"])
    feature_of_test = np.repeat(np.arange(len(known.columns)), known.n_tests)
    importance = partial(_importance, shape, known, feature_of_test, len(model.feature_names_))
    if any(len(set(own)) > 1 for own in known.columns):
        raise UnreadableTrees("some of its splits combine several columns", importance)
    if task.classifies and len(model.classes_) > max(2, task.n_margins):
        raise UnreadableTrees("some of its classes were absent from training", importance)

    feature = np.append(feature_of_test, 0)[shape.test]
    nodes = Nodes(
        sizes=shape.sizes,
        left=shape.left,
        right=shape.right,
        feature=feature,
        threshold=np.append(known.threshold, 0)[shape.test],
        missing_left=known.missing_left[feature],
        cover=shape.cover,
        has_orphans=True,
    )
    scale, bias = dump["scale_and_bias"]
    leaves = boosted(scale * shape.value, np.resize(bias, task.n_margins), None, task.binary)
    source = np.array([own[0] for own in known.columns])
    probe = cache(partial(_probe, dump, known))

    def features(X: Any, used: Ints) -> Floats:
        numeric, derived = used[used < known.n_numeric], used[used >= known.n_numeric]
        matrix = numbers(X, source[numeric], np.float32)
        if not len(derived):
            return matrix
        return np.hstack([matrix, _derive(X, probe, known, derived, source[derived])])

    return assemble(nodes, leaves, features, source, importance)


def _features(info: dict[str, Any]) -> _Features:
    numeric, categorical = info.get("float_features", []), info.get("categorical_features", [])
    places = {
        kind: {own["feature_index"]: own["flat_feature_index"] for own in listed}
        for kind, listed in (("float_feature_index", numeric), ("cat_feature_index", categorical))
    }
    columns = [[own["flat_feature_index"]] for own in numeric]
    thresholds = [np.array(own["borders"] or [], dtype=np.float32) for own in numeric]
    for own in categorical:
        for _ in own.get("values", []):
            columns.append([own["flat_feature_index"]])
            thresholds.append(np.array([0.5]))
    for own in info.get("ctrs", []):
        parts = own["elements"]
        columns.append(
            [places[kind][part[kind]] for part in parts for kind in places.keys() & part]
        )
        thresholds.append(np.arange(len(own["borders"])) + 0.5)
    missing_left = np.ones(len(columns), dtype=bool)
    missing_left[: len(numeric)] = [own["nan_value_treatment"] != "AsTrue" for own in numeric]
    n_tests = np.array([len(own) for own in thresholds])
    return _Features(columns, len(numeric), n_tests, np.concatenate(thresholds), missing_left)


def _probe(dump: dict[str, Any], known: _Features) -> catboost.CatBoost:
    """The model with one stump for each test on categories, so that a leaf is that test's answer.

    The hashing of levels and the arithmetic of target statistics thus stay CatBoost's own.
    """
    tests = range(known.n_tests[: known.n_numeric].sum(), known.n_tests.sum())
    stumps = [
        {"splits": [{"split_index": test}], "leaf_values": [0, 1], "leaf_weights": [1, 1]}
        for test in tests
    ]
    parts = {name: dump[name] for name in ("features_info", "ctr_data") if name in dump}
    with TemporaryDirectory() as folder:
        path = Path(folder, "probe.json")
        path.write_bytes(orjson.dumps({**parts, "model_info": {}, "oblivious_trees": stumps}))
        return catboost.CatBoost().load_model(str(path), format="json")


def _derive(
    X: Any, probe: Callable[[], catboost.CatBoost], known: _Features, derived: Ints, columns: Ints
) -> Floats:
    """The values of derived features, from the first row that holds each level."""
    example = {}
    for column in np.unique(columns).tolist():
        codes, _ = pd.factorize(series(X, column), use_na_sentinel=False)
        example[column] = np.unique(codes, return_index=True)[1][codes]
    asked = np.unique(np.concatenate(list(example.values())))
    answers = probe().calc_leaf_indexes(for_library(take_rows(X, asked)), thread_count=1)
    passed = np.add.reduceat(answers, starts(known.n_tests[known.n_numeric :]), axis=1)
    matrix = np.empty((X.shape[0], len(derived)))
    for column, rows in example.items():
        own = columns == column
        matrix[:, own] = passed[:, derived[own] - known.n_numeric][np.searchsorted(asked, rows)]
    return matrix


def _importance(
    shape: Shape, known: _Features, feature_of_test: Ints, n_columns: int
) -> Importance:
    """Gain is CatBoost's PredictionValuesChange. Combined columns share a split equally."""
    test, gain, cover = shape.splits()
    by_feature = totals(feature_of_test[test], len(known.columns), gain, cover)
    n_parts = np.array([len(own) for own in known.columns])
    column = np.concatenate(known.columns)
    shares = (np.repeat(own / n_parts, n_parts) for own in by_feature)
    return Importance._make(np.bincount(column, own, n_columns) for own in shares)
