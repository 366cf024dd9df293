"""A NumPy array as a table."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from whyglass.arrays import Ints
from whyglass.data.casting import cast
from whyglass.data.table import Table
from whyglass.data.tables.cells import blank_of, mixed, value_codes


def numbered(width: int) -> tuple[str, ...]:
    """Names for columns that have none."""
    return tuple(f"x{j}" for j in range(width))


class ArrayTable(Table):
    """``blanks`` is what stands for missing in each column of objects, handed down from X."""

    def __init__(
        self,
        native: NDArray[Any],
        names: tuple[Any, ...] | None = None,
        blanks: Mapping[Hashable, Any] | None = None,
    ) -> None:
        self.native = native
        self.names = names or numbered(native.shape[1])
        if blanks is None and native.dtype == object:
            blanks = dict(zip(self.names, map(blank_of, native.T), strict=True))
        self.blanks = blanks or {}

    def take(self, rows: Ints | Sequence[int] | slice) -> Self:
        return self._wrap(
            self.native[rows].copy() if isinstance(rows, slice) else self.native.take(rows, 0)
        )

    def select(self, columns: Sequence[int]) -> Self:
        names = tuple(self.names[j] for j in columns)
        return type(self)(self.native[:, list(columns)], names, self.blanks)

    def series(self, column: int) -> pd.Series:
        return pd.Series(self.native[:, column], name=self.names[column], copy=True)

    def stack(self, other: Self) -> Self:
        return self._wrap(np.vstack([self.native, other.native]))

    def mix(self, sources: Ints) -> Self:
        return self._wrap(mixed(self.native, sources))

    def assign(self, columns: Mapping[int, Any]) -> Self:
        return self._filled(self.native, columns)

    def adopt(self, frame: pd.DataFrame) -> Self:
        dtype, given = self.native.dtype, set(frame.dtypes)
        if dtype.kind in "biuf" and len(given) == 1 and given.pop().kind in "biuf":
            # All at once, since there may be a column for each word of a vocabulary.
            cells = cast(frame.to_numpy().ravel(), dtype, self.names[0])
            return self._wrap(cells.to_numpy(copy=True).reshape(frame.shape))
        columns = {j: values for j, (_, values) in enumerate(frame.items())}
        return self._filled(np.zeros(frame.shape, dtype), columns)

    def align(self, other: Self) -> Self:
        """Another array in this one's dtype."""
        same = other.native.dtype == self.native.dtype
        return self._wrap(other.native) if same else self.adopt(other.to_frame())

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(self.native, columns=self.labels(), copy=True)

    def codes(self) -> Ints:
        return np.column_stack([value_codes(values) for values in self.native.T])

    def _filled(self, rows: NDArray[Any], columns: Mapping[int, Any]) -> Self:
        new = {j: self._cast(j, values) for j, values in columns.items()}
        filled = rows.astype(np.result_type(rows.dtype, *{cells.dtype for cells in new.values()}))
        for j, cells in new.items():
            filled[:, j] = cells
        return self._wrap(filled)

    def _cast(self, column: int, values: Any) -> NDArray[Any]:
        dtype, name = self.native.dtype, self.names[column]
        if dtype.kind in "US":
            # Fixed-width text would cut a longer value short, and has nothing for missing.
            cells = cast(values, np.dtype(object), name).to_numpy()
            return cells if pd.isna(cells).any() else cells.astype(dtype.kind)
        return cast(values, dtype, name, self.blanks.get(name, np.nan)).to_numpy()

    def _wrap(self, cells: NDArray[Any]) -> Self:
        return type(self)(cells, self.names, self.blanks)
