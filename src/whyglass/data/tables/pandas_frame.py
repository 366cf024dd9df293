"""A pandas frame as a table."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import pandas as pd

from whyglass.arrays import Ints
from whyglass.data.casting import cast
from whyglass.data.table import Table


class PandasTable(Table):
    def __init__(self, native: pd.DataFrame) -> None:
        self.native = native
        self.names = tuple(native.columns.tolist())

    @property
    def index(self) -> pd.Index:
        return self.native.index

    def take(self, rows: Ints | Sequence[int] | slice) -> Self:
        taken = self.native.iloc[rows]
        return type(self)(taken.copy() if isinstance(rows, slice) else taken)

    def select(self, columns: Sequence[int]) -> Self:
        return type(self)(self.native.iloc[:, list(columns)])

    def series(self, column: int) -> pd.Series:
        return self.native.iloc[:, column].reset_index(drop=True)

    def stack(self, other: Self) -> Self:
        parts = [self.native, other.native]
        for j, dtypes in enumerate(zip(self.native.dtypes, other.native.dtypes, strict=True)):
            if all(isinstance(dtype, pd.CategoricalDtype) for dtype in dtypes):
                # pandas would fall back to text where the categories differ.
                levels = dtypes[0].categories.union(dtypes[1].categories, sort=False)
                shared = {self.names[j]: pd.CategoricalDtype(levels, dtypes[0].ordered)}
                parts = [part.astype(shared) for part in parts]
        return type(self)(pd.concat(parts, ignore_index=True))

    def mix(self, sources: Ints) -> Self:
        columns = [
            pd.Series(values.array.take(sources[:, j]), dtype=values.dtype, copy=False)
            for j, (_, values) in enumerate(self.native.items())
        ]
        return self._from_columns(columns, pd.RangeIndex(len(sources)))

    def assign(self, columns: Mapping[int, Any]) -> Self:
        frame = self.native.copy(deep=False)
        for j, values in columns.items():
            frame.isetitem(
                j, cast(values, frame.dtypes.iloc[j], self.names[j]).set_axis(self.index)
            )  # type: ignore[arg-type]
        return type(self)(frame)

    def adopt(self, frame: pd.DataFrame) -> Self:
        columns = [
            cast(values, dtype, name)
            for (name, values), dtype in zip(frame.items(), self.native.dtypes, strict=True)
        ]
        return self._from_columns(columns, frame.index)

    def to_frame(self) -> pd.DataFrame:
        return self.native.copy()

    def _from_columns(self, columns: list[pd.Series], index: pd.Index) -> Self:
        frame = pd.DataFrame(dict(enumerate(columns)))
        frame.columns, frame.index = self.native.columns, index
        return type(self)(frame)
