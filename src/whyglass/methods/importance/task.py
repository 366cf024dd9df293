"""Any model as scikit-learn's scorers know one: by its classes and its prediction methods."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.utils.metaestimators import available_if

from whyglass.data.table import Table
from whyglass.models.guessing import are_chances
from whyglass.models.head import both_classes
from whyglass.models.inputs import quickest
from whyglass.models.locks import in_this_process
from whyglass.models.model import Model

Answers = Callable[[str], NDArray[Any]]  # from a method's name to what it returns for some rows

METHODS = ("predict", "predict_proba", "decision_function")
PROBE_ROWS = 256


class Task:
    """What a model answers when a scorer calls one of its methods.

    An estimator answers for itself. A booster or a function is given the methods that its outputs
    allow, and a function that returns probabilities of the labels in ``y`` is a classifier.

    Attributes
    ----------
    classes
        The labels, or None for a regression.
    output
        The one output to score, or None for all.
    """

    def __init__(
        self, model: Model, table: Table, y: NDArray[Any], output: int | None, regression: bool
    ) -> None:
        self.model = model
        self.is_estimator = hasattr(model.final, "score")
        self.classes = np.array(model.outputs) if model.is_classifier else None
        if not (self.is_estimator or model.is_classifier or regression):
            self.classes = _implied_classes(model, table, y)
        self.output = output if self.classes is None else None
        if self.is_estimator:
            self.methods = [name for name in METHODS if hasattr(model.estimator, name)]
        elif self.classes is None or model.kind == "score":
            self.methods = ["predict", "decision_function"]
        else:
            self.methods = ["predict", "predict_proba"]

    def answer(self, method: str, rows: Any) -> NDArray[Any]:
        """The method's answer, in the model's own dtype, for rows as the whole model takes them."""
        with self.model.lock, in_this_process():
            if self.is_estimator:
                # A copy, since the model may reuse its buffer.
                estimator = self.model.estimator
                answer = np.array(getattr(estimator, method)(quickest(estimator, rows)))
                self.model.check(method, answer, rows.shape[0])
            else:
                answer = self._from_outputs(method, rows)
        if answer.ndim == 2 and (self.output is not None or answer.shape[1] == 1):
            return answer[:, self.output or 0]
        return answer

    def _from_outputs(self, method: str, rows: Any) -> NDArray[Any]:
        length = rows.shape[0]
        for step in self.model.steps:
            rows = step.transform(rows)
        outputs = self.model.answer(rows, length)
        if self.classes is None:
            return outputs
        if method == "decision_function":
            return outputs[:, 1:] if len(self.classes) == 2 else outputs
        if outputs.shape[1] == 1:
            outputs = both_classes(outputs) + np.array([1, 0])
        return self.classes[outputs.argmax(axis=1)] if method == "predict" else outputs


def _implied_classes(model: Model, table: Table, y: NDArray[Any]) -> NDArray[Any] | None:
    """The labels of ``y`` in order, if the outputs are their probabilities."""
    if y.ndim > 1:
        return None
    labels = pd.unique(y[pd.notna(y)])
    if len(labels) != max(2, len(model.outputs)):
        return None
    outputs = model.predict(table.take(slice(None, None, -(-len(table) // PROBE_ROWS))))
    if outputs.min() < 0 or outputs.max() > 1:
        return None
    if outputs.shape[1] > 1 and not are_chances(outputs):
        return None
    return np.array(model.outputs) if set(model.outputs) == set(labels) else np.sort(labels)


def _offered(method: str) -> Any:
    return available_if(lambda self: method in self.task.methods)


class StandIn(BaseEstimator):
    """An estimator whose ``X`` is the `Answers` themselves, so that scoring calls no model.

    Its classes are sorted, since scikit-learn's metrics take that for granted.
    """

    def __init__(self, task: Task) -> None:
        self.task = task

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.estimator_type = "regressor" if self.task.classes is None else "classifier"
        return tags

    @property
    def classes_(self) -> NDArray[Any] | None:
        return None if self.task.classes is None else np.sort(self.task.classes)

    @_offered("predict")
    def predict(self, X: Answers) -> NDArray[Any]:
        return X("predict")

    @_offered("predict_proba")
    def predict_proba(self, X: Answers) -> NDArray[Any]:
        return self._by_class(X("predict_proba"))

    @_offered("decision_function")
    def decision_function(self, X: Answers) -> NDArray[Any]:
        return self._by_class(X("decision_function"))

    def _by_class(self, answer: NDArray[Any]) -> NDArray[Any]:
        classes = self.task.classes
        if classes is None or (classes[:-1] < classes[1:]).all():
            return answer
        return -answer if answer.ndim == 1 else answer[:, np.argsort(classes)]
