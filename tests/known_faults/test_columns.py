"""Ordinary columns: each works wherever the model does, and reaches it as it did in training."""

from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from functools import cache
from itertools import product

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from known_faults import checks, panels
from scipy import stats
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.tree import DecisionTreeClassifier

import whyglass as wg

RNG = np.random.default_rng(0)
K = RNG.permutation(40)
A, B = RNG.normal(size=(2, 40)).round(2)
WORDS = np.array(["low", "mid", "it's", "</script>"])[K % 4].tolist()
DAYS = [date(2020, 3, 1) + timedelta(3 * k) for k in K.tolist()]
LENGTHS = [timedelta(hours=7 * k - 30, minutes=k) for k in K.tolist()]
MONEY = [Decimal(137 * k) / 100 for k in K.tolist()]


def gappy(values, dtype):
    cells = [None if k % 7 == 5 else cell for k, cell in enumerate(values)]
    return pd.Series(cells, dtype=object).astype(dtype)


LEVELS = {
    "object": gappy(WORDS, object),
    "string": gappy(WORDS, "string"),
    "Arrow text": gappy(WORDS, pd.ArrowDtype(pa.string())),
    "ordered, with an unused level": gappy(
        WORDS, pd.CategoricalDtype(["mid", "none", "low", "it's", "</script>"], True)
    ),
    "Arrow dictionary": pd.Series(
        pd.arrays.ArrowExtensionArray(pa.array(WORDS).dictionary_encode())
    ),
    "intervals": pd.Series(pd.cut(K, 4)),
    "bool": pd.Series(K % 2 == 0),
    "boolean": gappy(K % 2 == 0, "boolean"),
    "all missing": pd.Series(np.nan, range(40)),
}
ORDERED = {
    "Int64": gappy(K, "Int64"),
    "float32": gappy(K / 10 + 0.01, "float32"),
    "Arrow float": gappy(K / 10 + 0.01, "float[pyarrow]"),
    "constant": pd.Series(7.5, range(40)),
    "sparse, 95% zeros": pd.Series(np.where(K > 37, K / 10, 0), dtype=pd.SparseDtype(float, 0)),
    "infinities": pd.Series(np.select([K == 0, K == 39], [-np.inf, np.inf], K / 10)),
    "Decimal": gappy(MONEY, object),
    "Arrow decimal": gappy(MONEY, pd.ArrowDtype(pa.decimal128(8, 2))),
    "zoned dates": pd.to_datetime(gappy(DAYS, object)).dt.tz_localize("Europe/Oslo"),
    "date objects": gappy(DAYS, object),
    "a date that means never": pd.Series([date.max if d.month == 6 else d for d in DAYS]),
    "datetime objects": gappy([datetime(2020, 1, 1, tzinfo=UTC) + t for t in LENGTHS], object),
    "Arrow dates": gappy(DAYS, "date32[pyarrow]"),
    "timedelta64": pd.to_timedelta(gappy(LENGTHS, object)),
    "timedelta objects": gappy(LENGTHS, object),
    "Arrow duration": gappy(LENGTHS, "duration[s][pyarrow]"),
}
COLUMNS = LEVELS | ORDERED


def as_number(cell):
    if isinstance(cell, date):
        return cell.toordinal() - 737_000 + getattr(cell, "hour", 0) / 24
    if isinstance(cell, timedelta):
        return cell / timedelta(hours=1)
    if isinstance(cell, str | pd.Interval):
        return sum(str(cell).encode())
    return float(cell)


def reader(column):
    """A step that takes only the dtype, and the type of cell, that it saw in training."""
    sort = next(map(type, column.dropna()), float)

    def read(rows):
        cells = rows.iloc[:, 0]
        assert cells.dtype == column.dtype
        codes, distinct = pd.factorize(cells)
        assert cells.dtype != object or all(isinstance(cell, sort) for cell in distinct)
        return np.clip([*map(as_number, distinct), -99], -1e6, 1e6)[codes, None]

    return read


