"""CatBoost's losses."""

from functools import partial
from typing import Any

import catboost
import numpy as np

from whyglass.arrays import Floats
from whyglass.models.head import IDENTITY, LOG, LOGIT, SOFTMAX, Head, Link
from whyglass.models.heads.boosting import classifier, regressor
from whyglass.trees.catboost import describe
from whyglass.trees.columns import for_library


def head(model: Any) -> Head | None:
    """The head of a classifier, a regressor, a ranker or a bare model."""
    task = describe(model)
    if task is None:
        return None
    margin = partial(_answer, model, "RawFormulaVal")
    if not task.gives_probabilities:
        return regressor(lambda X: model.predict(for_library(X)), margin, _value_link(model))

    def probabilities(X: Any) -> Any:
        if isinstance(model, catboost.CatBoostClassifier):
            return model.predict_proba(for_library(X))
        return _answer(model, "Probability", X)

    if not task.classifies:
        # Several yes-or-no targets: an output is the probability of one of them.
        return regressor(probabilities, margin, LOGIT)
    link = LOGIT if task.binary or task.loss == "MultiClassOneVsAll" else SOFTMAX
    classes = model.classes_ if len(model.classes_) else range(max(2, task.n_margins))
    return classifier(
        margin, link, classes, probabilities, lambda X: _answer(model, "Class", X).ravel()
    )


def _answer(model: Any, prediction_type: str, X: Any) -> Any:
    return catboost.CatBoost.predict(model, for_library(X), prediction_type)


def _value_link(model: Any) -> Link:
    """Only the regressor applies a link; a bare model's own answer is its raw score."""
    if not isinstance(model, catboost.CatBoostRegressor):
        return IDENTITY
    links = {"Exponent": LOG, "RMSEWithUncertainty": Link("raw", _mean_and_variance, joint=True)}
    return links.get(model._get_default_prediction_type(), IDENTITY)


def _mean_and_variance(margins: Floats) -> Floats:
    return np.stack([margins[..., 0], np.exp(2 * margins[..., 1])], axis=-1)
