"""Finding the column on which another column's SHAP values depend."""

import numpy as np
import pandas as pd

from whyglass.arrays import Floats, Ints
from whyglass.data.column import Column
from whyglass.data.table import Table

CANDIDATES = 50
BINS = 10
GROUPS = 5
# A partner must remove a tenth of the scatter, and the scatter must be enough to see.
CLEAR_SHARE = 0.9
VISIBLE_SHARE = 0.02


def strongest_partner(rows: Table, values: Floats, column: int) -> int | None:
    """The column that best explains why rows alike in ``column`` get different SHAP values for it.

    Rows that are neighbours in ``column`` differ in its SHAP value only through other columns.
    The partner is the one for which neighbours that also agree in it differ least. None where no
    column clearly helps, as in an additive model.
    """
    own, effect = Column(column, rows.series(column)), values[:, column]
    bins = _groups(own, BINS)
    order = np.argsort(bins if own.kind == "level" else own.numbers, kind="stable")
    bins, effect = bins[order], effect[order]
    scatter = _scatter(bins, effect)
    if not VISIBLE_SHARE * effect.std() + 1e-12 < scatter < np.inf:
        return None
    # A column that interacts has SHAP values of its own.
    sizes = np.abs(values).mean(axis=0)
    sizes[column] = 0
    best, least = None, CLEAR_SHARE * scatter
    for j in np.argsort(-sizes, kind="stable")[: min(CANDIDATES, np.count_nonzero(sizes))].tolist():
        groups = _groups(Column(j, rows.series(j)), GROUPS)[order]
        left = _scatter(bins * (groups.max() + 1) + groups, effect)
        if left < least:
            best, least = j, left
    return best


def _groups(column: Column, count: int) -> Ints:
    """Levels, or ranges of about equal size, numbered from zero. Missing is a group."""
    if column.kind == "level":
        return pd.factorize(column.values, use_na_sentinel=False)[0]
    numbers = column.numbers
    cuts = np.nanquantile(numbers, np.arange(1, count) / count, method="lower")
    # A value that many rows share, such as zero, gets a group to itself.
    shared = cuts[1:][cuts[1:] == cuts[:-1]]
    groups = np.searchsorted(cuts, numbers) + np.searchsorted(shared, numbers, side="right")
    return np.where(np.isnan(numbers), 2 * count, groups)


def _scatter(cells: Ints, effect: Floats) -> float:
    """The mean gap between successive rows of one cell; infinite if most rows are alone."""
    order = np.argsort(cells, kind="stable")
    gaps = np.abs(np.diff(effect[order]))[np.diff(cells[order]) == 0]
    return float(gaps.mean()) if len(gaps) > len(effect) / 2 else np.inf
