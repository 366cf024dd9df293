"""A NumPy array as a table."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from whyglass.arrays import Ints
from whyglass.data.casting import cast
from whyglass.data.table import Table


def numbered(width: int) -> tuple[str, ...]:
    """Names for columns that have none."""
    return tuple(f"x{j}" for j in range(width))


class ArrayTable(Table):
    def __init__(self, native: NDArray[Any], names: tuple[Any, ...] | None = None) -> None:
        self.native = native
        self.names = names or numbered(native.shape[1])

    def take(self, rows: Ints | Sequence[int] | slice) -> Self:
        taken = self.native[rows].copy() if isinstance(rows, slice) else self.native.take(rows, 0)
        return type(self)(taken, self.names)

    def select(self, columns: Sequence[int]) -> Self:
        return type(self)(self.native[:, list(columns)], tuple(self.names[j] for j in columns))

    def series(self, column: int) -> pd.Series:
        return pd.Series(self.native[:, column], name=self.names[column])

    def stack(self, other: Self) -> Self:
        return type(self)(np.vstack([self.native, other.native]), self.names)

    def mix(self, sources: Ints) -> Self:
        return type(self)(np.take_along_axis(self.native, sources, axis=0), self.names)

    def assign(self, columns: Mapping[int, Any]) -> Self:
        return self._filled(self.native, columns)

    def adopt(self, frame: pd.DataFrame) -> Self:
        columns = {j: values for j, (_, values) in enumerate(frame.items())}
        return self._filled(np.empty(frame.shape, self.native.dtype), columns)

    def _filled(self, rows: NDArray[Any], columns: Mapping[int, Any]) -> Self:
        # Fixed-width text would cut a longer value short.
        dtype = np.dtype(object) if rows.dtype.kind in "US" else rows.dtype
        new = {j: cast(v, dtype, self.names[j]).to_numpy() for j, v in columns.items()}
        filled = rows.astype(np.result_type(dtype, *{values.dtype for values in new.values()}))
        for j, values in new.items():
            filled[:, j] = values
        return type(self)(filled, self.names)
