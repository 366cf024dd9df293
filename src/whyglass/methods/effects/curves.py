"""Predictions for rows with one or two columns set to each value of a grid."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from math import prod
from typing import Any

import numpy as np

from whyglass.arrays import Floats
from whyglass.data.table import Table
from whyglass.methods.context import Context
from whyglass.methods.running import progress
from whyglass.methods.shapley.route import Unsuited
from whyglass.methods.terms import terms_of
from whyglass.methods.trees import trees_of

Grids = Mapping[int, Sequence[Any]]

# Below this many points the model itself is as quick, and nothing needs compiling.
FEW_POINTS = 1000


def curves(context: Context, rows: Table, grids: Grids, outputs: Sequence[int]) -> Floats:
    """On the prediction scale: outputs by rows by each grid. ``grids`` is keyed by column."""
    shape = [len(grid) for grid in grids.values()]
    link = context.model.link
    if len(rows) * prod(shape) > FEW_POINTS:
        needed = list(range(len(context.model.outputs))) if link.joint else list(outputs)
        with suppress(Unsuited):
            margins = _margins(context, rows, grids, needed, outputs)
            if not link.joint:
                return link.inverse(margins)
            return np.moveaxis(link.inverse(np.moveaxis(margins, 0, -1)), -1, 0)[list(outputs)]
    size = max(1, rows.call_size // prod(shape))
    batches = progress(rows.batches(size), -(-len(rows) // size), "Curves")
    parts = [context.model.predict(batch.vary(grids), spare=True)[:, outputs] for batch in batches]
    return np.concatenate(parts).T.reshape(len(outputs), len(rows), *shape)


def _margins(
    context: Context, rows: Table, grids: Grids, needed: list[int], checked: Sequence[int]
) -> Floats:
    """The curves of the ``needed`` outputs, on the scale where the model adds up."""
    if trees := trees_of(context):
        from whyglass.methods.effects.tree_curves import tree_curves  # loads numba

        return tree_curves(context, trees, rows, grids, needed, checked)
    terms = terms_of(context, needed) if len(rows) > len(needed) else None
    if terms is None:
        raise Unsuited("the model's own predictions serve better")
    margins, own = terms(rows, list(grids))
    margins -= own.sum(axis=1)
    for j, grid in grids.items():
        # A term depends on one column only, so any row can carry the grid's values.
        along = terms(rows.take([0]).vary({j: grid}), [j])[1]
        margins = margins[..., None] + along.reshape(len(needed), *[1] * (margins.ndim - 1), -1)
    return margins


def curves_are_fast(context: Context) -> bool:
    """Whether `curves` walks the model's trees rather than predicting every point."""
    try:
        return trees_of(context) is not None
    except Unsuited:
        return False
