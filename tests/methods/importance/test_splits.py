import numpy as np
import pandas as pd
import pytest
from catboost import CatBoostRegressor
from lightgbm import LGBMClassifier
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeRegressor
from xgboost import XGBClassifier

import whyglass as wg

RNG = np.random.default_rng(0)
X = pd.DataFrame(RNG.normal(size=(200, 4)), columns=list("abcd")).assign(d=1.0)
VALUE = X.a + X.b * X.c
THREE = np.digitize(VALUE, [-0.5, 0.5])


def totals(model, rows):
    return wg.Explainer(model, rows[rows.columns[::-1]]).tree_importance().to_frame().iloc[::-1]


def test_xgboost_behind_one_hot_is_summed_by_column():
    rows = X.assign(b=pd.cut(X.b, 4, labels=list("wxyz")).astype(str))
    encoder = make_column_transformer((OneHotEncoder(), ["b"]), remainder="passthrough")
    model = make_pipeline(encoder, XGBClassifier(n_estimators=5)).fit(rows, THREE)
    found = totals(model, rows)
    for ours, theirs in {
        "gain": "total_gain",
        "cover": "total_cover",
        "frequency": "weight",
    }.items():
        own = model[-1].get_booster().get_score(importance_type=theirs)
        by_feature = pd.Series([own.get(f"f{k}", 0) for k in range(7)], list("bbbbacd"))
        np.testing.assert_allclose(found[ours], by_feature.groupby(level=0).sum(), rtol=1e-5)


def test_lightgbm():
    model = LGBMClassifier(n_estimators=5, verbose=-1, n_jobs=1).fit(X, THREE)
    found = totals(model, X)
    np.testing.assert_allclose(found["gain"], model.booster_.feature_importance("gain"), rtol=1e-5)
    np.testing.assert_array_equal(found["frequency"], model.booster_.feature_importance("split"))


@pytest.mark.parametrize(
    "model",
    [
        DecisionTreeRegressor(max_depth=4),
        GradientBoostingRegressor(n_estimators=5),
        CatBoostRegressor(10, verbose=0, allow_writing_files=False),
    ],
)
def test_shares_of_gain_are_the_models_own_importances(model):
    gain, own = totals(model.fit(X, VALUE), X)["gain"], model.feature_importances_
    np.testing.assert_allclose(gain / gain.sum(), own / own.sum(), atol=1e-6)


def test_other_models_are_sent_to_permutation_importance():
    with pytest.raises(TypeError, match=r"Ridge.*permutation_importance"):
        totals(Ridge().fit(X, VALUE), X)
    with pytest.raises(ValueError, match="PCA combines columns"):
        totals(make_pipeline(PCA(2), DecisionTreeRegressor()).fit(X, VALUE), X)
