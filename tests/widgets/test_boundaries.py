from copy import copy

import numpy as np
import pytest
from browser.voters import disagreeing, voters
from sklearn.linear_model import LinearRegression
from widgets.visitor import Visitor

import whyglass as wg

PLANE = {"row": 3, "edits": [], "target": 0, "across": 0, "up": 1, "dragged": False}


def draw(visitor, **params):
    return visitor.ask("boundaries.draw", **PLANE | params)


def regions(part, panel):
    table = part["data"]["regions"]
    rows = (dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True))
    return [row for row in rows if row["panel"] == panel]


def test_a_drag_is_coarse_and_moves_no_point():
    model, X, y = voters()
    visitor, edits = Visitor(wg.explore(model, X, y)), [{"column": 2, "key": "1.5"}]
    (dragged,) = draw(visitor, edits=edits, dragged=True)
    coarse, fine = draw(visitor, edits=edits)
    assert [part["fine"] for part in (dragged, coarse, fine)] == [False, False, True]
    np.testing.assert_array_equal(dragged["data"]["points"]["x"], fine["data"]["points"]["x"])
    assert not disagreeing(regions(fine, 0), model, X.iloc[[3]].assign(c=1.5))
    assert disagreeing(regions(fine, 0), model, X.iloc[[3]])


def test_weights_and_cohorts_call_no_model(monkeypatch):
    model, X, y = voters()
    visitor = Visitor(wg.explore(model, X, y))
    draw(visitor)
    with monkeypatch.context() as patch:
        patch.setattr("whyglass.methods.boundaries.ballots", None)
        (part,) = draw(visitor, weights=[0.5, 0, 3], cohort=[{"column": 2, "min": 0}])
    reweighted = copy(model).set_params(weights=[0.5, 0, 3])
    assert not disagreeing(regions(part, 0), reweighted, X.iloc[[3]])
    assert disagreeing(regions(part, 0), model, X.iloc[[3]])
    assert part["data"]["points"]["row"].tolist() == np.flatnonzero(X["c"] >= 0).tolist()
    with pytest.raises(RuntimeError, match="not all zero"):
        draw(visitor, weights=[0, 0, 0])


def test_a_dict_of_models_opens_on_the_given_columns():
    model, X, y = voters()
    models = {name: copy(member).fit(X, y) for name, member in model.estimators}
    view = wg.explore_boundaries(models, X, y, columns=("c", "a"))
    visitor = Visitor(view)
    assert (view.tab, view.feature) == ("boundaries", "c")
    (about,) = visitor.ask("boundaries.about")
    assert (about["order"][:2], about["voters"]) == ([2, 0], [])
    fine = draw(visitor)[-1]
    assert fine["data"]["panels"]["title"] == list(models)
    for k, own in enumerate(models.values()):
        assert not disagreeing(regions(fine, k), own, X.iloc[[3]])


def test_columns_that_the_model_ignores_are_offered_last():
    _, X, _ = voters()

    def model(rows):
        chance = 1 / (1 + np.exp(rows["c"] - rows["d"]))
        return np.column_stack([chance, 1 - chance])

    (about,) = Visitor(wg.explore_boundaries(model, X)).ask("boundaries.about")
    assert set(about["order"][:2]) == {2, 3}


def test_what_cannot_be_drawn_is_refused_at_once():
    model, X, y = voters()
    with pytest.raises(ValueError, match="need a classifier"):
        wg.explore_boundaries(LinearRegression().fit(X, X["a"]), X)
    with pytest.raises(ValueError, match="empty"):
        wg.explore_boundaries({}, X)
    with pytest.raises(ValueError, match="two different columns"):
        wg.explore_boundaries(model, X, y, columns=("a", "a"))
