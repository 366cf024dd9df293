import numpy as np
import pytest
from browser import media
from browser.gestures import drag, listed_rows, prediction, slider, slider_value
from playwright.sync_api import expect

import whyglass as wg

START = "import whyglass as wg; from browser import media\n"


def weights(group):
    return group.locator("[data-part]").evaluate_all("all => all.map(p => +p.dataset.weight)")


def own(model, one, target):
    probability = model.predict_proba(one)[0, list(model.classes_).index(target)]
    return pytest.approx(probability, abs=1e-9)


def test_dropping_editing_and_choosing_show_the_models_own_output(lab):
    model, texts = media.messages()
    view = lab.show(START + "w = wg.explore_text(*media.messages()); w")
    words = view.get_by_role("group", name="Words")

    def assert_shows(text, target, method="lime", dropped=()):
        lab.settle()
        assert prediction(view) == own(model, [text], target)
        expected = wg.explain_text(model, text, target=target, method=method).weights
        np.testing.assert_allclose(np.delete(weights(words), list(dropped)), expected, atol=1e-9)

    assert_shows(texts.iloc[0], "card")
    words.locator("[data-part='4']").click()
    lab.page.keyboard.press("ArrowLeft")
    lab.page.keyboard.press("Enter")
    assert_shows(" ".join(np.delete(texts.iloc[0].split(), [3, 4])), "card", dropped=[3, 4])
    assert lab.value("w.dropped") == [3, 4]

    view.get_by_label("Text", exact=True).fill("")
    lab.page.keyboard.type("stolen iban abroad")
    view.get_by_role("button", name="SHAP").click()
    assert_shows("stolen iban abroad", "card", "shap")
    view.get_by_label("Class").select_option(label="transfer")
    assert_shows("stolen iban abroad", "transfer", "shap")
    state = ["stolen iban abroad", [], "transfer", "shap"]
    assert lab.value("[w.text, w.dropped, w.target, w.method]") == state

    lab.run("w.document = 5; w.method = 'lime'")
    expect(words).to_have_text(texts.iloc[5])
    assert_shows(texts.iloc[5], "transfer")
    view.locator("[data-row='1']").click()
    assert_shows(texts.iloc[1], "</script><b>")
    np.testing.assert_allclose(weights(words), lab.value("w.explanation.weights"))

    view.get_by_label("Search texts").fill("银行")
    lab.settle()
    assert listed_rows(view) == [60]
    view.locator("[data-row='60']").click()
    lab.settle()
    assert words.text_content() == media.AWKWARD
    view.get_by_label("Text", exact=True).press("Control+End")
    lab.page.keyboard.insert_text("🙂 pin")
    lab.settle()
    assert words.text_content() == lab.value("w.text") == media.AWKWARD + "🙂 pin"
    words.get_by_role("button", name="card").click()
    lab.settle()
    rest = media.AWKWARD.replace("card ", "") + "🙂 pin"
    assert prediction(view) == own(model, [rest], lab.value("w.target"))


def test_a_failing_model_shows_its_message_and_recovers(lab):
    view = lab.show(START + "wg.explore_text(media.touchy, '')")
    expect(view.get_by_role("note")).to_contain_text("no tokens")
    for text, message in [("good void", "NaN"), ("good boom", "the model <b>broke</b>")]:
        view.get_by_label("Text", exact=True).fill(text)
        lab.settle()
        expect(view.get_by_role("alert")).to_contain_text(message)
        assert view.get_by_role("status").get_attribute("data-value") is None
    view.get_by_role("button", name="boom").click()
    lab.settle()
    expect(view.get_by_role("alert")).to_have_count(0)
    assert prediction(view) == 1


def test_hiding_and_scrubbing_segments(lab):
    model, images = media.digits()
    view = lab.show(START + "w = wg.explore_image(*media.digits(), fill=0); w")
    view.locator("[data-row='3']").click()
    lab.settle()
    expected = wg.explain_image(model, images[3], fill=0, target=3)
    top = np.argsort(-expected.predictions)[:3]
    for digit in top:
        shown = weights(view.get_by_role("group", name=f"Weights on P({digit})"))
        np.testing.assert_allclose(shown, expected.for_target(digit).weights, atol=1e-9)

    picture = view.get_by_role("group", name="Segments", exact=True)
    side = picture.bounding_box()["width"]
    picture.click(position={"x": side * 5 / 8, "y": side * 3 / 8})
    lab.page.keyboard.press("ArrowRight")
    lab.page.keyboard.press("Space")
    lab.settle()
    covered = images[3].copy()
    covered[2:4, 4:8] = 0
    assert prediction(view) == own(model, covered[None], 3)
    assert lab.value("w.hidden") == [6, 7]

    coloured = view.locator("[data-output='3'] [data-sign]:not([data-sign='0'])")
    for _ in drag(slider(view, "Segments shown"), [0.06, 0.19]):
        count = int(slider_value(view, "Segments shown"))
        numbers = coloured.evaluate_all("all => all.map(p => +p.dataset.part)")
        assert numbers == sorted(np.argsort(-np.abs(expected.weights))[:count])
    assert lab.value("w.shown") == 3

    lab.run("w.image = 27; w.target = 1; w.hidden = [5]")
    expect(picture.locator("[data-part='5']")).to_have_attribute("aria-pressed", "true")
    lab.settle()
    assert 27 in listed_rows(view)
    assert prediction(view) == own(model, np.where(expected.segments == 5, 0, images[27])[None], 1)
