import numpy as np
import pandas as pd
import polars as pl
import pytest
from oracles.mixed import JOB_EFFECTS, days, mixed_model, mixed_table
from sklearn.linear_model import LogisticRegression

import whyglass as wg
from whyglass.methods.context import Context
from whyglass.methods.effects.ale import ale

X = mixed_table()


def test_correlated_columns_give_the_known_answer_where_pdp_does_not():
    # For f = a * b with E[b | a] = a, the local slope is a, so the effect is a**2 / 2 - 1 / 6.
    rng = np.random.default_rng(0)
    a = rng.uniform(-1, 1, 5000)
    rows = np.column_stack([a, a + rng.normal(0, 0.05, len(a))])
    explainer = wg.Explainer(lambda t: t[:, 0] * t[:, 1], rows)
    result = explainer.ale(0, bins=40)
    assert len(result.grid) == 41
    np.testing.assert_allclose(result.average, result.grid**2 / 2 - 1 / 6, atol=0.005)
    assert np.ptp(explainer.pdp(0, grid=[-1, 0, 1]).average) < 0.05


def test_a_classifier_matches_the_definition_on_the_probability():
    rows = np.random.default_rng(1).normal(size=(200, 2)) @ [[1, 0.8], [0, 0.6]]
    model = LogisticRegression().fit(rows, np.where(rows.sum(axis=1) > 0, "yes", "no"))
    result = wg.Explainer(model, rows).ale(0, bins=5, target="no")
    edges = np.sort(rows[:, 0])[[0, 39, 79, 119, 159, 199]]
    np.testing.assert_array_equal(result.grid, edges)
    bins = pd.cut(rows[:, 0], edges, labels=False, include_lowest=True)
    for k in range(5):
        low, high = (
            model.predict_proba([[edge, b] for b in rows[bins == k, 1]])[:, 0]
            for edge in edges[k : k + 2]
        )
        assert np.diff(result.average)[k] == pytest.approx((high - low).mean())
    assert np.interp(rows[:, 0], edges, result.average).mean() == pytest.approx(0)


def test_missing_numbers_take_no_part():
    result = wg.Explainer(mixed_model, X).ale("count")
    assert len(result.places) == X["count"].count() < result.total
    np.testing.assert_allclose(result.average, 0.1 * (result.grid - X["count"].mean()))


def test_dates():
    result = wg.Explainer(mixed_model, X).ale("day")
    expected = 0.01 * (days(list(result.grid)) - days(X["day"]).mean())
    np.testing.assert_allclose(result.average, expected)


@pytest.mark.parametrize(
    "container", [pd.DataFrame, lambda rows: pl.DataFrame(rows.to_dict("list"))]
)
def test_a_mostly_zero_column_spends_its_bins_on_the_other_values(container):
    gain = np.concatenate([np.zeros(970), np.linspace(1, 30, 30)])
    rows = container(pd.DataFrame({"gain": gain}))
    result = wg.Explainer(lambda t: t["gain"].to_numpy() ** 2, rows).ale("gain", bins=10)
    assert len(result.grid) == 10  # zero counts for one of the bins
    assert result.grid[[0, -1]].tolist() == [0, 30]
    np.testing.assert_allclose(result.average - result.average[0], result.grid**2)


@pytest.mark.parametrize("value", [7.5, "only", None])
def test_a_constant_column_has_no_effect(value):
    result = wg.Explainer(mixed_model, X.assign(same=value)).ale("same")
    assert (result.grid.tolist(), result.average.tolist()) == ([value], [0])


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_levels_with_missing(dtype):
    result = wg.Explainer(mixed_model, X.astype({"job": dtype})).ale("job")
    mean = np.mean([JOB_EFFECTS[None if pd.isna(level) else level] for level in X["job"]])
    expected = {level: effect - mean for level, effect in JOB_EFFECTS.items()}
    assert dict(zip(result.grid, result.average, strict=True)) == pytest.approx(expected)


def test_levels_are_lined_up_by_likeness_unless_they_have_an_order():
    size = np.random.default_rng(0).uniform(0, 4, 400)
    rows = pd.DataFrame({"size": size, "grade": np.array(list("cadb"))[size.astype(int)]})

    def order(table):
        return "".join(wg.Explainer(lambda t: t["size"], table).ale("grade").grid)

    assert order(rows) in ("cadb", "bdac")
    assert order(rows.astype({"grade": pd.CategoricalDtype(list("dcba"), True)})) == "dcba"


def test_a_cohort_has_its_own_effect():
    rows = np.flatnonzero(X["flag"])
    result = ale(Context(mixed_model, X), "a.b", rows=rows)
    expected = 3 * (result.grid - X["a.b"].iloc[rows].mean())
    np.testing.assert_allclose(result.average, expected, atol=1e-5)


def test_bad_input_is_refused():
    explainer = wg.Explainer(mixed_model, X)
    with pytest.raises(ValueError, match="bins must be"):
        explainer.ale("count", bins=0)
    with pytest.raises(ValueError, match="on count alone"):
        explainer.ale("count").chart(explainer.pdp("flag"))
    with pytest.raises(ValueError, match="missing in all"):
        ale(Context(mixed_model, X), "count", rows=np.array([0, 9]))
