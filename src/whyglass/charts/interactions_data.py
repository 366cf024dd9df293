"""The data sets of `whyglass.charts.interactions`, which need no Altair."""

import numpy as np

from whyglass.arrays import Floats


def strengths(values: Floats) -> Floats:
    """Columns by columns: the mean size of each pair's whole effect, which is both of its cells."""
    # A column at a time, since a copy of all the values may not fit in memory.
    sizes = np.array([np.abs(values[:, j]).mean(axis=0) for j in range(values.shape[1])])
    return sizes + sizes.T - np.diag(np.diag(sizes))
