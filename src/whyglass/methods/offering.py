"""A context that holds only the columns which an app's author offers."""

from collections.abc import Hashable, Iterable

import numpy as np
import pandas as pd
from sklearn.pipeline import make_pipeline

from whyglass.methods.context import Context
from whyglass.models.restoring import Restorer


def offer(context: Context, columns: Iterable[Hashable]) -> Context:
    """The same model, rows and background, with the columns not offered joined into one player.

    No panel can send what its context does not hold, so none needs to know of this.
    """
    table = context.table
    if isinstance(columns, str):
        columns = [columns]
    offered = list(dict.fromkeys(table.position(column) for column in columns))
    if not offered:
        raise ValueError("columns must name at least one column. Leave it out to offer them all.")
    if len(offered) == table.width:
        return context

    context.model.watch.confirm()  # The new context would take a changed model as it finds it.
    pool = table.stack(context.background)
    rows, references = np.split(np.arange(len(pool)), [len(table)])
    levels = pd.Index(
        [f"as at position {i}" for i in range(len(rows))]
        + [f"background {i}" for i in range(len(references))],
        dtype=object,  # Arrow's strings would be turned into these for every lookup.
    )
    restorer = Restorer(context.model, pool, offered, levels)
    narrowed = Context(
        make_pipeline(restorer, context.model.estimator),
        restorer.narrow(rows).set_axis(table.index),
        None if context.y is None else pd.DataFrame(context.y, columns=context.units or None),
        background="tree_path" if context.follows_cover else restorer.narrow(references),
        target=context.target,
        scale=context.scale,
        random_state=context.seed,
    )
    narrowed.given = table
    return narrowed
