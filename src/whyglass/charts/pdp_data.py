"""The data sets of `whyglass.charts.pdp`, apart so that a live view needs no Altair for them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from whyglass.arrays import Floats
from whyglass.data.column import Column, value_text
from whyglass.data.sampling import sample_rows
from whyglass.models.output import Output

LINES = 40
LEVELS = 20
RUG = 300


def shown(column: Column, grid: Sequence[Any], most: int = LEVELS) -> list[int]:
    """The positions in ``grid`` that are drawn: the most frequent levels, or all but missing."""
    if column.kind != "level":
        return [k for k, value in enumerate(grid) if value is not None]
    counts = {**column.counts, None: int(column.values.isna().sum())}
    return sorted(sorted(range(len(grid)), key=lambda k: -counts.get(grid[k], 0))[:most])


def datasets(
    column: Column, grid: Sequence[Any], individual: Floats, output: Output
) -> dict[str, pd.DataFrame]:
    """The data sets of every point of ``grid``, which `shown` has narrowed."""
    if column.kind == "level":
        x, rug = np.arange(len(grid), dtype=np.float64), np.zeros(0)
        left, right = -0.6, len(grid) - 0.4
    else:
        x = column.to_numbers(list(grid))
        left, right = (x.min(), x.max()) if np.ptp(x) else (x[0] - 1, x[0] + 1)
        rug = column.numbers[sample_rows(len(column.numbers), RUG, 0)]
        rug = rug[(rug >= left) & (rug <= right)]
    lines = individual[sample_rows(len(individual), LINES, 0)]
    average = individual.mean(axis=0)
    low, high = np.quantile(individual, [0.1, 0.9], axis=0)
    drawn = np.concatenate([lines.ravel(), average, low, high])
    margin = 0.04 * (np.ptp(drawn) or abs(drawn[0]) or 1)
    limits = {"low": drawn.min() - margin, "high": drawn.max() + margin}
    labels = [value_text(value) for value in grid]
    return {
        "frame": pd.DataFrame(
            [{"column": column.label, "output": output.name, "left": left, "right": right} | limits]
        ),
        "average": pd.DataFrame({"x": x, "y": average, "low": low, "high": high, "label": labels}),
        "individual": pd.DataFrame(
            {
                "line": np.repeat(range(len(lines)), len(x)),
                "x": np.tile(x, len(lines)),
                "y": lines.ravel(),
            }
        ),
        "rug": pd.DataFrame({"x": rug}),
        **{name: pd.DataFrame() for name in ("own", "held", "marker", "ghost")},
    }
