import re

import numpy as np
import pytest
from browser import scenes
from browser.gestures import (
    drag,
    listed_rows,
    prediction,
    shap_values,
    slider,
    slider_value,
    type_value,
)
from browser.shown import assert_shows
from playwright.sync_api import expect

import whyglass as wg

START = "import whyglass as wg, ipywidgets; from browser import scenes\n"
LOANS = START + "w = wg.explore(*scenes.loans()); w"


def picture(view):
    return view.locator(".wg-effect canvas").evaluate("canvas => canvas.toDataURL()")


def await_requests(lab):
    """Wait until the kernel has had nothing to answer, ahead of need or not, for a while."""
    quiet = 0
    while quiet < 3:
        lab.page.wait_for_timeout(100)
        quiet = 0 if lab.value("len(w._requests._open)") else quiet + 1


def test_dragging_typing_and_clicking_show_the_models_own_output(host):
    view = host.show(LOANS)
    assert_shows(view, 0)
    seen = set()
    for _ in drag(slider(view, "age"), [0.05, 0.4, 0.95]):
        host.settle()
        assert_shows(view, 0, age=slider_value(view, "age"))
        seen.add(prediction(view))
    assert len(seen) == 3
    age = slider_value(view, "age")

    type_value(view, "income", "42.4251")
    view.get_by_label("city", exact=True).select_option(label="Turku")
    host.settle()
    assert slider_value(view, "income") == 42.4251
    assert_shows(view, 0, age=age, income=42.4251, city="Turku")

    view.get_by_role("button", name="Reset age").click()
    host.settle()
    assert_shows(view, 0, income=42.4251, city="Turku")

    view.locator("[role=row][data-row='4']").click()
    host.settle()
    assert_shows(view, 4)


def test_the_keyboard_reaches_values_and_rows_but_not_the_notebook(lab):
    view = lab.show(LOANS)
    before = slider_value(view, "age")
    for key in ("ArrowLeft", "ArrowLeft", "a", "b"):
        slider(view, "age").press(key)
    lab.settle()
    assert_shows(view, 0, age=before - 2)
    assert lab.page.locator(".jp-Cell").count() == 1

    view.locator("[data-row='5']").press("Enter")
    lab.page.keyboard.press("ArrowDown")
    expect(view.locator("[data-row='6']")).to_have_attribute("aria-selected", "true")
    lab.settle()
    assert_shows(view, 6)


def test_traits_work_both_ways(lab):
    view = lab.show(LOANS)
    lab.run("w.row = 150; w.edits = {'age': 33}; w.target = 'lost'; w.feature = 'city'")
    lab.settle()
    assert_shows(view, 150, target="lost", age=33)
    assert 150 in listed_rows(view)
    expect(view.get_by_role("img", name="Partial dependence on city")).to_be_visible()

    view.get_by_label("Class").select_option(label="repaid")
    view.get_by_role("button", name="probability").click()
    type_value(view, "income", "")
    lab.settle()
    assert_shows(view, 150, scale="prediction", age=33, income=np.nan)
    state = ["repaid", "prediction", {"age": 33, "income": None}, "income"]
    assert lab.value("[w.target, w.scale, w.edits, w.feature]") == state
    np.testing.assert_allclose(lab.value("w.explanation.values[0]"), shap_values(view), atol=1e-6)

    type_value(view, "age", "3O")
    expect(view.get_by_role("alert")).to_contain_text("age takes a finite number, not '3O'")
    assert lab.value("w.edits['age']") == 33


def test_a_drag_needs_no_kernel(lab):
    view = lab.show(LOANS)
    expect(view.get_by_role("button", name="Make age missing")).to_be_attached()
    expect(view.get_by_role("button", name="Make income missing")).to_be_attached()
    with lab.unanswered():
        force = view.get_by_role("img", name="Force bar")
        pictures, bars, axes = set(), set(), set()
        for _ in drag(slider(view, "income"), [0.1, 0.5, 0.9]):
            lab.settle()
            assert_shows(view, 0, income=slider_value(view, "income"))
            widths = force.locator(".mark-rect path").evaluate_all(
                "bars => bars.map(bar => bar.getBBox().width)"
            )
            sizes = np.sort(np.abs(shap_values(view)))
            np.testing.assert_allclose(np.sort(widths) / max(widths), sizes / sizes[-1], atol=1e-3)
            pictures.add(picture(view))
            bars.add(force.inner_html())
            axes.add(force.locator(".role-axis-label").inner_html())
        assert (len(pictures), len(bars), len(axes)) == (3, 3, 1)
        lab.settle()
        expect(view.get_by_text("The summary is waiting for the kernel.")).to_be_visible()
        assert (
            force.locator(".mark-rect").bounding_box()["width"]
            > 0.9 * force.bounding_box()["width"]
        )
    lab.settle()
    assert lab.value("w.edits") == {"income": slider_value(view, "income")}


