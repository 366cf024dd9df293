"""SHAP interaction values."""

from whyglass.data.table import Table
from whyglass.methods.context import Context
from whyglass.methods.limits import require_room
from whyglass.methods.shapley import linear, tree
from whyglass.methods.shapley.route import Unsuited
from whyglass.models.output import Output
from whyglass.results.interactions import Interactions


def interactions(context: Context, rows: Table, output: Output) -> Interactions:
    """The exact interaction values of a tree or linear model."""
    require_room(
        "Interaction values",
        "Explain a sample, or one block of rows at a time: ex.interactions(X[:1_000]).",
        rows=len(rows),
        columns=rows.width,
        other_columns=rows.width,
    )
    try:
        route = tree.route(context, output)
        found = route or (None if context.follows_cover else linear.route(context, output))
        if found is None:
            raise Unsuited("this model is neither on the chosen scale")
        values, base, _, method, _ = found.explain(context, rows, pairs=True)
    except Unsuited as refusal:
        raise ValueError(
            f"Interaction values need a tree model or a linear one, and scale='auto', but "
            f"{refusal}. pdp((a, b)) shows how two columns interact in any model."
        ) from None
    return Interactions(explained=output, rows=rows, values=values, base=base, method=method)
