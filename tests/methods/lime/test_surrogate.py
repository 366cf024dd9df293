import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from threadpoolctl import threadpool_limits

from whyglass.methods.lime.surrogate import fit, nearness


def sample(seed, length=400, players=5):
    rng = np.random.default_rng(seed)
    present = rng.random((length, players)) < 0.5
    outputs = present[:, :2] * 2.0 + (present[:, [2]] & present[:, [3]])
    return present, outputs + rng.normal(size=(length, 2)) * 0.3, np.exp(present.sum(axis=1) / 3)


def test_a_complete_fit_is_weighted_least_squares():
    present, outputs, importance = sample(0)
    found = fit(present, outputs, importance, complete=True)
    expected = LinearRegression().fit(present, outputs, importance)
    np.testing.assert_allclose(found.weights, expected.coef_, atol=1e-10)
    np.testing.assert_allclose(found.intercept, expected.intercept_, atol=1e-10)
    assert found.fidelity.mean() == pytest.approx(expected.score(present, outputs, importance))


def test_fidelity_is_the_score_on_fresh_samples():
    present, outputs, importance = sample(0, 2000, 200)
    found = fit(present, outputs[:, :1], importance**0.1)
    present, outputs, importance = sample(1, 20_000, 200)
    truth, importance = outputs[:, 0], importance**0.1
    missed = truth - found.intercept[0] - present @ found.weights[0]
    spread = truth - np.average(truth, weights=importance)
    fresh = 1 - (importance @ missed**2) / (importance @ spread**2)
    assert found.fidelity[0] == pytest.approx(fresh, abs=0.01)


def test_fitting_noise_earns_no_fidelity():
    rng = np.random.default_rng(0)
    present, noise = rng.random((100, 80)) < 0.5, rng.normal(size=(100, 1))
    assert LinearRegression().fit(present, noise).score(present, noise) > 0.7
    assert fit(present, noise, np.ones(100)).fidelity[0] == 0


def test_standard_errors_match_the_spread_between_seeds():
    fits = [fit(*sample(seed)) for seed in range(300)]
    spread = np.std([found.weights for found in fits], axis=0)
    np.testing.assert_allclose(np.mean([found.stderr for found in fits], axis=0), spread, rtol=0.15)


def test_threads_change_no_digit():
    inputs, weights = sample(0, 3000, 300), []
    for threads in (1, 2):
        with threadpool_limits(threads):
            weights.append(fit(*inputs).weights)
    np.testing.assert_array_equal(*weights)


def test_a_narrow_kernel_keeps_the_nearest_samples():
    assert nearness(np.array([3.0, 4.0, 3.0]), 1e-200).tolist() == [1, 0, 1]
