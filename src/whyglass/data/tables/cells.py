"""Columns of Python objects, in which a model can tell apart values that pandas takes as one."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from whyglass.arrays import Ints


def blank_of(cells: NDArray[Any]) -> Any:
    """What stands for missing among these objects; NaN if none is missing.

    scikit-learn's imputers fill NaN, and its encoders take None for a level of its own.
    """
    missing = cells[pd.isna(cells)]
    return missing[0] if len(missing) else np.nan


def value_codes(values: Any) -> Ints:
    """A number for each cell of a column, equal only where the cells are."""
    try:
        codes = pd.factorize(values)[0]
    except TypeError, NotImplementedError:  # lists and dicts have no hash
        return np.arange(len(values))
    if values.dtype != object:
        return codes
    # None and NaN would share a code, as would 1 and True.
    kinds, distinct = pd.factorize(np.array([id(type(cell)) for cell in values]))
    return codes * len(distinct) + kinds


def mixed(cells: NDArray[Any], sources: Ints) -> NDArray[Any]:
    """What ``np.take_along_axis(cells, sources, 0)`` gives, in under half its time."""
    if cells.size > sources.size:
        return np.take_along_axis(cells, sources, axis=0)
    flat = np.multiply(sources, cells.shape[1], dtype=np.intp)
    flat += np.arange(cells.shape[1])
    return cells.ravel().take(flat)
