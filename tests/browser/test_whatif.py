import numpy as np
import pytest
from browser import scenes
from browser.gestures import prediction, press, slider_value
from playwright.sync_api import expect

START = "import whyglass as wg; from browser import scenes\n"


def enter(lab, box, text):
    box.fill(text)
    box.press("Enter")
    lab.settle()


def rule(view, column):
    return view.get_by_role("group", name=f"How {column} may change")


def applied(lab, view, row):
    """The row as each answer leaves it."""
    answers = view.locator("[data-answer]")
    assert answers.count() > 0
    for k in range(answers.count()):
        press(lab, answers.nth(k), "Apply")
        edited = row.assign(**lab.value("w.edits"))
        shown = float(answers.nth(k).locator("[data-value]").get_attribute("data-value"))
        assert shown == pytest.approx(prediction(view))
        yield edited


def test_every_answer_gives_the_goal_when_it_is_applied(lab):
    model, X, _ = scenes.loans()
    position = int(np.argmin(np.abs(model.predict_proba(X)[:, 1] - 0.3)))
    row = X.iloc[[position]]
    view = lab.show(START + f"w = wg.explore(*scenes.loans(), tab='whatif', row={position}); w")
    expect(view.get_by_text("does not show cause and effect")).to_have_count(1)
    for edited in applied(lab, view, row):
        assert model.predict(edited) == ["repaid"]
        assert prediction(view) == pytest.approx(model.predict_proba(edited)[0, 1])

    press(lab, rule(view, "income"), "locked")
    press(lab, rule(view, "age"), "up")
    press(lab, view, "a range")
    enter(lab, view.get_by_label("Lowest prediction"), "60")
    press(lab, view, "Reset")
    for edited in applied(lab, view, row):
        assert model.predict_proba(edited)[0, 1] >= 0.6
        assert edited["income"].item() == row["income"].item()
        assert edited["age"].item() >= row["age"].item()

    # The sliders have the answer, and the search is as it was on coming back.
    view.get_by_role("tab", name="Row", exact=True).click()
    lab.settle()
    assert slider_value(view, "age") == edited["age"].item()
    view.get_by_role("tab", name="What if").click()
    press(lab, view, "Applied")
    assert lab.value("w.edits") == {}

    for column in ("age", "city"):
        press(lab, rule(view, column), "locked")
    expect(view.get_by_text("No allowed change was found")).to_be_visible()
    enter(lab, view.get_by_label("Lowest prediction"), "most")
    expect(view.get_by_role("alert")).to_contain_text("Type a number")
    press(lab, view, "a class")
    view.get_by_label("Class to reach").select_option(label="lost")
    expect(view.get_by_text("This row is already classed as lost")).to_be_visible()


def test_scenarios_go_both_ways_and_names_show_as_typed(lab):
    model, X = scenes.hostile()
    markup, *names, levels = scenes.HOSTILE
    edits = {markup: 20, levels: next(name for name in names if name != X[levels][3])}
    view = lab.show(
        START + f"w = wg.explore(*scenes.hostile(), tab='whatif', row=3, edits={edits!r}); w"
    )
    assert sorted(view.locator(".wg-rules .wg-name").all_inner_texts()) == sorted(scenes.HOSTILE)
    assert view.locator("[data-answer] [data-changed] b").first.inner_text() in scenes.HOSTILE
    press(lab, view, "Pin")
    enter(lab, view.get_by_label("Name of Scenario 1"), markup)
    lab.run(f"w.row = 5\nfor k, name in enumerate({names!r}): w.edits = {{name: k}}; w.pin(name)")
    lab.settle()
    lines = view.locator("[data-scenario]")
    assert [box.input_value() for box in lines.locator("input").all()] == [markup, *names]
    assert lines.first.locator("[data-changed]").all_inner_texts() == [
        f"{name} {X[name][3]} → {value}" for name, value in edits.items()
    ]
    own = model(X[3:4].assign(**edits)).item()
    assert float(lines.first.locator("[data-value]").get_attribute("data-value")) == own
    assert lab.value(f"w.scenarios.loc[{markup!r}].to_dict()") == {
        **X.iloc[3].to_dict(),
        **edits,
        "prediction": own,
    }

    lines.first.locator(".wg-changes").click()
    lab.settle()
    drawn = view.locator(".wg-shifts svg text").all_text_contents()
    assert {*scenes.HOSTILE, f"+{20 - X[markup][3]:.1f}"} <= set(drawn)

    enter(lab, view.get_by_label("Name of a.b"), markup)
    expect(lines.nth(1).locator("input")).to_have_value(f"{markup} (2)")
    press(lab, view, "Remove x[0]")
    press(lab, view, f"Restore {markup}")
    assert prediction(view) == own
    assert lab.value("[w.row, w.edits]") == [3, edits]
    assert lab.value("list(w.scenarios.index)") == [markup, f"{markup} (2)", "it's"]
