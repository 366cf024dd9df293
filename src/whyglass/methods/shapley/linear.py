"""SHAP values of linear models and GLMs, in closed form.

The margin is a sum of one term for each of the user's columns, so a column's value is its term in
the row less the mean of its term over the background.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from whyglass.arrays import Floats, Ints
from whyglass.data.table import BATCH_CELLS, BATCH_ROWS, Table
from whyglass.methods.context import Context
from whyglass.methods.shapley.route import Attribution, Check, Unsuited, dense_width
from whyglass.methods.workers import by_blocks
from whyglass.models.heads.linear import Weights, linear_link, weights
from whyglass.models.output import Output
from whyglass.models.tracing import Untraceable, trace

# As a share of the size of the terms. A model given float32 adds them up in float32.
TOLERANCE = 1e-5


def route(context: Context, output: Output) -> LinearRoute | None:
    """The closed form, if the model is linear on the output's scale."""
    model = context.model
    if linear_link(model.final) is not output.link:
        return None

    def build() -> LinearRoute | str:
        try:
            owners = trace(model, context.table)
            own = weights(model.final, output.index)
            return LinearRoute(context, output, own, owners)
        except (Untraceable, Unsuited) as refusal:
            return str(refusal)

    found = context.cached(("linear route", output.index), build)
    if isinstance(found, str):
        raise Unsuited(found)
    return found


class LinearRoute:
    """One output of a linear model, against one background."""

    def __init__(self, context: Context, output: Output, weights: Weights, owners: Ints) -> None:
        self._model, self._output, self._weights = context.model, output, weights
        self.intercept, background = weights.intercept, context.background
        # Encoded columns by the user's columns, with a last one for those that are constant.
        slots = np.where(owners < 0, background.width, owners)
        self._gather = sparse.csr_array(
            (weights.slopes, (np.arange(len(owners)), slots)),
            shape=(len(owners), background.width + 1),
        )
        widest = max(background.width, dense_width(context))
        self.most_rows = max(1, min(BATCH_ROWS, BATCH_CELLS // widest))
        totals = sum(
            self.block(batch)[0].sum(axis=0) for batch in background.batches(self.most_rows)
        )
        self._means = np.asarray(totals) / len(background)

    def explain(self, context: Context, rows: Table, pairs: bool = False) -> Attribution:
        values = np.zeros((len(rows), *[rows.width] * (1 + pairs)))
        # No two columns interact, so all that a matrix holds is on its diagonal.
        own = values.reshape(len(rows), -1)[:, :: rows.width + 1] if pairs else values
        prediction = np.empty(len(rows))
        solved = by_blocks(_block, context, self._output, rows, self.most_rows, "SHAP values")
        for at, (terms, prediction[at]) in solved:
            np.subtract(terms[:, :-1], self._means[:-1], out=own[at])
        base = float(self._means.sum()) + self.intercept
        return Attribution(values, base, prediction, "linear")

    def sweep(self, context: Context, stops: Table, column: int) -> Attribution:
        return self.explain(context, stops)

    def block(self, rows: Table) -> tuple[Floats, Floats]:
        """Every column's term for a bounded number of rows, and the model's own predictions."""
        return next(self.blocks(rows, [self]))

    def blocks(self, rows: Table, routes: Sequence[LinearRoute]) -> Iterator[tuple[Floats, Floats]]:
        """`block` of each of this model's ``routes``, from one answer of the model for them all."""
        inputs = self._model.transform(rows)
        numbers = self._numbers(inputs, len(rows))
        sizes, check = abs(numbers), Check(self._model, inputs, len(rows))
        for one in routes:
            slopes, intercept = one._weights
            terms = numbers @ one._gather
            terms = terms.toarray() if sparse.issparse(terms) else terms
            tolerance = TOLERANCE * (sizes @ np.abs(slopes) + abs(intercept))
            sums = terms.sum(axis=1) + intercept
            yield terms, check.verified(one._output, sums, tolerance)

    def _numbers(self, inputs: Any, length: int) -> Any:
        """The encoded rows in float64, still sparse if they were."""
        if sparse.issparse(inputs):
            return sparse.csr_array(inputs, dtype=np.float64)
        try:
            return np.asarray(inputs, dtype=np.float64)
        except TypeError, ValueError:
            self._model.answer(inputs, length)  # the model's own refusal names the cause best
            raise Unsuited("the model's inputs are not plain numbers") from None


def _block(context: Context, output: Output, rows: Table) -> tuple[Floats, Floats]:
    found = route(context, output)
    if found is None:
        raise Unsuited("a worker could not read the model's weights")
    return found.block(rows)
