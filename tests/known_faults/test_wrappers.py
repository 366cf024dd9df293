"""The outer model's output is what every method explains, and on a scale that it names."""

from functools import cache
from itertools import product

import numpy as np
import pandas as pd
import pytest
from known_faults import checks, loans, panels
from known_faults.checks import Case
from known_faults.loans import CODES, SCORE, X
from lightgbm import LGBMRegressor
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import TransformedTargetRegressor
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression, TweedieRegressor
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import whyglass as wg

GOOD = np.where(SCORE > 0, 100, 99)
CLAIM = 800 * np.exp(SCORE.to_numpy() / 2)
LABELS = np.array(["high", "low", "mid"])
TREE = DecisionTreeClassifier(min_samples_leaf=5, random_state=0)


def searched():
    pipeline = make_pipeline(StandardScaler(), LogisticRegression())
    model = GridSearchCV(pipeline, {"standardscaler__with_mean": [True, False]}, cv=2).fit(X, GOOD)
    return Case(model, X, GOOD, 99, margin=lambda rows: -model.decision_function(rows))


def calibrated():
    return Case(CalibratedClassifierCV(TREE, cv=2).fit(X, GOOD), X, GOOD, 100)


def thresholded():
    frozen = FrozenEstimator(DecisionTreeClassifier(min_samples_leaf=9).fit(X, GOOD))
    return Case(FixedThresholdClassifier(frozen, threshold=0.9).fit(X, GOOD), X, GOOD, 100)


def transformed():
    inner = DecisionTreeRegressor(max_depth=3, random_state=0)
    model = TransformedTargetRegressor(inner, func=np.log, inverse_func=np.exp)
    return Case(model.fit(X, CLAIM), X, CLAIM)


def log_linked(model):
    model.fit(X, CLAIM)
    return Case(model, X, CLAIM, margin=lambda rows: np.log(model.predict(rows)), tolerance=1e-6)


def boosted_tweedie():
    options = {"n_estimators": 8, "min_child_samples": 4, "verbose": -1, "n_jobs": 1}
    return log_linked(LGBMRegressor(objective="tweedie", **options))


def linear_tweedie():
    return log_linked(make_pipeline(StandardScaler(), TweedieRegressor(power=1.5)))


def function():
    model = three_classes()
    return Case(lambda rows: model.predict_proba(rows), X, LABELS[CODES], "low", own=model)


@cache
def three_classes():
    return DecisionTreeClassifier(min_samples_leaf=5, random_state=0).fit(X, LABELS[CODES])


CLASSIFIERS = [cache(build) for build in (searched, calibrated, thresholded, function)]
REGRESSORS = [cache(build) for build in (transformed, boosted_tweedie, linear_tweedie)]


@pytest.mark.parametrize(
    ("build", "check"),
    [
        *product(CLASSIFIERS + REGRESSORS, [*checks.METHODS, panels.sweeps]),
        *product(CLASSIFIERS, [checks.boundaries]),
        *product([CLASSIFIERS[-1], REGRESSORS[1]], [checks.charts, panels.requests]),
        *product([CLASSIFIERS[-1], *REGRESSORS[:2]], [panels.saved_page]),
        (REGRESSORS[1], checks.interactions),
    ],
)
def test_every_method(build, check):
    check(build())


@pytest.mark.parametrize("build", [CLASSIFIERS[1], REGRESSORS[0]])
def test_the_inner_trees_never_stand_in_for_the_outer_model(build):
    with pytest.raises(ValueError, match="tree"):
        build().ex.interactions()


@pytest.mark.parametrize("build", REGRESSORS[1:])
def test_a_log_scale_is_named_wherever_its_values_are_shown(build):
    case = build()
    values, prediction = case.ex.shap(), case.predict(X)[checks.ROW]
    assert values.scale == "log"
    for chart in (values.waterfall(checks.ROW), values.bar(), values.dependence("age")):
        assert "log" in chart.to_json(validate=False)
    assert case.ex.cohort(GOOD == 99).scale == "log"
    assert case.ex.pdp("age").scale == case.ex.ale("age").scale == "prediction"
    assert f"{prediction:,.0f}" in case.ex.summary(checks.ROW)


@cache
def as_estimator():
    return loans.answers(three_classes(), X, LABELS[CODES], list(X), "low", "mid")


FUNCTIONS = {
    "a bound method": lambda model: (model.predict_proba, LABELS[CODES], LABELS),
    "labels from y": lambda model: (lambda rows: model.predict_proba(rows), LABELS[CODES], LABELS),
    "positions": lambda model: (lambda rows: model.predict_proba(rows), CODES, range(3)),
    "a frame": lambda model: (
        lambda rows: pd.DataFrame(model.predict_proba(rows), columns=["z", "y", "x"]),
        np.array(["z", "y", "x"])[CODES],
        "zyx",
    ),
}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_of_probabilities_is_the_classifier_behind_it(name):
    model, y, labels = FUNCTIONS[name](three_classes())
    loans.assert_same(loans.answers(model, X, y, list(X), labels[1], labels[2]), as_estimator())


def test_a_functions_outputs_keep_their_positions_and_shares_are_not_classes():
    model = three_classes()
    ex = wg.Explainer(lambda rows: model.predict_proba(rows), X, LABELS[CODES])
    assert (ex.shap(X[:1]).target, ex.shap(X[:1], target=2).target) == ("high", "mid")
    assert ex.explore(row=5).target == model.predict(X)[5]
    shares = model.predict_proba(X)
    ex = wg.Explainer(lambda rows: model.predict_proba(rows), X, shares)
    assert ex.permutation_importance().scoring == "r2"


def test_a_function_is_drawn_beside_an_estimator_with_the_same_labels():
    case = function()
    ex = wg.Explainer(case.own, X, case.y)
    own, other = ex.boundaries(("age", "debt"), models={"function": case.model}).regions
    np.testing.assert_array_equal(own, other)