def test_choosing_a_listed_row_needs_no_kernel(lab):
    view = lab.show(LOANS)
    await_requests(lab)
    with lab.unanswered():
        view.locator("[data-row='3']").click()
        lab.page.keyboard.press("ArrowDown")
        lab.settle()
        assert_shows(view, 4)
        view.get_by_label("Class").select_option(label="lost")
        expect(view.get_by_text("Any cells that are running come first")).to_be_visible()
    lab.settle()
    assert_shows(view, 4, target="lost")


def test_lime_follows_edits_and_its_width_needs_no_kernel(lab):
    model, X, _ = scenes.loans()
    view = lab.show(LOANS)

    def assert_lime(width):
        lab.settle()
        expected = wg.Explainer(model, X).lime(X.iloc[[0]].assign(age=20), kernel_width=width)
        for j, condition in enumerate(expected.conditions):
            line = view.locator(f"[data-column='{j}']")
            expect(line).to_contain_text(condition)
            weight = float(line.locator("[data-lime]").get_attribute("data-lime"))
            assert weight == pytest.approx(expected.weights[j])
        expect(view.get_by_text("Fidelity")).to_contain_text(f"{expected.fidelity:.2f}")
        assert view.get_by_role("note").all_text_contents() == [expected.caution] * bool(
            expected.caution
        )

    view.get_by_role("button", name="LIME").click()
    type_value(view, "age", "20")
    assert_lime(None)
    with lab.unanswered():
        for _ in drag(slider(view, "Kernel width"), [0.0, 0.9]):
            assert_lime(slider_value(view, "Kernel width"))


def test_controls_mark_where_the_class_flips(lab):
    model, X, _ = scenes.loans()
    row = int(np.abs(model.predict_proba(X)[:, 0] - 0.4).argmin())
    view = lab.show(START + f"w = wg.explore(*scenes.loans(), row={row}); w")
    await_requests(lab)
    own = model.predict(X.iloc[[row]])[0]
    ages = np.arange(X["age"].min(), X["age"].max() + 1)
    flipped = model.predict(X.iloc[[row] * len(ages)].assign(age=ages)) != own
    track = slider(view, "age").bounding_box()
    places = np.linspace(track["x"], track["x"] + track["width"], len(ages))
    marked = np.zeros(len(ages), bool)
    for mark in slider(view, "age").locator(".wg-flip").all():
        box = mark.bounding_box()
        marked |= np.abs(places - box["x"] - box["width"] / 2) <= box["width"] / 2 + 0.1
    assert 0 < flipped.sum() < len(ages)
    np.testing.assert_array_equal(marked, flipped)

    headings = view.get_by_label("city", exact=True).evaluate(
        "select => [...select.options].map(option => [option.text, option.parentNode.label])"
    )
    assert dict(headings).items() >= {
        (city, f"Predicts {model.predict(X.iloc[[row]].assign(city=city))[0]}")
        for city in X["city"].unique()
    }


def test_an_edited_row_is_summarised_flagged_and_pinned(lab):
    model, X, _ = scenes.loans()
    view = lab.show(LOANS)
    type_value(view, "age", "300")
    chance = model.predict_proba(X.iloc[[0]].assign(age=300))[0, 1]
    words = view.locator(".wg-words p")
    expect(words).to_contain_text(re.compile(rf"at {chance:.0%}.*age \(300\)"), timeout=60_000)
    view.get_by_role("button", name="Copy").click()
    view.get_by_label("Search rows").press("Control+v")
    expect(view.get_by_label("Search rows")).to_have_value(words.text_content()[:200])

    view.get_by_role("button", name="Pin scenario").click()
    expect(view.get_by_role("button", name="Pinned")).to_be_disabled()
    assert lab.value("w.scenarios['age'].to_dict()") == {"Scenario 1": 300}

    flag = view.get_by_role("note", name="Realism")
    expect(flag).to_contain_text("age = 300 is above the highest in the data, 79", timeout=60_000)
    nearest = flag.get_by_role("button").first
    row = X.index.get_loc(int(nearest.text_content()))
    nearest.click()
    lab.settle()
    assert_shows(view, row)
    expect(flag).to_have_count(0)


