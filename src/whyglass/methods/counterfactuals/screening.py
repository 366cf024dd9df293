"""Which of a wide sparse matrix's columns are worth searching."""

import numpy as np
from scipy import sparse

from whyglass.arrays import Ints
from whyglass.data.tables.compressed import SparseTable
from whyglass.methods.context import Context
from whyglass.methods.counterfactuals.goal import Goal
from whyglass.methods.counterfactuals.trials import Batching
from whyglass.methods.running import blocks

ADDED_COLUMNS = 100


def promising(
    context: Context, row: SparseTable, goal: Goal, free: Ints, batching: Batching | None
) -> Ints:
    """Of the ``free`` columns, those that the row stores and those that would help it most.

    Each column that the row lacks is tried once, at its largest value and at any negative least.
    """
    whole, stored = context.table.native, row.filled_columns()
    ends = context.cached(
        "sparse ends", lambda: sparse.vstack([_line(whole.nanmax(0)), _line(whole.nanmin(0))])
    ).tocoo()
    tried = np.isin(ends.col, np.setdiff1d(free, stored)) & np.isfinite(ends.data)
    columns, values = ends.col[tried], ends.data[tried]
    gaps = np.empty(len(columns))
    for part in batching(len(gaps)) if batching else blocks(len(gaps), row.call_size):
        gaps[part] = goal.gaps(context.model, row.each_with(columns[part], values[part]))
    # One that overshoots at its end may land in the range before it.
    way = np.sign(goal.gaps(context.model, row)[0])
    helpful = columns[np.argsort(gaps * way, kind="stable")[:ADDED_COLUMNS]]
    return np.union1d(np.intersect1d(stored, free), helpful)


def _line(cells: sparse.sparray) -> sparse.sparray:
    return cells.reshape(1, -1)
