"""SHAP values of any model, through its predictions alone."""

from collections.abc import Iterator

import numpy as np

from whyglass.arrays import Floats, Ints
from whyglass.data.table import Table
from whyglass.methods.context import Context
from whyglass.methods.running import progress
from whyglass.methods.shapley.route import Attribution
from whyglass.methods.shapley.sampler import Plan
from whyglass.models.output import Output

GROUP_ROWS = 32


def explain(
    context: Context, rows: Table, output: Output, budget: int | None, reason: str | None
) -> Attribution:
    """Enumerate where the budget allows it, and sample elsewhere.

    ``reason`` says why a faster route that the model seemed to offer was not taken.
    """
    empty = context.model.evaluate(context.background, output)
    full = context.model.evaluate(rows, output)
    values, stderr = np.zeros((2, len(rows), rows.width))
    exact = True
    solved = _evaluated(context, rows, output, budget)
    for i, (plan, outputs) in enumerate(progress(solved, len(rows), "SHAP values")):
        values[i], stderr[i] = plan.solve(outputs, empty, full[i])
        exact &= plan.exact
    method = "model-agnostic, " + ("enumerated" if exact else "sampled")
    return Attribution(
        values,
        float(empty.mean()),
        full if output.link.scale == "prediction" else context.model.predict(rows)[:, output.index],
        f"{method} ({reason})" if reason else method,
        None if exact else stderr,
    )


def _evaluated(
    context: Context, rows: Table, output: Output, budget: int | None
) -> Iterator[tuple[Plan, Floats]]:
    """Each row's plan with the model's outputs for it. Small plans share one call of the model."""
    background = context.background
    batch = rows.batch_size
    unused = np.ones(rows.width, bool)
    unused[context.model.columns] = False
    for group in rows.batches(GROUP_ROWS):
        pool = background.stack(group)
        codes = pool.codes()
        codes[:, unused] = 0

        def run(sources: Ints, pool: Table = pool) -> Floats:
            return (
                context.model.evaluate(pool.mix(sources), output) if len(sources) else np.zeros(0)
            )

        waiting: list[tuple[Plan, Ints]] = []
        for at in range(len(background), len(pool)):
            plan = Plan(codes[: len(background)] != codes[at], budget, context.seed)
            if waiting and sum(other.size for other, _ in waiting) + plan.size > batch:
                yield from _split(waiting, run(np.concatenate([s for _, s in waiting])))
                waiting = []
            if plan.size > batch:
                starts = range(0, plan.size, batch)
                yield plan, np.concatenate([run(_sources(plan, at, s, s + batch)) for s in starts])
            else:
                waiting.append((plan, _sources(plan, at, 0, batch)))
        if waiting:
            yield from _split(waiting, run(np.concatenate([s for _, s in waiting])))


def _sources(plan: Plan, row: int, start: int, stop: int) -> Ints:
    present, reference = plan.coalitions(start, stop)
    return np.where(present, row, reference[:, None])


def _split(waiting: list[tuple[Plan, Ints]], outputs: Floats) -> Iterator[tuple[Plan, Floats]]:
    plans = [plan for plan, _ in waiting]
    return zip(plans, np.split(outputs, np.cumsum([p.size for p in plans])[:-1]), strict=True)
