"""The data sets of `whyglass.charts.classes`, which need no Altair."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from whyglass.arrays import Floats, Ints
from whyglass.charts import pdp_data
from whyglass.charts.palette import CLASS_COLOURS
from whyglass.data.column import Column, value_text
from whyglass.models.output import Output

MEASURES = {"probability": "probability", "score": "score", "value": "prediction"}


def datasets(
    column: Column,
    grid: Sequence[Any],
    averages: Floats,
    outputs: Sequence[Output],
    *,
    centred: bool = False,
    positions: Ints | None = None,
) -> dict[str, pd.DataFrame]:
    """``averages`` is outputs by ``grid``. Of many outputs, those that move most are drawn."""
    x = pdp_data.places(column, grid)
    kept = np.sort(np.argsort(-np.ptp(averages, axis=1), kind="stable")[: len(CLASS_COLOURS)])
    drawn = pdp_data.from_first(x, averages[kept]) if centred else averages[kept]
    key = pd.DataFrame(
        {
            "line": range(len(kept)),
            "target": kept,
            "output": [str(outputs[k].label) for k in kept],
            # Where all are drawn, each class has the colour that it has in every other chart.
            "colour": CLASS_COLOURS[: len(kept)],
        }
    )
    labels = [value_text(value) for value in grid]
    title = pdp_data.measure(MEASURES[outputs[0].kind], grid[int(x.argmin())], centred)
    curves = pdp_data.line_records(x, drawn).assign(label=labels * len(kept))
    return {
        **pdp_data.surround(column, x, drawn.ravel(), title, positions),
        "classes": curves.merge(key, on="line"),
        "key": key,
        "lanes": pd.DataFrame({"x": x, "label": labels}),
    }
