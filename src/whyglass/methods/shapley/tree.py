"""Exact SHAP values and interactions of tree models."""

from functools import partial
from math import isqrt

import numpy as np

from whyglass.arrays import Floats, Ints
from whyglass.data.table import Table
from whyglass.methods.context import Context
from whyglass.methods.shapley.route import Attribution, Check, Unsuited, dense_width
from whyglass.methods.trees import Trees, trees_of
from whyglass.methods.workers import by_blocks
from whyglass.models.output import Output

BLOCK_ROWS = 16_384
# A block's tables are built anew, so very many rows get blocks up to this many times as long.
MOST_STRETCH = 2
FEWEST_BLOCKS = 4
BLOCK_CELLS = 2_500_000  # each thread that takes a part of the forest holds this many
BLOCK_WORK = 1_000_000_000  # nodes times rows: a few seconds, so that an interrupt is heard


def route(context: Context, output: Output) -> TreeRoute | None:
    """The tree route, if the model is trees and adds up on the output's scale."""
    trees = trees_of(context)
    if trees is None or output.link is not context.model.link:
        return None
    return context.cached(("tree route", output), lambda: TreeRoute(context, trees, output))


class TreeRoute:
    def __init__(self, context: Context, trees: Trees, output: Output) -> None:
        # Not at the top: a widget shows its prediction and table while numba is loading.
        from whyglass.methods.shapley.forest_game import ForestGame

        self._model, self._trees, self._output = context.model, trees, output
        forest = trees.forest(output.index)
        self._nodes = len(forest.left)
        self._width = max(dense_width(context), len(trees.owners))
        if context.follows_cover:
            self._game = ForestGame(forest, trees.owners, np.zeros((0, len(trees.owners))))
            self._base, self._method = self._game.mean_by_cover, "tree, path-dependent"
        else:
            background = np.concatenate([trees.encode(b) for b in context.background.batches()])
            self._game = ForestGame(forest, trees.owners, background)
            # From the model itself, so that the check of the sums covers the background too.
            self._base = float(context.model.evaluate(context.background, output).mean())
            self._method = "tree"

    def explain(self, context: Context, rows: Table, pairs: bool = False) -> Attribution:
        columns, widest = self._game.columns, max(self._game.cells(pairs), self._width)
        longest = int(
            np.clip(-(-len(rows) // FEWEST_BLOCKS), BLOCK_ROWS, MOST_STRETCH * BLOCK_ROWS)
        )
        most = max(1, min(longest, BLOCK_CELLS // widest, BLOCK_WORK // max(1, self._nodes)))
        values = np.zeros((len(rows), *[rows.width] * (1 + pairs)))
        prediction = np.empty(len(rows))
        description = "Interaction values" if pairs else "SHAP values"
        solved = by_blocks(partial(_block, pairs), context, self._output, rows, most, description)
        for at, (cells, prediction[at]) in solved:
            if pairs:
                _fill_matrices(cells, columns, values[at])
            else:
                values[at, columns] = cells
        return Attribution(values, self._base, prediction, self._method)

    def sweep(self, context: Context, stops: Table, column: int) -> Attribution:
        inputs = self._model.transform(stops)
        values = np.zeros((len(stops), stops.width))
        values[:, self._game.columns] = self._game.sweep(
            self._trees.ensemble.encode(inputs), column
        )
        return Attribution(values, self._base, self._verified(inputs, values), self._method)

    def block(self, rows: Table, pairs: bool, known: Floats | None) -> tuple[Floats, Floats]:
        """The game's cells for a bounded number of rows, and the model's own predictions."""
        inputs = self._model.transform(rows)
        cells = self._game.values(self._trees.ensemble.encode(inputs), pairs)
        return cells, self._verified(inputs, cells[:, _diagonal(cells)] if pairs else cells, known)

    def _verified(self, inputs: object, values: Floats, known: Floats | None = None) -> Floats:
        sums = self._base + values.sum(axis=1)
        tolerance = self._trees.tolerance(self._output.index, sums)
        return Check(self._model, inputs, len(sums), known).verified(self._output, sums, tolerance)


def _block(pairs: bool, context: Context, output: Output, rows: Table) -> tuple[Floats, Floats]:
    found = route(context, output)
    if found is None:
        raise Unsuited("a worker could not read the model's trees")
    return found.block(rows, pairs, context.known_predictions(rows))


def _diagonal(triangles: Floats) -> Ints:
    """Where each player's whole value is, in a lower triangle written line by line."""
    players = isqrt(2 * triangles.shape[1])
    return np.arange(1, players + 1).cumsum() - 1


def _fill_matrices(triangles: Floats, columns: Ints, out: Floats) -> None:
    """Share each interaction between its two cells, and leave the rest on the diagonal."""
    ends, cells = _diagonal(triangles), np.flatnonzero(triangles.any(axis=0))
    lines = np.searchsorted(ends, cells)
    first, second = columns[lines], columns[cells - ends[lines] + lines]
    out[:, first, second] = out[:, second, first] = triangles[:, cells] / 2
    out[:, columns, columns] += triangles[:, ends] - out.sum(axis=2)[:, columns]
