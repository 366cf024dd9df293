"""scikit-learn's linear models and GLMs: their links, margins and weights."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from whyglass.arrays import Floats
from whyglass.models.head import IDENTITY, LOG, LOGIT, SOFTMAX, Head, Link, both_classes
from whyglass.models.heads import plain
from whyglass.models.heads.boosting import classifier, regressor

# Modified Huber loss turns a score between -1 and 1 into a probability along a straight line.
_RAMP = Link("raw", lambda margins: (np.clip(margins, -1, 1) + 1) / 2)
_ONE_VERSUS_REST = Link("raw", lambda margins: _shares(LOGIT.inverse(margins)), joint=True)
_RAMPS = Link("raw", lambda margins: _shares(_RAMP.inverse(margins)), joint=True)


class Weights(NamedTuple):
    """One output's margin is ``inputs @ slopes + intercept``."""

    slopes: Floats
    intercept: float


def head(model: Any) -> Head | None:
    """The head of a model whose margins are linear in its inputs; None for any other."""
    link = linear_link(model)
    if link is None:
        return None
    if link is IDENTITY:
        return plain.head(model)
    if link is LOG:
        return regressor(model.predict, model._linear_predictor, LOG)
    if link in (LOGIT, SOFTMAX):
        return classifier(
            model.decision_function, link, model.classes_, model.predict_proba, model.predict
        )
    return Head(
        model.predict_proba,
        "probability",
        plain.labels(model.classes_),
        link,
        lambda X: both_classes(model.decision_function(X)),
        model.predict,
    )


def weights(model: Any, output: int) -> Weights:
    """The weights behind one column of the margins of a model for which `head` is not None."""
    sign = 1.0
    if len(getattr(model, "classes_", ())) == 2 and _rows(model.coef_).shape[0] == 1:
        # A binary classifier keeps the second class's weights only.
        sign, output = (1.0 if output else -1.0), 0
    slopes = _rows(model.coef_)[[output]]
    slopes = slopes.toarray() if sparse.issparse(slopes) else slopes
    intercepts = np.ravel(model.intercept_)
    intercept = intercepts[output if len(intercepts) > 1 else 0]
    return Weights(sign * np.asarray(slopes, np.float64).ravel(), sign * float(intercept))


def linear_link(model: Any) -> Link | None:
    """The link behind which a model is linear; None if it is not known to be.

    A subclass is not trusted, since it may do anything with the weights that it inherits.
    """
    module, name = type(model).__module__, type(model).__name__
    family = module.startswith(("sklearn.linear_model.", "sklearn.svm."))
    if not (family or (module, name) == _DISCRIMINANT):
        return None
    # A support vector machine has weights only under a linear kernel.
    if getattr(model, "kernel", "linear") != "linear" or name in _DETECTORS:
        return None
    if not hasattr(model, "coef_") or not hasattr(model, "intercept_"):
        return None
    if not hasattr(model, "classes_"):
        is_log = hasattr(model, "_base_loss") and type(model._base_loss.link).__name__ == "LogLink"
        return LOG if is_log else IDENTITY
    binary = len(model.classes_) == 2
    if hasattr(model, "kernel"):
        # With more classes the scores are counts of votes. libsvm's probabilities come from an
        # iteration that stops within 0.005 of a sigmoid of the score, so they have no exact link.
        return IDENTITY if binary and not hasattr(model, "predict_proba") else None
    if not hasattr(model, "predict_proba"):
        return IDENTITY
    if getattr(model, "loss", None) == "modified_huber":
        return _RAMP if binary else _RAMPS
    if binary:
        return LOGIT
    return _ONE_VERSUS_REST if name == "SGDClassifier" else SOFTMAX


_DISCRIMINANT = ("sklearn.discriminant_analysis", "LinearDiscriminantAnalysis")
# These predict a sign.
_DETECTORS = ("OneClassSVM", "SGDOneClassSVM")


def _rows(coefficients: Any) -> Any:
    return coefficients.tocsr() if sparse.issparse(coefficients) else np.atleast_2d(coefficients)


def _shares(chances: Floats) -> Floats:
    """Each class's share of the total; equal shares where no class has any chance."""
    chances = np.where(chances.any(axis=-1, keepdims=True), chances, 1.0)
    return chances / chances.sum(axis=-1, keepdims=True)
