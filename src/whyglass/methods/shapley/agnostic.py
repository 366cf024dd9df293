"""SHAP values of any model, through its predictions alone."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from whyglass.arrays import Floats
from whyglass.data.table import BATCH_CELLS, Table
from whyglass.methods.context import Context
from whyglass.methods.shapley.pools import Stretch, pool_of
from whyglass.methods.shapley.route import Attribution, dense_width, room_for
from whyglass.methods.shapley.sampler import DEFAULT_BUDGETS, Plan
from whyglass.methods.workers import by_blocks
from whyglass.models.output import Output

BLOCK_COALITIONS = 250_000
BLOCK_ROWS = (4, 1024)
ENCODED_CELLS = 10_000_000  # in one call, where a Pipeline makes the rows wider


def explain(
    context: Context, rows: Table, output: Output, budget: int | None, reason: str | None
) -> Attribution:
    """Enumerate where the budget allows it, and sample elsewhere.

    ``reason`` says why a faster route that the model seemed to offer was not taken.
    """
    empty = context.model.evaluate(context.background, output)
    each = min(len(empty) << min(rows.width, 16), budget or DEFAULT_BUDGETS[1])
    most = max(
        1, min(int(np.clip(BLOCK_COALITIONS // each, *BLOCK_ROWS)), BATCH_CELLS // rows.width)
    )
    values, prediction, stderr = np.zeros((len(rows), rows.width)), np.empty(len(rows)), None
    solve = partial(_block, empty, budget)
    for at, block in by_blocks(solve, context, output, rows, most, "SHAP values"):
        values[at], prediction[at], errors = block
        if errors is not None:
            if stderr is None:
                room_for(rows, with_errors=True)
                stderr = np.zeros(values.shape)
            stderr[at] = errors
    method = "model-agnostic, " + ("enumerated" if stderr is None else "sampled")
    method = f"{method} ({reason})" if reason else method
    return Attribution(values, float(empty.mean()), prediction, method, stderr)


def _block(
    empty: Floats, budget: int | None, context: Context, output: Output, rows: Table
) -> tuple[Floats, Floats, Floats | None]:
    """Values, the model's own predictions, and standard errors unless all values are exact."""
    model = context.model
    full = model.evaluate(rows, output)
    values, stderr = np.zeros((2, len(rows), rows.width))
    exact = True
    for i, (plan, outputs) in enumerate(_evaluated(context, rows, output, budget)):
        values[i, plan.names], stderr[i, plan.names] = plan.solve(outputs, empty, full[i])
        exact &= plan.exact
    prediction = full if output.link.scale == "prediction" else model.predict(rows)[:, output.index]
    return values, prediction, None if exact else stderr


def _evaluated(
    context: Context, rows: Table, output: Output, budget: int | None
) -> Iterator[tuple[Plan, Floats]]:
    """Each row's plan with the model's outputs for it. Small plans share one call of the model."""
    pool = pool_of(context.background, rows, context.model.columns)
    batch = max(1, min(pool.batch_size, ENCODED_CELLS // dense_width(context)))

    def run(*stretches: Stretch) -> Floats:
        mixed = pool.build(stretches)
        return context.model.evaluate(mixed, output, spare=True) if len(mixed) else np.zeros(0)

    def together(whole: list[Stretch]) -> Iterator[tuple[Plan, Floats]]:
        outputs = np.split(run(*whole), np.cumsum([stretch.stop for stretch in whole])[:-1])
        return zip((stretch.plan for stretch in whole), outputs, strict=True)

    waiting: list[Stretch] = []
    cost, before = 0, None
    for row in range(len(rows)):
        differs = pool.differs(row)
        if before is None or not np.array_equal(differs, before):
            plan, before = Plan(differs, budget, context.seed, pool.columns), differs
        # A plan that waits takes room too, however few its coalitions.
        own = max(plan.size, batch * differs.size // BATCH_CELLS)
        if waiting and cost + own > batch:
            yield from together(waiting)
            waiting, cost = [], 0
        if plan.size > batch:
            starts = range(0, plan.size, batch)
            yield plan, np.concatenate([run(Stretch(row, plan, s, s + batch)) for s in starts])
        else:
            waiting.append(Stretch(row, plan, 0, plan.size))
            cost += own
    if waiting:
        yield from together(waiting)
