"""XGBoost's objectives."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import xgboost

from whyglass.arrays import Floats
from whyglass.models.head import IDENTITY, LOG, LOGIT, SOFTMAX, Head, Link
from whyglass.models.heads.boosting import classifier, regressor
from whyglass.models.inputs import quickest
from whyglass.trees.columns import for_library
from whyglass.trees.xgboost import Task, blank_row, describe

_LINKS = {
    "binary:logistic": LOGIT,
    "reg:logistic": LOGIT,
    "binary:hinge": Link("raw", lambda margins: np.heaviside(margins, 0.0)),
    "count:poisson": LOG,
    "reg:gamma": LOG,
    "reg:tweedie": LOG,
    "survival:aft": LOG,
    "survival:cox": LOG,
    "multi:softmax": SOFTMAX,
    "multi:softprob": SOFTMAX,
}


def head(model: Any) -> Head | None:
    """The head of a wrapper or booster."""
    task = describe(model)
    if task is None:
        return None

    def quickly(call: Any) -> Any:
        return call and (lambda X: call(quickest(model, X)))

    found = _head(model, task)
    calls = {name: quickly(getattr(found, name)) for name in ("predict", "margin", "classify")}
    return replace(found, **calls)


def _head(model: Any, task: Task) -> Head:
    if model is task.booster:
        predict, margin = partial(_call, task, False), partial(_call, task, True)
    else:
        # A subclass's own `predict` need not take the library's options.
        predict = model.predict
        margin = partial(xgboost.XGBModel.predict, model, output_margin=True)
    link = _link(task)
    if isinstance(model, xgboost.XGBClassifier):
        if task.classifies:
            # With two classes and a softmax, `predict` gives a table in place of labels.
            classify = None if task.n_margins == 2 else predict
            return classifier(margin, link, model.classes_, model.predict_proba, classify)
        # Several yes-or-no targets: an output is the probability of one of them.
        return regressor(model.predict_proba, margin, link)
    if task.classifies:
        own = None if task.objective == "multi:softmax" else predict
        return classifier(margin, link, range(max(2, task.n_margins)), own)
    return regressor(predict, margin, link)


def _call(task: Task, as_margin: bool, X: Any) -> Any:
    rows = for_library(X)
    if not task.has_trees:
        return task.booster.predict(xgboost.DMatrix(rows), output_margin=as_margin)
    return task.booster.inplace_predict(rows, predict_type="margin" if as_margin else "value")


def _link(task: Task) -> Link:
    if task.n_margins > 1 and task.objective == "reg:expectileerror":
        return Link("raw", _stack_expectiles, joint=True)
    if task.n_margins > 1 and task.objective == "reg:quantileerror" and _sorts_quantiles(task):
        return Link("raw", np.sort, joint=True)
    return _LINKS.get(task.objective, IDENTITY)


def _sorts_quantiles(task: Task) -> bool:
    """Whether crossing quantiles are put in order, which depends on the library's version."""
    crossing = -1e30 * np.arange(task.n_margins, dtype=np.float32)[None]
    row = xgboost.DMatrix(blank_row(task), base_margin=crossing)
    answer = task.booster.predict(row, validate_features=False)
    return bool(answer[0, 0] < answer[0, -1])


def _stack_expectiles(margins: Floats) -> Floats:
    """The first margin is an expectile, and each later one sets the gap to the next."""
    gaps = np.logaddexp(0, margins[..., 1:])
    return np.cumsum(np.concatenate([margins[..., :1], gaps], axis=-1), axis=-1)
