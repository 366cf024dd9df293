"""Gain, cover and frequency, by the user's columns."""

from collections.abc import Hashable

import numpy as np

from whyglass import trees
from whyglass.arrays import Floats, Ints
from whyglass.methods.context import Context
from whyglass.models.tracing import Untraceable, trace
from whyglass.results.importance import TreeImportance

_CURE = "Use permutation_importance, which works for any model."


def tree_importance(context: Context, target: Hashable | None = None) -> TreeImportance:
    """Totals over every split of the model, whichever class or output its tree serves."""
    context.output(target)
    return context.cached("tree importance", lambda: _totals(context))


def by_owner(values: Floats, owners: Ints, width: int) -> Floats:
    """The values of encoded columns, summed for each of the user's columns."""
    owned = owners >= 0
    return np.bincount(owners[owned], values[owned], width).astype(np.float64)


def _totals(context: Context) -> TreeImportance:
    model, table = context.model, context.table
    totals = trees.importance(model.final)
    if totals is None:
        raise TypeError(
            "Gain, cover and frequency count the splits of a tree model, and whyglass can read "
            f"none in this {type(model.final).__name__}. {_CURE}"
        )
    try:
        owners = trace(model, table)
    except Untraceable as reason:
        raise ValueError(
            f"The splits cannot be traced to your columns: {reason}. {_CURE}"
        ) from None
    gain, cover, frequency = (by_owner(own, owners, table.width) for own in totals)
    return TreeImportance(
        names=table.names, gain=gain, cover=cover, frequency=frequency.astype(np.int64)
    )
