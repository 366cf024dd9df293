"""The data sets of `whyglass.charts.elimination`, without Altair."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from whyglass.arrays import Bools, Floats, Ints
from whyglass.charts.wording import figure, titles

MOST_ROWS = 20


def datasets(
    labels: Sequence[object],
    counts: Ints,
    scores: Floats,
    support: Bools,
    count: int,
    axis: str,
    most: int = MOST_ROWS,
) -> dict[str, pd.DataFrame]:
    """``scores`` is counts by folds, ``support`` counts by columns, and ``count`` is marked."""
    mean, spread = scores.mean(axis=1), scores.std(axis=1)
    text = [f"{figure(a)} ± {figure(b)}" for a, b in zip(mean, spread, strict=True)]
    curve = pd.DataFrame(
        {"count": counts, "mean": mean, "low": mean - spread, "high": mean + spread, "text": text}
    )
    since = counts[support.argmax(axis=0)]
    taken = np.flatnonzero(support.any(axis=0))
    order = taken[np.argsort(since[taken], kind="stable")][:most]
    stays = {
        "column": order,
        "row": np.arange(len(order)),
        "label": [str(labels[j]) for j in order],
        "count": since[order],
        "last": counts[-1],
    }
    return {
        "scores": curve,
        "marker": curve[counts == count],
        "stays": pd.DataFrame(stays),
        "titles": titles(y=axis),
    }
