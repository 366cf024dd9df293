from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from oracles.shapley import brute_force
from pandas.testing import assert_frame_equal, assert_series_equal
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import whyglass as wg
from whyglass.data.column import Column, plain
from whyglass.data.tables import as_table, conform

TEXT = ["b", "a", None, "b", "c"]
WHOLE = [3, 1, None, 3, 2**53 + 1]
DAYS = pd.to_datetime(["2020-03-29", "2020-01-01", None, "2020-03-29", "2021-07-01"])
COLUMNS = {
    "object with None": pd.Series(TEXT, dtype=object),
    "object with NaN": pd.Series(["b", "a", np.nan, "b", "c"], dtype=object),
    "object with NA": pd.Series(["b", "a", pd.NA, "b", "c"], dtype=object),
    "object numbers": pd.Series([1.5, 2.0, np.nan, 1.5, 4.0], dtype=object),
    "object booleans": pd.Series([True, False, None, True, False], dtype=object),
    "object dates": pd.Series([date(2020, 1, k) for k in (1, 2, 3, 1, 5)]),
    "str": pd.Series(TEXT, dtype="str"),
    "string": pd.Series(TEXT, dtype="string[python]"),
    "Arrow text": pd.Series(TEXT, dtype=pd.ArrowDtype(pa.string())),
    "Arrow integers": pd.Series([3, 1, None, 3, 9], dtype="int32[pyarrow]"),
    "Arrow floats": pd.Series([0.5, 1, None, 0.5, 9], dtype="double[pyarrow]"),
    "Arrow booleans": pd.Series([True, False, None, True, False], dtype="bool[pyarrow]"),
    "Arrow times": pd.Series(DAYS.tz_localize("Europe/Paris")).astype(
        pd.ArrowDtype(pa.timestamp("us", "Europe/Paris"))
    ),
    "Arrow dates": pd.Series(DAYS).astype(pd.ArrowDtype(pa.date32())),
    "Arrow levels": pd.Series(pd.arrays.ArrowExtensionArray(pa.array(TEXT).dictionary_encode())),
    "Arrow decimals": pd.Series(
        [Decimal("1.50"), Decimal("2.25"), None, Decimal("1.50"), Decimal(3)],
        dtype=pd.ArrowDtype(pa.decimal128(5, 2)),
    ),
    "category": pd.Series(pd.Categorical(TEXT, ["unused", "c", "b", "a"])),
    "ordered integers": pd.Series(pd.Categorical([3, 1, None, 3, 2], [3, 2, 1], ordered=True)),
    "category of booleans": pd.Series(pd.Categorical([True, False, None, True, False])),
    "category of intervals": pd.cut(pd.Series([1, 5, np.nan, 1, 9]), [0, 2, 6, 10]),
    "Int64": pd.Series([3, 1, None, 3, 9], dtype="Int64"),
    "Float32": pd.Series([0.1, 1, None, 0.1, 9], dtype="Float32"),
    "boolean": pd.Series([True, False, None, True, False], dtype="boolean"),
    "bool": pd.Series([True, False, False, True, True]),
    "uint8": pd.Series([3, 1, 255, 3, 0], dtype="uint8"),
    "int64": pd.Series([3, 1, 7, 3, 2**53 + 1]),
    "float32": pd.Series([0.1, 1, np.nan, 0.1, 9], dtype="float32"),
    "dates": pd.Series(DAYS.as_unit("s")),
    "dates with a zone": pd.Series(DAYS.tz_localize("Europe/Paris")),
    "durations": pd.Series(DAYS - DAYS[1]),
    "periods": pd.Series(DAYS.to_period("M")),
    "constant": pd.Series([1.0] * 5),
    "all missing": pd.Series([np.nan] * 5),
    "mostly zero": pd.Series([0, 0, 0, 0, 2.5], dtype=pd.SparseDtype(float, 0.0)),
    "sparse integers": pd.Series([0, 0, 0, 0, 2], dtype=pd.SparseDtype(int, 0)),
}
every_column = pytest.mark.parametrize("kind", COLUMNS)


