import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.feature_selection import RFE, RFECV
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeRegressor
from xgboost import XGBRegressor

import whyglass as wg
from whyglass.methods.context import Context
from whyglass.methods.importance.elimination import eliminate_features, elimination_steps

RNG = np.random.default_rng(0)
X = pd.DataFrame(RNG.normal(size=(120, 6)), columns=list("abcdef"))
VALUE = (3 * X.b - 2 * X.e + 0.3 * RNG.normal(size=120)).to_numpy()
LABELS = np.array(["low", "mid", "top"])[np.digitize(VALUE, [-2, 2])]
TEXT = X[list("abce")].assign(
    b=pd.cut(X.b, [-9, -1, 0, 1, 9], labels=list("wxyz")).astype(str), c=np.where(X.c > 0, "p", "q")
)


@pytest.mark.parametrize(
    ("model", "y", "options", "getter"),
    [
        (Ridge(), VALUE, {"scoring": "neg_mean_absolute_error"}, "auto"),
        (LogisticRegression(), LABELS, {"step": 2}, "auto"),
        (DecisionTreeRegressor(max_depth=3, random_state=0), VALUE, {}, "auto"),
        (make_pipeline(StandardScaler(), Ridge()), VALUE, {"step": 4}, "named_steps.ridge.coef_"),
    ],
)
def test_agrees_with_rfecv(model, y, options, getter):
    before = pickle.dumps(model.fit(X, y))
    found = wg.Explainer(model, X, y).eliminate_features(cv=3, **options)
    assert pickle.dumps(model) == before
    peer = RFECV(model, cv=3, importance_getter=getter, **options).fit(X, y)
    frame = found.to_frame()
    np.testing.assert_array_equal(frame.index, peer.cv_results_["n_features"])
    np.testing.assert_allclose(frame["mean"], peer.cv_results_["mean_test_score"])
    np.testing.assert_allclose(frame["std"], peer.cv_results_["std_test_score"])
    assert found.selected == list(X.columns[peer.support_])
    step = options.get("step", 1)
    two = RFE(model, n_features_to_select=2, step=step, importance_getter=getter).fit(X, y)
    assert found.kept(2) == list(X.columns[two.support_])


def encoded(levels, numbers):
    steps = (OneHotEncoder(), levels), (StandardScaler(), numbers)
    return make_pipeline(make_column_transformer(*steps), Ridge())


@pytest.mark.parametrize(
    ("levels", "numbers"),
    [(["b", "c"], ["a", "e"]), (slice(1, 3), [0, -1]), (["b", "c"], [False, False, False, True])],
)
def test_a_column_transformer_loses_the_columns_too(levels, numbers):
    model = encoded(levels, numbers).fit(TEXT, VALUE)
    found = wg.Explainer(model, TEXT, VALUE).eliminate_features(cv=2, step=2)
    assert not found.held_constant
    assert found.kept(2) == ["b", "e"]
    by_hand = cross_val_score(encoded(["b"], ["e"]), TEXT, VALUE, cv=2)
    np.testing.assert_allclose(found.scores[1], by_hand)


def test_a_model_without_coefficients_is_ranked_by_shuffling():
    model = GridSearchCV(KNeighborsRegressor(), {"n_neighbors": [3]}, cv=2).fit(X, VALUE)
    found = wg.Explainer(model, X, VALUE).eliminate_features(cv=2, step=2)
    assert (found.ranked_by, found.selected) == ("permutation importance", ["b", "e"])
    by_hand = cross_val_score(KNeighborsRegressor(3), X[["b", "e"]], VALUE, cv=2)
    np.testing.assert_allclose(found.scores[1], by_hand)


@pytest.mark.parametrize(
    "model",
    [
        make_pipeline(FunctionTransformer(lambda X: X.assign(sum=X.a + X.f)), Ridge(1e-9)),
        HistGradientBoostingRegressor(max_iter=5, monotonic_cst=[0, 1, 0, 0, -1, 0]),
    ],
)
def test_columns_that_the_model_points_at_are_held_constant(model):
    found = wg.Explainer(model.fit(X, VALUE), X, VALUE).eliminate_features(cv=2, step=4)
    assert found.held_constant
    assert found.kept(2) == ["b", "e"]
    by_hand = cross_val_score(model, X.assign(a=0, c=0, d=0, f=0), VALUE, cv=2)
    np.testing.assert_allclose(found.scores[1], by_hand, rtol=1e-6)


def test_a_model_without_a_seed_gives_the_same_numbers_again():
    model = DecisionTreeRegressor(splitter="random").fit(X, VALUE)
    first, second = (wg.Explainer(model, X, VALUE).eliminate_features(cv=2, step=3) for _ in "12")
    np.testing.assert_array_equal(first.scores, second.scores)
    assert model.random_state is None


def test_a_cohort_comes_in_steps_from_all_columns_down():
    context, cohort = Context(Ridge().fit(X, VALUE), X, VALUE), np.flatnonzero(X.a > 0)
    assert next(elimination_steps(context, cv=2, rows=cohort)).counts.tolist() == [6]
    peer = RFECV(Ridge(), cv=2).fit(X.iloc[cohort], VALUE[cohort])
    found = eliminate_features(context, cv=2, rows=cohort).to_frame()
    np.testing.assert_allclose(found["mean"], peer.cv_results_["mean_test_score"])


def test_what_cannot_be_refitted_says_so():
    ridge = Ridge().fit(X, VALUE)
    stopped = XGBRegressor(n_estimators=3, early_stopping_rounds=1)
    stopped.fit(X, VALUE, eval_set=[(X, VALUE)], verbose=False)
    frozen = make_pipeline(FrozenEstimator(StandardScaler().fit(X)), Ridge()).fit(X, VALUE)
    for model, y, message in [
        (ridge.predict, VALUE, "cannot be refitted"),
        (stopped.get_booster(), VALUE, "Booster cannot be refitted"),
        (stopped, VALUE, "could not be refitted.*early stopping"),
        (frozen, VALUE, "frozen"),
        (ridge, None, "needs the true values"),
    ]:
        with pytest.raises((TypeError, ValueError), match=message):
            wg.Explainer(model, X, y).eliminate_features()
    with pytest.raises(ValueError, match="step must be a positive whole number"):
        wg.Explainer(ridge, X, VALUE).eliminate_features(step=0.5)
