"""Each reader's forests, walked in plain Python, against the library's own output."""

import math
import subprocess
import sys

import catboost
import numpy as np
import pandas as pd
import pytest
import shap
import xgboost
from oracles.tree_models import CONFIGURATIONS, cases, on_thresholds
from scipy import sparse
from sklearn.ensemble import BaggingRegressor
from sklearn.linear_model import Ridge
from sklearn.tree import DecisionTreeRegressor

from whyglass.models.heads import head
from whyglass.trees import UnreadableTrees, read


def goes_left(forest, node, x):
    if math.isnan(x):
        return forest.missing_left[node]
    if forest.level_count[node] == 0:
        return x <= forest.threshold[node]
    assert x >= 0
    return forest.level_left[forest.level_start[node] + min(int(x), forest.level_count[node] - 1)]


def expect(forest, row, known):
    """The forest's answer, averaged by cover over the splits whose feature is not known."""

    def below(node):
        left, right = forest.left[node], forest.right[node]
        if left < 0:
            return forest.value[node]
        if known[forest.feature[node]]:
            return below(left if goes_left(forest, node, row[forest.feature[node]]) else right)
        total = forest.cover[left] * below(left) + forest.cover[right] * below(right)
        return total / forest.cover[node]

    return forest.intercept + sum(below(root) for root in forest.roots)


def walk(forest, matrix):
    return np.array([expect(forest, row, [True] * len(row)) for row in matrix.tolist()])


def assert_reads(model, X):
    ensemble, own = read(model), head(model)
    margins = np.reshape((own.margin or own.predict)(X), (X.shape[0], -1))
    matrix = ensemble.encode(X)
    # XGBoost adds up in float32.
    tolerance = 3e-6 if isinstance(model, xgboost.XGBModel | xgboost.Booster) else 1e-12
    for output, expected in enumerate(margins.T):
        np.testing.assert_allclose(walk(ensemble.forest(output), matrix), expected, 0, tolerance)


@pytest.mark.parametrize("name", cases(readable=True))
def test_forests_add_up_to_the_models_own_margin(name):
    model, X = CONFIGURATIONS[name]()
    assert_reads(model, X)
    assert_reads(model, on_thresholds(model, X))


@pytest.mark.parametrize("name", cases(readable=True))
def test_arrays_keep_the_formats_promises(name):
    model, X = CONFIGURATIONS[name]()
    ensemble = read(model)
    forest, matrix = ensemble.forest(0), ensemble.encode(X)
    kinds = [np.int32] * 4 + [np.float64, bool, np.int32, np.int32, bool, np.float64, np.float64]
    for array, kind in zip([*forest[:-1], matrix], [*kinds, np.float64], strict=True):
        assert array.dtype == kind
        assert array.flags.c_contiguous
        assert array.flags.writeable
    assert type(forest.intercept) is float
    assert matrix.shape == (X.shape[0], len(ensemble.source))

    split = forest.left >= 0
    left, right = forest.left[split], forest.right[split]
    assert sorted([*forest.roots, *left, *right]) == list(range(len(split)))
    assert (forest.right[~split] == -1).all()
    assert not forest.feature[~split].any()
    assert not forest.value[split].any()
    assert (forest.cover[split] > 0).all()
    np.testing.assert_allclose(forest.cover[left] + forest.cover[right], forest.cover[split], 1e-5)


@pytest.mark.parametrize("name", cases(readable=True))
def test_each_feature_comes_from_its_source_column_alone(name):
    model, X = CONFIGURATIONS[name]()
    ensemble = read(model)
    matrix = ensemble.encode(X)
    for column in (1, 2):
        own = ensemble.source == column
        np.testing.assert_array_equal(
            ensemble.encode(reverse_column(X, column)), np.where(own, matrix[::-1], matrix)
        )