def frame(kind):
    X = pd.DataFrame({"a": COLUMNS[kind], "b": [1.0, 2, 3, 4, 5]})
    return X.set_axis([7, 7, 2, 9, 2])


def assert_same_cells(found, expected):
    assert_series_equal(found, expected.reset_index(drop=True), check_names=False, check_exact=True)
    assert [type(cell) for cell in found] == [type(cell) for cell in expected]


@every_column
def test_perturbed_rows_keep_dtypes_and_cells(kind):
    X = frame(kind)
    table, order = as_table(X), [4, 2, 2, 0, 1]
    mixed = table.mix(np.column_stack([order, range(5)]))
    assert_same_cells(mixed.series(0), X["a"].iloc[order])
    assert_same_cells(mixed.series(1), X["b"])
    mixed = table.select([1, 0]).mix(np.column_stack([range(5), order]))
    assert_same_cells(mixed.series(1), X["a"].iloc[order])
    assert_same_cells(table.stack(table).series(0), X["a"].iloc[[*range(5)] * 2])
    assert_same_cells(table.assign({0: X["a"].iloc[order]}).series(0), X["a"].iloc[order])
    assert_frame_equal(table.take(order).to_frame(), X.iloc[order])


@every_column
def test_plain_values_go_back_as_the_cells_they_came_from(kind):
    X = frame(kind)
    stops = [plain(cell) for cell in X["a"]]
    varied = as_table(X).take([0]).vary({0: stops})
    if kind == "Arrow decimals":  # a slider's stops would be rounded in a decimal
        assert varied.series(0).dropna().tolist() == X["a"].dropna().tolist()
    else:
        assert_same_cells(varied.series(0), X["a"])


@every_column
def test_every_stop_of_a_slider_fits(kind):
    X = frame(kind)
    stops = Column("a", as_table(X).series(0)).stops()
    varied = as_table(X).take([0]).vary({0: [*stops, None]}).series(0)
    assert varied.isna().tolist() == [False] * len(stops) + [True]
    assert varied.nunique() == len(stops)


@every_column
def test_a_row_may_come_as_a_series_or_a_dict(kind):
    X = frame(kind).assign(c="text")
    table = as_table(X)
    for i in (1, 2):
        for row in (X.iloc[i], dict(X.iloc[i]), X.iloc[[i], ::-1]):
            found = conform(row, table, "row").series(0)
            if kind != "Arrow decimals":
                assert_same_cells(found, X["a"].iloc[[i]])


@every_column
def test_shap_values_equal_brute_force(kind):
    X = frame(kind)

    def model(rows):
        assert rows.dtypes.tolist() == X.dtypes.tolist()
        return np.array([sum(map(ord, repr(cell))) for cell in rows["a"]]) * rows["b"].to_numpy()

    def oracle(row):
        # With two columns there are just two orders in which they can arrive.
        a, b = model(X.assign(b=1.0)), X["b"].to_numpy()
        first = (a[row] * b.mean() - (a * b).mean() + (a[row] - a.mean()) * b[row]) / 2
        return first, a[row] * b[row] - (a * b).mean() - first

    found = wg.Explainer(model, X).shap()
    np.testing.assert_allclose(found.values, [oracle(row) for row in range(5)], atol=1e-8)
    assert found.to_frame().index.tolist() == [7, 7, 2, 9, 2]


