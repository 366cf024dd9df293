"""Working memory, as NumPy reports it, and the rows that reach the model."""

import tracemalloc

import numpy as np
import pytest
from joblib import parallel_config
from oracles.shapley import brute_force
from scipy import sparse
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeRegressor

import whyglass as wg
from whyglass.models.model import Model

ROWS = 1_000_000
RNG = np.random.default_rng(0)


def measured(call):
    """The result, and the most memory that the call held besides its values."""
    tracemalloc.start()
    try:
        with parallel_config(n_jobs=64):
            result = call()
        return result, tracemalloc.get_traced_memory()[1] - result.values.nbytes
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("model", "width", "call"),
    [
        (DecisionTreeRegressor(max_depth=4), 70, "shap"),  # made dense, these rows take 560 MB
        (Ridge(), 70, "shap"),
        (DecisionTreeRegressor(max_depth=4), 6, "interactions"),
    ],
)
def test_a_million_sparse_rows_need_little_memory_and_one_prediction_each(
    model, width, call, monkeypatch
):
    few = sparse.random_array((1000, width), density=2 / width, format="csr", rng=0)
    X = few[np.arange(ROWS) % 1000]
    explain = getattr(
        wg.Explainer(model.fit(few, few.sum(axis=1) ** 2), X, background=few[:9]), call
    )
    expected = explain(few).values
    asked, answer = [], Model.answer
    monkeypatch.setattr(
        Model,
        "answer",
        lambda *args, **options: (asked.append(args[2]), answer(*args, **options))[1],
    )
    result, extra = measured(explain)
    assert extra < 300e6
    assert ROWS <= sum(asked) < 1.01 * ROWS
    np.testing.assert_allclose(result.values[-1000:], expected, atol=1e-12)


def test_blocks_shrink_where_a_pipeline_makes_the_rows_wide():
    X = np.column_stack([np.arange(16_000) % 5000, RNG.normal(size=16_000)])
    encoder = OneHotEncoder(categories=[np.arange(5000)], sparse_output=False)
    steps = make_column_transformer((encoder, [0]), remainder="passthrough")
    model = make_pipeline(steps, DecisionTreeRegressor(max_depth=2)).fit(X[:50], X[:50, 1])
    ex = wg.Explainer(model, X, background=X[:5])
    ex.shap(X[:1000])
    result, extra = measured(ex.shap)
    assert result.method == "tree"
    assert extra < 300e6

    model = make_pipeline(steps, DummyRegressor()).fit(X[:50], X[:50, 1])
    ex = wg.Explainer(model, X[:50], background=X[-200:])
    result, extra = measured(ex.shap)
    assert result.method.startswith("model-agnostic")
    assert extra < 300e6


def test_the_model_agnostic_route_holds_no_more_for_more_rows():
    X = RNG.normal(size=(400, 6))
    ex = wg.Explainer(lambda rows: rows.prod(axis=1), X, background=X[:40])
    (_, for_few), (_, for_many) = measured(lambda: ex.shap(X[:100])), measured(ex.shap)
    assert for_many < 1.1 * for_few < 100e6


def test_the_empty_columns_of_wide_sparse_rows_are_never_played():
    narrow = RNG.integers(3, size=(9, 6)) * 1.0
    narrow[:, 5] = 7  # stored everywhere, so the model needs it though it never differs
    places = np.arange(6) * 40_000
    rows, columns = np.nonzero(narrow)
    X = sparse.csr_array((narrow[rows, columns], (rows, places[columns])), shape=(9, 250_000))

    def formula(cells):
        return np.tanh(cells[:, :3].prod(axis=1) - cells[:, 3] * cells[:, 4]) * cells[:, 5]

    ex = wg.Explainer(lambda part: formula(part[:, places].toarray()), X)
    result = ex.shap(X[:2])
    np.testing.assert_allclose(
        result.values[:, places], brute_force(formula, narrow[:2], narrow), atol=1e-12
    )
    assert not np.delete(result.values, places, axis=1).any()


def test_sampled_values_are_the_same_for_sparse_and_dense_rows():
    X = sparse.random_array((12, 200), density=0.05, format="csr", rng=0)
    weights = RNG.normal(size=200)
    found, expected = (
        wg.Explainer(lambda part: np.tanh(part @ weights), rows).shap(budget=1500)
        for rows in (X, X.toarray())
    )
    assert not found.exact
    np.testing.assert_allclose(found.values, expected.values, atol=1e-12)
    np.testing.assert_allclose(found.stderr, expected.stderr, atol=1e-12)
