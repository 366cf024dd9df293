"""Offering some columns makes one player of the rest, and changes no prediction."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from oracles import pipeline_models
from oracles.shapley import coalition_worths, shapley
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier

from whyglass.methods.context import Context
from whyglass.methods.counterfactuals import counterfactuals
from whyglass.methods.importance.elimination import eliminate_features
from whyglass.methods.importance.permutation import permutation_importance
from whyglass.methods.offering import offer
from whyglass.methods.shapley.values import explain

RNG = np.random.default_rng(0)
X = pd.DataFrame(RNG.normal(size=(200, 4)), columns=["a", "b", "c", "other columns"])
Y = (X.a + X.c > 0).astype(int)


@pytest.mark.parametrize("name", pipeline_models.CONFIGURATIONS)
def test_values_are_those_of_the_game_in_which_the_rest_play_together(name):
    model, data = pipeline_models.CONFIGURATIONS[name]()
    context = Context(model, data, background=data[20:30])
    narrowed = offer(context, [data.columns[2], data.columns[0]])
    result = explain(narrowed, narrowed.row(5), narrowed.output())
    # A step that combines only columns of the rest no longer closes the fast route.
    assert result.method.startswith((pipeline_models.ROUTES[name], "tree", "linear"))

    def output(rows):
        return context.model.evaluate(context.rows(rows), context.output())

    worth = coalition_worths(output, data.iloc[[5]], data[20:30])
    teams = [{2}, {0}, set(range(data.shape[1])) - {0, 2}]
    joined = {
        frozenset(k for k, team in enumerate(teams) if team <= coalition): value
        for coalition, value in worth.items()
        if all(team <= coalition or not team & coalition for team in teams)
    }
    np.testing.assert_allclose(result.values[0], shapley(joined, 3), atol=1e-5)


@pytest.mark.parametrize("container", [np.array, sparse.csr_array, lambda X: pl.DataFrame(X)])
def test_every_container_keeps_its_predictions(container):
    data = container(X)
    model = RandomForestClassifier(5, random_state=0).fit(data, Y)
    narrowed = offer(Context(model, data, Y), [1])
    np.testing.assert_array_equal(narrowed.model.predict(narrowed.table), model.predict_proba(data))


def test_other_methods_take_the_rest_as_one_column_that_is_never_advised():
    model = RandomForestClassifier(10, random_state=0).fit(X, Y)
    narrowed = offer(Context(model, X, Y), ["a", "b"])
    assert narrowed.table.names == ("a", "b", "(other columns)")
    importance = permutation_importance(narrowed, None, 3, None, None).to_frame()["mean"]
    assert importance["b"] < 0.05 < 0.15 < importance["(other columns)"]
    assert {"a", "(other columns)"} <= set(eliminate_features(narrowed, cv=2).selected)
    found = counterfactuals(narrowed, narrowed.row(0), 1 - Y[0], (), {}, 3, None)
    assert {column for edits in found.edits for column, _ in edits} in ({0}, {0, 1})


def test_bad_choices_are_named():
    context = Context(lambda rows: rows.a, X)
    with pytest.raises(ValueError, match="no column 'z'"):
        offer(context, ["a", "z"])
    with pytest.raises(ValueError, match="at least one"):
        offer(context, [])