@pytest.mark.parametrize(
    ("kind", "value", "dtype"),
    [
        ("uint8", 300, "float64"),
        ("uint8", -1, "float64"),
        ("int64", 0.425, "float64"),
        ("Int64", 0.425, "Float64"),
        ("Arrow integers", 0.425, "double[pyarrow]"),
        ("Arrow decimals", 0.425, "double[pyarrow]"),
        ("bool", 0.5, "float64"),
        ("float32", 1e300, "float64"),
        ("sparse integers", 0.5, "Sparse[float64, 0]"),
        ("dates", pd.Timestamp("2020-01-01 00:00:00.5").as_unit("ms"), "datetime64[ms]"),
        ("category", "new", "category"),
    ],
)
def test_a_dtype_widens_rather_than_change_a_value(kind, value, dtype):
    table = as_table(frame(kind))
    changed = table.take([0]).vary({0: [value]})
    assert changed.series(0).tolist() == [value]
    assert str(changed.series(0).dtype) == dtype
    stacked = table.stack(changed).series(0)
    assert str(stacked.dtype) == dtype
    assert stacked.iloc[5] == value
    assert stacked.iloc[1] == table.series(0)[1]


def test_whole_numbers_beside_a_gap_keep_every_digit():
    table = as_table(frame("Int64")).assign({0: WHOLE})
    assert table.series(0)[4] == 2**53 + 1


def test_new_levels_leave_the_codes_of_the_old():
    table = as_table(frame("category"))
    rows = pd.DataFrame({"a": pd.Categorical(["new", "a"]), "b": 1})
    stacked = table.stack(conform(rows, table, "rows"))
    assert stacked.series(0).cat.codes.tolist() == [2, 3, -1, 2, 1, 4, 3]


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        ("float32", "many"),
        ("int64", pd.Timestamp("2020-01-01")),
        ("dates", 5),
        ("dates", "01/02/2020"),
        ("dates", pd.Timestamp("2020-01-01", tz="UTC")),
    ],
)
def test_a_value_of_another_kind_is_refused(kind, value):
    with pytest.raises(ValueError, match=r"Column 'a' holds .* does not fit"):
        as_table(frame(kind)).vary({0: [value]})


def test_cells_that_pandas_takes_as_equal_are_still_told_apart():
    X = pd.DataFrame(
        {
            "blank": pd.Series([None, np.nan, "a", None], dtype=object),
            "one": pd.Series([1, True, 1.0, 1], dtype=object),
            "tags": [["a"], [], ["a", "b"], []],
        }
    )

    def model(rows):
        return rows.map(lambda cell: len(repr(cell))).prod(axis=1)

    expected = brute_force(model, X, X)
    np.testing.assert_allclose(wg.Explainer(model, X).shap().values, expected, atol=1e-9)


@pytest.mark.parametrize("kind", ["object with None", "object with NaN"])
def test_missing_reaches_the_model_as_it_did_in_training(kind):
    X = frame(kind)
    encode = make_pipeline(SimpleImputer(strategy="constant"), OneHotEncoder())
    model = make_pipeline(make_column_transformer((encode, ["a"])), Ridge()).fit(X, X["b"])
    blank = as_table(X).take([0]).vary({0: [None]})
    assert model.predict(blank.native) == model.predict(X.iloc[[2]])


@pytest.mark.parametrize(
    "names",
    [
        [2, 0, 1],
        pd.MultiIndex.from_tuples([("a", 1), ("a", 2), ("b", 1)]),
        pd.Index([("a", 1), "b", 3], tupleize_cols=False),
        ["</script><b>", "a.b", "x[0]"],
    ],
)
@pytest.mark.parametrize("dtypes", [(float, float, float), (float, int, object)])
def test_columns_may_have_any_names(names, dtypes):
    cells = np.random.default_rng(0).integers(0, 9, (6, 3))
    X = pd.DataFrame(cells).astype(dict(enumerate(dtypes))).set_axis(names, axis="columns")
    first, second, _ = names

    def model(rows):
        return rows[first] * 2.0 + rows[second]

    explainer = wg.Explainer(model, X)
    expected = (cells - cells.mean(axis=0)) * [2, 1, 0]
    np.testing.assert_allclose(explainer.shap(X.iloc[:, ::-1]).values, expected, atol=1e-9)
    np.testing.assert_allclose(explainer.shap(X.iloc[1]).values, expected[[1]], atol=1e-9)
    assert explainer.shap().to_frame().columns.tolist() == list(names)
