"""SHAP values by the fastest route that gives the model's own numbers."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from whyglass.data.arguments import require_count
from whyglass.data.table import Table
from whyglass.methods.context import Context
from whyglass.methods.shapley import agnostic, linear, tree
from whyglass.methods.shapley.route import Attribution, Route, Unsuited, room_for
from whyglass.models.output import Output
from whyglass.models.watch import unconfirmed
from whyglass.results.shap import ShapValues


def explain(context: Context, rows: Table, output: Output, budget: int | None = None) -> ShapValues:
    """The SHAP values of rows."""
    return _solve(context, rows, output, budget, lambda route: route.explain(context, rows))


def explain_within(context: Context, rows: Table, target: Any, budget: int) -> ShapValues:
    """`explain`, with none of the budget spent on asking whether the model has changed.

    The model-agnostic route has no need to ask, since it remembers none of the model's answers.
    """
    result = unconfirmed(lambda: explain(context, rows, context.output(target), budget))()
    if came_fast(result):
        context.model.watch.note()
    return result


def sweep(
    context: Context,
    row: Table,
    column: int,
    stops: Sequence[Any],
    output: Output,
    budget: int | None = None,
) -> ShapValues:
    """The SHAP values of one row with a column at each of ``stops``: one result row for each.

    They are the numbers that `explain` gives for those rows. On a fast route all stops together
    cost about two rows; otherwise each costs one, so ask for a few at a time.
    """
    rows = row.vary({column: stops})
    return _solve(context, rows, output, budget, lambda route: route.sweep(context, rows, column))


def is_fast(context: Context, output: Output) -> bool:
    """Whether a tree or linear route is open to this output."""
    try:
        return _fast_route(context, output) is not None
    except Unsuited:
        return False


def came_fast(result: ShapValues) -> bool:
    """A fast route can be open to a model and still decline it, which only a result shows."""
    return not result.method.startswith("model-agnostic")


def _fast_route(context: Context, output: Output) -> Route | None:
    route = tree.route(context, output)
    if route is None and context.follows_cover:
        raise ValueError(
            "background='tree_path' needs a tree model, on the scale where its trees add up. "
            "Leave out background, or for a tree model use scale='auto'."
        )
    return route or linear.route(context, output)


def _solve(
    context: Context,
    rows: Table,
    output: Output,
    budget: int | None,
    fast: Callable[[Route], Attribution],
) -> ShapValues:
    if budget is not None:
        require_count("budget", budget)
    room_for(rows)
    found, reason = None, None
    try:
        route = _fast_route(context, output)
        found = fast(route) if route else None
    except Unsuited as refusal:
        reason = str(refusal)
    found = found or agnostic.explain(context, rows, output, budget, reason)
    return ShapValues(
        explained=output,
        rows=rows,
        values=found.values,
        base=found.base,
        prediction=found.prediction,
        stderr=np.broadcast_to(0.0, found.values.shape) if found.stderr is None else found.stderr,
        exact=found.stderr is None,
        method=found.method,
    )
