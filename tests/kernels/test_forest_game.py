"""Every kernel against brute force, on seeded random ensembles."""

import numpy as np
import pytest
from oracles.random_forests import predict, random_forest, random_rows, worths
from oracles.shapley import shapley, shapley_interactions
from sklearn.tree import DecisionTreeRegressor

import whyglass as wg
from whyglass.methods import running
from whyglass.methods.shapley.forest_game import ForestGame

OWNERS = np.array([0, 1, 1, 2, 3, 4, 4])
PLAYERS = 5


def random_case(seed, background_rows):
    rng = np.random.default_rng(seed)
    forest = random_forest(rng, len(OWNERS), trees=3, depth=2 + seed % 6)
    background = random_rows(rng, background_rows, len(OWNERS))
    return rng, forest, background, ForestGame(forest, OWNERS, background)


def by_column(game, values):
    full = np.zeros((len(values), PLAYERS))
    full[:, game.columns] = values
    return full


@pytest.mark.parametrize("background_rows", [0, 1, 70])
@pytest.mark.parametrize("seed", range(12))
def test_every_division_of_leaves_among_kernels_gives_brute_force(seed, background_rows):
    rng, forest, background, game = random_case(seed, background_rows)
    rows = random_rows(rng, 4, len(OWNERS))
    games = worths(forest, OWNERS, rows, background)
    values = np.array([shapley(worth, PLAYERS) for worth in games])
    matrices = np.array([shapley_interactions(worth, PLAYERS) for worth in games])
    first, second = (game.columns[k] for k in np.tril_indices(len(game.columns)))
    triangles = np.where(first == second, values[:, first], 2 * matrices[:, first, second])

    for copies, tabled in [(1, 0), (3, 0), (1, 2), (40, 3), (1, 12), (600, 12)]:
        game._table_width = lambda _, tabled=tabled: tabled
        many = np.tile(rows, (copies, 1))
        np.testing.assert_allclose(by_column(game, game.values(many))[-4:], values, atol=1e-12)
        np.testing.assert_allclose(game.values(many, pairs=True)[-4:], triangles, atol=1e-12)
    if not background_rows:
        assert game.mean_by_cover == pytest.approx(games[0][frozenset()], abs=1e-12)


@pytest.mark.parametrize("background_rows", [0, 70, 600])
@pytest.mark.parametrize("stops", [1, 64, 200])
@pytest.mark.parametrize("seed", range(6))
def test_a_sweep_equals_explaining_each_stop(seed, stops, background_rows):
    rng, _, _, game = random_case(seed, background_rows)
    for column in range(PLAYERS):
        rows = random_rows(rng, stops, len(OWNERS))
        rows = np.where(column == OWNERS, rows, rows[0])
        np.testing.assert_allclose(game.sweep(rows, column), game.values(rows), atol=1e-12)


def test_a_background_too_large_to_walk_at_once_gives_brute_force():
    rng, forest, background, game = random_case(5, 1100)
    rows = random_rows(rng, 2, len(OWNERS))
    game._table_width = lambda _: 0
    expected = [shapley(worth, PLAYERS) for worth in worths(forest, OWNERS, rows, background)]
    np.testing.assert_allclose(by_column(game, game.values(rows)), expected, atol=1e-12)


@pytest.mark.parametrize("background_rows", [0, 50])
def test_the_number_of_threads_changes_no_bit(monkeypatch, background_rows):
    rng = np.random.default_rng(0)
    forest = random_forest(rng, 14, trees=12, depth=11, leaf_chance=0.1)
    game = ForestGame(forest, np.arange(14), random_rows(rng, background_rows, 14))
    rows = random_rows(rng, 300, 14)
    results = []
    for threads in (1, 5):
        monkeypatch.setattr(running, "cpu_count", lambda threads=threads: threads)
        results.append(game.values(rows))
    np.testing.assert_array_equal(*results)
    base = predict(forest, game._background).mean() if background_rows else game.mean_by_cover
    np.testing.assert_allclose(base + results[0].sum(axis=1), predict(forest, rows), atol=1e-10)


def test_leaves_of_up_to_and_over_16_players_give_the_same_alone_and_in_a_batch():
    rng = np.random.default_rng(3)
    forest = random_forest(rng, 60, trees=30, depth=20, leaf_chance=0.42)
    game = ForestGame(forest, np.arange(60), random_rows(rng, 200, 60))
    assert game._widest > 16
    rows = random_rows(rng, 100, 60)
    alone = np.vstack([game.values(row[None]) for row in rows])
    np.testing.assert_allclose(game.values(rows), alone, atol=1e-12)


@pytest.mark.parametrize("background_rows", [0, 20])
def test_trees_that_repeat_one_test_across_a_level_give_brute_force(background_rows):
    rng = np.random.default_rng(1)
    forest = random_forest(rng, len(OWNERS), trees=40, depth=5, leaf_chance=0)
    # Two features and two thresholds, so that most tests in a block occur several times.
    numeric = forest.level_count == 0
    pair = np.unique(forest.feature[numeric & (forest.left >= 0)])[:2]
    forest.feature[numeric] = rng.choice(pair, numeric.sum())
    forest.threshold[numeric] = rng.choice(np.unique(forest.threshold[numeric])[1:3], numeric.sum())
    background, rows = (random_rows(rng, count, len(OWNERS)) for count in (background_rows, 5000))
    game = ForestGame(forest, OWNERS, background)
    expected = [shapley(worth, PLAYERS) for worth in worths(forest, OWNERS, rows[-3:], background)]
    np.testing.assert_allclose(by_column(game, game.values(rows))[-3:], expected, atol=1e-12)


def test_a_column_with_more_thresholds_than_16_bits_can_number():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(40_000, 1))
    model = DecisionTreeRegressor().fit(X, X[:, 0] + rng.normal(size=len(X)) / 1000)
    result = wg.Explainer(model, X, background="tree_path").shap(X[:500])
    assert model.get_n_leaves() > 2**15
    assert result.method == "tree, path-dependent"
    np.testing.assert_allclose(result.values[:, 0], model.predict(X[:500]) - result.base, atol=1e-9)
