"""The fast routes to ICE curves, against predicting every point."""

from collections import Counter

import numpy as np
import pytest
from oracles import pipeline_models, tree_models
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

from whyglass.methods.context import Context
from whyglass.methods.effects.curves import curves
from whyglass.methods.effects.tree_curves import tree_curves
from whyglass.methods.trees import trees_of

PIPELINES = [name for name, route in pipeline_models.ROUTES.items() if route == "tree"]
LINEAR = [name for name, route in pipeline_models.ROUTES.items() if route == "linear"]


@pytest.mark.parametrize("name", [*tree_models.cases(readable=True), *PIPELINES])
def test_curves_and_surfaces_equal_the_models_predictions(name):
    context = Context(*(tree_models.CONFIGURATIONS | pipeline_models.CONFIGURATIONS)[name]())
    rows, outputs = context.table.take(slice(15)), range(len(context.model.outputs))
    for columns in [(1,), (rows.width - 1, 0)]:
        grids = {j: context.column(j).grid(6) for j in columns}
        margins = tree_curves(context, trees_of(context), rows, grids, outputs, outputs)
        traced = context.model.link.inverse(margins.T).T
        expected = context.model.predict(rows.vary(grids)).T.reshape(traced.shape)
        np.testing.assert_allclose(traced, expected, rtol=1e-5, atol=1e-5)


@pytest.mark.parametrize("name", LINEAR)
def test_a_linear_models_curves_come_from_its_terms(name, monkeypatch):
    context = Context(*pipeline_models.CONFIGURATIONS[name]())
    rows, outputs = context.table.take(slice(15)), list(range(len(context.model.outputs)))
    monkeypatch.setattr("whyglass.methods.effects.curves.FEW_POINTS", 0)
    monkeypatch.setattr("whyglass.methods.effects.curves.progress", None)  # the other way uses it
    for columns in [(1,), (rows.width - 1, 0)]:
        grids = {j: context.column(j).grid(6) for j in columns}
        found = curves(context, rows, grids, outputs)
        expected = context.model.predict(rows.vary(grids)).T.reshape(found.shape)
        np.testing.assert_allclose(found, expected, atol=1e-10)


def test_a_model_that_is_not_its_trees_is_asked_itself():
    class Doubled(RandomForestRegressor):
        def predict(self, X):
            return 2 * super().predict(X)

    X = np.random.default_rng(0).normal(size=(400, 3))
    model = Doubled(3, random_state=0).fit(X, X[:, 0])
    context = Context(model, X)
    found = curves(context, context.table, {0: [-1, 0, 1]}, [0])
    np.testing.assert_allclose(found[0, :, 2], model.predict(X * [0, 1, 1] + [1, 0, 0]))


@pytest.mark.parametrize("kind", [LogisticRegression, DecisionTreeClassifier])
def test_a_model_is_asked_no_more_often_for_more_classes(kind, monkeypatch):
    X, calls = np.random.default_rng(0).normal(size=(200, 4)), Counter()
    for classes in (3, 20):
        model = kind().fit(X, np.arange(200) % classes)
        context = Context(model, X)
        grids = {1: context.column(1).grid(10)}
        curves(context, context.table, grids, range(classes))  # each class's route is built once
        answer = context.model.answer
        monkeypatch.setattr(
            context.model,
            "answer",
            lambda *args, k=classes, ask=answer, **more: calls.update([k]) or ask(*args, **more),
        )
        found = curves(context, context.table, grids, range(classes))
        expected = model.predict_proba(context.table.vary(grids).native).T
        np.testing.assert_allclose(found.ravel(), expected.ravel(), atol=1e-10)
    assert calls[20] == calls[3] > 0
