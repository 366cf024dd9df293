"""SHAP interaction values."""

from whyglass.data.table import Table
from whyglass.methods.context import Context
from whyglass.methods.shapley import tree
from whyglass.methods.shapley.route import Unsuited
from whyglass.models.output import Output
from whyglass.results.interactions import Interactions

MOST_BYTES = 8 * 2**30


def interactions(context: Context, rows: Table, output: Output) -> Interactions:
    """The exact interaction values of a tree model."""
    each = 8 * rows.width**2
    if each * len(rows) > MOST_BYTES:
        raise ValueError(
            f"The interactions of {len(rows):,} rows and {rows.width:,} columns would take "
            f"{each * len(rows) / 2**30:,.0f} GB. Pass a sample of at most {MOST_BYTES // each:,} "
            "rows."
        )
    try:
        route = tree.route(context, output)
        if route is None:
            raise Unsuited("this model is not a sum of trees on the chosen scale")
        found = route.interactions(rows)
    except Unsuited as refusal:
        raise ValueError(
            f"Interaction values need a tree model and scale='auto', but {refusal}. "
            "pdp((a, b)) shows how two columns interact in any model."
        ) from None
    return Interactions(
        explained=output, rows=rows, values=found.values, base=found.base, method=found.method
    )