@cache
def case(name):
    X = pd.DataFrame({"c": COLUMNS[name], "a": A, "b": B})
    read = reader(X["c"])
    ranks = stats.rankdata(read(X))
    y = np.where((ranks > 20) ^ (B > 0.4) ^ (A > 1), "yes", "no")
    # The first can be traced to the columns, and so takes the tree routes. The second is quicker.
    steps = (
        make_column_transformer((FunctionTransformer(read), ["c"]), remainder="passthrough")
        if name in KINDS
        else FunctionTransformer(lambda rows: np.c_[read(rows), rows["a"], rows["b"]])
    )
    model = make_pipeline(steps, DecisionTreeClassifier(min_samples_leaf=3, random_state=0))
    return checks.Case(model.fit(X, y), X, y, "yes")


# Beyond the rows that they build, methods and panels see a column only as its kind.
KINDS = [
    "Arrow dictionary",
    "constant",
    "infinities",
    "Decimal",
    "date objects",
    "timedelta64",
]
WIDER = [
    checks.interactions,
    checks.permutation_importance,
    checks.boundaries,
    checks.charts,
    panels.requests,
    panels.saved_page,
]
BUILDERS = [check for check in checks.METHODS if check not in WIDER] + [panels.sweeps]


@pytest.mark.parametrize(("name", "check"), [*product(COLUMNS, BUILDERS), *product(KINDS, WIDER)])
def test_every_method(name, check):
    check(case(name))


@pytest.mark.parametrize("name", KINDS)
def test_importances_and_rankings(name):
    own = case(name)
    tree = own.model[-1]
    gain = own.ex.tree_importance().to_frame()["gain"]
    np.testing.assert_allclose((gain / gain.sum())[["c", "a", "b"]], tree.feature_importances_)
    assert own.ex.eliminate_features(cv=2).selected
    if name in ORDERED and name != "constant":
        known = own.X.dropna()
        numbers = list(map(as_number, known["c"]))
        pairs = own.ex.rank2d("spearman").to_frame()
        assert pairs.loc["c", "a"] == pytest.approx(stats.spearmanr(numbers, known["a"])[0])


@pytest.mark.parametrize("name", ORDERED)
def test_ordered_values_have_a_rising_grid_over_their_range(name):
    own = case(name)
    grid = list(map(as_number, own.ex.pdp("c").grid))
    numbers = [n for n in map(as_number, own.X["c"].dropna()) if np.isfinite(n)]
    assert grid == sorted(grid)
    assert (grid[0], grid[-1]) == pytest.approx((min(numbers), max(numbers)))
    assert own.ex.cohort({"column": "c", "max": own.X["c"].iloc[checks.ROW]}).mask.any()


def test_a_cohort_of_short_times_is_drawn_in_the_whole_columns_unit():
    visitor, _ = panels.visit(case("timedelta64"))
    short = [{"column": 0, "min": 0, "max": 1}]
    points = visitor.ask("effects.dependence", target=1, column=0, cohort=short)[-1]["data"][
        "points"
    ]
    days = COLUMNS["timedelta64"] / timedelta(1)
    np.testing.assert_allclose(np.sort(points["x"]), np.sort(days[days.between(0, 1)]))


@pytest.mark.parametrize("name", ["string", "date objects", "Decimal", "timedelta64"])
def test_polars_holds_the_same_column(name):
    own = case(name)
    X = pl.from_pandas(own.X)
    if name == "string":
        X = X.cast({"c": pl.Enum(sorted({*WORDS, "unused"}))})

    def model(rows):
        assert rows.schema == X.schema
        cells = pd.Series(rows["c"].to_list(), dtype=object).astype(own.X["c"].dtype)
        return own.model.predict_proba(rows.to_pandas().assign(c=cells))

    ex = wg.Explainer(model, X, own.y, background=X[:8], target="yes")
    for call in (
        lambda ex: ex.shap().values,
        lambda ex: ex.pdp("c").individual,
        lambda ex: ex.ale("c").average,
        lambda ex: ex.lime(0, samples=200).weights,
        lambda ex: ex.permutation_importance(n_repeats=1).drops,
        lambda ex: ex.counterfactuals(0, to="yes", n=1).predictions,
    ):
        np.testing.assert_allclose(call(ex), call(own.ex), atol=1e-9)
