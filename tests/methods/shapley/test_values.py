"""SHAP values and interactions through the public API, against brute force through ``predict``."""

import numpy as np
import pandas as pd
import pytest
from oracles import pipeline_models, tree_models
from oracles.shapley import coalition_worths, shapley, shapley_interactions

import whyglass as wg
from whyglass.methods.shapley.values import sweep


def take(X, positions):
    return X.iloc[positions] if isinstance(X, pd.DataFrame) else X[np.asarray(positions)]


def own_output(ex, scale):
    """The model's own answer for the target. The heads are tested against each library."""
    context = ex._context
    model, index = context.model, context.output().index
    function = model.head.margin if scale == "auto" and model.head.margin else model.head.predict

    def answer(rows):
        count = rows.shape[0]
        for step in model.steps:
            rows = step.transform(rows)
        return np.asarray(function(rows)).reshape(count, -1)[:, index]

    return answer


def check(model, X, rows, route, scale="auto"):
    background = take(X, range(3, 48, 4))
    ex = wg.Explainer(model, X, background=background, scale=scale)
    result = ex.shap(rows)
    assert result.method.startswith(route), result.method
    assert result.exact

    count = X.shape[1]
    function = own_output(ex, scale)
    games = [coalition_worths(function, take(rows, [i]), background) for i in range(rows.shape[0])]
    close = {"rtol": 0, "atol": 3e-6 * max(1, np.abs(result.output).max())}
    np.testing.assert_allclose(result.values, [shapley(game, count) for game in games], **close)
    np.testing.assert_allclose(result.output, function(rows), **close)
    np.testing.assert_allclose(result.base, games[0][frozenset()], **close)
    if route == "tree":
        expected = [shapley_interactions(game, count) for game in games]
        np.testing.assert_allclose(ex.interactions(rows).values, expected, **close)
        # Many rows at once go through other kernels.
        many = ex.shap(take(rows, np.arange(600) % rows.shape[0]))
        assert many.method == result.method
        np.testing.assert_allclose(many.values[: rows.shape[0]], result.values, atol=1e-10)
    return ex


@pytest.mark.parametrize("name", tree_models.cases())
def test_tree_models_equal_brute_force_on_rows_that_lie_on_thresholds(name):
    model, X = tree_models.CONFIGURATIONS[name]()
    edge_rows = tree_models.on_thresholds(model, X)
    rows = take(edge_rows, np.linspace(0, edge_rows.shape[0] - 1, 3).astype(int))
    unreadable = name in tree_models.UNREADABLE
    ex = check(model, X, rows, "model-agnostic, enumerated (" if unreadable else "tree")
    if not unreadable:
        # Every one of the rows passes the check against the model.
        assert ex.shap(edge_rows).method == "tree"


@pytest.mark.parametrize("name", pipeline_models.CONFIGURATIONS)
def test_pipelines_equal_brute_force_in_the_users_columns(name):
    model, X = pipeline_models.CONFIGURATIONS[name]()
    rows = X.iloc[[0, X.isna().sum(axis=1).argmax()]]
    ex = check(model, X, rows, pipeline_models.ROUTES[name])

    context = ex._context
    row = context.row(1)
    for j in range(X.shape[1]):
        stops = context.column(j).grid(5)
        swept = sweep(context, row, j, stops, context.output())
        np.testing.assert_allclose(swept.values, ex.shap(swept.rows.native).values, atol=1e-9)


@pytest.mark.parametrize("name", pipeline_models.CONFIGURATIONS)
def test_the_prediction_scale_explains_the_outer_models_own_answer(name):
    model, X = pipeline_models.CONFIGURATIONS[name]()
    result = wg.Explainer(model, X, background=X[:8], scale="prediction").shap(X.iloc[[9]])
    for method in ("predict_proba", "decision_function", "predict"):
        if hasattr(model, method):
            break

    def answer(rows):
        answers = getattr(model, method)(rows).reshape(len(rows), -1)
        return answers[:, 0 if method == "predict" else -1]

    expected = shapley(coalition_worths(answer, X.iloc[[9]], X[:8]), X.shape[1])
    assert result.scale == ("raw" if method == "decision_function" else "prediction")
    np.testing.assert_allclose(result.values[0], expected, atol=3e-6 * max(1, abs(result.base)))
