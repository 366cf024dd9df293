"""The matrix of interaction strengths."""

from collections.abc import Hashable, Sequence

from whyglass.arrays import Floats
from whyglass.charts import matrix
from whyglass.charts.display import Chart
from whyglass.charts.interactions_data import strengths
from whyglass.charts.points_data import units
from whyglass.charts.wording import counted
from whyglass.models.output import Output


def chart(values: Floats, names: Sequence[Hashable], output: Output) -> Chart:
    """``values`` is rows by columns by columns."""
    lines = [
        "Which pairs of columns act together?",
        f"The mean size of each pair's joint effect on {units(output)}, "
        f"over {counted(len(values), 'rows')}.",
    ]
    return matrix.chart(names, strengths(values), f"Interactions for {output.name}", lines)
