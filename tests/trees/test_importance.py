"""Gain, cover and frequency against each library's own figures."""

import numpy as np
import pandas as pd
import pytest
from oracles.tree_models import CONFIGURATIONS, cases
from sklearn.linear_model import Ridge

from whyglass.trees import importance


def named(*prefixes, without=()):
    return [case for case in cases() if case.startswith(prefixes) and not case.endswith(without)]


def shares(gain):
    return gain / (gain.sum() or 1)


@pytest.mark.parametrize("name", named("tree", "forest", "extra", "adaboost", "boosting"))
def test_scikit_learn(name):
    model, _ = CONFIGURATIONS[name]()
    found = importance(model)
    np.testing.assert_allclose(shares(found.gain), model.feature_importances_, atol=1e-12)
    trees = [member.tree_ for member in np.ravel(getattr(model, "estimators_", [model]))]
    for column in range(model.n_features_in_):
        weights = [w for own in trees for w in own.weighted_n_node_samples[own.feature == column]]
        assert found.frequency[column] == len(weights)
        assert found.cover[column] == pytest.approx(sum(weights))


@pytest.mark.parametrize("name", named("bagging"))
def test_bagging_averages_its_trees_as_a_forest_does(name):
    model, _ = CONFIGURATIONS[name]()
    expected = np.zeros(model.n_features_in_)
    for member, columns in zip(model.estimators_, model.estimators_features_, strict=True):
        np.add.at(expected, columns, member.feature_importances_)
    np.testing.assert_allclose(shares(importance(model).gain), shares(expected), atol=1e-12)


def test_histogram_boosting_names_the_column_behind_a_moved_category():
    template, X = CONFIGURATIONS["hist-categories"]()
    X = pd.concat([X] * 3)
    model = type(template)(max_iter=1, min_samples_leaf=1).fit(X, X["size"] == 7)
    found = importance(model)
    assert found.gain.argmax() == 3
    # A perfect split of two classes gains as much as there are rows.
    assert found.gain[3] == pytest.approx(len(X), rel=1e-5)
    assert (found.cover[3], found.frequency[3]) == (len(X), 1)


@pytest.mark.parametrize("name", named("xgboost"))
def test_xgboost(name):
    model, X = CONFIGURATIONS[name]()
    booster = model.get_booster() if hasattr(model, "get_booster") else model
    if name == "xgboost-early-stopping":
        assert model.best_iteration + 1 < booster.num_boosted_rounds()
        booster = booster[: model.best_iteration + 1]
    names = booster.feature_names or [f"f{k}" for k in range(X.shape[1])]
    for found, kind in zip(importance(model), ["total_gain", "total_cover", "weight"], strict=True):
        scores = booster.get_score(importance_type=kind)
        np.testing.assert_allclose(found, [scores.get(own, 0) for own in names], rtol=1e-5)


@pytest.mark.parametrize("name", named("lightgbm"))
def test_lightgbm(name):
    model, X = CONFIGURATIONS[name]()
    booster, found = getattr(model, "booster_", model), importance(model)
    # The model's text keeps six digits of each gain.
    np.testing.assert_allclose(found.gain, booster.feature_importance("gain"), rtol=1e-5)
    np.testing.assert_array_equal(found.frequency, booster.feature_importance("split"))
    counts = booster.trees_to_dataframe().groupby("split_feature")["count"].sum()
    np.testing.assert_array_equal(found.cover, counts.reindex(booster.feature_name(), fill_value=0))
    assert len(found.gain) == X.shape[1]


@pytest.mark.parametrize("name", named("catboost", without=("text",)))
def test_catboost(name):
    model, _ = CONFIGURATIONS[name]()
    expected = model.get_feature_importance(type="PredictionValuesChange")
    np.testing.assert_allclose(100 * shares(importance(model).gain), expected, atol=1e-8)


def test_a_level_of_a_symmetric_tree_is_one_split_that_every_row_reaches():
    model, _ = CONFIGURATIONS["catboost-combinations"]()
    found, n_splits = importance(model), np.log2(model.get_tree_leaf_counts()).sum()
    assert found.frequency.sum() == pytest.approx(n_splits)
    np.testing.assert_allclose(found.cover, 240 * found.frequency)


def test_without_splits_to_read_there_is_none():
    assert importance(Ridge().fit(np.eye(3), np.arange(3))) is None
    assert importance(CONFIGURATIONS["catboost-text"]()[0]) is None
