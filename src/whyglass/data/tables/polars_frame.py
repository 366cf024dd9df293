"""A polars frame as a table."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
import polars as pl

from whyglass.arrays import Ints
from whyglass.data.casting import cast
from whyglass.data.table import Table


class PolarsTable(Table):
    def __init__(self, native: pl.DataFrame) -> None:
        self.native = native
        self.names = tuple(native.columns)

    def take(self, rows: Ints | Sequence[int] | slice) -> Self:
        return type(self)(self.native[rows if isinstance(rows, slice) else np.asarray(rows, int)])

    def select(self, columns: Sequence[int]) -> Self:
        return type(self)(self.native[:, list(columns)])

    def series(self, column: int) -> pd.Series:
        return _to_pandas(self.native.to_series(column))

    def stack(self, other: Self) -> Self:
        return type(self)(pl.concat([self.native, other.native], how="vertical_relaxed"))

    def mix(self, sources: Ints) -> Self:
        columns = [values.gather(sources[:, j]) for j, values in enumerate(self.native)]
        return type(self)(pl.DataFrame(columns))

    def assign(self, columns: Mapping[int, Any]) -> Self:
        return type(self)(self.native.with_columns(self._like(j, v) for j, v in columns.items()))

    def adopt(self, frame: pd.DataFrame) -> Self:
        columns = [self._like(j, values) for j, (_, values) in enumerate(frame.items())]
        return type(self)(pl.DataFrame(columns))

    def codes(self) -> Ints:
        # Null and NaN are different values here, and a model may tell them apart.
        nulls = np.column_stack([values.is_null().to_numpy() for values in self.native])
        return np.where(nulls, -2, super().codes())

    def _like(self, column: int, values: Any) -> pl.Series:
        """Values as a replacement for a column."""
        old = self.native.to_series(column)
        series = cast(values, _to_pandas(old.clear()).dtype, old.name)
        if series.dtype.kind in "iufb":
            keeps_nan = old.dtype.is_float() and old.is_nan().any()
            new = pl.Series(old.name, series.to_numpy(), nan_to_null=not keeps_nan)
            narrowed = new.cast(old.dtype, strict=False)
            return narrowed if narrowed.cast(new.dtype).equals(new) else new
        cells = series.astype(object).where(series.notna(), None).tolist()
        return pl.Series(old.name, cells).cast(old.dtype)


def _to_pandas(values: pl.Series) -> pd.Series:
    """By way of NumPy, since ``to_pandas`` needs pyarrow."""
    series = pd.Series(values.to_numpy(), name=values.name)
    if isinstance(values.dtype, pl.Enum):
        return series.astype(pd.CategoricalDtype(values.dtype.categories.to_list()))
    if isinstance(values.dtype, pl.Datetime) and values.dtype.time_zone:
        return series.dt.tz_localize("UTC").dt.tz_convert(values.dtype.time_zone)
    return series
