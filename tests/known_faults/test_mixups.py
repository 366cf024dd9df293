"""Columns go by name, rows by position and classes by label, however the data is held."""

from decimal import Decimal
from functools import cache

import numpy as np
import pandas as pd
import polars as pl
import pytest
from known_faults import checks, loans, panels
from known_faults.loans import CODES, SCORE, X
from scipy import sparse
from sklearn.linear_model import LinearRegression
from sklearn.tree import DecisionTreeClassifier

import whyglass as wg

NAMES = list(X.columns)
PLACES = ["x0", "x1", "x2"]
LABELS = np.array(["high", "low", "mid"])
Y = LABELS[CODES]
SHUFFLED = np.random.default_rng(1).permutation(len(X))


def fitted(X=X, y=Y):
    return DecisionTreeClassifier(max_depth=3, random_state=0).fit(X, y)


def answers(model, X, y=Y, columns=NAMES, labels=LABELS):
    return loans.answers(model, X, y, columns, labels[1], labels[2])


@cache
def clean():
    return answers(fitted(), X)


def renamed(names):
    data = X.set_axis(names, axis="columns")
    return fitted(data), data, Y, list(names)


HELD = {
    "columns in another order": lambda: (fitted(), X[NAMES[::-1]]),
    "a shuffled index": lambda: (fitted(), X.set_axis(SHUFFLED)),
    "a repeated index": lambda: (fitted(), X.set_axis(["same"] * len(X))),
    "a MultiIndex": lambda: (fitted(), X.set_index([SHUFFLED % 3, Y])),
    "integer names out of place": lambda: renamed([2, 0, 1]),
    "tuple names": lambda: renamed(pd.MultiIndex.from_tuples([("a", 1), ("a", 2), ("b", 1)])),
    "awkward names": lambda: renamed(["</script><b>", "a.b", "x[0]"]),
    "nullable": lambda: (fitted(), X.convert_dtypes()),
    "Arrow": lambda: (fitted(), X.convert_dtypes(dtype_backend="pyarrow")),
    "polars": lambda: (fitted(), pl.from_pandas(X)),
    "lazy polars": lambda: (fitted(), pl.from_pandas(X).lazy()),
    "polars Decimal": lambda: (fitted(), pl.from_pandas(X).cast({"debt": pl.Decimal(8, 2)})),
    "structured array": lambda: (fitted(), X.to_records(index=False)),
    "list of dicts": lambda: (fitted(), X.to_dict("records")),
    "list of lists": lambda: (fitted(), X.to_numpy().tolist()),
    "masked array": lambda: (fitted(X.to_numpy()), np.ma.array(X.to_numpy()), Y, PLACES),
    "object array": lambda: (fitted(X.to_numpy()), X.to_numpy(object), Y, PLACES),
    "sparse columns": lambda: (fitted(X.to_numpy()), sparse.csc_array(X.to_numpy()), Y, PLACES),
    "y categorical": lambda: (fitted(), X, pd.Categorical(Y, ["mid", "none", "low", "high"])),
    "y list": lambda: (fitted(), X, Y.tolist()),
    "y frame": lambda: (fitted(), X, pd.DataFrame({"risk": Y}, dtype="string")),
    "y polars Enum": lambda: (fitted(), X, pl.Series(Y.tolist(), dtype=pl.Enum(LABELS[::-1]))),
}


@pytest.mark.parametrize("name", HELD)
def test_data_held_otherwise_gives_the_same_numbers(name):
    loans.assert_same(answers(*HELD[name]()), clean())


@pytest.mark.parametrize("labels", [[99, 100, 101], [-1.0, 0.0, 2.0], [1, 2, 3]])
def test_labels_are_not_positions(labels):
    y = np.array(labels)[CODES]
    loans.assert_same(answers(fitted(y=y), X, y, labels=labels), clean())


def test_y_in_another_order_goes_by_position_and_says_so():
    with pytest.warns(UserWarning, match=r"another order.*y\.loc\[X\.index\]"):
        loans.assert_same(answers(fitted(), X, pd.Series(Y, SHUFFLED)), clean())


@pytest.mark.parametrize("check", [checks.charts, panels.requests, panels.saved_page])
def test_tuple_names_and_a_repeated_multiindex_can_be_drawn(check):
    data = X.set_axis(pd.MultiIndex.from_tuples([("a", 1), ("a", 2), ("b", 1)]), axis="columns")
    data = data.set_index([SHUFFLED % 3, Y])
    check(checks.Case(fitted(data), data, Y, "low"))


