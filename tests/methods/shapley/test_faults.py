"""The ways in which SHAP tools are known to go wrong without a word."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from oracles.shapley import brute_force
from scipy import sparse
from sklearn.ensemble import ExtraTreesRegressor, RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LinearRegression
from sklearn.tree import DecisionTreeRegressor
from xgboost import XGBClassifier, XGBRegressor

import whyglass as wg

RNG = np.random.default_rng(0)
X = pd.DataFrame(RNG.normal(size=(600, 4)), columns=list("abcd"))
Y = X.a * X.b + X.c


@pytest.mark.parametrize("copies", [1, 10, 300])
def test_a_path_of_150_columns_gives_the_known_answer(copies):
    # One row of zeros is worth 1, so the tree is a chain that asks whether all 150 are zero.
    count = 150
    data = np.vstack([np.eye(count), np.zeros(count)])
    model = DecisionTreeRegressor(random_state=0).fit(data, data.sum(axis=1) == 0)
    assert model.get_depth() == count
    zeros = np.zeros((copies, count))

    # Against a row of ones it is a unanimity game.
    ex = wg.Explainer(model, data, background=np.ones((1, count)))
    assert ex.shap(zeros).method == "tree"
    np.testing.assert_allclose(ex.shap(zeros).values, 1 / count, rtol=1e-10)

    # The first split passes 150 of 151 rows; its player's value is an integral of a polynomial.
    polynomial = [Fraction(1)]
    for rows in range(2, count + 1):
        low, high = Fraction(rows - 1, rows), Fraction(1, rows)
        polynomial = [
            a * low + b * high for a, b in zip([*polynomial, 0], [0, *polynomial], strict=True)
        ]
    expected = sum(c / (k + 1) for k, c in enumerate(polynomial)) / (count + 1)
    result = wg.Explainer(model, data, background="tree_path").shap(zeros)
    assert result.method == "tree, path-dependent"
    np.testing.assert_allclose(
        result.values[:, model.tree_.feature[0]], float(expected), rtol=1e-10
    )


@pytest.mark.parametrize("background", [None, "tree_path"])
def test_extra_trees_past_depth_100_on_mostly_zero_data_add_up(background):
    rng = np.random.default_rng(0)
    data = (rng.random((900, 700)) < 0.003) * rng.random((900, 700))
    model = ExtraTreesRegressor(2, random_state=0).fit(data, rng.normal(size=900))
    assert min(tree.get_depth() for tree in model) > 100
    result = wg.Explainer(model, data, background=background).shap(data[:20])
    assert result.method.startswith("tree")
    np.testing.assert_allclose(result.output, model.predict(data[:20]), atol=1e-10)


def test_a_subclass_that_predicts_otherwise_takes_the_agnostic_route_and_says_so():
    class Clipped(RandomForestRegressor):
        def predict(self, X):
            return super().predict(X).clip(-0.2, 0.2)

    model = Clipped(5, random_state=0).fit(X, Y)
    result = wg.Explainer(model, X, background=X[:10]).shap(X[:5])
    assert result.method.startswith("model-agnostic, enumerated (")
    np.testing.assert_allclose(result.values, brute_force(model.predict, X[:5], X[:10]), atol=1e-12)


def test_a_model_refitted_afterwards_is_not_explained_by_its_old_trees():
    model = RandomForestRegressor(5, random_state=0).fit(X, Y)
    ex = wg.Explainer(model, X, background=X[:10])
    ex.shap(X[:2])
    model.fit(X, X.d)
    with pytest.raises(ValueError, match="The model has changed"):
        ex.shap(X[:2])


def test_a_log_link_names_its_scale_and_keeps_the_prediction_beside_it():
    model = XGBRegressor(n_estimators=10, objective="reg:tweedie").fit(X, 800 * np.exp(X.a))
    result = wg.Explainer(model, X).shap(X[:5])
    assert result.scale == "log"
    np.testing.assert_array_equal(result.prediction, model.predict(X[:5]))
    np.testing.assert_allclose(np.exp(result.output), result.prediction, rtol=1e-5)


def test_the_two_classes_of_a_binary_model_mirror_each_other():
    model = XGBClassifier(n_estimators=10).fit(X, Y > 0)
    ex = wg.Explainer(model, X)
    first, second = ex.shap(X[:5], target=0), ex.shap(X[:5])
    assert (first.target, second.target, second.scale) == (0, 1, "log-odds")
    np.testing.assert_allclose(second.output, model.predict(X[:5], output_margin=True), atol=1e-5)
    np.testing.assert_allclose(first.values, -second.values, atol=1e-12)


def test_labels_are_labels_rows_are_positions_and_columns_are_names():
    data = X.set_axis(np.arange(len(X))[::-1] // 2)
    model = RandomForestClassifier(5, random_state=0).fit(data, np.where(Y > 0, 99, 100))
    ex = wg.Explainer(model, data[list("dcba")], target=99)
    result = ex.shap(data.iloc[:6])
    np.testing.assert_allclose(result.output, model.predict_proba(data.iloc[:6])[:, 0], atol=1e-12)
    expected = brute_force(
        lambda rows: model.predict_proba(rows)[:, 0], data.iloc[:6], ex.background[list("abcd")]
    )
    pd.testing.assert_frame_equal(
        result.to_frame()[list("abcd")], pd.DataFrame(expected, data.index[:6], X.columns)
    )
    with pytest.raises(ValueError, match=r"no class 1\..*99, 100"):
        ex.shap(target=1)


def test_the_default_background_has_the_datas_mean_and_a_given_one_is_used_whole():
    model = RandomForestRegressor(5, random_state=0).fit(X, Y)
    predictions = model.predict(X)
    ex = wg.Explainer(model, X)
    assert len(ex.background) == 256
    assert ex.shap(X[:1]).base == pytest.approx(predictions.mean(), abs=0.01 * predictions.std())
    whole = wg.Explainer(model, X, background=X).shap(X[:1])
    assert whole.base == pytest.approx(predictions.mean())
    np.testing.assert_allclose(whole.values, brute_force(model.predict, X[:1], X), atol=1e-12)


def test_a_model_with_no_splits_gives_zeros():
    ex = wg.Explainer(DecisionTreeRegressor().fit(X, np.full(len(X), 3.0)), X)
    result = ex.shap()
    assert (result.method, result.base, result.values.any()) == ("tree", 3, False)
    assert not ex.interactions(X[:2]).values.any()
    np.testing.assert_array_equal(ex.pdp("a").average, 3)


def test_results_cannot_be_changed_and_ignore_later_changes_to_the_frame():
    data = X.copy()
    ex = wg.Explainer(DecisionTreeRegressor(max_depth=4).fit(X, Y), data)
    before = ex.shap()
    data.loc[:, "a"] = 0.0
    np.testing.assert_array_equal(ex.shap().values, before.values)
    with pytest.raises(ValueError, match="read-only"):
        before.values[0, 0] = 1
    with pytest.raises(AttributeError):
        before.base = 0


def test_interactions_that_cannot_be_had_are_refused_with_the_cure():
    with pytest.raises(ValueError, match=r"need a tree model.*pdp"):
        wg.Explainer(lambda rows: rows.a, X).interactions()
    wide = sparse.eye_array(1_000_000, 5000, format="csr")
    ex = wg.Explainer(lambda rows: rows.sum(axis=1), wide)
    with pytest.raises(MemoryError, match=r"200 TB.*1,000,000 rows.*Explain a sample"):
        ex.interactions()


def test_a_linear_model_has_interactions_on_the_diagonal_alone():
    rows = np.random.default_rng(0).normal(size=(30, 3))
    model = LinearRegression().fit(rows, rows @ [1, -2, 3])
    expected = ((rows - rows.mean(axis=0)) * [1, -2, 3])[:, :, None] * np.eye(3)
    found = wg.Explainer(model, rows).interactions()
    np.testing.assert_allclose(found.values, expected, atol=1e-12)
