"""What every route to SHAP values returns, and the check that the fast ones must pass."""

from functools import cached_property, partial
from typing import Any, NamedTuple, Protocol

import numpy as np
from scipy import sparse

from whyglass.arrays import Floats
from whyglass.data.table import Table
from whyglass.methods.context import Context
from whyglass.methods.limits import require_room
from whyglass.models.head import IDENTITY
from whyglass.models.model import Model
from whyglass.models.output import Output

_FLOAT32 = float(np.finfo(np.float32).eps)


class Attribution(NamedTuple):
    """SHAP values, rows by columns, with the model's own prediction for each row."""

    values: Floats
    base: float
    prediction: Floats
    method: str
    stderr: Floats | None = None  # None when the values are exact


class Unsuited(Exception):
    """A fast route cannot give this model's values. The text is a phrase that says why."""


class Route(Protocol):
    def explain(self, context: Context, rows: Table, pairs: bool = False) -> Attribution:
        """The values of any rows; with ``pairs``, rows by columns by columns."""

    def sweep(self, context: Context, stops: Table, column: int) -> Attribution:
        """The values of rows that differ in one column only."""


def room_for(rows: Table, *, with_errors: bool = False) -> None:
    """Raise MemoryError unless the SHAP values of these rows fit."""
    require_room(
        "SHAP values and their errors" if with_errors else "SHAP values",
        "Explain a sample, or one block of rows at a time: ex.shap(X[:10_000]).",
        cell_bytes=16 if with_errors else 8,
        rows=len(rows),
        columns=rows.width,
    )


def dense_width(context: Context) -> int:
    """The most cells in a dense form of a row: the user's own, or what a Pipeline makes of it."""
    return context.cached("dense width", lambda: _dense_width(context))


def _dense_width(context: Context) -> int:
    row = context.table.take([0]) if context.follows_cover else context.background.take([0])
    forms = (row.native, context.model.transform(row)) if context.model.steps else (row.native,)
    return max(1 if sparse.issparse(form) else np.shape(form)[1] for form in forms)


class Check:
    """The model's own answers for transformed rows: asked once, however many outputs are checked.

    ``known`` is the model's answer for these rows, if it has given one.
    """

    def __init__(self, model: Model, inputs: Any, length: int, known: Floats | None = None) -> None:
        self._ask = partial(model.answer, inputs, length)
        self._predictions = self._ask() if known is None else known

    @cached_property
    def _margins(self) -> Floats:
        return self._ask(margin=True)

    def verified(self, output: Output, sums: Floats, tolerance: Any) -> Floats:
        """An output's predictions, if they agree with ``sums``, which are on its scale."""
        prediction = self._predictions[:, output.index]
        link = output.link
        if link is IDENTITY:
            agrees = np.abs(sums - prediction) <= tolerance
        elif link.joint:
            agrees = np.abs(sums - self._margins[:, output.index]) <= tolerance
        else:
            # A probability found as one minus another carries the rounding of one.
            rounding = 4 * _FLOAT32 * (1 if output.kind == "probability" else np.abs(prediction))
            agrees = (link.inverse(sums - tolerance) - rounding <= prediction) & (
                prediction <= link.inverse(sums + tolerance) + rounding
            )
        if not agrees.all():
            raise Unsuited("the fast route did not match the model's own predictions")
        return prediction
