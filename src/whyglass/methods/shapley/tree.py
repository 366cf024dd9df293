"""Exact SHAP values and interactions of tree models."""

import numpy as np

from whyglass.arrays import Floats, Ints
from whyglass.data.table import Table
from whyglass.methods.context import Context
from whyglass.methods.running import blocks, progress
from whyglass.methods.shapley.route import Attribution, verified
from whyglass.methods.trees import Trees, trees_of
from whyglass.models.output import Output

BLOCK_ROWS = 16_384
BLOCK_CELLS = 4_000_000
BLOCK_WORK = 1_000_000_000  # nodes times rows: a few seconds, so that an interrupt is heard


def route(context: Context, output: Output) -> "TreeRoute | None":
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
        if context.follows_cover:
            self._game = ForestGame(forest, trees.owners, np.zeros((0, len(trees.owners))))
            self._base, self._method = self._game.mean_by_cover, "tree, path-dependent"
        else:
            background = np.concatenate([trees.encode(b) for b in context.background.batches()])
            self._game = ForestGame(forest, trees.owners, background)
            # From the model itself, so that the check of the sums covers the background too.
            self._base = float(context.model.evaluate(context.background, output).mean())
            self._method = "tree"

    def explain(self, rows: Table) -> Attribution:
        return self._solve(rows, np.zeros((len(rows), rows.width)))

    def interactions(self, rows: Table) -> Attribution:
        """Values of rows by columns by columns."""
        return self._solve(rows, np.zeros((len(rows), rows.width, rows.width)))

    def sweep(self, stops: Table, column: int) -> Attribution:
        inputs = self._model.transform(stops)
        values = np.zeros((len(stops), stops.width))
        values[:, self._game.columns] = self._game.sweep(
            self._trees.ensemble.encode(inputs), column
        )
        return Attribution(values, self._base, self._verified(inputs, values), self._method)

    def _solve(self, rows: Table, values: Floats) -> Attribution:
        pairs, columns = values.ndim == 3, self._game.columns
        widest = max(1, self._game.cells(pairs), len(self._trees.owners))
        size = max(1, min(BLOCK_ROWS, BLOCK_CELLS // widest, BLOCK_WORK // max(1, self._nodes)))
        prediction = np.empty(len(rows))
        pieces = blocks(len(rows), size)
        for at in progress(pieces, len(pieces), "SHAP values"):
            inputs = self._model.transform(rows.take(at) if len(pieces) > 1 else rows)
            cells = self._game.values(self._trees.ensemble.encode(inputs), pairs)
            if pairs:
                _fill_matrices(cells, columns, values[at])
            else:
                values[at, columns] = cells
            prediction[at] = self._verified(inputs, values[at])
        return Attribution(values, self._base, prediction, self._method)

    def _verified(self, inputs: object, values: Floats) -> Floats:
        sums = self._base + values.reshape(len(values), -1).sum(axis=1)
        tolerance = self._trees.tolerance(self._output.index, sums)
        return verified(self._model, self._output, inputs, sums, tolerance)


def _fill_matrices(triangles: Floats, columns: Ints, out: Floats) -> None:
    """Share each interaction between its two cells, and leave the rest on the diagonal."""
    first, second = (columns[players] for players in np.tril_indices(len(columns)))
    out[:, first, second] = out[:, second, first] = triangles / 2
    own = triangles[:, first == second]
    out[:, columns, columns] += own - out.sum(axis=2)[:, columns]
