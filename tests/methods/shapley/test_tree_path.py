"""Path-dependent values against shap's, and against each library's own."""

import numpy as np
import pytest
import shap
from catboost import CatBoostRegressor, Pool
from lightgbm import LGBMClassifier, LGBMRegressor
from oracles import tree_models
from oracles.random_forests import worths
from oracles.shapley import shapley
from sklearn import ensemble
from sklearn.datasets import make_classification
from sklearn.linear_model import Ridge
from sklearn.tree import DecisionTreeRegressor
from xgboost import XGBClassifier, XGBRegressor

import whyglass as wg
from whyglass import trees

X, LABEL = make_classification(400, 12, n_informative=8, n_classes=3, random_state=0)
X = X.astype(np.float32).astype(float)
GAPPY = np.where(np.random.default_rng(0).random(X.shape) < 0.1, np.nan, X)
VALUE = X[:, 0] * X[:, 1] + X[:, 2]
FEW = {"n_estimators": 8, "random_state": 0}

CASES = {
    "tree": (DecisionTreeRegressor(random_state=0), X, VALUE),
    "forest": (ensemble.RandomForestClassifier(**FEW), X, LABEL),
    "forest, missing": (ensemble.RandomForestRegressor(**FEW), GAPPY, VALUE),
    "extra trees": (ensemble.ExtraTreesRegressor(**FEW), X, VALUE),
    "boosting": (ensemble.GradientBoostingClassifier(**FEW), X, LABEL > 0),
    "histogram boosting": (ensemble.HistGradientBoostingRegressor(max_iter=8), GAPPY, VALUE),
    "xgboost": (XGBRegressor(**FEW), GAPPY, VALUE),
    "xgboost, two classes": (XGBClassifier(**FEW), GAPPY, LABEL > 0),
    "xgboost, three classes": (XGBClassifier(**FEW), GAPPY, LABEL),
    "lightgbm": (LGBMRegressor(**FEW, verbose=-1), GAPPY, VALUE),
    "lightgbm, three classes": (LGBMClassifier(**FEW, verbose=-1), GAPPY, LABEL),
}


@pytest.mark.parametrize("name", CASES)
def test_values_and_interactions_equal_shaps(name):
    model, data, y = CASES[name]
    ex = wg.Explainer(model.fit(data, y), data, background="tree_path")
    peer = shap.TreeExplainer(model)
    expected = peer.shap_values(data)
    expected = expected[..., -1] if expected.ndim == 3 else expected
    for count in (1, 20, 400):  # each takes another kernel
        result = ex.shap(data[:count])
        assert result.method == "tree, path-dependent"
        np.testing.assert_allclose(result.values, expected[:count], atol=1e-5)
    assert result.base == pytest.approx(np.ravel(peer.expected_value)[-1], abs=1e-5)

    pairs = peer.shap_interaction_values(data[:5])
    pairs = pairs[..., -1] if pairs.ndim == 4 else pairs
    for rows in (data[:5], data):
        np.testing.assert_allclose(ex.interactions(rows).values[:5], pairs, atol=1e-5)


@pytest.mark.parametrize("name", tree_models.cases(readable=True))
def test_values_equal_brute_force_over_the_covers(name):
    model, data = tree_models.CONFIGURATIONS[name]()
    ex = wg.Explainer(model, data, background="tree_path")
    result = ex.shap()
    assert result.method == "tree, path-dependent"

    ensemble = trees.read(model)
    forest = ensemble.forest(ex._context.output().index)
    players = ensemble.source.max(initial=-1) + 1
    for i, worth in enumerate(worths(forest, ensemble.source, ensemble.encode(data)[:2], [])):
        np.testing.assert_allclose(result.values[i, :players], shapley(worth, players), atol=1e-9)


def test_values_equal_catboosts_own_although_many_leaves_have_no_cover():
    # For depthwise trees with such leaves, CatBoost's own values do not add up to its prediction.
    model = CatBoostRegressor(iterations=8, verbose=0, allow_writing_files=False)
    model.fit(X, VALUE)
    expected = model.get_feature_importance(Pool(X), type="ShapValues")
    result = wg.Explainer(model, X, background="tree_path").shap()
    np.testing.assert_allclose(result.values, expected[:, :-1], atol=1e-8)
    assert result.base == pytest.approx(expected[0, -1])


def test_a_model_without_trees_is_refused():
    with pytest.raises(ValueError, match="needs a tree model"):
        wg.Explainer(Ridge().fit(X, VALUE), X, background="tree_path").shap()
