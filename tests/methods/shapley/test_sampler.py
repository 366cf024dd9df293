"""The model-agnostic route where it has to sample."""

import numpy as np
import pytest
from oracles.shapley import brute_force

import whyglass as wg

RNG = np.random.default_rng(0)
X = RNG.normal(size=(300, 10))
X[:, :3] = X[:, :3] > 0.5  # so that rows differ from the background in varying numbers of columns
HIDDEN, OUT = RNG.normal(size=(9, 12)), RNG.normal(size=12)


def network(rows):
    """It ignores the last column."""
    return (np.tanh((rows[:, :9, None] * HIDDEN).sum(axis=1)) * OUT).sum(axis=1)


class Counted:
    def __init__(self):
        self.sizes = []

    def __call__(self, rows):
        self.sizes.append(len(rows))
        return network(rows)


@pytest.mark.parametrize("references", [1, 3, 6, 13, 100])
def test_any_budget_is_kept_sums_stay_exact_and_an_ignored_column_gets_zero(references):
    model = Counted()
    ex = wg.Explainer(model, X, background=X[:references])
    for budget in np.geomspace(75, 30_000, 25).astype(int):
        model.sizes.clear()
        result = ex.shap(X[200:201], budget=budget)
        assert sum(model.sizes) - references <= budget
        assert result.output[0] == pytest.approx(network(X[200:201])[0], abs=1e-10)
        assert result.values[0, 9] == result.stderr[0, 9] == 0
        assert np.isfinite(result.stderr).all()
        assert result.exact == (not result.stderr.any())


@pytest.mark.parametrize(
    ("references", "budget", "highest"),
    [(100, 6000, 0.98), (100, 2200, 0.98), (1, 300, 0.98), (100, 700, 1.0)],
)
def test_two_standard_errors_cover_about_95_percent(references, budget, highest):
    background, rows = X[:references], X[200:203]
    truth = brute_force(network, rows, background)
    covered = []
    for seed in range(60):
        ex = wg.Explainer(network, X, background=background, random_state=seed)
        result = ex.shap(rows, budget=budget)
        error, stderr = np.abs(result.values - truth)[:, :9], result.stderr[:, :9]
        covered.extend((error <= 2 * stderr)[stderr > 0])
    assert 0.91 <= np.mean(covered) <= highest


def test_a_rows_estimate_is_repeatable_whatever_rows_come_with_it():
    ex = wg.Explainer(network, X, background=X[:50])
    together, alone = ex.shap(X[100:140], budget=2000), ex.shap(X[137:138], budget=2000)
    assert together.method == "model-agnostic, sampled"
    np.testing.assert_array_equal(together.values[37], alone.values[0])


def test_a_large_budget_reaches_the_model_in_bounded_batches():
    model = Counted()
    result = wg.Explainer(model, X, background=X[:280]).shap(X[200:201], budget=10**6)
    assert result.exact
    assert max(model.sizes) <= 65_536 < sum(model.sizes)
    np.testing.assert_allclose(result.values, brute_force(network, X[200:201], X[:280]), atol=1e-12)


def test_a_budget_too_small_for_an_error_estimate_is_refused():
    with pytest.raises(ValueError, match=r"budget of 20 is too small.*at least 73"):
        wg.Explainer(network, X).shap(X[:1], budget=20)


def test_an_interrupt_leaves_the_explainer_usable():
    interrupts = []

    def model(rows):
        if interrupts and len(rows) > 300:
            raise interrupts.pop()
        return network(rows)

    ex = wg.Explainer(model, X)
    before = ex.shap(X[:2], budget=5000)
    interrupts.append(KeyboardInterrupt())
    with pytest.raises(KeyboardInterrupt):
        ex.shap(X[:2], budget=5000)
    np.testing.assert_array_equal(ex.shap(X[:2], budget=5000).values, before.values)
