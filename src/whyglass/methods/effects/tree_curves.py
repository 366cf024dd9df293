"""ICE curves of a tree model, from one forking walk for each row."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from whyglass.arrays import Floats
from whyglass.data.table import Table
from whyglass.kernels.curves import trace_curves
from whyglass.methods.context import Context
from whyglass.methods.running import blocks, in_threads, progress
from whyglass.methods.shapley.route import Check
from whyglass.methods.trees import Trees

CHECKED_POINTS = 256
TILE_ROWS = 2048
TILE_CELLS = 1_000_000


def tree_curves(
    context: Context,
    trees: Trees,
    rows: Table,
    grids: Mapping[int, Sequence[Any]],
    needed: Sequence[int],
    checked: Sequence[int],
) -> Floats:
    """The ``needed`` margins. Raises `Unsuited` if the model disagrees with those ``checked``."""
    forests = [trees.forest(k) for k in needed]
    shape = [len(grid) for grid in grids.values()]
    # A feature depends on one column only, so any row can carry the grid's values.
    points = [trees.encode(rows.take([0]).vary({j: grid})) for j, grid in grids.items()]
    points = [*points, points[0][:1]][:2]
    owner = np.select([trees.owners == j for j in grids], [1, 2][: len(grids)])
    margins = np.empty((len(needed), len(rows), *shape))

    def trace(encoded: Floats, out: Floats) -> None:
        items = np.ascontiguousarray(np.concatenate([encoded, *points]).T)
        bounds = np.cumsum([0, len(encoded), *map(len, points)])
        for forest, surface in zip(forests, out, strict=True):
            traced = np.zeros((*map(len, points), len(encoded)))
            trace_curves(forest, items, owner, bounds, traced)
            surface[:] = np.moveaxis(traced, 2, 0).reshape(surface.shape)

    batches = blocks(
        len(rows), max(1, min(rows.call_size, 4 * TILE_CELLS // (len(trees.owners) + 1)))
    )
    for batch in progress(batches, len(batches), "Curves"):
        encoded, out = trees.encode(rows.take(batch)), margins[:, batch]
        size = max(1, min(TILE_ROWS, TILE_CELLS // int(np.prod(shape)), -(-len(encoded) // 2)))
        tiles = [(encoded[at], out[:, at]) for at in blocks(len(encoded), size)]
        list(in_threads(lambda tile: trace(*tile), tiles))

    _check(context, trees, rows, grids, dict(zip(needed, margins, strict=True)), checked)
    return margins


def _check(
    context: Context,
    trees: Trees,
    rows: Table,
    grids: Mapping[int, Sequence[Any]],
    margins: Mapping[int, Floats],
    outputs: Sequence[int],
) -> None:
    """Ask the model itself at points spread over the rows, and over every value of each grid."""
    count = max(CHECKED_POINTS, *map(len, grids.values()))
    rng = np.random.default_rng(context.seed)
    at = [rng.permutation(count) * length // count for length in margins[outputs[0]].shape]
    changed = {
        j: [grid[k] for k in ks] for (j, grid), ks in zip(grids.items(), at[1:], strict=True)
    }
    inputs = context.model.transform(rows.take(at[0]).assign(changed))
    check = Check(context.model, inputs, count)
    for k in outputs:
        sums = margins[k][tuple(at)]
        output = context.output(context.model.outputs[k], "auto")
        check.verified(output, sums, trees.tolerance(k, sums))
