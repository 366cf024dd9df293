import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles.mixed import mixed_model, mixed_table
from sklearn.datasets import load_iris
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import accuracy_score, mean_absolute_error

from whyglass.methods import cohorts
from whyglass.methods.cohorts import compare_cohort, find_cohort
from whyglass.methods.context import Context

X = mixed_table()
X["band"] = pd.cut(X["count"].astype(float), [-1, 9, 40, 99])
PREDICTED = mixed_model(X)
Y = PREDICTED + np.random.default_rng(0).normal(size=len(X))
MIXED = Context(mixed_model, X, Y, background=X[:4])
EDGE = float(str(X["a.b"].iloc[0]))

IRIS, CODES = load_iris(return_X_y=True, as_frame=True)
IRIS = IRIS.iloc[:, :2]
SPECIES = np.array(["setosa", "versicolor", "virginica"])[CODES]
MODEL = LogisticRegression().fit(IRIS, SPECIES)
FLOWERS = Context(MODEL, IRIS, SPECIES)


@pytest.mark.parametrize(
    ("cohort", "expected", "words"),
    [
        ([], X["same"] > 0, "all rows"),
        ({"column": "count", "min": 5, "max": 20}, X["count"].between(5, 20), "5 ≤ count ≤ 20"),
        ({"column": "a.b", "min": EDGE, "max": EDGE}, X.index == X.index[0], None),
        ({"column": "count", "missing": True}, X["count"].isna(), "count is missing"),
        ({"column": 2, "missing": False}, X["job"].notna(), "job is not missing"),
        ({"column": "count", "levels": [3, 4.0]}, X["count"].isin([3, 4]), "count is 3 or 4"),
        ({"column": "job", "levels": []}, X["same"] < 0, "job is nothing"),
        ({"column": "band", "levels": [pd.Interval(-1, 9)]}, X["count"] < 10, "band is (-1, 9]"),
        ({"column": "day", "max": "2020-01-15"}, X["day"] <= "2020-01-15", "day ≤ 2020-01-15"),
        ({"column": "day", "levels": [X["day"].iloc[0]]}, X["day"] == X["day"].iloc[0], None),
        (
            [{"column": "job", "levels": ["it's", None]}, {"column": "flag", "levels": [True]}],
            ((X["job"] == "it's") | X["job"].isna()) & X["flag"],
            "job is it's or missing and flag is True",
        ),
        ({"on": "truth", "min": np.int64(2)}, Y >= 2, "truth ≥ 2"),
        ({"on": "prediction", "max": 1.5}, PREDICTED <= 1.5, "prediction ≤ 1.5"),
        ({"on": "error", "min": 1}, PREDICTED - Y >= 1, "error ≥ 1"),
        ({"on": "absolute_error", "min": 1}, abs(PREDICTED - Y) >= 1, "absolute error ≥ 1"),
        ({"on": "rows", "rows": [5, 0, 5]}, X.index.isin(X.index[[0, 5]]), "2 chosen rows"),
        (X["count"] > 30, X["count"] > 30, None),
        (X["flag"].tolist(), X["flag"], None),
        (pl.Series(X["flag"].tolist()), X["flag"], None),
    ],
)
def test_a_cohort_selects_what_pandas_does_and_survives_json(cohort, expected, words):
    found = find_cohort(MIXED, cohort)
    np.testing.assert_array_equal(found.mask, pd.Series(expected).fillna(False).astype(bool))
    assert words in (None, found.description)
    again = find_cohort(MIXED, json.loads(json.dumps(found.filters, allow_nan=False)))
    np.testing.assert_array_equal(again.mask, found.mask)


def test_filters_on_a_classifier():
    picked, chances = MODEL.predict(IRIS), MODEL.predict_proba(IRIS)
    for cohort, expected in [
        ({"on": "class", "levels": ["virginica"]}, picked == "virginica"),
        ({"on": "truth", "levels": ["virginica"]}, SPECIES == "virginica"),
        ({"on": "error", "levels": ["wrong"]}, picked != SPECIES),
        ({"on": "prediction", "min": 0.6}, chances[:, 2] >= 0.6),
        ({"on": "prediction", "min": 0.6, "target": "setosa"}, chances[:, 0] >= 0.6),
    ]:
        np.testing.assert_array_equal(find_cohort(FLOWERS, cohort).mask, expected)


def test_a_cohort_keeps_its_rows_when_the_target_changes():
    found = find_cohort(FLOWERS, {"on": "prediction", "min": 0.6}, "setosa")
    assert found.description == "P(setosa) ≥ 0.6"
    assert (find_cohort(FLOWERS, found.filters, "virginica").mask == found.mask).all()


