"""The true labels or values, from whatever holds them."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray


def read_truth(y: Any, index: pd.Index) -> tuple[NDArray[Any] | None, list[str]]:
    """``y`` by position among the rows that ``index`` labels, and the names of its columns.

    A missing value is NaN.
    """
    if y is None:
        return None, []
    # NumPy would turn a list's NaN, and its numbers, into text if there is text beside them.
    values = np.array(y, object if isinstance(y, list | tuple) else None)
    if values.ndim not in (1, 2) or len(values) != len(index):
        raise ValueError(
            f"y must hold one value for each of X's {len(index)} rows, but its length is "
            f"{len(values) if values.ndim else 1}."
        )
    if np.ma.is_masked(y):
        values = np.where(y.mask, np.nan, values.astype(object))
    if values.dtype == object:
        values = _plainest(values)
    if isinstance(y, pd.Series | pd.DataFrame) and reordered(y.index, index):
        warnings.warn(
            "y has the row labels of X in another order, and rows are matched by position. Pass "
            "y.loc[X.index] to match them by label, or y.to_numpy() if position is right.",
            stacklevel=4,
        )
    names = getattr(y, "columns", [getattr(y, "name", None)])
    one_column = values.ndim == 2 and values.shape[1] == 1
    return values[:, 0] if one_column else values, [n for n in names if n and isinstance(n, str)]


def reordered(labels: pd.Index, index: pd.Index) -> bool:
    """Whether two indexes hold the same labels, but not in the same order."""
    if labels.nlevels != index.nlevels or labels.equals(index):
        return False
    return bool(labels.isin(index).all() and index.isin(labels).all())


def _plainest(values: NDArray[Any]) -> NDArray[Any]:
    """Numbers that came as objects, Decimals among them, as an array of numbers."""
    cells = np.where(pd.isna(values), np.nan, values).ravel()
    if pd.api.types.infer_dtype(cells, skipna=True) == "decimal":
        return cells.astype(np.float64).reshape(values.shape)
    typed = pd.Series(cells, dtype=object).infer_objects()
    return (typed.to_numpy() if typed.dtype.kind in "biuf" else cells).reshape(values.shape)
