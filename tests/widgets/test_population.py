import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

from whyglass.methods.context import Context
from whyglass.widgets.work import population as module
from whyglass.widgets.work.population import population

X = np.random.default_rng(0).normal(size=(5000, 3))
WEIGHTS = np.array([2.0, -1.0, 0.5])


def check(sample):
    expected = (X[sample.positions] - X[:4].mean(axis=0)) * WEIGHTS
    np.testing.assert_allclose(sample.shap.values, expected, atol=1e-9)
    np.testing.assert_array_equal(sample.shap.rows.native, X[sample.positions])


@pytest.fixture
def asked(monkeypatch):
    """The number of rows in each call for SHAP values."""
    sizes, explain = [], module.values.explain
    monkeypatch.setattr(
        module.values, "explain", lambda c, rows, o: sizes.append(len(rows)) or explain(c, rows, o)
    )
    return sizes


@pytest.mark.parametrize(
    ("model", "most"),
    [(LinearRegression().fit(X, X @ WEIGHTS), 2000), (lambda rows: rows @ WEIGHTS, 100)],
)
def test_samples_grow_and_are_computed_once(model, most, asked):
    context = Context(model, X, background=X[:4])
    samples = list(population(context, context.output()))
    for sample in samples:
        check(sample)
    assert [s.done for s in samples] == [False] * (len(samples) - 1) + [True]
    assert len(samples[0].positions) < len(set(samples[-1].positions)) == most
    asked.clear()
    (again,) = population(context, context.output())
    np.testing.assert_array_equal(again.positions, samples[-1].positions)
    assert not asked

    rows = np.flatnonzero(X[:, 0] > 0)
    *_, cohort = population(context, context.output(), rows)
    check(cohort)
    assert (cohort.total, len(cohort.positions)) == (len(rows), most)
    assert set(cohort.positions) <= set(rows)
    assert sum(asked) == most - len(set(rows) & set(again.positions))
    assert not list(population(context, context.output(), rows[:0]))


def test_forgetting_changes_no_value(monkeypatch, asked):
    monkeypatch.setattr(module, "KEPT_ROWS", 30)
    context = Context(lambda rows: rows @ WEIGHTS, X, background=X[:4])
    for _ in range(2):
        *_, sample = population(context, context.output())
        check(sample)
    assert sum(asked) > 100
