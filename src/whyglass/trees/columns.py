"""Some columns of a table of any kind, as numbers."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from whyglass.arrays import Floats, Ints


def is_frame(X: Any) -> bool:
    """Whether this is a pandas or a polars frame."""
    return hasattr(X, "columns")


def numbers(
    X: Any,
    columns: Ints,
    dtype: type[np.floating[Any]],
    *,
    absent: float = 0.0,
    codes: Callable[[int, Any], Any] | None = None,
) -> Floats:
    """A new float64 matrix of these columns, rounded to ``dtype`` on the way.

    Parameters
    ----------
    absent
        The value of a cell that a sparse matrix does not store.
    codes
        From the position of a frame's category column and its `pandas.Categorical` to the code
        of each of its levels.
    """
    # A number too large for float32 becomes infinite, as it does in the libraries.
    with np.errstate(over="ignore"):
        if sparse.issparse(X):
            stored = X.tocsr()[:, columns].tocoo()
            matrix = np.full(stored.shape, absent)
            matrix[stored.row, stored.col] = stored.data.astype(dtype)
            return matrix
        if not is_frame(X):
            taken = np.take(np.asarray(X), columns, axis=1)
            return taken.astype(dtype, copy=False).astype(np.float64, copy=False)
        if isinstance(X, pd.DataFrame) and all(_is_plain(own) for own in X.dtypes):
            return X.take(columns, axis=1).to_numpy(dtype).astype(np.float64, order="C")
        matrix = np.empty((len(X), len(columns)))
        for place, position in enumerate(columns.tolist()):
            matrix[:, place] = _series_numbers(series(X, position), position, dtype, codes)
        return matrix


def series(X: Any, position: int) -> pd.Series:
    """One column, as a pandas series."""
    if sparse.issparse(X):
        return pd.Series(X.tocsr()[:, [position]].toarray().ravel())
    if isinstance(X, pd.DataFrame):
        return X.iloc[:, position]
    if not is_frame(X):
        return pd.Series(np.asarray(X)[:, position])
    column = X.to_series(position)
    has_levels = column.dtype.base_type().__name__ in ("Categorical", "Enum")
    return pd.Series(column.to_numpy(), dtype="category" if has_levels else None)


def take_rows(X: Any, rows: Ints) -> Any:
    """These rows, in the same kind of table."""
    if isinstance(X, pd.DataFrame):
        return X.take(rows)
    return (X.tocsr() if sparse.issparse(X) else X)[rows]


def for_library(X: Any) -> Any:
    """The table in a form that every boosting library takes.

    Of sparse formats, they share only the CSR matrix. An array goes as a view, because CatBoost
    marks some of those that it is given as read-only.
    """
    if sparse.issparse(X):
        return sparse.csr_matrix(X)
    return X.view() if isinstance(X, np.ndarray) else X


def _is_plain(dtype: Any) -> bool:
    return isinstance(dtype, np.dtype) and dtype.kind in "biuf"


def _series_numbers(
    column: pd.Series,
    position: int,
    dtype: type[np.floating[Any]],
    codes: Callable[[int, Any], Any] | None,
) -> Any:
    if codes is None or not isinstance(column.dtype, pd.CategoricalDtype):
        return column.to_numpy(dtype, na_value=np.nan)
    # pandas gives a missing value the code -1, which picks the appended NaN.
    values: Any = column.array
    return np.append(codes(position, values), np.nan)[values.codes]
