import numpy as np
from browser import scenes
from browser.gestures import marks
from playwright.sync_api import expect

EFFECTS = (
    "import whyglass as wg; from browser import scenes\n"
    "w = wg.explore(*scenes.loans(), feature='income', tab='effects'); w"
)


def test_lines_and_points_are_chosen_without_a_mouse(lab):
    view, (model, X, _) = lab.show(EFFECTS), scenes.loans()
    scatter = view.get_by_role("img", name="SHAP dependence on income")
    by_income = np.argsort(X["income"].to_numpy())
    for keys, row in [(["End"], by_income[-1]), (["Home", "ArrowRight"], by_income[1])]:
        for key in keys:
            scatter.press(key)
        expect(scatter.locator(".wg-tip")).to_contain_text(f"{X['income'].iloc[row]:g}")
        scatter.press("Enter")
        lab.settle()
        assert lab.value("w.row") == row

    curves = view.get_by_role("img", name="Partial dependence on income")
    drawn = list({mark["row"] for mark in marks(curves) if "row" in mark})
    starts = model.predict_proba(X.assign(income=X["income"].min()))[:, 1]
    curves.press("ArrowDown")
    curves.press("Enter")
    lab.settle()
    assert starts[lab.value("w.row")] == starts[drawn].max()
    expect(view.locator(".wg-reached")).to_have_count(1)
