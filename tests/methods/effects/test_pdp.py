import numpy as np
import pandas as pd
import polars as pl
import pytest
from oracles.mixed import JOB_EFFECTS, days, mixed_model, mixed_table
from scipy import sparse
from sklearn.datasets import load_iris
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.inspection import partial_dependence
from sklearn.linear_model import LogisticRegression

import whyglass as wg
from whyglass.methods.context import Context
from whyglass.methods.effects import pdp as module

IRIS, SPECIES = load_iris(return_X_y=True, as_frame=True)
A, B = IRIS.columns[[0, 2]]
X = mixed_table()


@pytest.fixture(scope="module")
def boosted():
    return GradientBoostingRegressor(n_estimators=10, random_state=0).fit(IRIS.to_numpy(), SPECIES)


@pytest.mark.parametrize("columns", [(2,), (0, 2), (3, 1)])
@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
def test_regression_agrees_with_scikit_learn(boosted, columns, container):
    rows = IRIS.to_numpy()
    theirs = partial_dependence(
        boosted, rows, list(columns), method="brute", kind="both", grid_resolution=6
    )
    one = len(columns) == 1
    ours = wg.Explainer(boosted, container(rows)).pdp(
        columns[0] if one else columns, grid=theirs.grid_values[0] if one else theirs.grid_values
    )
    np.testing.assert_allclose(ours.average, theirs.average[0], atol=1e-9)
    np.testing.assert_allclose(ours.individual, theirs.individual[0], atol=1e-9)


@pytest.mark.parametrize(
    "container", [pd.DataFrame, lambda rows: pl.DataFrame(rows.to_dict("list"))]
)
def test_each_class_agrees_with_scikit_learn(container):
    model = LogisticRegression(max_iter=500).fit(IRIS, SPECIES + 99)
    explainer = wg.Explainer(model, container(IRIS))
    grid = explainer.pdp(B).grid
    theirs = partial_dependence(model, IRIS, [B], method="brute", custom_values={B: grid})
    for k, label in enumerate(model.classes_):
        result = explainer.pdp(B, target=label)
        assert result.target == label
        np.testing.assert_allclose(result.average, theirs.average[k], atol=1e-9)


def test_levels_include_missing():
    result = wg.Explainer(mixed_model, X).pdp("job")
    assert result.grid.tolist() == list(JOB_EFFECTS)
    np.testing.assert_allclose(result.average - result.average[0], list(JOB_EFFECTS.values()))
    assert result.index.equals(X.index)
    assert result.to_frame().loc["it's", "average"] == result.average[1]


def test_dates_keep_their_zone():
    result = wg.Explainer(mixed_model, X).pdp("day")
    assert (result.grid[0], result.grid[-1]) == (X["day"].min(), X["day"].max())
    np.testing.assert_allclose(np.diff(result.average), 0.01 * np.diff(days(list(result.grid))))


def test_a_grid_is_used_as_given():
    result = wg.Explainer(mixed_model, X).pdp("count", grid=[30, 0.425, None, 30, 1000])
    np.testing.assert_array_equal(result.grid, [30, 0.425, np.nan, 30, 1000])
    np.testing.assert_allclose(result.average - result.average[0], [0, -2.9575, -4, 0, 97])


@pytest.mark.parametrize(
    ("column", "grid", "message"),
    [
        ("cuont", None, "Did you mean 'count'"),
        ("count", 10, "must be a list"),
        ("job", "it's", "must be a list"),
        ("count", [], "is empty"),
        ("count", [1, "many"], "finite number"),
        ("count", [np.inf], "finite number"),
        ("day", [3], "takes a date"),
        (("count", "count"), None, "different columns"),
        (("count", "job", "day"), None, "or a pair"),
        (("count", "a.b"), [1, 2, 3], "one for each"),
        (("count", "a.b"), [1, 2], "must be a list"),
    ],
)
def test_bad_input_is_refused(column, grid, message):
    with pytest.raises(ValueError, match=message):
        wg.Explainer(mixed_model, X).pdp(column, grid=grid)


def test_a_large_surface_keeps_a_sample_of_rows_but_averages_them_all(monkeypatch):
    arguments = {"column": ("a.b", "flag"), "grid": ([-1, 0, 2], None)}
    whole = wg.Explainer(mixed_model, X).pdp(**arguments)
    monkeypatch.setattr(module, "KEPT_CELLS", 6 * 20)
    monkeypatch.setattr(module, "BLOCK_CELLS", 6 * 25)
    bounded = wg.Explainer(mixed_model, X).pdp(**arguments)
    assert bounded.individual.shape == (20, 3, 2)
    np.testing.assert_allclose(bounded.average, whole.individual.mean(axis=0))
    np.testing.assert_array_equal(
        bounded.individual, whole.individual[X.index.get_indexer(bounded.index)]
    )
    assert bounded.to_frame().loc[(2, True), "average"] == bounded.average[2, 1]


def test_a_cohort_has_its_own_average_on_the_shared_grid():
    context = Context(mixed_model, X)
    result = module.pdp(context, "a.b", rows=np.flatnonzero(X["flag"]))
    np.testing.assert_array_equal(result.grid, module.pdp(context, "a.b").grid)
    np.testing.assert_allclose(np.diff(result.average), 3 * np.diff(result.grid), atol=1e-5)
    with pytest.raises(ValueError, match="no rows"):
        module.pdp(context, "a.b", rows=np.zeros(0, int))


def test_a_tuple_that_names_a_column_is_one_column():
    rows = IRIS.set_axis(pd.MultiIndex.from_product([["a", "b"], ["c", "d"]]), axis=1)
    result = wg.Explainer(lambda t: 2 * t["a", "d"], rows).pdp(("a", "d"), grid=[1, 2])
    np.testing.assert_allclose(result.to_frame()["average"], [2, 4])
