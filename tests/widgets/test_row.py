import numpy as np
import pandas as pd
import pytest
from browser.scenes import fussy, loans
from scipy.special import expit
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import FixedThresholdClassifier
from widgets.visitor import Visitor

import whyglass as wg
from whyglass.data.column import Column, plain
from whyglass.widgets import cells
from whyglass.widgets.panels.row import GRID_POINTS


def scenario(row=0, target=0, edits=()):
    return {"row": row, "target": target, "scale": "auto", "edits": list(edits)}


def listed(visitor, **query):
    query = {"target": 0, "descending": False, "search": "", "page": 0, **query}
    return visitor.ask("row.table", **query)[0]


@pytest.mark.parametrize(
    "values",
    [
        pd.Series([0.1, 1e-9, np.nan], dtype="float32"),
        pd.Series([2**60 + 1, 3]),
        pd.Series([1, None], dtype="Int64"),
        pd.Series([True, False]),
        pd.Series(["", "#1", "missing", None]),
        pd.Series(pd.cut([1, 5, 9], 3)),
        pd.Series(pd.date_range("2020-03-29", periods=4, freq="1h1ns", tz="Europe/Oslo")),
    ],
    ids=lambda values: str(values.dtype),
)
def test_a_key_names_its_value_exactly(values):
    column = Column("c", values)
    back = [cells.value_of(column, cell["key"]) for cell in cells.cells(column, values.array)]
    assert back == [plain(value) for value in values.array]


def test_a_slow_model_gives_predictions_first_then_shap_from_the_handle_outwards():
    model, X = fussy()
    visitor = Visitor(wg.explore(model, X, background=X[:9]))
    handle = {"column": 0, "key": "30", "known": ["31"]}
    parts = visitor.ask("row.sweeps", scenario=scenario(row=40), columns=[0], handle=handle)
    whole = next(k for k, part in enumerate(parts) if part.get("whole"))
    predicted = {
        int(key): value
        for part in parts[:whole]
        if "error" not in part
        for key, value in zip(part["keys"], part["prediction"], strict=True)
    }
    refused = {key for part in parts[:whole] if "error" in part for key in part["keys"]}
    assert predicted == {a: 3.0 * a for a in predicted}
    assert max(predicted) <= 90 < min(int(key) for key in refused - {""})
    assert "" in refused

    explained = [key for part in parts[whole:] if "values" in part for key in part["keys"]]
    assert explained[:3] == ["30", "29", "28"]
    assert set(map(int, explained)) == set(predicted) - {31}


def test_the_chart_leaves_out_only_the_values_on_which_the_model_raises():
    model, X = fussy()
    [plot] = Visitor(wg.explore(model, X, background=X[:9])).ask(
        "row.effects", columns=[0], target=0
    )
    average = plot["data"]["average"]
    grid = Column("a", X["a"]).grid(GRID_POINTS)
    assert average["x"].tolist() == [a for a in grid if a <= 90] != grid
    np.testing.assert_allclose(average["y"], average["x"] * X["b"][:9].mean())


def test_crossed_curves_are_the_models_own():
    model, X, y = loans()
    visitor = Visitor(wg.explore(model, X, y))
    [plot] = visitor.ask("row.effects", columns=[2], target=1)
    cities = [cell["text"] for cell in plot["grid"]]

    def chance(rows, **edits):
        return [model.predict_proba(rows.assign(city=c, **edits))[:, 1].mean() for c in cities]

    np.testing.assert_allclose(plot["data"]["average"]["y"], chance(X), atol=1e-6)
    params = {"scenario": scenario(7, 1), "dragged": 0, "plotted": 2, "handle": "40"}
    first = visitor.ask("row.crossed", **params)[0]
    assert first["keys"][0] == "40"
    np.testing.assert_allclose(first["own"][:3], chance(X.iloc[[7]], age=40), atol=1e-6)
    np.testing.assert_allclose(first["held"][:3], chance(X, age=40), atol=1e-6)


def test_the_table_finds_borderline_rows_labels_and_the_page_of_a_row():
    model, X, y = loans()
    visitor = Visitor(wg.explore(model, X, y))
    distance = np.abs(model.predict_proba(X)[:, 0] - 0.5)
    rows = [row["position"] for row in listed(visitor, measure="borderline")["rows"]]
    np.testing.assert_allclose(distance[rows], np.sort(distance)[:6])
    found = listed(visitor, measure="position", search=str(X.index[77]))
    assert [row["position"] for row in found["rows"]] == [77]
    assert listed(visitor, measure="position", page=None, row=77)["page"] == 12
    assert listed(visitor, column=0, search="(")["total"] == 0


