from itertools import permutations

import numpy as np
import pytest
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.tree import DecisionTreeRegressor
from widgets.visitor import Visitor

import whyglass as wg


def solve(game, order=0, player=0):
    payoffs = list(game.payoffs.values())
    return Visitor(game).ask("solve", payoffs=payoffs, order=order, player=player)[0]


@pytest.mark.parametrize("count", [1, 2, 3, 5])
def test_orders_weights_and_values_agree_with_walking_every_order(count):
    rng = np.random.default_rng(count)
    game = wg.ShapleyGame(range(count), lambda _: rng.normal())
    worth, orders = game.payoffs, list(permutations(range(count)))
    gains = np.zeros((len(orders), count))
    for k, order in enumerate(orders):
        for at, player in enumerate(order):
            gains[k, player] = worth[frozenset(order[: at + 1])] - worth[frozenset(order[:at])]
        current = solve(game, k)["current"]
        assert current["order"] == list(order)
        assert current["gains"] == pytest.approx(gains[k])
    assert game.values == pytest.approx(dict(enumerate(gains.mean(axis=0))))
    for player, value in game.values.items():
        solved = solve(game, player=player)
        weighted = sum(join["gain"] * join["orders"] for join in solved["joins"])
        assert weighted / len(orders) == pytest.approx(value)
        assert sum(solved["parts"]) == pytest.approx(value)


def test_twins_and_dummies_are_found():
    players = ["left", "right", "other right", "idle"]
    game = wg.ShapleyGame(players, lambda s: "left" in s and bool(s & {"right", "other right"}))
    assert list(game.values.values()) == pytest.approx([2 / 3, 1 / 6, 1 / 6, 0])
    solved = solve(game)
    assert (solved["twins"], solved["dummies"]) == ([[1, 2]], [3])


def test_the_largest_game_reaches_its_last_order():
    game = wg.ShapleyGame(range(12), sum)
    assert game.values == pytest.approx({k: k for k in range(12)})
    assert solve(game, 479_001_599)["current"]["order"] == list(range(11, -1, -1))


def test_the_boy_both_ways_and_from_a_fitted_tree():
    assert wg.ShapleyGame.boy_in_tree("tutorial").values["age"] == pytest.approx(1.5)
    boy = wg.ShapleyGame.boy_in_tree()
    assert boy.values["age"] == pytest.approx(1.2625)
    X = np.array([[1, 1], [1, 0], [0, 1], [0, 0]])
    tree = DecisionTreeRegressor().fit(X, [2, 0.1, -1, -1])
    fitted = wg.ShapleyGame.from_model(tree, X, 0)
    assert list(fitted.payoffs.values()) == pytest.approx(list(boy.payoffs.values()))


def test_a_models_game_gives_its_shap_values():
    data = wg.datasets.leaky_loans(120)
    model = GradientBoostingClassifier(n_estimators=10, random_state=0).fit(data.X, data.y)
    shap = wg.Explainer(model, data.X).shap(data.X.iloc[[7]])
    game = wg.ShapleyGame.from_model(model, data.X, 7)
    assert game.values == pytest.approx(shap.to_frame().iloc[0].to_dict(), abs=1e-6)
    grouped = wg.ShapleyGame.from_model(model, data.X, 7, columns=["reminders"])
    alone = model.decision_function(data.X.assign(reminders=data.X["reminders"][7])).mean()
    assert grouped.players == ("reminders", "other columns")
    assert grouped.payoffs[frozenset({"reminders"})] == pytest.approx(alone)
    assert sum(grouped.values.values()) == pytest.approx(shap.values.sum(), abs=1e-6)


def test_only_a_whole_list_of_numbers_from_the_browser_changes_the_game():
    game = wg.ShapleyGame(["a", "b"], len)
    for bad in ([1, 2], [0, 1, "2", 3], None):
        game.set_state({"payoffs": bad})
        assert game.values == {"a": 1, "b": 1}
    game.set_state({"payoffs": [0, 4, 0, 4]})
    assert game.values == {"a": 4, "b": 0}


@pytest.mark.parametrize(
    ("players", "value", "message"),
    [
        ([], len, "1 to 12 players"),
        (range(13), len, "not 13"),
        (["a", "a"], len, "its own name"),
        (["a"], lambda _: np.nan, "finite number"),
        (["a"], {frozenset("a"): 1}, "the empty one too"),
    ],
)
def test_bad_games_are_refused(players, value, message):
    with pytest.raises(ValueError, match=message):
        wg.ShapleyGame(players, value)
