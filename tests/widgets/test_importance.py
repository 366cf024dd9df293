import threading
from functools import cache

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_selection import RFECV
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeRegressor
from widgets.visitor import Visitor

import whyglass as wg

rng = np.random.default_rng(0)
X = pd.DataFrame(rng.normal(size=(900, 4)), columns=list("abcd"))
y = X @ [1, 3, 0, 2] + rng.normal(size=900)
COHORT, NOBODY = [{"column": 0, "min": 0.5}], [{"column": 0, "min": 50}]


@cache
def linear():
    return LinearRegression().fit(X, y)


def visit(*arguments, **options):
    visitor = Visitor(wg.explore(*arguments, **options))
    return lambda name, **params: visitor.ask(
        f"importance.{name}", target=0, **params
    ), visitor.view


def finish(view):
    view.context.cached("refitting", dict)["run"].thread.join()


@pytest.mark.parametrize(("cohort", "rows"), [(None, X.index >= 0), (COHORT, X["a"] >= 0.5)])
def test_the_measures_are_those_of_the_cohorts_rows(cohort, rows):
    ask, _ = visit(linear(), X, y, background=X[:10])
    shap = (X - X[:10].mean()) * linear().coef_
    swarm = ask("swarm", cohort=cohort)[-1]
    np.testing.assert_allclose(swarm["measures"]["mean |SHAP|"], shap[rows].abs().mean())
    points = swarm["data"]["points"]
    at = points["row"].astype(int), points["column"].astype(int)
    np.testing.assert_allclose(points["value"], shap.to_numpy()[at])

    scoring = "neg_mean_absolute_error"
    peer = permutation_importance(linear(), X[rows], y[rows], scoring=scoring, random_state=0)
    first, *_, last = ask("permutation", cohort=cohort, scoring=scoring)
    assert np.isnan(first["measures"]["permutation"]).sum() == 3
    np.testing.assert_allclose(last["measures"]["permutation"], peer.importances_mean)
    (again,) = ask("permutation", cohort=cohort, scoring=scoring)
    assert again["notes"] == last["notes"]


def test_side_by_side_has_what_the_model_and_the_data_allow():
    tree = DecisionTreeRegressor(max_depth=3).fit(X, y)
    part = visit(tree, X, y)[0]("compared", cohort=COHORT)[-1]
    assert list(part["measures"]) == ["mean |SHAP|", "permutation", "gain", "cover", "frequency"]
    gain = part["measures"]["gain"]
    np.testing.assert_allclose(gain / gain.sum(), tree.feature_importances_)
    assert "do not follow the cohort" in part["notes"][-1]

    ask, _ = visit(linear(), X)
    part = ask("compared")[-1]
    assert list(part["measures"]) == ["mean |SHAP|"]
    assert "needs y" in part["notes"][-1]
    with pytest.raises(RuntimeError, match="Pass y"):
        ask("permutation")


def test_an_empty_cohort_and_an_unknown_score_are_named():
    ask, _ = visit(linear(), X, y)
    for name in ("swarm", "permutation", "compared"):
        assert ask(name, cohort=NOBODY) == [{"notice": "The cohort has no rows."}]
    with pytest.raises(RuntimeError, match="scoring must be one of"):
        ask("permutation", scoring="accuracy")


def test_rows_without_a_true_value_are_left_out_of_scores():
    known = X["c"] < 0
    part = visit(linear(), X, y.where(known))[0]("permutation")[-1]
    peer = permutation_importance(linear(), X[known], y[known], random_state=0)
    np.testing.assert_allclose(part["measures"]["permutation"], peer.importances_mean)
    assert f"{known.sum()} of 900 rows" in part["notes"][0]


@pytest.mark.parametrize("model", [LogisticRegression(), SVC()])
@pytest.mark.parametrize("labels", [["no", "yes"], ["low", "middle", "high"]])
def test_every_score_on_offer_works(model, labels):
    rows, truth = X[:60], np.asarray(pd.qcut(y[:60], len(labels), labels=labels))
    ask, _ = visit(model.fit(rows, truth), rows, truth)
    (offered,) = ask("scorers")
    assert offered[0] == ["accuracy", "accuracy"]
    for scoring, _ in offered:
        assert ask("permutation", scoring=scoring)[-1]["measures"]["permutation"].argmax() == 1


def test_elimination_waits_to_be_asked_and_agrees_with_scikit_learn():
    ask, view = visit(linear(), X, y)
    assert ask("elimination") == [{"running": False}]
    ask("elimination", order="start")
    finish(view)
    (part,) = ask("elimination")
    peer = RFECV(LinearRegression(), cv=5).fit(X, y)
    scores = part["drawn"]["data"]["scores"]
    np.testing.assert_allclose(scores["mean"], peer.cv_results_["mean_test_score"])
    assert part["drawn"]["since"].tolist() == [3, 1, 4, 2]
    assert part["current"]
    assert not ask("elimination", cohort=COHORT)[0]["current"]


def test_a_long_fit_holds_up_no_other_request_and_can_be_stopped():
    fitting, release, fits = threading.Event(), threading.Event(), []

    class Slow(LinearRegression):
        def fit(self, X, y):
            fits.append(X.shape[1])
            if fits.count(4) == 2:
                fitting.set()
                release.wait(60)
            return super().fit(X, y)

    ask, view = visit(Slow().fit(X, y), X, y)
    ask("elimination", order="start")
    assert fitting.wait(60)
    assert ask("permutation")[-1]["measures"]["permutation"].argmax() == 1
    assert ask("elimination", order="stop")[0]["running"]
    made = len(fits)
    release.set()
    finish(view)
    assert len(fits) == made
    assert not ask("elimination")[0]["running"]


def test_a_function_is_not_offered_elimination():
    ask, _ = visit(lambda rows: rows["a"], X, y)
    assert "a function cannot be refitted" in ask("elimination")[0]["unable"]
