import numpy as np
import pandas as pd
import pytest
from browser.scenes import fussy, loans
from widgets.visitor import Visitor

import whyglass as wg

OLD = [{"column": 0, "min": 60}]


def histograms(visitor, *subjects, cohort=None, predicted=True):
    params = {"subjects": list(subjects), "cohort": cohort, "predicted": predicted}
    return visitor.ask("cohorts.histograms", **params)[0]


def test_the_comparison_is_that_of_the_models_own_numbers():
    model, X, y = loans()
    answer = Visitor(wg.explore(model, X, y)).ask("cohorts.compare", cohort=OLD, target=1)[-1]
    old = (X["age"] >= 60).to_numpy()
    for side, mask in zip(answer["sides"], (old, ~old), strict=True):
        assert side["size"] == mask.sum()
        assert side["score"] == pytest.approx(model.score(X[mask], y[mask]))
        assert side["prediction"] == pytest.approx(model.predict_proba(X[mask])[:, 1].mean())
    bars, margin = answer["chart"]["data"]["bars"], model.decision_function(X)
    assert bars["label"][0] == "age"
    assert bars["value"].sum() == pytest.approx(margin[old].mean() - margin[~old].mean())
    shap = wg.Explainer(model, X).shap().values
    np.testing.assert_allclose(bars["cohort"], shap[old].mean(axis=0)[bars["column"].astype(int)])


def test_a_black_box_without_y_is_compared_on_samples_that_say_so():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(600, 3)), columns=list("abc"))
    visitor = Visitor(wg.explore(lambda rows: 2 * rows["a"], X))
    parts = visitor.ask("cohorts.compare", cohort=[{"column": 0, "min": 0}], target=0)
    assert "chart" not in parts[0]
    assert parts[0]["sides"][0]["size"] == (X["a"] >= 0).sum()
    assert parts[0]["metric"] is None
    chart, means = parts[-1]["chart"], (2 * X["a"]).groupby(X["a"] >= 0).mean()
    assert f"100 of {(X['a'] >= 0).sum()} rows" in " ".join(chart["notes"])
    bars = chart["data"]["bars"]
    error = bars["high"][0] - bars["value"][0]
    assert abs(bars["value"][0] - (means[True] - means[False])) < 3 * error


@pytest.mark.parametrize(
    ("cohort", "sizes"),
    [(None, [200, 0]), ([{"column": 0, "min": 99}], [0, 200]), ([{"rows": [7]}], [1, 199])],
)
def test_cohorts_of_all_rows_none_or_one(cohort, sizes):
    answer = Visitor(wg.explore(*loans())).ask("cohorts.compare", cohort=cohort, target=1)[-1]
    assert [side["size"] for side in answer["sides"]] == sizes
    assert ("chart" in answer) == all(sizes)


def test_histograms_count_all_rows_and_the_cohorts():
    model, X, y = loans()
    visitor, old = Visitor(wg.explore(model, X, y)), X["age"] >= 60
    subjects = [{"column": 0}, {"column": 1}, {"on": "prediction", "target": 0}, {"on": "error"}]
    *numeric, error = histograms(visitor, *subjects, cohort=OLD)
    for drawn, values in zip(
        numeric, [X["age"], X["income"], model.predict_proba(X)[:, 0]], strict=True
    ):
        bins = drawn["data"]["bins"]
        edges = [*bins["low"], bins["high"][-1]]
        assert bins["rows"].tolist() == np.histogram(values, edges)[0].tolist()
        assert bins["cohort"].tolist() == np.histogram(values[old], edges)[0].tolist()
    wrong = model.predict(X) != y
    assert error["keys"] == ['"right"', '"wrong"']
    assert error["data"]["bins"]["cohort"].tolist() == [(~wrong & old).sum(), (wrong & old).sum()]


def test_awkward_columns_have_histograms_that_say_what_they_leave_out():
    X = pd.DataFrame(
        {
            "gaps": [np.nan, *np.linspace(0, 1, 49)],
            "id": [f"n{k}" for k in range(50)],
            "constant": 0.5,
            "day": pd.date_range("2024-01-01", periods=50, tz="Asia/Tokyo"),
            "nothing": None,
        }
    )
    visitor = Visitor(wg.explore(lambda rows: rows["constant"], X))
    drawn = histograms(visitor, *({"column": j} for j in range(5)))
    assert [own["note"] for own in drawn] == ["1 missing", "5 of 50 levels", "", "", ""]
    assert [own["data"]["bins"]["rows"].sum() for own in drawn] == [49, 5, 50, 50, 50]


def test_columns_are_drawn_though_the_model_fails():
    visitor, subjects = Visitor(wg.explore(*fussy())), [{"column": 0}, {"on": "prediction"}]
    assert histograms(visitor, *subjects, predicted=False)[1] is None
    column, prediction = histograms(visitor, *subjects)
    assert column["data"]["bins"]["rows"].sum() == 41
    assert "a is out of bounds" in prediction["error"]
