"""A SciPy sparse matrix as a table."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from whyglass.arrays import Bools, Ints
from whyglass.data.table import Table
from whyglass.data.tables.dense import ArrayTable, numbered


class SparseTable(Table):
    """Compressed rows. Cells keep whether they are stored: XGBoost reads an absent one as missing.

    A zero that is assigned is left absent, as it would be in data built the usual way.
    """

    def __init__(self, native: Any, names: tuple[Any, ...] | None = None) -> None:
        self.native = native
        self.names = names or numbered(native.shape[1])

    def take(self, rows: Ints | Sequence[int] | slice) -> Self:
        return type(self)(self.native[rows], self.names)

    def select(self, columns: Sequence[int]) -> Self:
        return type(self)(self.native[:, list(columns)], tuple(self.names[j] for j in columns))

    def series(self, column: int) -> pd.Series:
        return pd.Series(self.native[:, [column]].toarray()[:, 0], name=self.names[column])

    def stack(self, other: Self) -> Self:
        return self._wrap(sparse.vstack([self.native, other.native], format="csr"))

    def mix(self, sources: Ints) -> Self:
        if len(self) > len(sources):
            used, sources = np.unique(sources, return_inverse=True)
            values, stored = self.take(used)._cells()
        else:
            values, stored = self._cells()
        rows, columns = np.nonzero(np.take_along_axis(stored, sources, axis=0))
        return self._from_cells(
            values[sources[rows, columns], columns], rows, columns, len(sources)
        )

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

    def codes(self) -> Ints:
        values, stored = self._cells()
        return np.where(stored, pd.factorize(values.ravel())[0].reshape(values.shape), -2)

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(self.native.toarray(), columns=self.labels())

    def _cells(self) -> tuple[NDArray[Any], Bools]:
        """Every value, and whether it is stored. For a few rows only."""
        cells = self.native.tocoo()
        stored = np.zeros(cells.shape, bool)
        stored[cells.row, cells.col] = True
        return self.native.toarray(), stored

    def _from_cells(self, values: NDArray[Any], rows: Ints, columns: Ints, length: int) -> Self:
        # scikit-learn's trees take 32-bit indices only.
        at = rows.astype(np.int32), columns.astype(np.int32)
        return self._wrap(sparse.coo_array((values, at), shape=(length, self.width)))

    def _wrap(self, matrix: Any) -> Self:
        return type(self)(type(self.native)(matrix), self.names)