@pytest.mark.parametrize(("rows", "width"), [(1_000_000, 3), (300, 500)])
def test_a_large_table_opens_on_little_data(rows, width):
    X = np.random.default_rng(0).normal(size=(rows, width))
    y = X[:, 0] + X[:, 1] ** 2
    model = LinearRegression().fit(X[:200], y[:200])
    visitor = Visitor(wg.explore(model, X, y))
    visitor.ask("row.explain", **scenario())
    for name in ("controls", "effects", "sweeps"):
        visitor.ask(f"row.{name}", columns=[0, 1, 2], target=0, scenario=scenario())
    worst = listed(visitor, measure="worst")["rows"][0]
    assert worst["position"] == np.abs(model.predict(X) - y).argmax()
    assert visitor.received < 2_000_000


def test_a_rare_level_among_thousands_can_be_typed():
    X = pd.DataFrame({"id": pd.Categorical([f"n{k}" for k in range(5000)])})
    visitor = Visitor(wg.explore(lambda rows: rows["id"].cat.codes, X))
    [[control]] = visitor.ask("row.controls", columns=[0])
    assert (len(control["stops"]), control["more"]) == (200, True)
    [cell] = visitor.ask("row.parse", column=0, text="n999")
    parts = visitor.ask("row.explain", **scenario(edits=[{"column": 0, **cell}]))
    assert parts[-1]["prediction"].tolist() == [4999]
    with pytest.raises(RuntimeError, match="no level 'm1'"):
        visitor.ask("row.parse", column=0, text="m1")


def test_rows_are_explained_ahead_only_on_a_fast_route():
    model, X, y = loans()
    params = {"rows": [3, 5], "target": 1, "plotted": 0}
    found = Visitor(wg.explore(model, X, y)).ask("row.ahead", **params)
    assert [row["position"] for row in found] == [3, 5]
    explained = [row["parts"][1] for row in found]
    chances = model.predict_proba(X.iloc[[3, 5]])[:, 1]
    np.testing.assert_allclose([expit(part["output"][0]) for part in explained], chances)
    assert f"{chances[0]:.0%}" in explained[0]["words"]
    assert (
        Visitor(wg.explore(lambda rows: model.predict_proba(rows), X)).ask("row.ahead", **params)
        == []
    )


def test_classes_follow_the_models_own_threshold():
    model, X, y = loans()
    strict = FixedThresholdClassifier(FrozenEstimator(model), threshold=0.9).fit(X, y)
    visitor = Visitor(wg.explore(strict, X, y))
    own, ages = visitor.ask("row.classes", scenario=scenario(2), columns=[0])
    rows = X.iloc[[2] * len(ages["keys"])].assign(age=[float(k or "nan") for k in ages["keys"]])
    assert strict.classes_[own["picked"].astype(int)] == strict.predict(X.iloc[[2]])
    np.testing.assert_array_equal(strict.classes_[ages["picked"]], strict.predict(rows))
    assert (strict.predict(rows) != model.predict(rows)).any()


def test_only_an_edit_that_leaves_the_data_is_flagged():
    X = pd.DataFrame({"a": np.arange(300.0), "b": np.arange(300.0)}, index=np.arange(300) + 1000)
    visitor = Visitor(wg.explore(lambda rows: rows["a"], X))

    def verdict(row, a):
        return visitor.ask("row.realism", **scenario(row, edits=[{"column": 0, "key": a}]))[0]

    assert verdict(10, "12") == {"oddities": [], "nearest": []}
    assert "together with" in verdict(10, "290")["oddities"][0]
    beyond = verdict(299, "900")
    assert beyond["oddities"] == ["a = 900 is above the highest in the data, 299."]
    assert [row["name"] for row in beyond["nearest"]] == ["1299", "1298", "1297"]


def test_the_table_lists_only_the_cohort():
    model, X, y = loans()
    visitor = Visitor(wg.explore(model, X, y))
    page = listed(visitor, column=1, cohort=[{"column": 0, "min": 70}])
    old = X.reset_index().query("age >= 70").sort_values("income", kind="stable")
    assert [row["position"] for row in page["rows"]] == old.index[:6].tolist()
    assert page["total"] == len(old)
    assert listed(visitor, column=1, cohort=[{"column": 0, "min": 700}])["rows"] == []
