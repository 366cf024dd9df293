import numpy as np
import pytest
from catboost import CatBoostClassifier
from lightgbm import LGBMClassifier
from oracles.pipeline_models import CONFIGURATIONS
from oracles.shapley import brute_force
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import GradientBoostingClassifier, StackingClassifier, VotingClassifier
from sklearn.exceptions import NotFittedError
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV, RandomizedSearchCV
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from xgboost import XGBClassifier

import whyglass as wg
from whyglass.models.unwrapping import unwrap

X = np.random.default_rng(0).normal(size=(30, 3))
Y = X[:, 0] + X[:, 1] > 0


class Subclass(GradientBoostingClassifier):
    pass


@pytest.mark.parametrize(
    "model",
    [
        LogisticRegression(),
        Subclass(),
        XGBClassifier(),
        LGBMClassifier(),
        CatBoostClassifier(),
        make_pipeline(StandardScaler(), LogisticRegression()),
        GridSearchCV(LogisticRegression(), {"C": [1]}),
        make_pipeline(StandardScaler(), GridSearchCV(LogisticRegression(), {"C": [1]})),
        make_pipeline(StandardScaler(), LogisticRegression().fit(X, Y)),
        CalibratedClassifierCV(),
        VotingClassifier([("a", LogisticRegression())]),
        StackingClassifier([("a", LogisticRegression())]),
    ],
    ids=lambda model: type(model).__name__,
)
def test_an_unfitted_model_is_refused(model):
    with pytest.raises(NotFittedError, match="is not fitted"):
        wg.Explainer(model, X)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (Ridge, "Ridge is a class"),
        (None, "not NoneType"),
        ("model.pkl", "not str"),
        (make_pipeline(StandardScaler()).fit(X), "not StandardScaler"),
    ],
)
def test_what_cannot_predict_is_refused(model, message):
    with pytest.raises(TypeError, match=message):
        wg.Explainer(model, X)


@pytest.mark.parametrize("scoring", [None, ["r2", "neg_max_error"]])
def test_a_search_that_kept_no_model_is_refused(scoring):
    search = GridSearchCV(Ridge(), {"alpha": [1]}, scoring=scoring, refit=False, cv=2).fit(X, Y)
    with pytest.raises(ValueError, match="refit=True"):
        wg.Explainer(search, X)


def test_labels_coded_otherwise_are_refused():
    with pytest.raises(ValueError, match=r"y holds .*'yes'.*classes are False, True"):
        wg.Explainer(LogisticRegression().fit(X, Y), X, np.where(Y, "yes", "no"))


def test_searches_frozen_models_and_pipelines_open_at_any_depth():
    inner = make_pipeline(StandardScaler(), Ridge())
    search = RandomizedSearchCV(inner, {"ridge__alpha": [1, 9]}, n_iter=2, cv=2)
    outer = Pipeline([("a", StandardScaler()), ("b", "passthrough"), ("c", None), ("d", search)])
    steps, final = unwrap(FrozenEstimator(outer.fit(X, Y)))
    assert steps == [outer[0], search.best_estimator_[0]]
    assert final is search.best_estimator_[1]


class SquaredSearch(GridSearchCV):
    def predict(self, X):
        return super().predict(X) ** 2


class SquaredPipeline(Pipeline):
    def predict(self, X):
        return super().predict(X) ** 2


@pytest.mark.parametrize(
    "model", [SquaredSearch(Ridge(), {"alpha": [1]}, cv=2), SquaredPipeline([("a", Ridge())])]
)
def test_a_subclass_that_predicts_in_its_own_way_stays_whole(model):
    found = wg.Explainer(model.fit(X, Y), X).shap(X[:2])
    np.testing.assert_allclose(found.values, brute_force(model.predict, X[:2], X), atol=1e-9)


def test_a_tuned_threshold_keeps_its_probabilities():
    model = FixedThresholdClassifier(LogisticRegression(), threshold=0.9).fit(X, Y)
    found = wg.Explainer(model, X).shap(X[:2])
    np.testing.assert_allclose(found.output, model.predict_proba(X[:2])[:, 1])


@pytest.mark.parametrize(
    "name",
    [
        "search over a Pipeline",
        "search inside a Pipeline",
        "calibrated Pipeline",
        "log of the target",
        "soft voting",
        "stacking",
    ],
)
def test_wrappers_are_explained_as_the_outer_model(name):
    model, rows = CONFIGURATIONS[name]()

    def outer(rows):
        classifies = hasattr(model, "predict_proba")
        return model.predict_proba(rows)[:, -1] if classifies else model.predict(rows)

    found = wg.Explainer(model, rows.iloc[:8, ::-1]).shap(rows[1:3])
    assert found.scale == "prediction"
    np.testing.assert_allclose(found.prediction, outer(rows[1:3]))
    right = brute_force(outer, rows[1:3], rows[:8])
    np.testing.assert_allclose(found.values[:, ::-1], right, atol=1e-6)
