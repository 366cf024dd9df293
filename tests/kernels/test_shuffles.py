import numpy as np
import pytest
from oracles.random_forests import predict, random_forest, random_rows

from whyglass.kernels.shuffles import Lines, add_shuffled


@pytest.mark.parametrize(("seed", "length"), list(enumerate([1, 2, 5, 64, 300])))
def test_changes_are_those_of_predicting_the_shuffled_rows(seed, length):
    rng = np.random.default_rng(seed)
    forest = random_forest(rng, features=5, trees=4, depth=7)
    rows, others = random_rows(rng, length, 5), [random_rows(rng, length, 5) for _ in range(2)]
    player = np.array([0, 1, -1, 0, 2], np.int32)
    shuffled = np.stack(others).transpose(2, 0, 1).reshape(10, length)
    values = np.ascontiguousarray(np.vstack([rows.T, shuffled]))
    sums, changes = np.full(length, forest.intercept), np.zeros((3, 2, length))
    add_shuffled(forest, Lines(values, player, np.arange(5, 15, 2, np.int32)), sums, changes)
    np.testing.assert_allclose(sums, predict(forest, rows), atol=1e-12)
    for own, repeat in np.ndindex(3, 2):
        expected = predict(forest, np.where(player == own, others[repeat], rows))
        np.testing.assert_allclose(sums + changes[own, repeat], expected, atol=1e-12)
