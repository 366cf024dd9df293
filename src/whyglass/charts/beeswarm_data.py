"""The data sets of `whyglass.charts.beeswarm`, without Altair."""

import numpy as np
import pandas as pd

from whyglass.arrays import Floats, Ints
from whyglass.charts import bars_data, points_data
from whyglass.charts.wording import figure, titles
from whyglass.data.column import Column, value_text
from whyglass.data.sampling import sample_rows
from whyglass.data.table import BATCH_CELLS, Table
from whyglass.models.output import Output

MOST_COLUMNS = 15
MOST_ROWS = 500


def mean_sizes(values: Floats) -> Floats:
    """The mean absolute value over the first axis, without a copy of all the values."""
    parts = np.array_split(values, -(-values.size // BATCH_CELLS))
    return np.asarray(sum(np.abs(part).sum(axis=0) for part in parts)) / len(values)


def datasets(
    rows: Table,
    values: Floats,
    stderr: Floats,
    output: Output,
    most: int = MOST_COLUMNS,
    positions: Ints | None = None,
) -> dict[str, pd.DataFrame]:
    """The ``most`` columns of largest mean size over all rows, drawn for a sample of the rows.

    ``positions`` are what the field ``row`` holds; by default the rows are numbered from zero.
    """
    sizes = mean_sizes(values)
    order = np.argsort(-sizes, kind="stable")[: bars_data.at_least_one(most)]
    drawn = sample_rows(len(rows), MOST_ROWS, 0)
    sample = rows.take(drawn)
    colours, key = [], []
    holds: list[str] = []
    for lane, j in enumerate(order.tolist()):
        column = Column(j, sample.series(j))
        found = points_data.colouring(column, 3 if column.kind == "level" else 2)
        colours += found.colours
        holds += map(value_text, column.values.array)
        key += _key(lane, found.key)
    lanes = np.repeat(np.arange(len(order)), len(drawn))
    cells = (np.tile(drawn, len(order)), order[lanes])
    marks = {
        "row": cells[0] if positions is None else positions[cells[0]],
        "column": cells[1],
        "value": values[cells],
        "stderr": stderr[cells],
        "y": lanes + points_data.swarm(values[cells], lanes),
        "colour": colours,
        "holds": holds,
    }
    lines = {
        "column": order,
        "y": range(len(order)),
        "label": [str(rows.names[j]) for j in order],
        "share": sizes[order] / (sizes.max() or 1),
        "size": [figure(size) for size in sizes[order]],
    }
    return {
        "points": pd.DataFrame(marks),
        "lanes": pd.DataFrame(lines),
        "key": pd.DataFrame(key, columns=["y", "slot", "colour", "label"]),
        "titles": titles(f"SHAP value: change in {points_data.units(output)}"),
    }


def _key(lane: int, entries: list[tuple[str | None, str]]) -> list[tuple[object, ...]]:
    """Two entries to a line. Where that leaves no room, grey speaks for itself."""
    if len(entries) > 4:
        entries = [entry for entry in entries if entry[0] != points_data.OTHER]
    shift = 0.17 * (len(entries) > 2)
    return [(lane + shift * (k // 2 * 2 - 1), k % 2, *entry) for k, entry in enumerate(entries)]
