from copy import copy

from browser.gestures import click_mark, drag, marks, slider, slider_value
from browser.voters import disagreeing, voters
from playwright.sync_api import expect

OPEN = """
from browser.voters import voters
import whyglass as wg
w = wg.explore_boundaries(*voters(), columns=("a", "b"), row=3); w
"""


def regions(view, k):
    return [mark for mark in marks(view.get_by_role("img").nth(k)) if "x2" in mark]


def test_regions_equal_predict_through_edits_weights_and_clicks(lab):
    model, X, _ = voters()
    view = lab.show(OPEN)
    for k, own in enumerate([model, *model.estimators_]):
        assert not disagreeing(regions(view, k), own, X.iloc[[3]])

    pictures = []
    for _ in drag(slider(view, "c"), [0.1, 0.9]):
        lab.settle()
        expect(view.locator(".wg-planes")).to_have_attribute("data-fine", "false")
        pictures.append(regions(view, 0))
    assert pictures[0] != pictures[1]
    lab.settle()
    row = X.iloc[[3]].assign(c=slider_value(view, "c"))
    assert not disagreeing(regions(view, 0), model, row)
    assert lab.value("w.edits") == {"c": row["c"].item()}

    list(drag(slider(view, "Weight of bayes"), [0.6, 0.9]))
    lab.settle()
    reweighted = copy(model).set_params(weights=[1, 1, slider_value(view, "Weight of bayes")])
    assert disagreeing(regions(view, 0), model, row)
    assert not disagreeing(regions(view, 0), reweighted, row)

    chart = view.get_by_role("img", name="Regions of tree")
    click_mark(chart, row=1)
    lab.settle()
    assert lab.value("[w.row, w.edits]") == [1, {}]
    assert not disagreeing(regions(view, 0), reweighted, X.iloc[[1]])

    view.get_by_label("Across", exact=True).select_option(label="b")
    lab.settle()
    assert lab.value("w.feature") == "b"
    assert {(mark["x"], mark["y"]) for mark in marks(chart, lines=1)} == {("b", "a")}
