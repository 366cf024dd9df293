"""Recognising a classifier in a model that has no classes of its own, such as a function."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import RegressorMixin

from whyglass.arrays import Floats
from whyglass.models.head import Head
from whyglass.models.heads.plain import labels


def with_outputs(
    head: Head, model: Any, answer: Any, predictions: Floats, y: NDArray[Any] | None
) -> Head:
    """The head with its outputs named: as classes, if ``predictions`` are their probabilities.

    ``answer`` is what the model returned for some rows, and ``predictions`` the same as numbers.
    """
    if head.outputs:
        return head
    count = predictions.shape[1]
    own = tuple(getattr(answer, "columns", range(count)))
    if head.kind != "value" or isinstance(model, RegressorMixin) or not are_chances(predictions):
        return replace(head, outputs=own)
    classes = _classes(model, own, y)
    if classes is None:
        return replace(head, outputs=own)
    return replace(head, kind="probability", outputs=classes, guessed=True)


def are_chances(predictions: Floats) -> bool:
    """Whether each row shares out 1 among several outputs."""
    several = predictions.shape[1] > 1 and (predictions >= 0).all()
    return bool(several and np.allclose(predictions.sum(axis=1), 1, atol=1e-3))


def _classes(
    model: Any, own: tuple[Hashable, ...], y: NDArray[Any] | None
) -> tuple[Hashable, ...] | None:
    """The label of each output, or None if ``y`` shows that they are not classes."""
    fitted = getattr(getattr(model, "__self__", None), "classes_", ())
    if len(fitted) == len(own):  # a classifier's own predict_proba
        own = labels(fitted)
    if y is None:
        return own
    if y.ndim > 1:
        return None
    seen = pd.unique(y[pd.notna(y)])
    if set(own).issuperset(seen) or (len(fitted) and not set(own).isdisjoint(seen)):
        return own
    # Every library puts its classes in sorted order.
    numbered = own == tuple(range(len(own)))
    return labels(np.sort(seen)) if numbered and len(seen) == len(own) else None
