"""What a cohort's filters test: a column, the truth, the prediction or the error of each row."""

from collections.abc import Generator, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from whyglass.arrays import Floats
from whyglass.data.column import Column
from whyglass.data.filters import Filter, json_value
from whyglass.methods.context import Context
from whyglass.models.output import Output

BATCH_ROWS = 16_384


def subject(context: Context, given: Filter) -> Column:
    """The values, for every row of X, that a well-formed filter tests."""
    on, table = given["on"], context.table
    if on == "column":
        name = given["column"]
        if name is None or isinstance(name, bool):
            raise ValueError(f"'column' takes a column's name or position, not {name!r}.")
        # JSON holds a name such as a tuple by its text.
        names = {json_value(known): known for known in table.names}
        return context.column(table.position(names.get(name, name)))
    if on == "class":
        return predicted_class(context)
    labels = {json_value(label): label for label in context.model.outputs}
    target = given.get("target")
    output = context.output(labels.get(target, target), "prediction")
    if on == "absolute_error" and context.model.is_classifier:
        raise ValueError("A classifier has no absolute error. Filter on 'error', level 'wrong'.")
    build = {"truth": truth, "prediction": prediction, "error": error, "absolute_error": _absolute}
    return context.cached(("subject", on, output.index), lambda: build[on](context, output))


def predictions(context: Context) -> Floats:
    """Every output for every row of X."""
    return context.cached("predictions", lambda: np.concatenate(list(_batches(context))))


def predicting(context: Context, *, classes: bool = False) -> Generator[None, None, Floats]:
    """`predictions`, a batch at each step. Batches are kept, so a second call is free.

    With ``classes``, a classifier's `predicted_class` is made ready too.
    """
    for _ in _batches(context):
        yield
    if classes and context.model.is_classifier:
        for _ in _batches(context, "classify"):
            yield
    return predictions(context)


def prediction(context: Context, output: Output) -> Column:
    return Column(output.name, pd.Series(predictions(context)[:, output.index]))


def predicted_class(context: Context) -> Column:
    model = context.model
    if not model.is_classifier:
        raise ValueError("This model predicts no class. Filter on 'prediction' instead.")

    def build() -> Column:
        codes = np.concatenate(list(_batches(context, "classify")))
        labels = pd.Categorical.from_codes(codes, pd.Index(model.outputs))
        return Column("predicted class", pd.Series(labels))

    return context.cached(("subject", "class"), build)


def truth(context: Context, output: Output) -> Column:
    y = context.require_y("A filter on the truth or the error")
    values = pd.Series(y if y.ndim == 1 else y[:, output.index])
    if context.model.is_classifier and y.ndim == 1:
        codes, seen = pd.factorize(values)
        labels = dict.fromkeys([*context.model.outputs, *seen.tolist()])
        place = {label: k for k, label in enumerate(labels)}
        codes = np.array([*map(place.get, seen.tolist()), -1])[codes]
        values = pd.Series(pd.Categorical.from_codes(codes, pd.Index(labels, dtype=object)))
    return Column("truth", values)


def error(context: Context, output: Output) -> Column:
    """Prediction minus truth; for a classifier, ``right`` or ``wrong``. Missing with the truth."""
    true = truth(context, output)
    if not has_error(context, output):
        raise ValueError("The error needs y as one class label for each row, or as numbers.")
    if not context.model.is_classifier:
        numbers = true.values.to_numpy(np.float64, na_value=np.nan)
        return Column("error", pd.Series(predictions(context)[:, output.index] - numbers))
    # The truth's categories begin with the model's classes, so codes can be compared.
    actual = true.values.cat.codes.to_numpy()
    wrong = actual != predicted_class(context).values.cat.codes.to_numpy()
    codes = np.where(actual < 0, -1, wrong)
    outcomes = pd.Categorical.from_codes(codes, pd.Index(["right", "wrong"]))
    return Column("the prediction", pd.Series(outcomes))


def has_error(context: Context, output: Output) -> bool:
    """Whether there is a truth with which the model's predictions can be compared."""
    if context.y is None or context.model.is_classifier:
        return context.y is not None and context.y.ndim == 1
    return context.y.dtype == bool or truth(context, output).kind in ("number", "integer")


def _batches(context: Context, method: str = "predict") -> Iterator[Any]:
    table, size = context.table, min(context.table.call_size, BATCH_ROWS)

    def ask(start: int) -> Any:
        return getattr(context.model, method)(table.take(slice(start, start + size)))

    for start in range(0, len(table), size):
        yield context.cached((method, start, size), partial(ask, start))


def _absolute(context: Context, output: Output) -> Column:
    return Column("absolute error", error(context, output).values.abs())
