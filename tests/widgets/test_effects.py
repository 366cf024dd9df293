import numpy as np
import pandas as pd
import pytest
from browser.scenes import fussy, hostile, loans, repaid
from oracles.mixed import mixed_model, mixed_table
from sklearn.tree import DecisionTreeRegressor
from widgets.visitor import Visitor

import whyglass as wg
from whyglass.models.model import WATCHED_ROWS_OF_FUNCTION
from whyglass.widgets.work import growth

PLAIN = {"target": 1, "centred": False, "classes": False}
OLD = [{"column": 0, "min": 60}]


@pytest.fixture(scope="module")
def visitor():
    return Visitor(wg.explore(*loans()))


def test_curves_are_the_models_own_over_the_cohort(visitor):
    X = loans()[1]
    old = X[X["age"] >= 60]
    part = visitor.ask("effects.partial", **PLAIN, column=1, cohort=OLD)[-1]
    assert part["rows"] == part["total"] == part["ale"]["rows"] == len(old)
    average, lines = (pd.DataFrame(part["data"][name]) for name in ("average", "individual"))
    expected = [repaid(old, income=x).mean() for x in average["x"][::9]]
    np.testing.assert_allclose(average["y"][::9], expected)
    np.testing.assert_allclose(lines["y"], repaid(X.iloc[lines["row"]], income=lines["x"].array))
    assert set(part["data"]["rug"]["x"]) <= set(old["income"])


def test_centred_curves_start_at_zero_and_two_classes_mirror_each_other(visitor):
    X, asked = loans()[1], {"target": 1, "column": 0, "centred": True}
    classes = pd.DataFrame(
        visitor.ask("effects.partial", **asked, classes=True)[-1]["data"]["classes"]
    )
    ends = classes.groupby("output")["y"].agg(["first", "last"])
    gain = (repaid(X, age=X["age"].max()) - repaid(X, age=X["age"].min())).mean()
    np.testing.assert_allclose(ends.loc[["lost", "repaid"]], [[0, -gain], [0, gain]])
    own = visitor.ask("effects.own", **asked, row=3, edits=[{"column": 0, "key": "50"}])[0]
    rise = repaid(X.iloc[[3]], age=50) - repaid(X.iloc[[3]], age=X["age"].min())
    assert own["marker"] == [{"x": 50, "y": pytest.approx(rise[0])}]


def test_a_slow_model_is_drawn_from_growing_samples_which_are_kept(monkeypatch):
    monkeypatch.setattr(growth, "STEP_SECONDS", 0)
    X, seen = pd.DataFrame({"a": np.arange(1000) % 50, "b": np.arange(1000.0)}), []

    def model(rows):
        seen.append(len(rows))
        return rows["a"] * rows["b"]

    visitor, asked = Visitor(wg.explore(model, X)), PLAIN | {"target": 0, "column": 0}
    parts = visitor.ask("effects.partial", **asked)
    sizes = [part["rows"] for part in parts]
    assert sizes == sorted(set(sizes))
    assert sizes[0] < 10 < sizes[-1] < parts[-1]["total"] == 1000
    first, last = (part["data"]["individual"]["row"] for part in (parts[0], parts[-1]))
    np.testing.assert_array_equal(first, last[: len(first)])
    seen.clear()
    assert [part["rows"] for part in visitor.ask("effects.partial", **asked)] == sizes[-1:]
    assert set(seen) <= {WATCHED_ROWS_OF_FUNCTION}  # only to see that it has not changed


def test_the_row_has_a_prediction_at_every_cell_of_the_heat_map(visitor):
    X = loans()[1]
    part = visitor.ask("effects.surface", target=1, pair=[2, 0])[-1]
    assert part["pair"] == [0, 2]
    edits = [{"column": 1, "key": "33.3"}]
    own = visitor.ask("effects.own_surface", target=1, row=5, edits=edits, pair=[0, 2])[0]
    ages, cities = (side["stops"] for side in own["sides"])
    predictions = own["predictions"].reshape(len(ages), len(cities))
    for cell in pd.DataFrame(part["data"]["cells"])[::11].itertuples():
        across, down = ages[int(cell.i)], cities[int(cell.k)]
        assert cell.x < across["x"] < cell.x2
        assert cell.y < down["x"] < cell.y2
        at = {"age": int(across["x"]), "city": down["cell"]["text"]}
        assert cell.value == pytest.approx(repaid(X, **at).mean())
        expected = repaid(X.iloc[[5]], income=33.3, **at)[0]
        assert predictions[int(cell.i), int(cell.k)] == pytest.approx(expected)


