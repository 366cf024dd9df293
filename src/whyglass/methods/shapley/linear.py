"""SHAP values of linear models and GLMs, in closed form.

The margin is a sum of one term for each of the user's columns, so a column's value is its term in
the row less the mean of its term over the background.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse

from whyglass.arrays import Floats, Ints
from whyglass.data.table import BATCH_CELLS, Table
from whyglass.methods.context import Context
from whyglass.methods.shapley.route import Attribution, Route, Unsuited, verified
from whyglass.models.heads.linear import Weights, linear_link, weights
from whyglass.models.model import Model
from whyglass.models.output import Output
from whyglass.models.tracing import Untraceable, trace

# As a share of the size of the terms. A model given float32 adds them up in float32.
TOLERANCE = 1e-5


def route(context: Context, output: Output) -> Route | None:
    """The closed form, if the model is linear on the output's scale."""
    model = context.model
    if linear_link(model.final) is not output.link:
        return None

    def build() -> LinearRoute | str:
        try:
            owners = trace(model, context.table)
            own = weights(model.final, output.index)
            return LinearRoute(model, output, own, owners, context.background)
        except (Untraceable, Unsuited) as refusal:
            return str(refusal)

    found = context.cached(("linear route", output.index), build)
    if isinstance(found, str):
        raise Unsuited(found)
    return found


class LinearRoute:
    """One output of a linear model, against one background."""

    def __init__(
        self, model: Model, output: Output, weights: Weights, owners: Ints, background: Table
    ) -> None:
        self._model, self._output, self._weights = model, output, weights
        # Encoded columns by the user's columns, with a last one for those that are constant.
        slots = np.where(owners < 0, background.width, owners)
        self._gather = sparse.csr_array(
            (weights.slopes, (np.arange(len(owners)), slots)),
            shape=(len(owners), background.width + 1),
        )
        self._batch = background.batch_size
        if not sparse.issparse(model.transform(background.take([0]))):
            self._batch = max(1, min(self._batch, BATCH_CELLS // len(owners)))
        totals = sum(terms.sum(axis=0) for terms, _ in self._terms(background))
        self._means = np.asarray(totals) / len(background)

    def explain(self, rows: Table) -> Attribution:
        values, prediction = np.empty((len(rows), rows.width)), np.empty(len(rows))
        start = 0
        for terms, answer in self._terms(rows):
            at = slice(start, start + len(terms))
            np.subtract(terms[:, :-1], self._means[:-1], out=values[at])
            prediction[at], start = answer, at.stop
        base = float(self._means.sum()) + self._weights.intercept
        return Attribution(values, base, prediction, "linear")

    def sweep(self, stops: Table, column: int) -> Attribution:
        return self.explain(stops)

    def _terms(self, rows: Table) -> Iterator[tuple[Floats, Floats]]:
        """For each batch, every column's term and the model's own predictions."""
        slopes, intercept = self._weights
        for batch in [rows] if len(rows) <= self._batch else rows.batches(self._batch):
            inputs = self._model.transform(batch)
            numbers = self._numbers(inputs, len(batch))
            terms = numbers @ self._gather
            terms = terms.toarray() if sparse.issparse(terms) else terms
            tolerance = TOLERANCE * (abs(numbers) @ np.abs(slopes) + abs(intercept))
            sums = terms.sum(axis=1) + intercept
            yield terms, verified(self._model, self._output, inputs, sums, tolerance)

    def _numbers(self, inputs: Any, length: int) -> Any:
        """The encoded rows in float64, still sparse if they were."""
        if sparse.issparse(inputs):
            return sparse.csr_array(inputs, dtype=np.float64)
        try:
            return np.asarray(inputs, dtype=np.float64)
        except (TypeError, ValueError):
            self._model.answer(inputs, length)  # the model's own refusal names the cause best
            raise Unsuited("the model's inputs are not plain numbers") from None
