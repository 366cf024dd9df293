"""From what the user holds to a table."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from whyglass.data.names import locate, require_distinct
from whyglass.data.table import Table
from whyglass.data.tables.compressed import SparseTable
from whyglass.data.tables.dense import ArrayTable
from whyglass.data.tables.pandas_frame import PandasTable


def as_table(data: Any, what: str = "X") -> Table:
    """A private copy of a pandas or polars frame, an array or a sparse matrix.

    ``what`` is the argument's name, for errors.
    """
    table: Table
    data = unpacked(data)
    if isinstance(data, pd.DataFrame):
        table = PandasTable(data.copy())
    elif any(base.__module__.startswith("polars.dataframe") for base in type(data).__mro__):
        from whyglass.data.tables.polars_frame import PolarsTable

        # A clone, or rows gathered in order, would share memory with an array behind the frame.
        table = PolarsTable(data[np.arange(len(data))[::-1]].reverse())
    elif sparse.issparse(data) and data.ndim == 2:
        table = SparseTable(data.tocsr(copy=True))
        table.native.sum_duplicates()
    elif np.ma.isMaskedArray(data) and np.ma.is_masked(data):
        raise TypeError(
            f"{what} has masked cells, which models read as if they were not. Put NaN in them, "
            f"with {what}.astype(float).filled(np.nan)."
        )
    elif isinstance(data, np.ndarray) and data.ndim == 2:
        table = ArrayTable(np.array(data))
    else:
        shape = f" of shape {data.shape}" if hasattr(data, "shape") else ""
        listed = isinstance(data, list | pd.Series) and pd.api.types.infer_dtype(data) == "string"
        texts = " For a model of texts, use explore_text or explain_text." * listed
        raise TypeError(
            f"{what} must be a table of rows and columns (a pandas or polars DataFrame, a "
            f"two-dimensional NumPy array or a sparse matrix), not {type(data).__name__}{shape}."
            + texts
        )
    if len(table) == 0 or table.width == 0:
        raise ValueError(f"{what} is empty: it has {len(table)} rows and {table.width} columns.")
    require_distinct(table.names, what)
    return table


def unpacked(data: Any) -> Any:
    """A lazy frame, a structured array or a list of rows as a frame or a plain array."""
    if type(data).__module__.startswith("polars.lazyframe"):
        return data.collect()
    if isinstance(data, np.ndarray) and data.dtype.names and data.ndim == 1:
        return pd.DataFrame(data)
    if isinstance(data, list) and data and all(isinstance(row, dict) for row in data):
        return pd.DataFrame(data)
    if isinstance(data, list) and data and all(np.ndim(row) == 1 for row in data):
        if len(set(map(len, data))) > 1:
            raise ValueError("The rows differ in length. Give each one value for every column.")
        cells = np.array(data)
        # Beside text, NumPy would write the numbers as text too.
        return cells if cells.dtype.kind in "biuf" else np.array(data, object)
    return data


def conform(data: Any, like: Table, what: str) -> Table:
    """Other rows in the columns, container and dtypes of ``like``.

    Columns are matched by name where both sides have names, and otherwise by position. One row
    may also come as a Series, a dict or a flat array.
    """
    data = unpacked(data)
    if isinstance(data, pd.Series | dict):
        data = pd.DataFrame([data])
    elif (isinstance(data, np.ndarray) or sparse.issparse(data)) and data.ndim == 1:
        data = data.reshape(1, -1)
    rows: Any = as_table(data, what)
    if is_named(rows) and is_named(like):
        rows = rows.select(locate(like.names, rows.names, what, "Pass every column of X."))
    elif rows.width != like.width:
        raise ValueError(f"{what} has {rows.width} columns, but X has {like.width}.")
    # Where the way through pandas would lose something, a container has a way of its own.
    if type(rows) is type(like) and hasattr(like, "align"):
        return like.align(rows)
    return like.adopt(rows.to_frame())


def is_named(table: Table) -> bool:
    """Whether the columns' names are the user's own."""
    return not isinstance(table, ArrayTable | SparseTable)
