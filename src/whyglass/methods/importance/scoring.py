"""From a ``scoring`` argument to a score of the model's answers."""

import inspect
from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn import config_context
from sklearn.base import is_classifier
from sklearn.metrics import check_scoring, get_scorer, get_scorer_names

from whyglass.arrays import Ints
from whyglass.data.names import unknown
from whyglass.methods.context import Context
from whyglass.methods.importance.quick_scores import quick_score
from whyglass.methods.importance.task import METHODS, Answers, StandIn, Task

_MetricScorer = type(get_scorer("r2"))


class Scoring:
    """A scorer, with the truth of the rows that it scores.

    Attributes
    ----------
    scorer
        A function of an estimator, rows and their truth.
    name
        The scorer's name, as scikit-learn spells it.
    subject
        The class or output that is scored, as charts call it; None for the whole model.
    method
        The one method of the model that the scorer calls; None if it needs the model itself.
    """

    def __init__(
        self,
        context: Context,
        scoring: Any,
        target: Hashable | None,
        purpose: str,
        rows: Ints | None = None,
    ) -> None:
        y, model = context.require_y(purpose), context.model
        output = context.output(target)
        chosen = target is not None or context.target is not None
        scorer = None if scoring is None else _scorer(scoring)
        metric = scorer._score_func if isinstance(scorer, _MetricScorer) else None
        regression = getattr(metric, "__module__", "").endswith("._regression")
        several = y.ndim == 2 and hasattr(model.final, "score") and is_classifier(model.final)
        alone = len(model.outputs) > 1 and not several and (chosen or y.ndim == 1)
        if metric is None and scorer is not None:
            alone = False
        self.task = Task(model, context.table, y, output.index if alone else None, regression)
        classes = self.task.classes
        if scorer is None:
            scoring = "accuracy" if classes is not None or several else "r2"
            scorer = get_scorer(scoring)
        self.scorer = scorer
        self.name = scoring if isinstance(scoring, str) else _name(scorer)
        self.subject = None if self.task.output is None else output.name
        if isinstance(scoring, str) and classes is not None and len(classes) == 2:
            self._name_positive(
                classes.tolist(), output.index if model.is_classifier else 1, chosen
            )
        if y.ndim == 2 and self.task.output is not None:
            y = y[:, output.index]
        self.y = _complete(y if rows is None else y[rows], purpose)
        self.method = None if several else self._method()
        self._quick = quick_score(scoring, self.y, classes) if isinstance(scoring, str) else None

    @property
    def argument(self) -> Any:
        """A ``scoring`` argument for the same score of another model: its name, if quicker."""
        return self.name if self._quick else self.scorer

    def of_answers(self, answers: Answers, *, checked: bool = False) -> float:
        """The score. ``checked`` says that these answers are like some that were scored before."""
        if checked and self._quick and self.method:
            return self._number(self._quick(answers(self.method)))
        with config_context(skip_parameter_validation=checked):
            return self._number(self.scorer(StandIn(self.task), answers, self.y))

    def of_model(self, estimator: Any, rows: Any, y: NDArray[Any]) -> float:
        """The score of an estimator that the scorer calls by itself."""
        return self._number(self.scorer(estimator, rows, y))

    def _number(self, score: Any) -> float:
        if isinstance(score, dict) or np.ndim(score) != 0:
            raise TypeError("scoring must give one number. Call once for each scorer.")
        if not np.isfinite(score):
            raise ValueError(
                f"The score {self.name!r} is {score} on these rows. Choose another scoring, or "
                "rows that hold more than one true value."
            )
        return float(score)

    def _method(self) -> str | None:
        if not isinstance(self.scorer, _MetricScorer):
            return None
        wanted = np.atleast_1d(self.scorer._response_method).tolist()
        if not set(wanted) <= set(METHODS):
            return None
        offered = [name for name in wanted if name in self.task.methods]
        if not offered:
            raise ValueError(
                f"The score {self.name!r} needs {' or '.join(wanted)}, which this model lacks. "
                "Choose another scoring."
            )
        return offered[0]

    def _name_positive(self, classes: list[Any], index: int, chosen: bool) -> None:
        """Scores such as F1 are of the target class. Left alone, they look for the label 1."""
        parameter = inspect.signature(self.scorer._score_func).parameters.get("pos_label")
        if parameter is None or "pos_label" in self.scorer._kwargs:
            return
        if chosen or 1 not in classes or parameter.default is None:
            self.scorer._kwargs["pos_label"] = classes[index]
        self.subject = f"class {self.scorer._kwargs.get('pos_label', 1)}"


def _scorer(scoring: Any) -> Any:
    if isinstance(scoring, str) and scoring not in get_scorer_names():
        raise ValueError(unknown("scoring", scoring, get_scorer_names()))
    if not (isinstance(scoring, str) or callable(scoring)):
        raise TypeError(
            "scoring takes one scorer's name, or a function of (model, X, y), not "
            f"{type(scoring).__name__}. Call once for each scorer."
        )
    return check_scoring(scoring=scoring)


def _name(scorer: Any) -> str:
    function = scorer._score_func if isinstance(scorer, _MetricScorer) else scorer
    name = getattr(function, "__name__", "score").replace("<lambda>", "score")
    return f"neg_{name}" if getattr(scorer, "_sign", 1) < 0 else name


def _complete(y: NDArray[Any], purpose: str) -> NDArray[Any]:
    """The truth as scorers take it: numbers that came as objects are numbers again."""
    missing = int(pd.isna(y).reshape(len(y), -1).any(axis=1).sum())
    if missing:
        raise ValueError(
            f"{purpose} needs every true value, but y is missing in {missing} of {len(y)} rows. "
            "Leave those rows out of X and y."
        )
    return pd.DataFrame(y).infer_objects().to_numpy().reshape(y.shape)
