"""What the Explainer makes of its arguments."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression

import whyglass as wg
from whyglass.data.column import Column
from whyglass.data.tables import as_table

X = pd.DataFrame({"a": np.arange(30.0), "b": np.arange(30) % 3}, index=[7] * 30)
Y = 2 * X.a + X.b


def test_a_model_that_joins_on_the_index_sees_each_row_once():
    ex = wg.Explainer(lambda rows: rows[["a"]].join(rows[["b"]]).sum(axis=1), X)
    np.testing.assert_allclose(ex.pdp("a", grid=[0, 10]).average, [1, 11])


@pytest.mark.filterwarnings("error")
def test_a_model_fitted_on_an_array_takes_a_frame_without_warnings():
    model = LinearRegression().fit(X.to_numpy(), Y)
    frame = wg.Explainer(model, X).shap().to_frame()
    np.testing.assert_allclose(frame["a"], 2 * (X.a - X.a.mean()), atol=1e-9)


def test_truth_that_cannot_be_the_models_is_refused():
    with pytest.raises(ValueError, match="y has 2 columns"):
        wg.Explainer(LinearRegression().fit(X, Y), X, X)
    with pytest.raises(ValueError, match="classes are 0, 1, 2"):
        wg.Explainer(LogisticRegression().fit(X, X.b), X, X.b.map("abc".__getitem__))


def test_true_is_not_a_position():
    with pytest.raises(ValueError, match="no column True"):
        as_table(X).position(True)


def test_whole_numbers_stay_whole_in_a_grid_with_a_missing_value():
    table = as_table(pd.DataFrame({"id": pd.array([1], "Int64")}))
    assert table.vary({0: [2**53 + 1, None]}).series(0).tolist() == [2**53 + 1, pd.NA]


def test_a_column_of_lists_has_no_stops():
    assert Column("tags", pd.Series([["a"], ["b", "c"]])).stops(["a"]) == []


@pytest.mark.parametrize(
    "dtype", ["datetime64[us, Asia/Tokyo]", "timestamp[us, tz=Asia/Tokyo][pyarrow]"]
)
def test_dates_keep_their_zone(dtype):
    days = pd.date_range("2020-01-01", periods=3, tz="Asia/Tokyo")
    column = Column("day", pd.Series(days).astype(dtype))
    assert column.stops() == list(days)
    assert column.parse("2020-01-02") == days[1]
