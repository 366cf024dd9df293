import numpy as np
import pandas as pd
import polars as pl
import pytest
from browser import rivals
from browser.scenes import loans
from scipy.special import expit
from sklearn.datasets import load_diabetes, load_iris
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from widgets.visitor import Visitor

import whyglass as wg
from whyglass.charts.display import picture


def test_models_that_add_up_alike_are_explained_on_that_scale():
    models, X, y = rivals.additive()
    view = wg.compare(models, X, y, row=3, edits={"age": 30}, target="lost")
    row = X.iloc[[3]].assign(age=30)
    for name, result in view.explanation.items():
        assert result.scale == "log-odds"
        assert expit(result.output) == pytest.approx(rivals.chances(models[name], row, "lost"))
    sizes = np.abs([result.values[0] for result in view.explanation.values()])
    assert view.feature == X.columns[sizes.max(axis=0).argmax()]
    view.scale = "prediction"
    assert {result.scale for result in view.explanation.values()} == {"prediction"}


def test_otherwise_they_share_the_predictions_scale_and_classes_are_matched_by_label():
    models, X, y = rivals.mixed()
    view = wg.compare(models, X, y, row=7)
    for name, result in view.explanation.items():
        assert result.scale == "prediction"
        assert result.output == pytest.approx(rivals.chances(models[name], X[7:8], "repaid"))
        assert result.base == pytest.approx(rivals.chances(models[name], X, "repaid").mean())


def test_the_chart_holds_each_models_values_under_its_name():
    models, X = rivals.named()
    chart = wg.compare(models, X, row=2).chart()
    assert picture(chart).startswith(b"\x89PNG")
    bars = pd.DataFrame(chart.to_dict()["datasets"]["bars"])
    lines = bars[bars["label"] == f"a.b = {X['a.b'][2]}"]
    assert [name.rpartition(": ")[0] for name in lines["model"]] == list(models)
    np.testing.assert_allclose(lines["value"], np.arange(1, 5) * (X["a.b"][2] - X["a.b"].mean()))


@pytest.mark.parametrize("container", [np.asarray, pd.DataFrame, pl.DataFrame])
def test_all_models_take_the_first_ones_background(container):
    X, y = load_diabetes(return_X_y=True, as_frame=True)
    linear = LinearRegression().fit(X, y)
    models = {"linear": linear, "first": lambda rows: 1000 * np.asarray(rows)[:, 0]}
    X = container(X.to_dict("list")) if container is pl.DataFrame else container(X)
    background = wg.Explainer(linear, X).background
    assert len(background) < len(X)
    found = wg.compare(models, X, y).explanation
    assert found["linear"].base == pytest.approx(linear.predict(background).mean())
    assert found["first"].base == pytest.approx(1000 * background["age"].mean())
    assert found["first"].explained.name == "predicted target"


def test_disagreements_are_the_widest_gaps_between_the_models_own_predictions():
    X, y = load_iris(return_X_y=True, as_frame=True)
    tree = DecisionTreeClassifier(max_depth=2, random_state=0)
    models = {"a": LogisticRegression(max_iter=500), "b": rivals.Reversed(tree)}
    models = {name: model.fit(X, y) for name, model in models.items()}
    found = Visitor(wg.compare(models, X, y)).ask("disagreements", target=2)[-1]
    own = np.column_stack([rivals.chances(model, X, 2) for model in models.values()])
    gaps = np.ptp(own, axis=1)
    rows = [line["position"] for line in found["rows"]]
    np.testing.assert_allclose(gaps[rows], np.sort(gaps)[::-1][:60], atol=1e-12)
    np.testing.assert_allclose([line["predictions"] for line in found["rows"]], own[rows])
    assert (found["seen"], found["gap"]) == (150, pytest.approx(gaps.mean()))
    assert found["split"] == (models["a"].predict(X) != models["b"].predict(X)).sum() > 0


def test_each_models_average_curve_is_its_own():
    models, X, y = rivals.additive()
    visitor = Visitor(wg.compare(models, X, y))
    for k, model in enumerate(models.values()):
        [part] = visitor.ask("curves", model=k, target=1, columns=[2])
        own = [model.predict_proba(X.assign(city=c["text"]))[:, 1].mean() for c in part["grid"]]
        np.testing.assert_allclose(part["data"]["average"]["y"], own, atol=1e-6)
    with pytest.raises(RuntimeError, match="model must be a whole number from 0 to 1"):
        visitor.ask("curves", model=2, target=1, columns=[2])
    with pytest.raises(RuntimeError, match="There is no request"):
        visitor.ask("whatif.start")


def test_what_cannot_be_compared_is_refused_with_the_cause():
    X, y = load_iris(return_X_y=True, as_frame=True)
    tree = DecisionTreeClassifier().fit(X, y)
    for other, message in [
        (DecisionTreeClassifier().fit(X, y > 0), "'a' has the classes 0, 1, 2, but 'b' has False"),
        (DecisionTreeRegressor().fit(X, y), "class probabilities, but 'b' gives values"),
        (LinearSVC().fit(X, y), "'b' gives class scores"),
        (loans()[0], "This happened with the model 'b'"),
    ]:
        with pytest.raises(ValueError, match=message):
            wg.compare({"a": tree, "b": other}, X, y)
    with pytest.raises(ValueError, match="'a' has the outputs 0, but 'b' has 0, 1"):
        wg.compare({"a": lambda rows: rows.iloc[:, 0], "b": lambda rows: rows.values[:, :2]}, X)
    for models in [[tree, tree], {"a": tree}, dict.fromkeys("abcde", tree)]:
        with pytest.raises(ValueError, match="a dict of 2 to 4 models"):
            wg.compare(models, X)
    both = dict.fromkeys("ab", tree)
    with pytest.raises(ValueError, match="one background"):
        wg.compare(both, X, background="tree_path")
    with pytest.raises(TypeError, match="no option 'tab'"):
        wg.compare(both, X, tab="row")
    with pytest.raises(TypeError, match="one model at a time"):
        wg.compare(both, X).pin()
