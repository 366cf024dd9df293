import lightgbm
import numpy as np
import pandas as pd
import polars as pl
import pytest
import xgboost
from catboost import CatBoostRegressor
from oracles.shapley import brute_force
from sklearn.compose import ColumnTransformer, TransformedTargetRegressor
from sklearn.ensemble import VotingRegressor
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import Ridge
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor

import whyglass as wg

CELLS = np.random.default_rng(0).normal(size=(40, 3))
Y = CELLS[:, 0] * 3 + CELLS[:, 1] * (CELLS[:, 2] > 0)
X = pd.DataFrame(CELLS, columns=["age", "hours worked", "pay"])


def light():
    return lightgbm.LGBMRegressor(n_estimators=4, min_child_samples=3, verbose=-1, n_jobs=1)


def extreme():
    return xgboost.XGBRegressor(n_estimators=4, max_depth=3, n_jobs=1)


def cat():
    return CatBoostRegressor(4, depth=3, verbose=0, allow_writing_files=False, thread_count=1)


def skipping():
    return Pipeline([("skip", "passthrough"), ("model", light())])


FIT = {
    "linear": lambda X: Ridge().fit(X, Y),
    "tree": lambda X: DecisionTreeRegressor(max_depth=3).fit(X, Y),
    "LightGBM": lambda X: light().fit(X, Y),
    "LightGBM booster": lambda X: light().fit(X, Y).booster_,
    "LightGBM method": lambda X: light().fit(X, Y).predict,
    "LightGBM frozen": lambda X: FrozenEstimator(light().fit(X, Y)),
    "LightGBM voting": lambda X: VotingRegressor([("a", light())]).fit(X, Y),
    "LightGBM after passthrough": lambda X: skipping().fit(X, Y),
    "LightGBM target transform": lambda X: TransformedTargetRegressor(light()).fit(X, Y),
    "XGBoost": lambda X: extreme().fit(X, Y),
    "XGBoost booster": lambda X: extreme().fit(X, Y).get_booster(),
    "CatBoost": lambda X: cat().fit(X, Y),
    "nested Pipeline": lambda X: make_pipeline(make_pipeline(StandardScaler()), Ridge()).fit(X, Y),
}


def expected(model, rows):
    predict = getattr(model, "inplace_predict", None) or getattr(model, "predict", model)
    return brute_force(predict, rows[:3], rows[:8])


def values(model, rows):
    return wg.Explainer(model, rows[:8]).shap(rows[:3]).values


@pytest.mark.parametrize("name", FIT)
def test_columns_are_matched_by_name(name):
    model = FIT[name](X)
    right = expected(model, X)
    shuffled = X.assign(extra=range(40)).iloc[:, [2, 3, 0, 1]]
    in_order = np.column_stack([right, np.zeros(3)])[:, [2, 3, 0, 1]]
    np.testing.assert_allclose(values(model, shuffled), in_order, atol=1e-5)
    np.testing.assert_allclose(values(model, CELLS), right, atol=1e-5)
    with pytest.raises(ValueError, match=r"X lacks the column 'pay'\. Pass every"):
        wg.Explainer(model, X.drop(columns="pay"))
    with pytest.raises(ValueError, match="Is 'Age' meant to be 'age'"):
        wg.Explainer(model, X.rename(columns={"age": "Age"}))
    with pytest.raises(ValueError, match="X has 2 columns, but the model was fitted on 3"):
        wg.Explainer(model, CELLS[:, :2])


@pytest.mark.parametrize("name", ["linear", "LightGBM", "XGBoost", "CatBoost"])
def test_polars_columns_are_matched_by_name(name):
    rows = pl.from_pandas(X)
    model = FIT[name](rows)
    right = brute_force(lambda rows: model.predict(pl.from_pandas(rows)), X[:3], X[:8])
    np.testing.assert_allclose(values(model, rows[:, ::-1]), right[:, ::-1], atol=1e-5)


@pytest.mark.parametrize(
    ("name", "columns"),
    [
        *((name, [0, 1, 2]) for name in ("LightGBM", "LightGBM booster", "XGBoost", "CatBoost")),
        *((name, [30, 10, 20]) for name in ("LightGBM", "XGBoost", "CatBoost")),
        ("XGBoost", pd.MultiIndex.from_tuples([("a", "x"), ("a", "y"), ("b", "x")])),
    ],
)
def test_names_that_are_not_text_are_matched_too(name, columns):
    rows = X.set_axis(columns, axis="columns")
    model = FIT[name](rows)
    found = values(model, rows.iloc[:, ::-1])
    np.testing.assert_allclose(found, expected(model, rows)[:, ::-1], atol=1e-5)


@pytest.mark.parametrize("name", ["LightGBM", "LightGBM booster", "XGBoost", "CatBoost"])
def test_a_model_fitted_on_an_array_takes_columns_by_position(name):
    model = FIT[name](CELLS)
    np.testing.assert_allclose(values(model, X), expected(model, CELLS), atol=1e-5)
    with pytest.raises(ValueError, match="X has 4 columns, but the model was fitted on 3"):
        wg.Explainer(model, X.assign(extra=1))


@pytest.mark.parametrize("dropped", [None, ["age"], "age", [True, False, False], slice(0, 1)])
def test_columns_that_a_pipeline_drops_may_be_left_out(dropped):
    branches = [("scale", StandardScaler(), [2, 1])]
    if dropped is not None:
        branches.append(("unused", "drop", dropped))
    model = make_pipeline(ColumnTransformer(branches), Ridge()).fit(X, Y)
    found = values(model, X[["pay", "hours worked"]])
    np.testing.assert_allclose(found, expected(model, X)[:, [2, 1]], atol=1e-9)


def test_attributes_of_a_users_own_model_are_not_misread():
    class Own:
        steps, is_fitted, feature_names = 100, True, ("derived",)

        def predict(self, rows):
            return rows["age"]

    np.testing.assert_allclose(values(Own(), X), expected(Own(), X), atol=1e-9)


@pytest.mark.parametrize("y", [Y[:5], np.zeros((40, 2, 2)), 3.0, "pay"])
def test_a_y_of_the_wrong_shape_is_refused(y):
    with pytest.raises(ValueError, match="y must hold one value for each of X's 40 rows"):
        wg.Explainer(Ridge().fit(X, Y), X, y)
