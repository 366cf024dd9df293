"""Each head's outputs, link and scale, against the model's own answers."""

import catboost
import lightgbm
import numpy as np
import pandas as pd
import polars as pl
import pytest
import xgboost
from oracles.tree_models import CONFIGURATIONS, cases
from scipy import sparse
from scipy.special import logit
from sklearn.ensemble import VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.multioutput import MultiOutputClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import SVC

from whyglass.models.heads import head


def table(answer):
    return np.reshape(answer, (len(answer), -1))


@pytest.mark.parametrize("name", cases())
def test_the_link_leads_from_the_margin_to_the_prediction(name):
    model, X = CONFIGURATIONS[name]()
    own = head(model)
    predictions = table(own.predict(X))
    assert len(predictions) == X.shape[0]
    assert own.outputs is None or len(own.outputs) == predictions.shape[1]
    assert (own.margin is None) == (own.link.scale == "prediction")
    if own.margin is None:
        return
    margins = own.margin(X)
    np.testing.assert_allclose(own.link.inverse(margins), predictions, rtol=2e-6, atol=1e-6)
    if own.link.scale != "raw":
        scale = {"log-odds": logit, "log": np.log}[own.link.scale]
        np.testing.assert_allclose(scale(predictions), margins, atol=1e-5)


@pytest.mark.parametrize("name", cases())
def test_the_prediction_is_the_models_own(name):
    model, X = CONFIGURATIONS[name]()
    own = head(model)
    if isinstance(model, xgboost.Booster):
        expected = model.predict(xgboost.DMatrix(X, enable_categorical=True))
    elif own.kind == "score":
        raw = "output_margin" if isinstance(model, xgboost.XGBModel) else "raw_score"
        expected = model.predict(X, **{raw: True})
    elif name == "catboost-bare-binary":
        expected = model.predict(X, prediction_type="Probability")
    else:
        expected = getattr(model, "predict_proba", model.predict)(X)
    expected = table(np.hstack(expected) if isinstance(expected, list) else expected)
    found = table(own.predict(X))
    if name == "xgboost-booster-softmax":
        found = table(found.argmax(axis=1))
    elif own.kind != "value" and expected.shape[1] == 1:
        found = found[:, 1:]
    np.testing.assert_allclose(found, expected, rtol=1e-6)


@pytest.mark.parametrize("name", cases())
def test_a_classifier_picks_among_its_outputs(name):
    model, X = CONFIGURATIONS[name]()
    own = head(model)
    assert (own.outputs is None) or own.kind != "value" or name == "forest-several-targets"
    if own.classify is not None:
        picked = own.classify(X).tolist()
        assert set(picked) <= set(own.outputs)
        # With logitraw, XGBoost's own choice compares the log-odds with 0.5.
        if name != "xgboost-logitraw":
            assert picked == [own.outputs[k] for k in own.predict(X).argmax(axis=1)]


@pytest.mark.parametrize(
    ("name", "kind", "scale", "outputs"),
    [
        ("forest-binary", "probability", "prediction", ("no", "yes")),
        ("boosting", "value", "prediction", None),
        ("boosting-exponential", "probability", "log-odds", (0, 1)),
        ("boosting-multiclass", "probability", "raw", ("high", "low", "mid")),
        ("hist-gamma", "value", "log", None),
        ("xgboost-tweedie", "value", "log", None),
        ("xgboost-logistic-regressor", "value", "log-odds", None),
        ("xgboost-several-labels", "value", "log-odds", None),
        ("xgboost-logitraw", "score", "prediction", (0, 1)),
        ("xgboost-hinge", "score", "prediction", (0, 1)),
        ("xgboost-booster-binary", "probability", "log-odds", (0, 1)),
        ("xgboost-booster-softmax", "probability", "raw", (0, 1, 2)),
        ("lightgbm-steep-sigmoid", "probability", "log-odds", (0, 1)),
        ("lightgbm-one-versus-all", "probability", "log-odds", (0, 1, 2)),
        ("lightgbm-custom-objective", "score", "prediction", ("no", "yes")),
        ("lightgbm-softplus", "value", "raw", None),
        ("lightgbm-booster-sparse", "probability", "raw", (0, 1, 2)),
        ("catboost-binary", "probability", "log-odds", ("no", "yes")),
        ("catboost-poisson", "value", "log", None),
        ("catboost-bare-binary", "probability", "log-odds", (0, 1)),
    ],
)
def test_outputs_and_scales(name, kind, scale, outputs):
    own = head(CONFIGURATIONS[name]()[0])
    assert (own.kind, own.link.scale, own.outputs) == (kind, scale, outputs)


X = np.random.default_rng(0).normal(size=(60, 3))
Y = (X[:, 0] > 0).astype(int)
NAMES = ["a", "b", "c"]
CATBOOST = {"loss_function": "Logloss", "verbose": False, "allow_writing_files": False}
BOOSTERS = {
    "xgboost": lambda: xgboost.train({"objective": "binary:logistic"}, xgboost.DMatrix(X, Y), 2),
    "gblinear": lambda: xgboost.train(
        {"objective": "binary:logistic", "booster": "gblinear"}, xgboost.DMatrix(X, Y), 2
    ),
    "lightgbm": lambda: lightgbm.train(
        {"objective": "binary", "verbose": -1}, lightgbm.Dataset(X, Y), 2
    ),
    "catboost": lambda: catboost.CatBoost(CATBOOST | {"iterations": 2}).fit(X, Y),
}


@pytest.mark.parametrize("name", BOOSTERS)
def test_a_booster_takes_any_container(name):
    own = head(BOOSTERS[name]())
    expected = own.predict(X)
    assert (expected.argmax(axis=1) == Y).mean() > 0.8
    frames = pd.DataFrame(X, columns=NAMES), pl.DataFrame(X, schema=NAMES)
    for rows in (*frames, sparse.csr_array(X), sparse.csc_matrix(X), sparse.coo_array(X)):
        np.testing.assert_array_equal(own.predict(rows), expected)
    np.testing.assert_array_equal(own.predict(X[:1]), expected[:1])


def test_catboost_leaves_an_array_writable():
    rows = np.asfortranarray(X, dtype=np.float32)
    head(BOOSTERS["catboost"]()).predict(rows)
    assert rows.flags.writeable


def test_a_linear_model_gets_its_link():
    assert head(LogisticRegression().fit(X, Y)).link.scale == "log-odds"


def test_a_function_is_its_own_head():
    assert head(np.sum).predict is np.sum


def test_a_classifier_without_probabilities_gives_scores():
    model = SVC().fit(X, Y)
    own = head(model)
    assert own.kind == "score"
    np.testing.assert_array_equal(own.predict(X), np.outer(model.decision_function(X), [-1, 1]))


def test_hard_voting_gives_all_the_probability_to_its_choice():
    model = VotingClassifier([("bayes", GaussianNB())]).fit(X, Y)
    np.testing.assert_array_equal(head(model).predict(X), np.eye(2)[model.predict(X)])


def test_several_targets_have_an_output_for_each_label():
    model = MultiOutputClassifier(GaussianNB()).fit(X, np.column_stack([Y, 5 + Y]))
    own = head(model)
    assert own.outputs == ((0, 0), (0, 1), (1, 5), (1, 6))
    np.testing.assert_array_equal(own.predict(X)[:, 2:], model.predict_proba(X)[1])
