"""What the user changes after making an Explainer: the model is refused, and data is a copy."""

import copy
import dataclasses

import lightgbm
import numpy as np
import pandas as pd
import polars as pl
import pytest
import xgboost
from catboost import CatBoostClassifier
from faults.calls import DATA_METHODS, METHODS, TREE_METHODS, assert_same, leaves
from faults.patients import CHANGED, IMAGES, SEGMENTS, Patient, X, y
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

import whyglass as wg

LIGHT = {"objective": "binary", "min_data_in_leaf": 2, "verbose": -1, "num_threads": 1}


def forest(**options):
    return RandomForestClassifier(3, random_state=0, **options).fit(X, y)


def refitted():
    model = forest()
    return model, lambda: model.fit(X, 1 - y)


def regrown_with_the_same_answers_for_X():
    model = DecisionTreeClassifier(splitter="random", random_state=0).fit(X, y)
    before = model.predict_proba(X)
    return model, lambda: np.testing.assert_equal(
        model.set_params(random_state=1).fit(X, y).predict_proba(X), before
    )


def more_trees():
    model = forest(warm_start=True)
    return model, lambda: model.set_params(n_estimators=4).fit(X, y)


def other_parameters():
    model = KNeighborsClassifier(3).fit(X, y)
    return model, lambda: model.set_params(n_neighbors=5)


def partially_fitted():
    model = SGDClassifier("log_loss", alpha=0.1, random_state=0).fit(X, y)
    return model, lambda: model.partial_fit(X[:2], y[:2])


def step_refitted():
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(X, y)
    return model, lambda: model[0].fit(X[:9])


def step_replaced():
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(X, y)
    return model, lambda: model.set_params(logisticregression=LogisticRegression(C=0.01)).fit(X, y)


def search_refitted():
    model = GridSearchCV(LogisticRegression(), {"C": [1]}, cv=2).fit(X, y)
    return model, lambda: model.fit(X, 1 - y)


def more_xgboost_rounds():
    rows = xgboost.DMatrix(X, y)
    model = xgboost.train({"objective": "binary:logistic", "nthread": 1}, rows, 1)
    return model, lambda: model.update(rows, 1)


def xgboost_refitted():
    model = xgboost.XGBClassifier(n_estimators=2, n_jobs=1).fit(X, y)
    return model, lambda: model.fit(X, 1 - y)


def more_lightgbm_rounds():
    model = lightgbm.train(LIGHT, lightgbm.Dataset(X, y), 2, keep_training_booster=True)
    return model, model.update


def catboost_refitted():
    model = CatBoostClassifier(2, verbose=0, allow_writing_files=False, thread_count=1).fit(X, y)
    return model, lambda: model.fit(X, 1 - y)


def variable_set():
    patient = Patient()
    return lambda rows: patient(rows), lambda: setattr(patient, "weight", 1.001)


CHANGES = [
    refitted,
    regrown_with_the_same_answers_for_X,
    more_trees,
    other_parameters,
    partially_fitted,
    step_refitted,
    step_replaced,
    search_refitted,
    more_xgboost_rounds,
    xgboost_refitted,
    more_lightgbm_rounds,
    catboost_refitted,
    variable_set,
]


@pytest.mark.parametrize("case", CHANGES)
def test_each_kind_of_change_is_noticed(case):
    model, change = case()
    explainer = wg.Explainer(model, X, y)
    explainer.shap(X[:1])
    change()
    with pytest.raises(ValueError, match=CHANGED):
        explainer.shap(X[:1])
    assert wg.Explainer(model, X, y).shap(X[:1]).exact


@pytest.mark.parametrize("name", [*METHODS, *TREE_METHODS, "explore", "explore some"])
def test_each_method_notices_even_with_its_answer_remembered(name):
    opening = {
        "explore": lambda ex: ex.explore(),
        "explore some": lambda ex: ex.explore(columns="a"),
    }
    call = (METHODS | TREE_METHODS | opening)[name]
    model, change = refitted()
    explainer = wg.Explainer(model, X, y)
    call(explainer)
    change()
    with pytest.raises(ValueError, match=CHANGED):
        call(explainer)


