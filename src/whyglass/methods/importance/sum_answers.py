"""What a model's method answers, worked out from the sums of its leaves or terms.

The model rounds in its own way, XGBoost to 32 bits. That is too little to matter to a score,
except where it decides a label, a tie or the logarithm of next to nothing. Those rows are doubtful,
and are left to the model.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from whyglass.arrays import Bools, Floats
from whyglass.methods.importance.scoring import Scoring
from whyglass.models.head import IDENTITY

SLIM_CHANCE = 1e-3
# Among very many rows, most have a near neighbour. So small a share of all pairs decides nothing.
NEGLIGIBLE_PAIRS = 5e-9


class SumAnswers:
    """Answers for ``sums`` and their ``tolerance``, both ``outputs`` by rows.

    Attributes
    ----------
    outputs
        The outputs whose sums are needed. Of two classes, the second tells all.
    """

    def __init__(self, scoring: Scoring, dtype: np.dtype[Any]) -> None:
        task = scoring.task
        self._method, self._classes, self._y = scoring.method, task.classes, scoring.y
        self._link, self._dtype, self._output = task.model.link, dtype, task.output
        self._is_score = task.model.kind == "score"
        count = len(task.model.outputs)
        self._binary = task.model.is_classifier and count == 2 and not self._link.joint
        self.outputs = [1] if self._binary else list(range(count))

    def answer(self, sums: Floats) -> NDArray[Any]:
        if self._classes is not None and self._method == "predict":
            return self._classes[self._choice(sums)]
        return self._numbers(sums).astype(self._dtype)

    def doubtful(self, sums: Floats, tolerance: Floats) -> Bools:
        """The rows in which the model's rounding could change a score."""
        if self._classes is None:
            return np.zeros(sums.shape[1], bool)
        if self._method == "predict":
            return np.abs(self._lead(sums)) <= 2 * tolerance.max(axis=0)
        numbers = self._numbers(sums).reshape(sums.shape[1], -1)
        slack = self._slack(sums, tolerance).reshape(numbers.shape)
        truth = self._y[:, None] == self._classes[-numbers.shape[1] :]
        doubtful = np.zeros(len(numbers), bool)
        for k in range(numbers.shape[1]):
            doubtful |= _contested(numbers[:, k], slack[:, k], truth[:, k])
        if self._method == "predict_proba":
            doubtful |= (truth & (numbers < SLIM_CHANCE)).any(axis=1)
        return doubtful

    def agree(self, sums: Floats, tolerance: Floats, own: NDArray[Any]) -> Bools:
        """For each row, whether the model's ``own`` answer is this one, up to its rounding."""
        ours = self.answer(sums)
        if ours.shape != own.shape:
            return np.zeros(len(own), bool)
        if self._classes is not None and self._method == "predict":
            return (ours == own) | self.doubtful(sums, tolerance)
        close = np.abs(ours - own) <= self._slack(sums, tolerance)
        return close.reshape(len(own), -1).all(axis=1)

    def _choice(self, sums: Floats) -> NDArray[Any]:
        return (self._lead(sums) > 0).view(np.int8) if self._binary else sums.argmax(axis=0)

    def _lead(self, sums: Floats) -> Floats:
        """How far the second of two classes is ahead, or the first of more."""
        if self._binary:
            return sums[0] - (0.5 if self._link is IDENTITY and not self._is_score else 0)
        second, best = np.partition(sums, -2, axis=0)[-2:]
        return best - second

    def _numbers(self, sums: Floats) -> Floats:
        numbers = sums.T if self._method == "decision_function" else self._link.inverse(sums.T)
        if self._method == "predict_proba":
            numbers = np.clip(numbers, 0, 1)
            return np.hstack([1 - numbers, numbers]) if self._binary else numbers
        alone = self._output is not None or numbers.shape[1] == 1
        return numbers[:, self._output or 0] if alone else numbers

    def _slack(self, sums: Floats, tolerance: Floats) -> Floats:
        """How far the model's numbers may lie from ours."""
        numbers = self._numbers(sums)
        rounding = 2 * np.finfo(self._dtype).eps * np.abs(numbers)
        if self._method == "predict_proba" and self._binary:
            rounding[:, 0] = np.maximum(rounding[:, 0], rounding[:, 1])  # it is one minus the other
        if self._method == "predict_proba" and self._link.joint:
            return 2 * (tolerance.max(axis=0)[:, None] * numbers * (1 - numbers) + 2 * rounding)
        up, down = (np.abs(self._numbers(sums + sign * tolerance) - numbers) for sign in (1, -1))
        return np.maximum(up, down) + rounding


def _contested(numbers: Floats, slack: Floats, truth: Bools) -> Bools:
    """The rows in runs of nearly equal numbers that hold both true and false rows."""
    order = np.argsort(numbers)
    reach = slack[order]
    apart = np.diff(numbers[order]) > reach[1:] + reach[:-1]
    run = np.concatenate([[0], np.cumsum(apart)])
    trues = np.bincount(run, truth[order])
    pairs = trues * (np.bincount(run) - trues)
    contested = np.empty(len(numbers), bool)
    contested[order] = (pairs > NEGLIGIBLE_PAIRS * len(numbers) ** 2)[run]
    return contested
