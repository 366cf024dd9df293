import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pytest
from oracles.pipeline_models import CONFIGURATIONS, ROUTES
from oracles.shapley import brute_force
from scipy import sparse
from sklearn import linear_model as lm
from sklearn import svm
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

import whyglass as wg
from whyglass.data import table
from whyglass.methods.context import Context
from whyglass.methods.shapley import linear, values

pytestmark = pytest.mark.filterwarnings(
    "ignore::sklearn.exceptions.ConvergenceWarning", "ignore::FutureWarning"
)

rng = np.random.default_rng(0)
X = rng.normal(size=(60, 4)) * (rng.random((60, 4)) < 0.8)
SIGNAL = X @ [1, -0.5, 0.3, 0] + rng.normal(0, 0.5, 60)
TARGETS = {
    "value": SIGNAL,
    "column": SIGNAL[:, None],
    "positive": np.exp(SIGNAL / 2),
    "several": np.column_stack([SIGNAL, X[:, 3] + 2]),
    "binary": np.where(SIGNAL > 0, 100, 99),
    "classes": np.array(["c", "a", "b"])[np.digitize(SIGNAL, [-0.5, 0.5])],
}
ROWS, BACKGROUND = X[:3], X[10:20]


def sgd(loss):
    return lm.SGDClassifier(loss=loss, alpha=0.1, random_state=0)


MODELS = [
    *(
        (model, "value", "prediction")
        for model in (
            lm.LinearRegression(),
            lm.LinearRegression(fit_intercept=False),
            lm.Ridge(),
            lm.RidgeCV(),
            lm.Lasso(0.1),
            lm.ElasticNetCV(cv=2),
            lm.Lars(),
            lm.OrthogonalMatchingPursuit(n_nonzero_coefs=2),
            lm.BayesianRidge(),
            lm.ARDRegression(),
            lm.HuberRegressor(),
            lm.QuantileRegressor(alpha=0),
            lm.TheilSenRegressor(max_subpopulation=20, random_state=0),
            lm.SGDRegressor(average=True, random_state=0),
            lm.TweedieRegressor(power=0),
            svm.LinearSVR(random_state=0),
            svm.SVR(kernel="linear"),
            svm.NuSVR(kernel="linear"),
        )
    ),
    (lm.LinearRegression(), "column", "prediction"),
    (lm.Ridge(), "several", "prediction"),
    (lm.Ridge(fit_intercept=False), "several", "prediction"),
    (lm.MultiTaskLasso(0.01), "several", "prediction"),
    (lm.PoissonRegressor(), "positive", "log"),
    (lm.GammaRegressor(), "positive", "log"),
    (lm.TweedieRegressor(power=1.5), "positive", "log"),
    (lm.TweedieRegressor(power=0, link="log"), "positive", "log"),
    (lm.LogisticRegression(), "binary", "log-odds"),
    (lm.LogisticRegression(fit_intercept=False, solver="liblinear"), "binary", "log-odds"),
    (lm.LogisticRegressionCV(Cs=2, cv=2), "binary", "log-odds"),
    (lm.LogisticRegression(), "classes", "raw"),
    (LinearDiscriminantAnalysis(), "binary", "log-odds"),
    (LinearDiscriminantAnalysis(), "classes", "raw"),
    (sgd("log_loss"), "binary", "log-odds"),
    (sgd("log_loss"), "classes", "raw"),
    *((sgd(loss), y, "raw") for loss in ("hinge", "modified_huber") for y in ("binary", "classes")),
    (lm.Perceptron(), "binary", "raw"),
    (lm.RidgeClassifier(), "binary", "raw"),
    (lm.RidgeClassifierCV(), "classes", "raw"),
    (svm.LinearSVC(), "binary", "raw"),
    (svm.LinearSVC(fit_intercept=False), "classes", "raw"),
    (svm.SVC(kernel="linear"), "binary", "raw"),
    (svm.NuSVC(kernel="linear"), "binary", "raw"),
]


def margin(model, scale, k):
    """Output ``k`` on the scale where the model adds up, through public methods only."""

    def function(rows):
        if scale == "log-odds":
            chances = model.predict_proba(rows)
            return np.log(chances[:, k] / chances[:, 1 - k])
        if scale == "raw":
            scores = model.decision_function(rows)
            return scores[:, k] if scores.ndim == 2 else scores * (2 * k - 1)
        answer = model.predict(rows).reshape(rows.shape[0], -1)[:, k]
        return np.log(answer) if scale == "log" else answer

    return function


def assert_exact(model, scale, rows=ROWS, background=BACKGROUND):
    explainer = wg.Explainer(model, background)
    count = np.shape(model.predict(rows)[0]) or (1,)
    for k, label in enumerate(getattr(model, "classes_", range(count[0]))):
        found = explainer.shap(rows, target=label)
        assert (found.method, found.exact) == ("linear", True)
        assert scale in (None, found.scale)
        function = margin(model, found.scale, k)
        np.testing.assert_allclose(found.values, brute_force(function, rows, background), atol=1e-7)
        np.testing.assert_allclose(found.output, function(rows), atol=1e-7)
        if hasattr(model, "predict_proba"):
            np.testing.assert_allclose(found.prediction, model.predict_proba(rows)[:, k])


