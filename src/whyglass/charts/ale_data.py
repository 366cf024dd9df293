"""The data sets of `whyglass.charts.ale`, which need no Altair."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from whyglass.arrays import Floats
from whyglass.charts.pdp_data import LEVELS, RUG
from whyglass.charts.wording import figure, titles
from whyglass.data.column import Column, value_text
from whyglass.data.sampling import sample_rows
from whyglass.models.output import Output

Curve = tuple[Sequence[Any], Floats]


def datasets(
    column: Column,
    grid: Sequence[Any],
    average: Floats,
    places: Floats,
    output: Output,
    pdp: Curve | None = None,
    most: int = LEVELS,
) -> dict[str, pd.DataFrame]:
    """``places`` are the rows' own values; ``pdp``, a grid and its average, is centred on them."""
    factor, unit = (100, "%") if output.kind == "probability" else (1, "")
    effect = pd.DataFrame(
        {
            "value": average,
            "label": [value_text(value) for value in grid],
            "reading": [figure(factor * value, signed=True) + unit for value in average],
        }
    )
    measure = f"change in {output.name}"
    other_grid, other = pdp or ([], np.zeros(0))
    if column.kind == "level":
        counts = np.bincount(places.astype(int), minlength=len(grid))
        ordered = getattr(column.values.dtype, "ordered", False)
        by_level = dict(zip(other_grid, other, strict=True))
        beside = np.array([by_level.get(level, np.nan) for level in grid])
        if (known := np.isfinite(beside)).any():
            beside -= np.average(beside[known], weights=counts[known])
        kept = np.argsort(-counts, kind="stable")[:most]
        kept = kept[np.argsort(kept if ordered else -average[kept], kind="stable")]
        y = np.arange(len(kept))
        return {
            "lanes": effect.iloc[kept].assign(y=y),
            "pdp": pd.DataFrame({"y": y, "value": beside[kept]}).dropna(),
            "titles": titles(measure, column.label),
        }
    curve = pd.DataFrame({"x": column.to_numbers(list(other_grid)), "value": other})
    curve = curve.dropna().sort_values("x")
    if len(curve):
        curve["value"] -= np.interp(places, curve["x"], curve["value"]).mean()
    return {
        "effect": effect.assign(x=column.to_numbers(list(grid))),
        "pdp": curve,
        "rug": pd.DataFrame({"x": places[sample_rows(len(places), RUG, 0)]}),
        "titles": titles(column.title, measure),
    }
