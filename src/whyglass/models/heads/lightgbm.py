"""LightGBM's objectives."""

from typing import Any

import lightgbm
import numpy as np

from whyglass.models.head import IDENTITY, LOG, LOGIT, SOFTMAX, Head, Link
from whyglass.models.heads.boosting import classifier, regressor
from whyglass.trees.columns import for_library
from whyglass.trees.lightgbm import describe

_LINKS = {
    "binary": LOGIT,
    "cross_entropy": LOGIT,
    "multiclassova": LOGIT,
    "multiclass": SOFTMAX,
    "gamma": LOG,
    "poisson": LOG,
    "tweedie": LOG,
    "cross_entropy_lambda": Link("raw", lambda margins: np.logaddexp(0, margins)),
    "sqrt": Link("raw", lambda margins: margins * np.abs(margins)),
}


def head(model: Any) -> Head | None:
    """The head of a wrapper or booster."""
    task = describe(model)
    if task is None:
        return None

    # A subclass's own `predict` need not take the library's options.
    library: Any = lightgbm.Booster if model is task.booster else lightgbm.LGBMModel

    def predict(X: Any) -> Any:
        return model.predict(for_library(X))

    def margin(X: Any) -> Any:
        return task.factor * library.predict(model, for_library(X), raw_score=True)

    link = _LINKS.get(task.objective, IDENTITY)
    if not task.classifies:
        return regressor(predict, margin, link)
    if model is task.booster:
        return classifier(margin, link, range(max(2, task.n_margins)), predict)
    # Under a custom objective, `predict` gives scores in place of labels.
    classify = None if task.objective == "custom" else predict
    return classifier(margin, link, model.classes_, model.predict_proba, classify)