@pytest.mark.parametrize(("model", "y", "scale"), MODELS, ids=str)
def test_equal_to_brute_force(model, y, scale):
    assert_exact(model.fit(X, TARGETS[y]), scale)


@pytest.mark.parametrize("name", [name for name, route in ROUTES.items() if route == "linear"])
def test_pipelines_equal_brute_force(name):
    model, rows = CONFIGURATIONS[name]()
    assert_exact(model, None, rows[1:3], rows[:10])


def test_a_constant_column_goes_to_the_base_value():
    model = make_pipeline(PolynomialFeatures(1), lm.Ridge(fit_intercept=False))
    assert_exact(model.fit(X, SIGNAL + 5), "prediction")


@pytest.mark.parametrize(
    "make",
    [
        lambda X, y: svm.SVC(kernel="linear").fit(X, y),
        lambda X, y: lm.LogisticRegression().fit(X, y).sparsify(),
    ],
)
def test_sparse_rows_and_sparse_weights(make):
    rows = sparse.csr_matrix(X)
    assert_exact(make(rows, TARGETS["binary"]), None, rows[:3], rows[10:20])


@pytest.mark.parametrize(
    "convert",
    [
        lambda X: (X * 1e3 + 1e4).astype(np.float32),
        lambda X: X > 0,
        lambda X: pl.DataFrame(X),
        lambda X: pd.DataFrame(X.round()).astype({0: "Int64", 1: bool, 2: object, 3: "category"}),
    ],
)
def test_any_dtype_that_the_model_takes(convert):
    rows = convert(X)
    model = lm.Ridge().fit(rows, SIGNAL)
    found = wg.Explainer(model, rows).shap()
    cells = np.array(rows, dtype=float)
    assert found.method == "linear"
    np.testing.assert_allclose(found.values, (cells - cells.mean(axis=0)) * model.coef_, atol=1e-9)


class Clipped(lm.Ridge):
    def predict(self, X):
        return super().predict(X).clip(0)


@pytest.mark.parametrize(
    ("model", "y", "scale"),
    [
        (lm.LogisticRegression(), "binary", "prediction"),
        (lm.PoissonRegressor(), "positive", "prediction"),
        (svm.SVR(), "value", "auto"),
        (svm.SVC(kernel="linear"), "classes", "auto"),
        (lm.RANSACRegressor(random_state=0), "value", "auto"),
        (lm.SGDOneClassSVM(random_state=0), "value", "auto"),
        (Clipped(), "value", "auto"),
    ],
)
def test_no_route_where_the_output_is_not_linear(model, y, scale):
    context = Context(model.fit(X, TARGETS[y]), X, scale=scale)
    assert linear.route(context, context.output()) is None


def test_a_step_that_mixes_columns_is_named():
    model = make_pipeline(PCA(2), lm.Ridge()).fit(X, SIGNAL)
    found = wg.Explainer(model, BACKGROUND).shap(ROWS)
    assert found.method == "model-agnostic, enumerated (PCA combines columns)"
    np.testing.assert_allclose(found.values, brute_force(model.predict, ROWS, BACKGROUND))


def test_every_call_is_checked_against_the_model():
    model = lm.Ridge().fit(X, SIGNAL)
    straight = model.predict
    model.predict = lambda rows: straight(rows).clip(-1000, 1000)
    explainer = wg.Explainer(model, BACKGROUND)
    assert explainer.shap(ROWS).method == "linear"
    found = explainer.shap(ROWS * 10_000)
    assert "did not match" in found.method
    np.testing.assert_allclose(found.output, model.predict(ROWS * 10_000))


@pytest.mark.parametrize("dtype", ["float64", "Float64"])
def test_a_missing_value_gets_the_models_own_refusal(dtype):
    rows = pd.DataFrame(X).astype(dtype)
    explainer = wg.Explainer(lm.Ridge().fit(rows, SIGNAL), rows)
    with pytest.raises(ValueError, match="contains NaN"):
        explainer.shap(rows.mask(rows > 1))


def test_batches_and_sweeps_give_the_same_numbers(monkeypatch):
    model = lm.Ridge().fit(X, SIGNAL)
    monkeypatch.setattr(table, "BATCH_ROWS", 7)
    context = Context(model, X)
    found = values.explain(context, context.table, context.output())
    np.testing.assert_allclose(found.values, (X - X.mean(axis=0)) * model.coef_, atol=1e-12)
    stops = np.linspace(-2, 2, 20)
    swept = values.sweep(context, context.row(3), 1, stops, context.output())
    np.testing.assert_allclose(swept.values[:, 1], (stops - X[:, 1].mean()) * model.coef_[1])
    np.testing.assert_allclose(swept.values[:, 0], found.values[3, 0])


def test_a_wide_sparse_table_is_never_made_dense():
    rows = sparse.random(2000, 50_000, 1e-4, "csr", random_state=np.random.default_rng(0))
    model = lm.SGDRegressor(random_state=0).fit(rows, rng.normal(size=2000))
    tracemalloc.start()
    try:
        found = wg.Explainer(model, rows, background=rows).shap(rows[:2])
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    expected = (rows[:2].toarray() - np.asarray(rows.mean(axis=0))) * model.coef_
    np.testing.assert_allclose(found.values, expected, atol=1e-12)
    assert peak < 2000 * 50_000 * 8 / 5
