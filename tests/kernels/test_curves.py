import numpy as np
import pytest
from oracles.random_forests import predict, random_forest, random_rows

from whyglass.kernels.curves import trace_curves


@pytest.mark.parametrize("seed", range(20))
def test_curves_equal_predicting_every_point(seed):
    rng = np.random.default_rng(seed)
    owner = np.array([0, 1, 1, 0, 2])
    forest = random_forest(rng, 5, trees=3, depth=7)
    rows, firsts, seconds = (random_rows(rng, count, 5) for count in (9, 1 + seed, 1 + seed % 4))
    traced = np.zeros((len(firsts), len(seconds), len(rows)))
    items = np.ascontiguousarray(np.concatenate([rows, firsts, seconds]).T)
    trace_curves(forest, items, owner, np.cumsum([0, 9, len(firsts), len(seconds)]), traced)

    points = np.choose(owner, [rows, firsts[:, None, None], seconds[:, None]])
    expected = predict(forest, points.reshape(-1, 5)).reshape(traced.shape)
    np.testing.assert_allclose(traced, expected, atol=1e-12)