def test_a_pinned_chart_redraws_for_another_column(lab):
    view = lab.show(LOANS)
    view.get_by_label("Plotted column").select_option(label="income")
    pictures = set()
    for _ in drag(slider(view, "age"), [0.1, 0.9]):
        age = int(slider_value(view, "age"))
        expect(view.get_by_text(f"average at age = {age}")).to_be_visible()
        lab.settle()
        pictures.add(picture(view))
    assert len(pictures) == 2
    assert lab.value("w.feature") == "income"


def test_the_table_sorts_searches_and_pages(lab):
    model, X, y = scenes.loans()
    view = lab.show(LOANS)
    view.get_by_role("button", name="Worst errors").click()
    lab.settle()
    right = model.predict_proba(X)[np.arange(len(X)), (y == "repaid").astype(int)]
    np.testing.assert_allclose(right[listed_rows(view)], np.sort(right)[:6])

    view.get_by_role("grid").get_by_role("button", name="income").click()
    view.get_by_label("Search rows").fill("osl")
    lab.settle()
    view.get_by_role("button", name="Next page").click()
    lab.settle()
    oslo = X.reset_index().query("city == 'Oslo'").sort_values("income", kind="stable")
    assert listed_rows(view) == oslo.index[6:12].tolist()

    lab.run("w.cohort = w.context.table.native['age'] > 50")
    lab.settle()
    assert listed_rows(view) == oslo.query("age > 50").index[:6].tolist()


def test_two_explorers_are_independent_and_a_panel_alone_is_linked(lab):
    lab.show(
        START + "a, b = (wg.explore(*scenes.loans(), row=row) for row in (1, 2))\n"
        "ipywidgets.VBox([a, b, a.panel('row')])"
    )
    views = lab.page.locator(".whyglass")
    expect(views).to_have_count(3)
    lab.settle()
    type_value(views.nth(2), "age", "71")
    lab.settle()
    assert_shows(views.nth(0), 1, age=71)
    assert_shows(views.nth(1), 2)
    lab.run("a.close()")
    expect(views).to_have_count(1)


def test_a_model_that_raises_keeps_the_edits_and_its_other_stops(lab):
    view = lab.show(
        START + "model, X = scenes.fussy(); w = wg.explore(model, X, background=X[:9], row=30); w"
    )
    b = slider_value(view, "b")
    steps = drag(slider(view, "a"), [1.0, 0.3, 1.0])
    next(steps)
    expect(view.get_by_role("alert")).to_contain_text("a is out of bounds")
    next(steps)
    lab.settle()
    assert prediction(view) == pytest.approx(slider_value(view, "a") * b)
    list(steps)
    lab.settle()
    assert view.get_by_role("status").get_attribute("data-value") is None
    assert lab.value("w.edits") == {"a": 100}
    assert view.get_by_role("button", name="Make a missing").count() == 0

    type_value(view, "a", "12")
    lab.settle()
    assert prediction(view) == pytest.approx(12 * b)
    assert view.get_by_role("alert").count() == 0


def test_names_and_levels_stay_text(lab):
    model, X = scenes.hostile()
    view = lab.show(START + "w = wg.explore(*scenes.hostile(), feature='__proto__'); w")
    view.get_by_label("__proto__", exact=True).select_option(label="</script><b>")
    type_value(view, "x[0]", "20")
    view.get_by_role("button", name="Waterfall").click()
    lab.settle()
    edited = X.iloc[[0]].assign(**{"__proto__": "</script><b>", "x[0]": 20})
    assert prediction(view) == model(edited).iloc[0]
    labels = view.get_by_role("img", name="Waterfall").locator("text").all_text_contents()
    assert {f"{name} = {value}" for name, value in edited.iloc[0].items()} <= set(labels)
    assert view.locator("script").count() == 0


def test_charts_follow_the_theme(lab, tmp_path):
    view = lab.show(LOANS)
    corner = "canvas => canvas.getContext('2d').getImageData(1, 1, 1, 1).data[0]"
    for theme, paper in {"dark": 17, "light": 255}.items():
        lab.set_theme(theme)
        lab.settle()
        expect(view).to_have_css("background-color", f"rgb({paper}, {paper}, {paper})")
        assert view.locator(".wg-effect canvas").evaluate(corner) == paper
    lab.screenshots(tmp_path, "row")
    assert len({path.read_bytes() for path in tmp_path.glob("row-*.png")}) == 2
