"""The matrix of interaction strengths."""

from collections.abc import Hashable, Sequence

import numpy as np

from whyglass.arrays import Floats
from whyglass.charts import matrix
from whyglass.charts.display import Chart
from whyglass.charts.points_data import units
from whyglass.charts.wording import counted
from whyglass.models.output import Output


def strengths(values: Floats) -> Floats:
    """Columns by columns: the mean size of each pair's whole effect, which is both of its cells."""
    # A column at a time, since a copy of all the values may not fit in memory.
    sizes = np.array([np.abs(values[:, j]).mean(axis=0) for j in range(values.shape[1])])
    return sizes + sizes.T - np.diag(np.diag(sizes))


def chart(values: Floats, names: Sequence[Hashable], output: Output) -> Chart:
    """``values`` is rows by columns by columns."""
    lines = [
        "Which pairs of columns act together?",
        f"The mean size of each pair's joint effect on {units(output)}, "
        f"over {counted(len(values), 'rows')}.",
    ]
    return matrix.chart(names, strengths(values), f"Interactions for {output.name}", lines)
