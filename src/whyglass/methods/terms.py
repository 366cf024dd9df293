"""A linear model's margins, as one term for each of the user's columns."""

from collections.abc import Sequence

import numpy as np

from whyglass.arrays import Floats
from whyglass.data.table import Table
from whyglass.methods.context import Context
from whyglass.methods.running import blocks
from whyglass.methods.shapley import linear


class Terms:
    """Every call is checked against the model's own predictions, and may raise `Unsuited`."""

    def __init__(self, routes: Sequence[linear.LinearRoute]) -> None:
        self._routes = routes

    def __call__(self, rows: Table, columns: Sequence[int]) -> tuple[Floats, Floats]:
        """The margins as outputs by rows, and the terms as outputs by ``columns`` by rows."""
        margins = np.empty((len(self._routes), len(rows)))
        terms = np.empty((len(self._routes), len(columns), len(rows)))
        first = self._routes[0]
        for at in blocks(len(rows), first.most_rows):
            for k, (every, _) in enumerate(first.blocks(rows.take(at), self._routes)):
                margins[k, at] = every.sum(axis=1) + self._routes[k].intercept
                terms[k, :, at] = every[:, columns].T
        return margins, terms


def terms_of(context: Context, outputs: Sequence[int]) -> Terms | None:
    """The terms of these outputs, or None if the model is not linear. May raise `Unsuited`."""
    # A wide sparse row costs the model its stored cells alone, and terms are dense.
    if context.table.is_wide_sparse:
        return None
    labels = context.model.outputs
    routes = [linear.route(context, context.output(labels[k], "auto")) for k in outputs]
    return Terms([route for route in routes if route]) if all(routes) else None
