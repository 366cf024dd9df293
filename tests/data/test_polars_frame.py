from datetime import date, datetime, time, timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest
from polars.testing import assert_frame_equal, assert_series_equal

import whyglass as wg
from whyglass.data.column import Column, plain
from whyglass.data.tables import as_table, conform


def column(first, second, third, dtype=None):
    return pl.Series("a", [first, second, None, first, third], dtype)


TIMES = [datetime(2020, 3, 29, 5), datetime(2020, 1, 1), datetime(2021, 7, 1)]
COLUMNS = {
    "text": column("b", "a", "c"),
    "categorical": column("b", "a", "c", pl.Categorical),
    "enum": column("b", "a", "c", pl.Enum(["unused", "c", "b", "a"])),
    "boolean": column(True, False, False),
    "Int8": column(3, -1, 9, pl.Int8),
    "UInt64": column(3, 1, 9, pl.UInt64),
    "Float32": column(0.1, 1.0, 9.0, pl.Float32),
    "Float64": column(0.1, 1.0, 9.0),
    "NaN for missing": column(0.1, 1.0, 9.0).fill_null(np.nan),
    "decimal": column(Decimal("1.10"), Decimal("2.25"), Decimal(3), pl.Decimal(5, 2)),
    "date": column(date(2020, 1, 1), date(2020, 5, 1), date(2021, 1, 1)),
    "datetime": column(*TIMES, pl.Datetime("ms")),
    "datetime with a zone": column(*TIMES).dt.replace_time_zone("Europe/Paris"),
    "duration": column(timedelta(1), timedelta(hours=2), timedelta(9)),
    "time": column(time(1), time(2, 30), time(9)),
    "binary": column(b"b", b"a", b"c"),
    "null": column(None, None, None),
}
# No slider suits these, but they may be in a table that is explained.
OTHERS = {
    "list": column([1], [], [1, 2]),
    "array": column([1, 2], [0, 0], [3, 4], pl.Array(pl.Int64, 2)),
    "struct": column({"x": 1}, {"x": 2}, {"x": 3}),
    "large integers": column(2**53, 2**53 + 1, 0),
    "Int128": column(3, 1, 9, pl.Int128),
    "Float16": column(0.5, 1.0, 9.0, pl.Float16),
    "null beside NaN": column(0.1, np.nan, 9.0),
}


def frame(kind):
    return pl.DataFrame([(COLUMNS | OTHERS)[kind], pl.Series("b", [1.0, 2, 3, 4, 5])])


@pytest.mark.parametrize("kind", COLUMNS | OTHERS)
def test_perturbed_rows_keep_dtypes_and_cells(kind):
    X, order = frame(kind), [4, 2, 2, 0, 1]
    table = as_table(X)
    mixed = table.mix(np.column_stack([order, range(5)]))
    assert_frame_equal(mixed.native, X.with_columns(X["a"].gather(order)))
    assert_frame_equal(table.stack(table).native, pl.concat([X, X]))
    assert_frame_equal(conform(X.select("b", "a"), table, "rows").native, X)
    assert table.to_frame().shape == (5, 2)


@pytest.mark.parametrize("kind", [*COLUMNS, "list", "struct", "Int128", "Float16"])
def test_plain_values_go_back_as_the_cells_they_came_from(kind):
    X = frame(kind)
    table = as_table(X)
    stops = [plain(cell) for cell in table.series(0)]
    assert_series_equal(table.take([0]).vary({0: stops}).native["a"], X["a"], check_exact=True)
    assert_frame_equal(conform(table.to_frame(), table, "rows").native, X)
    for i in (1, 2):
        assert_frame_equal(conform(X.row(i, named=True), table, "row").native, X[[i]])


@pytest.mark.parametrize("kind", COLUMNS)
def test_every_stop_of_a_slider_fits(kind):
    table = as_table(frame(kind))
    stops = Column("a", table.series(0)).stops()
    varied = table.take([0]).vary({0: [*stops, None]})
    if kind != "decimal":  # its stops have more digits than it holds
        assert varied.native.schema == table.native.schema
    assert varied.series(0).isna().tolist() == [False] * len(stops) + [True]
    assert varied.series(0).nunique() == len(stops)


@pytest.mark.parametrize("kind", COLUMNS | OTHERS)
def test_shap_values_follow_the_definition(kind):
    X = frame(kind)

    def model(rows):
        assert rows.schema == X.schema
        sizes = [sum(map(ord, repr(cell))) for cell in rows["a"].to_list()]
        return np.array(sizes) * rows["b"].to_numpy()

    # With two columns there are just two orders in which they can arrive.
    a, b = model(X.with_columns(b=1.0)), X["b"].to_numpy()
    first = (a * b.mean() - (a * b).mean() + (a - a.mean()) * b) / 2
    expected = np.column_stack([first, a * b - (a * b).mean() - first])
    np.testing.assert_allclose(wg.Explainer(model, X).shap().values, expected, atol=1e-8)


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        ("Int8", 300),
        ("Int8", 0.425),
        ("UInt64", -1),
        ("boolean", 0.5),
        ("Float32", 1e300),
        ("decimal", 0.425),
        ("date", pd.Timestamp("2020-01-01 12:00")),
        ("categorical", "new"),
        ("null", "new"),
    ],
)
def test_a_dtype_widens_rather_than_change_a_value(kind, value):
    table = as_table(frame(kind))
    changed = table.take([0]).vary({0: [value]})
    assert changed.native["a"].to_list() == [value]
    assert table.stack(changed).native["a"][5] == value


@pytest.mark.parametrize(("kind", "value"), [("enum", "new"), ("Int8", "many"), ("date", 5)])
def test_a_value_of_another_kind_is_refused(kind, value):
    with pytest.raises(ValueError, match=r"Column 'a' holds .* does not fit"):
        as_table(frame(kind)).vary({0: [value]})


def test_rows_of_other_dtypes_keep_null_apart_from_nan():
    X = frame("null beside NaN")
    rows = X.with_columns(pl.col("b").cast(pl.Int8))
    assert_frame_equal(conform(rows, as_table(X), "rows").native, X)
