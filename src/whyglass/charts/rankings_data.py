"""The data sets of `whyglass.charts.rankings`, without Altair."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from whyglass.arrays import Floats
from whyglass.charts.wording import figure

MOST_ROWS = 20
# Shares of a cell's width: the rank, then the bar, then room for the value.
_RANK, _BAR_START, _BAR = 0.19, 0.24, 0.32


def datasets(
    labels: Sequence[object], rankings: Mapping[str, Floats], most: int = MOST_ROWS
) -> dict[str, pd.DataFrame]:
    """The ``most`` columns that some ranking puts highest, in the first one's order.

    A cell is disputed if its rank is far from the middle one: by three places, and by half.
    NaN stands for a value that is still to come.
    """
    values = pd.DataFrame(dict(rankings), dtype=np.float64)
    ranks = values.rank(ascending=False, method="min")
    # Columns that tie, as all unused ones do, share the places that they span.
    last = values.rank(ascending=False, method="max")
    places = (ranks + last) / 2
    middle = places.median(axis=1)
    kept = np.lexsort([middle, places.min(axis=1)])[:most]
    kept = kept[np.lexsort([middle.iloc[kept], places.iloc[kept, 0]])]
    rows = pd.DataFrame(
        {"column": kept, "row": np.arange(len(kept)), "label": [str(labels[j]) for j in kept]}
    )
    parts = []
    for k, measure in enumerate(rankings):
        own, rank, usual = (a.to_numpy()[kept] for a in (values[measure], ranks[measure], middle))
        nearest = np.clip(usual, rank, last[measure].to_numpy()[kept])
        low, high = np.nanmin([*own, 0]), np.nanmax([*own, 0])
        zero, tip = (k + _BAR_START + _BAR * (v - low) / (high - low or 1) for v in (0, own))
        parts.append(
            rows.assign(
                measure=measure,
                rank=["" if np.isnan(place) else f"{place:.0f}" for place in rank],
                text=["…" if np.isnan(value) else figure(value) for value in own],
                disputed=np.abs(nearest - usual) >= np.maximum(3, np.minimum(nearest, usual) / 2),
                at=k + _RANK,
                zero=zero,
                tip=tip,
                end=np.fmax(tip, zero),
            )
        )
    heads = pd.DataFrame({"measure": list(rankings), "at": range(len(rankings))})
    return {"cells": pd.concat(parts), "rows": rows, "heads": heads}
