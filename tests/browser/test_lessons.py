import numpy as np
import pytest
from playwright.sync_api import expect
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LinearRegression

import whyglass as wg

FIELDS = """import whyglass as wg
from sklearn.linear_model import LinearRegression
data = wg.datasets.harvest(200)
model = LinearRegression().fit(data.X, data.y)
"""


def shapley_values(view):
    cells = view.get_by_role("table", name="Orders").locator("tfoot [data-value]")
    return [float(cell.get_attribute("data-value")) for cell in cells.all()]


def test_the_game_follows_versions_edits_and_orders(lab):
    view = lab.show("import whyglass as wg; w = wg.ShapleyGame.boy_in_tree(); w")
    assert shapley_values(view) == pytest.approx([1.2625, 0.7125])
    view.get_by_role("button", name="tutorial").click()
    lab.settle()
    assert shapley_values(view) == pytest.approx([1.5, 0.475])

    view.get_by_label("age + gender", exact=True).fill("1.05")
    lab.settle()
    expect(view.get_by_role("list", name="Axioms")).to_contain_text("gender never does")
    assert lab.value("w.values") == pytest.approx({"age": 1.025, "gender": 0})

    view.get_by_role("button", name="Next order").click()
    current = view.get_by_role("table", name="Orders").locator("[data-current=true]")
    expect(current).to_contain_text("gender → age")


def test_a_shuffle_shows_scikit_learns_score(lab):
    view = lab.show(FIELDS + "wg.Shuffle(model, data.X, data.y, 'fertiliser')")
    view.get_by_role("button", name="Shuffle").click()
    lab.settle()
    data = wg.datasets.harvest(200)
    model = LinearRegression().fit(data.X, data.y)
    drop = permutation_importance(model, data.X, data.y, random_state=0).importances[0, 0]
    shown = float(view.get_by_role("status", name="Score").get_attribute("data-value"))
    assert shown == pytest.approx(model.score(data.X, data.y) - drop)


def test_the_last_step_is_the_average_of_the_rows(lab):
    view = lab.show(FIELDS + "w = wg.PdpSteps(data.truth, data.X[:40], 'sunshine'); w")
    view.get_by_role("slider", name="Step").press("End")
    lab.settle()
    data = wg.datasets.harvest(200)
    rows = view.get_by_role("table", name="Predictions").locator("tbody tr").all_inner_texts()
    grid, _, shown = np.array([row.split() for row in rows], float).T
    expected = [data.truth(data.X[:40].assign(sunshine=value)).mean() for value in grid]
    np.testing.assert_allclose(shown, expected, atol=0.0051)
    assert lab.value("w.step") == lab.value("w.steps") - 1


def test_a_question_hints_and_then_explains(lab):
    view = lab.show("import whyglass as wg; wg.Question('</script><b>?', 6, why='Two threes.')")
    expect(view).to_contain_text("</script><b>?")
    for typed, said in [("9", "Too high"), ("six", "Type a number"), ("6", "Two threes.")]:
        view.get_by_label("Your answer").fill(typed)
        view.get_by_label("Your answer").press("Enter")
        expect(view.get_by_role("status")).to_contain_text(said)
