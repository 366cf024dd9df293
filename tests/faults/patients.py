"""Small models of a table, a text and an image, which misbehave on demand."""

import time

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin

_rng = np.random.default_rng(0)
X = pd.DataFrame(_rng.integers(0, 6, (20, 3)).astype(float), columns=["a", "b", "c"])
y = (X.a + _rng.normal(size=20) > X.b).astype(int)
TEXTS = ["a good long film", "bad plot"]
IMAGES = _rng.random((2, 6, 6))
SEGMENTS = np.arange(36).reshape(6, 6) // 9


class Patient:
    """A function of class probabilities. While it has a ``fault``, that gives its answers.

    It is not thread-safe, and counts the calls that ``overlapped``.
    """

    def __init__(self):
        self.fault, self.weight = None, 1.0
        self.sizes, self.struck, self.overlapped, self.inside = [], 0, 0, False
        self.buffer = np.empty((100_000, 2))

    def __call__(self, inputs):
        self.overlapped += self.inside
        self.inside = True
        try:
            self.sizes.append(len(inputs))
            chance = expit(self.weight * _score(inputs))
            answer = np.column_stack([1 - chance, chance])
            return self.fault(self, inputs, answer) if self.fault else answer
        finally:
            self.inside = False


class Classifier(ClassifierMixin, BaseEstimator):
    """The same as an estimator, which scorers call by another way."""

    classes_ = np.array([0, 1])

    def __init__(self, patient):
        self.patient = patient

    def predict_proba(self, X):
        return self.patient(X)

    def predict(self, X):
        chances = self.patient(X)
        return chances.argmax(axis=1) if np.isfinite(chances).all() else chances.sum(axis=1)


def _score(inputs):
    if isinstance(inputs, list):
        return np.array([len(text) / 20 + ("good" in text) - ("bad" in text) for text in inputs])
    cells = np.asarray(inputs)
    if cells.ndim == 3:
        return cells[:, 0, 0] * cells[:, 5, 5] - cells[:, 2, 2]
    return cells[:, 0] - cells[:, 1] + (cells[:, 0] - 2) * cells[:, 2] / 5


def raises(patient, inputs, answer):
    raise ZeroDivisionError("the patient broke")


def interrupted(patient, inputs, answer):
    raise KeyboardInterrupt


def one_nan(patient, inputs, answer):
    answer[-1] = np.nan
    return answer


def one_infinity(patient, inputs, answer):
    answer[0, 1] = np.inf
    return answer


def a_row_short(patient, inputs, answer):
    return answer[1:]


def a_column_more(patient, inputs, answer):
    return np.hstack([answer, answer[:, :1] + 1])


def noisy(patient, inputs, answer):
    return answer + np.random.default_rng(len(patient.sizes)).normal(0, 1e-3, answer.shape)


def overwrites_input(patient, inputs, answer):
    if isinstance(inputs, pd.DataFrame):
        inputs.iloc[:, :] = 0.0
    else:
        inputs[:] = [""] * len(inputs) if isinstance(inputs, list) else 0
    return answer


def reuses_buffer(patient, inputs, answer):
    patient.buffer[: len(answer)] = answer
    return patient.buffer[: len(answer)]


def slow(patient, inputs, answer):
    reused = reuses_buffer(patient, inputs, answer)
    time.sleep(0.001)  # Other threads get their turn.
    return reused


def on_other_rows(fault):
    """The fault, except on a batch like the first, which is the one that gets asked again."""

    def sometimes(patient, inputs, answer):
        if len(inputs) == patient.sizes[0]:
            return answer
        patient.struck += 1
        return fault(patient, inputs, answer)

    return sometimes


def at_call(number, fault):
    return lambda patient, inputs, answer: (
        fault(patient, inputs, answer) if len(patient.sizes) == number else answer
    )


# Each fault that leaves no right answer, with what the user must be told.
FATAL = {
    raises: "the patient broke",
    one_nan: "NaN or infinity|predict must return",
    one_infinity: "NaN or infinity|predict must return",
    a_row_short: "returned shape|predict must return",
    a_column_more: "returned 3 numbers|predict must return",
}
HARMLESS = [overwrites_input, reuses_buffer]
CHANGED = "The model has changed"