def test_results_keep_the_index_as_a_label():
    data = X.set_axis(SHUFFLED // 2)
    ex = wg.Explainer(fitted(), data, Y)
    assert ex.pdp("age").index.equals(data.index)
    assert ex.nearest_rows(7, 1).index.tolist() == [data.index[7]]
    assert set(ex.counterfactuals(7, to=Y[Y[7] != Y][0]).to_frame().index) == {data.index[7]}
    assert ex.explore(cohort=SHUFFLED < 5).selection.equals(data[SHUFFLED < 5])


GAP = np.arange(len(X)) % 6 == 1
WITH_GAPS = {
    "list with NaN": [np.nan if gap else label for gap, label in zip(GAP, Y.tolist(), strict=True)],
    "string": pd.Series(Y, dtype="string").mask(GAP),
    "categorical": pd.Series(Y, dtype="category").mask(GAP),
    "masked": np.ma.array(Y, mask=GAP),
}


@pytest.mark.parametrize("name", WITH_GAPS)
def test_a_missing_label_is_neither_a_class_nor_a_mistake(name):
    model = fitted()
    ex = wg.Explainer(model, X, WITH_GAPS[name])
    wrong = (model.predict(X) != Y) & ~GAP
    np.testing.assert_array_equal(ex.cohort({"on": "error", "levels": ["wrong"]}).mask, wrong)
    np.testing.assert_array_equal(ex.cohort({"on": "truth", "missing": True}).mask, GAP)
    older = (X["age"] >= 45).to_numpy()
    assert ex.cohort(older).cohort.score == pytest.approx(1 - wrong[older & ~GAP].mean())
    for method in (ex.permutation_importance, ex.eliminate_features):
        with pytest.raises(ValueError, match="missing in 8 of 45 rows"):
            method()
    known = wg.Explainer(model, X[~GAP], Y[~GAP])
    scores = (each.rank1d("mutual_information").scores for each in (ex, known))
    np.testing.assert_allclose(*scores)
    panels.requests(checks.Case(model, X, WITH_GAPS[name], "low"))


@pytest.mark.parametrize(
    "y",
    [
        SCORE.round(2).map(str).map(Decimal),
        SCORE.round(2).astype("double[pyarrow]"),
        pl.Series(SCORE.round(2)),
    ],
    ids=["Decimal", "Arrow", "polars"],
)
def test_true_values_are_numbers_however_held(y):
    model = LinearRegression().fit(X, SCORE)
    ex = wg.Explainer(model, X, y)
    assert ex.permutation_importance().baseline == pytest.approx(model.score(X, SCORE.round(2)))
    errors = abs(model.predict(X) - SCORE.round(2))
    assert ex.cohort(GAP).cohort.score == pytest.approx(errors[GAP].mean())


def test_one_column():
    data = X[["age"]]
    case = checks.Case(fitted(data), data, Y, "low")
    for check in (checks.shap, checks.interactions, checks.ale, checks.lime, checks.cohort):
        check(case)
    for check in (checks.permutation_importance, checks.counterfactuals, checks.words):
        check(case)
    panels.sweeps(case)
    panels.saved_page(case)
    assert case.ex.eliminate_features(cv=2).selected == ["age"]
    assert case.ex.rank2d().chart().to_dict(validate=False)


def test_one_row_is_explained_against_a_background():
    model = fitted()
    ex = wg.Explainer(model, X[:1], Y[:1], background=X)
    np.testing.assert_allclose(ex.shap().values, wg.Explainer(model, X).shap(X[:1]).values)
    np.testing.assert_allclose(
        ex.pdp("age", grid=[30]).average, model.predict_proba(X[:1].assign(age=30))[:, 2]
    )
    results = [ex.shap(), ex.pdp("age"), ex.pdp(("age", "debt")), ex.ale("age"), ex.lime(0)]
    results += [ex.boundaries(("age", "debt")), ex.cohort([True])]
    results += [ex.counterfactuals(0, to="low")]
    for result in results:
        assert result.chart().to_dict(validate=False)
        result.to_frame()
    assert ex.nearest_rows(0).equals(X[:1])
    assert ex.oddities(0) == []
    with pytest.raises(ValueError, match="at least two rows"):
        ex.permutation_importance()
