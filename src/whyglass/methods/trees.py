"""A model's trees, in terms of the user's columns."""

from functools import cache
from typing import Any

import numpy as np

from whyglass import trees
from whyglass.arrays import Floats
from whyglass.data.table import Table
from whyglass.methods.context import Context
from whyglass.methods.shapley.route import Unsuited
from whyglass.models.tracing import Untraceable, trace
from whyglass.trees.format import Ensemble, UnreadableTrees

_FLOAT32 = float(np.finfo(np.float32).eps)


class Trees:
    """An ensemble, behind whatever Pipeline leads to it.

    Attributes
    ----------
    forest
        From the position of an output to its forest, on the scale where the model adds up.
    owners
        For each feature of the encoded matrix, the position of the user's column that it comes
        from, or -1 for a constant.
    """

    def __init__(self, context: Context, ensemble: Ensemble) -> None:
        self.ensemble = ensemble
        self.forest = cache(ensemble.forest)
        self.owners = trace(context.model, context.table)[ensemble.source]
        self._model = context.model
        self._size = cache(self._typical_size)

    def encode(self, table: Table) -> Floats:
        """The encoded matrix of a table: rows by features."""
        return self.ensemble.encode(self._model.transform(table))

    def tolerance(self, output: int, sums: Any) -> Any:
        """How far the model's own sums may lie from ``sums``: XGBoost adds in 32 bits."""
        count = len(self.forest(output).roots)
        return _FLOAT32 * (4 + 2 * np.sqrt(count)) * (self._size(output) + np.abs(sums))

    def _typical_size(self, output: int) -> float:
        forest = self.forest(output)
        leaves = max(1, (len(forest.value) + len(forest.roots)) // 2)
        return abs(forest.intercept) + len(forest.roots) * np.abs(forest.value).sum() / leaves


def trees_of(context: Context) -> Trees | None:
    """The model's trees, or None if it has none. Raises `Unsuited` if they cannot be used."""
    found = context.cached("trees", lambda: _read(context))
    if isinstance(found, str):
        raise Unsuited(found)
    return found


def _read(context: Context) -> Trees | str | None:
    try:
        ensemble = trees.read(context.model.final)
        return None if ensemble is None else Trees(context, ensemble)
    except (UnreadableTrees, Untraceable) as refusal:
        return str(refusal)
