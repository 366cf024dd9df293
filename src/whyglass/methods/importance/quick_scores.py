"""The commonest scores without scikit-learn's checks, which cost more than a quick model does."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whyglass.arrays import Floats

Score = Callable[[NDArray[Any]], float]

_OF_ERRORS: dict[str, Callable[[Floats], Any]] = {
    "neg_mean_absolute_error": lambda errors: -np.abs(errors).mean(),
    "neg_mean_squared_error": lambda errors: -np.square(errors).mean(),
    "neg_root_mean_squared_error": lambda errors: -np.sqrt(np.square(errors).mean()),
}


def quick_score(name: str, y: NDArray[Any], classes: NDArray[Any] | None) -> Score | None:
    """The score as a function of the model's answers, or None if it is not among these."""
    if y.ndim > 1:
        return None
    if name == "accuracy":
        return lambda labels: np.count_nonzero(labels == y) / len(y)
    if name == "roc_auc" and classes is not None and len(classes) == 2:
        return _area(y == classes[1]) if classes[0] < classes[1] else None
    if y.dtype.kind not in "iuf":
        return None
    of_errors = _OF_ERRORS.get(name)
    if name == "r2" and (total := np.var(y, dtype=np.float64)) > 0:
        of_errors = lambda errors: 1 - np.square(errors).mean() / total  # noqa: E731
    if of_errors is None:
        return None
    return lambda values: float(of_errors(np.subtract(y, values, dtype=np.float64)))


def _area(is_positive: NDArray[np.bool_]) -> Score:
    """The chance that a positive row outranks a negative one, with a tie counting half."""
    positive, negative = np.flatnonzero(is_positive), np.flatnonzero(~is_positive)

    def area(answers: NDArray[Any]) -> float:
        scores = answers if answers.ndim == 1 else answers[:, 1]
        high, low = np.sort(scores[positive]), np.sort(scores[negative])
        wins = np.searchsorted(low, high, "left") + np.searchsorted(low, high, "right")
        return float(wins.sum() / (2 * len(high) * len(low)))

    return area