def reverse_column(X, column):
    if sparse.issparse(X):
        cells = X.tocoo()
        rows = np.where(cells.col == column, X.shape[0] - 1 - cells.row, cells.row)
        return type(X)((cells.data, (rows, cells.col)), shape=X.shape)
    if isinstance(X, pd.DataFrame):
        return X.assign(**{X.columns[column]: X.iloc[::-1, column].array})
    if isinstance(X, np.ndarray):
        return np.where(np.arange(X.shape[1]) == column, X[::-1], X)
    return X.with_columns(X.to_series(column).reverse())


def path_dependent_values(ensemble, output, X):
    forest, n = ensemble.forest(output), X.shape[1]
    values = np.zeros(X.shape)
    for row, own in zip(ensemble.encode(X), values, strict=True):
        worth = [expect(forest, row, mask >> ensemble.source & 1) for mask in range(2**n)]
        for mask in range(2**n):
            for column in (k for k in range(n) if not mask >> k & 1):
                weight = 1 / (n * math.comb(n - 1, mask.bit_count()))
                own[column] += weight * (worth[mask | 1 << column] - worth[mask])
    return values


@pytest.mark.parametrize(
    "name",
    [
        *("forest-weights", "boosting", "hist-poisson", "xgboost-poisson", "xgboost-pruned"),
        *("lightgbm-poisson", "lightgbm-dart", "catboost-poisson", "catboost-empty-leaves"),
    ],
)
def test_cover_gives_the_values_of_shap(name):
    model, X = CONFIGURATIONS[name]()
    expected = shap.TreeExplainer(model).shap_values(X[:3])
    np.testing.assert_allclose(path_dependent_values(read(model), 0, X[:3]), expected, atol=2e-6)


@pytest.mark.parametrize("name", ["catboost-target-statistics", "catboost-one-hot"])
def test_cover_gives_catboosts_own_values_on_categories(name):
    model, X = CONFIGURATIONS[name]()
    pool = catboost.Pool(X[:4], cat_features=[1, 3])
    expected = model.get_feature_importance(pool, type="ShapValues")[:, :-1]
    np.testing.assert_allclose(path_dependent_values(read(model), 0, X[:4]), expected, atol=1e-9)


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("adaboost-median", "median"),
        ("boosting-linear-start", "starts from another model"),
        ("lightgbm-linear-leaves", "leaves are linear"),
        ("catboost-combinations", "combine several columns"),
        ("catboost-text", "text or embedding"),
    ],
)
def test_other_tree_models_are_refused_with_the_reason(name, reason):
    with pytest.raises(UnreadableTrees, match=reason):
        read(CONFIGURATIONS[name]()[0])


@pytest.mark.parametrize(
    "model",
    [Ridge(), BaggingRegressor(Ridge()), xgboost.XGBRegressor(booster="gblinear", n_estimators=2)],
)
def test_models_without_trees_are_not_read(model):
    assert read(model.fit(np.eye(4), np.arange(4))) is None


def test_a_wide_sparse_matrix_gives_only_the_columns_in_use():
    X = sparse.random(300, 200_000, density=1e-4, format="csr", random_state=0)
    model = DecisionTreeRegressor(max_depth=3).fit(X, np.arange(300) ** 4)
    assert read(model).encode(X).shape[1] <= 7
    np.testing.assert_allclose(walk(read(model).forest(0), read(model).encode(X)), model.predict(X))


def test_a_category_that_xgboost_never_saw_is_refused_by_name():
    model, X = CONFIGURATIONS["xgboost-categories"]()
    X = X.assign(colour=X["colour"].cat.add_categories("mauve"))
    X.iloc[0, 1] = "mauve"
    with pytest.raises(ValueError, match="mauve"):
        read(model).encode(X)


def test_no_library_is_imported_before_its_model_arrives():
    code = (
        "import sys; from whyglass.models.heads import head; from whyglass.trees import read;"
        "head(len), read(len);"
        "assert not {'xgboost', 'lightgbm', 'catboost', 'sklearn.ensemble'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
