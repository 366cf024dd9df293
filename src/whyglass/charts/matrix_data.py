"""The data sets of `whyglass.charts.matrix`, without Altair."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from whyglass.arrays import Floats
from whyglass.charts.wording import figure

MOST_LABELS = 20
CELL_CHARACTERS = 5


def datasets(
    labels: Sequence[object],
    values: Floats,
    *,
    diverging: bool = False,
    limit: float | None = None,
    most: int = MOST_LABELS,
) -> dict[str, pd.DataFrame]:
    """The ``most`` labels with the strongest pairs, in their own order. NaN reads ``n/a``.

    ``limit`` is the value with the deepest colour; by default the largest that is drawn.
    """
    sizes = np.where(np.isfinite(values), np.abs(values), 0)
    np.fill_diagonal(sizes, 0)
    kept = np.sort(np.argsort(-sizes.max(axis=1, initial=0), kind="stable")[:most])
    names = [str(labels[j]) for j in kept]
    y, x = np.tril_indices(len(kept), -1)
    shown = np.asarray(values, dtype=np.float64)[kept[y], kept[x]]
    limit = limit or float(sizes.max(initial=0)) or 1.0
    cells = {
        "a": kept[x],
        "b": kept[y],
        "x": x,
        "y": y,
        "value": shown,
        "text": [_cell_text(value, limit) for value in shown],
        "deep": np.abs(shown) > 0.7 * limit,
        "pair": [f"{names[i]} and {names[k]}" for i, k in zip(x, y, strict=True)],
        "figure": [figure(value, signed=diverging) for value in shown],
    }
    steps = np.arange(len(kept))
    named = pd.DataFrame({"column": kept, "x": steps, "y": steps, "label": names})
    return {
        "cells": pd.DataFrame(cells),
        "rows": named[1:],
        "heads": named[: max(1, len(kept) - 1)],
        "extent": pd.DataFrame({"value": [-limit if diverging else 0.0, limit]}),
    }


def _cell_text(value: float, limit: float) -> str:
    """All cells share their decimals. What does not fit is left to the tooltip."""
    if not np.isfinite(value):
        return "n/a"
    decimals = max(0, 1 + (limit > 1) - int(np.floor(np.log10(limit * 0.999))))
    text = f"{abs(value):.{decimals}f}"
    sign = "−" if value < 0 and float(text) else ""
    return sign + text if len(f"{limit:.{decimals}f}") <= CELL_CHARACTERS else ""