def test_dependence_and_strengths_agree_with_the_explainers(visitor):
    model, X, _ = loans()
    explainer = wg.Explainer(model, X)
    part = visitor.ask("effects.dependence", target=1, column=2, colour=0, cohort=OLD)[-1]
    points = pd.DataFrame(part["data"]["points"])
    rows = X.iloc[points["row"]]
    assert sorted(points["row"]) == np.flatnonzero(X["age"] >= 60).tolist()
    np.testing.assert_allclose(points["value"], explainer.shap(rows).values[:, 2])
    assert [part["keys"][round(y)] for y in points["y"]] == [f'"{city}"' for city in rows["city"]]

    cells = visitor.ask("effects.strengths", target=1, scale="prediction")[-1]["data"]["cells"]
    pairs = explainer.interactions().values[:, cells["a"].astype(int), cells["b"].astype(int)]
    np.testing.assert_allclose(cells["value"], np.abs(2 * pairs).mean(axis=0))


def test_tiles_read_each_columns_own_range(visitor):
    X = loans()[1]
    tiles = visitor.ask("effects.multiples", target=1, columns=[2, 0], across=4)[-1]["data"][
        "tiles"
    ]
    means = [100 * repaid(X, city=city).mean() for city in set(X["city"])]
    assert tiles["label"] == ["city", "age"]
    assert tiles["range"][0] == f"{min(means):.3g}% to {max(means):.3g}%"


def test_tiles_come_a_line_at_a_time_and_then_from_more_rows():
    X = pd.DataFrame(np.arange(600.0).reshape(200, 3))
    visitor = Visitor(wg.explore(lambda rows: rows.sum(axis=1), X))
    asked = {"target": 0, "columns": [0, 1, 2], "across": 2}
    parts = visitor.ask("effects.multiples", **asked)
    seen = [(len(part["data"]["tiles"]["label"]), part["rows"]) for part in parts]
    assert seen == [(2, 4), (3, 4), (3, 32), (3, 128)]
    assert [part["rows"] for part in visitor.ask("effects.multiples", **asked)] == [128]


@pytest.mark.parametrize("name", ["partial", "dependence", "surface", "strengths", "multiples"])
def test_an_empty_cohort_is_said_to_be_empty(visitor, name):
    asked = PLAIN | {"column": 0, "pair": [0, 1], "columns": [0], "across": 1}
    parts = visitor.ask(f"effects.{name}", **asked, cohort=[{"column": 0, "min": 200}])
    assert [part["total"] for part in parts] == [0]


@pytest.mark.parametrize("scene", [hostile, lambda: (mixed_model, mixed_table()[:24])])
def test_every_kind_of_column_is_drawn(scene):
    model, X = scene()
    visitor = Visitor(wg.Explainer(model, X, background=X[:2]).explore())
    for j in range(X.shape[1]):
        asked = PLAIN | {"target": 0, "row": 0, "edits": [], "column": j}
        asked["pair"] = [j, (j + 1) % X.shape[1]]
        for name in ("partial", "dependence", "surface"):
            part = visitor.ask(f"effects.{name}", **asked)[-1]
            assert part["rows"] == len(X)
            assert "error" not in part.get("ale", {})
        own = visitor.ask("effects.own_surface", **asked)[0]
        (across, down), predictions = own["sides"], own["predictions"]
        at = across["original"] * len(down["stops"]) + down["original"]
        assert predictions[at] == pytest.approx(np.asarray(model(X[:1]))[0])
    assert visitor.ask("effects.strengths", target=0) == [{"total": len(X), "trees": False}]


def test_values_that_the_model_refuses_are_left_out_and_a_pair_is_two_columns():
    visitor = Visitor(wg.explore(*fussy()))
    part = visitor.ask("effects.partial", **PLAIN | {"target": 0}, column=0)[-1]
    assert part["data"]["average"]["x"].max() <= 90
    assert "out of bounds" in part["ale"]["error"]
    with pytest.raises(RuntimeError, match="two different columns"):
        visitor.ask("effects.surface", target=0, pair=[1, 1])


def test_the_edited_row_has_a_point_and_strong_columns_come_first():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(50, 25))).add_prefix("c")
    visitor = Visitor(wg.explore(lambda rows: 9 * rows["c23"] + rows["c4"], X))
    assert visitor.ask("effects.order", target=0)[0][:2] == [23, 4]
    tree = DecisionTreeRegressor(random_state=0).fit(X, 9 * (X["c23"] > 0) + (X["c4"] > 0))
    assert Visitor(wg.explore(tree, X)).ask("effects.order", target=0)[0][:2] == [23, 4]
    edits = [{"column": 23, "key": "2.0"}]
    point = visitor.ask("effects.own_point", target=0, row=3, edits=edits, column=23)[0]
    assert point["cell"]["x"] == 2
    assert point["value"] == pytest.approx(9 * (2 - X["c23"].mean()))
