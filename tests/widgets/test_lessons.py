import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LogisticRegression
from widgets.visitor import Visitor

import whyglass as wg


def test_a_shuffle_shows_the_rows_behind_scikit_learns_scores():
    X, y = load_iris(return_X_y=True)
    model = LogisticRegression(max_iter=500).fit(X, y)
    (part,) = Visitor(wg.Shuffle(model, X, y, target=1)).ask("shuffled", column=2, turn=3)
    expected = permutation_importance(model, X, y, n_repeats=3, random_state=0).importances[2]
    assert part["drops"] == pytest.approx(expected)
    sources = [int(line["source"]) for line in part["listed"]]
    mixed = X[:10].copy()
    mixed[:, 2] = X[sources, 2]
    assert [float(line["now"]) for line in part["listed"]] == mixed[:, 2].tolist()
    np.testing.assert_allclose(part["points"]["after"][:10], model.predict_proba(mixed)[:, 1])
    assert (part["points"]["truth"].round() == (y == 1)).all()


def test_the_points_of_a_shuffle_give_its_score():
    data = wg.datasets.attrition(200)
    (part,) = Visitor(wg.Shuffle(data.truth, data.X, data.y)).ask("shuffled", column=3, turn=2)
    right = (part["points"]["after"] > 0.5) == (data.y == "resigns")
    assert right.mean() == pytest.approx(part["baseline"] - part["drops"][-1])
    assert part["bands"][1]["label"] == "truly resigns"


@pytest.mark.parametrize("column", ["salary", "department"])
def test_steps_add_points_and_then_rows(column):
    data = wg.datasets.attrition(30)
    steps = wg.PdpSteps(data.truth, data.X, column)
    lines = np.array([data.truth(data.X.assign(**{column: v})) for v in steps.result.grid]).T
    visitor, points = Visitor(steps), lines.shape[1]
    for step, rows, known in [(0, 1, 1), (points - 1, 1, points), (steps.steps - 1, 30, points)]:
        (picture,) = visitor.ask("picture", step=step)
        assert picture["own"] == pytest.approx(lines[rows - 1, :known])
        assert picture["average"] == pytest.approx(lines[:rows, :known].mean(axis=0))
    with pytest.raises(ValueError, match="step must be"):
        steps.step = steps.steps


def test_a_number_is_judged_by_its_tolerance_and_kept_until_a_try():
    question = wg.Question("How much?", 0.7, tolerance=0.1, why="Because.")
    visitor = Visitor(question)
    assert "Because" not in str(question.get_state("_info"))
    with pytest.raises(RuntimeError, match="answer first"):
        visitor.ask("reveal")
    assert visitor.ask("check", response=0.81) == [{"correct": False, "hint": "Too high."}]
    assert visitor.ask("reveal") == [{"correct": False, "answer": 0.7, "why": "Because."}]
    assert visitor.ask("check", response=0.8)[0]["correct"]
    assert (question.attempts, question.correct) == ([0.81, 0.8], True)


def test_a_choice_is_judged_by_its_value():
    visitor = Visitor(wg.Question("Which?", np.int64(0), choices=[5, 0]))
    assert [visitor.ask("check", response=k)[0]["correct"] for k in (0, 1)] == [False, True]


@pytest.mark.parametrize(
    ("answer", "options", "message"),
    [("c", {"choices": "ab"}, "choice"), ("c", {}, "finite"), (1, {"tolerance": -1}, "zero or")],
)
def test_a_question_that_cannot_be_answered_is_refused(answer, options, message):
    with pytest.raises(ValueError, match=message):
        wg.Question("?", answer, **options)
