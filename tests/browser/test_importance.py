import numpy as np
import pytest
from browser import scenes
from browser.gestures import brush, click_mark, marks, press, slider
from browser.voters import voters
from playwright.sync_api import expect
from sklearn.feature_selection import RFE
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LogisticRegression

import whyglass as wg

START = "import whyglass as wg; from browser import scenes\n"


def fact(view, measure):
    return float(view.locator(f"[data-fact='{measure}']").get_attribute("data-value"))


def test_clicks_and_brushes_reach_the_explorer_and_every_measure_follows(lab):
    model, X, y = scenes.loans()
    shap = wg.Explainer(model, X).shap().values
    view = lab.show(START + "w = wg.explore(*scenes.loans(), tab='importance'); w")
    chart = view.get_by_role("img", name="Beeswarm")
    click_mark(chart, label="city")
    lab.settle()
    assert lab.value("w.feature") == "city"
    assert fact(view, "mean |SHAP|") == pytest.approx(np.abs(shap[:, 2]).mean())

    click_mark(chart, row=int(shap[:, 1].argmax()), column=1)
    lab.settle()
    assert shap[lab.value("w.row"), 1] == pytest.approx(shap[:, 1].max(), abs=0.1)

    lane, ordered = marks(chart, label="income")[-1]["y"], np.sort(shap[:, 1])
    gap = 60 + np.diff(ordered)[60:140].argmax()
    cut = ordered[gap : gap + 2].mean()
    brush(chart, x=(cut, ordered[-1] + 0.2), y=(lane - 0.48, lane + 0.48))
    lab.settle()
    rows = shap[:, 1] > cut
    assert lab.value("w.selection.index") == X.index[rows].tolist()
    assert fact(view, "mean |SHAP|") == pytest.approx(np.abs(shap[rows, 2]).mean())

    press(lab, view, "Permutation")
    view.get_by_label("Score", exact=True).select_option(label="log loss")
    lab.settle()
    peer = permutation_importance(model, X[rows], y[rows], scoring="neg_log_loss", random_state=0)
    chart = view.get_by_role("img", name="Permutation importance")
    drawn = [marks(chart, column=j)[0]["value"] for j in range(3)]
    np.testing.assert_allclose(drawn, peer.importances_mean, atol=1e-9)
    click_mark(chart, label="age")

    press(lab, view, "Side by side")
    assert lab.value("w.feature") == "age"
    assert fact(view, "permutation") == pytest.approx(peer.importances_mean[0])
    assert fact(view, "gain") == pytest.approx(wg.Explainer(model, X).tree_importance().gain[0])


def test_the_slider_shows_the_columns_that_scikit_learn_keeps(lab):
    _, X, y = voters()
    view = lab.show(
        START + "from browser.voters import *\n_, X, y = voters()\n"
        "wg.explore(LogisticRegression().fit(X, y), X, y, tab='importance')"
    )
    press(lab, view, "Elimination")
    press(lab, view, "Start")
    expect(view.get_by_role("status", name="Elimination")).to_have_text("Finished.")
    staying = view.get_by_role("list", name="Columns that stay").get_by_role("button")
    for key, count in [("Home", 1), ("ArrowRight", 2), ("ArrowRight", 3)]:
        slider(view, "Number of columns").press(key)
        expect(staying).to_have_count(count)
        peer = RFE(LogisticRegression(), n_features_to_select=count).fit(X, y)
        assert sorted(staying.all_inner_texts()) == X.columns[peer.support_].tolist()


def test_without_y_the_rest_works_and_names_stay_text(lab):
    view = lab.show(START + "wg.explore(*scenes.hostile(), tab='importance')")
    lanes = [mark for mark in marks(view.get_by_role("img")) if "share" in mark]
    assert {lane["label"] for lane in lanes} == set(scenes.HOSTILE)
    press(lab, view, "Permutation")
    expect(view.get_by_role("note")).to_contain_text("needs the true values")
