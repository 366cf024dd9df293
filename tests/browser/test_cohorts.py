import numpy as np
import pytest
from browser import scenes
from browser.gestures import brush, chart, click_mark, hover_mark, marks, open_tab, prediction
from playwright.sync_api import expect

START = "import whyglass as wg, ipywidgets; from browser import scenes\n"


def assert_cohort(lab, view, mask):
    """The chip, the table and Python all have these rows."""
    model, X, y = scenes.loans()
    expect(view.get_by_role("status", name="Cohort")).to_have_attribute(
        "data-size", str(mask.sum())
    )
    lab.settle()
    assert lab.value("w.selection.index.tolist()") == X.index[mask].tolist()
    scores = [
        float(own.get_attribute("data-value")) for own in view.locator("[data-measure=score]").all()
    ]
    assert scores == pytest.approx([model.score(X[side], y[side]) for side in (mask, ~mask)])


def test_brushes_clicks_filters_and_python_make_one_cohort(lab):
    model, X, _ = scenes.loans()
    view = lab.show(START + "w = wg.explore(*scenes.loans(), tab='cohorts'); w")
    brush(chart(view, "Histogram of age"), x=(30, 50))
    mask = X["age"].between(30, 50)
    assert_cohort(lab, view, mask)

    hover_mark(chart(view, "Histogram of city"), label="Oslo")
    expect(view.locator(".wg-tip")).to_contain_text(f"rows{(X['city'] == 'Oslo').sum()}")
    click_mark(chart(view, "Histogram of city"), label="Oslo")
    mask &= X["city"] == "Oslo"
    assert_cohort(lab, view, mask)

    view.get_by_label("Add a filter").select_option(label="income")
    income = view.get_by_role("group", name="Filter on income")
    income.get_by_label("Lowest").fill("45.5")
    income.get_by_label("Lowest").press("Enter")
    mask &= X["income"] >= 45.5
    assert_cohort(lab, view, mask)
    income.get_by_label("Highest").fill("3")
    income.get_by_label("Highest").press("Enter")
    expect(view.get_by_role("alert")).to_contain_text("min 45.5 is above max 3")
    assert_cohort(lab, view, mask)

    lab.run("w.cohort = scenes.loans()[1]['income'] > 60")
    mask = X["income"] > 60
    assert_cohort(lab, view, mask)
    gaps, margin = chart(view, "part of the difference"), model.decision_function(X)
    bars = {mark["label"]: mark["value"] for mark in marks(gaps) if "label" in mark}
    assert sum(bars.values()) == pytest.approx(margin[mask].mean() - margin[~mask].mean())
    click_mark(gaps, label="income")
    expect(view.get_by_role("button", name="income", exact=True)).to_have_attribute(
        "aria-pressed", "true"
    )
    assert lab.value("w.feature") == "income"

    click_mark(chart(view, "Histogram of age"), label="33 to 35")
    assert_cohort(lab, view, mask & X["age"].between(33, 35))

    view.get_by_role("button", name="Clear the cohort").click()
    expect(view.get_by_role("button", name="Wrong predictions")).to_be_visible()
    assert lab.value("w.cohort") is None


def test_the_data_panel_selects_a_column_a_row_and_a_cohort(lab):
    model, X, _ = scenes.loans()
    view = lab.show(START + "w = wg.explore(*scenes.loans(), tab='data', feature='city'); w")
    expect(view.get_by_text("Left out (not numbers): city.")).to_have_count(2)
    click_mark(chart(view, "Score of each column"), label="income")
    lab.settle()
    assert lab.value("w.feature") == "income"
    click_mark(chart(view, "Score of each pair"), a=0, b=1)
    lab.settle()

    pair = chart(view, "income against age")
    brush(pair, x=(29.5, 60.5), y=(40, 70))
    lab.settle()
    x, y = lab.value("w.cohort")
    assert [x["min"], x["max"], y["min"], y["max"]] == pytest.approx([29.5, 60.5, 40, 70], abs=1)
    rows = X[X["age"].between(30, 60) & X["income"].between(y["min"], y["max"])]
    assert {X.index[point["row"]] for point in marks(pair, inside=True)} == set(rows.index)
    cell = marks(chart(view, "Score of each pair"), a=0, b=1)[0]
    assert cell["value"] == pytest.approx(rows["age"].corr(rows["income"]))
    assert lab.value("w.row") == 0

    row = int(np.argmax(X["income"]))
    click_mark(pair, row=row)
    chip = view.get_by_role("status", name="Selected row")
    expect(chip).to_contain_text(f"Row {X.index[row]}")
    chip.get_by_role("button").click()
    lab.settle()
    assert prediction(view) == pytest.approx(model.predict_proba(X)[row, 1])
    open_tab(view, "Data")
    expect(pair).to_be_visible()


def test_panels_shown_apart_stay_linked_and_keep_text_as_text(lab):
    _, X = scenes.hostile()
    lab.show(
        START + "w = wg.explore(*scenes.hostile())\n"
        "ipywidgets.VBox([w.panel('cohorts'), w.panel('data')])"
    )
    cohorts, data = (lab.page.locator(".whyglass").nth(k) for k in (0, 1))
    data.get_by_label("Second column").select_option(label="__proto__")
    data.get_by_label("First column").select_option(label="a.b")
    lab.settle()
    brush(chart(data, "__proto__ against a.b"), x=(2.6, 8.4), y=(-0.4, 0.4))
    size = (X["a.b"].between(3, 8) & (X["__proto__"] == "</script><b>")).sum()
    expect(cohorts.locator("[data-measure=size]").first).to_have_text(str(size))
    expect(cohorts.get_by_role("status", name="Cohort")).to_contain_text("is </script><b>")


def test_every_tab_is_in_view_on_a_phone_and_on_one_line_at_900_px(lab):
    view = lab.show(START + "wg.explore(*scenes.loans())")
    for width, lines in ((900, 1), (340, 2)):
        view.evaluate("(root, width) => { root.style.width = width + 'px' }", width)
        edge = view.bounding_box()["x"] + width
        boxes = [tab.bounding_box() for tab in view.get_by_role("tab").all()]
        assert all(box["x"] + box["width"] <= edge for box in boxes)
        assert len({box["y"] for box in boxes}) <= lines
        if lines == 1:
            assert view.locator(".wg-bar").bounding_box()["height"] < 1.5 * boxes[0]["height"]
