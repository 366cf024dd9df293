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
from whyglass.methods.trees import trees_of

Grids = Mapping[int, Sequence[Any]]

# Below this many points the model itself is as quick, and nothing needs compiling.
FEW_POINTS = 1000


def curves(context: Context, rows: Table, grids: Grids, outputs: Sequence[int]) -> Floats:
    """On the prediction scale: outputs by rows by each grid. ``grids`` is keyed by column."""
    shape = [len(grid) for grid in grids.values()]
    if len(rows) * prod(shape) > FEW_POINTS:
        with suppress(Unsuited):
            if trees := trees_of(context):
                from whyglass.methods.effects.tree_curves import tree_curves  # loads numba

                return tree_curves(context, trees, rows, grids, outputs)
    size = max(1, rows.call_size // prod(shape))
    batches = progress(rows.batches(size), -(-len(rows) // size), "Curves")
    parts = [context.model.predict(batch.vary(grids))[:, outputs] for batch in batches]
    return np.concatenate(parts).T.reshape(len(outputs), len(rows), *shape)


def curves_are_fast(context: Context) -> bool:
    """Whether `curves` walks the model's trees rather than predicting every point."""
    try:
        return trees_of(context) is not None
    except Unsuited:
        return False