@pytest.mark.parametrize(
    ("context", "cohort", "message"),
    [
        (MIXED, "count > 3", "boolean mask, or a list of filters"),
        (MIXED, [0, 1, 1], "boolean mask, or a list of filters"),
        (MIXED, [True, False], "has 2 values, but X has 120"),
        (MIXED, X["flag"].sort_index(), "another order"),
        (MIXED, [{"column": "count", "min": 1}, 3], "A filter is a dict"),
        (MIXED, {"on": "eror", "min": 1}, "Did you mean 'error'"),
        (MIXED, {"column": "count", "mni": 1}, "no key 'mni'"),
        (MIXED, {"min": 1}, "needs 'column'"),
        (MIXED, {"column": "cuont", "min": 1}, "Did you mean 'count'"),
        (MIXED, {"column": True, "min": 1}, "name or position"),
        (MIXED, {"column": "count"}, "makes one test"),
        (MIXED, {"column": "count", "min": 1, "missing": True}, "makes one test"),
        (MIXED, {"column": "count", "min": 9, "max": 1}, "Swap them"),
        (MIXED, {"column": "count", "min": "3"}, "not the text"),
        (MIXED, {"column": "count", "min": float("nan")}, "a number or a date"),
        (MIXED, {"column": "count", "max": float("inf")}, "must be finite"),
        (MIXED, {"column": "count", "missing": "no"}, "true or false"),
        (MIXED, {"column": "day", "min": 3}, "takes a date"),
        (MIXED, {"column": "job", "min": 1}, "not a range"),
        (MIXED, {"column": "job", "levels": "it's"}, "takes a list"),
        (MIXED, {"column": "job", "levels": ["its"]}, "Did you mean"),
        (MIXED, {"on": "rows", "rows": [120]}, "no row at position 120"),
        (MIXED, {"on": "rows", "rows": [-1]}, "no row at position -1"),
        (MIXED, {"on": "rows", "rows": [1, True]}, "whole numbers"),
        (MIXED, {"on": "class", "levels": [1]}, "predicts no class"),
        (FLOWERS, {"on": "absolute_error", "min": 1}, "no absolute error"),
        (FLOWERS, {"on": "prediction", "min": 0, "target": "rose"}, "no class 'rose'"),
        (Context(MODEL, IRIS), {"on": "error", "levels": ["wrong"]}, "Pass y"),
    ],
)
def test_a_bad_cohort_is_refused(context, cohort, message):
    with pytest.raises(ValueError, match=message):
        find_cohort(context, cohort)


SCALARS = (
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["it's", "2020", ""])
)
VALUES = SCALARS | st.lists(SCALARS | st.lists(SCALARS, max_size=1), max_size=3)
SUBJECTS = [{"column": name} for name in X] + [
    {"on": on} for on in ("column", "truth", "prediction", "class", "error", "rows")
]
KEYS = st.sampled_from(["min", "max", "levels", "missing", "rows", "target", "column", "on"])


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(SUBJECTS), st.dictionaries(KEYS, VALUES, min_size=1, max_size=2))
def test_any_json_gives_a_mask_or_a_value_error(subject, rest):
    try:
        found = find_cohort(MIXED, [subject | rest])
    except ValueError:
        return
    assert (found.mask.dtype, found.mask.shape) == (bool, (len(X),))


def test_a_linear_model_differs_by_its_slopes_times_the_gaps_in_means():
    model = LinearRegression().fit(IRIS, CODES)
    mask = (IRIS.iloc[:, 0] > 6).to_numpy()
    result = compare_cohort(Context(model, IRIS, CODES), mask)
    predicted = model.predict(IRIS)
    gaps = IRIS[mask].mean() - IRIS[~mask].mean()
    pd.testing.assert_series_equal(
        result.to_frame()["difference"], model.coef_ * gaps, check_names=False
    )
    assert result.difference.sum() == pytest.approx(
        predicted[mask].mean() - predicted[~mask].mean()
    )
    assert result.rest.score == pytest.approx(mean_absolute_error(CODES[~mask], predicted[~mask]))
    assert not result.sampled
    assert not result.stderr.any()


def test_a_classifier_is_compared_on_its_own_scale():
    mask = SPECIES == "versicolor"
    result = compare_cohort(FLOWERS, {"on": "truth", "levels": ["versicolor"]}, "setosa")
    summary, inside = result.summary(), IRIS[mask]
    assert summary["rows"].tolist() == [50, 100]
    assert summary.loc["cohort", "accuracy"] == accuracy_score(SPECIES[mask], MODEL.predict(inside))
    assert result.cohort.prediction == pytest.approx(MODEL.predict_proba(inside)[:, 0].mean())
    margins = MODEL.decision_function(IRIS)[:, 0]
    assert result.difference.sum() == pytest.approx(margins[mask].mean() - margins[~mask].mean())


def test_a_sample_says_so_and_its_errors_cover_the_truth(monkeypatch):
    whole = compare_cohort(MIXED, X["flag"])
    monkeypatch.setattr(cohorts, "SLOW_ROWS", 30)
    result = compare_cohort(MIXED, X["flag"])
    assert result.sampled
    assert result.summary()["explained rows"].tolist() == [30, 30]
    assert result.cohort.prediction == whole.cohort.prediction
    assert result.cohort.output == pytest.approx(whole.cohort.output, abs=0.1)
    assert result.difference.sum() == pytest.approx(result.cohort.output - result.rest.output)
    assert (abs(result.difference - whole.difference) <= 3 * result.stderr + 1e-12).all()


@pytest.mark.parametrize(("cohort", "sizes"), [([], [150, 0]), ([False] * 150, [0, 150])])
def test_an_empty_side_has_nothing_to_compare(cohort, sizes):
    result = compare_cohort(Context(MODEL, IRIS), cohort)
    assert result.summary()["rows"].tolist() == sizes
    assert result.metric is None
    assert np.isnan(result.difference).all()
