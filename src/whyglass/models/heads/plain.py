"""Any estimator or function, known only through its predictions."""

from collections.abc import Hashable
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, is_classifier

from whyglass.models.head import Head, both_classes


def head(model: Any) -> Head:
    """The model's probabilities, else its class scores, else its predictions."""
    if not hasattr(model, "predict") and not hasattr(model, "predict_proba"):
        return Head(model)
    classes = getattr(model, "classes_", None)
    if isinstance(classes, list) and np.ndim(classes[0]) == 1:
        return _several_targets(model, classes)
    outputs = None if classes is None else labels(classes)
    classify = getattr(model, "predict", None) if outputs else None
    if hasattr(model, "predict_proba"):
        return Head(model.predict_proba, "probability", outputs, classify=classify)
    if outputs and hasattr(model, "decision_function") and not _pairwise(model):
        return Head(
            lambda X: both_classes(model.decision_function(X)), "score", outputs, classify=classify
        )
    if outputs and isinstance(model, BaseEstimator) and is_classifier(model):
        # Hard voting, for one: all the probability goes to the label that the model picks.
        return Head(
            lambda X: model.predict(X)[:, None] == classes,
            "probability",
            outputs,
            classify=classify,
        )
    return Head(model.predict)


def labels(classes: Any) -> tuple[Hashable, ...]:
    """Class labels as plain Python values."""
    return tuple(label.item() if isinstance(label, np.generic) else label for label in classes)


def _pairwise(model: Any) -> bool:
    """Whether the scores are of pairs of classes, and so belong to no one class."""
    return getattr(model, "decision_function_shape", None) == "ovo" and len(model.classes_) > 2


def _several_targets(model: Any, classes: list[Any]) -> Head:
    """A classifier of several targets, with an output ``(target, label)`` for each label."""
    outputs = tuple((k, label) for k, own in enumerate(classes) for label in labels(own))
    return Head(lambda X: np.hstack(model.predict_proba(X)), "value", outputs)
