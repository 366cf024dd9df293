import numpy as np
import pandas as pd
import polars as pl
import pytest
import xgboost
from catboost import CatBoostClassifier
from lightgbm import LGBMClassifier, LGBMRegressor
from scipy import sparse
from sklearn import inspection
from sklearn.compose import make_column_transformer
from sklearn.ensemble import (
    GradientBoostingClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import accuracy_score, f1_score, make_scorer
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import LinearSVC
from xgboost import XGBClassifier, XGBRegressor

import whyglass as wg
from whyglass.methods.context import Context
from whyglass.methods.importance import sum_scores, sums
from whyglass.methods.importance.permutation import permutation_importance, permutation_steps
from whyglass.methods.trees import trees_of

RNG = np.random.default_rng(0)
X = pd.DataFrame(RNG.normal(size=(400, 5)), columns=list("abcde"), index=RNG.integers(99, size=400))
VALUE = (2 * X.a + X.b * X.c + RNG.normal(size=400)).to_numpy()
BINARY = (VALUE > 0).astype(int)
THREE = np.digitize(VALUE, [-1, 1])
WORDS = np.array(["no", "yes"])[BINARY]
GAPPY = X.mask(RNG.random(X.shape) < 0.1)
LEVELS = GAPPY.assign(c=pd.cut(X.c, 6, labels=list("uvwxyz")))
TEXT = X.assign(c=LEVELS.c.astype(str), d=np.where(X.d > 0, "it's", "</script>"))
SMALL = {"n_estimators": 20, "max_depth": 4}


@pytest.fixture
def walking(monkeypatch):
    """Small tables take the tree route too, in several blocks and steps."""
    monkeypatch.setattr(sum_scores, "FEWEST_PREDICTIONS", 0)
    monkeypatch.setattr(sums, "BLOCK_ROWS", 150)
    monkeypatch.setattr(sum_scores, "STEP_CELLS", 3000)


def one_hot(final):
    encoder = make_column_transformer((OneHotEncoder(), ["c", "d"]), remainder=StandardScaler())
    return make_pipeline(encoder, final)


def peer(model, rows, y, scoring=None, seed=0):
    return inspection.permutation_importance(
        model, rows, y, scoring=scoring, n_repeats=2, random_state=seed
    ).importances


def ours(model, rows, y, scoring=None, **options):
    return wg.Explainer(model, rows, y).permutation_importance(
        scoring=scoring, n_repeats=2, **options
    )


@pytest.mark.parametrize(
    ("model", "rows", "y", "scoring"),
    [
        (LinearRegression(), X.to_numpy(), VALUE, None),
        (LinearRegression(), X, np.c_[VALUE, X.d], None),
        (LinearRegression(), X, VALUE, "neg_mean_absolute_error"),
        (LinearRegression(), X, VALUE, "neg_mean_squared_error"),
        (LinearRegression(), X, VALUE, "neg_root_mean_squared_error"),
        (KNeighborsClassifier(), X, WORDS, "roc_auc"),
        (LogisticRegression(), X, WORDS, None),
        (LogisticRegression(), X, THREE, "neg_log_loss"),
        (LogisticRegression(), X, WORDS, make_scorer(f1_score, pos_label="no")),
        (LinearSVC(), X, WORDS, "roc_auc"),
        (KNeighborsClassifier(), X, np.c_[BINARY, X.d > 0], None),
        (one_hot(LogisticRegression()), TEXT, BINARY, "average_precision"),
        (LogisticRegression(), X, BINARY, lambda m, X, y: m.score(X[X.a > 0], y[X.a > 0])),
        (CatBoostClassifier(10, verbose=0, allow_writing_files=False), GAPPY, THREE, None),
    ],
)
def test_every_shuffle_scores_as_in_scikit_learn(model, rows, y, scoring):
    model.fit(rows, y)
    found = wg.Explainer(model, rows, y, random_state=7).permutation_importance(
        scoring=scoring, n_repeats=2
    )
    expected = peer(model, rows, y, scoring, seed=7)
    np.testing.assert_allclose(found.drops, expected, atol=1e-12)
    np.testing.assert_allclose(found.to_frame()["std"], expected.std(axis=1), atol=1e-12)


@pytest.mark.usefixtures("walking")
@pytest.mark.parametrize(
    ("model", "rows", "y", "scoring", "error"),
    [
        (XGBClassifier(**SMALL), GAPPY, BINARY, None, 0),
        (XGBClassifier(**SMALL), GAPPY, BINARY, "roc_auc", 0),
        (XGBClassifier(**SMALL), GAPPY, BINARY, "neg_log_loss", 1e-6),
        (XGBClassifier(**SMALL), X, THREE, "f1_macro", 0),
        (XGBClassifier(**SMALL), X, THREE, "roc_auc_ovr", 0),
        (XGBClassifier(**SMALL, enable_categorical=True), LEVELS, BINARY, None, 0),
        (XGBRegressor(**SMALL, objective="count:poisson"), X, np.abs(VALUE), None, 1e-6),
        (one_hot(XGBClassifier(**SMALL)), TEXT, BINARY, "average_precision", 0),
        (LGBMClassifier(**SMALL, verbose=-1, n_jobs=1), LEVELS, WORDS, None, 0),
        (LGBMRegressor(**SMALL, verbose=-1, n_jobs=1), GAPPY, VALUE, None, 1e-12),
        (RandomForestClassifier(10, random_state=0), X, WORDS, None, 0),
        (RandomForestClassifier(10, random_state=0), X, WORDS, "roc_auc", 0),
        # Equal rows of both classes make a few leaves mixed.
        (RandomForestClassifier(30, random_state=0), (1.5 * X).round(), BINARY, "roc_auc", 0),
        (
            RandomForestClassifier(30, random_state=0),
            (1.5 * X).round(),
            BINARY,
            "neg_log_loss",
            1e-12,
        ),
        (RandomForestRegressor(10, random_state=0), GAPPY, VALUE, None, 1e-12),
        (GradientBoostingClassifier(**SMALL, random_state=0), X, BINARY, "roc_auc", 0),
        (HistGradientBoostingClassifier(max_iter=10), LEVELS, THREE, None, 0),
    ],
)
def test_walking_the_trees_gives_the_same_scores(model, rows, y, scoring, error):
    found = ours(model.fit(rows, y), rows, y, scoring)
    assert found.method == "trees"
    np.testing.assert_allclose(found.drops, peer(model, rows, y, scoring), 0, error + 1e-14)


@pytest.mark.usefixtures("walking")
@pytest.mark.parametrize("scoring", ["accuracy", "roc_auc", "neg_log_loss"])
@pytest.mark.parametrize(
    "model",
    [
        XGBClassifier(n_estimators=12, learning_rate=1e-7, base_score=0.5),  # 32 bits tie these
        XGBClassifier(n_estimators=30, learning_rate=1.5, reg_lambda=0, min_child_weight=0),
        XGBClassifier(n_estimators=10, max_depth=1),
        RandomForestClassifier(10, random_state=0),
    ],
)
def test_ties_and_certainty_are_the_models_own(model, scoring, monkeypatch):
    monkeypatch.setattr(sum_scores, "MOST_DOUBTFUL", 1)
    found = ours(model.fit(X, BINARY), X, BINARY, scoring)
    error = 1e-5 if scoring == "neg_log_loss" else 1e-14
    np.testing.assert_allclose(found.drops, peer(model, X, BINARY, scoring), 0, error)


@pytest.mark.usefixtures("walking")
@pytest.mark.parametrize("fault", ["leaves", "owners"])
def test_a_wrong_reading_gives_way_to_the_model(fault):
    model = XGBRegressor(**SMALL).fit(X, VALUE)
    context = Context(model, X, VALUE)
    trees = trees_of(context)
    if fault == "leaves":
        trees.forest(0).value[:] *= 1.01
    else:
        trees.owners = np.array([0, 1, 2, 4, 3])[trees.owners]
    found = permutation_importance(context, n_repeats=2)
    assert found.method == "predictions"
    np.testing.assert_allclose(found.drops, peer(model, X, VALUE), atol=1e-6)


@pytest.mark.parametrize("fewest", [0, 10**9])
def test_groups_move_together_and_may_overlap(fewest, monkeypatch):
    monkeypatch.setattr(sum_scores, "FEWEST_PREDICTIONS", fewest)
    model = one_hot(XGBClassifier(**SMALL)).fit(TEXT, BINARY)
    groups = {"ab": ["a", "b"], "bc": ["b", "c"], "d": "d", "all": list("abcde")}
    found = ours(model, TEXT, BINARY, groups=groups)
    assert found.method == ("predictions" if fewest else "trees")
    for name, columns in groups.items():

        def score(_, at, y, columns=columns):
            moved = {c: TEXT[c].to_numpy()[at[:, 0]] for c in columns}
            return accuracy_score(y, model.predict(TEXT.assign(**moved)))

        expected = peer(model, np.arange(len(X))[:, None], BINARY, score)
        assert found.to_frame().loc[name, "mean"] == pytest.approx(expected.mean(), abs=1e-12)


@pytest.mark.parametrize("scoring", [None, "roc_auc"])
def test_boosters_and_functions_score_as_their_estimator(scoring):
    model = XGBClassifier(**SMALL).fit(X, BINARY)
    expected = peer(model, X, BINARY, scoring)
    assert isinstance(model.get_booster(), xgboost.Booster)
    for other, y in [
        (model.get_booster(), BINARY),
        (model.predict_proba, WORDS),
        (lambda rows: model.predict_proba(rows)[:, 1], BINARY),
    ]:
        np.testing.assert_allclose(ours(other, X, y, scoring).drops, expected, atol=1e-12)


def test_containers_agree():
    dense = np.where(np.abs(X) > 0.5, X, 0)
    model = LinearRegression().fit(dense, VALUE)
    expected = peer(model, dense, VALUE)
    for rows in (sparse.csr_matrix(dense), sparse.csc_array(dense)):
        np.testing.assert_allclose(ours(model, rows, VALUE).drops, expected, atol=1e-12)
    frame = pl.DataFrame(dense)
    found = ours(LinearRegression().fit(frame, VALUE), frame, VALUE)
    np.testing.assert_allclose(found.drops, expected, atol=1e-12)


@pytest.mark.parametrize("rows", [X, X.to_numpy()])
def test_a_model_may_overwrite_its_input(rows):
    rows = rows * 3 + 5
    tidy, messy = (
        make_pipeline(StandardScaler(copy=copy), LinearRegression()).fit(rows.copy(), VALUE)
        for copy in (True, False)
    )
    np.testing.assert_allclose(ours(messy, rows, VALUE).drops, peer(tidy, rows, VALUE), atol=1e-12)


@pytest.mark.usefixtures("walking")
def test_columns_are_matched_by_name_and_unused_ones_score_zero():
    model = XGBRegressor(**SMALL).fit(X[list("abcd")], VALUE)
    found = ours(model, X[list("edcba")], VALUE).to_frame()["mean"]
    assert found["e"] == 0
    expected = peer(model, X[list("abcd")], VALUE).mean(axis=1)
    np.testing.assert_allclose(found[list("abcd")], expected, atol=1e-6)


def test_the_target_is_the_positive_class_or_the_one_output():
    model = LogisticRegression().fit(X, WORDS)
    found = ours(model, X, WORDS, "f1", target="no")
    assert found.axis == "drop in F1 for class no"
    np.testing.assert_allclose(
        found.drops, peer(model, X, WORDS, make_scorer(f1_score, pos_label="no"))
    )
    both = np.c_[VALUE, X.d + X.e]
    found = ours(LinearRegression().fit(X, both), X, both, target=1)
    expected = peer(LinearRegression().fit(X, both[:, 1]), X, both[:, 1])
    np.testing.assert_allclose(found.drops, expected, atol=1e-12)


def test_a_cohort_comes_in_steps_and_can_be_dropped():
    model, calls = LinearRegression().fit(X, VALUE), []
    context = Context(lambda rows: calls.append(len(rows)) or model.predict(rows), X, VALUE)
    cohort = np.flatnonzero(X.a > 0)
    calls.clear()
    first = next(permutation_steps(context, n_repeats=2, rows=cohort))
    assert np.isnan(first.mean).tolist() == [False, True, True, True, True]
    assert sum(calls) == 3 * len(cohort)
    found = permutation_importance(context, n_repeats=2, rows=cohort)
    np.testing.assert_allclose(found.drops, peer(model, X.iloc[cohort], VALUE[cohort]), atol=1e-12)


@pytest.mark.parametrize(
    ("y", "options", "message"),
    [
        (None, {}, "needs the true values"),
        (np.where(X.a > 2, np.nan, VALUE), {}, "y is missing in"),
        (VALUE, {"scoring": "r_2"}, "Did you mean 'r2'"),
        (VALUE, {"scoring": ["r2"]}, "once for each scorer"),
        (VALUE, {"scoring": accuracy_score}, "make_scorer"),
        (VALUE, {"scoring": "neg_log_loss"}, "needs predict_proba"),
        (VALUE, {"n_repeats": 0}, "must be a positive whole number"),
        (VALUE, {"groups": {"g": ["z"]}}, "no column 'z'"),
        (VALUE, {"groups": {"g": []}}, "is empty"),
    ],
)
def test_bad_input_names_its_cause(y, options, message):
    explainer = wg.Explainer(LinearRegression().fit(X, VALUE), X, y)
    with pytest.raises((ValueError, TypeError), match=message):
        explainer.permutation_importance(**options)


@pytest.mark.usefixtures("walking")
@pytest.mark.parametrize(
    ("model", "rows", "y", "scoring"),
    [
        (LinearRegression(), X.to_numpy(), VALUE, None),
        (LinearRegression(), X, np.c_[VALUE, X.d], None),
        (LogisticRegression(), X.round(), WORDS, None),
        (LogisticRegression(), X, WORDS, "roc_auc"),
        (LogisticRegression(), X.astype("float32"), BINARY, "roc_auc"),
        (LogisticRegression(), X, THREE, "neg_log_loss"),
        (LinearSVC(), X, THREE, None),
        (one_hot(LogisticRegression()), TEXT, BINARY, "average_precision"),
    ],
)
def test_moving_a_linear_models_terms_gives_the_same_scores(model, rows, y, scoring):
    found = ours(model.fit(rows, y), rows, y, scoring)
    assert found.method == "terms"
    np.testing.assert_allclose(found.drops, peer(model, rows, y, scoring), 0, 1e-12)


def test_near_ties_among_many_rows_are_left_alone_and_change_no_score():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(100_000, 4))
    y = rows @ [1, 0.5, 0.2, 0] + rng.logistic(size=len(rows)) > 0
    model = XGBClassifier(n_estimators=30, max_depth=5).fit(rows[:5000], y[:5000])
    found = ours(model, rows, y, "roc_auc")
    assert found.method == "trees"
    np.testing.assert_allclose(found.drops, peer(model, rows, y, "roc_auc"), 0, 1e-7)
