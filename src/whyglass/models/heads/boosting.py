"""What the heads of all boosted models share."""

from collections.abc import Callable
from typing import Any

import numpy as np

from whyglass.arrays import Floats
from whyglass.models.head import IDENTITY, LOGIT, SOFTMAX, Head, Link, both_classes
from whyglass.models.heads.plain import labels

Call = Callable[[Any], Any]


def regressor(predict: Call, margin: Call, link: Link) -> Head:
    """A model of one or several values, with a column for each."""
    own_margin = None if link is IDENTITY else lambda X: _matrix(margin(X))
    return Head(lambda X: _matrix(predict(X)), link=link, margin=own_margin)


def classifier(
    margin: Call,
    link: Link,
    classes: Any,
    probabilities: Call | None = None,
    classify: Call | None = None,
) -> Head:
    """A model that picks one of ``classes``.

    Where the link gives no probabilities, as with hinge loss or a custom objective, the margins
    are the answer, as class scores. Without the model's own ``probabilities`` the link gives them.
    """

    def margins(X: Any) -> Floats:
        return both_classes(margin(X))

    if link not in (LOGIT, SOFTMAX):
        return Head(margins, "score", labels(classes), classify=classify)

    def predict(X: Any) -> Floats:
        if probabilities is None:
            return link.inverse(margins(X))
        answer = _matrix(probabilities(X))
        return np.hstack([1 - answer, answer]) if answer.shape[1] == 1 else answer

    return Head(predict, "probability", labels(classes), link, margins, classify)


def _matrix(answer: Any) -> Floats:
    return np.asarray(answer, dtype=np.float64).reshape(len(answer), -1)
