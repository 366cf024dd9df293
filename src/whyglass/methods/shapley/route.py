"""What every route to SHAP values returns, and the check that the fast ones must pass."""

from typing import Any, NamedTuple, Protocol

import numpy as np

from whyglass.arrays import Floats
from whyglass.data.table import Table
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
    def explain(self, rows: Table) -> Attribution:
        """The values of any rows."""

    def sweep(self, stops: Table, column: int) -> Attribution:
        """The values of rows that differ in one column only."""


def verified(model: Model, output: Output, inputs: Any, sums: Floats, tolerance: Any) -> Floats:
    """The model's own predictions for transformed rows, if ``sums`` agree with them.

    ``sums`` and ``tolerance`` are on the output's scale.
    """
    prediction = model.answer(inputs, len(sums))[:, output.index]
    link = output.link
    if link is IDENTITY:
        agrees = np.abs(sums - prediction) <= tolerance
    elif link.joint:
        margin = model.answer(inputs, len(sums), margin=True)[:, output.index]
        agrees = np.abs(sums - margin) <= tolerance
    else:
        # A probability found as one minus another carries the rounding of one.
        rounding = 4 * _FLOAT32 * (1 if output.kind == "probability" else np.abs(prediction))
        agrees = (link.inverse(sums - tolerance) - rounding <= prediction) & (
            prediction <= link.inverse(sums + tolerance) + rounding
        )
    if not agrees.all():
        raise Unsuited("the fast route did not match the model's own predictions")
    return prediction
