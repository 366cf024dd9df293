import numpy as np
import pandas as pd
import pytest
from browser import scenes
from browser.gestures import brush, chart, click_mark, hover_mark, marks, open_tab, prediction
from browser.scenes import repaid
from playwright.sync_api import expect

import whyglass as wg

START = "import whyglass as wg; from browser import scenes\n"
LOANS = START + "w = wg.explore(*scenes.loans()); w.feature = 'age'; w.tab = 'effects'; w"


def press(view, name):
    view.get_by_role("button", name=name, exact=True).click()


def click_at(picture, x, y):
    brush(picture, x=(x, x), y=(y, y))


def data(picture, name):
    read = "(chart, name) => chart.querySelector('.wg-scroll > div').live.view.data(name)"
    return pd.DataFrame(picture.evaluate(read, name))


def test_lines_points_and_brushes_choose_rows_classes_and_cohorts(lab):
    view, (model, X, _) = lab.show(LOANS), scenes.loans()
    curves, scatter = chart(view, "Partial dependence on"), chart(view, "SHAP dependence")
    middle = data(curves, "average").iloc[30]
    assert middle["y"] == pytest.approx(repaid(X, age=int(middle["x"])).mean())

    # The point of a line that lies furthest from any other line.
    lines = data(curves, "individual").pivot(index="row", columns="x", values="y").iloc[:, 5:-5]
    others = np.abs(lines.to_numpy()[:, None] - lines.to_numpy())
    gaps = np.sort(others, axis=1)[:, 1]
    line, x = np.unravel_index(gaps.argmax(), gaps.shape)
    row = int(lines.index[line])
    click_at(curves, float(lines.columns[x]), lines.iloc[line, x])
    lab.settle()
    assert lab.value("w.row") == row
    own = data(curves, "own")
    np.testing.assert_allclose(own["y"], repaid(X.iloc[[row] * len(own)], age=own["x"].array))

    points = data(scatter, "points")
    expected = wg.Explainer(model, X).shap().values[points["row"], 0]
    np.testing.assert_allclose(points["value"], expected)
    top = int(points["row"][points["value"].idxmax()])
    click_mark(scatter, row=top)
    lab.settle()
    assert lab.value("w.row") == top == data(scatter, "chosen")["row"].item()

    view.get_by_label("Colour by").select_option(label="city")
    lab.settle()  # The new key moves the axis.
    brush(scatter, x=(29.5, 50.5))
    lab.settle()
    inside = X["age"].between(30, 50)
    assert lab.value("w.selection.index.tolist()") == X.index[inside].tolist()
    assert sorted(data(scatter, "points")["row"]) == np.flatnonzero(inside).tolist()
    assert set(data(scatter, "key")["label"]) == set(X["city"])

    press(view, "From leftmost")
    press(view, "All classes")
    lab.settle()
    gain = repaid(X[inside], age=X["age"].max()) - repaid(X[inside], age=X["age"].min())
    lost = data(curves, "classes").query("output == 'lost'")
    assert lost["y"].iloc[-1] == pytest.approx(-gain.mean())
    click_at(curves, float(lost["x"].iloc[-5]), lost["y"].iloc[-5])
    lab.settle()
    assert lab.value("w.target") == "lost"


def test_tiles_and_cells_choose_columns_and_the_marker_edits_two(lab):
    view, X = lab.show(LOANS), scenes.loans()[1]
    press(view, "All columns")
    lab.settle()
    click_mark(chart(view, "on each column"), column=2)
    lab.settle()
    assert lab.value("w.feature") == "city"
    scatter = chart(view, "SHAP dependence on city")
    brush(scatter, y=(0.6, 1.4))
    lab.settle()
    assert lab.value("w.selection['city'].unique().tolist()") == ["Oslo"]

    press(view, "Two columns")
    lab.settle()
    click_mark(chart(view, "Interaction strengths"), a=0, b=1)
    lab.settle()
    assert lab.value("w.feature") == "age"
    heat = chart(view, "Partial dependence on age and income")
    cell = marks(heat, i=4, k=7)[0]
    age, income = map(float, cell["at"].split(", "))
    oslo = repaid(X[X["city"] == "Oslo"], age=age, income=income)
    assert cell["value"] == pytest.approx(oslo.mean())

    lab.run("heard = []; w.on_msg(lambda *message: heard.append(message))")
    hover_mark(heat, i=2, k=2)
    lab.page.mouse.down()
    for i, k in [(20, 5), (12, 20), (4, 7)]:
        hover_mark(heat, i=i, k=k)
        lab.settle()
        age, income = map(float, marks(heat, i=i, k=k)[0]["at"].split(", "))
        assert data(heat, "marker")[["x", "y"]].to_numpy().tolist() == [[age, income]]
        assert prediction(view) == pytest.approx(repaid(X[:1], age=age, income=income)[0])
    assert lab.value("[len(heard), w.edits]") == [0, {}]
    lab.page.mouse.up()
    lab.settle()
    assert lab.value("w.edits") == {"age": age, "income": income}

    for key in ("ArrowRight", "ArrowDown"):
        view.get_by_role("application").press(key)
    lab.settle()
    edits = lab.value("w.edits")
    assert edits["age"] > age
    assert edits["income"] < income
    assert prediction(view) == pytest.approx(repaid(X[:1], **edits)[0])

    lab.run("w.edits = {'age': 33, 'income': 41.234, 'city': 'Turku'}")
    lab.settle()
    expected = repaid(X[:1], age=33, income=41.234, city="Turku")[0]
    assert prediction(view) == pytest.approx(expected)
    open_tab(view, "Row")
    lab.settle()
    assert prediction(view) == pytest.approx(expected)
    open_tab(view, "Effects")
    expect(heat).to_be_visible(timeout=60_000)


def test_any_model_has_a_heat_map_and_names_stay_text(lab):
    view = lab.show(START + "w = wg.explore(*scenes.hostile()); w.panel('effects')")
    lab.run("w.feature = '</script><b>'")
    press(view, "Two columns")
    view.get_by_label("Second column").select_option(label="__proto__")
    lab.settle()
    expect(view.get_by_role("note")).to_contain_text("need a tree model")
    heat = chart(view, "on </script><b> and __proto__")
    assert set(data(heat, "lanes")["label"]) == set(scenes.hostile()[1]["__proto__"])
    assert view.locator("script").count() == 0