def test_a_change_that_is_undone_is_still_refused():
    patient = Patient()
    explainer = wg.Explainer(patient, X)
    for patient.weight in (2.0, 1.0):
        with pytest.raises(ValueError, match=CHANGED):
            explainer.shap()


@pytest.mark.parametrize("data", [(X[["a", "b"]], y), (X, np.arange(len(X)) % 3)])
def test_a_model_refitted_on_other_columns_or_classes_is_named_as_the_cause(data):
    model = forest()
    explainer = wg.Explainer(model, X, y)
    explainer.tree_importance()
    model.fit(*data)
    for call in (explainer.tree_importance, explainer.shap, lambda: explainer.pdp("a")):
        with pytest.raises(ValueError, match="refitted, make a new"):
            call()


def test_a_change_that_alters_no_answer_is_none():
    model = forest()
    explainer = wg.Explainer(model, X, y)
    before = explainer.shap()
    model.set_params(n_jobs=2).fit(X, y)
    assert_same(explainer.shap(), before)


@pytest.mark.parametrize("container", ["pandas", "array", "sparse", "polars"])
def test_data_is_copied_and_results_share_no_memory_with_it(container):
    cells, truth, others = X.to_numpy(copy=True), y.to_numpy(copy=True), X[:5].to_numpy(copy=True)
    wrap = {
        "pandas": lambda cells: pd.DataFrame(cells, columns=X.columns, copy=False),
        "array": np.asarray,
        "sparse": sparse.csr_array,
        "polars": lambda cells: pl.from_numpy(cells, list(X.columns), orient="row"),
    }[container]
    table, background = wrap(cells := np.asfortranarray(cells)), wrap(others)
    model = DecisionTreeClassifier(random_state=0).fit(table, y)
    held = [table.data, background.data] if container == "sparse" else [cells, others]
    grid = np.array([1.0, 2.0])

    def results(explainer, rows):
        found = [explainer.shap(), explainer.shap(rows), explainer.pdp(0, grid=grid)]
        return [*found, explainer.permutation_importance(n_repeats=1), explainer.background]

    expected = results(wg.Explainer(model, table, truth, background=background), background)
    kept = copy.deepcopy([leaves(expected), expected[1].rows.to_frame()])
    explainer, same_rows = (
        wg.Explainer(model, table, truth, background=background),
        wrap(others + 0),
    )
    for array in (*held, truth):
        array[:] = 1
    assert_same(results(explainer, same_rows), kept[0])
    grid[:] = 0
    assert_same([expected, expected[1].rows.to_frame()], kept)


@pytest.mark.parametrize("name", [*METHODS, *TREE_METHODS, *DATA_METHODS])
def test_nothing_done_to_a_result_alters_it_or_the_next(name):
    explainer = wg.Explainer(forest(), X, y)
    call = (METHODS | TREE_METHODS | DATA_METHODS)[name]
    result = call(explainer)
    kept = copy.deepcopy(leaves(result))
    frame = result.to_frame() if hasattr(result, "to_frame") else result
    if isinstance(frame, pd.DataFrame):
        for j in np.flatnonzero(frame.dtypes == "float64"):
            frame.iloc[:, j] = -1.0
    if dataclasses.is_dataclass(result):
        arrays = [value for value in vars(result).values() if isinstance(value, np.ndarray)]
        assert not any(array.flags.writeable for array in arrays)
        assert_same(result, kept)
    assert_same(call(explainer), kept)


def test_images_are_copied():
    images, segments = list(IMAGES.copy()), SEGMENTS.copy()
    result = wg.explain_image(Patient(), images[1], segments=segments)
    kept = copy.deepcopy([leaves(result), result.pixels.array])
    view = wg.explore_image(Patient(), images, segments=segments)
    images[1][:], segments[:] = 0, 0
    view.image = 1
    assert_same(view.explanation.weights, result.weights)
    assert_same([result, result.pixels.array], kept)
