"""What changes when a table is long."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LinearRegression

import whyglass as wg
from whyglass.methods.importance import shuffling

RNG = np.random.default_rng(0)


@pytest.mark.parametrize("model", [LinearRegression(), GradientBoostingRegressor(n_estimators=12)])
def test_shuffles_scored_in_parts_are_those_of_scikit_learn(model, monkeypatch):
    monkeypatch.setattr(shuffling, "WHOLE_CELLS", 7000)
    monkeypatch.setattr("whyglass.data.table.BATCH_ROWS", 2500)
    X = pd.DataFrame(RNG.normal(size=(6000, 4)), columns=list("abcd"))
    y = X.a + 2 * X.b * (X.c > 0)
    model.fit(X[:500], y[:500])
    found = wg.Explainer(model, X, y).permutation_importance()
    expected = permutation_importance(model, X, y, random_state=0).importances
    np.testing.assert_allclose(found.drops, expected, atol=1e-9)


def test_showing_a_large_result_takes_no_copy_of_it():
    X = RNG.normal(size=(400_000, 40))
    model = LinearRegression().fit(X[:200], X[:200, 0] + X[:200, 1])
    ex = wg.Explainer(model, X)
    shap, curves = ex.shap(), wg.Explainer(lambda r: r.sum(axis=1), X[:, :2]).pdp(0, grid=range(40))
    ex.shap(X[:2]).chart()  # Altair is loaded before memory is watched.
    tracemalloc.start()
    try:
        charts = [shap.chart(), shap.bar(), curves.chart()]
        repr(shap)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 0.6 * shap.values.nbytes
    specs = [chart.to_dict() for chart in charts]
    assert all(len(str(spec)) < 2_000_000 for spec in specs)
    drawn = next(rows for rows in specs[2]["datasets"].values() if rows and "label" in rows[0])
    np.testing.assert_allclose([row["y"] for row in drawn], curves.average, rtol=1e-6)
