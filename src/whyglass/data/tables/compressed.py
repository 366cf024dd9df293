"""A SciPy sparse matrix as a table."""

from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from whyglass.arrays import Ints
from whyglass.data.casting import cast
from whyglass.data.column import Column
from whyglass.data.table import BATCH_CELLS, BATCH_ROWS, Table
from whyglass.data.tables.dense import ArrayTable, numbered
from whyglass.data.tables.sparse_column import SparseColumn

WIDE = 1000
# The most cells in a call, absent ones included: a model may make its input dense.
CALL_CELLS = 40_000_000


class SparseTable(Table):
    """Compressed rows. Cells keep whether they are stored: XGBoost reads an absent one as missing.

    A zero that is assigned is left absent, as it would be in data built the usual way.
    """

    _latest: tuple[int, Any] = (-1, None)

    def __init__(self, native: Any, names: tuple[Any, ...] | None = None) -> None:
        self.native = native
        self.names = names or numbered(native.shape[1])

    @property
    def row_cells(self) -> int:
        return int(self.native.nnz) // max(1, len(self)) + 1

    @property
    def call_size(self) -> int:
        return max(1, min(BATCH_ROWS, BATCH_CELLS // self.row_cells, CALL_CELLS // self.width))

    @property
    def is_wide_sparse(self) -> bool:
        return self.width > WIDE

    def take(self, rows: Ints | Sequence[int] | slice) -> Self:
        return type(self)(self.native[rows], self.names)

    def select(self, columns: Sequence[int]) -> Self:
        return type(self)(self.native[:, list(columns)], tuple(self.names[j] for j in columns))

    def series(self, column: int) -> pd.Series:
        rows, stored = self.stored(column)
        values = np.zeros(len(self), stored.dtype)
        values[rows] = stored
        return pd.Series(values, name=self.names[column], copy=False)

    def stored(self, column: int) -> tuple[Ints, NDArray[Any]]:
        """The rows that store a cell of this column, and those cells."""
        own = self.by_column
        at = slice(own.indptr[column], own.indptr[column + 1])
        return own.indices[at], own.data[at]

    def column(self, position: int) -> Column:
        dense = partial(self._in_use, position)
        return SparseColumn(
            self.names[position], self.stored(position)[1], dense, self.native.shape
        )

    def filled_columns(self) -> Ints:
        return np.unique(self.native.indices) if self.is_wide_sparse else super().filled_columns()

    def each_with(self, columns: Ints, values: NDArray[Any]) -> Self:
        """Copies of the first row, each with one more cell, in a column that the row lacks."""
        count = len(columns)
        old = self.native[np.zeros(count, np.intp)].tocoo()
        rows, columns = np.append(old.row, np.arange(count)), np.append(old.col, columns)
        return self._from_cells(np.append(old.data, values), rows, columns, count)

    def stack(self, other: Self) -> Self:
        return self._wrap(sparse.vstack([self.native, other.native], format="csr"))

    def mix(self, sources: Ints) -> Self:
        own = self.native
        # Each stored cell's place in ``own.data``, counted from one.
        places = sparse.csr_array((np.arange(1, own.nnz + 1), own.indices, own.indptr), own.shape)
        used = np.flatnonzero(np.bincount(own.indices, minlength=self.width))
        wanted = sources[:, used]
        if len(self) * len(used) <= max(wanted.size, BATCH_CELLS):
            found = np.take_along_axis(places[:, used].toarray(), wanted, axis=0)
        else:
            found = places[wanted.ravel(), np.tile(used, len(wanted))].reshape(wanted.shape)
        rows, columns = np.nonzero(found)
        values = own.data[found[rows, columns] - 1]
        return self._from_cells(values, rows, used[columns], len(sources))

    def assign(self, columns: Mapping[int, Any]) -> Self:
        if not columns:
            return self
        changed = np.array(list(columns))
        blank = np.zeros((len(self), len(changed)), self.native.dtype)
        dense = ArrayTable(blank, tuple(self.names[j] for j in changed))
        new = sparse.coo_array(dense.assign(dict(enumerate(columns.values()))).native)
        old = self.native.tocoo()
        kept = ~np.isin(old.col, changed)
        return self._from_cells(
            np.concatenate([old.data[kept], new.data]),
            np.concatenate([old.row[kept], new.row]),
            np.concatenate([old.col[kept], changed[new.col]]),
            len(self),
        )

    def adopt(self, frame: pd.DataFrame) -> Self:
        blank = np.zeros((0, self.width), self.native.dtype)
        return self._wrap(ArrayTable(blank, self.names).adopt(frame).native)

    def align(self, other: SparseTable) -> Self:
        """Another sparse table in this one's container and dtype, with the same cells stored."""
        cells = other.native.tocoo()
        values = cast(cells.data, self.native.dtype, self.names[0]).to_numpy()
        return self._from_cells(values, cells.row, cells.col, len(other))

    def codes(self) -> Ints:
        cells = self.native.tocoo()
        codes = np.full(cells.shape, -2)
        codes[cells.row, cells.col] = pd.factorize(cells.data)[0]
        return codes

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(self.native.toarray(), columns=self.labels())

    @cached_property
    def by_column(self) -> Any:
        """The same matrix as compressed columns."""
        return self.native.tocsc()

    def _in_use(self, column: int) -> pd.Series:
        """`series`, with the latest one kept."""
        latest = self._latest
        if latest[0] != column:
            latest = self._latest = column, self.series(column)
        return latest[1]

    def _from_cells(self, values: NDArray[Any], rows: Ints, columns: Ints, length: int) -> Self:
        # scikit-learn's trees take 32-bit indices only.
        at = rows.astype(np.int32), columns.astype(np.int32)
        return self._wrap(sparse.coo_array((values, at), shape=(length, self.width)))

    def _wrap(self, matrix: Any) -> Self:
        return type(self)(type(self.native)(matrix), self.names)
