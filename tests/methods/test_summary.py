import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.svm import LinearSVC

import whyglass as wg
from whyglass.methods.summary import summarise

BACKGROUND = pd.DataFrame({"rooms": [2], "age": [10.0], "garden": [False], "area": ["east"]})
ROW = pd.DataFrame({"rooms": [5], "age": [np.nan], "garden": [True], "area": ["west"]})


def price(rows):
    gain = 30_000 * rows.rooms + 20_000 * rows.garden + 100 * (rows.area == "west")
    return 100_000 + gain - 1000 * rows.age.fillna(50)


@pytest.fixture(scope="module")
def house():
    X = pd.concat([BACKGROUND, ROW])
    ex = wg.Explainer(price, X, pd.Series([1, 2], name="price"), background=BACKGROUND)
    return ex.shap()


def test_regression(house):
    assert summarise(house, 1) == (
        "The model puts price at 220,100, higher than the average of 150,000. In the model's "
        "view, this is raised most by rooms (5) and garden (yes), and lowered most by "
        "age (not given)."
    )


def test_no_effects(house):
    assert summarise(house, 0) == (
        "The model puts price at 150,000, which is about average. "
        "None of the details given moves it up or down."
    )
    with pytest.raises(IndexError, match="position 2"):
        summarise(house, 2)


def test_estimates_within_their_error_are_not_named(house):
    rough = replace(house, exact=False, stderr=np.array([[1.0, 1, 1, 1], [60_000, 10, 10, 10]]))
    assert summarise(rough, 1).endswith(
        "this is lowered most by age (not given), and raised by garden (yes)."
    )
    assert "too rough" in summarise(rough, 0)
    assert "too rough" in summarise(replace(rough, stderr=np.full((2, 4), 1e6)), 1)


def test_a_long_text_is_cut():
    X = pd.DataFrame({"note": ["short", "word " * 200]})
    text = wg.Explainer(lambda rows: rows.note.str.len().to_numpy(float), X).summary(1)
    assert text.endswith(f"raised most by note ({'word ' * 11}word…).")


X = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 2)).round(2), columns=["a", "b"])
TOP = int(X.a.argmax())


def told(model, y):
    model.fit(X, y)
    shap = wg.Explainer(model, X, background=X[:20]).shap(X[TOP : TOP + 1])
    text = summarise(shap, 0)
    assert len(re.findall(r"\.( |$)", text)) == 2
    assert not re.search("SHAP|log|odds|base|feature|because|cause|e[-+]\\d", text)
    assert f"raised most by a ({X.a[TOP]})" in text
    numbers = re.findall(r"-?\d[\d.]*\d|\d", text.split(". ")[0])
    return shap.scale, text, [float(number) for number in numbers]


def test_log_odds_are_told_as_chances():
    model = HistGradientBoostingClassifier(max_iter=10)
    scale, text, numbers = told(model, X.a > 0.5)
    typical = 1 / (1 + np.exp(-model.decision_function(X[:20]).mean()))
    assert scale == "log-odds"
    assert "typical" in text
    assert "average" not in text
    assert text.startswith("The model puts the chance of outcome True at")
    assert numbers == [round(100 * model.predict_proba(X)[TOP, 1]), round(100 * typical)]


def test_a_log_scale_is_told_in_the_targets_units():
    model = HistGradientBoostingRegressor(loss="poisson", max_iter=10)
    scale, _, numbers = told(model, 50 * np.exp(X.a / 2))
    typical = np.exp(np.log(model.predict(X[:20])).mean())
    assert scale == "log"
    assert numbers == pytest.approx([model.predict(X)[TOP], typical], rel=5e-3)


def test_scores_are_not_called_chances():
    model = LinearSVC()
    _, text, numbers = told(model, np.where(X.a > 0, "yes", "no"))
    scores = model.decision_function(X)
    assert text.startswith("The model scores “yes” at")
    assert numbers == pytest.approx([scores[TOP], scores[:20].mean()], rel=5e-3)


def test_one_of_many_classes_claims_no_typical_chance():
    model = HistGradientBoostingClassifier(max_iter=5)
    _, text, numbers = told(model, np.array(list("xyz"))[np.digitize(X.a, [-0.5, 0.5])])
    assert numbers == [round(100 * model.predict_proba(X)[TOP, 2])]
    assert "sees more evidence for it than usual" in text


@pytest.mark.parametrize(
    ("own", "base", "words"),
    [
        (1.0, 0.0, "over 99.9%, higher than the average of under 0.01%"),
        (0.997, 0.0003, "99.7%, higher than the average of 0.03%"),
        (0.241, 0.244, "24.1%, lower than the average of 24.4%"),
        (0.24001, 0.24, "24%, which is about average"),
    ],
)
def test_chances_are_never_certain_and_are_told_apart(house, own, base, words):
    output = replace(house.explained, kind="probability", label="yes")
    shap = replace(house, explained=output, base=base, prediction=np.array([own, own]))
    assert f"the chance of “yes” at {words}." in summarise(shap, 1)
