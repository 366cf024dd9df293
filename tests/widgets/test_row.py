import numpy as np
import pandas as pd
import pytest
from browser.scenes import fussy, loans
from sklearn.linear_model import LinearRegression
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
