"""Trees past depth 100, with over 64 columns on a path, in the methods other than SHAP values."""

import numpy as np
import pandas as pd
import pytest
from known_faults import checks
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.inspection import permutation_importance

import whyglass as wg
from whyglass.methods.importance import sum_scores

RNG = np.random.default_rng(0)
X = pd.DataFrame((RNG.random((400, 300)) < 0.005) * RNG.random((400, 300))).add_prefix("c")
X["c0"] = RNG.integers(4, size=400) * (RNG.random(400) < 0.1)
Y = RNG.normal(size=400)
MODEL = ExtraTreesRegressor(10, max_features=1, random_state=0).fit(X, Y)


def test_the_trees_are_as_deep_as_is_claimed():
    assert max(tree.get_depth() for tree in MODEL) > 100


@pytest.mark.parametrize("check", [checks.pdp, checks.ale, checks.counterfactuals, checks.cohort])
def test_methods_agree_with_the_model(check):
    check(checks.Case(MODEL, X, Y))


def test_shuffles_down_the_trees_score_as_in_scikit_learn(monkeypatch):
    monkeypatch.setattr(sum_scores, "FEWEST_PREDICTIONS", 0)
    found = wg.Explainer(MODEL, X[:60], Y[:60]).permutation_importance(n_repeats=1)
    assert found.method == "trees"
    expected = permutation_importance(MODEL, X[:60], Y[:60], n_repeats=1, random_state=0)
    np.testing.assert_allclose(found.drops, expected.importances, atol=1e-9)


def test_interactions_equal_brute_force_over_the_columns_that_differ():
    rows = X[(X != 0).sum(axis=1).between(2, 4)]
    row, background = rows[:1], rows[1:2]
    differ = X.columns[(row.to_numpy() != background.to_numpy())[0]]

    def narrowed(some):
        whole = pd.concat([row] * len(some), ignore_index=True)
        return MODEL.predict(whole.assign(**{name: some[name].to_numpy() for name in differ}))

    expected = checks.brute_force(
        narrowed, row[differ], background[differ], checks.shapley_interactions
    )
    found = wg.Explainer(MODEL, X, background=background).interactions(row).values
    at = X.columns.get_indexer(differ)
    np.testing.assert_allclose(found[:, at][:, :, at], expected, atol=1e-10)
    assert np.abs(found).sum() == pytest.approx(np.abs(expected).sum())


def test_interactions_by_cover_add_up_to_the_prediction():
    found = wg.Explainer(MODEL, X, background="tree_path").interactions(X[:3]).values
    np.testing.assert_allclose(found.sum(axis=(1, 2)), MODEL.predict(X[:3]) - Y.mean(), atol=1e-9)
