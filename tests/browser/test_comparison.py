import numpy as np
import pytest
from browser import rivals, scenes
from browser.gestures import drag, listed_rows, slider, slider_value, type_value
from playwright.sync_api import expect

import whyglass as wg

START = "import whyglass as wg; from browser import rivals\n"


def predictions(view):
    found = view.get_by_role("status", name="Prediction")
    return found.evaluate_all("all => all.map(one => Number(one.dataset.value))")


def assert_shows(view, scene, row, target="repaid", scale="auto", **edits):
    models, X, _ = scene
    edited = X.iloc[[row]].assign(**edits)
    own = [rivals.chances(model, edited, target)[0] for model in models.values()]
    assert predictions(view) == pytest.approx(own, abs=1e-9)
    shown = view.locator("[data-column]").evaluate_all(
        """lines => lines.sort((a, b) => a.dataset.column - b.dataset.column).map(line =>
             [...line.querySelectorAll('[data-shap]')].map(one => Number(one.dataset.shap)))"""
    )
    results = [wg.Explainer(m, X, target=target, scale=scale).shap(edited) for m in models.values()]
    np.testing.assert_allclose(np.transpose(shown), [r.values[0] for r in results], atol=1e-5)
    return results


def assert_one_axis(view, results):
    """Every bar's base and output lie on one straight line from values to pixels."""
    pixels = view.locator(".wg-force").evaluate_all(
        """bars => bars.flatMap(bar => [...bar.querySelectorAll('.mark-rule.role-mark line')]
             .filter(line => line.getAttribute('opacity') !== '0')
             .map(line => line.getScreenCTM().e))"""
    )
    values = np.ravel([[result.base, result.output[0]] for result in results])
    line = np.polynomial.Polynomial.fit(values, pixels, 1)
    assert np.ptp(pixels) > 50
    np.testing.assert_allclose(line(values), pixels, atol=1)


def test_a_drag_shows_each_models_own_numbers_while_the_kernel_is_busy(lab):
    scene = models, X, _ = rivals.additive()
    view = lab.show(START + "w = wg.compare(*rivals.additive(), feature='age'); w")
    expect(view.get_by_label("Common scale")).to_have_text("Common scale: log-odds")
    assert_one_axis(view, assert_shows(view, scene, 0))
    for _ in drag(slider(view, "age"), [0.5]):
        lab.settle()

    with lab.unanswered():
        for _ in drag(slider(view, "age"), [0.05, 0.95]):
            lab.settle()
            assert_one_axis(view, assert_shows(view, scene, 0, age=slider_value(view, "age")))
    lab.settle()
    assert lab.value("[w.edits, w.feature]") == [{"age": slider_value(view, "age")}, "age"]

    gaps = np.ptp([rivals.chances(model, X, "repaid") for model in models.values()], axis=0)
    widest = np.argsort(-gaps)[:5].tolist()
    assert listed_rows(view) == widest
    view.locator("[data-row]").nth(1).click()
    lab.settle()
    assert lab.value("[w.row, w.edits]") == [widest[1], {}]
    assert_shows(view, scene, widest[1])

    lab.run("w.row = 9; w.edits = {'city': 'Oslo'}; w.target = 'lost'; w.feature = 'city'")
    lab.settle()
    assert_shows(view, scene, 9, "lost", city="Oslo")
    expect(view.get_by_role("img", name="Each model's prediction by city")).to_be_visible()


def test_unlike_models_meet_on_the_probability_with_classes_matched_by_label(lab):
    view = lab.show(START + "w = wg.compare(*rivals.mixed(), row=4); w")
    expect(view.get_by_label("Common scale")).to_contain_text("probability, as the models add up")
    type_value(view, "income", "31.5")
    view.get_by_label("Class", exact=True).select_option(label="lost")
    lab.settle()
    assert_one_axis(view, assert_shows(view, rivals.mixed(), 4, "lost", "prediction", income=31.5))
    assert lab.value("w.target") == "lost"


def test_names_show_as_typed(lab):
    models, X = rivals.named()
    view = lab.show(START + f"wg.compare(*rivals.named(), feature={scenes.HOSTILE[4]!r})")
    assert view.locator(".wg-bars .wg-model").all_inner_texts() == list(models)
    assert view.locator("th").all_inner_texts() == ["row", *models, "gap", *scenes.HOSTILE]
    assert sorted(view.locator(".wg-name").all_inner_texts()) == sorted(scenes.HOSTILE)
    view.get_by_label(scenes.HOSTILE[4], exact=True).select_option(label=scenes.HOSTILE[0])
    lab.settle()
    edited = X[:1].assign(**{scenes.HOSTILE[4]: scenes.HOSTILE[0]})
    assert predictions(view) == [model(edited).item() for model in models.values()]
    drawn = view.locator(".wg-force").last.locator("text").all_text_contents()
    assert f"{scenes.HOSTILE[4]} = {scenes.HOSTILE[0]}" in drawn
