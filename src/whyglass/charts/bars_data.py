"""The data sets of `whyglass.charts.bars`, without Altair."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from whyglass.arrays import Floats
from whyglass.charts.wording import figure, titles
from whyglass.data.arguments import require_count

MOST_BARS = 20


def datasets(
    labels: Sequence[object],
    values: Floats,
    *,
    spread: Floats | None = None,
    signed: bool = False,
    most: int = MOST_BARS,
    axis: str = "",
) -> dict[str, pd.DataFrame]:
    """The ``most`` largest values; by size, if ``signed``. NaN comes last and reads ``n/a``."""
    values = np.asarray(values, dtype=np.float64)
    order = np.argsort(-np.abs(values) if signed else -values, kind="stable")[: at_least_one(most)]
    reach = np.zeros(len(order)) if spread is None else np.asarray(spread, np.float64)[order]
    bars = records([str(labels[j]) for j in order], values[order], reach, signed)
    return {"bars": bars.assign(column=order), "titles": titles(axis)}


def records(labels: Sequence[str], values: Floats, spread: Floats, signed: bool) -> pd.DataFrame:
    """The data set ``bars`` in the order given, without ``column``."""
    reach = np.where(spread > 0, spread, np.nan)
    bars = {
        "rank": np.arange(len(values)),
        "label": labels,
        "value": values,
        "low": values - reach,
        "high": values + reach,
        # To the right of zero, a negative bar's text cannot run into the labels.
        "end": np.fmax(np.fmax(values, values + reach), 0),
        "text": [
            figure(value, signed=signed) + (f" ± {figure(error)}" if error > 0 else "")
            for value, error in zip(values, reach, strict=True)
        ],
    }
    return pd.DataFrame(bars)


def at_least_one(most: int) -> int:
    """``most``, checked."""
    require_count("most", most)
    return most
