"""A few different small changes to a row that give another prediction."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np

from whyglass.data.arguments import require_count
from whyglass.data.column import plain
from whyglass.data.table import Table
from whyglass.data.tables.compressed import SparseTable
from whyglass.methods.context import Context
from whyglass.methods.counterfactuals.goal import read_goal
from whyglass.methods.counterfactuals.moves import allowed_moves, free_columns
from whyglass.methods.counterfactuals.screening import promising
from whyglass.methods.counterfactuals.search import search
from whyglass.methods.counterfactuals.trials import Batching, Trials
from whyglass.results.counterfactuals import Counterfactuals


def counterfactuals(
    context: Context,
    row: Table,
    to: Any,
    fixed: Sequence[Hashable],
    directions: Mapping[Hashable, str],
    n: int,
    target: Hashable | None,
    batching: Batching | None = None,
) -> Counterfactuals:
    """At most ``n`` changed copies of ``row`` that reach ``to``, the fewest changes first."""
    require_count("n", n)
    goal = read_goal(context, to, target)
    free = free_columns(context, fixed)
    if isinstance(row, SparseTable) and row.is_wide_sparse:
        free = promising(context, row, goal, free, batching)
    moves = allowed_moves(context, row, free, directions)
    trials = Trials(context.model, row, moves, goal, batching)
    already = bool(trials.reached([()])[0])
    edits = [] if already else search(context, trials, int(n))
    rows = trials.build([(), *edits])
    predictions = context.model.predict(rows)[:, goal.output.index]
    # Checked again as the user gets them: an answer may depend on the batch that it came in.
    kept = np.flatnonzero(goal.reached(context.model, rows)[1:]) + 1
    return Counterfactuals(
        explained=goal.output,
        goal=goal.text,
        bounds=goal.bounds,
        already=already,
        row=row,
        rows=rows.take(kept),
        edits=tuple(
            tuple((j, plain(rows.series(j)[k])) for j, _ in edits[k - 1]) for k in kept.tolist()
        ),
        original=float(predictions[0]),
        predictions=predictions[kept],
    )
