import numpy as np
import pytest
from browser import scenes
from browser.gestures import drag, prediction, slider
from playwright.sync_api import expect
from scipy.special import expit

START = "import whyglass as wg; from browser import scenes\n"
NOTES = """
import numpy as np, pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
y = np.array(["card", "loan", "refund"] * 80)
X = pd.DataFrame({"note": [f"{word} {k}" for k, word in enumerate(y)], "wait": np.arange(240) % 7})
words = make_column_transformer((CountVectorizer(min_df=2), "note"), remainder="passthrough")
model = make_pipeline(words, LogisticRegression()).fit(X, y)
w = wg.explore(model, X, y); w
"""


def test_a_narrow_view_names_one_reference_and_holds_still_under_a_drag(lab):
    view, (model, X, _) = lab.show(START + "w = wg.explore(*scenes.loans()); w"), scenes.loans()
    typical = 100 * expit(model.decision_function(X).mean())
    assert abs(typical - 100 * model.predict_proba(X)[:, 1].mean()) > 1
    expect(view.locator(".wg-facts")).to_contain_text(f"typical {typical:.3g}%")
    expect(view.locator(".wg-force")).to_contain_text(f"base {typical:.3g}%")
    expect(view.locator(".wg-words")).to_contain_text(f"the typical {typical:.0f}%")

    view.evaluate("view => { view.style.width = '750px' }")
    age = slider(view, "age")
    age.scroll_into_view_if_needed()
    before = age.bounding_box()
    assert before["width"] >= 120
    for _ in drag(age, [0.1]):
        expect(view.locator(".wg-facts")).to_contain_text("was")
        assert age.bounding_box() == before
    assert view.locator(".wg-facts").evaluate("facts => facts.scrollHeight <= facts.clientHeight")


def test_with_many_classes_and_texts_the_view_leads_to_what_is_worth_seeing(lab):
    view = lab.show(START + NOTES)
    assert np.argmax(np.abs(lab.value("w.explanation.values[0]"))) == 0
    assert lab.value("[w.feature, w.target]") == ["wait", "card"]
    lab.run("w.row = 1")
    view.get_by_role("button", name="loan ›").click()
    lab.settle()
    assert prediction(view) == pytest.approx(lab.value("model.predict_proba(X)[1].max()"))
    expect(view.get_by_role("button", name="loan ›")).to_have_count(0)
